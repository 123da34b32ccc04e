"""The bundle's `web/` folder: an npm package that also works as it lies, and a camera page."""

import re

from fernc.hosts.host_model import HostModel, player_sources
from fernc.hosts.portable import JAVASCRIPT
from fernc.model.decision import palette

PACK_FILE = "model.fernc"
PLAYER_FILE = "player.js"
_IMPORT_OR_COMMENT = re.compile(rb"^(import .*;| *//.*| */\*\*.*\*/)\r?\n", re.MULTILINE)
# By the class that a model's own extends: its camera page's scene, and the sources that it needs.
_SCENES = {"Player": "Classes", "Detector": "Targets", "Describer": "Matches"}
_SOURCES = {
    "Player": (),
    "Detector": ("detector.js", "detector.d.ts"),
    "Describer": ("describer.js", "describer.d.ts"),
}
_COMMON_SOURCES = ("player.d.ts", "demo/demo.css", "demo/demo.js")


def files(model: HostModel) -> dict[str, bytes]:
    scene = _SCENES[model.base]
    values = {
        "package": "-".join([*model.words, "model"]),
        "constants": ["_".join(words).upper() for words in model.class_words],
        "legend": _legend(model) if model.gives_labels else None,
        "scene": scene,
    }
    templates = {
        "package.json": "package.json",
        "index.js": "index.js",
        "index.d.ts": "describer.d.ts" if model.descriptor else "index.d.ts",
        "index.html": f"{scene.lower()}.html",
    }
    generated = {
        name: model.render(f"web/{template}", **values) for name, template in templates.items()
    }
    if model.base == "Detector":
        generated["fit.js"] = model.render("web/fit.js", fit=model.detection_source(JAVASCRIPT))
    if not model.gives_labels:
        lists = model.keypoint_source(JAVASCRIPT)
        generated["keypoints.js"] = model.render("web/keypoints.js", lists=lists)
    sources = player_sources("web")
    wanted = (*_COMMON_SOURCES, *_SOURCES[model.base], f"demo/{scene.lower()}.js")
    copied = {name: sources[name] for name in wanted}
    return copied | generated | {PLAYER_FILE: _player(model), PACK_FILE: model.pack(["rgb"])}


def _legend(model: HostModel) -> list[tuple[str, str]]:
    """Each class's name and CSS colour."""
    colours = [
        f"#{bytes(colour[:3]).hex()}" if colour[3] else "transparent"
        for colour in palette(model.classes).tolist()
    ]
    return list(zip(model.classes, colours, strict=True))


def _player(model: HostModel) -> bytes:
    """The player's modules as one, so that a page with no bundler makes one small request."""
    modules = [
        f"// {name}\n".encode() + _IMPORT_OR_COMMENT.sub(b"", source).lstrip()
        for name, source in player_sources("web/player").items()
    ]
    header = f"// {model.notice}\n// The commented source is in fernc's targets/web/player.\n"
    return b"\n".join([header.encode(), *modules])
