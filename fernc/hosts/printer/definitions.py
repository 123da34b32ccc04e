"""Prints one module: its docstring, constants, records and functions."""

import ast
from collections.abc import Iterator

from fernc.hosts.printer.expressions import expression
from fernc.hosts.printer.kinds import BOOL, Kind, kind_of
from fernc.hosts.printer.scope import Scope, indented
from fernc.hosts.printer.statements import block
from fernc.hosts.printer.writes import written


def section(scope: Scope, printed_constants: set[str]) -> Iterator[str]:
    """Adds its constants to those that earlier modules have printed."""
    source = scope.source
    if len(scope.program.modules) > 1:
        yield f"// ---- {source.name} ----"
    yield from scope.comment(ast.get_docstring(source.tree) or "")
    paragraphs = [
        list(_constants(scope, printed_constants)),
        *(list(_record(scope, node)) for node in source.records.values()),
        *(list(_function(scope, node)) for node in _callees_first(source.functions)),
    ]
    for lines in filter(None, paragraphs):
        yield from ["", *lines]


def _constants(scope: Scope, printed: set[str]) -> Iterator[str]:
    """Imported ones come first, as they do in the module."""
    assignments = {
        ast.unparse(node.targets[0]): node
        for node in scope.source.tree.body
        if isinstance(node, ast.Assign)
    }
    new = [name for name in scope.source.constants if scope.spelt(name) not in printed]
    printed.update(map(scope.spelt, new))
    for name in new:
        if name in assignments:
            yield from scope.introduction(assignments[name], is_first=name == new[0])
        yield scope.language.constant.format(
            type=scope.type_of(scope.kinds[name]),
            name=scope.spelt(name),
            value=repr(scope.source.constants[name]).lower(),
        )


def _record(scope: Scope, node: ast.ClassDef) -> Iterator[str]:
    yield from _heading(scope, node)
    yield scope.language.records.opening.format(name=node.name)
    for index, field in enumerate(_body(node)):
        if not isinstance(field, ast.AnnAssign) or field.value:
            raise scope.unsupported(field)
        yield from indented(scope.introduction(field, is_first=index == 0))
        yield from indented(_field(scope, ast.unparse(field.target), kind_of(field.annotation)))
    yield scope.language.records.closing.format(name=node.name)


def _field(scope: Scope, name: str, kind: Kind) -> Iterator[str]:
    forms = scope.language.records
    if kind.is_array:
        form = forms.numbers if kind.holds_numbers else forms.records
    else:
        form = forms.number if kind.is_plain else forms.record
    yield from form.format(
        name=scope.spelt(name),
        type=scope.type_of(kind),
        length=kind.length and expression(scope, kind.length).text,
        zero="false" if kind == BOOL else "0",
    ).splitlines()


def _function(scope: Scope, node: ast.FunctionDef) -> Iterator[str]:
    returned = kind_of(node.returns)
    if not returned.is_plain:
        raise scope.unsupported(node.returns or node)
    scope.written = written(scope.program, node)
    parameters = {parameter.arg: kind_of(parameter.annotation) for parameter in node.args.args}
    yield from _heading(scope, node)
    yield (scope.language.private if node.name.startswith("_") else scope.language.public).format(
        type=scope.type_of(returned),
        name=scope.spelt(node.name),
        parameters=", ".join(scope.declared(*parameter) for parameter in parameters.items()),
    )
    yield from block(scope, _body(node), parameters)
    yield "}"


def _callees_first(functions: dict[str, ast.FunctionDef]) -> list[ast.FunctionDef]:
    """C needs that order."""
    ordered: dict[str, ast.FunctionDef] = {}

    def add(name: str) -> None:
        for node in ast.walk(functions[name]):
            if isinstance(node, ast.Name) and node.id in functions and node.id not in ordered:
                add(node.id)
        ordered[name] = functions[name]

    for name in functions:
        add(name)
    return list(ordered.values())


def _heading(scope: Scope, node: ast.FunctionDef | ast.ClassDef) -> Iterator[str]:
    yield from scope.comment(scope.source.comment_on(node))
    yield from scope.comment(ast.get_docstring(node) or "")


def _body(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[bool(ast.get_docstring(node)) :]
