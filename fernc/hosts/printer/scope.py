"""What names mean at a place in a module, and how a language writes them."""

import ast
import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager

from fernc.hosts.printer.kinds import Kind, kind_of
from fernc.hosts.printer.languages import Language
from fernc.hosts.printer.source import Program, Source

INDENT = "    "


class Scope:
    def __init__(self, program: Program, source: Source, language: Language) -> None:
        self.program, self.source, self.language = program, source, language
        self.kinds = ChainMap(
            {name: Kind(type(value).__name__) for name, value in source.constants.items()}
        )
        # The variables that the function which is being printed stores through.
        self.written: frozenset[str] = frozenset()

    @contextmanager
    def block(self, given: dict[str, Kind]) -> Iterator[None]:
        self.kinds = self.kinds.new_child(given)
        yield
        self.kinds = self.kinds.parents

    def fields(self, record: str) -> dict[str, Kind]:
        return {
            ast.unparse(node.target): kind_of(node.annotation)
            for node in self.program.records[record].body
            if isinstance(node, ast.AnnAssign)
        }

    def spelt(self, name: str) -> str:
        if name in self.program.functions and name.lstrip("_") in self.program.variables:
            name += "_of"  # without its underscore, the variable would hide it
        first, *rest = name.lstrip("_").split("_")
        if name.isupper() or not self.language.camel_case:
            return name.lstrip("_")
        return first + "".join(word.capitalize() for word in rest)

    def type_of(self, kind: Kind) -> str:
        """For an array, that of one element."""
        return self.language.types.get(kind.name, kind.name)

    def declared(self, name: str, kind: Kind) -> str:
        language = self.language
        if kind.is_plain:
            return language.value.format(type=self.type_of(kind), name=self.spelt(name))
        form = language.array if kind.is_array else language.record
        qualifier = "" if name in self.written else language.read_only
        return qualifier + form.format(type=self.type_of(kind), name=self.spelt(name))

    def comment(self, text: str) -> Iterator[str]:
        """Each paragraph is one line, to be wrapped anew. Names are spelt as the code has them."""
        text = re.sub(r"`(\w+)`", lambda found: f"`{self.spelt(found[1])}`", text)
        for line in re.sub(r"(?<=\S)\n(?=\S)", " ", text).splitlines():
            yield f"// {line}".rstrip()

    def introduction(self, node: ast.stmt, is_first: bool) -> Iterator[str]:
        """The blank line and the comment that come before a statement."""
        if self.source.starts_paragraph(node) and not is_first:
            yield ""
        yield from self.comment(self.source.comment_on(node))

    def unsupported(self, node: ast.stmt | ast.expr) -> NotImplementedError:
        place = f"{self.source.name}, line {node.lineno}"
        return NotImplementedError(
            f"{place}: `{ast.unparse(node).splitlines()[0]}` is not portable"
        )


def indented(lines: Iterator[str]) -> Iterator[str]:
    return (line and INDENT + line for line in lines)
