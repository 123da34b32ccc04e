"""Random crops of the photos, as another camera at another moment might see them."""

from collections.abc import Sequence

import cv2
import numpy as np

from fernc.train.camera import filmed
from fernc.train.labels.classes import UNLABELLED
from fernc.train.pieces import Piece
from fernc.train.strangers import stranger
from fernc_runtime.bundle import Pixels

CROP = 256

View = tuple[Pixels, Pixels]

# Each view takes one of these strengths for all its changes, so that some stay close to the photo.
_STRENGTHS = (0.4, 1.0, 1.4)
_UNWARPED_SHARE = 0.15
_PASTED_SHARE = 0.45
_STRANGE_SHARE = 0.22
_BORDER_WINDOW = np.ones((13, 13), np.uint8)


def warped_views(pieces: Sequence[Piece], count: int, random: np.random.Generator) -> View:
    """Affine warps alone, as in the paper."""
    return _stacked([_warped(piece, 1.0, 1.0, random) for piece in _draw(pieces, count, random)])


def augmented_views(
    pieces: Sequence[Piece],
    count: int,
    zoom: float,
    random: np.random.Generator,
    background: int | None = None,
) -> View:
    """Warped and filmed. `zoom` scales the changes of size and shape.

    With a `background` class, some views are of strangers that belong to it.
    """
    views = []
    for piece in _draw(pieces, count, random):
        strength = _STRENGTHS[random.integers(len(_STRENGTHS))]
        photo, mask = _warped(piece, strength, zoom, random)
        if background is not None and random.random() < _STRANGE_SHARE:
            photo, mask = stranger(photo, random), np.where(mask == UNLABELLED, mask, background)
        views.append((filmed(photo, strength, random), mask))
    # Pasting keeps a model from learning which class happened to lie beside which.
    return _stacked(
        [
            _pasted(view, views[random.integers(count)], random)
            if random.random() < _PASTED_SHARE
            else view
            for view in views
        ]
    )


def sample_pixels(
    masks: Pixels, count: int, balance: float, random: np.random.Generator
) -> tuple[np.ndarray, Pixels]:
    """Rows of view, y and x, with their labels. Classes are drawn by frequency ** `balance`."""
    flat = masks.ravel()
    # Densely labelled views are thinned first, by an odd step so that no column is favoured.
    step = max(1, int((flat[::101] != UNLABELLED).sum()) * 101 // (16 * count)) | 1
    candidates = np.flatnonzero(flat[::step] != UNLABELLED) * step
    labels = flat[candidates]
    present = np.flatnonzero(frequency := np.bincount(labels))
    odds = frequency[present] ** balance
    chosen = [
        random.choice(candidates[labels == label], int(np.ceil(count * share)))
        for label, share in zip(present, odds / odds.sum(), strict=True)
    ]
    pixels = np.concatenate([candidates[:0], *chosen])
    return np.stack(np.unravel_index(pixels, masks.shape), axis=1), flat[pixels]


def near_borders(masks: Pixels) -> Pixels:
    """Only the labels that lie within a few pixels of another class's."""
    close = np.full_like(masks, UNLABELLED)
    for mask, kept in zip(masks, close, strict=True):
        highest = cv2.dilate(mask * (mask != UNLABELLED), _BORDER_WINDOW)
        cv2.copyTo(mask, cv2.compare(highest, cv2.erode(mask, _BORDER_WINDOW), cv2.CMP_NE), kept)
    return close


def _draw(pieces: Sequence[Piece], count: int, random: np.random.Generator) -> list[Piece]:
    weights = np.array([piece.weight for piece in pieces])
    return [pieces[index] for index in random.choice(len(pieces), count, p=weights / weights.sum())]


def _stacked(views: Sequence[View]) -> View:
    return np.stack([photo for photo, _ in views]), np.stack([mask for _, mask in views])


def rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _warped(piece: Piece, strength: float, zoom: float, random: np.random.Generator) -> View:
    turn, squeeze, scale = random.uniform(-1, 1, 3) * strength * (0.4, 0.3 * zoom, 0.5 * zoom)
    axis = random.uniform(0, np.pi)
    stretch = np.diag(np.exp([scale + squeeze, scale - squeeze]))
    linear = rotation(turn + axis) @ stretch @ rotation(-axis)
    if random.random() < _UNWARPED_SHARE:
        linear = np.eye(2)
    linear[:, 0] *= random.choice([-1, 1])

    size = np.array(piece.mask.shape[::-1])
    margin = np.minimum(np.abs(linear).sum(axis=1) * CROP / 4, size / 2)
    centre = np.clip(piece.centres[random.integers(len(piece.centres))], margin, size - margin)
    matrix = np.c_[linear, (centre - linear.sum(axis=1) * CROP / 2).round()]

    def warp(pixels: Pixels, interpolation: int) -> Pixels:
        flags = interpolation | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(pixels, matrix, (CROP, CROP), None, flags, cv2.BORDER_REFLECT)
        return crop.astype(np.uint8, copy=False)

    # Cubic, since bilinear would blur away the fine texture that the model should learn.
    return warp(piece.photo, cv2.INTER_CUBIC), warp(piece.mask, cv2.INTER_NEAREST)


def _pasted(under: View, over: View, random: np.random.Generator) -> View:
    field = cv2.resize(random.normal(size=(3, 3)), (CROP, CROP), interpolation=cv2.INTER_CUBIC)
    blob = (field > 0).view(np.uint8)
    photo, mask = under[0].copy(), under[1].copy()
    cv2.copyTo(over[0], blob, photo)
    cv2.copyTo(over[1], blob, mask)
    return photo, mask
