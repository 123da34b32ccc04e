"""YOLO polygons: a text file for each photo, and the class names in `data.yaml`."""

import math
from pathlib import Path

import msgspec

from fernc.base.errors import FerncError, located
from fernc.base.files import read_text
from fernc.model.limits import MAX_FILE_BYTES
from fernc.photos.images import upright_size, visible_in
from fernc.train.labels.classes import MAX_LIST_BYTES, tidy
from fernc.train.labels.drawings import Drawing, Shape, box
from fernc.train.labels.layout import Layout


class _Settings(msgspec.Struct):
    names: list[str] | dict[int, str]


def yolo_layout(root: Path, texts: dict[Path, Path | None]) -> Layout:
    """A photo with no text file shows no object, as in Ultralytics' own reader."""
    names = _read_names(_settings_of(root))
    drawings = {
        photo: Drawing(text or photo, _read_shapes(text, photo, names) if text else [], None)
        for photo, text in texts.items()
    }
    return Layout(drawings=drawings, order=[names[key] for key in sorted(names)], tool="yolo")


def _settings_of(root: Path) -> Path:
    for folder in (root, root.resolve().parent):
        files = [path for path in visible_in(folder) if path.suffix in (".yaml", ".yml")]
        if named := [path for path in files if path.stem == "data" or len(files) == 1]:
            return named[0]
    raise FerncError(f"{root}: has YOLO labels, but no data.yaml that names their classes")


def _read_names(path: Path) -> dict[int, str]:
    import yaml  # slow to import, and seldom needed

    with located(path):
        try:
            # This loader makes only text, so a class named `no` or `1.10` keeps its name.
            document = yaml.load(read_text(path, MAX_LIST_BYTES), yaml.BaseLoader)
            names = msgspec.convert(document, _Settings, strict=False).names
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
            raise FerncError(" ".join(str(error).split())) from None
    numbered = enumerate(names) if isinstance(names, list) else names.items()
    return {number: tidy(name) for number, name in numbered}


def _read_shapes(path: Path, photo: Path, names: dict[int, str]) -> list[Shape]:
    with located(path):
        lines = read_text(path, MAX_FILE_BYTES).splitlines()
    shapes, size = [], upright_size(photo)
    for number, line in enumerate(lines, 1):
        if line.strip():
            with located(f"{path}: line {number}"):
                shapes.append(_shape(line, names, *size))
    return sorted(shapes, key=lambda shape: shape.kind != "box")


def _shape(line: str, names: dict[int, str], width: int, height: int) -> Shape:
    """A class, and then a polygon's points or a box's centre and size, as shares of the photo."""
    try:
        index, *shares = map(float, line.split())
    except ValueError:
        index, shares = math.nan, []
    if len(shares) < 4 or len(shares) % 2 or not all(-1 <= share <= 2 for share in shares):
        raise FerncError("expected a class, and then pairs of x and y from 0 to 1")
    if index not in names:
        raise FerncError(f"found class {index:g}, which the YAML file does not name")
    label = names[int(index)]
    points = [(x * width, y * height) for x, y in zip(shares[::2], shares[1::2], strict=True)]
    return box(label, points[0], points[1]) if len(points) == 2 else Shape(label, points)
