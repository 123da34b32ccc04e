"""A bundle of one kind that is open on a back end."""

from typing import cast

from fernc.backends import open_player
from fernc.backends.sharing import PlayerOwner
from fernc.base.files import PathName
from fernc.model.kinds import check_kind
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import Kind
from fernc_runtime.playback import Playback


class OpenedBundle(PlayerOwner):
    def __init__(self, given: Bundle | PathName, backend: str, kind: Kind) -> None:
        bundle = given if isinstance(given, Bundle) else Bundle.open(given)
        check_kind(bundle.folder, bundle.manifest.model.kind, kind)
        super().__init__(open_player(bundle, backend))
        self.classes = bundle.manifest.model.classes
        self.renderer = self.player.renderer

    @property
    def player(self) -> Playback:
        self._check_open()
        return cast(Playback, self._player)
