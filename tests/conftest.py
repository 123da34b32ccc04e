import os
import subprocess
import sys

import pytest

import fernc
from tests.models import random_model

# Most shaders here are drawn only a few times, so llvmpipe's optimiser costs more than it saves.
os.environ.setdefault("GALLIVM_PERF", "nopt")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite tests/snapshots")


@pytest.fixture
def small_model():
    return random_model(ferns=5, tests=3)


@pytest.fixture
def bundle(tmp_path, small_model):
    """The folder of a freshly compiled small model."""
    return fernc.compile(small_model, tmp_path / "bundle").bundle.folder


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in `tmp_path`, and checks that it shows no traceback."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "fernc", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
