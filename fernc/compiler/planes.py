"""Lowers the planes that `model.planes` defines. A source gets its passes when first read."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from fernc.compiler import ir
from fernc.compiler.ir import Stack, Surface, Tap, Value
from fernc.compiler.program import Program
from fernc.model.planes import COLOUR, FINEST, GRADIENTS, IMAGE, SHARE_LIMIT, Source
from fernc_runtime.manifest import FRAME, Grid

_BLOCK = [(0, 0), (1, 0), (0, 1), (1, 1)]
_LUMA = (1, 2, 1)


class Sources:
    """Each source's surfaces: one, or for scores one for every four classes."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._surfaces = {Source(IMAGE, 1): [program.image]}
        self._own_strides = dict(FINEST)
        self._stacks: dict[int, Stack] = {}

    def __getitem__(self, source: Source) -> list[Surface]:
        if source not in self._surfaces:
            purpose, outputs = self._recipe(source)
            self._surfaces[source] = [self._draw(source, purpose, output) for output in outputs]
        return self._surfaces[source]

    def add_scores(self, source: Source, purpose: str, outputs: Iterable[Value]) -> None:
        self._own_strides[source.name] = source.stride
        self._surfaces[source] = [self._draw(source, purpose, output) for output in outputs]

    def here(self, source: Source) -> Iterator[Value]:
        """Scores for the cell being drawn, interpolated on the spot if no pass has stored them."""
        own = self._own_strides[source.name]
        if source.stride >= own or source in self._surfaces:
            return (ir.fetch(Tap(surface)).named("start") for surface in self[source])
        factor = own // source.stride
        weight = (2 * factor) ** 2
        sums = self.interpolated(Source(source.name, own), factor)
        return (ir.clamp((weight // 2 + total) // weight, 0, 255).named("start") for total in sums)

    def interpolated(self, source: Source, factor: int) -> Iterator[Value]:
        """Bilinear sums for a grid `factor` times as fine, with weights adding to (2 factor)^2."""
        surfaces = self[source]
        if factor == 1:
            return (4 * cell for cell in self.here(source))
        packed = None
        if len(surfaces[0].channels) == 1 and factor >= 4:
            # One fetch in place of four at the fine grid pays for a pass at the coarse one.
            corners = ir.join(*(ir.fetch(Tap(surfaces[0], dx - 1, dy - 1)) for dx, dy in _BLOCK))
            grid = Grid((source.stride, source.stride), (1, 1))
            packed = self._program.draw("corners", "the four scores round a corner", corners, grid)
        return (_bilinear(surface, packed, factor) for surface in surfaces)

    def _draw(self, source: Source, purpose: str, output: Value) -> Surface:
        name, stride = source
        grid = Grid((stride, stride))
        if source.stage is not None:
            return self._program.draw(f"{name}_by{stride}", purpose, output, grid)
        # Changing the target costs more than a small pass does, so a stride's features share one.
        stack = self._stacks.setdefault(stride, Stack(f"planes_by{stride}", grid))
        return self._program.draw(f"{name}_by{stride}", purpose, output, stack)

    def put_features_first(self) -> None:
        """Brings each stack's passes together. Features depend only on finer features."""
        turns = {stack: stride for stride, stack in self._stacks.items()}
        self._program.routines[FRAME].sort(key=lambda each: turns.get(each.target.stack, math.inf))

    def _recipe(self, source: Source) -> tuple[str, list[Value]]:
        name, stride = source
        if name == IMAGE:
            (finer,) = self[Source(IMAGE, stride // 2)]
            return "R, G, B and luma, each the mean of 2x2 finer cells", [_halved(finer)]
        if stride > self._own_strides[name]:
            finer_surfaces = self[Source(name, stride // 2)]
            return f"{name}, blurred and halved", list(map(_coarsened, finer_surfaces))
        if stride < self._own_strides[name]:
            return f"{name}, interpolated", list(self.here(source))
        if name == COLOUR:
            (image,) = self[Source(IMAGE, 2)]
            return "luma, two chromaticities and the roughness of colour", [_colour(image)]
        luma_stride, side = GRADIENTS[name]
        (image,) = self[Source(IMAGE, luma_stride)]
        return "contrast, two edge directions and fineness", [_gradients(image, side)]


def luma_of(colour: Value) -> Value:
    return ir.dot(colour, ir.constant(*_LUMA)) // 4


def _bilinear(surface: Surface, packed: Surface | None, factor: int) -> Value:
    if packed is None:
        taps = (Tap(surface, dx - 0.5, dy - 0.5) for dx, dy in _BLOCK)
        corners = [ir.fetch(tap).named(f"corner{number}") for number, tap in enumerate(taps)]
    else:
        corners = ir.fetch(Tap(packed, 0.5, 0.5)).named("corners").lanes()
    across, down = (2 * ir.phase(factor, factor // 2) + 1).named("weights").lanes()

    def mix(first: Value, second: Value, weight: Value, name: str) -> Value:
        mixed = 2 * factor * first + weight * (second - first)
        largest = 2 * factor * max(first.range.high, second.range.high)
        return ir.within(mixed, ir.Range(0, largest)).named(name)

    top = mix(corners[0], corners[1], across, "top")
    bottom = mix(corners[2], corners[3], across, "bottom")
    return mix(top, bottom, down, "interpolated")


def _block(surface: Surface) -> list[Value]:
    return [ir.fetch(Tap(surface, dx, dy)).named(f"cell{dx}{dy}") for dx, dy in _BLOCK]


def _halved(surface: Surface) -> Value:
    total = reduce(Value.__add__, _block(surface)).named("total")
    if total.width == 4:
        return (2 + total) // 4
    return ir.join((2 + total) // 4, (8 + ir.dot(total, ir.constant(*_LUMA))) // 16)


def _colour(image: Surface) -> Value:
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


def _gradients(image: Surface, side: int) -> Value:
    lumas: dict[tuple[int, int], Value] = {}

    def luma(x: int, y: int) -> Value:
        if (x, y) not in lumas:
            cell = ir.fetch(Tap(image, x, y))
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
    # The definition's constants start the sums, for the reason that `add_votes` gives.
    sums = dict.fromkeys(terms, ir.constant(2)) | {"light": ir.constant(8 * side * side)}
    samples = range((4 - side) // 2, (4 + side) // 2)
    for y in samples:
        for x in samples:
            for name, term in terms.items():
                sums[name] = (sums[name] + term(x, y)).named(name)

    edges = (sums["across"] + sums["down"]).named("edges")
    return ir.join(
        _share(edges - 4, sums["light"] // 5, "contrast"),
        _share(sums["across"], sums["down"], "upright"),
        _share(sums["falling"], sums["rising"], "diagonal"),
        _share(sums["laplacian"], 2 * edges - 6, "fineness"),
    )


def _coarsened(surface: Surface) -> Value:
    total = ir.constant(32)
    for dy, down in enumerate((1, 3, 3, 1), -1):
        for dx, across in enumerate((1, 3, 3, 1), -1):
            total = (total + across * down * ir.fetch(Tap(surface, dx, dy))).named("total")
    return total // 64


def _share(part: Value, rest: Value, name: str) -> Value:
    limited = ir.minimum(part, SHARE_LIMIT).named("part")
    return ir.within(255 * limited // (limited + rest + 1), ir.BYTE).named(name)
