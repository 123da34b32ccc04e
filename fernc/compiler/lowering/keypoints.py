"""Lowers keypoint ferns: from each slot's patch to its tests, its best class and its record."""

from functools import cache, reduce
from itertools import chain

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Value
from fernc.compiler.lowering.glances import lower_glances
from fernc.compiler.lowering.lists import Listed, ListGrid, add_list, onward, power_of_two
from fernc.compiler.lowering.patches import EACH_SLOT, PATCHES, Patches, level_of, lower_patches
from fernc.compiler.notes import heading
from fernc.compiler.program import Program
from fernc.compiler.ranges import Range
from fernc.compiler.sources import Field
from fernc.model.corners import SLOTS, UNIT
from fernc.model.keypoints import (
    CODED_BYTES,
    RESULT_WIDTH,
    SHAPE_DIVISOR,
    Codes,
    IntegerKeypointModel,
    Likelihoods,
    Shortlist,
)
from fernc_runtime.manifest import KEYPOINTS, RESULT

_LIST_WIDTH = 1024
_CANDIDATES_AT_ONCE = 32


def lower(program: Program, model: IntegerKeypointModel) -> Field:
    patches = lower_patches(program, may_reduce=bool(model.pictures))
    if isinstance(model.classifier, Codes):
        result = _coded(program, model, patches)
    else:
        result = _classified(program, model, model.classifier, patches)
    _list_keypoints(program, patches)
    if model.pictures:
        lower_glances(program, result)
    return result


