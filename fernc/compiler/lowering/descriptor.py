"""Lowers a box descriptor: the integral image, each keypoint's box means, its tests, its row."""

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.integral import box_sum, lower_integral
from fernc.compiler.lowering.lists import Listed, ListGrid, add_list, onward
from fernc.compiler.program import Program
from fernc.compiler.ranges import BYTE, Range
from fernc.compiler.sources import Field
from fernc.model.descriptor import (
    MAX_BOX,
    MAX_MEAN,
    MAX_SIZE,
    MIDDLE,
    SLOT_BYTES,
    SLOTS,
    TABLE_SHAPE,
    IntegerDescriptorModel,
    Projection,
    probes,
    slots_per_row,
)
from fernc_runtime.manifest import KEYPOINTS, RESULT

_KEYPOINTS = ListGrid(SLOTS, SLOT_BYTES // 4, TABLE_SHAPE[1])


def lower(program: Program, model: IntegerDescriptorModel) -> Field:
    means = _means(program, model.boxes, lower_integral(program))
    layout = _per_slot(len(model.tests) // 4)
    slot, part = layout.here()
    passed = _four_tests(program, model.tests, means, slot, part)
    if model.roots is not None:
        roots = _numbers(program, model.roots.reshape(-1, 4), part, "roots")
        output = MIDDLE + roots * (2 * passed - 1)
        return program.output(RESULT, "each test's signed root, plus 128", output, layout.grid)
    fours = program.define("passed", "each keypoint's tests, four a cell", passed, layout.grid)
    packed, layout = _packed((fours, layout))
    purpose = "each keypoint's tests, eight a byte"
    if model.projection is None:
        return program.output(RESULT, purpose, packed, layout.grid)
    eights = program.define("packed", purpose, packed, layout.grid)
    return _projected(program, model.projection, (eights, layout))


def _per_slot(parts: int) -> ListGrid:
    return ListGrid(SLOTS, parts, slots_per_row(parts) * parts)


def _numbers(program: Program, table: np.ndarray, row: Value, name: str) -> Value:
    return ir.lookup(program.table(table.astype(np.int32)), row).named(name)


def _means(program: Program, boxes: np.ndarray, integral: Field) -> Listed:
    table = program.page(KEYPOINTS, probes().view(">u2").astype(np.uint16))
    layout = _per_slot(len(boxes))
    slot, part = layout.here()
    start = _KEYPOINTS.start(slot, "keypoint")

    def pair(step: int) -> Value:
        return ir.gather(table, onward(start, step))

    frame, largest = ir.size(integral).named("frame"), 4 * MAX_SIZE
    place = ir.minimum(pair(0), 4 * frame - 4).named("place")
    a, b = ir.clamp(pair(1) - 2**15, -largest, largest).named("turn").named_lanes("a", "b")
    size = ir.minimum(pair(2).pick(0), largest).named("size")
    u, v, w = _numbers(program, boxes, part, "box").named_lanes("u", "v", "w")

    most = ir.minimum(ir.minimum(*frame.lanes()), MAX_BOX)
    side = ir.minimum(ir.maximum((size * w + 128) // 256, 1), most)
    side = side.named("side", "The box's side and its corner, in pixels and within the frame.")
    # Whole pixels are added apart, as the sum in 256ths would not be exact.
    turned = ir.join(a * u - b * v, b * u + a * v).named("turned")
    offset = ((64 * (place % 4) + turned - 128 * side) // 256).named("offset")
    corner = ir.maximum(ir.minimum(place // 4 + offset + 1, frame - side), 0).named("corner")
    high, low = box_sum(integral, corner, side)
    whole = ir.within(high // side, BYTE).named("whole", "Long division, a byte at a time.")
    rest = ir.within(high - side * whole, BYTE).named("rest")
    per_row = ir.within(256 * whole + (256 * rest + low) // side, Range(0, 255 * MAX_BOX))
    mean = ir.within(16 * per_row.named("per_row") // side, Range(0, MAX_MEAN)).named("mean")
    purpose = "each keypoint's box means, in sixteenths"
    return program.define("means", purpose, mean, layout.grid), layout


def _four_tests(
    program: Program, tests: np.ndarray, means: Listed, slot: Value, part: Value
) -> Value:
    start = means[1].start(slot, "means")

    def column(index: int, name: str) -> Value:
        return _numbers(program, tests[:, index].reshape(-1, 4), part, name)

    def means_of(index: int, name: str) -> Value:
        cells = (onward(start, box) for box in column(index, f"{name}_boxes").lanes())
        return ir.join(*(ir.gather(means[0], cell) for cell in cells)).named(name)

    lead = means_of(0, "first") - means_of(1, "second")
    return ir.positive(lead - column(2, "thresholds")).named("passed")


def _packed(fours: Listed) -> tuple[Value, ListGrid]:
    layout = _per_slot(fours[1].parts // 8)
    slot, part = layout.here()
    start = onward(fours[1].start(slot, "tests"), 8 * part).named("start")

    def nibble(step: int) -> Value:
        places = ir.constant(1, 2, 4, 8) * 16 ** (step % 2)
        return ir.dot(ir.gather(fours[0], onward(start, step)), places)

    eights = ((nibble(2 * n) + nibble(2 * n + 1)).named(f"byte{n}") for n in range(4))
    return ir.join(*eights), layout


def _projected(program: Program, projection: Projection, packed: Listed) -> Field:
    """A table has the sum of weights for every outcome of every four tests."""
    weights, length = projection.weights, len(projection.bias)
    outcomes = np.arange(16)[:, None] >> np.arange(4) & 1
    sums = (outcomes @ weights.reshape(-1, 4, length)).reshape(-1, length)
    table, table_layout = add_list(program, "weights", (sums + MIDDLE).astype(np.uint8))

    layout = _per_slot(length // 4)
    slot, part = layout.here()
    start = packed[1].start(slot, "tests")
    bias = projection.bias.reshape(-1, 4) - MIDDLE * len(weights) // 4
    totals = _numbers(program, bias, part, "totals")
    for step in range(packed[1].parts):
        texel = ir.gather(packed[0], onward(start, step)).named("bytes", f"Tests {32 * step} on.")
        nibbles = (texel % 16).named("lows").lanes(), (texel // 16).named("highs").lanes()
        for index in range(8):
            entry = nibbles[index % 2][index // 2] + 16 * (8 * step + index)
            cell = onward(table_layout.start(entry, "entry"), part)
            totals = (totals + ir.gather(table, cell)).named("totals")
    output = ir.clamp(MIDDLE + totals // projection.divisor, 0, 255)
    return program.output(RESULT, "the projected tests, plus 128", output, layout.grid)
