"""Times a feature as an app would use it, by one measure through every interface.

A frame runs from pixels in main memory to the result in main memory, through the public API. It
includes the upload, the readback and all that the host does. An overlay on the web, in Java and in
C is drawn and waited for, and is not read back.

Each interface loops over the clip of scenes.py, and gives the time of every frame. It stops once it
has made `least` frames, and `seconds` have passed since the first, which compiles the shaders.
"""

import statistics
from typing import Literal, NamedTuple

from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import Size

Feature = Literal["labels", "matte", "smoothing", "overlay", "search", "tracking", "descriptors"]

# While its one target is tracked, a detector still searches once in this many frames.
SEARCH_INTERVAL = 30
_LEAST_FRAMES = 5


class Task(NamedTuple):
    feature: Feature
    bundle: Bundle
    size: Size
    seconds: float

    @property
    def least(self) -> int:
        return 2 * SEARCH_INTERVAL if self.feature == "tracking" else _LEAST_FRAMES

    def typical(self, times: list[float]) -> float:
        """The median frame. For tracking it is the mean, so that the searches count."""
        if self.feature == "tracking":
            return statistics.fmean(times[SEARCH_INTERVAL + len(times) % SEARCH_INTERVAL :])
        return statistics.median(times[2:])
