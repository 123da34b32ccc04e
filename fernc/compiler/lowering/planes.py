"""Lowers the planes that `model.planes` defines. A source gets its fields when it is first read."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.program import Program
from fernc.compiler.ranges import BYTE, Range
from fernc.compiler.sources import Field
from fernc.model.planes import (
    COLOUR,
    FINEST,
    GRADIENTS,
    IMAGE,
    SHAPES,
    SHARE_LIMIT,
    SNAP_REACH,
    SNAP_SOFTNESS,
    SNAP_WEIGHT,
    Source,
    guide_at,
)
from fernc_runtime.manifest import Grid

BLOCK = [(0, 0), (1, 0), (0, 1), (1, 1)]
_LUMA = (1, 2, 1)


class Planes:
    """Each source's fields: one, or for scores one for every four classes."""

    def __init__(self, program: Program, image: Field) -> None:
        self._program, self._scaled_to = program, image.grid.width.scaled_to
        self._fields = {Source(IMAGE, 1): [image]}
        self._own_strides = dict(FINEST)

    def __getitem__(self, source: Source) -> list[Field]:
        if source not in self._fields:
            self._define(source, *self._recipe(source))
        return self._fields[source]

    def grid(self, stride: int) -> Grid:
        return Grid.every(stride, scaled_to=self._scaled_to)

    def add_scores(self, source: Source, purpose: str, outputs: Iterable[Value]) -> None:
        self._own_strides[source.name] = source.stride
        self._define(source, purpose, outputs)

    def interpolated(self, source: Source, stride: int) -> Iterator[Value]:
        """Bilinear sums for a grid f times as fine, with weights that add up to (2 f)^2."""
        fields, factor = self[source], source.stride // stride
        if factor == 1:
            return (4 * ir.fetch(field).named("scores") for field in fields)
        is_worth_it = len(fields[0].ranges) == 1 and factor >= 4
        corners = corners_of(self._program, fields[0]) if is_worth_it else None
        return (_interpolated(field, corners, factor, self.grid(stride)) for field in fields)

    def _define(self, source: Source, purpose: str, outputs: Iterable[Value]) -> None:
        name, grid = f"{source.name}_by{source.stride}", self.grid(source.stride)
        self._fields[source] = [self._program.define(name, purpose, each, grid) for each in outputs]
        self._program.wholes.append(self._fields[source])

    def _recipe(self, source: Source) -> tuple[str, list[Value]]:
        name, stride = source
        if name == IMAGE:
            (finer,) = self[Source(IMAGE, stride // 2)]
            return "R, G, B and luma, each the mean of 2x2 finer cells", [_halved(finer)]
        if source.is_snapped:
            (guide,) = self[guide_at(stride)]
            read = source.unsnapped(self._own_strides[source.scores_name])
            fields = [_snapped(scores, guide, stride / read.stride) for scores in self[read]]
            return f"{read.name}, averaged over nearby cells of like colour", fields
        if stride > self._own_strides[name]:
            finer_fields = self[Source(name, stride // 2)]
            return f"{name}, blurred and halved", list(map(_coarsened, finer_fields))
        if stride < self._own_strides[name]:
            own = Source(name, self._own_strides[name])
            weight = (2 * own.stride // stride) ** 2
            means = ((weight // 2 + total) // weight for total in self.interpolated(own, stride))
            return f"{name}, interpolated", list(means)
        if name == COLOUR:
            (image,) = self[Source(IMAGE, 2)]
            return "luma, two chromaticities and the roughness of colour", [_colour(image)]
        if name in SHAPES:
            (image,) = self[Source(IMAGE, SHAPES[name])]
            return "specks, lone edges, how far edges agree, and colour's edges", [_shapes(image)]
        luma_stride, side = GRADIENTS[name]
        (image,) = self[Source(IMAGE, luma_stride)]
        return "contrast, two edge directions and fineness", [_gradients(image, side)]


def luma_of(colour: Value) -> Value:
    return ir.dot(colour, ir.constant(*_LUMA)) // 4


def corners_of(program: Program, scores: Field) -> Field:
    """For one score a cell. One fetch in place of four on a finer grid pays for this field."""
    four = ir.join(*(ir.fetch(scores, dx - 1, dy - 1) for dx, dy in BLOCK))
    side = scores.grid.width
    grid = Grid.every(side.stride or 1, (1, 1), side.scaled_to)
    return program.define("corners", "the four scores round a corner", four, grid)


def _interpolated(field: Field, packed: Field | None, factor: int, grid: Grid) -> Value:
    note = f"Interpolates {field.name} between the four cells round this one."
    phase = (ir.position(grid) + factor // 2) % factor
    weights = (2 * phase + 1).named("weights", note)
    if packed is None:
        cells = (ir.fetch(field, dx - 0.5, dy - 0.5) for dx, dy in BLOCK)
        corners = [cell.named(f"corner{number}") for number, cell in enumerate(cells)]
    else:
        corners = ir.fetch(packed, 0.5, 0.5).named("corners").lanes()
    return bilinear(corners, weights, 2 * factor)


def bilinear(corners: Sequence[Value], weights: Value, span: int) -> Value:
    """Mixes four cells in reading order, by the right and lower ones' weights out of `span`."""
    across, down = weights.lanes()
    top = mixed(corners[0], corners[1], across, span).named("top")
    bottom = mixed(corners[2], corners[3], across, span).named("bottom")
    return mixed(top, bottom, down, span).named("interpolated")


def mixed(first: Value, second: Value, weight: Value, span: int) -> Value:
    largest = span * max(first.range.high, second.range.high)
    return ir.within(span * first + weight * (second - first), Range(0, largest))


def _block(field: Field) -> list[Value]:
    return [ir.fetch(field, dx, dy).named(f"cell{dx}{dy}") for dx, dy in BLOCK]


def _halved(field: Field) -> Value:
    total = reduce(Value.__add__, _block(field)).named("total")
    if total.width == 4:
        return (2 + total) // 4
    return ir.join((2 + total) // 4, (8 + ir.dot(total, ir.constant(*_LUMA))) // 16)


def _colour(image: Field) -> Value:
    cells = [cell.pick(0, 1, 2) for cell in _block(image)]
    total = reduce(Value.__add__, cells).named("total")
    red, green, blue = total.lanes()
    reds = [(cell.pick(0) - cell.pick(1)).named(f"red{n}") for n, cell in enumerate(cells)]
    spread = ir.maximum(reduce(ir.maximum, reds) - reduce(ir.minimum, reds), 0).named("spread")
    luma = ir.dot(total, ir.constant(*_LUMA)).named("luma")
    warm = (red + green).named("warm")
    redness = ir.clamp(128 + 384 * (red - green) // (warm + 64), 0, 255).named("redness")
    yellow = 256 * (warm - 2 * blue) // (warm + 2 * blue + 128)
    yellowness = ir.clamp(128 + yellow, 0, 255).named("yellowness")
    roughness = _share(32 * spread, luma // 8 + 16, "roughness")
    return ir.join(luma // 16, redness, yellowness, roughness)


def _gradients(image: Field, side: int) -> Value:
    lumas: dict[tuple[int, int], Value] = {}

    def luma(x: int, y: int) -> Value:
        if (x, y) not in lumas:
            cell = ir.fetch(image, x, y)
            value = cell.pick(3) if cell.width == 4 else luma_of(cell)
            lumas[x, y] = value.named(f"luma{x + 1}{y + 1}")
        return lumas[x, y]

    terms: dict[str, Callable[[int, int], Value]] = {
        "across": lambda x, y: abs(luma(x + 1, y) - luma(x - 1, y)),
        "down": lambda x, y: abs(luma(x, y + 1) - luma(x, y - 1)),
        "falling": lambda x, y: abs(luma(x + 1, y + 1) - luma(x - 1, y - 1)),
        "rising": lambda x, y: abs(luma(x - 1, y + 1) - luma(x + 1, y - 1)),
        "laplacian": lambda x, y: abs(
            4 * luma(x, y) - luma(x - 1, y) - luma(x + 1, y) - luma(x, y - 1) - luma(x, y + 1)
        ),
        "light": luma,
    }
    # The definition's constants start the sums, or Mesa would keep every term until the last.
    sums = dict.fromkeys(terms, ir.constant(2)) | {"light": ir.constant(8 * side * side)}
    samples = range((4 - side) // 2, (4 + side) // 2)
    for y in samples:
        for x in samples:
            note = f"The differences across the sample at {x}, {y}."
            for name, term in terms.items():
                sums[name], note = (sums[name] + term(x, y)).named(name, note), ""

    edges = (sums["across"] + sums["down"]).named(
        "edges", "Each plane is one sum's share of two, out of 255."
    )
    return ir.join(
        _share(edges - 4, sums["light"] // 5, "contrast"),
        _share(sums["across"], sums["down"], "upright"),
        _share(sums["falling"], sums["rising"], "diagonal"),
        _share(sums["laplacian"], 2 * edges - 6, "fineness"),
    )


def _shapes(image: Field) -> Value:
    """Goes row by row, so that only three rows of cells are alive at once."""
    low, high, total = ir.constant(255), ir.constant(0), ir.constant(0)
    edges, upright, diagonal = ir.constant(0, 0), ir.constant(0), ir.constant(0)
    cells: dict[tuple[int, int], Value] = {}
    for y in range(6):
        for x in range(6):
            note = "" if x else f"Row {y} of the block and its ring: luma, and R - B."
            cell = ir.fetch(image, x - 1, y - 1).named("cell", note)
            cells[x, y] = ir.join(cell.pick(3), cell.pick(0) - cell.pick(2)).named(f"cell{x}{y}")
            luma = cells[x, y].pick(0)
            low, high = ir.minimum(low, luma).named("low"), ir.maximum(high, luma).named("high")
            total = (total + luma).named("total")
        for x in range(1, 5) if y >= 2 else ():
            note = f"The differences across the samples of row {y - 1}." if x == 1 else ""
            h = (cells[x + 1, y - 1] - cells[x - 1, y - 1]).named("across", note)
            v = (cells[x, y] - cells[x, y - 2]).named("down")
            edges = (edges + (abs(h) + abs(v))).named("edges")
            h, v = h.pick(0), v.pick(0)
            upright = (upright + (abs(h) - abs(v))).named("upright")
            diagonal = (diagonal + (abs(h + v) - abs(h - v))).named("diagonal")
    spread = Range(0, 36 * 255)
    above = ir.within(36 * high - total, spread).named("above", "The four shares.")
    below, (grey, tinted) = ir.within(total - 36 * low, spread).named("below"), edges.lanes()
    return ir.join(
        _share(above // 4 + 16, below // 4 + 16, "specks"),
        _share(8 * ir.within(high - low, BYTE), grey + 32, "lone_edge"),
        _share(2 * abs(upright) + 3 * abs(diagonal) // 2, grey + 64, "agreement"),
        _share(tinted, grey // 2 + 48, "colourful"),
    )


def _snapped(scores: Field, guide: Field, scale: float) -> Value:
    """`scale` is the length of one of the guide's cells, in those of the scores."""
    own = ir.fetch(guide, lanes=(0, 1, 2)).named("colour")
    total, weights = (SNAP_WEIGHT * ir.fetch(scores)).named("total"), ir.constant(SNAP_WEIGHT)
    for dy, dx in itertools.product((-SNAP_REACH, 0, SNAP_REACH), repeat=2):
        if dx or dy:
            apart = abs(ir.fetch(guide, dx, dy, (0, 1, 2)) - own)
            d = ir.dot(apart, ir.constant(1, 1, 1)).named("apart", f"The cell at {dx}, {dy}.")
            weight = ir.constant(SNAP_WEIGHT * SNAP_SOFTNESS) // (SNAP_SOFTNESS + d * d)
            weight = weight.named("weight")
            total = (total + weight * ir.fetch(scores, dx * scale, dy * scale)).named("total")
            weights = (weights + weight).named("weights")
    return ir.within(total // weights, BYTE)


def _coarsened(field: Field) -> Value:
    total = ir.constant(32)
    for dy, down in enumerate((1, 3, 3, 1), -1):
        for dx, across in enumerate((1, 3, 3, 1), -1):
            total = (total + across * down * ir.fetch(field, dx, dy)).named("total")
    return total // 64


def _share(part: Value, rest: Value, name: str) -> Value:
    limited = ir.minimum(part, SHARE_LIMIT).named("part")
    return ir.within(255 * limited // (limited + rest + 1), BYTE).named(name)
