"""The players, and the draws that each has beyond a bundle's own: to take and to show a picture.

They travel in the pack, so that no player holds any shader.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from fernc.base.templates import render
from fernc.compiler.emit import VERTEX_SHADER
from fernc.compiler.printing.languages import GLSL, METAL, WGSL, ShadingLanguage
from fernc.hosts.names import pascal, type_words
from fernc.model import yuv
from fernc_runtime.manifest import IMAGE, OVERLAY, Draw

# Textures that the player or the app supplies.
SOURCE, CHROMA, SCREEN = "source", "chroma", "screen"

_PLAIN_IMPORT = {
    "external": False,
    "yuv": None,
    "yuv_one": yuv.ONE,
    "channels": "rgb",
    "parameters": (),
}
# Each becomes the routine `import_NAME`.
IMPORTS: dict[str, dict[str, object]] = {
    "rgb": {},
    "bgr": {"channels": "bgr"},
    "external": {"external": True},
    **{name: {"yuv": conversion} for name, conversion in yuv.CONVERSIONS.items()},
}


class Player(NamedTuple):
    """`pack` is a path within the platform's folder, with the model's name left open."""

    platform: str
    pack: str
    language: ShadingLanguage
    imports: tuple[str, ...]
    has_cutouts: bool = False
    shows_image: bool = False


# Each has a pack of its own, so that an app ships only the language that it uses.
PLAYERS = {
    "web": Player("web", "model.fernc", GLSL, ("rgb",), has_cutouts=True),
    "webgpu": Player("web", "webgpu/model.fernc", WGSL, ("rgb", "external"), has_cutouts=True),
    "android": Player(
        "android",
        "src/main/assets/fernc/{identifier}.fernc",
        GLSL,
        ("rgb", "bgr", "external", *yuv.CONVERSIONS),
        shows_image=True,
    ),
    "ios": Player(
        "ios", "Sources/{type_name}Kit/model.fernc", GLSL, ("rgb", "bgr", *yuv.CONVERSIONS)
    ),
    "metal": Player(
        "ios",
        "Sources/{type_name}MetalKit/Metal/model.fernc",
        METAL,
        ("rgb", *yuv.CONVERSIONS),
        has_cutouts=True,
    ),
}


def pack_files(platform: str, model_name: str) -> dict[str, str]:
    """The path within a bundle of each of the platform's packs, by its player."""
    words = type_words(model_name)
    names = {"identifier": "_".join(words), "type_name": pascal(words)}
    return {
        name: f"{platform}/{player.pack.format(**names)}"
        for name, player in PLAYERS.items()
        if player.platform == platform
    }


@dataclass
class HostRoutines:
    """As in a manifest, a draw names its shaders' GLSL files, whatever the language."""

    language: ShadingLanguage = GLSL
    shaders: dict[str, bytes] = field(default_factory=dict)
    routines: dict[str, list[Draw]] = field(default_factory=dict)


def host_routines(player: str, header: list[str]) -> HostRoutines:
    _, _, language, imports, has_cutouts, shows_image = PLAYERS[player]
    made = HostRoutines(language)

    def shader(template: str, variant: str = "", **values: object) -> str:
        # The other languages know where a fragment is, so one vertex shader serves every draw.
        if language is not GLSL and template.endswith(".vert"):
            return VERTEX_SHADER
        text = render(f"{language.file(f'shaders/{template}')}.jinja", header=header, **values)
        name = f"host/{variant}_{template}"
        made.shaders[language.file(name)] = text.encode()
        return name

    for name in imports:
        values = _PLAIN_IMPORT | IMPORTS[name]
        vertex = shader("import.vert", str(values["external"]), **values)
        inputs = {"u_source": SOURCE} | ({"u_chroma": CHROMA} if values["yuv"] else {})
        draw = Draw(f"import_{name}", vertex, shader("import.frag", name, **values), IMAGE, inputs)
        made.routines[draw.name] = [draw]

    to_screen = shader("present.vert"), shader("present.frag")
    made.routines["present"] = [Draw("present", *to_screen, SCREEN, {"u_source": OVERLAY})]
    if shows_image:
        draw = Draw("present_image", *to_screen, SCREEN, {"u_source": IMAGE})
        made.routines[draw.name] = [draw]
    if has_cutouts:
        # The player supplies the matte as the source.
        inputs = {"u_image": IMAGE, "u_source": SOURCE}
        for name, inverted in (("cutout", False), ("inverted_cutout", True)):
            fragment = shader("cutout.frag", name, inverted=inverted)
            made.routines[name] = [Draw(name, to_screen[0], fragment, SCREEN, inputs)]
    return made