def _coded(program: Program, model: IntegerKeypointModel, patches: Patches) -> Field:
    layout = ListGrid(SLOTS, CODED_BYTES // 4, RESULT_WIDTH)
    codes = [_code_cell(program, model, patches, first) for first in range(0, len(model.tests), 32)]
    slot, part = layout.here()
    found, cells = _keypoint_cells(patches, slot)
    at = EACH_SLOT.start(slot, "code")
    record = ir.choose(part, chain(cells, (ir.gather(code, at) for code in codes)), "record")
    purpose = "each keypoint as eight cells: its position, its direction and level, and its tests"
    return program.output(RESULT, purpose, ir.select(found, record, 0), layout.grid)


def _code_cell(
    program: Program, model: IntegerKeypointModel, patches: Patches, first: int
) -> Field:
    """Tests are made in the order of their samples, so that few fetches are held at once."""
    start = PATCHES.start(EACH_SLOT.here()[0], "patch")

    @cache
    def four(cell: int) -> Value:
        return ir.gather(patches.samples, onward(start, cell)).named(f"samples{4 * cell}")

    totals = [ir.constant(0)] * 4
    tests = model.tests[first : first + 32].tolist()
    for turn, test in enumerate(sorted(range(32), key=lambda test: max(tests[test]))):
        darker, lighter = (four(sample // 4).pick(sample % 4) for sample in tests[test])
        byte, bit = divmod(test, 8)
        total = totals[byte] + 2**bit * ir.positive(lighter - darker)
        note = heading("Tests {}, in the order of their later sample.", turn, 32)
        totals[byte] = total.named(f"byte{byte}", note)
    purpose = f"each keypoint's tests {first} to {first + 31}, eight a byte"
    return program.define(f"code{first // 32}", purpose, ir.join(*totals), EACH_SLOT.grid)


def _classified(
    program: Program,
    model: IntegerKeypointModel,
    classifier: Shortlist | Likelihoods,
    patches: Patches,
) -> Field:
    passed = _tests(program, model, patches)
    leaves = _leaves(program, model, passed)
    if isinstance(classifier, Shortlist):
        candidates = _shortlisted(program, classifier, _packed(program, passed), leaves)
    else:
        candidates = _best_of_fours(program, classifier, leaves)
    while candidates[1].parts > 1:
        candidates = _best(program, candidates)
    return _records(program, model, patches, candidates)


def _per_slot(parts: int) -> ListGrid:
    return ListGrid(SLOTS, power_of_two(parts), _LIST_WIDTH)


def _tests(program: Program, model: IntegerKeypointModel, patches: Patches) -> Listed:
    layout = _per_slot(len(model.tests) // 4)
    slot, part = layout.here()
    start = PATCHES.start(slot, "patch")

    def sample(number: Value, name: str) -> Value:
        four = ir.gather(patches.samples, onward(start, number // 4)).named("four")
        return ir.choose((number % 4).named("lane"), four.lanes(), name)

    def samples(side: int, name: str) -> Value:
        table = np.resize(model.tests[:, side], (layout.parts, 4)).astype(np.uint8)
        numbers = ir.lookup(program.table(table, "tests"), part)
        numbers = numbers.named("numbers", f"The {name} sample of each of four tests.")
        return ir.join(*(sample(n, f"{name}{i}") for i, n in enumerate(numbers.lanes())))

    first = samples(0, "first")
    output = ir.positive(samples(1, "second") - first)
    return program.define(
        "passed", "each keypoint's tests, four a cell", output, layout.grid
    ), layout


def _leaves(program: Program, model: IntegerKeypointModel, passed: Listed) -> Listed:
    (ferns, depth), tests = model.classifier.size, len(model.tests)
    layout = _per_slot(ferns)
    slot, part = layout.here()
    start = passed[1].start(slot, "tests")
    first = (2 * (ir.minimum(part, ferns - 1) * (tests // 8) // ferns)).named("first")
    leaf = ir.constant(0)
    for done in range(0, depth, 4):
        places = [2**bit for bit in range(done, min(done + 4, depth))]
        bits = ir.gather(passed[0], onward(start, (first + done // 4) % (tests // 4)))
        leaf = (leaf + ir.dot(bits.pick(*range(len(places))), ir.constant(*places))).named("leaf")
    return program.define("leaves", "each keypoint's leaf of each fern", leaf, layout.grid), layout


def _in_fern(layout: ListGrid, fern: Value, item: Value, items: int) -> Value:
    """The cell of one of a fern's `items`, without their product, which may be too large."""
    per_row = layout.width // layout.parts
    if items < per_row:
        return layout.start(items * fern + item, "entry")
    return layout.start(item, "entry") + ir.join(0, items // per_row * fern)


def _packed(program: Program, passed: Listed) -> Listed:
    """Scoring reads every test once for each fern, so it pays to fetch 32 at a time."""
    layout = _per_slot(passed[1].parts // 8)
    slot, part = layout.here()
    start = onward(passed[1].start(slot, "tests"), 8 * part).named("start")
    bits = (2**bit * ir.gather(passed[0], onward(start, bit)) for bit in range(8))
    purpose = "each keypoint's tests, eight a byte"
    return program.define("packed", purpose, reduce(Value.__add__, bits), layout.grid), layout


def _shortlisted(program: Program, classifier: Shortlist, packed: Listed, leaves: Listed) -> Listed:
    ferns, depth = classifier.size
    slot, part = leaves[1].here()
    leaf = ir.fetch(leaves[0]).named("leaf")
    named, layout = add_list(program, "named", classifier.leaves.reshape(-1, 2))
    cell = _in_fern(layout, ir.minimum(part, ferns - 1), leaf // 2, 2**depth // 2)
    even, odd = ir.gather(named, cell.named("at")).named("both").lanes()
    point = ir.select(leaf % 2, odd, even).named("point", "The class that this fern's leaf names.")

    biases, layout = add_list(program, "biases", classifier.bias[:, None])
    score = ir.gather(biases, layout.start(point, "bias")).named("score")
    weights, layout = add_list(program, "weights", classifier.weights)
    weights_at, tests_at = layout.start(point, "weights"), packed[1].start(slot, "tests")
    for step in range(classifier.weights.shape[1] // 4):
        if step % 8 == 0:
            rest = ir.gather(packed[0], onward(tests_at, step // 8))
            rest = rest.named("rest", f"The weights of tests {4 * step} on, a bit at a time.")
        higher = (rest // 2).named("rest")
        bits, rest = ir.within(rest - 2 * higher, Range(0, 1)), higher
        four = ir.gather(weights, onward(weights_at, step))
        score = (score + ir.dot(four, bits)).named("score")
    output = ir.join(point, ir.clamp(score, 0, 65535).named("score"))
    purpose = "the class that each fern names, and that class's score"
    return program.define("candidates", purpose, output, leaves[1].grid), leaves[1]


def _best_of_fours(program: Program, classifier: Likelihoods, leaves: Listed) -> Listed:
    ferns, depth = classifier.size
    tables, table_layout = add_list(
        program, "atlas", classifier.tables.reshape(ferns << depth, -1), 4096
    )
    layout = _per_slot(table_layout.parts)
    slot, part = layout.here()
    start, totals = leaves[1].start(slot, "leaves"), ir.constant(0)
    for fern in range(ferns):
        leaf = ir.gather(leaves[0], onward(start, fern)).named("leaf", f"Fern {fern}.")
        cell = _in_fern(table_layout, ir.constant(fern), leaf, 2**depth)
        totals = (totals + ir.gather(tables, onward(cell, part))).named("totals")
    ranks = (4 * totals + ir.constant(3, 2, 1, 0)).named("ranks")
    best = reduce(ir.maximum, ranks.lanes()).named("best")
    point, score = (4 * part + 3 - best % 4).named("point"), (best // 4).named("score")
    purpose = "the best of every four classes, and its score"
    return program.define("candidates", purpose, ir.join(point, score), layout.grid), layout


def _best(program: Program, candidates: Listed) -> Listed:
    source, listed = candidates
    count = min(listed.parts, _CANDIDATES_AT_ONCE)
    layout = EACH_SLOT if count == listed.parts else _per_slot(listed.parts // count)
    slot, part = layout.here()
    start = onward(listed.start(slot, "candidates"), count * part).named("start")
    best = ir.constant(0)
    for step in range(count):
        note = heading("Candidates {}. The earlier wins a tie.", step, count)
        score = ir.gather(source, onward(start, step)).pick(1).named("score", note)
        best = ir.maximum(best, count * score + (count - 1 - step)).named("best")
    winner = ir.gather(source, onward(start, count - 1 - best % count)).named("winner")
    purpose = f"the first best of {count} candidates"
    return program.define("best", purpose, winner, layout.grid), layout


def _records(
    program: Program, model: IntegerKeypointModel, patches: Patches, best: Listed
) -> Field:
    layout = ListGrid(SLOTS, 4, RESULT_WIDTH)
    slot, part = layout.here()
    found, position, direction = patches.keypoint(slot)
    point, score = (
        ir.gather(best[0], best[1].start(slot, "match"))
        .named("match")
        .named_lanes("point", "score")
    )

    view, place, shapes, exponent = np.split(model.points, [1, 3, 7], axis=1)
    items = np.hstack([place.astype(">u2").view(np.uint8), shapes + 128, view, 4 * exponent])
    points, points_layout = add_list(program, "points", items.astype(np.uint8))
    start = points_layout.start(point, "point")
    on_target, shape, rest = (ir.gather(points, onward(start, step)) for step in range(3))
    shape, rest = (
        (shape - 128).named("shape", "The class's shape, turned with the keypoint."),
        rest.named("rest"),
    )
    cos, sin = direction.named_lanes("cosine", "sine")
    upper, lower = shape.pick(0, 1).named("upper_row"), shape.pick(2, 3).named("lower_row")
    turned = ir.join(cos * upper - sin * lower, sin * upper + cos * lower).named("turned")
    scale = ir.minimum(rest.pick(1) + level_of(slot), 255).named("scale")

    cells = [
        _high_and_low(*position.lanes()),
        on_target,
        ir.clamp(128 + turned // SHAPE_DIVISOR, 0, 255).named("turned"),
        ir.join(_high_and_low(score), rest.pick(0), scale).named("last"),
    ]
    output = ir.select(found, ir.choose(part, cells, "record"), 0)
    purpose = "each match as four cells: in the frame, on the target, its shape, and its score"
    return program.output(RESULT, purpose, output, layout.grid)


def _list_keypoints(program: Program, patches: Patches) -> None:
    layout = ListGrid(SLOTS, 2, RESULT_WIDTH)
    slot, part = layout.here()
    found, cells = _keypoint_cells(patches, slot)
    output = ir.select(found, ir.choose(part, cells, "record"), 0)
    purpose = "each keypoint as two cells: its position, then its direction and level"
    program.output(KEYPOINTS, purpose, output, layout.grid, routine=KEYPOINTS)


def _keypoint_cells(patches: Patches, slot: Value) -> tuple[Value, list[Value]]:
    found, position, direction = patches.keypoint(slot)
    return found, [_high_and_low(*position.lanes()), ir.join(direction + UNIT, level_of(slot), 0)]


def _high_and_low(*numbers: Value) -> Value:
    """The result's layout for numbers of 16 bits."""
    return ir.join(*(byte for number in numbers for byte in (number // 256, number % 256)))
