"""Translates a kernel's expressions."""

import ast
import builtins
import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass
from types import FunctionType

import numpy as np

from fernc.cpu.native.arithmetic import Arithmetic, common_type
from fernc.cpu.native.arrays import Arrays
from fernc.cpu.native.kinds import BOOL, Kind, Unsupported
from fernc.cpu.native.library import Library
from fernc.cpu.native.memory import Memory
from fernc.cpu.native.sources import is_kernel
from fernc.cpu.native.values import (
    Array,
    Node,
    Number,
    Value,
    from_parts,
    kind_of,
    part_types,
    parts_of,
)

OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


@dataclass(frozen=True)
class Variable:
    """A name that an inner block sets again, with the address of each of its parts."""

    kind: Kind
    parts: list[Node]

    def read(self, builder: Node) -> Value:
        return from_parts(self.kind, map(builder.load, self.parts))

    def write(self, builder: Node, value: Value) -> None:
        for part, address in zip(parts_of(value), self.parts, strict=True):
            builder.store(part, address)


class Expressions(ABC):
    def __init__(self, function: FunctionType, numbers: Arithmetic, memory: Memory) -> None:
        self.function, self.numbers, self.memory = function, numbers, memory
        self.builder, self.arrays = numbers.builder, Arrays(numbers, memory)
        self.library = Library(numbers, self.arrays)
        self.names: dict[str, Value] = {}

    @abstractmethod
    def kernel_called(self, function: FunctionType, arguments: list[Value]) -> Value: ...

    def value(self, node: ast.expr) -> Value:
        numbers = self.numbers
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return self._named(name)
            case ast.Tuple(items):
                return tuple(self._values(items))
            case ast.Slice(lower, upper, step):
                return slice(*(end and self.value(end) for end in (lower, upper, step)))
            case ast.Attribute() | ast.Subscript():
                found = self.place(node)
                return self.arrays.read(found) if isinstance(found, Array) else found
            case ast.UnaryOp(ast.Not(), operand):
                return Number(self.builder.not_(self.truth(operand)), BOOL, True)
            case ast.UnaryOp(ast.USub(), operand):
                return numbers.negated(self.value(operand))
            case ast.BinOp(left, operator, right):
                return numbers.binary(OPERATORS[type(operator)], *self._values([left, right]))
            case ast.Compare(left, [operator], [right]) if type(operator) in _COMPARISONS:
                return numbers.compared(_COMPARISONS[type(operator)], *self._values([left, right]))
            case ast.Compare(left, [first, *rest], [middle, *others]) if rest:
                pair = ast.Compare(left, [first], [middle]), ast.Compare(middle, rest, others)
                return self.value(ast.BoolOp(ast.And(), list(pair)))
            case ast.BoolOp(connective, [first, *rest]):
                return self._connected(isinstance(connective, ast.And), first, rest)
            case ast.IfExp(test, body, other):
                return self._chosen(test, body, other)
            case ast.Call(callee, arguments, []):
                function, given = inspect.unwrap(self.value(callee)), self._values(arguments)
                if is_kernel(function):
                    return self.kernel_called(function, given)
                return self.library.called(function, given)
        raise Unsupported(f"kernels cannot use `{ast.unparse(node)}`")

    def truth(self, node: ast.expr) -> Node:
        return self.numbers.cast(self.value(node), BOOL).node

    def place(self, node: ast.Attribute | ast.Subscript) -> Value:
        """As `value`, but an array's item or a record's field is not yet read."""
        owner = self.value(node.value)
        if isinstance(node, ast.Attribute):
            if not isinstance(owner, Array):
                return self._constant(getattr(owner, node.attr))
            is_record = owner.dtype.names and not owner.shape
            return (self.arrays.field if is_record else self.library.attribute)(owner, node.attr)
        index = self.value(node.slice)
        if isinstance(owner, Array):
            return self.arrays.view(owner, index if isinstance(index, tuple) else [index])
        if not isinstance(owner, tuple) or isinstance(index, Number):
            raise Unsupported("only an array, or a tuple by a constant, can be indexed")
        return owner[index]

    def typed(self, value: Value) -> Value:
        """With every constant as a Number, so that it has a kind."""
        if isinstance(value, tuple):
            return tuple(map(self.typed, value))
        return value if isinstance(value, Array) else self.numbers.number(value)

    def fitted(self, value: Value, kind: Kind) -> Value:
        """As a value of that kind, which must hold it with no loss."""
        value = self.typed(value)
        if isinstance(value, tuple) and isinstance(kind, tuple) and len(value) == len(kind):
            return tuple(map(self.fitted, value, kind))
        if (
            isinstance(value, Number)
            and isinstance(kind, np.dtype)
            and np.can_cast(value.dtype, kind)
        ):
            return self.numbers.cast(value, kind)
        if kind_of(value) != kind:
            raise Unsupported(f"{kind_of(value)} does not fit {kind}, which came first")
        return value

    def _named(self, name: str) -> Value:
        if name in self.names:
            found = self.names[name]
            return found.read(self.builder) if isinstance(found, Variable) else found
        if name in self.function.__code__.co_varnames:
            raise Unsupported(f"`{name}` must first be set in this block or one around it")
        known = self.function.__globals__
        return self._constant(known[name] if name in known else getattr(builtins, name))

    def _constant(self, found: object) -> Value:
        return self.arrays.constant(found) if isinstance(found, np.ndarray) else found

    def _values(self, nodes: list[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            values += (
                self.value(node.value) if isinstance(node, ast.Starred) else [self.value(node)]
            )
        return values

    def _connected(self, is_and: bool, first: ast.expr, rest: list[ast.expr]) -> Value:
        """`and` and `or` give a truth value, whatever their operands are."""
        others = ast.BoolOp(ast.And() if is_and else ast.Or(), rest) if rest[1:] else rest[0]
        truth = ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), others))
        choices = (truth, ast.Constant(False)) if is_and else (ast.Constant(True), truth)
        return self._chosen(first, *choices)

    def _chosen(self, test: ast.expr, *choices: ast.expr) -> Value:
        builder, arrivals = self.builder, []
        with builder.if_else(self.truth(test)) as branches:
            for branch, choice in zip(branches, choices, strict=True):
                with branch:
                    arrivals.append((self.typed(self.value(choice)), builder.block))
        (first, _), (second, _) = arrivals
        are_numbers = isinstance(first, Number) and isinstance(second, Number)
        kind = common_type(first.dtype, second.dtype) if are_numbers else kind_of(first)
        joined = [builder.phi(part) for part in part_types(kind)]
        for value, block in arrivals:
            with builder.goto_block(block):
                for phi, part in zip(joined, parts_of(self.fitted(value, kind)), strict=True):
                    phi.add_incoming(part, block)
        return from_parts(kind, iter(joined))
