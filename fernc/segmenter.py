"""Runs a texture bundle on images."""

from dataclasses import dataclass

from fernc.backends import DEFAULT_BACKEND
from fernc.files import PathName
from fernc.images import as_photo
from fernc.model.texture import KIND
from fernc.opened_bundle import OpenedBundle
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.tiles import play_whole


@dataclass(frozen=True)
class Segmentation:
    """A class index and a confidence (0 to 255) for each pixel, and an RGB picture if asked for."""

    labels: Pixels
    confidence: Pixels
    overlay: Pixels | None = None


class Segmenter(OpenedBundle):
    """An open texture bundle. Call it with an RGB array or a photo's path, from any thread."""

    def __init__(self, bundle: Bundle | PathName, backend: str = DEFAULT_BACKEND) -> None:
        super().__init__(bundle, backend, KIND)

    def __call__(self, image: Pixels | PathName, *, overlay: bool = False) -> Segmentation:
        photo = as_photo(image)
        with self._turn():
            result, *pictures = play_whole(self.player, photo, overlay=overlay)
        picture = pictures[0][..., :3] if overlay else None
        return Segmentation(result[..., 0], result[..., 1], picture)
