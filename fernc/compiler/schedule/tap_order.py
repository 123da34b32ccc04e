"""Chooses which ferns share a pass, and the order of a pass's fetches.

Taps are the nodes of a graph and tests are its edges. A fern's bits can be added in any order, so
a test is finished as soon as its second tap arrives. Until then the first tap occupies registers:
all its channels, or one projection for each waiting test if that is fewer. A good order keeps that
total low, and a good partition fetches few taps in more than one pass.
"""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

Node = TypeVar("Node", bound=Hashable)

WALKS = 80
# Further walks never bring a peak down by this factor.
HOPELESS = 1.7


@dataclass(frozen=True)
class TapOrder(Generic[Node]):
    taps: list[Node]
    peak_registers: int


def order_taps(
    tests: Sequence[tuple[Node, Node]], channels: int, enough: int = 0
) -> TapOrder[Node]:
    """The best of several greedy walks, or the first that needs at most `enough` registers."""
    taps = list(dict.fromkeys(tap for pair in tests for tap in pair))
    number = {tap: index for index, tap in enumerate(taps)}
    links: list[dict[int, int]] = [defaultdict(int) for _ in taps]
    for first, second in tests:
        if first != second:
            links[number[first]][number[second]] += 1
            links[number[second]][number[first]] += 1

    chance = random.Random(0)
    best = _walk(links, channels, [float(sum(link.values())) for link in links])
    for _ in range(WALKS):
        if best[0] <= enough or best[0] > HOPELESS * enough > 0:
            break
        # Mostly retrace the best walk, forwards or backwards, with some taps out of their turn.
        direction, jitter = chance.choice((1, -1)), len(taps) * chance.random() / 2
        preference = [0.0] * len(taps)
        for turn, tap in enumerate(best[2]):
            preference[tap] = direction * turn + jitter * chance.random()
        best = min(best, _walk(links, channels, preference))
    return TapOrder([taps[index] for index in best[2]], best[0])


def _walk(
    links: list[dict[int, int]], channels: int, preference: list[float]
) -> tuple[int, int, list[int]]:
    """Fetches next, each time, the neighbouring tap that leaves the fewest registers in use.

    Returns the peak, a measure of how long it stays near the peak, and the order.
    """
    waiting = [sum(link.values()) for link in links]
    fetched = [False] * len(links)
    starts = iter(sorted(range(len(links)), key=preference.__getitem__))

    def growth(tap: int) -> tuple[int, float]:
        change = min(waiting[tap], channels)
        for other, count in links[tap].items():
            if fetched[other]:
                change += min(waiting[other] - count, channels)
                change -= min(waiting[other], channels)
        return change, preference[tap]

    order: list[int] = []
    frontier: set[int] = set()
    live = [0]
    while len(order) < len(links):
        tap = min(frontier, key=growth) if frontier else next(t for t in starts if not fetched[t])
        live.append(live[-1] + growth(tap)[0])
        order.append(tap)
        fetched[tap] = True
        frontier.discard(tap)
        for other, count in links[tap].items():
            waiting[other] -= count
            if not fetched[other]:
                frontier.add(other)
    return max(live), sum(count**4 for count in live), order


def partition(taps_of_ferns: Sequence[Sequence[Node]], parts: int) -> list[list[int]]:
    """Splits ferns into near-equal groups, swapping pairs while that saves fetches."""
    number: dict[Node, int] = {}
    columns = [[number.setdefault(tap, len(number)) for tap in taps] for taps in taps_of_ferns]
    uses = np.zeros((len(columns), len(number)), np.float32)
    for fern, fern_columns in enumerate(columns):
        uses[fern, fern_columns] = 1

    groups = np.array_split(np.arange(len(uses)), parts)
    # Neighbours at growing distances, so that the work grows slowly with the number of passes.
    for distance in (1, 2, 3, 1):
        for left, right in zip(groups, groups[distance:], strict=False):
            while _swap_best_pair(uses, left, right):
                pass
    return [sorted(group.tolist()) for group in groups]


def _swap_best_pair(uses: np.ndarray, left: np.ndarray, right: np.ndarray) -> bool:
    def taps_after_swap(leaving: np.ndarray, arriving: np.ndarray) -> np.ndarray:
        kept = (uses[leaving].sum(0) - uses[leaving]) > 0
        taps: np.ndarray = kept.sum(1)[:, None] + ~kept @ uses[arriving].T
        return taps

    after = taps_after_swap(left, right) + taps_after_swap(right, left).T
    if after.min() >= uses[left].any(0).sum() + uses[right].any(0).sum():
        return False
    i, j = np.unravel_index(after.argmin(), after.shape)
    left[i], right[j] = right[j], left[i]
    return True
