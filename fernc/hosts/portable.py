"""Prints a module of plain Python arithmetic as JavaScript, Java or C.

The module may hold numeric constants and functions. A function has annotated parameters (`int`,
`float`, `bool`, or the flat arrays `Floats`, `Singles`, `Ints` and `Bytes`), and uses
assignment, `if`, `for` over a `range`, `continue`, arithmetic, comparisons, `abs`, `min`,
`max`, `int`, `float` and `math`'s `sqrt`, `sin`, `cos` and `atan2`. `//` and `%` take only
non-negative integers, and a variable lives in the block that first sets it. Functions whose names
start with an underscore are private.
"""

import ast
import inspect
import re
from collections import ChainMap
from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

from fernc.hosts.languages import Language

_OR, _AND, _COMPARISON, _SUM, _PRODUCT, _UNARY, _ATOM = range(7)
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Or: ("||", _OR),
    ast.And: ("&&", _AND),
    ast.Eq: ("==", _COMPARISON),
    ast.NotEq: ("!=", _COMPARISON),
    ast.Lt: ("<", _COMPARISON),
    ast.LtE: ("<=", _COMPARISON),
    ast.Gt: (">", _COMPARISON),
    ast.GtE: (">=", _COMPARISON),
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("*", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
    ast.FloorDiv: ("/", _PRODUCT),
    ast.Mod: ("%", _PRODUCT),
}
_ELEMENTS = {"Floats": "float", "Singles": "float", "Ints": "int", "Bytes": "int"}
_COLUMNS = 96
# A long line breaks at a space after a comma, or before an operator.
_BREAK = re.compile(r"(?<=,) | (?=(?:[-+*/]|&&|\|\|) )")


class _Expression(NamedTuple):
    text: str
    kind: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def printed(module: ModuleType, language: Language) -> str:
    """The constants, then the functions, each after those that it calls."""
    tree = ast.parse(inspect.getsource(module))
    lines = _Printer(module, tree, language).lines()
    return "\n".join(part for line in lines for part in _wrapped(line))


def _wrapped(line: str) -> Iterator[str]:
    """Breaks within the fewest brackets, and there as late as fits."""
    code = line.lstrip()
    indent = line.removesuffix(code)
    continuation = indent + ("// " if code.startswith("//") else " " * 8)
    while len(line) > _COLUMNS and not code.startswith("#"):
        places = [found.start() for found in _BREAK.finditer(line, len(continuation), _COLUMNS)]
        if not places:
            break
        _, end = max((_closed_brackets(line[:place]), place) for place in places)
        yield line[:end]
        line = continuation + line[end + 1 :]
    yield line


def _closed_brackets(code: str) -> int:
    return sum(map(code.count, ")]")) - sum(map(code.count, "(["))


