"""Translates portable functions into LLVM's IR, with the arithmetic that the printed code has.

numba could compile them as they are, but it optimises a function again for each of its callers,
which takes half a minute for the detector.
"""

import ast
import inspect
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple, get_args

import numpy as np
from llvmlite import ir

BOOL, BYTE, INT, FLOAT = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.DoubleType()
ADDRESS = BYTE.as_pointer()

_PLAIN: dict[object, Any] = {int: INT, float: FLOAT, bool: BOOL, None: ir.VoidType()}
_STORED = {"int32": INT, "float64": FLOAT, "float32": ir.FloatType(), "uint8": BYTE, "bool": BYTE}
# The builder's method for whole numbers, and for reals.
_OPERATORS = {
    ast.Add: ("add", "fadd"),
    ast.Sub: ("sub", "fsub"),
    ast.Mult: ("mul", "fmul"),
    ast.Div: ("", "fdiv"),
    ast.FloorDiv: ("udiv", ""),
    ast.Mod: ("urem", ""),
    ast.BitAnd: ("and_", ""),
    ast.BitXor: ("xor", ""),
    ast.LShift: ("shl", ""),
    ast.RShift: ("ashr", ""),
}
_COMPARISONS = {ast.Eq: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}

Node = Any  # llvmlite has no annotations


class Value(NamedTuple):
    """A number, or the address of a record or of an array's first item, with what lies there."""

    node: Node
    holds: Any = None


@cache
def layout(annotation: Any) -> np.dtype[Any]:
    """How a field lies in memory. For an array of no stated length, it is one item."""
    if annotation in (int, float, bool):
        return np.dtype(np.int32 if annotation is int else annotation)
    if not (parts := get_args(annotation)):
        fields = inspect.get_annotations(annotation).items()
        return np.dtype([(name, layout(kind)) for name, kind in fields], align=True)
    if isinstance(parts[-1], int):
        item = parts[1] if len(parts) == 3 else layout(parts[0])
        return np.dtype((item, (parts[-1],)))
    return np.dtype(parts[1]) if len(parts) == 2 else layout(parts[0])


def defined(module: Node, function: FunctionType) -> Node:
    """The function in this module, to which it and its callees are added if they are not there."""
    name = f"{function.__module__}.{function.__name__}"
    if name not in module.globals:
        *given, returned = (_PLAIN.get(kind, ADDRESS) for kind in function.__annotations__.values())
        made = ir.Function(module, ir.FunctionType(returned, given), name)
        made.linkage = "internal"
        _Translator(made, function).translate()
    return module.globals[name]


