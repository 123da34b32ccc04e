"""The bundle's `web/` folder: an npm package that also works as it lies, and a camera page."""

from fernc.hosts.host_model import HostModel
from fernc.hosts.languages import JAVASCRIPT
from fernc.model.decision import palette

PACK_FILE = "model.fernc"


def files(model: HostModel) -> dict[str, bytes]:
    return {
        **model.sources("web"),
        **model.rendered("web", JAVASCRIPT, legend=lambda: _legend(model)),
        PACK_FILE: model.pack("web"),
    }


def _legend(model: HostModel) -> list[tuple[str, str]]:
    """Each class's name and CSS colour."""
    colours = [
        f"#{bytes(colour[:3]).hex()}" if colour[3] else "transparent"
        for colour in palette(model.classes).tolist()
    ]
    return list(zip(model.classes, colours, strict=True))
