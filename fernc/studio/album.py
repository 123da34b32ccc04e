"""The photos to paint on. A removed photo is kept, with its mask, in the hidden folder."""

import time
from contextlib import suppress
from pathlib import Path

from fernc.base.errors import FerncError
from fernc.photos.images import stem_key, visible_in
from fernc.studio.photos import Masks, add_photo, masks_in, named_among
from fernc.studio.store import Store


class Album:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, store.folder
        self._bin = store.home / "removed-photos"

    def masks(self) -> Masks:
        with self._store.settled():
            return masks_in(self._folder, self._folder)

    def removed(self) -> Masks:
        """Oldest first. Each has a folder of its own, so that names cannot clash."""
        with self._store.settled():
            places = visible_in(self._bin) if self._bin.is_dir() else []
            return {p: m for place in places for p, m in masks_in(self._folder, place).items()}

    def named(self, name: str) -> Path:
        """Looks among the current photos first, and then among the removed ones."""
        with suppress(FerncError):
            return named_among(self.masks(), name)
        return named_among(reversed(self.removed()), name)

    def add(self, name: str, data: bytes) -> tuple[Path, bool]:
        """The photo, and whether it is new. A removed photo that is added again comes back."""
        with self._store.settled():
            present, removed = self.masks(), self.removed()
            photo = add_photo(self._folder, self._folder, name, data, [*present, *removed])
            if photo in removed:
                photo = self._bring_back(photo, removed[photo])
            return photo, photo not in present

    def remove(self, name: str) -> None:
        with self._store.settled():
            masks = self.masks()
            photo = named_among(masks, name)
            mask = masks.pop(photo)
            files = [photo] if mask in masks.values() else [photo, mask]
            if link := next(filter(Path.is_symlink, files), None):
                raise FerncError(f"{link.name}: is a link", "take it out of the folder yourself")
            place = self._bin / str(time.time_ns())
            self._store.commit([], [(file, place / file.name) for file in files])

    def restore(self, name: str) -> None:
        with self._store.settled():
            removed = self.removed()
            photo = named_among(reversed(removed), name)
            self._bring_back(photo, removed[photo])

    def _bring_back(self, photo: Path, mask: Path) -> Path:
        own = stem_key(photo), stem_key(mask)
        for other in visible_in(self._folder):
            if other.is_file() and stem_key(other) in own and other.suffix.lower() != ".txt":
                raise FerncError(f"{other.name}: has taken the photo's name", "rename it first")
        self._store.commit([], [(file, self._folder / file.name) for file in (photo, mask)])
        with suppress(OSError):
            photo.parent.rmdir()
        return self._folder / photo.name
