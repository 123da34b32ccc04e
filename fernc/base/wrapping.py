"""Breaks the long lines of generated code, in any language whose syntax is C's."""

import re
from collections.abc import Iterator

COLUMNS = 96
# Code breaks at a space after a comma, or before an operator.
_CODE_BREAK = re.compile(r"(?<=,) | (?=(?:[-+*/]|&&|\|\|) )")
_WORD_BREAK = re.compile(" ")


def wrapped(line: str) -> Iterator[str]:
    """Prefers the break that is inside the fewest brackets, and then the last one that fits."""
    code = line.lstrip()
    is_comment = code.startswith("//")
    continuation = line.removesuffix(code) + ("// " if is_comment else " " * 8)
    breaks = _WORD_BREAK if is_comment else _CODE_BREAK
    while len(line) > COLUMNS and not code.startswith("#"):
        places = [found.start() for found in breaks.finditer(line, len(continuation), COLUMNS)]
        if not places:
            break
        _, end = max((0 if is_comment else _closed_brackets(line[:at]), at) for at in places)
        yield line[:end]
        line = continuation + line[end + 1 :]
    yield line


def _closed_brackets(code: str) -> int:
    return sum(map(code.count, ")]")) - sum(map(code.count, "(["))
