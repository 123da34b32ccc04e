"""The values of a bundle's parameters, and whether a frame continues the one before it."""

from collections.abc import Mapping

from fernc_runtime.errors import FerncError
from fernc_runtime.manifest import CONTINUES, LONG_SIDE, Parameter, Size


class Parameters:
    """A frame continues the last one if it has its size, and no parameter went to or from 0."""

    def __init__(self, declared: Mapping[str, Parameter]) -> None:
        self.values = dict.fromkeys(declared, 0)
        self._declared = declared
        self._last_frame: Size | None = None

    def set(self, name: str, value: int) -> None:
        if name not in self._declared:
            raise FerncError(
                f"this bundle has no {name}",
                "`fernc compile` takes an earlier bundle, and brings it forward",
            )
        if not 0 <= value <= (most := self._declared[name].most):
            raise FerncError(f"{name}: found {value}, expected 0 to {most}")
        if bool(value) != bool(self.values[name]):
            self.restart()
        self.values[name] = value

    def restart(self) -> None:
        self._last_frame = None

    def begin_frame(self, size: Size) -> None:
        self.values[CONTINUES] = int(size == self._last_frame)
        self.values[LONG_SIDE] = max(size)
        self._last_frame = size
