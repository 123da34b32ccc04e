"""The draws that hosts have beyond a bundle's own: taking a picture in, smoothing, and showing.

They travel in the pack, so that no player holds any GLSL.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fernc.compiler.emit import VERTEX_SHADER
from fernc.compiler.templates import render
from fernc.model import yuv
from fernc_runtime.manifest import IMAGE, OVERLAY, RESULT, Draw, Grid

# Textures that the player or the app supplies.
SOURCE, CHROMA, SCREEN = "source", "chroma", "screen"
HISTORY, MIXED = "history", "mixed"

_PLAIN_IMPORT = {"external": False, "yuv": None, "yuv_one": yuv.ONE, "channels": "rgb"}
# Each becomes the routine `import_NAME`.
IMPORTS: dict[str, dict[str, object]] = {
    "rgb": {},
    "bgr": {"channels": "bgr"},
    "external": {"external": True},
    **{name: {"yuv": conversion} for name, conversion in yuv.CONVERSIONS.items()},
}
PLATFORM_IMPORTS = {
    "web": ("rgb",),
    "android": ("rgb", "bgr", "external"),
    "ios": ("rgb", "bgr", *yuv.CONVERSIONS),
}


@dataclass
class HostRoutines:
    shaders: dict[str, bytes] = field(default_factory=dict)
    routines: dict[str, list[Draw]] = field(default_factory=dict)
    textures: dict[str, Grid] = field(default_factory=dict)


def host_routines(
    imports: Iterable[str], header: list[str], *, smooths: bool = True
) -> HostRoutines:
    made = HostRoutines()

    def shader(template: str, variant: str = "", **values: object) -> str:
        made.shaders[template + variant] = render(
            f"shaders/{template}.jinja", header=header, **values
        ).encode()
        return template + variant

    for name in imports:
        values = _PLAIN_IMPORT | IMPORTS[name]
        vertex = shader("import.vert", str(values["external"]), **values)
        inputs = {"u_source": SOURCE} | ({"u_chroma": CHROMA} if values["yuv"] else {})
        draw = Draw(f"import_{name}", vertex, shader("import.frag", name, **values), IMAGE, inputs)
        made.routines[draw.name] = [draw]

    made.routines["smooth"] = []
    if smooths:
        copy = shader("copy.vert", to_screen=False), shader("copy.frag")
        mix_inputs = {"u_result": RESULT, "u_history": HISTORY}
        made.textures = {HISTORY: Grid(), MIXED: Grid()}
        made.routines["smooth"] = [
            Draw("mix", VERTEX_SHADER, shader("smooth.frag"), MIXED, mix_inputs),
            Draw("remember", *copy, HISTORY, {"u_source": MIXED}),
            Draw("replace_result", *copy, RESULT, {"u_source": MIXED}),
        ]
    to_screen = shader("copy.vert", SCREEN, to_screen=True), shader("copy.frag")
    made.routines["present"] = [Draw("present", *to_screen, SCREEN, {"u_source": OVERLAY})]
    return made
