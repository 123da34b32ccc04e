"""Learns the projection that shortens a descriptor."""

import numpy as np

from fernc.model.checks import Integers
from fernc.model.descriptor import MAX_WEIGHT, MIDDLE, Projection
from fernc.train.descriptor.pairs import Pairs

# A power of 0.5 would whiten the differences within true pairs, which lifts noise as well.
_DAMPING = 0.25
_RIDGE = 1e-3


def learn_projection(
    pairs: Pairs, tests: Integers, length: int, random: np.random.Generator
) -> Projection:
    """Damps the directions in which true pairs differ, then keeps those that vary most.

    The damping takes the place of the tests' weights, and knows their correlations too.
    """
    left, right = np.stack(list(map(pairs.outcomes, tests)), axis=1)
    differences, mean = left.astype(np.float32) - right, left.mean(axis=1, dtype=np.float32)
    noise, axes = np.linalg.eigh(differences @ differences.T / len(pairs))
    damped = axes * (noise + _RIDGE) ** -_DAMPING
    centred = left - mean[:, None]
    _, widest = np.linalg.eigh(damped.T @ (centred @ centred.T) @ damped)
    # A turn changes no distance, and evens out the numbers so that all fit a byte equally well.
    turn, _ = np.linalg.qr(random.normal(size=(length, length)))
    matrix = damped @ widest[:, -length:] @ turn
    weights = np.rint(matrix * MAX_WEIGHT / abs(matrix).max()).astype(np.int32)
    spread = np.quantile(abs(weights.T @ centred[:, ::16]), 0.9999)
    bias = -np.rint(mean @ weights).astype(np.int32)
    return Projection(weights, bias, int(spread) // MIDDLE + 1)
