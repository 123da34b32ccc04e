"""Finds the labels in a folder, in the layouts that tools export."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fernc.base.errors import FerncError
from fernc.photos.images import (
    MASK_SUFFIX,
    masked_key,
    name_key,
    photos_among,
    photos_in,
    stem_key,
    users_entries,
)
from fernc.train.labels import voc
from fernc.train.labels.classes import BACKGROUND, CLASSES_FILE
from fernc.train.labels.coco import coco_files, coco_parts, is_coco
from fernc.train.labels.errors import NoLabelsError
from fernc.train.labels.exported_lists import nearest_list
from fernc.train.labels.ilastik import is_named_by_ilastik
from fernc.train.labels.layout import Keyed, Layout, Parts, is_split, role_of
from fernc.train.labels.mask_folders import check_not_masks, holds_masks, mask_folder_for
from fernc.train.labels.pairing import keyed_files, keyed_photos, masks_by_key, one_each, paired
from fernc.train.labels.scribbles import check_not_renumbering

_PHOTO_FOLDERS = ("images", "image", "imgs", "img", "jpegimages", "photos")
_LABEL_FOLDERS = ("masks", "mask", "labels", "label", "annotations", "gt", voc.MASK_FOLDER)


def find_parts(folder: Path) -> Parts:
    """The folder may be an export's top, one of its splits, or its folder of photos."""
    check_not_renumbering(folder)
    whole = folder.resolve()
    if inner := _folders_named(folder, _PHOTO_FOLDERS):
        parts = _of_photo_folder(folder, inner[0], _folders_in(folder))
    elif whole.name.casefold() in _PHOTO_FOLDERS and photos_in(folder):
        parts = _of_photo_folder(whole.parent, folder, _folders_in(folder))
    elif photos_in(folder):
        parts = _of_photo_folder(folder, folder, _folders_in(folder)) or _of_subset(folder)
    else:
        parts = _of_subfolders(folder)
    if parts:
        return parts
    if photo := next(iter(keyed_photos(inner[0] if inner else folder, deep=True)), None):
        raise NoLabelsError(
            f"{photo}: has no mask", f"expected {photo.stem}{MASK_SUFFIX} beside it"
        )
    raise NoLabelsError(
        f"{folder}: holds no photos",
        f"it needs NAME.jpg beside NAME{MASK_SUFFIX}, or a folder of crops for each class",
    )


def other_labels_in(folder: Path) -> str | None:
    """Describes the folder's labels, unless it has none or only plain masks beside the photos."""
    is_inner = folder.resolve().name.casefold() in _PHOTO_FOLDERS
    root = folder.resolve().parent if is_inner else folder
    entries = users_entries(folder)
    stems = set(map(stem_key, photos_among(entries)))
    of_labels = (
        each
        for each in _folders_named(root, _LABEL_FOLDERS)
        if any(stem_key(path) in stems or path.suffix == ".json" for path in users_entries(each))
    )
    if found := [*_folders_named(folder, _PHOTO_FOLDERS), *of_labels]:
        return f"the layout with a folder named {found[0].name}"
    if (listed := nearest_list([folder])) and listed.name != CLASSES_FILE:
        return f"the export with {listed.name}"
    if any(map(is_named_by_ilastik, entries)):
        masks = masks_by_key(set(keyed_photos(folder).values()), keyed_files(folder), {})
        if exported := next(filter(is_named_by_ilastik, masks.values()), None):
            return f"ilastik's {exported.name}"
    documents = (path for path in entries if path.suffix.lower() == ".json")
    outlines = (path for path in documents if stem_key(path) in stems or is_coco(path))
    return next((f"the outlines in {path.name}" for path in outlines), None)


def _of_photo_folder(root: Path, photo_folder: Path, others: list[Path]) -> Parts:
    """Labels lie with the photos, in the root's folders of labels, or in one of the `others`."""
    label_folders = _folders_named(root, _LABEL_FOLDERS)
    if voc_masks := _folders_named(root, [voc.MASK_FOLDER]):
        return _of_voc(root, photo_folder, voc_masks[0])
    groups = _groups_in(photo_folder)
    parts = _by_stem(root, photo_folder, groups, label_folders)
    if not parts and (files := _coco_files_in([photo_folder, root, *label_folders])):
        return coco_parts(files, groups)
    others = [each for each in others if each != photo_folder]
    if not parts and (masks := _masks_for(photo_folder, others)):
        return _by_stem(root, photo_folder, groups, [masks])
    return parts


def _of_subset(folder: Path) -> Parts:
    """One subset's photos, as in `images/train`."""
    whole = folder.resolve()
    if whole.parent.name.casefold() not in _PHOTO_FOLDERS:
        return {}
    root, group = whole.parents[1], {whole.name: keyed_photos(whole, deep=True)}
    label_folders = _folders_named(root, _LABEL_FOLDERS)
    own = [path for path in _coco_files_in(label_folders) if path.stem.endswith(whole.name)]
    return (
        _by_stem(root, whole.parent, group, label_folders) or (own and coco_parts(own, group)) or {}
    )


