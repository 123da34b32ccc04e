"""Paints strokes and undoes them. A stroke is saved before its request is answered."""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from fernc.base.errors import FerncError
from fernc.photos.images import stem_key
from fernc.studio.album import Album
from fernc.studio.classes import Classes, ids_of
from fernc.studio.masks import mask_of, paintable, renumbered
from fernc.studio.photos import Masks
from fernc.studio.store import Store, Write
from fernc.studio.strokes import Stroke, with_stroke
from fernc.train.labels.classes import UNLABELLED
from fernc.train.labels.scribbles import encode_scribbles
from fernc_runtime.bundle import Pixels

_UNDO_DEPTH = 200


class _Painted(msgspec.Struct, frozen=True):
    """`covered` is a compressed mask of the labels that the stroke replaced.

    Elsewhere it holds the stroke's own label. Its class numbers are positions in `ids`. It is empty
    once the stroke has been undone.
    """

    number: int
    stroke: Stroke
    ids: list[str] = []
    covered: bytes = b""

    @classmethod
    def over(
        cls, before: Pixels, number: int, stroke: Stroke, ids: list[str]
    ) -> tuple["_Painted", Pixels]:
        """The record, and the mask with the stroke on it."""
        after = with_stroke(before, stroke, label := _label_of(stroke, ids))
        covered = np.where(after != before, before, np.uint8(label))
        return cls(number, stroke, ids, zlib.compress(covered.data, 1)), after

    def lifted(self, mask: Pixels, ids: list[str]) -> Pixels:
        covered = np.frombuffer(zlib.decompress(self.covered), np.uint8)
        if covered.size != mask.size:
            raise _cannot_undo()
        below = renumbered(covered.reshape(mask.shape), self.ids, ids)
        return np.where(mask == _label_of(self.stroke, ids), below, mask)

    def is_shown(self, ids: list[str]) -> bool:
        return bool(self.covered) and self.stroke.ink in (None, *ids)


class Labels:
    def __init__(self, store: Store, album: Album, classes: Classes) -> None:
        self._store, self._album, self._classes = store, album, classes
        self._history: dict[str, _Painted] | None = None

    def paintable(self) -> Masks:
        return paintable(self._store.folder, self._album.masks())

    def read(self, photo: Path) -> Pixels:
        with self._store.settled():
            return mask_of(self._store.folder, photo, self._mask_path(photo))

    def paint(self, stroke: Stroke) -> None:
        with self._store.settled():
            history = self._strokes()
            if stroke.id in history:
                return
            photo = self._photo_of(stroke)
            # Another tab may have removed its class while the stroke waited to be sent.
            if stroke.ink is not None and stroke.ink not in ids_of(self._classes.listed()):
                self._classes.restore(stroke.ink)
            ids = ids_of(self._classes.listed())
            number = 1 + max((each.number for each in history.values()), default=0)
            painted, mask = _Painted.over(self.read(photo), number, stroke, ids)
            self._save(photo, mask, [painted])
            for old in list(history.values())[:-_UNDO_DEPTH]:
                self._file_of(history.pop(old.stroke.id)).unlink(missing_ok=True)

    def undo(self, wanted: str) -> None:
        """Whatever has been painted over it since, perhaps in another tab, stays."""
        with self._store.settled():
            history, ids = self._strokes(), ids_of(self._classes.listed())
            if (undone := history.get(wanted)) is None:
                raise _cannot_undo()
            if not undone.is_shown(ids):
                return
            photo = self._photo_of(undone.stroke)
            later = [
                each
                for each in history.values()
                if each.number > undone.number
                and each.stroke.photo == undone.stroke.photo
                and each.is_shown(ids)
            ]
            mask, records = self.read(photo), [_Painted(undone.number, undone.stroke)]
            for painted in [*reversed(later), undone]:
                mask = painted.lifted(mask, ids)
            for painted in later:
                again, mask = _Painted.over(mask, painted.number, painted.stroke, ids)
                records.append(again)
            self._save(photo, mask, records)

    def _photo_of(self, stroke: Stroke) -> Path:
        photo = self._album.named(stroke.photo)
        if stroke.photo_bytes not in (None, photo.stat().st_size):
            raise FerncError(f"{stroke.photo}: is no longer the photo that the stroke was made on")
        return photo

    def _mask_path(self, photo: Path) -> Path:
        return self.paintable().get(photo) or self._album.removed()[photo]

    def _strokes(self) -> dict[str, _Painted]:
        """Oldest first. A damaged record costs only its undo."""
        if self._history is None:
            self._history = {}
            for file in sorted((self._store.home / "undo").glob("*.stroke")):
                with suppress(msgspec.DecodeError, OSError):
                    painted = msgspec.msgpack.decode(file.read_bytes(), type=_Painted)
                    self._history[painted.stroke.id] = painted
        return self._history

    def _file_of(self, painted: _Painted) -> Path:
        return self._store.home / "undo" / f"{painted.number:09}.stroke"

    def _save(self, photo: Path, mask: Pixels, records: list[_Painted]) -> None:
        if list(map(stem_key, self._album.masks())).count(stem_key(photo)) > 1:
            raise FerncError(f"{photo.name}: another photo would share its mask", "remove one")
        writes: list[Write] = [
            *self._classes.missing_list(),
            (self._mask_path(photo), encode_scribbles(mask)),
            *((self._file_of(each), msgspec.msgpack.encode(each)) for each in records),
        ]
        # A change that fails may still be finished later, and is then read from the disk.
        history, self._history = self._strokes(), None
        self._store.commit(writes)
        history.update({each.stroke.id: each for each in records})
        self._history = history


def _label_of(stroke: Stroke, ids: list[str]) -> int:
    return UNLABELLED if stroke.ink is None else ids.index(stroke.ink)


def _cannot_undo() -> FerncError:
    return FerncError("that stroke can no longer be undone", "use the eraser")