class _Translator:
    def __init__(self, made: Node, function: FunctionType) -> None:
        self.made, self.function = made, function
        self.builder = ir.IRBuilder(made.append_basic_block())
        self.variables: dict[str, Value] = {}
        # Where `continue` and `break` go, for each loop that is open.
        self.loops: list[tuple[Node, Node]] = []

    def translate(self) -> None:
        definition: Any = ast.parse(inspect.getsource(self.function)).body[0]
        given = zip(self.made.args, self.function.__annotations__.items(), strict=False)
        for argument, (name, kind) in given:
            self.declare(name, Value(argument, None if kind in _PLAIN else layout(kind)))
        self.block(definition.body)
        if not self.builder.block.is_terminated:
            is_void = self.function.__annotations__["return"] is None
            self.builder.ret_void() if is_void else self.builder.unreachable()

    def declare(self, name: str, value: Value) -> None:
        with self.builder.goto_entry_block():
            self.variables[name] = Value(self.builder.alloca(value.node.type), value.holds)
        self.builder.store(value.node, self.variables[name].node)

    def block(self, body: list[ast.stmt]) -> None:
        outer = dict(self.variables)
        for statement in body:
            self.statement(statement)
        self.variables = outer

    def statement(self, node: ast.stmt) -> None:
        builder = self.builder
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in self.variables:
                self.declare(name, self.value(value))
            case ast.Assign([target], value):
                self.assign(target, self.value(value).node)
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)).node)
            case ast.For(ast.Name(name), ast.Call(_, span), body):
                self.loop(name, [INT(0), *(self.value(end).node for end in span)][-2:], body)
            case ast.If(test, body, others):
                with builder.if_else(self.value(test).node) as branches:
                    for branch, statements in zip(branches, (body, others), strict=True):
                        with branch:
                            self.block(statements)
            case ast.Return(None):
                builder.ret_void()
            case ast.Return(ast.expr() as value):
                builder.ret(self.cast(self.value(value).node, self.made.ftype.return_type))
            case ast.Continue() | ast.Break():
                builder.branch(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case ast.Expr(ast.Constant(str())):
                pass
            case _:
                raise NotImplementedError(f"`{ast.unparse(node)}` is not portable")

    def loop(self, name: str, span: list[Node], body: list[ast.stmt]) -> None:
        builder, outer = self.builder, dict(self.variables)
        test, inside, step, after = (builder.append_basic_block() for _ in range(4))
        self.declare(name, Value(span[0]))
        counter = self.variables[name].node
        builder.branch(test)
        builder.position_at_end(test)
        builder.cbranch(builder.icmp_signed("<", builder.load(counter), span[1]), inside, after)
        builder.position_at_end(inside)
        self.loops.append((step, after))
        self.block(body)
        self.loops.pop()
        if not builder.block.is_terminated:
            builder.branch(step)
        builder.position_at_end(step)
        builder.store(builder.add(builder.load(counter), INT(1), flags=["nsw"]), counter)
        builder.branch(test)
        builder.position_at_end(after)
        self.variables = outer

    def assign(self, target: ast.expr, number: Node) -> None:
        if isinstance(target, ast.Name):
            address = self.variables[target.id].node
            self.builder.store(self.cast(number, address.allocated_type), address)
        else:
            place = self.place(target)
            stored = _STORED[place.holds.name]
            address = self.builder.bitcast(place.node, stored.as_pointer())
            self.builder.store(self.cast(number, stored), address)

    def place(self, node: ast.expr) -> Value:
        """The address of a field or an item."""
        owner = self.value(node.value)  # type: ignore[attr-defined]
        if isinstance(node, ast.Attribute):
            holds, offset = owner.holds.fields[node.attr]
            return Value(self.builder.gep(owner.node, [INT(offset)], inbounds=True), holds)
        index = self.value(node.slice).node  # type: ignore[attr-defined]
        item = ir.ArrayType(BYTE, owner.holds.itemsize)
        first = self.builder.bitcast(owner.node, item.as_pointer())
        return Value(self.builder.gep(first, [index, INT(0)], inbounds=True), owner.holds)

    def value(self, node: ast.expr) -> Value:
        builder = self.builder
        match node:
            case ast.Name(name) if name in self.variables:
                variable = self.variables[name]
                return Value(builder.load(variable.node), variable.holds)
            case ast.Name(name):
                return self.value(ast.Constant(self.function.__globals__[name]))
            case ast.Constant(constant):
                return Value(_PLAIN[type(constant)](constant))
            case ast.Attribute() | ast.Subscript():
                address, holds = self.place(node)
                if holds.name not in _STORED:
                    return Value(address, holds.base)
                stored = builder.load(builder.bitcast(address, _STORED[holds.name].as_pointer()))
                return Value(self.cast(stored, {"b": BOOL, "f": FLOAT}.get(holds.kind, INT)))
        return Value(self.computed(node))

    def computed(self, node: ast.expr) -> Node:
        builder = self.builder
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return builder.not_(self.computed(operand))
            case ast.UnaryOp(ast.USub(), operand):
                number = self.computed(operand)
                return builder.fneg(number) if number.type == FLOAT else builder.neg(number)
            case ast.BinOp(left, operator, right):
                first, second = self.alike(self.computed(left), self.computed(right))
                method = _OPERATORS[type(operator)][first.type == FLOAT]
                cannot_overflow = ["nsw"] * (method in ("add", "sub", "mul"))
                return getattr(builder, method)(first, second, flags=cannot_overflow)
            case ast.Compare(left, [ast.NotEq()], right):
                return builder.not_(self.computed(ast.Compare(left, [ast.Eq()], right)))
            case ast.Compare(left, [operator], [right]):
                pair = self.alike(self.computed(left), self.computed(right))
                return self.compared(_COMPARISONS[type(operator)], *pair)
            case ast.BoolOp(connective, [first, *rest]):
                others = ast.BoolOp(connective, rest) if len(rest) > 1 else rest[0]
                if isinstance(connective, ast.And):
                    return self.chosen(first, others, ast.Constant(False))
                return self.chosen(first, ast.Constant(True), others)
            case ast.IfExp(test, body, other):
                return self.chosen(test, body, other)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
                return self.called(name, [self.value(argument).node for argument in arguments])
            case ast.Name() | ast.Constant() | ast.Attribute() | ast.Subscript():
                return self.value(node).node
        raise NotImplementedError(f"`{ast.unparse(node)}` is not portable")

    def chosen(self, test: ast.expr, *choices: ast.expr) -> Node:
        arrivals = []
        with self.builder.if_else(self.computed(test)) as branches:
            for branch, choice in zip(branches, choices, strict=True):
                with branch:
                    arrivals.append((self.computed(choice), self.builder.block))
        joined = self.builder.phi(arrivals[0][0].type)
        for arrival in arrivals:
            joined.add_incoming(*arrival)
        return joined

    def called(self, name: str, arguments: list[Node]) -> Node:
        builder, first = self.builder, arguments[0]
        if name in ("int", "float"):
            return self.cast(first, INT if name == "int" else FLOAT)
        if name in ("min", "max"):
            first, second = self.alike(*arguments)
            is_second = self.compared("<" if name == "min" else ">", second, first)
            return builder.select(is_second, second, first)
        if name == "abs" and first.type == INT:
            return self.called("max", [first, builder.neg(first)])
        if name == "isfinite":
            return self.compared("<", self.called("abs", arguments), FLOAT(np.inf))
        if function := self.function.__globals__.get(name):
            callee = defined(builder.module, function)
        else:
            symbol = {"abs": "llvm.fabs.f64", "sqrt": "llvm.sqrt.f64"}.get(name, name)
            kind = ir.FunctionType(FLOAT, [FLOAT] * len(arguments))
            callee = builder.module.globals.get(symbol) or ir.Function(builder.module, kind, symbol)
        return builder.call(callee, list(map(self.cast, arguments, callee.ftype.args)))

    def compared(self, symbol: str, first: Node, second: Node) -> Node:
        compare = self.builder.fcmp_ordered if first.type == FLOAT else self.builder.icmp_signed
        return compare(symbol, first, second)

    def alike(self, first: Node, second: Node) -> tuple[Node, Node]:
        kind = FLOAT if FLOAT in (first.type, second.type) else first.type
        return self.cast(first, kind), self.cast(second, kind)

    def cast(self, number: Node, kind: Node) -> Node:
        builder = self.builder
        if number.type == kind:
            return number
        if isinstance(number.type, ir.IntType) and isinstance(kind, ir.IntType):
            return (builder.zext if kind.width > number.type.width else builder.trunc)(number, kind)
        if isinstance(number.type, ir.IntType):
            return builder.sitofp(number, kind)
        if isinstance(kind, ir.IntType):
            return builder.fptosi(number, kind)
        return (builder.fpext if kind == FLOAT else builder.fptrunc)(number, kind)
