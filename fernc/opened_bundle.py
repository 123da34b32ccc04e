"""A bundle that is open on a back end, for as long as a `with` block lasts or until `close`."""

from typing import TypeVar

from fernc.backends import open_player
from fernc.errors import FerncError
from fernc.files import PathName
from fernc_runtime.bundle import Bundle
from fernc_runtime.playback import Playback

Opened = TypeVar("Opened", bound="OpenedBundle")


class OpenedBundle:
    def __init__(self, given: Bundle | PathName, backend: str, kind: str) -> None:
        bundle = given if isinstance(given, Bundle) else Bundle.open(given)
        if bundle.manifest.model.kind != kind:
            raise FerncError(
                f"{bundle.folder}: holds a {bundle.manifest.model.kind} model, expected {kind}"
            )
        self._player: Playback | None = open_player(bundle, backend)
        self.classes = bundle.manifest.model.classes
        self.renderer = self._player.renderer

    @property
    def player(self) -> Playback:
        if self._player is None:
            raise FerncError(f"this {type(self).__name__} has been closed")
        return self._player

    def close(self) -> None:
        if self._player is not None:
            self._player.close()
            self._player = None

    def __enter__(self: Opened) -> Opened:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
