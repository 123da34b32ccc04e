"""Runs a texture bundle on images."""

from contextlib import ExitStack
from dataclasses import dataclass

from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import FerncError, check_range, located
from fernc.base.files import PathName
from fernc.inference.opened_bundle import OpenedBundle
from fernc.photos.images import as_photo
from fernc.portable.playback import smoothing_weight
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import MATTE, SMOOTHING, Kind
from fernc_runtime.parameters import Parameters
from fernc_runtime.tiles import play_whole


@dataclass(frozen=True)
class Segmentation:
    """A class index and a confidence (0 to 255) for each pixel.

    If asked for, also an RGB picture, and how much of each pixel (0 to 255) is one class.
    """

    labels: Pixels
    confidence: Pixels
    overlay: Pixels | None = None
    matte: Pixels | None = None


class Segmenter(OpenedBundle):
    """An open texture bundle. Call it with an RGB array or a photo's path, from any thread.

    `smoothing`, from 0 to 1, is for consecutive frames of one camera.
    """

    def __init__(
        self, bundle: Bundle | PathName, backend: str = DEFAULT_BACKEND, *, smoothing: float = 0.0
    ) -> None:
        check_range("smoothing", smoothing, 0, 1)
        super().__init__(bundle, backend, Kind.TEXTURE)
        self._weight, self._matte = smoothing_weight(smoothing), 0
        if self._weight:
            with ExitStack() as on_failure, located(self.player.bundle.folder):
                on_failure.callback(self.close)
                self._set(SMOOTHING, self._weight)
                on_failure.pop_all()

    def __call__(
        self, image: Pixels | PathName, *, overlay: bool = False, matte: str | int | None = None
    ) -> Segmentation:
        """`matte` is a class's name or index."""
        photo, has_matte = as_photo(image), matte is not None
        with self._turn():
            # Turning the matte off or on starts smoothing afresh, so a sequence leaves it on.
            if has_matte or not self._weight:
                self._choose_matte(matte)
            result, *more = play_whole(self.player, photo, overlay=overlay, matte=has_matte)
        picture = more[0][..., :3] if overlay else None
        coverage = more[-1][..., 0] if has_matte else None
        return Segmentation(result[..., 0], result[..., 1], picture, coverage)

    def _choose_matte(self, given: str | int | None) -> None:
        with located(self.player.bundle.folder):
            value = 0 if given is None else 1 + _class_index(self.classes, given)
            if value != self._matte:
                self._set(MATTE, value)
        self._matte = value

    def _set(self, parameter: str, value: int) -> None:
        """An earlier bundle that lacks it is refused in the same words on every back end."""
        Parameters(self.player.bundle.manifest.parameters).set(parameter, value)
        self.player.set(parameter, value)


def _class_index(classes: list[str], given: str | int) -> int:
    """Text is an index only if no class has it as a name."""
    for choices in (classes if isinstance(given, str) else [], list(map(str, range(len(classes))))):
        if str(given) in choices:
            return choices.index(str(given))
    raise FerncError(
        f"has no class {given!r} to make a matte of",
        f"give a name ({', '.join(classes)}), or an index from 0 to {len(classes) - 1}",
    )
