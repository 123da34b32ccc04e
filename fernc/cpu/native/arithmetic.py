"""Operations on numbers. Those on constants are done at once."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from fernc.cpu.native.kinds import BOOL, FLOAT64, INT32, INT64, UINT64, Type, Unsupported
from fernc.cpu.native.values import Node, Number, Value, declared, register_type

# By their names in `math` and numpy.
REAL_FUNCTIONS = {
    **{name: f"llvm.{name}" for name in ("sqrt", "floor", "ceil", "exp", "log", "log2", "pow")},
    **{name: name for name in ("sin", "cos", "atan2")},
}
# The builder's method for whole numbers, and for reals.
_METHODS = {
    "add": ("add", "fadd"),
    "sub": ("sub", "fsub"),
    "mul": ("mul", "fmul"),
    "truediv": ("", "fdiv"),
    "and_": ("and_", ""),
    "or_": ("or_", ""),
    "xor": ("xor", ""),
    "lshift": ("shl", ""),
    "rshift": ("ashr", ""),
}


def is_natural(value: Value) -> bool:
    return bool(value.is_natural if isinstance(value, Number) else value >= 0)


@cache
def common_type(first: Type, second: Type) -> Type:
    """numpy's, except that whole numbers stay whole."""
    if UINT64 in (first, second) and "f" not in (first.kind, second.kind):
        return UINT64
    return np.promote_types(first, second)


