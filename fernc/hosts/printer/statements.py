"""Prints a function's statements, with their comments and blank lines."""

import ast
from collections.abc import Iterator

from fernc.hosts.printer.expressions import OPERATORS, SUM, expression
from fernc.hosts.printer.kinds import INT, Kind
from fernc.hosts.printer.scope import Scope, indented


def block(scope: Scope, body: list[ast.stmt], given: dict[str, Kind]) -> Iterator[str]:
    with scope.block(given):
        for index, node in enumerate(body):
            yield from indented(scope.introduction(node, is_first=index == 0))
            yield from indented(_statement(scope, node, body[index + 1 :]))


def _statement(scope: Scope, node: ast.stmt, later: list[ast.stmt]) -> Iterator[str]:
    def text(value: ast.expr) -> str:
        return expression(scope, value).text

    match node:
        case ast.Assign([ast.Name(name)], value) if name not in scope.kinds:
            first, scope.kinds[name], _ = expression(scope, value)
            keyword = scope.language.changing if _assigns(later, name) else scope.language.fixed
            yield f"{keyword}{scope.declared(name, scope.kinds[name])} = {first};"
        case ast.Assign([ast.Name() as target], value):
            yield f"{text(target)} = {text(value)};"
        case ast.Assign([ast.Attribute() as target], value) if _is_plain(scope, value):
            yield f"{text(target)} = {text(value)};"
        case ast.Assign([ast.Subscript(array) as target], value) if _is_plain(scope, value):
            narrowed = scope.language.stores.get(expression(scope, array).kind.name, "{}")
            yield f"{text(target)} = {narrowed.format(text(value))};"
        case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, value):
            yield f"{text(target)} {OPERATORS[type(op)][0]}= {text(value)};"
        case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [_] | [_, _] as span), body, []):
            if _steers_itself(node, span[-1]):
                raise scope.unsupported(node)
            yield _loop(scope, "step" if name == "_" else name, span)
            yield from block(scope, body, {name: INT})
            yield "}"
        case ast.If():
            yield from _branches(scope, node, "if")
        case ast.Return(value):
            yield f"return {text(value)};" if value else "return;"
        case ast.Continue() | ast.Break():
            yield f"{ast.unparse(node)};"
        case ast.Expr(ast.Call() as call):
            yield f"{text(call)};"
        case _:
            raise scope.unsupported(node)


def _loop(scope: Scope, name: str, span: list[ast.expr]) -> str:
    first = expression(scope, span[0]).text if len(span) == 2 else "0"
    index, stop = scope.spelt(name), expression(scope, span[-1]).within(SUM)
    declared = scope.language.changing + scope.declared(name, INT)
    return f"for ({declared} = {first}; {index} < {stop}; {index}++) {{"


def _steers_itself(loop: ast.For, stop: ast.expr) -> bool:
    """Assigning to its index or its end would change a printed loop, but not Python's."""
    steering = {ast.unparse(part) for part in [loop.target, *ast.walk(stop)]}
    return any(
        isinstance(part, ast.Name | ast.Attribute | ast.Subscript)
        and isinstance(part.ctx, ast.Store)
        and ast.unparse(part) in steering
        for statement in loop.body
        for part in ast.walk(statement)
    )


def _branches(scope: Scope, node: ast.If, keyword: str) -> Iterator[str]:
    yield f"{keyword} ({expression(scope, node.test).text}) {{"
    yield from block(scope, node.body, {})
    match node.orelse:
        case [ast.If() as other] if not scope.source.comment_on(other):
            yield from _branches(scope, other, "} else if")
        case []:
            yield "}"
        case body:
            yield "} else {"
            yield from block(scope, body, {})
            yield "}"


def _is_plain(scope: Scope, value: ast.expr) -> bool:
    """Storing a record would copy it in some languages, and share it in others."""
    return expression(scope, value).kind.is_plain


def _assigns(statements: list[ast.stmt], name: str) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        for statement in statements
        for node in ast.walk(statement)
    )
