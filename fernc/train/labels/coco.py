"""COCO files, as CVAT, Roboflow and COCO itself write them."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec
import numpy as np

from fernc.base.errors import FerncError, located
from fernc.base.files import read_text
from fernc.model.limits import MAX_FILE_BYTES
from fernc.photos.images import name_key
from fernc.train.labels.classes import IGNORE, tidy
from fernc.train.labels.drawings import Drawing, Shape, box, decode_json
from fernc.train.labels.layout import Keyed, Layout, Parts, role_of

_INSTANCES = "instances_"
# Whole numbers, as pycocotools writes them. It reads past the end of any other text.
_COMPRESSED = re.compile("(?:[P-o]{0,5}[0-O])+")
_PARTS_OF_A_PATH: list[Callable[[PureWindowsPath], object]] = [
    lambda path: path,
    lambda path: path.parent / path.stem,
    lambda path: path.name,
    lambda path: path.stem,
]
_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class _Image(msgspec.Struct):
    id: int | str
    file_name: str
    height: int
    width: int


class _Runs(msgspec.Struct):
    counts: list[_Count] | str
    size: tuple[_Count, _Count]


class _Annotation(msgspec.Struct):
    image_id: int | str
    category_id: int
    segmentation: list[list[float]] | _Runs | None = None
    bbox: list[float] = []
    iscrowd: int | bool = 0
    attributes: object = None


class _Category(msgspec.Struct):
    id: int
    name: str


class _File(msgspec.Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def is_coco(path: Path) -> bool:
    with located(path):
        return '"annotations"' in read_text(path, MAX_FILE_BYTES)


def coco_files(files: list[Path]) -> list[Path]:
    """COCO's own folder also has captions and keypoints, which are of no use here."""
    documents = [path for path in files if path.suffix.lower() == ".json"]
    instances = [path for path in documents if path.name.startswith(_INSTANCES)]
    return list(filter(is_coco, instances)) or list(filter(is_coco, documents))


def coco_parts(files: list[Path], groups: dict[str, Keyed]) -> Parts:
    """`instances_NAME.json` labels the photos of the group NAME, if there is one."""
    everything = {
        photo: f"{name_key(name)}/{key}".lstrip("/")
        for name, photos in groups.items()
        for photo, key in photos.items()
    }
    parts: Parts = {}
    labelled_by: dict[tuple[Path, str], Path] = {}
    for file in files:
        name = file.stem.removeprefix(_INSTANCES)
        drawings, order = _read(file)
        if found := _matched(groups.get(name, everything), drawings):
            parts[name] = Layout(drawings=found, order=order)
        for photo in found:
            if (other := labelled_by.setdefault((photo, role_of(name)), file)) != file:
                raise FerncError(
                    f"{file.parent}: found two COCO files, {other.name} and {file.name}",
                    f"both label {photo.name}; move one of them away",
                )
    listed = {photo: file for (photo, _), file in labelled_by.items()}
    for photos in groups.values():
        file = next((listed[photo] for photo in photos if photo in listed), files[0])
        if (unlisted := [p for p in photos if p not in listed]) and (
            len(unlisted) < len(photos) or not parts
        ):
            raise FerncError(f"{unlisted[0]}: has no mask, and {file.name} does not list it")
    return parts


def _matched(photos: Keyed, drawings: dict[str, Drawing]) -> dict[Path, Drawing]:
    """Matches whole paths first, and then names and stems, since photos get moved or converted."""
    found: dict[Path, Drawing] = {}
    paths = {PureWindowsPath(name_key(name)): drawing for name, drawing in drawings.items()}
    own = {photo: PureWindowsPath(key + photo.suffix.lower()) for photo, key in photos.items()}
    for part in _PARTS_OF_A_PATH:
        taken = set(map(id, found.values()))
        free = {part(path): drawing for path, drawing in paths.items() if id(drawing) not in taken}
        for photo, path in own.items():
            if photo not in found and part(path) in free:
                found[photo] = free.pop(part(path))
    return {photo: found[photo] for photo in photos if photo in found}


def _read(path: Path) -> tuple[dict[str, Drawing], list[str]]:
    """Each photo's drawing by its file name, and the categories in order."""
    coco = decode_json(path, _File)
    names = {category.id: category.name for category in coco.categories}
    sizes = {image.id: (image.height, image.width) for image in coco.images}
    shapes: dict[int | str, list[Shape]] = defaultdict(list)
    for index, annotation in enumerate(coco.annotations):
        place, size = f"$.annotations[{index}]", sizes.get(annotation.image_id)
        with located(f"{path}: {place}"):
            if annotation.category_id not in names:
                raise FerncError(f"found category {annotation.category_id}, which is not listed")
            if size:
                label = names[annotation.category_id]
                shapes[annotation.image_id] += _shapes(place, annotation, label, size)
    for drawn in shapes.values():
        drawn.sort(key=lambda shape: shape.kind != "box")  # a box goes underneath
    drawings = {i.file_name: Drawing(path, shapes[i.id], sizes[i.id]) for i in coco.images}
    return drawings, [tidy(names[number]) for number in sorted(names)]


def _shapes(place: str, annotation: _Annotation, label: str, size: tuple[int, int]) -> list[Shape]:
    """`iscrowd` does not change what pixels are: CVAT sets it on every brush mask."""
    outlines = annotation.segmentation
    if isinstance(outlines, _Runs):
        if outlines.size != size:
            raise FerncError(f"its mask has the size {outlines.size}, but its image has {size}")
        return [Shape(label, [(0, 0)], "mask", partial(_covered, place, outlines))]
    if not outlines and len(annotation.bbox) == 4:
        corner, sides = np.reshape(annotation.bbox, (2, 2))
        attributes = annotation.attributes if isinstance(annotation.attributes, dict) else {}
        turn = attributes.get("rotation")  # CVAT's, clockwise about the centre
        degrees = turn if isinstance(turn, int | float) else 0
        return [box(IGNORE if annotation.iscrowd else label, corner + sides / 2, sides, degrees)]
    if not outlines or any(len(xy) < 6 or len(xy) % 2 for xy in outlines):
        raise FerncError("its segmentation is neither polygons nor run lengths")
    return [Shape(label, list(zip(xy[::2], xy[1::2], strict=True))) for xy in outlines]


def _covered(place: str, runs: _Runs) -> np.ndarray:
    """Runs go down the columns, and start outside the shape."""
    from pycocotools import mask as rle  # slow to import, and seldom needed

    height, width = runs.size
    if isinstance(runs.counts, list):
        if sum(runs.counts) == height * width:
            inside = np.arange(len(runs.counts)) % 2 == 1
            return np.repeat(inside, runs.counts).reshape(width, height).T
    elif _COMPRESSED.fullmatch(runs.counts):
        # Runs that are too long raise an error. Ones that are too short do not encode back.
        with suppress(ValueError):
            covered = rle.decode({"size": [height, width], "counts": runs.counts})
            if rle.encode(covered)["counts"] == runs.counts.encode():
                return covered.astype(bool)
    raise FerncError(f"{place}: its run lengths do not add up to {width}x{height} pixels")
