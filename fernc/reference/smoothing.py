"""Smoothing from frame to frame, which `model.decision` defines."""

from collections.abc import Iterable

import numpy as np

from fernc_runtime.bundle import Pixels


def smoothed(result: Pixels, earlier: Pixels | None, weight: int, least: int = 0) -> Pixels:
    """`earlier` is the smoothed result of the frame that this one continues, if there is one."""
    if earlier is None:
        earlier, weight = result, 0
    label, confidence, _, _ = np.moveaxis(result.astype(int), -1, 0)
    old_label, old_confidence, old_sixteenths, _ = np.moveaxis(earlier.astype(int), -1, 0)
    kept = weight * (16 * (old_confidence - least) + old_sixteenths)
    lead = (256 - weight) * 16 * (confidence - least) + np.where(label == old_label, kept, -kept)
    mean = 16 * least + abs(lead) // 256
    channels = np.where(lead < 0, old_label, label), mean // 16, mean % 16, 0 * mean
    return np.stack(channels, axis=-1).astype(np.uint8)


def smoothed_results(results: Iterable[Pixels], weight: int, least: int = 0) -> list[Pixels]:
    """For the frames of one sequence. A frame of another size starts afresh."""
    done: list[Pixels] = []
    for result in results:
        continues = bool(done) and done[-1].shape == result.shape
        done.append(smoothed(result, done[-1] if continues else None, weight, least))
    return done
