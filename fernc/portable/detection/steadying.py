"""What a frame takes over from the frame before it."""

from fernc.portable.detection.outlines import outline_gap
from fernc.portable.detection.views import View
from fernc.portable.subset import Floats

# Smoothing fades out as a corner's step nears this many pixels, so that it never lags a real move.
_STEADY_PIXELS = 4.0


def steady(h: Floats, last: Floats, view: View, smoothing: float) -> None:
    """Mixes the last frame's homography into this one. The less it moved, the more is mixed in."""
    moved = outline_gap(h, view, last, view) / _STEADY_PIXELS
    kept = smoothing * max(0.0, 1.0 - moved * moved)
    for i in range(9):
        h[i] += kept * (last[i] - h[i])
