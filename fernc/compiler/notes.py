"""The comments that divide a long shader into paragraphs."""

from fernc.compiler.graph import mentions, statements
from fernc.compiler.ir import Op, Value

PARAGRAPH = 8


def heading(text: str, index: int, count: int) -> str:
    """For the first item of each paragraph, `text` with the numbers of its items in the braces."""
    last = min(index + PARAGRAPH, count) - 1
    return "" if index % PARAGRAPH else text.format(f"{index}-{last}" if last > index else index)


def notes_of(output: Value) -> dict[Value, str]:
    """A statement's note goes above the reads that come just before it and that it uses."""
    notes: dict[Value, str] = {}
    reads: list[Value] = []
    for statement, expression in statements(output).items():
        if statement.op is Op.NAMED and statement.detail.note:
            first = statement
            for read in reversed(reads):
                if read not in mentions(expression):
                    break
                first = read
            notes[first], reads = statement.detail.note, []
        else:
            reads = [*reads, statement] if _is_fresh_read(expression) else []
    return notes


def _is_fresh_read(expression: list[Value]) -> bool:
    """A statement that adds a read to a running total belongs to the paragraph before."""
    statement = expression[-1]
    names = {used.detail.name for used in mentions(expression)}
    is_new = statement.op is Op.NAMED and statement.detail.name not in names
    return is_new and any(value.source for value in expression)
