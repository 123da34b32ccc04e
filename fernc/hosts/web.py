"""The bundle's `web/` folder: an npm package that also works as it lies, and a camera page."""

from fernc.hosts.host_model import HostModel
from fernc.hosts.printer import JAVASCRIPT
from fernc.model.decision import palette


def files(model: HostModel) -> dict[str, bytes]:
    sources = model.sources("web")
    # The page and each index.js name their API's modules, some of which are themselves rendered.
    names = sorted(name for name in [*sources, *model.templates("web")] if name.endswith(".js"))
    only_webgl = "index.js", "player.js", "webgl/"
    modules = {
        "webgl": [name for name in names if not name.startswith("webgpu/")],
        "webgpu": [name for name in names if not name.startswith(only_webgl)],
    }
    rendered = model.rendered("web", JAVASCRIPT, legend=lambda: _legend(model), modules=modules)
    return sources | rendered


def _legend(model: HostModel) -> list[tuple[str, str]]:
    """Each class's name and CSS colour."""
    colours = [
        f"#{bytes(colour[:3]).hex()}" if colour[3] else "transparent"
        for colour in palette(model.classes).tolist()
    ]
    return list(zip(model.classes, colours, strict=True))
