"""Finds the arrays and records that a function writes, so that C can call the others `const`."""

import ast
from functools import cache

from fernc.hosts.printer.source import Program


@cache
def written(program: Program, function: ast.FunctionDef) -> frozenset[str]:
    """The variables that it stores through: by itself, in a call, or by another name."""
    names: set[str] = set()
    # A variable, and the one through which it was reached.
    aliases: list[tuple[str, str]] = []
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(_root(node))
            case ast.Assign([ast.Name(name)], value):
                aliases.append((name, _root(value)))
            case ast.Call(ast.Name(name), arguments) if name in program.functions:
                callee = program.functions[name]
                stored = written(program, callee)
                passed = zip(callee.args.args, arguments, strict=True)
                names |= {_root(value) for to, value in passed if to.arg in stored}
    while reached := {root for name, root in aliases if name in names} - names:
        names |= reached
    return frozenset(names)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return ast.unparse(node)
