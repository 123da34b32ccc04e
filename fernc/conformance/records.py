"""The small JSON files that a team commits: the index of goldens, and timing baselines."""

from pathlib import Path
from typing import TypeVar

import msgspec

from fernc.base.errors import FerncError, located
from fernc.base.files import read_text

VERSION = 1
_MAX_BYTES = 2**26


class Record(msgspec.Struct, tag_field="format", kw_only=True):
    """A subclass's tag is its format's name."""

    version: int = VERSION


AnyRecord = TypeVar("AnyRecord", bound=Record)


class _Header(msgspec.Struct):
    # msgspec would let a struct's tag be missing, and so take a user's JSON for a record.
    format: str
    version: int


def read_record(path: Path, shape: type[AnyRecord]) -> AnyRecord:
    with located(path):
        text = read_text(path, _MAX_BYTES)
        try:
            if (
                version := msgspec.json.decode(text, type=_Header, strict=False).version
            ) != VERSION:
                raise FerncError(f"$.version: found {version}, and this fernc reads {VERSION}")
            return msgspec.json.decode(text, type=shape, strict=False)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise FerncError(str(error)) from None


def encode_record(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
