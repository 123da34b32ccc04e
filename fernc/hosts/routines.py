"""The draws that hosts have beyond a bundle's own: taking a picture in, and showing one.

They travel in the pack, so that no player holds any GLSL.
"""

from dataclasses import dataclass, field

from fernc.base.templates import render
from fernc.model import yuv
from fernc_runtime.manifest import IMAGE, OVERLAY, Draw

# Textures that the player or the app supplies.
SOURCE, CHROMA, SCREEN = "source", "chroma", "screen"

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


def host_routines(platform: str, header: list[str]) -> HostRoutines:
    made = HostRoutines()

    def shader(template: str, variant: str = "", **values: object) -> str:
        made.shaders[template + variant] = render(
            f"shaders/{template}.jinja", header=header, **values
        ).encode()
        return template + variant

    for name in PLATFORM_IMPORTS[platform]:
        values = _PLAIN_IMPORT | IMPORTS[name]
        vertex = shader("import.vert", str(values["external"]), **values)
        inputs = {"u_source": SOURCE} | ({"u_chroma": CHROMA} if values["yuv"] else {})
        draw = Draw(f"import_{name}", vertex, shader("import.frag", name, **values), IMAGE, inputs)
        made.routines[draw.name] = [draw]

    to_screen = shader("present.vert"), shader("present.frag")
    made.routines["present"] = [Draw("present", *to_screen, SCREEN, {"u_source": OVERLAY})]
    if platform == "web":
        # The player supplies the matte as the source.
        inputs = {"u_image": IMAGE, "u_source": SOURCE}
        for name, inverted in (("cutout", False), ("inverted_cutout", True)):
            fragment = shader("cutout.frag", name, inverted=inverted)
            made.routines[name] = [Draw(name, to_screen[0], fragment, SCREEN, inputs)]
    return made
