"""A model's arrays in NumPy's `.npz` file, read as if they were the keys of a model file."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.lib import format as npy

from fernc.base.errors import FerncError
from fernc.model import checks
from fernc.model.checks import Axis
from fernc.model.document import MOST_ITEMS, Document
from fernc.model.limits import MAX_CLASSES, MAX_FERNS, MAX_FILE_BYTES, MAX_TESTS
from fernc_runtime.manifest import Kind

_HEADER_BYTES = 2**12
_MOST_TEXT_BYTES = 2**24
_TABLE_AXES = (
    Axis("ferns", 1, MAX_FERNS),
    Axis("rows", 2, 2**MAX_TESTS),
    Axis("classes", 2, MAX_CLASSES),
)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(ValueError, TypeError, SyntaxError, TokenError),  # from NumPy's reading of a header
)


class _Member(NamedTuple):
    entry: zipfile.ZipInfo
    shape: tuple[int, ...]
    type: np.dtype[Any]


@contextmanager
def opened_archive(path: Path, header: dict[str, object]) -> Iterator[Document]:
    """`header` gives the keys that the arrays may leave out, beside the name and the classes."""
    if path.stat().st_size > MAX_FILE_BYTES + _MOST_TEXT_BYTES:
        raise FerncError(f"is larger than {MAX_FILE_BYTES >> 20} MiB, which is the limit")
    with _undamaged("is damaged, or is not an .npz file"):
        zipped = zipfile.ZipFile(path)
    with zipped:
        yield _Archive(zipped, header | {"kind": Kind.TEXTURE, "name": path.stem})


class _Archive(Document):
    """Shapes and types come from the arrays' headers, and are checked before any is unpacked."""

    def __init__(self, zipped: zipfile.ZipFile, defaults: dict[str, object]) -> None:
        self._zipped = zipped
        entries = {entry.filename.removesuffix(".npy"): entry for entry in zipped.infolist()}
        # `numpy.savez` pickles this part of a model file, which does not affect labels.
        entries.pop("training", None)
        self._members = {key: self._member(key, entry) for key, entry in entries.items()}
        if "tables" in self._members:
            shape = self._shape("tables", len(_TABLE_AXES))
            for depth, (size, axis) in enumerate(zip(shape, _TABLE_AXES, strict=True)):
                checks.length("$.tables" + "[0]" * depth, range(size), axis)
            defaults = defaults | {"classes": [f"class {index}" for index in range(shape[-1])]}
        elif not self._members.keys() & {"kind", "classes"}:
            found = ", ".join(self._members) or "none"
            raise FerncError(
                f"$: the key 'tables' is missing (found {found:.80})",
                "name the arrays: numpy.savez(file, offsets=, z=, signs=, weights=, tables=)",
            )
        super().__init__(msgspec.json.encode(defaults | dict.fromkeys(self._members)))

    def get(self, key: str, kind: Any, most: int = MOST_ITEMS) -> Any:
        if key in self._members:
            array = self._read(key, MOST_ITEMS)
            if array.dtype.kind == "S":
                array = np.char.decode(array, "utf-8", "replace")
            if key == "classes":  # they may be numbered, as scikit-learn's are
                array = array.astype(str)
            with _undamaged(f"$.{key}: is not text or a number"):
                value = array.item() if kind in (str, float) and array.size == 1 else array.tolist()
                self._values[key] = msgspec.Raw(msgspec.json.encode(value))
        return super().get(key, kind, most)

    def array(self, key: str, depth: int, most: int = MOST_ITEMS) -> Any:
        if key not in self._members:
            return super().array(key, depth, most)
        self._shape(key, depth)
        if (found := self._members[key].type).kind not in "iuf":
            raise FerncError(f"$.{key}: found values of type {found}, expected numbers")
        array = self._read(key, most)
        return list(_as_written(array) if key == "z" else array)

    def _member(self, key: str, entry: zipfile.ZipInfo) -> _Member:
        place = f"$.{key:.60}"
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FerncError(f"{place}: is not compressed as NumPy compresses")
        with _undamaged(f"{place}: is not an array"), self._zipped.open(entry) as file:
            start = io.BytesIO(file.read(_HEADER_BYTES))
            is_first = npy.read_magic(start) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, _, kind = read_header(start)
            if min(shape, default=0) < 0 or max(shape, default=0) > MAX_FILE_BYTES:
                raise ValueError(f"its shape is {shape}")
        if kind.hasobject:
            raise FerncError(
                f"{place}: holds pickled Python objects, which fernc never loads",
                "save arrays of numbers or text; a model with nested parts needs a JSON file",
            )
        if kind.kind not in "iufSU":
            raise FerncError(f"{place}: found values of type {kind}, expected numbers or text")
        return _Member(entry, shape, kind)

    def _shape(self, key: str, depth: int) -> tuple[int, ...]:
        if len(shape := self._members[key].shape) != depth:
            raise FerncError(f"$.{key}: found the shape {shape}, expected {depth} dimensions")
        return shape

    def _read(self, key: str, most: int) -> np.ndarray:
        entry, shape, kind = self._members[key]
        count = math.prod(max(1, side) for side in shape)
        if count > most:
            raise FerncError(f"$.{key}: found more than {most} values, which is too many")
        limit = _MOST_TEXT_BYTES if kind.kind in "SU" else MAX_FILE_BYTES
        if count * kind.itemsize > limit:
            raise FerncError(f"$.{key}: is larger than {limit >> 20} MiB, which is the limit")
        with _undamaged(f"$.{key}: is damaged"), self._zipped.open(entry) as file:
            array: np.ndarray = npy.read_array(file, allow_pickle=False)
        return array


def _as_written(z: np.ndarray) -> np.ndarray:
    """`z` is exact decimals, so a float32 0.1 is 0.1, unless its vector is balanced in binary."""
    binary = z.astype(np.float64)
    with np.errstate(invalid="ignore"):
        is_balanced = binary.sum(axis=-1, keepdims=True) == 0
    return np.where(is_balanced, binary, z.astype(str).astype(np.float64))


@contextmanager
def _undamaged(problem: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise FerncError(f"{problem}: {error!s:.100}") from None
