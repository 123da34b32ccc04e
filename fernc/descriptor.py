"""Describes keypoints, under the names of OpenCV's `Feature2D`."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from fernc.backends import open_player
from fernc.errors import FerncError
from fernc.files import PathName
from fernc.images import as_photo, check_size
from fernc.keypoint_input import Keypoints, as_rows, records_of, scale_for
from fernc.model.descriptor import KIND, SLOT_BYTES, SLOTS, TABLE_SHAPE, BoxTests
from fernc.model.kinds import Model
from fernc.reference.descriptor import describe
from fernc.reference.keypoint_lists import decode_floats
from fernc.stored_models import integer_model_of, is_bundle
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import KEYPOINTS
from fernc_runtime.playback import Playback


class Descriptor:
    """`model` is a shipped name, a model, a model file or a bundle. A GPU back end needs a bundle.

    `detector` finds the keypoints of `detect` and `detectAndCompute`; by default it is ORB. `scale`
    turns a keypoint's size into the window to describe; by default it is told from the keypoints.
    """

    def __init__(
        self,
        model: Model | Bundle | PathName = "belid-binary",
        backend: str = "cpu",
        *,
        detector: cv2.Feature2D | None = None,
        scale: float | None = None,
    ) -> None:
        source = model.folder if isinstance(model, Bundle) else model
        place = source.name if isinstance(source, Model) else source
        tests, _ = integer_model_of(source)
        if not isinstance(tests, BoxTests):
            raise FerncError(f"{place}: is another kind of model, expected a {KIND}")
        if scale is not None and not 0 < scale < math.inf:
            raise FerncError(f"scale: found {scale}, expected a number above 0")
        self._tests, self._info, self._scale = tests, tests.info, scale
        self._detector = detector or cv2.ORB.create()
        self.player: Playback | None = None
        if backend != "cpu":
            if isinstance(source, Model) or not is_bundle(source):
                raise FerncError(f"{place}: the {backend} back end needs a compiled bundle")
            self.player = open_player(Bundle.open(source), backend)
        self._is_open = True

    def describe(self, image: Pixels | PathName, keypoints: Keypoints) -> np.ndarray:
        """A row for each keypoint: uint8 for Hamming, or float32 for L2."""
        self.set_image(image)
        return self.describe_more(keypoints)

    def set_image(self, image: Pixels | PathName) -> None:
        """Grey, RGB and BGR all give the same descriptors."""
        if not self._is_open:
            raise FerncError("this Descriptor has been closed")
        if isinstance(image, np.ndarray) and image.ndim == 2 and image.dtype == np.uint8:
            self._image = image
        else:
            self._image = as_photo(image)
        check_size((self._image.shape[1], self._image.shape[0]))
        if self.player:
            self.player.upload(as_photo(self._image))

    def describe_more(self, keypoints: Keypoints) -> np.ndarray:
        """Describes keypoints of the last image."""
        rows = as_rows(keypoints)
        records = records_of(rows, self._scale or scale_for(keypoints, rows))
        if self.player:
            described = self._played(self.player, records)
        else:
            described = describe(self._tests, self._image, records)
        if self._info.binary:
            return described
        floats = np.empty(described.shape, np.float32)
        decode_floats(described.reshape(-1), described.size, floats.reshape(-1), 0)
        return floats

    def compute(self, image: Any, keypoints: Any, descriptors: object = None) -> tuple[Any, Any]:
        """The keypoints, all kept, and their descriptors. Lists of images give lists of both."""
        if isinstance(image, list | tuple):
            pairs = zip(image, keypoints, strict=True)
            return keypoints, [self.describe(*pair) for pair in pairs]
        return keypoints, self.describe(image, keypoints)

    def detect(self, image: Pixels, mask: Pixels | None = None) -> Sequence[cv2.KeyPoint]:
        return self._detector.detect(image, mask)

    def detectAndCompute(
        self, image: Pixels, mask: Pixels | None = None
    ) -> tuple[Sequence[cv2.KeyPoint], np.ndarray]:
        return self.compute(image, self.detect(image, mask))

    def descriptorSize(self) -> int:
        return self._info.length

    def descriptorType(self) -> int:
        return cv2.CV_8U if self._info.binary else cv2.CV_32F

    def defaultNorm(self) -> int:
        return cv2.NORM_HAMMING if self._info.binary else cv2.NORM_L2

    def getDefaultName(self) -> str:
        return "Feature2D.BELID"

    def empty(self) -> bool:
        return False

    def close(self) -> None:
        if self.player and self._is_open:
            self.player.close()
        self._is_open = False

    def __enter__(self) -> "Descriptor":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _played(self, player: Playback, records: Pixels) -> Pixels:
        described = np.empty((len(records), self._info.length), np.uint8)
        for first in range(0, len(records), SLOTS):
            batch, table = records[first : first + SLOTS], np.zeros((SLOTS, SLOT_BYTES), np.uint8)
            table[: len(batch)] = batch
            player.write(KEYPOINTS, table.reshape(TABLE_SHAPE))
            player.run()
            described[first : first + SLOTS] = player.read().reshape(SLOTS, -1)[: len(batch)]
        return described
