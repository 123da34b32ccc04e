"""What a boosted model is made of, and how hard its training looks."""

from dataclasses import dataclass, replace

import numpy as np

from fernc.base.errors import check_choice

FERNS_PER_STAGE = 16


@dataclass(frozen=True)
class Phase:
    """Ferns at one stride. Each phase is trained on pixels of its own."""

    stride: int
    ferns: int
    depth: int = 6
    rate: float = 0.3
    damping: float = 50
    # Distinct fetches a stage, which is what a frame pays for.
    taps: int = 16
    # The coarsest image source that it reads, and whether it reads any away from its own cell.
    coarsest: int = 32
    looks_around: bool = True
    # The coarsest stride at which it reads the scores before it. Each stride costs a draw.
    context: int = 64
    # Whether it also reads those scores snapped to the image's edges.
    snapped: bool = False
    # The share of its samples that lie at borders between classes.
    at_borders: float = 0


@dataclass(frozen=True)
class Effort:
    views: int
    samples: int
    # Of the samples, this many choose each fern's tests; all of them fit its table.
    searched: int
    shortlist: int
    differences: int


@dataclass(frozen=True)
class Plan:
    name: str
    phases: tuple[Phase, ...]
    effort: Effort
    balance: float
    zoom: float

    def resized(self, ferns: int | None, depth: int | None) -> "Plan":
        """With this many ferns in all, shared between the phases as before, and of this depth."""
        counts = np.cumsum([0, *(phase.ferns for phase in self.phases)])
        # Rounding down leaves the last phase, which draws the edges, at least one.
        shares = np.diff(counts * (ferns or counts[-1]) // counts[-1]).tolist()
        phases = (
            replace(phase, ferns=share, depth=depth or phase.depth)
            for phase, share in zip(self.phases, shares, strict=True)
        )
        return replace(self, phases=tuple(phase for phase in phases if phase.ferns))


_EDGES = Phase(4, 16, rate=0.4, taps=8, coarsest=8, looks_around=False, context=8)
# Local looks alone, then wide context twice, then ever finer edges.
REGIONS = Plan(
    "regions",
    (
        Phase(8, 48, depth=5, rate=0.24, damping=100, coarsest=16, looks_around=False),
        Phase(16, 96, depth=5, rate=0.24, damping=100, context=32),
        Phase(16, 64, depth=5, rate=0.24, damping=100),
        Phase(8, 32, coarsest=16, context=16, snapped=True, at_borders=0.3),
        replace(_EDGES, snapped=True, at_borders=0.6),
        replace(_EDGES, stride=2, ferns=5, rate=0.6, taps=5, coarsest=4, context=4, at_borders=0.7),
    ),
    Effort(views=1024, samples=240_000, searched=8000, shortlist=64, differences=300),
    balance=0.75,
    zoom=1.0,
)
# Few ferns, down to single pixels, for structures that smoothing would erase.
_FINE = Phase(
    2, 10, depth=8, rate=0.8, damping=10, taps=12, coarsest=8, looks_around=False, context=8
)
DETAIL = Plan(
    "detail",
    (
        Phase(8, 32),
        Phase(4, 16, depth=8),
        _FINE,
        replace(_FINE, stride=1, ferns=1, rate=0.9, taps=3, context=4),
    ),
    Effort(views=320, samples=200_000, searched=20_000, shortlist=200, differences=900),
    balance=0.5,
    zoom=0.4,
)
# A model in well under a second, to show while a better one trains.
SKETCH = Plan(
    "sketch",
    (
        Phase(8, 24, rate=0.6, damping=20, coarsest=16, looks_around=False),
        Phase(8, 24, rate=0.5, damping=20),
        Phase(4, 6, rate=0.6, damping=20, taps=8, coarsest=8, looks_around=False, context=8),
    ),
    Effort(views=64, samples=24_000, searched=3000, shortlist=48, differences=300),
    balance=0.5,
    zoom=0.6,
)


@dataclass(frozen=True)
class Quality:
    """Factors on a plan's ferns and on its views and samples, and the effort of its trial runs."""

    ferns: float
    data: float
    trial: Effort

    def applied(self, plan: Plan) -> Plan:
        phases = [replace(p, ferns=int(np.ceil(p.ferns * self.ferns))) for p in plan.phases]
        views, samples = (int(n * self.data) for n in (plan.effort.views, plan.effort.samples))
        effort = replace(plan.effort, views=views, samples=samples)
        return replace(plan, phases=tuple(phases), effort=effort)


QUALITIES = {
    "fast": Quality(ferns=0.5, data=0.2, trial=Effort(48, 16_000, 2000, 48, 300)),
    "normal": Quality(ferns=1, data=1, trial=Effort(320, 90_000, 4000, 64, 300)),
    "best": Quality(ferns=2, data=2, trial=Effort(512, 160_000, 6000, 64, 300)),
}


def quality_named(name: str) -> Quality:
    check_choice("quality", name, QUALITIES)
    return QUALITIES[name]
