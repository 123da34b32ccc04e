"""The bundle's `web/` folder: an npm package that also works as it lies, and a camera page."""

import re

from fernc.hosts.host_model import HostModel
from fernc.hosts.languages import JAVASCRIPT
from fernc.model.decision import palette

PACK_FILE = "model.fernc"
PLAYER_FILE = "player.js"
_IMPORT_OR_COMMENT = re.compile(rb"^(import .*;| *//.*| */\*\*.*\*/)\r?\n", re.MULTILINE)


def files(model: HostModel) -> dict[str, bytes]:
    sources = model.sources("web")
    modules = {path: text for path, text in sources.items() if path.startswith("player/")}
    return {
        **{path: text for path, text in sources.items() if path not in modules},
        **model.rendered("web", JAVASCRIPT, legend=lambda: _legend(model)),
        PLAYER_FILE: _joined(modules, model.notice),
        PACK_FILE: model.pack("web"),
    }


def _legend(model: HostModel) -> list[tuple[str, str]]:
    """Each class's name and CSS colour."""
    colours = [
        f"#{bytes(colour[:3]).hex()}" if colour[3] else "transparent"
        for colour in palette(model.classes).tolist()
    ]
    return list(zip(model.classes, colours, strict=True))


def _joined(modules: dict[str, bytes], notice: str) -> bytes:
    """The player's modules as one, so that a page with no bundler makes one small request."""
    header = f"// {notice}\n// The commented source is in fernc's targets/web/player.\n"
    bodies = (
        f"// {path.removeprefix('player/')}\n".encode() + _IMPORT_OR_COMMENT.sub(b"", text).lstrip()
        for path, text in modules.items()
    )
    return b"\n".join([header.encode(), *bodies])
