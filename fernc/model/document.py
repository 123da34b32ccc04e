"""A model file's JSON, read one key at a time so that errors name their place."""

import difflib
import re
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
import numpy as np

from fernc.base.errors import FerncError
from fernc.model.arrays import unpack_array

# More than any list but a model's tables can rightly have.
MOST_ITEMS = 2**17


class Document:
    """One JSON object. Values stay as raw text until they are asked for."""

    def __init__(self, data: bytes | msgspec.Raw, path: str = "$") -> None:
        self.path = path
        self._values: dict[str, msgspec.Raw] = _decode(data, dict[str, msgspec.Raw], path)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self._values:
            if key not in keys:
                close = difflib.get_close_matches(key, keys, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(keys)}"
                raise FerncError(f"{self.path}: found the unknown key {key!r:.60}", hint)

    def get(self, key: str, kind: Any, most: int = MOST_ITEMS) -> Any:
        """Commas are counted first, since decoding far too long a list could exhaust memory."""
        if key not in self._values:
            raise FerncError(f"{self.path}: the key {key!r} is missing")
        if kind is not str and bytes(self._values[key]).count(b",") > most:
            raise FerncError(f"{self.path}.{key}: found more than {most} values, which is too many")
        return _decode(self._values[key], kind, f"{self.path}.{key}")

    def whole(self, key: str, kind: Any) -> Any:
        """Like `get`, but takes `1.0` for `1`."""
        try:
            return msgspec.convert(self.get(key, Any), kind, strict=False)
        except msgspec.ValidationError:
            return self.get(key, kind)  # for its message, which names the place

    def child(self, key: str, most: int) -> "Document":
        return Document(self.get(key, msgspec.Raw, most), f"{self.path}.{key}")

    def children(self, key: str, most: int) -> Iterator["Document"]:
        for index, item in enumerate(self.get(key, list[msgspec.Raw], most)):
            yield Document(item, f"{self.path}.{key}[{index}]")

    def array(self, key: str, depth: int, most: int = MOST_ITEMS) -> Any:
        """Nested lists of numbers. Rows become arrays one by one, which keeps memory low."""
        if depth == 1:
            return self.get(key, list[float])
        row_kind: Any = float
        for _ in range(depth - 1):
            row_kind = list[row_kind]
        rows = self.get(key, list[msgspec.Raw], most)
        return [
            _compact(_decode(row, row_kind, f"{self.path}.{key}[{index}]"))
            for index, row in enumerate(rows)
        ]


def _compact(row: list[Any]) -> Any:
    """A ragged row is left as it is, for validation to describe."""
    try:
        return np.array(row)
    except ValueError:
        return row


def _decode(data: bytes | msgspec.Raw, kind: Any, path: str) -> Any:
    try:
        return msgspec.json.decode(data, type=kind, dec_hook=unpack_array)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        raise FerncError(f"{path}{place.rstrip('`')}: {cause[0].lower()}{cause[1:]}") from None
    except msgspec.DecodeError as error:
        raise _syntax_error(str(error), bytes(data)) from None
    except UnicodeError:
        raise FerncError(f"{path}: has an escape that is not a character") from None
    except RecursionError:
        raise FerncError(f"{path}: lists or objects are nested too deeply") from None


def _syntax_error(message: str, data: bytes) -> FerncError:
    found = re.search(r"malformed: (.*) \(byte (\d+)\)", message)
    if not found:
        return FerncError("the JSON ends too early" if data.strip() else "is empty")
    offset = int(found[2])
    line = data.count(b"\n", 0, offset) + 1
    column = offset - data.rfind(b"\n", 0, offset)
    excerpt = data[offset : offset + 20].decode(errors="replace")
    hint = "JSON has no NaN or Infinity" if excerpt.startswith(("NaN", "Inf", "-Inf")) else ""
    return FerncError(f"line {line}, column {column}: not JSON: {found[1]} at {excerpt!r}", hint)
