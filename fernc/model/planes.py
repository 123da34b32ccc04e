"""The byte planes that boosted ferns test. This docstring defines them.

A source is up to four planes (or one for each class) on a grid with one cell per `stride` pixels,
rounded up. Reading outside a grid gives its edge, `//` rounds down, and

    share(a, b) = 255 * min(a, 4096) // (min(a, 4096) + b + 1)

image    At stride 1, R, G and B. At stride 2, each (sum of 2x2 + 2) // 4, and the luma
         (R + 2G + B + 8) // 16 of those sums. At stride 4, (sum of 2x2 + 2) // 4 of stride 2.
colour   At stride 4, from the sums r, g, b of 2x2 cells of the image at stride 2:
         0  (r + 2g + b) // 16
         1  128 + 384 (r - g) // (r + g + 64), clamped to a byte
         2  128 + 256 (r + g - 2b) // (r + g + 2b + 128), clamped to a byte
         3  share(32 * the range of R - G over the four cells, (r + 2g + b) // 8 + 16)
fine, medium, coarse
         At strides 4, 8 and 16, from the luma at strides 1, 2 and 4 ((R + 2G + B) // 4 at 1). Over
         the n central samples of each 4x4 block (2x2 for fine, else all), h, v, p and q sum the
         absolute horizontal, vertical and two diagonal differences across a sample, l the absolute
         Laplacian (four times a sample, less its four neighbours), and y the luma:
         0  share(h + v, (y + 8n) // 5)      contrast
         1  share(h + 2, v + 2)              upright against level edges
         2  share(p + 2, q + 2)              the falling diagonal against the rising one
         3  share(l + 2, 2 (h + v) + 2)      fineness
spots, blobs
         At strides 8 and 16, from the image at strides 2 and 4. The luma of each 4x4 block and the
         ring round it, 36 cells, has a least `low`, a most `high` and a sum t. With h and v the
         luma's horizontal and vertical differences across a sample, sums over the block give
         e = |h| + |v|, a = |h| - |v|, b = |h + v| - |h - v|, and c, which is e for R - B:
         0  share((36 high - t) // 4 + 16, (t - 36 low) // 4 + 16)    light specks against dark
         1  share(8 (high - low), e + 32)                             one edge against many
         2  share(2 |a| + 3 |b| // 2, e + 64)                         how far edges run one way
         3  share(c, e // 2 + 48)                                     colour's edges against luma's
scoresN  What stage N wrote, at its own stride.
snappedN At any stride, the mean of scoresN over the nine cells that lie -3, 0 and 3 cells away both
         ways, weighted so that like colours count: sum(weight * score) // sum(weight). With d the
         sum of the absolute differences from this cell in the first three channels of the image
         (at strides 1 and 2) or of colour, a weight is 25500 // (100 + d^2). If stage N is coarser
         than this stride, cell i takes its score from cell i // 2 of scoresN at twice the stride.

Any source but the image and snappedN is also there at coarser strides: each doubling weighs cells
2i-1 to 2i+2 by [1 3 3 1] both ways, as (sum + 32) // 64.

Scores are also there at strides f times as fine, interpolated bilinearly between cell centres. Both
ways, with c, w = divmod(2i + 1 - f, 2f), cell i weighs cell c by 2f - w and cell c + 1 by w. That
is rounded once, as (sum + 2f^2) // 4f^2.

At a stage's stride s, cell i reads a plane of stride t at cell (s i + s // 2) // t plus its offset.
"""

import re
from functools import lru_cache
from typing import NamedTuple

STRIDES = (1, 2, 4, 8, 16, 32, 64)
IMAGE = "image"
COLOUR = "colour"
SHARE_LIMIT = 4096
# Each gradient source: the stride of the luma that it reads, and the side of its central samples.
GRADIENTS = {"fine": (1, 2), "medium": (2, 4), "coarse": (4, 4)}
# The stride of the image that each of these reads.
SHAPES = {"spots": 2, "blobs": 4}
FINEST = (
    {COLOUR: 4}
    | {name: 4 * stride for name, (stride, _) in GRADIENTS.items()}
    | {name: 4 * stride for name, stride in SHAPES.items()}
)
SNAPPED = "snapped"
SNAP_REACH = 3
SNAP_WEIGHT = 255
SNAP_SOFTNESS = 100


class Source(NamedTuple):
    name: str
    stride: int

    @property
    def stage(self) -> int | None:
        """The stage whose scores these are, if they are scores."""
        return _stage_named(self.name)

    @property
    def is_snapped(self) -> bool:
        return self.name.startswith(SNAPPED)

    @property
    def scores_name(self) -> str:
        return self.name.replace(SNAPPED, "scores")

    def unsnapped(self, own_stride: int) -> "Source":
        """The scores that a snapped source averages, given the stride of their stage."""
        return Source(self.scores_name, self.stride * (2 if own_stride > self.stride else 1))


class Plane(NamedTuple):
    """One channel of a source, read `dx` and `dy` of its cells from under a stage's cell centre."""

    name: str
    stride: int
    channel: int
    dx: int
    dy: int

    @property
    def source(self) -> Source:
        return Source(self.name, self.stride)

    @property
    def texture(self) -> tuple[Source, int]:
        return self.source, self.channel // 4


def scores_of(stage: int, stride: int) -> Source:
    return Source(f"scores{stage}", stride)


def guide_at(stride: int) -> Source:
    """The colours that snapped scores follow."""
    return Source(IMAGE if stride <= 2 else COLOUR, stride)


def feature_sources() -> dict[Source, int]:
    """Every source that comes from the image alone, with its number of channels."""
    sources = {Source(IMAGE, 1): 3, Source(IMAGE, 2): 4, Source(IMAGE, 4): 4}
    for name, finest in FINEST.items():
        sources |= {Source(name, stride): 4 for stride in STRIDES if stride >= finest}
    return sources


@lru_cache
def _stage_named(name: str) -> int | None:
    found = re.fullmatch(r"(?:scores|snapped)(0|[1-9][0-9]{0,3})", name)
    return int(found[1]) if found else None
