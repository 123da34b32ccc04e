"""Lowers keypoint ferns: from each slot's patch to its tests, its best class and its record."""

from functools import reduce

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ir import Surface, Tap, Value
from fernc.compiler.lists import (
    Listed,
    ListGrid,
    Pacer,
    add_table,
    high_and_low,
    lane_of,
    one_of,
    onward,
    power_of_two,
    two_bytes,
    word,
    words,
)
from fernc.compiler.patches import EACH_SLOT, PATCHES, Patches, level_of, lower_patches
from fernc.compiler.program import Program
from fernc.model.corners import SLOTS, UNIT
from fernc.model.keypoints import RESULT_WIDTH, SHAPE_DIVISOR, Keypoints, Likelihoods, Shortlist
from fernc_runtime.manifest import KEYPOINTS, RESULT

_LIST_WIDTH = 1024
_CANDIDATES_PER_PASS = 32


def lower(program: Program, model: Keypoints) -> Surface:
    patches = lower_patches(program)
    passed = _tests(program, model, patches)
    leaves = _leaves(program, model, passed)
    if isinstance(model.classifier, Shortlist):
        candidates = _shortlisted(program, model.classifier, _packed(program, passed), leaves)
    else:
        candidates = _best_of_fours(program, model.classifier, leaves)
    while candidates[1].parts > 1:
        candidates = _best(program, candidates)
    result = _records(program, model, patches, candidates)
    _list_keypoints(program, patches)
    return result


def _per_slot(parts: int) -> ListGrid:
    return ListGrid(SLOTS, power_of_two(parts), _LIST_WIDTH)


