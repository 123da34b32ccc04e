"""Runs a texture bundle on images."""

from contextlib import ExitStack
from dataclasses import dataclass

from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import check_range, located
from fernc.base.files import PathName
from fernc.inference.opened_bundle import OpenedBundle
from fernc.photos.images import as_photo
from fernc.portable.playback import smoothing_weight
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import SMOOTHING, Kind
from fernc_runtime.tiles import play_whole


@dataclass(frozen=True)
class Segmentation:
    """A class index and a confidence (0 to 255) for each pixel, and an RGB picture if asked for."""

    labels: Pixels
    confidence: Pixels
    overlay: Pixels | None = None


class Segmenter(OpenedBundle):
    """An open texture bundle. Call it with an RGB array or a photo's path, from any thread.

    `smoothing`, from 0 to 1, is for consecutive frames of one camera.
    """

    def __init__(
        self, bundle: Bundle | PathName, backend: str = DEFAULT_BACKEND, *, smoothing: float = 0.0
    ) -> None:
        check_range("smoothing", smoothing, 0, 1)
        super().__init__(bundle, backend, Kind.TEXTURE)
        if weight := smoothing_weight(smoothing):
            with ExitStack() as on_failure, located(self.player.bundle.folder):
                on_failure.callback(self.close)
                self.player.set(SMOOTHING, weight)
                on_failure.pop_all()

    def __call__(self, image: Pixels | PathName, *, overlay: bool = False) -> Segmentation:
        photo = as_photo(image)
        with self._turn():
            result, *pictures = play_whole(self.player, photo, overlay=overlay)
        picture = pictures[0][..., :3] if overlay else None
        return Segmentation(result[..., 0], result[..., 1], picture)