def _of_subfolders(folder: Path) -> Parts:
    """A folder with no photos of its own: pairs of folders, splits, or crops of each class."""
    folders, label_folders = _folders_in(folder), _folders_named(folder, _LABEL_FOLDERS)
    rest = [each for each in folders if each not in label_folders]
    if _folders_named(folder, [voc.MASK_FOLDER]) or _coco_files_in(label_folders):
        rest = [each for each in rest if not each.name.casefold().startswith("segmentation")]
        if not any(keyed_photos(each, deep=True) for each in rest):
            raise FerncError(
                f"{folder}: holds labels, but no photos",
                "export them with their images, or put the photos in a folder named images",
            )
    if files := _coco_files_in([folder, *label_folders]):
        return coco_parts(files, {each.name: keyed_photos(each, deep=True) for each in rest})
    splits = [each for each in folders if is_split(each.name)]
    return (
        _of_splits(splits)
        or _of_pairs(folder, folders, rest)
        or (not splits and _of_crops(folder, folders))
        or {}
    )


def _of_splits(splits: list[Path]) -> Parts:
    parts: Parts = {}
    for split in splits:
        with suppress(NoLabelsError):  # test photos often come with none
            for name, part in find_parts(split).items():
                parts[f"{split.name}/{name}" if split.name in parts else split.name] = replace(
                    part, homes=[split]
                )
    return parts


def _of_pairs(root: Path, folders: list[Path], photo_folders: list[Path]) -> Parts:
    """Folders of any names, as `original` beside `ground_truth`."""
    parts: Parts = {}
    owners: dict[Path, Path] = {}
    mask_folders = list(filter(holds_masks, folders))
    for each in photo_folders if mask_folders else []:
        others = [other for other in mask_folders if other != each]
        if not (masks := _masks_for(each, others)):
            continue
        if owners.setdefault(masks, each) != each:
            raise FerncError(
                f"{masks}: its masks could belong to {owners[masks].name} or to {each.name}",
                "name the folder of photos `images`",
            )
        for name, part in _by_stem(root, each, _groups_in(each), [masks]).items():
            parts[f"{each.name}/{name}".rstrip("/")] = part
    return parts


def _of_crops(folder: Path, folders: list[Path]) -> Parts:
    if len(folders) == 1 and not folders[0].is_symlink() and not photos_in(folders[0]):
        return find_parts(folders[0])  # an archive's own folder, such as VOCdevkit
    if labelled := list(filter(_is_dataset, folders)):
        raise FerncError(f"{folder}: holds no photos", f"did you mean {labelled[-1]}?")
    for each in folders:
        check_not_masks(each)
    crops = {photo: each.name for each in folders for photo in photos_in(each)}
    order = sorted(set(crops.values()), key=lambda name: (name.casefold() != BACKGROUND, name))
    return {"": Layout(crops=crops, order=order)} if crops else {}


def _of_voc(root: Path, photo_folder: Path, mask_folder: Path) -> Parts:
    """Only some photos have masks. Those that no list holds out are for training."""
    photos = keyed_photos(photo_folder, deep=photo_folder != root)
    masks = masks_by_key(set(photos.values()), {}, keyed_files(mask_folder, deep=True))
    lists = voc.split_lists(root)
    names = sorted(lists, key=lambda name: (role_of(name) == "train", name))
    groups: dict[str, Keyed] = {}
    for photo, key in photos.items():
        if key in masks:
            name = next((name for name in names if key in lists[name]), "the unlisted photos")
            groups.setdefault(name, {})[photo] = key
    return {
        name: Layout(masks=one_each(group, masks, ".png"), tool="voc")
        for name, group in groups.items()
    }


def _by_stem(root: Path, top: Path, groups: dict[str, Keyed], label_folders: list[Path]) -> Parts:
    parts = {}
    for name, photos in groups.items():
        deep = bool(name)
        beside = keyed_files(top / name, deep=deep) | ({} if deep else keyed_files(root))
        apart = {p: k for f in label_folders for p, k in keyed_files(f / name, deep=deep).items()}
        if layout := paired(root, photos, beside, apart):
            parts[name] = layout
    return parts


def _groups_in(folder: Path) -> dict[str, Keyed]:
    """A folder's own photos, or if it has none, those of each subset in it."""
    if photos := keyed_photos(folder):
        return {"": photos}
    return {each.name: keyed_photos(each, deep=True) for each in _folders_in(folder)}


def _masks_for(photo_folder: Path, folders: list[Path]) -> Path | None:
    deep = not photos_in(photo_folder)
    photos = keyed_photos(photo_folder, deep=deep)
    return mask_folder_for(photo_folder.name, photos, folders, deep=deep)


def _coco_files_in(folders: list[Path]) -> list[Path]:
    distinct = {folder.resolve(): folder for folder in folders}.values()
    return coco_files([path for folder in distinct for path in keyed_files(folder)])


def _folders_in(folder: Path) -> list[Path]:
    return [path for path in users_entries(folder) if path.is_dir()]


def _folders_named(folder: Path, names: Iterable[str]) -> list[Path]:
    return [path for path in _folders_in(folder) if name_key(path.name) in names]


def _is_dataset(folder: Path) -> bool:
    """Whether a folder has both photos and labels, and so is not one class's crops."""
    if _folders_named(folder, _PHOTO_FOLDERS):
        return True
    files = keyed_files(folder)
    has_labels = any(
        path.suffix == ".json" or masked_key(key) or is_named_by_ilastik(path)
        for path, key in files.items()
    )
    photos = [key for key in keyed_photos(folder).values() if not masked_key(key)]
    return has_labels and bool(photos) and folder.name.casefold() not in _LABEL_FOLDERS
