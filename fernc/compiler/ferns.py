"""Ferns as the compiler sees them, whatever kind of model they come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fernc.compiler.ranges import Range
from fernc.compiler.sources import Tap
from fernc_runtime.manifest import Grid, Side

Shift = tuple[int, int]


class Term(NamedTuple):
    """A weighted sum of one tap's lanes."""

    tap: Tap
    weights: tuple[int, ...]


class Test(NamedTuple):
    """Passes where its one or two terms add up to more than the threshold."""

    terms: tuple[Term, ...]
    threshold: int = 0

    @property
    def taps(self) -> tuple[Tap, Tap]:
        return self.terms[0].tap, self.terms[-1].tap


@dataclass(frozen=True, eq=False)
class Fern:
    """`votes` has a row for each leaf. `number` is the fern's place in the model file."""

    number: int
    tests: tuple[Test, ...]
    votes: np.ndarray

    @property
    def taps(self) -> list[Tap]:
        return [term.tap for test in self.tests for term in test.terms]

    def moved(self, dx: int, dy: int) -> "Fern":
        def move(term: Term) -> Term:
            return term._replace(tap=term.tap._replace(dx=term.tap.dx + dx, dy=term.tap.dy + dy))

        tests = tuple(test._replace(terms=tuple(map(move, test.terms))) for test in self.tests)
        return replace(self, tests=tests)


@dataclass(frozen=True)
class Apron:
    """A grid widened so that it can be read at each of some shifts without leaving it."""

    grid: Grid
    left: int
    top: int

    @classmethod
    def around(cls, grid: Grid, shifts: Iterable[Shift]) -> "Apron":
        across, down = zip(*shifts, strict=True)
        width, height = (
            Side(side.fixed + max(steps) - min(steps), side.stride, side.scaled_to)
            for side, steps in zip(grid.sides, (across, down), strict=True)
        )
        return cls(Grid(width, height), min(across), min(down))

    def place(self, fern: Fern) -> Fern:
        return fern.moved(self.left, self.top)

    def cell(self, shift: Shift) -> Shift:
        return shift[0] - self.left, shift[1] - self.top


def vote_ranges(ferns: Sequence[Fern], bias: Sequence[int]) -> tuple[Range, ...]:
    """For each column, the range of the bias plus the ferns' votes."""
    lows, highs = (
        sum((extreme(fern.votes, axis=0) for fern in ferns), np.array(bias, np.int64))
        for extreme in (np.min, np.max)
    )
    return tuple(map(Range, lows.tolist(), highs.tolist()))


def describe(ferns: Sequence[Fern]) -> str:
    """For example "ferns 0-3, 7"."""
    numbers = np.sort([fern.number for fern in ferns])
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
    return f"ferns {listed}" if len(ferns) > 1 else f"fern {listed}"
