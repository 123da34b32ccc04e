"""Times fernc and its peers in turns, so that a busy machine slows them all."""

import statistics
from collections.abc import Callable

from benchmarks.scenes import named
from benchmarks.subjects import Rows
from fernc_runtime.manifest import Size

ROUNDS = 3

Timer = Callable[[], float]


def contest(size: Size, ours: dict[str, Timer], theirs: dict[str, Timer]) -> Rows:
    """A row for each of ours against each of theirs."""
    timers = ours | theirs
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(ROUNDS)]
    times = {name: statistics.median(each[name] for each in rounds) for name in timers}
    for name in ours:
        for peer in theirs:
            yield {
                "fernc": name,
                "peer": peer,
                "size": named(size),
                "fernc, ms": times[name],
                "peer, ms": times[peer],
                "times as fast": times[peer] / times[name],
            }