class _Printer:
    def __init__(self, module: ModuleType, tree: ast.Module, language: Language) -> None:
        self._language = language
        self._constants = {
            name: value
            for name, value in vars(module).items()
            if name.lstrip("_").isupper() and isinstance(value, int | float)
        }
        self._functions = {
            node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)
        }
        nodes = list(ast.walk(tree))
        self._variables = {node.arg for node in nodes if isinstance(node, ast.arg)} | {
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        self._kinds = ChainMap(
            {name: type(value).__name__ for name, value in self._constants.items()}
        )
        self._changing: set[str] = set()

    def lines(self) -> Iterator[str]:
        for name, value in self._constants.items():
            kind = self._language.types.get(self._kinds[name])
            yield self._language.constant.format(type=kind, name=self._name(name), value=value)
        done: dict[str, None] = {}
        for name in self._functions:
            self._after_its_callees(name, done)
        for name in done:
            yield ""
            yield from self._function(self._functions[name])

    def _after_its_callees(self, name: str, done: dict[str, None]) -> None:
        for node in ast.walk(self._functions[name]):
            if isinstance(node, ast.Name) and node.id in self._functions and node.id not in done:
                self._after_its_callees(node.id, done)
        done[name] = None

    def _function(self, node: ast.FunctionDef) -> Iterator[str]:
        comment = ast.get_docstring(node)
        yield from (f"// {line}".rstrip() for line in (comment or "").splitlines())
        kinds = {parameter.arg: _annotation(parameter.annotation) for parameter in node.args.args}
        read_only = {name for name in kinds if kinds[name] in _ELEMENTS} - self._written(node)
        yield (
            self._language.private if node.name.startswith("_") else self._language.public
        ).format(
            type=self._language.types.get(_annotation(node.returns)),
            name=self._name(node.name),
            parameters=", ".join(
                self._language.read_only * (name in read_only) + self._typed(name, kind)
                for name, kind in kinds.items()
            ),
        )
        yield from self._block(node.body[bool(comment) :], kinds)
        yield "}"

    def _written(self, function: ast.FunctionDef) -> set[str]:
        """The arrays that it stores in, by itself or through a call."""
        written = set()
        for node in ast.walk(function):
            match node:
                case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                    written.add(name)
                case ast.Call(ast.Name(name), arguments) if name in self._functions:
                    callee = self._functions[name]
                    stored = self._written(callee)
                    passed = zip(callee.args.args, arguments, strict=True)
                    written |= {ast.unparse(value) for to, value in passed if to.arg in stored}
        return written

    def _block(self, body: list[ast.stmt], given: dict[str, str] | None = None) -> Iterator[str]:
        self._kinds = self._kinds.new_child(given)
        for index, statement in enumerate(body):
            later = (node for each in body[index + 1 :] for node in ast.walk(each))
            self._changing = {
                n.id for n in later if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            }
            yield from (f"    {line}" for line in self._statement(statement))
        self._kinds = self._kinds.parents

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in self._kinds:
                text, self._kinds[name], _ = self._expression(value)
                yield f"{self._declared(name, self._kinds[name], name in self._changing)} = {text};"
            case ast.Assign([ast.Subscript(ast.Name(name)) as target], value):
                form = self._language.stores.get(self._kinds[name], "{}")
                stored = form.format(self._expression(value).text)
                yield f"{self._expression(target).text} = {stored};"
            case ast.Assign([target], value):
                yield f"{self._expression(target).text} = {self._expression(value).text};"
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, value):
                symbol = _OPERATORS[type(op)][0]
                yield f"{self._expression(target).text} {symbol}= {self._expression(value).text};"
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*start, stop]), body, []):
                first = self._expression(*start).text if start else "0"
                index = self._name("step" if name == "_" else name)
                bound = self._expression(stop).within(_SUM)
                declared = self._declared(index, "int", True)
                yield f"for ({declared} = {first}; {index} < {bound}; {index}++) {{"
                yield from self._block(body, {name: "int"})
                yield "}"
            case ast.If(test, body):
                yield f"if ({self._expression(test).text}) {{"
                yield from self._block(body)
                if node.orelse:
                    yield "} else {"
                    yield from self._block(node.orelse)
                yield "}"
            case ast.Return(value):
                yield f"return {self._expression(value).text};" if value else "return;"
            case ast.Continue():
                yield "continue;"
            case ast.Expr(ast.Call() as call):
                yield f"{self._expression(call).text};"
            case _:
                raise _unsupported(node)

    def _expression(self, node: ast.expr) -> _Expression:
        match node:
            case ast.Constant(bool() | int() | float() as value):
                return _Expression(repr(value).lower(), type(value).__name__)
            case ast.Name(name) if name in self._kinds:
                return _Expression(self._name(name), self._kinds[name])
            case ast.Subscript(ast.Name(name), index, use):
                text = f"{self._name(name)}[{self._expression(index).text}]"
                reads_byte = self._kinds[name] == "Bytes" and isinstance(use, ast.Load)
                form = self._language.byte if reads_byte else "{}"
                return _Expression(form.format(text), _ELEMENTS[self._kinds[name]])
            case ast.UnaryOp(ast.USub() | ast.Not() as sign, operand):
                inner, symbol = (
                    self._expression(operand),
                    "-" if isinstance(sign, ast.USub) else "!",
                )
                return _Expression(symbol + inner.within(_ATOM), inner.kind, _UNARY)
            case ast.BoolOp(joint, operands):
                symbol, binding = _OPERATORS[type(joint)]
                parts = (self._expression(operand).within(_COMPARISON) for operand in operands)
                return _Expression(f" {symbol} ".join(parts), "bool", binding)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._binary(node, self._expression(left), op, self._expression(right))
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math"), name), arguments, []):
                return self._call(name, list(map(self._expression, arguments)))
        raise _unsupported(node)

    def _binary(
        self, node: ast.expr, left: _Expression, op: ast.AST, right: _Expression
    ) -> _Expression:
        symbol, binding = _OPERATORS[type(op)]
        whole = left.kind == right.kind == "int"
        if isinstance(op, ast.Div if whole else ast.FloorDiv | ast.Mod):
            raise _unsupported(node)
        symbol += self._language.equals * (symbol in ("==", "!="))
        text = f"{left.within(binding)} {symbol} {right.within(binding + 1)}"
        if isinstance(op, ast.FloorDiv) and self._language.quotient:
            return _Expression(self._language.quotient.format(text), "int")
        return _Expression(
            text, "bool" if binding == _COMPARISON else "int" if whole else "float", binding
        )

    def _call(self, name: str, arguments: list[_Expression]) -> _Expression:
        listed = ", ".join(argument.text for argument in arguments)
        if name in self._functions:
            return _Expression(
                f"{self._name(name)}({listed})", _annotation(self._functions[name].returns)
            )
        kind = "float" if any(argument.kind == "float" for argument in arguments) else "int"
        if name == kind:
            return arguments[0]  # a cast that only Python's type checker needs
        text = self._language.calls[name, kind].format(listed)
        return _Expression(text, name if name in ("int", "float") else kind, _UNARY)

    def _declared(self, name: str, kind: str, changes: bool) -> str:
        keyword = "" if self._language.types else "let " if changes else "const "
        return keyword + self._typed(name, kind)

    def _typed(self, name: str, kind: str) -> str:
        return f"{self._language.types.get(kind, '')} {self._name(name)}".replace(
            "* ", "*"
        ).lstrip()

    def _name(self, name: str) -> str:
        if name in self._functions and name.lstrip("_") in self._variables:
            name += "_of"  # without its underscore, the variable would hide it
        first, *rest = name.lstrip("_").split("_")
        if name.isupper() or not self._language.camel_case:
            return name.lstrip("_")
        return first + "".join(word.capitalize() for word in rest)


def _annotation(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else "None"


def _unsupported(node: ast.stmt | ast.expr) -> NotImplementedError:
    return NotImplementedError(f"line {node.lineno}: `{ast.unparse(node)}` is not portable")
