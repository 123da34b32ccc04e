"""Makes each view's small picture, and finds what it could be taken for."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from fernc.cpu.corners import luma_of
from fernc.model import pictures
from fernc.model.pictures import Lookalike, Picture
from fernc_runtime.bundle import Pixels

_PICTURE_SIDE = 256
_THUMBNAIL_SIDE = 48
# From these correlations up, two pictures, or two parts of one, could be mistaken for each other.
_ALIKE = 0.5
_REPEATING = 0.7
_MOST_OTHERS = 12
# In stored greys. A plain middle would match anywhere.
_LEAST_DETAIL = 0.25
_MOST_WITHIN_TONES = 0.1
# In the direction of `np.rot90`.
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])


def picture_of(photo: Pixels, metres: float | None) -> Picture:
    height, width = photo.shape[:2]
    scale = min(1, _PICTURE_SIDE / np.sqrt(width * height))
    size = [max(2, round(scale * side)) for side in (width, height)]
    colours = cv2.resize(photo.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    greys = (colours @ (1, 2, 1) / 4 // pictures.GREY_STEP).astype(np.uint8)

    rows, columns = pictures.tint_grid(greys)
    whole = [(0, -side % pictures.TINT_CELL) for side in greys.shape] + [(0, 0)]
    cells = cv2.resize(
        np.pad(colours, whole, "edge"), (columns, rows), interpolation=cv2.INTER_AREA
    )
    luma = cells @ (1, 2, 1) / 4
    tints = (cells[..., ::2].transpose(2, 0, 1) - luma) / (luma + pictures.TINT_FLOOR)
    stored = np.rint(128 + pictures.TINT_UNIT * tints).clip(0, 255).astype(np.uint8)
    printed = round((metres or 0) * pictures.UNITS_PER_METRE)
    return Picture(greys, stored, width=printed, two_toned=_is_two_toned(luma_of(photo)))


def _is_two_toned(luma: Pixels) -> bool:
    """Whether Otsu's threshold accounts for nearly all of the variance."""
    threshold, _ = cv2.threshold(luma, 0, 255, cv2.THRESH_OTSU)
    tones = luma[luma <= threshold], luma[luma > threshold]
    within = sum(tone.size * tone.var() for tone in tones if tone.size)
    return bool(within < _MOST_WITHIN_TONES * luma.size * luma.var())


def with_lookalikes(given: Sequence[Picture]) -> tuple[Picture, ...]:
    thumbnails = np.stack([_thumbnail(picture.greys) for picture in given])
    flat = thumbnails.reshape(len(given), -1)

    def lookalikes(number: int) -> Iterator[Lookalike]:
        for matrix in _self_likenesses(given[number].greys, thumbnails[number]):
            if np.abs(matrix).max() * pictures.LOOKALIKE_UNIT < 2**15 - 1:
                yield _stored(number, matrix)
        likeness = flat @ flat[number]
        likest = [int(other) for other in np.argsort(-likeness, kind="stable") if other != number]
        for other in likest[:_MOST_OTHERS]:
            if likeness[other] > _ALIKE:
                yield _stored(other, np.eye(2, 3))

    return tuple(
        replace(picture, lookalikes=tuple(lookalikes(number)))
        for number, picture in enumerate(given)
    )


def repeats(greys: Pixels) -> list[np.ndarray]:
    """The shortest shift that lays the picture's middle on itself, and any in another direction.

    They are in shares of its width and height.
    """
    shifts = _shifts_onto(greys, 0)
    shifts = shifts[np.hypot(*shifts.T) > 3]
    if not len(shifts):
        return []
    aside = np.abs(shifts @ (shifts[0, 1], -shifts[0, 0])) > 3 * np.hypot(*shifts[0])
    return [shift / greys.shape[::-1] for shift in (shifts[0], *shifts[aside][:1])]


def _self_likenesses(greys: Pixels, thumbnail: np.ndarray) -> Iterator[np.ndarray]:
    """Each is a 2x3 matrix, in shares of the picture's sides."""
    shifts = repeats(greys)
    if len(shifts) == 2:
        shifts += [shifts[0] + shifts[1], shifts[0] - shifts[1]]
    for shift in shifts:
        yield from (np.c_[np.eye(2), sign * shift] for sign in (1, -1))

    size = np.array(greys.shape[::-1])
    is_square = abs(np.log(size[0] / size[1])) < 0.2
    for turns in (1, 2, 3):
        turn = np.linalg.matrix_power(_QUARTER_TURN, turns)
        if (is_square or turns == 2) and np.vdot(np.rot90(thumbnail, turns), thumbnail) > _ALIKE:
            yield np.c_[turn, 0.5 - turn @ (0.5, 0.5)]
            continue
        turn, nearest = turn * size / size[:, None], _shifts_onto(greys, turns)[:4]
        for shift in nearest:
            if np.hypot(*shift) < np.hypot(*nearest[0]) + 3:
                yield np.c_[turn, 0.5 + shift / size - turn @ (0.5, 0.5)]


def _shifts_onto(greys: Pixels, turns: int) -> np.ndarray:
    """Those that lay the picture's middle on it after some quarter turns, the shortest first."""
    detail = _detail(greys.astype(np.float32), 6)
    turned = np.rot90(detail, turns)
    side = np.maximum(np.minimum(turned.shape, detail.shape) // 3, 1)
    top, left = (turned.shape - side) // 2
    middle = np.ascontiguousarray(turned[top : top + side[0], left : left + side[1]])
    if middle.std() < _LEAST_DETAIL:
        return np.empty((0, 2))
    likeness = np.asarray(cv2.matchTemplate(detail, middle, cv2.TM_CCOEFF_NORMED), np.float32)
    is_peak = likeness == cv2.dilate(likeness, np.ones((5, 5), np.uint8))
    shifts = (np.argwhere(is_peak & (likeness > _REPEATING)) - (detail.shape - side) // 2)[:, ::-1]
    return np.asarray(shifts[np.argsort(np.hypot(*shifts.T), kind="stable")])


def _thumbnail(greys: Pixels) -> np.ndarray:
    """It is scaled to a length of 1, so that the dot product of two is their correlation."""
    size = _THUMBNAIL_SIDE, _THUMBNAIL_SIDE
    detail = _detail(cv2.resize(greys.astype(np.float32), size, interpolation=cv2.INTER_AREA), 2)
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))


def _detail(greys: np.ndarray, sigma: float) -> np.ndarray:
    """Any two skies are alike, so broad shading is taken away."""
    return np.asarray(cv2.GaussianBlur(greys, (0, 0), 0.7) - cv2.GaussianBlur(greys, (0, 0), sigma))


def _stored(view: int, matrix: np.ndarray) -> Lookalike:
    a, b, c, d, e, f = np.rint(pictures.LOOKALIKE_UNIT * matrix).astype(int).ravel().tolist()
    return view, a, b, c, d, e, f
