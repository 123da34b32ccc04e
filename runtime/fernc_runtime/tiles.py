"""Plays an image of any size, in overlapping tiles if the GPU's textures are too small for it."""

import itertools
from collections.abc import Iterator

import numpy as np

from fernc_runtime.bundle import Pixels
from fernc_runtime.errors import FerncError
from fernc_runtime.manifest import MATTE, OVERLAY, Tiling
from fernc_runtime.playback import Playback, play

# Larger tiles would save little and take much memory.
_LARGEST_TILE = 4096


def play_whole(
    player: Playback, image: Pixels, *, overlay: bool = False, matte: bool = False
) -> list[Pixels]:
    """The result, then the overlay and the matte if asked for. The matte's parameter must be set.

    Tiles give the bytes that one frame would.
    """

    def outputs(pixels: Pixels) -> list[Pixels]:
        found = [play(player, pixels)]
        if overlay:
            player.run(OVERLAY)
            found.append(player.read(OVERLAY))
        if matte:
            found.append(player.read(MATTE))
        return found

    height, width = image.shape[:2]
    if _fits(player, width, height):
        return outputs(image)
    if (tiling := player.bundle.manifest.tiling) is None:
        raise FerncError(
            f"a frame of {width}x{height} is too large for {player.renderer}, which allows "
            f"{player.max_texture_size} pixels a side",
            "the cpu back end takes larger frames",
        )
    whole = [np.empty((height, width, 4), np.uint8) for _ in range(1 + overlay + matte)]
    spans = (_spans(player, tiling, length) for length in (height, width))
    # A tile neither continues a frame nor is continued.
    player.restart()
    for (rows, own_rows), (columns, own_columns) in itertools.product(*spans):
        for picture, tile in zip(whole, outputs(image[rows, columns]), strict=True):
            picture[rows, columns][own_rows, own_columns] = tile[own_rows, own_columns]
        player.restart()
    return whole


def _fits(player: Playback, width: int, height: int) -> bool:
    grids = player.bundle.manifest.textures.values()
    return max(max(g.whole_size((width, height))) for g in grids) <= player.max_texture_size


def _spans(player: Playback, tiling: Tiling, length: int) -> Iterator[tuple[slice, slice]]:
    """Along one axis: each tile, and the part within it that lies clear of its cut edges."""
    side = min(player.max_texture_size, max(_LARGEST_TILE, 4 * tiling.margin))
    side -= side % tiling.step
    while side > 0 and not _fits(player, side, side):
        side -= tiling.step
    if length <= side:
        yield slice(0, length), slice(0, length)
        return
    core = side - 2 * tiling.margin
    if core <= 0:
        raise FerncError(
            f"the model looks {tiling.margin} pixels around, which is too far to tile an image "
            f"within the {player.max_texture_size} pixels that {player.renderer} allows"
        )
    for start in range(0, length, core):
        first = max(start - tiling.margin, 0)
        yield slice(first, start + core + tiling.margin), slice(start - first, start - first + core)
