"""Translates a kernel, and those that it calls, into functions of an LLVM module.

Each takes its caller's list of memory, the address for its result's parts (eight bytes apiece), and
then its arguments' parts. It returns whether memory ran out.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import NamedTuple

from llvmlite import ir

from fernc.cpu.native.arithmetic import Arithmetic
from fernc.cpu.native.expressions import OPERATORS, Expressions, Variable
from fernc.cpu.native.kinds import Kind, Unsupported
from fernc.cpu.native.loops import Exits, counting, repeating
from fernc.cpu.native.memory import Memory
from fernc.cpu.native.sources import definition_of
from fernc.cpu.native.values import (
    ADDRESS,
    BIT,
    WORD,
    Array,
    Node,
    Value,
    from_parts,
    kind_of,
    moved,
    part_types,
    parts_of,
    variable,
)


class Translated(NamedTuple):
    node: Node
    result: Kind
    allocates: bool


@dataclass
class Program:
    dialect: type[Arithmetic]
    module: Node = field(default_factory=ir.Module)
    _done: dict[tuple[FunctionType, Kind], Translated] = field(default_factory=dict)

    def translated(self, function: FunctionType, kinds: tuple[Kind, ...]) -> Translated:
        if (function, kinds) not in self._done:
            self._done[function, kinds] = _Function(self, function, kinds).translate()
        return self._done[function, kinds]


class _Function(Expressions):
    def __init__(self, program: Program, function: FunctionType, kinds: tuple[Kind, ...]) -> None:
        module, signature = program.module, ir.FunctionType(BIT, [ADDRESS] * 2 + part_types(kinds))
        made = ir.Function(module, signature, module.get_unique_name(function.__name__))
        made.linkage = "internal"
        entry, first, ending = (made.append_basic_block() for _ in range(3))
        ir.IRBuilder(entry).branch(first)
        builder = ir.IRBuilder(first)
        super().__init__(function, program.dialect(builder), Memory(builder, ending))
        self._program, self._definition = program, definition_of(function)
        self._arguments = from_parts(kinds, iter(made.args[2:]))
        self._loops: list[Exits] = []
        # The names that the present block first set, and those that blocks inside it set.
        self._own_names: set[str] = set()
        self._inner_names = _set_inside(self._definition.body)
        self._result: Variable | None = None

    def translate(self) -> Translated:
        builder, parameters = self.builder, [each.arg for each in self._definition.args.args]
        if len(parameters) != len(self._arguments):
            raise Unsupported(f"{self.function.__name__} takes {len(parameters)} arguments")
        for name, value in zip(parameters, self._arguments, strict=True):
            self._bind(name, value)
        self._statements(self._definition.body)
        if not builder.block.is_terminated:
            builder.unreachable() if self._result else builder.branch(self.memory.ending)

        builder.position_at_end(self.memory.ending)
        result = self._result.read(builder) if self._result else ()
        callers_blocks, slots = builder.function.args[:2]
        for slot, part in enumerate(parts_of(result)):
            builder.store(part, moved(builder, slots, WORD(slot), 8))
        self.memory.end([part for part in parts_of(result) if part.type == ADDRESS], callers_blocks)
        return Translated(builder.function, kind_of(result), self.memory.is_used)

    def kernel_called(self, function: FunctionType, arguments: list[Value]) -> Value:
        builder, annotations = self.builder, function.__annotations__
        given = self.typed(
            tuple(
                self.numbers.passed(value, annotations.get(name))
                for value, name in zip(arguments, function.__code__.co_varnames, strict=False)
            )
        )
        callee = self._program.translated(function, tuple(map(kind_of, given)))
        types = part_types(callee.result)
        slots = variable(builder, ir.ArrayType(WORD, len(types)))
        has_failed = builder.call(callee.node, [self.memory.blocks, slots, *parts_of(given)])
        if callee.allocates:
            self.memory.end_if(has_failed)
        parts = (
            builder.load(moved(builder, slots, WORD(slot), 8), typ=type_)
            for slot, type_ in enumerate(types)
        )
        return from_parts(callee.result, parts)

    @contextmanager
    def _scope(self, body: list[ast.stmt]) -> Iterator[None]:
        outer = self.names, self._own_names, self._inner_names
        self.names, self._own_names, self._inner_names = dict(self.names), set(), _set_inside(body)
        yield
        self.names, self._own_names, self._inner_names = outer

    def _statements(self, body: list[ast.stmt]) -> None:
        for statement in body:
            try:
                self._statement(statement)
            except Unsupported as error:
                error.place = (
                    error.place or f"{self.function.__code__.co_filename}:{statement.lineno}"
                )
                raise

    def _statement(self, node: ast.stmt) -> None:
        builder = self.builder
        match node:
            case ast.Assign(targets, expression):
                value = self.value(expression)
                for target in targets:
                    self._assign(target, value)
            case ast.AugAssign(ast.Name(name) as target, operator, operand):
                self._bind(name, self.value(ast.BinOp(target, operator, operand)))
            case ast.AugAssign(ast.Subscript() | ast.Attribute() as target, operator, operand):
                view = self.place(target)
                pair = self.arrays.read(view), self.value(operand)
                self.arrays.write(view, self.numbers.binary(OPERATORS[type(operator)], *pair))
            case ast.For(target, items, body, []):
                self._for(target, items, body)
            case ast.While(test, body, []):
                with repeating(builder, lambda: self.truth(test)) as exits, self._scope(body):
                    self._loop_body(body, exits)
            case ast.If(test, body, others):
                with builder.if_else(self.truth(test)) as branches:
                    for branch, statements in zip(branches, (body, others), strict=True):
                        with branch, self._scope(statements):
                            self._statements(statements)
            case ast.Return(expression):
                if expression:
                    self._set_result(self.value(expression))
                builder.branch(self.memory.ending)
            case ast.Continue() | ast.Break():
                builder.branch(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Expr(expression):
                self.value(expression)
            case _:
                raise Unsupported(f"kernels cannot use `{ast.unparse(node)}`")

    def _for(self, target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> None:
        match items:
            case ast.Call(ast.Name("range"), ends):
                array, span = None, [0] * (len(ends) == 1) + list(map(self.value, ends))
            case _ if isinstance(array := self.value(items), Array):
                span = [0, array.shape[0]]
            case _:
                raise Unsupported("a loop goes over a range or an array")
        with counting(self.numbers, *span) as (count, exits), self._scope(body):
            self._assign(target, self._item(array, count) if array else count)
            self._loop_body(body, exits)

    def _loop_body(self, body: list[ast.stmt], exits: Exits) -> None:
        self._loops.append(exits)
        self._statements(body)
        self._loops.pop()

    def _item(self, array: Array, index: Value) -> Value:
        return self.arrays.read(self.arrays.view(array, [index]))

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._bind(name, value)
            case ast.Subscript() | ast.Attribute():
                self.arrays.write(self.place(target), value)
            case ast.Tuple(targets):
                if isinstance(value, Array):
                    value = [self._item(value, index) for index in range(len(targets))]
                for each, item in zip(targets, value, strict=True):
                    self._assign(each, item)
            case _:
                raise Unsupported(f"kernels cannot assign to `{ast.unparse(target)}`")

    def _bind(self, name: str, value: Value) -> None:
        if name == "_":
            return
        if name in self.names and name not in self._own_names:
            self.names[name].write(self.builder, self.fitted(value, self.names[name].kind))
            return
        self._own_names.add(name)
        if name not in self._inner_names:
            self.names[name] = value
        else:
            self.names[name] = self._variable(kind_of(self.typed(value)))
            self.names[name].write(self.builder, self.typed(value))

    def _set_result(self, given: Value) -> None:
        value = self.typed(self.numbers.passed(given, self.function.__annotations__.get("return")))
        self._result = self._result or self._variable(kind_of(value))
        self._result.write(self.builder, self.fitted(value, self._result.kind))

    def _variable(self, kind: Kind) -> Variable:
        return Variable(kind, [variable(self.builder, part) for part in part_types(kind)])


def _set_inside(body: list[ast.stmt]) -> set[str]:
    blocks = (each for each in body if isinstance(each, ast.For | ast.While | ast.If))
    names = (node for block in blocks for node in ast.walk(block) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
