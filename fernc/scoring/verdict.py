"""`eval` for a model of any kind, and whether it is good enough."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.bundles.opening import OpenModel, open_model
from fernc.model.kinds import KINDS, Model, loaded

if TYPE_CHECKING:
    from fernc.train.dataset import Labelled


class Scorer(Protocol):
    """A kind's module. Its scores are what `eval --json` prints."""

    MEASURE: str

    def score(self, model: OpenModel, data: Any, errors: PathName | None = None) -> Any: ...

    def share(self, scores: Any) -> float | None:
        """The one figure that `MEASURE` names, or None if nothing was scored."""

    def table(self, scores: Any) -> Iterable[str]:
        """The lines that `eval` prints."""


@dataclass(frozen=True)
class Verdict:
    """`share` is the score that `measure` names, from 0 to 1, or None if nothing was scored."""

    scores: Any
    measure: str
    share: float | None
    at_least: float | None
    table: str = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.share is not None and self.share >= (self.at_least or 0)

    def summary(self) -> str:
        if self.share is None:
            return "FAILED: nothing was scored, as no sequence's img1 shows a target of this model"
        # Rounded down, so that a near miss does not read as the share that was asked for.
        finding = f"the {self.measure} is {math.floor(1e4 * self.share + 1e-9) / 1e4:.2%}"
        if self.at_least is None:
            return finding
        wanted = f"{100 * self.at_least:g}%"
        if self.passed:
            return f"passed: {finding}, which is at least {wanted}"
        return f"FAILED: {finding}, which is under {wanted}"


def score(
    model: Model | PathName,
    data: Labelled,
    *,
    at_least: float | None = None,
    errors: PathName | None = None,
) -> Verdict:
    """Scores a model, a model file or a bundle against its own kind of ground truth.

    It passes if its mean IoU, its share of pairs found or its mAP is `at_least` this, from 0 to 1.
    """
    if at_least is not None and not 0 <= at_least <= 1:
        hint = f"for {at_least:g}%, write {at_least / 100:g}" if 1 < at_least <= 100 else ""
        raise FerncError(f"--at-least: found {at_least:g}, expected a share from 0 to 1", hint)
    opened = open_model(model)
    scorer: Scorer = loaded(KINDS[opened.kind].scorer)
    scores = scorer.score(opened, data, errors)
    table = "\n".join(scorer.table(scores))
    return Verdict(scores, scorer.MEASURE, scorer.share(scores), at_least, table)
