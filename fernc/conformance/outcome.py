"""What a verification finds."""

from dataclasses import dataclass, field, replace

from fernc_runtime.manifest import Manifest

# The group of the checks that need no back end.
BUNDLE = "bundle"

# Small pictures that a report shows side by side: data URLs by caption.
Row = dict[str, str]


@dataclass(frozen=True)
class Check:
    """One comparison, in the group of a back end or of `BUNDLE`.

    `failure` says what was wrong, and `skipped` why it did not run. With neither, it passed.
    """

    group: str
    name: str
    failure: str = ""
    seconds: float = 0.0
    note: str = ""
    pictures: list[Row] = field(default_factory=list, repr=False)
    skipped: str = ""

    def strictly(self) -> "Check":
        """The same check, as a failure if it did not run."""
        failure = f"it did not run: {self.skipped}"
        return replace(self, failure=failure, skipped="") if self.skipped else self


@dataclass
class Verification:
    """`renderers` names each back end's driver. A run that stopped has no `manifest`."""

    bundle: str
    manifest: Manifest | None = field(default=None, repr=False)
    model_file: str = ""
    renderers: dict[str, str] = field(default_factory=dict)
    leaves_reached: float = 0.0
    checks: list[Check] = field(default_factory=list)

    @property
    def model(self) -> str:
        return self.manifest.model.name if self.manifest else self.bundle

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.failure]

    @property
    def skipped(self) -> list[Check]:
        return [check for check in self.checks if check.skipped]

    @property
    def successes(self) -> list[Check]:
        return [check for check in self.checks if not (check.failure or check.skipped)]

    @property
    def passed(self) -> bool:
        return not self.failures

    def facts(self) -> dict[str, str]:
        """What was verified, as the reports list it."""
        facts = {"bundle": self.bundle}
        if manifest := self.manifest:
            facts |= {
                "model": manifest.model.name,
                "model file": self.model_file or "none was checked",
                "model kind": manifest.model.kind,
                "model sha256": manifest.model.sha256,
                "compiled by": f"{manifest.generator}, for the {manifest.profile} profile",
            }
        return facts

    def counts(self) -> str:
        failed, passed, skipped = map(len, (self.failures, self.successes, self.skipped))
        ran = (
            f"{failed} of {failed + passed} checks failed" if failed else f"{passed} checks passed"
        )
        return f"{ran}, and {skipped} did not run" if skipped else ran

    def summary(self, most: int = 5) -> str:
        """The first failures in full, any notes, what did not run, and a closing line."""
        lines = [
            "\n    ".join([f"FAILED {check.group}: {check.name}", *check.failure.splitlines()])
            for check in self.failures[:most]
        ]
        lines += [f"{check.name}: {check.note}" for check in self.checks if check.note]
        lines += [f"SKIPPED {each.group}: {each.name}: {each.skipped}" for each in self.skipped]
        where = " and ".join(f"{backend} ({name})" for backend, name in self.renderers.items())
        if self.failures:
            return "\n".join([*lines, f"{self.counts()}, on {where}" if where else self.counts()])
        closing = (
            f"{self.counts()}: the reference's bytes on {where}; "
            f"the images reach {self.leaves_reached:.1%} of the leaves"
        )
        if set(self.renderers) == {"cpu"}:
            closing += "; the cpu back end runs no shaders"
        return "\n".join([*lines, closing])
