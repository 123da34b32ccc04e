"""Finds which file labels which photo, in the folder layouts that tools export."""

from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from fernc.errors import FerncError
from fernc.images import MASK_ENDINGS, MASK_SUFFIX, PHOTO_SUFFIXES, photos_in, stem_key, visible_in
from fernc.train.labels.errors import NoLabelsError
from fernc.train.labels.polygons import BACKGROUND, Drawing, is_coco, read_coco, read_labelme
from fernc.train.labels.scribbles import is_scribbled

_PHOTO_FOLDERS = ("images", "image", "imgs", "img", "jpegimages", "photos")
_LABEL_FOLDERS = ("masks", "mask", "labels", "label", "annotations", "gt", "segmentationclass")
_SPLITS = ("train", "training", "val", "valid", "validation", "test", "testing")


class Layout:
    """A folder's photos, and exactly one of: their masks, their drawings, or their classes."""

    def __init__(self, folder: Path) -> None:
        self.masks: dict[Path, Path] = {}
        self.drawings: dict[Path, Drawing] = {}
        self.crops: dict[Path, str] = {}
        # The order that the layout itself gives its classes.
        self.order: list[str] = []

        self._folder = folder
        self._photo_folder = next(iter(_folders_named(folder, _PHOTO_FOLDERS)), folder)
        is_inner = self._photo_folder.resolve().name.casefold() in _PHOTO_FOLDERS
        root = self._photo_folder.resolve().parent if is_inner else folder
        self._label_folders = _folders_named(root, _LABEL_FOLDERS)
        folders = dict.fromkeys([self._photo_folder, folder, *self._label_folders])
        self._files = [path for each in folders for path in visible_in(each) if path.is_file()]

        photos = photos_in(self._photo_folder)
        if photos:
            self._find_labels(photos)
        else:
            self._find_crops()

    def _find_labels(self, photos: list[Path]) -> None:
        masks, documents = {}, {}
        for path in self._files:
            stem, suffix = stem_key(path), path.suffix.lower()
            if suffix == ".json":
                documents[stem] = path
            elif suffix in PHOTO_SUFFIXES:
                if path.parent in self._label_folders:
                    masks[stem] = path
                masks |= {
                    stem.removesuffix(end): path for end in MASK_ENDINGS if stem.endswith(end)
                }

        masked = [photo for photo in photos if stem_key(photo) in masks]
        if masked != photos and any(is_scribbled(masks[stem_key(photo)]) for photo in masked):
            photos = masked
        stems = [stem_key(photo) for photo in photos]
        if len(set(stems)) < len(stems):
            twins = [str(p) for p, stem in zip(photos, stems, strict=True) if stems.count(stem) > 1]
            raise FerncError(
                f"{twins[0]} and {twins[1]} would share one mask", "rename one of them"
            )
        if masks.keys() & stems:
            self.masks = _paired(photos, masks, MASK_SUFFIX)
        elif documents.keys() & stems:
            self.drawings = {
                p: read_labelme(file) for p, file in _paired(photos, documents, ".json").items()
            }
        elif coco := [path for path in documents.values() if is_coco(path)]:
            self._find_in_coco(photos, coco)
        else:
            raise NoLabelsError(
                f"{photos[0]}: has no mask", f"expected {photos[0].stem}{MASK_SUFFIX} beside it"
            )

    def _find_in_coco(self, photos: list[Path], files: list[Path]) -> None:
        if len(files) > 1:
            raise FerncError(
                f"{self._folder}: found two COCO files, {files[0].name} and {files[1].name}"
            )
        drawings, self.order = read_coco(files[0])
        by_stem = {stem_key(PureWindowsPath(name)): each for name, each in drawings.items()}
        for photo in photos:
            if stem_key(photo) not in by_stem:
                raise FerncError(f"{photo}: has no mask, and {files[0].name} does not list it")
            self.drawings[photo] = by_stem[stem_key(photo)]

    def _find_crops(self) -> None:
        folders = [path for path in visible_in(self._folder) if path.is_dir()]
        labelled = list(filter(_is_dataset, folders))
        if labelled:
            raise FerncError(f"{self._folder}: holds no photos", f"did you mean {labelled[-1]}?")
        self.crops = {photo: folder.name for folder in folders for photo in photos_in(folder)}
        self.order = sorted(
            set(self.crops.values()), key=lambda name: (name.casefold() != BACKGROUND, name)
        )
        if not self.crops:
            raise NoLabelsError(
                f"{self._folder}: holds no photos",
                f"it needs NAME.jpg beside NAME{MASK_SUFFIX}, or a folder of crops for each class",
            )


def other_labels_in(folder: Path) -> str | None:
    """What labels the folder's photos, if anything does but masks beside them."""
    is_inner = folder.resolve().name.casefold() in _PHOTO_FOLDERS
    root = folder.resolve().parent if is_inner else folder
    stems = set(map(stem_key, photos_in(folder)))
    of_labels = (
        each
        for each in _folders_named(root, _LABEL_FOLDERS)
        if any(stem_key(path) in stems or path.suffix == ".json" for path in visible_in(each))
    )
    if found := [*_folders_named(folder, _PHOTO_FOLDERS), *of_labels]:
        return f"the layout with a folder named {found[0].name}"
    documents = (path for path in visible_in(folder) if path.suffix.lower() == ".json")
    outlines = (path for path in documents if stem_key(path) in stems or is_coco(path))
    return next((f"the outlines in {path.name}" for path in outlines), None)


def _folders_named(folder: Path, names: Iterable[str]) -> list[Path]:
    return [path for path in visible_in(folder) if path.name.casefold() in names and path.is_dir()]


def _paired(photos: list[Path], by_stem: dict[str, Path], suffix: str) -> dict[Path, Path]:
    for photo in photos:
        if stem_key(photo) not in by_stem:
            raise FerncError(f"{photo}: has no mask", f"expected {photo.stem}{suffix} beside it")
    return {photo: by_stem[stem_key(photo)] for photo in photos}


def _is_dataset(folder: Path) -> bool:
    """Whether a folder holds labels of its own, and so is not one class's crops."""
    labels = (
        p for p in visible_in(folder) if p.suffix == ".json" or stem_key(p).endswith(MASK_ENDINGS)
    )
    return any(labels) or folder.name.casefold() in (*_SPLITS, *_LABEL_FOLDERS)
