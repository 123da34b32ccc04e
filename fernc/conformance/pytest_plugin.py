"""Fixtures that any project with fernc installed can use. It imports little until one is."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeVar

import pytest

import fernc

if TYPE_CHECKING:
    from fernc.base.files import PathName
    from fernc.conformance.outcome import Verification
    from fernc.model.kinds import Model
    from fernc.scoring.verdict import Verdict
    from fernc.train.dataset import Labelled
    from fernc_runtime.manifest import Size

Outcome = TypeVar("Outcome", "Verification", "Verdict")

_SKIPPED = "fernc skipped a check"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--fernc-update",
        action="store_true",
        help="record fernc's goldens and timing baselines afresh before checking them",
    )


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """A test that passes must not hide the checks in it that did not run."""
    for report in terminalreporter.stats.get("passed", []):
        for name, value in report.user_properties:
            if name == _SKIPPED:
                terminalreporter.line(f"{_SKIPPED} in {report.nodeid}: {value}", yellow=True)


@pytest.fixture
def verify_bundle(request: pytest.FixtureRequest) -> Callable[..., Verification]:
    """Takes the arguments of `fernc.verify`, and fails the test if any check fails."""

    def check(bundle: PathName, **options: Any) -> Verification:
        __tracebackhide__ = True

        def verify() -> Verification:
            if request.config.getoption("--fernc-update"):
                _record_afresh(bundle, options)
            return fernc.verify(bundle, **options)

        verification = _passing(verify)
        request.node.user_properties += [
            (_SKIPPED, f"{each.group}: {each.name}: {each.skipped}")
            for each in verification.skipped
        ]
        return verification

    return check


@pytest.fixture
def score_model() -> Callable[..., Verdict]:
    """Takes the arguments of `fernc.score`, and fails the test if the model is under `at_least`."""

    def check(
        model: Model | PathName, data: Labelled, *, at_least: float, errors: PathName | None = None
    ) -> Verdict:
        __tracebackhide__ = True
        return _passing(lambda: fernc.score(model, data, at_least=at_least, errors=errors))

    return check


@pytest.fixture
def benchmark_bundle(benchmark: Any) -> Callable[..., None]:
    """Times a bundle's frame with pytest-benchmark, whose tables and comparisons then apply."""
    from fernc.backends import DEFAULT_BACKEND
    from fernc.jobs import job_for
    from fernc.jobs.measure import DEFAULT_SIZE, timed_photo
    from fernc_runtime.bundle import Bundle

    def time_frames(
        bundle: PathName,
        *,
        backend: str = DEFAULT_BACKEND,
        size: Size = DEFAULT_SIZE,
        image: PathName | None = None,
    ) -> None:
        with closing(job_for(Bundle.open(bundle), backend)) as job:
            frame = job.frame(timed_photo(job.player.bundle, image, size))
            frame()  # drivers compile on first use
            benchmark.extra_info["renderer"] = job.player.renderer
            benchmark(frame)

    return time_frames


def _passing(run: Callable[[], Outcome]) -> Outcome:
    __tracebackhide__ = True
    try:
        outcome = run()
    except fernc.FerncError as error:
        problem = str(error)
    else:
        if outcome.passed:
            return outcome
        problem = outcome.summary()
    pytest.fail(problem, pytrace=False)


def _record_afresh(bundle: PathName, options: dict[str, Any]) -> None:
    from fernc.conformance.report import verify_reports

    goldens, timing = options.get("goldens"), options.get("timing")
    reads = options.get("model"), timing
    with verify_reports(bundle, options.get("junit"), options.get("html"), reads):
        if goldens:
            fernc.record(bundle, goldens, images=options.get("images"), update=True)
        if timing:
            chosen = {key: options[key] for key in ("backend", "sizes") if key in options}
            fernc.record_timing(bundle, timing, update=True, **chosen)
