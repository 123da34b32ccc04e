"""Estimates accuracy on new photos, from trial runs that are scored on labels they never saw."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fernc.cpu.kernels import in_parallel
from fernc.cpu.models import evaluate
from fernc.model.kinds import IntegerModel
from fernc.train.camera import filmed
from fernc.train.labels.classes import UNLABELLED
from fernc.train.metrics import confusion
from fernc.train.pieces import Piece, class_counts

# A trial must keep at least this share of each class, or it cannot learn that class.
_LEAST_SHARE = 0.05
_MOST_SCORED_PIXELS = 6_000_000
_CAMERAS = 4
# With n photos, the score on held-out photos has the weight (n - 1) / (n + this).
_PHOTOS_TO_TRUST = 8


class Split(NamedTuple):
    """A trial trains on `kept`. It is scored on whole `photos`, and on `blocks` of the others."""

    kept: list[Piece]
    photos: list[Piece]
    blocks: list[Piece]


class Outcome(NamedTuple):
    """A confusion matrix, and the wrong and the right pixels counted by their confidence."""

    confusion: np.ndarray
    by_confidence: np.ndarray


def splits(pieces: Sequence[Piece], random: np.random.Generator) -> Iterator[Split]:
    """Yields one split, or two if they can hold out different photos."""
    for rest, photos in list(_by_photos(pieces))[:2] or [(list(pieces), [])]:
        kept, blocks = _by_blocks(rest, random)
        yield Split(kept, photos, blocks)


def outcome_of(
    model: IntegerModel, split: Split, classes: int, random: np.random.Generator
) -> Outcome:
    """Blends two scores. Held-out blocks score too high, since the model has seen their scene.

    Held-out photos score too low when there are few, since the trial has far less to learn from.
    """
    blocks = _scored(model, split.blocks, classes, random)
    if not split.photos:
        return blocks
    photos = _scored(model, split.photos, classes, random)
    count = len({piece.place.photo for piece in (*split.kept, *split.photos)})
    share = (count - 1) / (count + _PHOTOS_TO_TRUST) if blocks.confusion.any() else 1
    pixels = photos.confusion.sum() + blocks.confusion.sum()

    def blended(whole: np.ndarray, parts: np.ndarray) -> np.ndarray:
        shares = share * whole / max(whole.sum(), 1) + (1 - share) * parts / max(parts.sum(), 1)
        return np.asarray(np.rint(pixels * shares), np.int64)

    return Outcome(*map(blended, photos, blocks))


def _scored(
    model: IntegerModel, held: Sequence[Piece], classes: int, random: np.random.Generator
) -> Outcome:
    """Scores the pieces as they are, and equally often with simulated camera faults."""
    each = sum(piece.mask.size for piece in held) / max(len(held), 1)
    count = min(_CAMERAS * len(held), max(2, int(_MOST_SCORED_PIXELS / max(each, 1))))

    def score(number: int, own: np.random.Generator) -> Outcome:
        piece = held[number // 2 % len(held)]
        photo = piece.photo if number % 2 else filmed(piece.photo, 1, own)
        label, confidence = evaluate(model, photo).transpose(2, 0, 1)[:2]
        known = piece.mask != UNLABELLED
        cells = 256 * (label == piece.mask)[known] + confidence[known]
        counts = np.bincount(cells, minlength=512).reshape(2, 256)
        return Outcome(confusion(piece.mask, label, classes), counts)

    return added(list(in_parallel(score, range(count), random.spawn(count))), classes)


def added(outcomes: Sequence[Outcome], classes: int) -> Outcome:
    return Outcome(
        sum((each.confusion for each in outcomes), np.zeros((classes, classes), np.int64)),
        sum((each.by_confidence for each in outcomes), np.zeros((2, 256), np.int64)),
    )


def _counts(pieces: Sequence[Piece]) -> np.ndarray:
    return np.asarray(np.sum([class_counts(piece.mask) for piece in pieces], axis=0))


def _by_photos(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """Each way to hold out every fourth photo in which the other photos show every class."""
    photos = list(dict.fromkeys(piece.place.photo for piece in pieces))
    for first in range(min(len(photos), 4) if len(photos) > 1 else 0):
        chosen = set(photos[first::4])
        kept = [piece for piece in pieces if piece.place.photo not in chosen]
        held = [piece for piece in pieces if piece.place.photo in chosen]
        shows_enough = np.count_nonzero(_counts(held)) > 1
        if shows_enough and np.all(_counts(kept) >= _LEAST_SHARE * _counts(pieces)):
            yield kept, held


def _by_blocks(
    pieces: Sequence[Piece], random: np.random.Generator
) -> tuple[list[Piece], list[Piece]]:
    """Holds out one block in four of each photo, in all of its pieces.

    It takes the largest block size that leaves some of every class in both sets.
    """
    for side in (128, 64, 16, 4, 1):
        kept, held = [], []
        for piece in pieces:
            number, left, top, scale = piece.place
            rows, columns = (
                ((start + (np.arange(length) + 0.5) * scale) // side).astype(np.int32)
                for start, length in zip((top, left), piece.mask.shape, strict=True)
            )
            out = columns % 4 == (2 * rows[:, None] + number) % 4
            kept.append(np.where(out, np.uint8(UNLABELLED), piece.mask))
            held.append(np.where(out, piece.mask, np.uint8(UNLABELLED)))
        kept_counts, held_counts = (sum(map(class_counts, masks)) for masks in (kept, held))
        if np.all(
            np.minimum(kept_counts, held_counts) >= _LEAST_SHARE * (kept_counts + held_counts)
        ):
            break

    def relabelled(masks: list[np.ndarray]) -> list[Piece]:
        made = (piece.labelled(mask, random) for piece, mask in zip(pieces, masks, strict=True))
        return [piece for piece in made if len(piece.centres)]

    return relabelled(kept) or list(pieces), relabelled(held)
