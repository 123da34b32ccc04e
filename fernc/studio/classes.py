"""The list of classes. Masks hold a class's place in it, and strokes hold its lasting id."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from secrets import token_hex

import msgspec
import numpy as np

from fernc.base.errors import FerncError
from fernc.model.limits import MAX_CLASSES
from fernc.photos.images import MASK_SUFFIX, name_key, output_names, visible_in
from fernc.studio.album import Album
from fernc.studio.masks import class_count, paintable, read_indices, renumbered
from fernc.studio.photos import check_within
from fernc.studio.store import Store, Write
from fernc.train.labels.classes import (
    CLASSES_FILE,
    UNLABELLED,
    class_file_of,
    parse_classes,
    read_classes,
    tidy,
    unnamed_class,
)
from fernc.train.labels.scribbles import encode_scribbles, is_scribbled
from fernc_runtime.bundle import Pixels

_FIRST_CLASSES = ["background", "subject"]
_RECORD_FILE = "classes.json"


class Class(msgspec.Struct, frozen=True):
    id: str
    name: str


class _Record(msgspec.Struct):
    """`ids` has an id for each line of the class list. Any further line goes by its number."""

    ids: list[str] = []
    removed: list[Class] = []


def ids_of(classes: Sequence[Class]) -> list[str]:
    return [each.id for each in classes]


class Classes:
    def __init__(self, store: Store, album: Album) -> None:
        self._store, self._album, self._folder = store, album, store.folder

    def listed(self) -> list[Class]:
        with self._store.settled():
            record, names = self._record(), self._names()
        taken = {*record.ids, *ids_of(record.removed)}
        spare = (str(n) for n in itertools.count(len(record.ids)) if str(n) not in taken)
        return list(map(Class, itertools.chain(record.ids, spare), names))

    def removed(self) -> list[Class]:
        return self._record().removed

    def missing_list(self) -> list[Write]:
        """The class list to save with the first stroke, if the folder has none yet."""
        return [] if self._file() else [self._list_of(self.listed())]

    def add(self) -> str:
        """Returns the new class's id."""
        with self._store.settled():
            classes, new = self.listed(), token_hex(4)
            self._save(_extended(classes, Class(new, f"class {len(classes) + 1}")), self.removed())
        return new

    def rename(self, wanted: str, name: str) -> None:
        with self._store.settled():
            classes = self.listed()
            classes[_place_of(wanted, classes)] = Class(wanted, tidy(name))
            self._save(classes, self.removed())

    def move(self, wanted: str, place: int) -> None:
        with self._store.settled():
            classes = self.listed()
            classes.insert(place, classes.pop(_place_of(wanted, classes)))
            self._save(classes, self.removed())

    def remove(self, wanted: str) -> None:
        with self._store.settled():
            classes = self.listed()
            gone = classes.pop(_place_of(wanted, classes))
            if len(classes) < 2:
                raise FerncError("a model needs two classes", "add another first, or rename this")
            self._save(classes, [*self.removed(), gone])

    def restore(self, wanted: str) -> None:
        with self._store.settled():
            removed = self.removed()
            back = removed.pop(_place_of(wanted, removed))
            self._save(_extended(self.listed(), back), removed)

    def _record(self) -> _Record:
        return self._store.read(_RECORD_FILE, _Record) or _Record()

    def _file(self) -> Path | None:
        """A list in the parent folder is used only if this folder already has masks."""
        file = class_file_of(self._folder)
        if file is None or file.parent == self._folder:
            return file
        masks = self._album.masks() | self._album.removed()
        return file if any(map(Path.exists, masks.values())) else None

    def _names(self) -> list[str]:
        """With no list, masks that are there already have the classes that `train` gives them."""
        if file := self._file():
            return read_classes(file).names
        count = class_count(self._folder, self._album.masks())
        return [unnamed_class(index) for index in range(count)] if count > 2 else _FIRST_CLASSES

    def _list_of(self, classes: Sequence[Class]) -> Write:
        names = [each.name for each in classes]
        if not all(names) or len(set(map(str.casefold, names))) < len(names):
            raise FerncError("each class needs a name of its own")
        text = "".join(f"{name}\n" for name in names)
        if parse_classes(text).names != names:
            raise FerncError(f"{CLASSES_FILE} cannot hold that name", "choose another")
        return self._folder / CLASSES_FILE, text.encode()

    def _save(self, classes: list[Class], removed: list[Class]) -> None:
        paintable(self._folder, self._album.masks())
        old, new = ids_of(self.listed()), ids_of(classes)
        lists = [self._list_of(classes), self._store.record(_RECORD_FILE, _Record(new, removed))]
        renumbers = old != new[: len(old)] or bool({*new} & {*ids_of(self.removed())})
        masks = self._renumbered_masks(old, new) if renumbers else iter(())
        self._store.commit(itertools.chain(masks, lists), renumbers=renumbers)

    def _renumbered_masks(self, old: list[str], new: list[str]) -> Iterator[Write]:
        """Saves a removed class's pixels elsewhere, and puts back those of a restored class."""
        for path in self._every_mask():
            check_within(self._folder, path)
            before = read_indices(path)
            after = renumbered(before, old, new)
            for gone in {*old} - {*new}:
                aside, pixels = self._aside(gone, path, before), before == old.index(gone)
                if pixels.any() or aside.exists():
                    yield aside, encode_scribbles(pixels.astype(np.uint8))
            for back in {*new} - {*old}:
                if (aside := self._aside(back, path, before)).exists():
                    is_free = (read_indices(aside) == 1) & (after == UNLABELLED)
                    after = np.where(is_free, np.uint8(new.index(back)), after)
            if not np.array_equal(before, after):
                yield path, encode_scribbles(after)

    def _every_mask(self) -> list[Path]:
        """Includes the masks of removed photos, and those whose photos are missing."""
        masks = [*self._album.masks().values(), *self._album.removed().values()]
        others = {p for p in visible_in(self._folder) if p.name.endswith(MASK_SUFFIX)} - {*masks}
        return [*dict.fromkeys(filter(Path.exists, masks)), *filter(is_scribbled, sorted(others))]

    def _aside(self, owner: str, path: Path, mask: Pixels) -> Path:
        key = hashlib.sha256(ascii((name_key(path.name), mask.shape)).encode()).hexdigest()
        return self._store.home / "removed-classes" / owner / f"{key[:16]}.png"


def _place_of(wanted: str, classes: Sequence[Class]) -> int:
    if wanted not in ids_of(classes):
        raise FerncError("that class is no longer there")
    return ids_of(classes).index(wanted)


def _extended(classes: list[Class], new: Class) -> list[Class]:
    """The new class gets a number after its name if that name is taken."""
    if len(classes) >= MAX_CLASSES:
        raise FerncError(f"a model has at most {MAX_CLASSES} classes")
    name = output_names([*(each.name for each in classes), new.name])[-1]
    return [*classes, Class(new.id, name)]
