"""Fixtures that any project with fernc installed can use. It imports little until one is."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

import pytest

import fernc

if TYPE_CHECKING:
    from fernc.conformance.outcome import Verification
    from fernc.files import PathName
    from fernc_runtime.manifest import Size


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--fernc-update",
        action="store_true",
        help="record fernc's goldens and timing baselines afresh before checking them",
    )


@pytest.fixture
def verify_bundle(request: pytest.FixtureRequest) -> Callable[..., Verification]:
    """Takes the arguments of `fernc.verify`, and fails the test unless every check passes."""

    def check(bundle: PathName, **options: Any) -> Verification:
        __tracebackhide__ = True
        try:
            if request.config.getoption("--fernc-update"):
                _record_afresh(bundle, options)
            verification = fernc.verify(bundle, **options)
        except fernc.FerncError as error:
            problem = str(error)
        else:
            if verification.passed:
                return verification
            problem = verification.summary()
        pytest.fail(problem, pytrace=False)

    return check


@pytest.fixture
def benchmark_bundle(benchmark: Any) -> Callable[..., None]:
    """Times a bundle's frame with pytest-benchmark, whose tables and comparisons then apply."""
    from fernc import samples
    from fernc.backends import DEFAULT_BACKEND
    from fernc.images import as_photo, resized
    from fernc.jobs import job_for
    from fernc.jobs.measure import DEFAULT_SIZE
    from fernc_runtime.bundle import Bundle

    def time_frames(
        bundle: PathName,
        *,
        backend: str = DEFAULT_BACKEND,
        size: Size = DEFAULT_SIZE,
        image: PathName = samples.COLLAGE,
    ) -> None:
        with closing(job_for(Bundle.open(bundle), backend)) as job:
            frame = job.frame(resized(as_photo(image), size))
            frame()  # drivers compile on first use
            benchmark.extra_info["renderer"] = job.player.renderer
            benchmark(frame)

    return time_frames


def _record_afresh(bundle: PathName, options: dict[str, Any]) -> None:
    if options.get("goldens"):
        fernc.record(bundle, options["goldens"], images=options.get("images"), update=True)
    if options.get("timing"):
        chosen = {key: options[key] for key in ("backend", "sizes") if key in options}
        fernc.record_timing(bundle, options["timing"], update=True, **chosen)