def _tests(program: Program, model: Keypoints, patches: Patches) -> Listed:
    layout = _per_slot(len(model.tests) // 4)
    slot, part = layout.here()
    start = PATCHES.start(slot, "patch")

    def samples(side: int, name: str) -> Value:
        table = np.resize(model.tests[:, side], (layout.parts, 4))
        numbers = program.atlas.place(table, "tests").read(part).named(f"{name}_numbers")
        texels = (ir.gather(patches.samples, onward(start, n // 4)) for n in numbers.lanes())
        return ir.join(
            *(
                lane_of(t, n % 4).named(f"{name}{i}")
                for i, (t, n) in enumerate(zip(texels, numbers.lanes(), strict=True))
            )
        )

    first = samples(0, "first")
    output = ir.positive(samples(1, "second") - first)
    return program.draw("passed", "each keypoint's tests, four a cell", output, layout.grid), layout


def _leaves(program: Program, model: Keypoints, passed: Listed) -> Listed:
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
    output = ir.join(leaf // 65536, leaf // 256 % 256, leaf % 256)
    return program.draw("leaves", "each keypoint's leaf of each fern", output, layout.grid), layout


def _leaf(texel: Value, depth: int) -> Value:
    leaf = ir.dot(texel, ir.constant(65536, 256, 1))
    return ir.within(leaf, ir.Range(0, 2**depth - 1)).named("leaf")


def _in_fern(layout: ListGrid, fern: Value, item: Value, items: int) -> Value:
    """The cell of one of a fern's `items`, without their product, which a float may not hold."""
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
    return program.draw("packed", purpose, reduce(Value.__add__, bits), layout.grid), layout


def _shortlisted(program: Program, classifier: Shortlist, packed: Listed, leaves: Listed) -> Listed:
    ferns, depth = classifier.size
    slot, part = leaves[1].here()
    leaf = _leaf(ir.fetch(Tap(leaves[0])), depth)
    named, layout = add_table(program, "named", two_bytes(classifier.leaves.reshape(-1, 2)))
    both = ir.gather(
        named, _in_fern(layout, ir.minimum(part, ferns - 1), leaf // 2, 2**depth // 2)
    ).named("both")
    point = lane_of(words(both), leaf % 2).named("point")

    biases, layout = add_table(
        program, "biases", two_bytes(classifier.bias.astype(np.int32) + 2**15)
    )
    score = (word(ir.gather(biases, layout.start(point, "bias"))) - 2**15).named("score")
    weights, layout = add_table(program, "weights", classifier.weights.astype(np.int16) + 128)
    weights_at, tests_at = layout.start(point, "weights"), packed[1].start(slot, "tests")
    pacer = Pacer(program)
    for step in range(classifier.weights.shape[1] // 4):
        if step % 8 == 0:
            rest = pacer.gather(packed[0], onward(tests_at, step // 8)).named("rest")
        higher = (rest // 2).named("rest")
        bits, rest = ir.within(rest - 2 * higher, ir.Range(0, 1)), higher
        four = pacer.gather(weights, onward(weights_at, step)) - 128
        score = (score + ir.dot(four, bits)).named("score")
        pacer.after(score)
    output = ir.join(*high_and_low(point), *high_and_low(ir.clamp(score, 0, 65535).named("score")))
    purpose = "the class that each fern names, and that class's score"
    return program.draw("candidates", purpose, output, leaves[1].grid), leaves[1]


def _best_of_fours(program: Program, classifier: Likelihoods, leaves: Listed) -> Listed:
    ferns, depth = classifier.size
    tables, table_layout = add_table(
        program, "atlas", classifier.tables.reshape(ferns << depth, -1), 4096
    )
    layout = _per_slot(table_layout.parts)
    slot, part = layout.here()
    start, pacer, totals = leaves[1].start(slot, "leaves"), Pacer(program), ir.constant(0)
    for fern in range(ferns):
        leaf = _leaf(pacer.gather(leaves[0], onward(start, fern)), depth)
        cell = _in_fern(table_layout, ir.constant(fern), leaf, 2**depth)
        totals = (totals + pacer.gather(tables, onward(cell, part))).named("totals")
        pacer.after(totals)
    ranks = (4 * totals + ir.constant(3, 2, 1, 0)).named("ranks")
    best = reduce(ir.maximum, ranks.lanes()).named("best")
    point, score = (4 * part + 3 - best % 4).named("point"), (best // 4).named("score")
    output = ir.join(*high_and_low(point), *high_and_low(score))
    return program.draw(
        "candidates", "the best of every four classes, and its score", output, layout.grid
    ), layout


def _best(program: Program, candidates: Listed) -> Listed:
    source, listed = candidates
    count = min(listed.parts, _CANDIDATES_PER_PASS)
    layout = EACH_SLOT if count == listed.parts else _per_slot(listed.parts // count)
    slot, part = layout.here()
    start = onward(listed.start(slot, "candidates"), count * part).named("start")
    pacer, best = Pacer(program), ir.constant(0)
    for step in range(count):
        score = word(pacer.gather(source, onward(start, step)), 2)
        best = ir.maximum(best, count * score + (count - 1 - step)).named("best")
        pacer.after(best)
    winner = ir.gather(source, onward(start, count - 1 - best % count))
    return program.draw(
        "best", f"the first best of {count} candidates", winner, layout.grid
    ), layout


def _records(program: Program, model: Keypoints, patches: Patches, best: Listed) -> Surface:
    layout = ListGrid(SLOTS, 4, RESULT_WIDTH)
    slot, part = layout.here()
    cell = EACH_SLOT.start(slot, "slot")
    position = ir.gather(patches.positions, cell).named("position")
    cos, sin = (ir.gather(patches.directions, cell) - UNIT).named("direction").lanes()
    match = ir.gather(best[0], best[1].start(slot, "match")).named("match")

    view, place, shapes, exponent = np.split(model.points, [1, 3, 7], axis=1)
    items = np.hstack([two_bytes(place), shapes + 128, view, 4 * exponent])
    points, points_layout = add_table(program, "points", items)
    start = points_layout.start(word(match), "point")
    target, shape, rest = (ir.gather(points, onward(start, step)) for step in range(3))
    shape, rest = (shape - 128).named("shape"), rest.named("rest")
    upper, lower = shape.pick(0, 1), shape.pick(2, 3)
    turned = ir.join(cos * upper - sin * lower, sin * upper + cos * lower) // SHAPE_DIVISOR
    last = ir.join(match.pick(2, 3), rest.pick(0), ir.minimum(rest.pick(1) + level_of(slot), 255))

    record = one_of([position, target, ir.clamp(128 + turned, 0, 255), last], part)
    found = ir.positive(word(position)) * ir.positive(SLOTS - slot)
    purpose = "each match as four cells: in the frame, on the target, its shape, and its score"
    return program.draw(RESULT, purpose, found * record, layout.grid)


def _list_keypoints(program: Program, patches: Patches) -> None:
    layout = ListGrid(SLOTS, 2, RESULT_WIDTH)
    slot, part = layout.here()
    cell = EACH_SLOT.start(slot, "slot")
    position = ir.gather(patches.positions, cell).named("position")
    pose = ir.join(ir.gather(patches.directions, cell), level_of(slot), 0)
    found = ir.positive(word(position)) * ir.positive(SLOTS - slot)
    purpose = "each keypoint as two cells: its position, then its direction and level"
    output = found * one_of([position, pose], part)
    program.draw(KEYPOINTS, purpose, output, layout.grid, routine=KEYPOINTS)
