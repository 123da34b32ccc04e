"""Looks up ferns' votes and adds them up, within one step."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ferns import Fern, describe, vote_ranges
from fernc.compiler.ir import Value
from fernc.compiler.notes import PARAGRAPH
from fernc.compiler.program import Program
from fernc.compiler.sources import Field


class _Lane(NamedTuple):
    """The low (place 1) or the high (place 256) bytes of one column of votes."""

    column: int
    place: int
    start: int


def add_votes(
    program: Program,
    ferns: Sequence[Fern],
    leaves: Iterable[Value],
    bias: Sequence[int] | None = None,
    earlier: Field | None = None,
) -> Value:
    """Each column's total, on top of any `earlier` totals. Votes are read four bytes at a time.

    A sum starts from its bias. Mesa moves a constant at the end of a sum to its front, and in doing
    so keeps every vote in a register until the last one arrives.
    """
    peaks = np.max([fern.votes.max(axis=0) for fern in ferns], axis=0)
    bias = bias or [0] * len(peaks)
    lanes = [
        _Lane(column, place, bias[column] if place == 1 else 0)
        for column, peak in enumerate(peaks)
        for place in (1, 256)
        if peak >= place
    ]
    sums = _sum_lanes(program, ferns, list(leaves) if len(lanes) > 4 else leaves, lanes)
    totals = []
    for column, (peak, span) in enumerate(zip(peaks, vote_ranges(ferns, bias), strict=True)):
        total = next(sums) if peak else ir.constant(bias[column])
        if peak > 255:
            total = ir.within(total + 256 * next(sums), span)
        totals.append(total + ir.fetch(earlier, lanes=[column]) if earlier else total)
    return ir.join(*totals)


def _sum_lanes(
    program: Program, ferns: Sequence[Fern], leaves: Iterable[Value], lanes: list[_Lane]
) -> Iterator[Value]:
    for first in range(0, len(lanes), 4):
        chosen = lanes[first : first + 4]
        name = "votes" if len(lanes) <= 4 else f"votes{first // 4}"
        total = ir.constant(*(lane.start for lane in chosen))
        for turn, (fern, leaf) in enumerate(zip(ferns, leaves, strict=True)):
            paragraph = [] if turn % PARAGRAPH else ferns[turn : turn + PARAGRAPH]
            note = f"Adds the votes of {describe(paragraph)}." if paragraph else ""
            columns = [fern.votes[:, lane.column] // lane.place % 256 for lane in chosen]
            table = program.table(np.stack(columns, axis=1).astype(np.uint8))
            total = (total + ir.lookup(table, leaf)).named(name, note)
        yield from total.lanes()
