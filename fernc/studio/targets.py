"""The list of targets. Their pictures stay in `targets/` as they came, even once removed."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from secrets import token_hex
from typing import Any

import msgspec
from msgspec.structs import replace

from fernc.base.errors import FerncError
from fernc.model.keypoints import MAX_VIEWS
from fernc.photos.images import PHOTO_SUFFIXES, encode_png, name_key, output_names
from fernc.studio.crops import Crop, artwork, check_crop
from fernc.studio.names import naming, saved_name
from fernc.studio.photos import (
    DEVICES,
    LONGEST_STEM,
    add_photo,
    masks_in,
    named_among,
    shown_name,
    version_of,
)
from fernc.studio.store import Store
from fernc.train.labels.classes import tidy
from fernc.train.targets.widths import widths_of
from fernc_runtime.manifest import View

_LIST_FILE = "targets.json"
# `train-target` names a target after its file, so every system must allow the name for a file.
_NO_FILE_NAME = re.compile(r'[\\/:*?"<>|]|^\.|\.$')


class Target(msgspec.Struct, frozen=True, omit_defaults=True):
    """`picture` is a file's name, and `width` the printed width as it was typed."""

    id: str
    name: str
    picture: str
    crop: Crop | None = None
    width: str = ""
    is_removed: bool = False

    @property
    def file_name(self) -> str:
        """The picture's name as the model records it."""
        return self.name + (Path(self.picture).suffix if self.crop is None else ".png")

    @property
    def metres(self) -> float | None:
        widths = {self.name: self.width} if self.width else None
        return widths_of(widths, [self.name], [View("", 0, 1, 1)])[0]


class Targets:
    def __init__(self, store: Store) -> None:
        self.root, self._store, self._folder = store.folder, store, store.folder / "targets"
        self._prepared: dict[Path, str] = {}

    def every(self) -> list[Target]:
        """A picture that was copied in by hand is a target too.

        A folder with no list is from version 0.1, whose one target was the newest picture.
        """
        with self._store.settled():
            saved, pictures = self._store.read(_LIST_FILE, list[Target]), self._pictures()
            newest = max(pictures, key=lambda path: path.stat().st_mtime_ns, default=None)
        present, listed = set(map(shown_name, pictures)), {each.picture for each in saved or []}
        targets = [each for each in saved or [] if each.picture in present]
        for path in pictures:
            if (file := shown_name(path)) not in listed:
                name = _free_name(Path(file).stem, targets if saved is not None else [])
                is_removed = saved is None and path != newest
                targets.append(Target(_digest(file), name, file, is_removed=is_removed))
        return targets

    def listed(self) -> list[Target]:
        return [each for each in self.every() if not each.is_removed]

    def named(self, wanted: str) -> Target:
        for target in self.every():
            if target.id == wanted:
                return target
        raise FerncError("that target is no longer there")

    def model_name(self) -> str:
        """Unless the user names the model, it takes the name of its first target and keeps it."""
        names = (each.name for each in self.listed())
        return saved_name(self._store, "target") or next(names, "targets")

    def source(self, target: Target) -> Path:
        path = self._folder / target.picture
        is_plain = path.parent == self._folder and path.is_file() and not path.is_symlink()
        return path if is_plain else named_among(self._pictures(), target.picture)

    def look_of(self, target: Target) -> str:
        """A digest that changes with the target's picture or crop, but not with its name."""
        return _digest((target.id, version_of(self.source(target)), target.crop))

    def file_of(self, target: Target) -> Path:
        """A picture from which `train-target` learns the same target, under the same name."""
        is_own = target.crop is None and target.file_name == target.picture
        return (self._folder if is_own else self._store.home / "targets") / target.file_name

    def prepare(self) -> None:
        """Writes each picture that `file_of` names, unless it is up to date."""
        with self._store.settled():
            for target in self.listed():
                source, file, look = self.source(target), self.file_of(target), self.look_of(target)
                if file != source and (self._prepared.get(file) != look or not file.exists()):
                    cropped = target.crop and encode_png(artwork(source, target.crop))
                    self._store.commit([(file, cropped or source.read_bytes())])
                    self._prepared[file] = look

    def add(self, name: str, data: bytes) -> tuple[str, bool]:
        """The target's id, and whether it is new. A removed one that is added again comes back."""
        with self._store.settled():
            before = self.listed()
            _check_room(before)
            picture = self._add_picture(name, data)
            same = [each for each in self.every() if each.picture == picture]
            target = min(same, key=lambda each: each.is_removed)
            self.change(target.id, is_removed=False)
            return target.id, target not in before

    def replace_picture(self, wanted: str, name: str, data: bytes) -> None:
        """The name and the width stay. The old picture is kept as a removed target."""
        with self._store.settled():
            old, targets = self.named(wanted), self.every()
            if (picture := self._add_picture(name, data)) != old.picture:
                targets[targets.index(old)] = replace(old, picture=picture, crop=None)
                self._save([*targets, replace(old, id=token_hex(6), is_removed=True)])

    def change(self, wanted: str, **changes: Any) -> None:
        """Takes fields of `Target`."""
        with self._store.settled():
            old, targets = self.named(wanted), self.every()
            new, others = replace(old, **changes), [each for each in targets if each != old]
            new = replace(new, name=tidy(new.name), width=tidy(new.width))
            if new.name != _free_name(new.name, others) and "name" in changes:
                raise FerncError(
                    f"a target cannot be named {new.name!r}",
                    f"it needs a name of its own that a file could have, of at most {LONGEST_STEM} "
                    'characters and with none of \\ / : * ? " < > |',
                )
            if old.is_removed and not new.is_removed:
                _check_room(self.listed())
                new = replace(new, name=_free_name(new.name, others))
            if new.crop:
                check_crop(new.crop)
            _ = new.metres  # raises if the width is not valid
            # The command line takes a bare number for metres, which few who type 21 here mean.
            if "width" in changes and new.width and not new.width[-1].isalpha():
                raise FerncError(f"the width {new.width} needs a unit: mm, cm, m, in or ft")
            targets[targets.index(old)] = new
            self._save(targets)

    def _pictures(self) -> list[Path]:
        return list(masks_in(self._store.folder, self._folder))

    def _add_picture(self, name: str, data: bytes) -> str:
        if self._store.read(_LIST_FILE, list[Target]) is None:
            self._save(self.every())  # or the new picture would be the newest, and the only target
        return shown_name(add_photo(self._store.folder, self._folder, name, data, self._pictures()))

    def _save(self, targets: list[Target]) -> None:
        writes = [self._store.record(_LIST_FILE, targets)]
        if self.listed():
            writes.append(naming(self._store, "target", self.model_name()))
        self._store.commit(writes)
        self.prepare()


def _free_name(wish: str, others: Sequence[Target]) -> str:
    name = tidy(_NO_FILE_NAME.sub("-", "".join(filter(str.isprintable, wish))[:LONGEST_STEM]))
    if not name or DEVICES.fullmatch(name) or name_key(Path(name).suffix) in PHOTO_SUFFIXES:
        name = "target"
    return output_names([*(each.name for each in others if not each.is_removed), name])[-1]


def _check_room(targets: Sequence[Target]) -> None:
    if len(targets) >= MAX_VIEWS:
        raise FerncError(f"a model has at most {MAX_VIEWS} targets")


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
