"""Brings a manifest of version 1 forward. Nothing else knows that version."""

from typing import Any

import msgspec

# Version 1 gave a side of fixed length as this stride, which makes one cell, and padded that.
_NO_STRIDE = 16384


class _Grid(msgspec.Struct, forbid_unknown_fields=True):
    stride: tuple[int, int] = (1, 1)
    pad: tuple[int, int] = (0, 0)
    layers: int = 1


class _Changed(msgspec.Struct):
    """The keys whose values have another form now, or from which new keys follow."""

    tiling: dict[str, int]
    textures: dict[str, _Grid]
    routines: dict[str, Any]
    goldens: list[Any]


def migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Such a bundle has no parameters: its hosts smoothed with shaders of their own."""
    old = msgspec.convert(fields, _Changed)
    return fields | {
        "version": 2,
        "tiling": None if old.tiling.get("margin") == _NO_STRIDE else old.tiling,
        "parameters": {},
        "textures": {name: _texture(grid) for name, grid in old.textures.items()},
        "outputs": {"result" if name == "frame" else name: name for name in old.routines},
        "goldens": [{"frames": [frame]} for frame in old.goldens],
    }


def _texture(grid: _Grid) -> dict[str, Any]:
    width, height = (
        {"fixed": pad + 1} if stride == _NO_STRIDE else {"fixed": pad, "stride": stride}
        for stride, pad in zip(grid.stride, grid.pad, strict=True)
    )
    return {"width": width, "height": height, "layers": grid.layers}
