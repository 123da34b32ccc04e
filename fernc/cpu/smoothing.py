"""Smooths a result from frame to frame, as `model.decision` defines."""

import numpy as np
from numpy import int32

from fernc.cpu.kernels import kernel
from fernc_runtime.bundle import Pixels


def smoothed(result: Pixels, earlier: Pixels | None, weight: int, least: int = 0) -> Pixels:
    """`earlier` is the smoothed result of the frame that this one continues, if there is one."""
    if earlier is None:
        earlier, weight = result, 0
    now, before = (np.ascontiguousarray(each).view(int32).ravel() for each in (result, earlier))
    # NumPy asks for huge pages, which a kernel's own array would not get.
    words = np.empty_like(now)
    _smooth(now, before, int32(weight), int32(least), words)
    return words.view(np.uint8).reshape(result.shape)


@kernel
def _smooth(
    now: np.ndarray, before: np.ndarray, weight: int32, least: int32, words: np.ndarray
) -> None:
    """A texel is a little-endian word."""
    for i in range(len(words)):
        label, old_label = now[i] & 255, before[i] & 255
        fresh = int32((256 - weight) * 16 * ((now[i] >> 8 & 255) - least))
        kept = int32(weight * (16 * ((before[i] >> 8 & 255) - least) + (before[i] >> 16 & 255)))
        lead = int32(fresh + kept if label == old_label else fresh - kept)
        mean = 16 * least + (abs(lead) >> 8)
        words[i] = (old_label if lead < 0 else label) | mean >> 4 << 8 | (mean & 15) << 16