class Arithmetic:
    """A kernel's. A subclass gives another dialect its own."""

    whole: Type = INT64
    indexes_from_end = True

    def __init__(self, builder: Node) -> None:
        self.builder = builder

    def loaded(self, number: Number) -> Number:
        """What an array's item becomes when it is read."""
        return number

    def passed(self, value: Value, annotation: Any) -> Value:
        """What an argument or a result becomes when it changes hands."""
        return value

    def number(self, value: Value) -> Number:
        if isinstance(value, Number):
            return value
        if not isinstance(value, int | float | np.number | np.bool_):
            raise Unsupported("a number is needed")
        dtype = self.whole if type(value) is int else np.asarray(value).dtype
        return Number(register_type(dtype)(np.asarray(value).item()), dtype, is_natural(value))

    def cast(self, value: Value, dtype: Type) -> Number:
        builder, wanted = self.builder, register_type(dtype)
        if type(value) is int and dtype == INT64:
            return Number(wanted(value), dtype, value >= 0)
        number = self.number(value)
        node, given = number.node, number.dtype
        if given == dtype:
            return number
        if dtype == BOOL:
            return self.compared("!=", number, 0)
        is_wider = given == BOOL or dtype.itemsize > given.itemsize
        if given.kind == "f" and dtype.kind == "f":
            convert = builder.fpext if is_wider else builder.fptrunc
        elif given.kind == "f" and dtype.itemsize < INT32.itemsize:
            return self.cast(self.cast(number, INT32), dtype)
        elif given.kind == "f":
            convert = builder.fptosi if dtype.kind == "i" else builder.fptoui
        elif dtype.kind == "f":
            convert = builder.sitofp if given.kind == "i" else builder.uitofp
        elif is_wider:
            convert = builder.sext if given.kind == "i" else builder.zext
        else:
            convert = builder.trunc
        return Number(
            convert(node, wanted), dtype, dtype.kind == "u" or (is_wider and number.is_natural)
        )

    def alike(self, first: Value, second: Value, least: Type = BOOL) -> tuple[Number, Number]:
        """Both in one type. If that is for whole numbers, it is at least as wide as `least`."""
        one, other = self.number(first), self.number(second)
        dtype = common_type(one.dtype, other.dtype)
        dtype = dtype if dtype.kind == "f" else common_type(dtype, least)
        return self.cast(one, dtype), self.cast(other, dtype)

    def binary(self, name: str, first: Value, second: Value) -> Value:
        """`name` is that of a function in `operator`."""
        if type(first) in (int, float) and type(second) in (int, float):
            return getattr(operator, name)(first, second)
        if name in ("floordiv", "mod"):
            return self.divided(first, second)[name == "mod"]
        if name == "pow":
            return self._power(first, second)
        if name == "mul" and (narrow := self._narrow_product(first, second)):
            return self.cast(narrow, self.whole)
        least = {"truediv": FLOAT64, "and_": BOOL, "or_": BOOL, "xor": BOOL}.get(name, self.whole)
        one, other = self.alike(first, second, least)
        dtype = one.dtype
        if not (method := _METHODS[name][dtype.kind == "f"]):
            raise Unsupported(f"{name} takes whole numbers")
        method = "lshr" if method == "ashr" and dtype == UINT64 else method
        cannot_overflow = ["nsw"] * (dtype.kind == "i" and method in ("add", "sub", "mul"))
        node = getattr(self.builder, method)(one.node, other.node, flags=cannot_overflow)
        stays_natural = one.is_natural and other.is_natural and name not in ("sub", "lshift")
        return Number(node, dtype, stays_natural or dtype.kind == "u")

    def divided(self, dividend: Value, divisor: Value) -> tuple[Value, Value]:
        """As `divmod`, but a divisor of 0 counts as 1, since the processor would trap."""
        if type(divisor) is int and divisor.bit_count() == 1 and divisor > 0:
            shifted = self.binary("rshift", dividend, divisor.bit_length() - 1)
            return shifted, self.binary("and_", dividend, divisor - 1)
        builder, (top, bottom) = self.builder, self.alike(dividend, divisor, self.whole)
        if top.dtype.kind == "f":
            raise Unsupported("// and % take whole numbers")
        bottom = self.selected(self.compared("==", bottom, 0), 1, bottom)
        if top.is_natural and bottom.is_natural:
            return self.naturals_divided(top, bottom)
        quotient = Number(builder.sdiv(top.node, bottom.node), top.dtype)
        rest = Number(builder.srem(top.node, bottom.node), top.dtype)
        signs_differ = self.compared("<", self.binary("xor", top, bottom), 0)
        is_over = self.binary("and_", signs_differ, self.compared("!=", rest, 0))
        put_back = self.selected(is_over, bottom, 0)
        return self.binary("sub", quotient, is_over), self.binary("add", rest, put_back)

    def naturals_divided(self, top: Number, bottom: Number) -> tuple[Number, Number]:
        quotient, rest = (
            how(top.node, bottom.node) for how in (self.builder.udiv, self.builder.urem)
        )
        return Number(quotient, top.dtype, True), Number(rest, top.dtype, True)

    def negated(self, value: Value) -> Value:
        if not isinstance(value, Number):
            return -value
        if value.dtype.kind == "f":
            return Number(self.builder.fneg(value.node), value.dtype)
        return self.binary("sub", 0, value)

    def compared(self, symbol: str, first: Value, second: Value) -> Number:
        builder, (one, other) = self.builder, self.alike(first, second)
        if one.dtype.kind == "f":
            compare = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        else:
            compare = builder.icmp_signed if one.dtype.kind == "i" else builder.icmp_unsigned
        return Number(compare(symbol, one.node, other.node), BOOL, True)

    def selected(self, test: Number, first: Value, second: Value) -> Number:
        one, other = self.alike(first, second)
        node = self.builder.select(test.node, one.node, other.node)
        return Number(node, one.dtype, one.is_natural and other.is_natural)

    def least(self, first: Value, second: Value) -> Number:
        return self._extreme("<", all, *self.alike(first, second))

    def most(self, first: Value, second: Value) -> Number:
        return self._extreme(">", any, *self.alike(first, second))

    def absolute(self, value: Value) -> Number:
        number = self.number(value)
        if number.dtype.kind == "f":
            return self._called("llvm.fabs", number)
        if number.dtype.kind != "i":
            return number
        return self.most(number, Number(self.builder.neg(number.node), number.dtype))

    def real_function(self, name: str, *arguments: Value) -> Number:
        symbol, reals = REAL_FUNCTIONS[name], self.alike(arguments[0], arguments[-1], FLOAT64)
        if not symbol.startswith("llvm."):
            reals = self.cast(reals[0], FLOAT64), self.cast(reals[1], FLOAT64)
        return self._called(symbol, *reals[: len(arguments)])

    def _narrow_product(self, first: Value, second: Value) -> Number | None:
        """16-bit factors need only 32 bits. LLVM misses that if one is made before the loop."""
        types = self.number(first).dtype, self.number(second).dtype
        if any(each.itemsize > 2 for each in types):
            return None
        dtype = INT32 if any(each.kind == "i" for each in types) else np.dtype("uint32")
        node = self.builder.mul(self.cast(first, dtype).node, self.cast(second, dtype).node)
        return Number(node, dtype, dtype.kind == "u")

    def _power(self, base: Value, exponent: Value) -> Value:
        if type(exponent) is int and exponent == 2:
            return self.binary("mul", base, base)
        if self.alike(base, exponent)[0].dtype.kind != "f":
            raise Unsupported("a whole number can only be squared")
        return self.real_function("pow", base, exponent)

    def _extreme(
        self, symbol: str, rule: Callable[..., bool], one: Number, other: Number
    ) -> Number:
        node = self.selected(self.compared(symbol, other, one), other, one).node
        return Number(node, one.dtype, rule((one.is_natural, other.is_natural)))

    def _called(self, symbol: str, *arguments: Number) -> Number:
        dtype, nodes = arguments[0].dtype, [each.node for each in arguments]
        symbol += f".f{8 * dtype.itemsize}" * symbol.startswith("llvm.")
        callee = declared(self.builder.module, symbol, nodes[0].type, *(n.type for n in nodes))
        return Number(self.builder.call(callee, nodes), dtype)
