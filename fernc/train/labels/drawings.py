"""Shapes that were drawn on a photo, in whichever tool, and the mask that they make."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import msgspec
import numpy as np

from fernc.base.errors import FerncError, located
from fernc.base.files import read_text
from fernc.model.limits import MAX_FILE_BYTES
from fernc.train.labels.classes import IGNORE, UNLABELLED, index_of, tidy
from fernc_runtime.bundle import Pixels

_STROKE_WIDTH = 5
_SUBPIXEL_BITS = 4
_FAR = 2**24

Decoded = TypeVar("Decoded")


@dataclass(frozen=True)
class Shape:
    """`kind` is one of LabelMe's, or "box" for a box around an object that has no outline.

    A "mask" has `pixels`, which gives the pixels that it covers, from its first point on.
    """

    label: str
    points: Sequence[tuple[float, float]]
    kind: str = "polygon"
    pixels: Callable[[], np.ndarray] | None = None


@dataclass(frozen=True)
class Drawing:
    """One photo's shapes, later ones on top. `size` is (height, width), if the file states it."""

    file: Path
    shapes: list[Shape]
    size: tuple[int, int] | None

    def rasterised(self, size: tuple[int, int], classes: Sequence[str], outside: int) -> Pixels:
        mask = np.full(size, outside, np.uint8)
        with located(self.file):
            for shape in self.shapes:
                label = UNLABELLED if shape.label == IGNORE else index_of(shape.label, classes)
                if label is None:
                    raise FerncError(f"found the label {shape.label!r}, which is not a class")
                _draw(mask, shape, label)
        return mask


def drawn_labels(drawings: Iterable[Drawing]) -> set[str]:
    return {tidy(shape.label) for drawing in drawings for shape in drawing.shapes} - {IGNORE}


def are_scribbles(drawings: Collection[Drawing]) -> bool:
    """Lines of several classes are scribbles. Lines of one class trace it fully, as with cracks."""
    kinds = {shape.kind for drawing in drawings for shape in drawing.shapes}
    return kinds <= {"line", "linestrip", "point"} and len(drawn_labels(drawings)) > 1


def check_outlined(place: Path, drawings: Iterable[Drawing]) -> None:
    if {shape.kind for drawing in drawings for shape in drawing.shapes} == {"box"}:
        raise FerncError(
            f"{place}: the labels are only boxes, which do not say which pixels are the object",
            "export polygons or masks, in a format for segmentation",
        )


def box(label: str, centre: Sequence[float], size: Sequence[float], degrees: float = 0) -> Shape:
    corners = cv2.boxPoints((tuple(centre), tuple(size), degrees))
    return Shape(label, [(x, y) for x, y in np.nan_to_num(corners).tolist()], "box")


def decode_json(path: Path, kind: type[Decoded]) -> Decoded:
    with located(path):
        try:
            return msgspec.json.decode(read_text(path, MAX_FILE_BYTES), type=kind, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FerncError(str(error)) from None


def _draw(mask: Pixels, shape: Shape, label: int) -> None:
    points = np.rint(np.clip(shape.points, -_FAR, _FAR) * 2**_SUBPIXEL_BITS).astype(np.int32)
    first, last, line, shift = points[0].tolist(), points[-1].tolist(), cv2.LINE_8, _SUBPIXEL_BITS
    match shape.kind:
        case "mask" if shape.pixels:
            left, top = np.clip(shape.points[0], -_FAR, _FAR).astype(int)
            _paste(mask, shape.pixels(), left, top, label)
        case "rectangle" if len(points) == 2:
            cv2.rectangle(mask, first, last, label, cv2.FILLED, line, shift)
        case "circle":
            radius = round(float(np.hypot(*(points[-1] - points[0]))))
            cv2.circle(mask, first, radius, label, cv2.FILLED, line, shift)
        case "line" | "linestrip" | "point":
            cv2.polylines(
                mask, [np.vstack([points, points[-1:]])], False, label, _STROKE_WIDTH, line, shift
            )
        case _:
            cv2.fillPoly(mask, [points], label, line, shift)


def _paste(mask: Pixels, covered: np.ndarray, left: int, top: int, label: int) -> None:
    covered = covered[max(0, -top) :, max(0, -left) :]
    window = mask[max(0, top) :, max(0, left) :][: covered.shape[0], : covered.shape[1]]
    window[covered[: window.shape[0], : window.shape[1]]] = label
