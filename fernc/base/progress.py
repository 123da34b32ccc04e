"""How a long job tells its caller how far it has come."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[float, str], None]


@dataclass(frozen=True)
class Progress:
    """One stretch of the whole job. The listener gets the share done, and what is going on."""

    listener: Listener | None = None
    start: float = 0.0
    stop: float = 1.0

    def split(self, shares: Sequence[float]) -> list["Progress"]:
        scale = (self.stop - self.start) / sum(shares)
        edges = [self.start + scale * done for done in itertools.accumulate(shares, initial=0.0)]
        return [Progress(self.listener, *edges[i : i + 2]) for i in range(len(shares))]

    def over(self, items: Iterable[Item], count: int, doing: str) -> Iterator[Item]:
        self.tell(0, doing)
        for done, item in enumerate(items, 1):
            yield item
            self.tell(done / count, doing)

    def tell(self, share: float, doing: str) -> None:
        if self.listener:
            self.listener(self.start + share * (self.stop - self.start), doing)
