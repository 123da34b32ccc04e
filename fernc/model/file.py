"""Loads and saves model files."""

import hashlib
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, read_text, write_whole
from fernc.base.outputs import OutputKind, check_replaceable
from fernc.model.arrays import pack_array
from fernc.model.document import Document
from fernc.model.kinds import Model, kind_of, model_classes
from fernc.model.limits import MAX_FILE_BYTES
from fernc_runtime.manifest import Kind

FORMAT = "fernc-model"
VERSION = 1
SHIPPED = ("belid-binary", "belid-u", "belid-128")


def load_model(path: PathName) -> Model:
    """Reads JSON or an `.npz`, or one of the names in `SHIPPED` unless a file has that name."""
    if str(path) in SHIPPED and not Path(path).is_file():
        path = Path(__file__).with_name("shipped") / f"{path}.json"
    with located(path):
        if str(path).startswith("belid") and not Path(path).exists():
            raise FerncError("there is no such file", f"fernc ships {', '.join(SHIPPED)}")
        with _opened(Path(path)) as document:
            forms = model_classes(_kind_in(document))
            return next(form for form in forms if form.MARK in document).read(document)


def _opened(path: Path) -> AbstractContextManager[Document]:
    if not _is_archive(path):
        return nullcontext(_json_in(path))
    from fernc.model.archive import opened_archive

    return opened_archive(path, {"format": FORMAT, "version": VERSION})


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _json_in(path: Path) -> Document:
    return Document(read_text(path, MAX_FILE_BYTES).encode(errors="replace"))


def as_model(model: Model | PathName) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def naming(model: Model | PathName) -> AbstractContextManager[None]:
    """Puts a model's file, if it has one, in front of errors."""
    return nullcontext() if isinstance(model, Model) else located(model)


def save_model(model: Model, path: PathName) -> None:
    """It replaces only a model file of the same kind."""
    check_replaceable(path, model_file_of(kind_of(model)))
    write_whole(path, encode_model(model))


class _ModelFile(OutputKind):
    def check(self, path: PathName) -> None:
        super().check(path)
        if Path(path).suffix.lower() == ".npz":
            raise FerncError(
                f"{path}: is a NumPy archive's name, but fernc writes a model as JSON",
                f"name it {Path(path).with_suffix('.json')}",
            )


def model_file_of(kind: Kind) -> OutputKind:
    return _ModelFile(f"a {kind} model", lambda path: _kind_in(_json_in(path)) is kind)


def encode_model(model: Model) -> bytes:
    """One key a line, so that the header can be read and a diff stays short."""
    lines = []
    for key, value in (_fields(model) | model.notes()).items():
        arrays: Any = pack_array if key in model.PACKED else np.ndarray.tolist
        lines.append(b'  "%s": %s' % (key.encode(), msgspec.json.encode(value, enc_hook=arrays)))
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def fingerprint(model: Model) -> str:
    """A hash of what the model computes, which the layout of its file does not change."""

    def hashed(array: np.ndarray) -> tuple[tuple[int, ...], str]:
        # Adding zero turns -0.0 into 0.0.
        values = np.ascontiguousarray(array + 0.0, "<f8")
        return array.shape, hashlib.sha256(values.data).hexdigest()

    return hashlib.sha256(msgspec.json.encode(_fields(model), enc_hook=hashed)).hexdigest()


def _fields(model: Model) -> dict[str, Any]:
    header = {"format": FORMAT, "version": VERSION, "kind": kind_of(model), "name": model.name}
    return header | ({"classes": model.classes} if model.classes else {}) | model.fields()


def _kind_in(document: Document) -> Kind:
    if (found := document.get("format", str)) != FORMAT:
        raise FerncError(f"$.format: found {found!r:.60}, expected {FORMAT!r}")
    if (version := document.get("version", float)) != VERSION:
        raise FerncError(
            f"$.version: found {version:g}, and this fernc reads version {VERSION}",
            "a later fernc wrote this model; upgrade to read it" if version > VERSION else "",
        )
    if (kind := document.get("kind", str)) not in list(Kind):
        kinds = " or ".join(repr(each.value) for each in Kind)
        raise FerncError(f"$.kind: found {kind!r:.60}, expected {kinds}")
    return Kind(kind)
