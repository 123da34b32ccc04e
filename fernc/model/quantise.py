"""Turns a texture model's decimals into integers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fernc.model.checks import Floats, Integers
from fernc.model.decision import Decision
from fernc.model.paper import IntegerPaperModel, TextureModel
from fernc.model.shifts import Chain, byte_chains, find_chains

# A test adds two bytes, so 510 times this stays under 2^24, which a 32-bit float holds exactly.
MAX_Z_NORM = 32000
# Leaves room for the bias and for the exact division that packs a score into bytes.
MAX_SCORE = 2**20
# Values this close, relative to their size, differ only by the rounding of binary floats.
FLOAT_NOISE = 1e-9

_NUDGES = np.indices((3, 3, 3)).reshape(3, -1).T - 1
_SMALL_DIFFERENCES = np.indices((4, 7, 7)).reshape(3, -1).T - (0, 3, 3)
# Grey comes before all else, and then the smallest.
_IMPORTANCE = 8 ** (3 - np.abs(_SMALL_DIFFERENCES).max(axis=1))
_IMPORTANCE[(_SMALL_DIFFERENCES == 1).all(axis=1)] = _IMPORTANCE.sum()


def quantisations(model: TextureModel) -> Iterator[IntegerPaperModel]:
    """Integer models from the fastest to the most precise. The caller measures and chooses."""
    z = integer_z(model.z)
    votes, bias = _relative_votes(model)
    peaks = votes.max(axis=1)
    largest = float(peaks.max()) or 1.0
    rounded = partial(_rounded, model, z, votes, bias)

    exact_step = _exact_step(votes, largest, 255, tolerance=0.01)
    chains = find_chains(model.offsets, z, model.signs)
    if chains := byte_chains(chains, tests=z.shape[1], classes=len(bias)):
        groups = _chain_groups(chains, len(votes))
        step, divisor = _chain_scale(peaks, groups, largest, exact_step)
        yield rounded(step, groups, divisor)
    yield rounded(exact_step or largest / 255)
    # Votes of two bytes: first with totals that fit two bytes as well, then as fine as can be.
    for limit in (65535 - len(votes), MAX_SCORE):
        step = max(largest / 65535, peaks.sum(axis=0).max() / limit)
        if step < largest / 255:
            exact_step = _exact_step(votes, largest, int(largest / step), tolerance=1e-6)
            yield rounded(exact_step or step)
    # Classes tie on leaves that training never reached, as colours do after training on grey.
    step = max(largest / 65534, peaks.sum(axis=0).max() / (MAX_SCORE - len(votes)))
    yield _rounded(model, z, *_relative_votes(model, step), step)


def _rounded(
    model: TextureModel,
    z: Integers,
    votes: Floats,
    bias: Floats,
    step: float,
    chain_groups: Integers | None = None,
    divisor: int = 1,
) -> IntegerPaperModel:
    chained = chain_groups is not None
    groups = np.zeros(len(votes), np.int32) if chain_groups is None else chain_groups
    whole = np.rint(votes / step).astype(np.uint16)
    # The bias takes back what rounding the votes, and each group's division, loses on average.
    lost = (votes.mean(axis=1) / step - whole.mean(axis=1)).sum(axis=0) / divisor
    for group in np.unique(groups):
        lost += whole[groups == group].any(axis=(0, 1)) * (divisor - 1) / (2 * divisor)
    spread = np.sqrt((whole[..., -1] - whole[..., 0].astype(float)).var(axis=1).sum())
    decision = Decision.certain_at(2 * spread / divisor)
    reach = int(whole.max(axis=1).sum(axis=0).max()) // divisor + 255 * decision.divisor
    whole_bias = _integer_bias(bias / (step * divisor) + lost, reach)
    return IntegerPaperModel(
        model.offsets, z, model.signs, whole, groups, divisor, whole_bias, decision, chained
    )


def integer_z(z: Floats) -> Integers:
    """Each vector scaled to whole numbers: exactly if it has few enough digits."""
    vectors = [_integer_vector(vector) for vector in z.reshape(-1, 3)]
    return np.array(vectors, np.int32).reshape(z.shape)


def sums_to_zero(z: Floats) -> np.ndarray:
    return np.asarray(np.abs(z.sum(axis=-1)) <= FLOAT_NOISE * np.abs(z).sum(axis=-1))


def _integer_vector(vector: Floats) -> np.ndarray:
    norm = np.abs(vector).sum()
    if norm == 0:
        return vector
    decimals = np.rint(vector / 10 ** np.ceil(np.log10(norm)) * 1e9).astype(np.int64)
    exact = decimals // np.gcd.reduce(decimals)
    if np.abs(exact).sum() <= MAX_Z_NORM:
        return np.asarray(exact)

    # Photos are full of small differences, where z matters only by its sign: even a zero.
    projected = _SMALL_DIFFERENCES @ vector
    wanted = np.sign(projected) * (np.abs(projected) > FLOAT_NOISE * norm)
    scaled = vector / norm * (MAX_Z_NORM - 8)
    nearby = np.rint(scaled) + _NUDGES
    wrong = (np.sign(nearby @ _SMALL_DIFFERENCES.T) != wanted) @ _IMPORTANCE
    return np.asarray(nearby[np.lexsort([np.abs(nearby - scaled).sum(axis=1), wrong])[0]])


def _relative_votes(model: TextureModel, step: float = 0) -> tuple[Floats, Floats]:
    """Weighted tables and bias with the same labels, every vote at least zero.

    Only differences between classes matter, so class 0 needs no votes. It keeps them where it
    would leave a texel's fourth channel empty, as the smaller values then quantise more finely.

    With a `step`, votes are rounded to it before each class is shifted, so equal ones stay tied.
    """
    votes = model.weights[:, None, None] * model.tables
    if len(model.classes) % 4 == 0:
        votes -= votes.min(axis=2, keepdims=True)
    else:
        votes -= votes[..., :1].copy()
    if step:
        votes = np.rint(votes / step) * step
    floors = votes.min(axis=1, keepdims=True)
    votes -= floors
    return votes, model.bias - model.bias.max() + floors.sum(axis=(0, 1))


def _exact_step(votes: Floats, largest: float, levels: int, tolerance: float) -> float | None:
    """The finest step, if any, of which every vote is all but a multiple. It keeps ties."""
    candidates = np.arange(levels, 0, -1)
    for fern in votes:
        for vote in np.unique(fern) / largest:
            multiples = candidates * vote
            candidates = candidates[np.abs(multiples - np.rint(multiples)) < tolerance]
            if not candidates.size:
                return None
    return largest / int(candidates[0])


def _chain_groups(chains: list[Chain], ferns: int) -> Integers:
    groups = np.zeros(ferns, np.int32)
    members = (shifted for chain in chains for shifted in zip(*chain.ferns, strict=True))
    for group, shifted in enumerate(members):
        groups[list(shifted)] = group
    return groups


def _chain_scale(
    peaks: Floats, groups: Integers, largest: float, exact_step: float | None
) -> tuple[float, int]:
    """The step and divisor that keep each vote, and each group's divided sum, within a byte."""

    def largest_sum(values: Floats) -> float:
        return max(float(values[groups == group].sum(axis=0).max()) for group in np.unique(groups))

    if exact_step:
        whole = np.rint(peaks / exact_step).astype(np.int64)
        coarsest = exact_step * max(1, int(np.gcd.reduce(whole, axis=None)))
        if round(largest_sum(peaks) / coarsest) <= 255:
            return coarsest, 1
    total = largest_sum(peaks) or largest
    divisor = int(total / largest + FLOAT_NOISE)
    step = total / (255 * divisor)
    while largest_sum(np.rint(peaks / step)) // divisor > 255:
        step *= 1.002
    return step, divisor


def _integer_bias(bias: Floats, reach: int) -> Integers:
    """Rounded up against class 0, which wins ties. A class out of `reach` need not be further."""
    near = np.maximum(bias - bias.max(), -reach - 1)
    return np.asarray(np.ceil(near - near[0] - 1e-6), np.int32)
