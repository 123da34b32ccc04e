"""Chooses the fastest quantisation whose labels stay those of the model file."""

import numpy as np

from fernc import samples
from fernc.base.errors import FerncError
from fernc.cpu.colour_tests import ColourTests, Leaves, leaves
from fernc.model.checks import Floats
from fernc.model.paper import IntegerPaperModel, TextureModel
from fernc.model.quantise import FLOAT_NOISE, quantisations, sums_to_zero
from fernc.photos.images import read_photo

PROMISED_AGREEMENT = 0.995
# Photographs differ, so a faster quantisation must clear the promise with room to spare.
WANTED_AGREEMENT = 0.9965
_SAMPLES = 50_000
_WAY_OUT = "\n`--accept-loss` compiles it as it is"


def quantise_faithfully(
    model: TextureModel, *, accept_loss: bool = False
) -> tuple[IntegerPaperModel, float]:
    """The integer model, and its agreement on a photo.

    A photo on which one class always wins would agree with any quantisation, so noise is measured
    too, also with the classes made to compete. Flat black and white must agree outright, as they
    fill whole regions of a photo.
    """
    noise = np.random.default_rng(0).integers(0, 256, (200, 250, 3), np.uint8)
    flats = [np.full((1, 1, 3), level, np.uint8) for level in (0, 255)]
    images = [read_photo(samples.COLLAGE), noise, *flats]
    exact_tests = _decimal_tests(model)
    wanted = [_decimal_scores(model, _sampled(leaves(exact_tests, image))) for image in images]
    tie = FLOAT_NOISE * float(np.abs(model.weights) @ np.median(np.abs(model.tables), axis=(1, 2)))

    found: list[Leaves] = []
    for candidate in quantisations(model):
        # The candidates differ only in their votes.
        tests = ColourTests(candidate.offsets, candidate.z, candidate.signs)
        found = found or [_sampled(leaves(tests, image)) for image in images]
        got = [_integer_scores(candidate, each) for each in found]
        shares = [_agreement(*scores, tie) for scores in zip(wanted, got, strict=True)]
        if min(*shares, _contested_agreement(wanted[1], got[1], tie)) >= WANTED_AGREEMENT:
            break
    if accept_loss or shares[0] >= PROMISED_AGREEMENT:
        return candidate, shares[0]

    if _agreement(wanted[0], _decimal_scores(model, found[0]), tie) < PROMISED_AGREEMENT:
        raise FerncError(
            f"$.z: its last digits decide labels, and 15 bits keep only {shares[0]:.1%} of them",
            f"round z to four digits, and train the tables for that{_WAY_OUT}",
        )
    spans = np.abs(model.weights) * np.ptp(model.tables, axis=(1, 2))
    raise FerncError(
        f"$.tables[{spans.argmax()}]: its weighted values span {spans.max():g}, and 16 bits "
        f"over that span keep only {shares[0]:.1%} of the labels",
        f"limit the most extreme table values, or round the smallest away{_WAY_OUT}",
    )


def _decimal_tests(model: TextureModel) -> ColourTests:
    """Twelve decimal digits of z are whole numbers in a float64."""
    norm = np.abs(model.z).sum(axis=2, keepdims=True)
    z = np.rint(model.z / 10 ** np.ceil(np.log10(np.where(norm, norm, 1))) * 1e12)
    z[..., 2] -= z.sum(axis=2) * sums_to_zero(model.z)
    return ColourTests(model.offsets, z, model.signs)


def _decimal_scores(model: TextureModel, found: Leaves) -> Floats:
    scores = np.tile(model.bias - model.bias.max(), (found.shape[1], 1))
    for weight, table, leaf in zip(model.weights, model.tables, found, strict=True):
        scores += (weight * table).take(leaf, axis=0)
    return scores


def _integer_scores(model: IntegerPaperModel, found: Leaves) -> Floats:
    scores = np.tile(model.bias.astype(float), (found.shape[1], 1))
    for group in np.unique(model.groups):
        total = np.zeros(scores.shape, np.int32)
        for fern in np.flatnonzero(model.groups == group):
            total += model.votes[fern].take(found[fern], axis=0)
        scores += total // model.divisor
    return scores


def _sampled(found: Leaves) -> Leaves:
    flat = found.reshape(len(found), -1)
    return np.ascontiguousarray(flat[:, :: -(-flat.shape[1] // _SAMPLES)])


def _agreement(wanted: Floats, got: Floats, tie: float) -> float:
    first_of_best = (wanted >= wanted.max(axis=1, keepdims=True) - tie).argmax(axis=1)
    return float((first_of_best == got.argmax(axis=1)).mean())


def _contested_agreement(wanted: Floats, got: Floats, tie: float) -> float:
    """The agreement once each class leads class 0 on half of the pixels, the same share in both."""
    wanted, got = wanted - wanted[:, :1], got - got[:, :1]
    got -= np.quantile(got, 0.5, axis=0, method="lower")
    for index, behind in enumerate((got <= 0).sum(axis=0)):
        wanted[:, index] -= np.partition(wanted[:, index], behind - 1)[behind - 1]
    return _agreement(wanted, got, tie)
