import gc
import os
import shutil
from dataclasses import replace

import pytest

import fernc
from fernc_runtime.player import Player
from tests.command_line import in_a_new_process, in_this_process
from tests.models import random_model

# Most shaders here are drawn only a few times, so llvmpipe's optimiser costs more than it saves.
os.environ.setdefault("GALLIVM_PERF", "nopt")
# Workers and commands inherit these. Every core has a worker, so more threads only cost time.
os.environ.setdefault("LP_NUM_THREADS", "0")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# numba and the compiler make millions of small objects, and Python would look them over too often.
gc.set_threshold(50_000)

# Workers take files in order, so the slowest start first and none is left running alone at the end.
SLOWEST = "tests/commands/test_install.py", "tests/hosts", "tests/test_docs.py", "tests/studio"


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite tests/snapshots")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(SLOWEST))


@pytest.fixture(scope="session", autouse=True)
def _players_expect_few_frames():
    """Commands and scripts that run in a process of their own still test the usual player."""
    open_player = Player.__init__

    def opened(player, bundle):
        open_player(player, bundle)
        player.expect_few_frames()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Player, "__init__", opened)
        yield


def _small_model():
    return random_model(ferns=5, tests=3)


@pytest.fixture
def small_model():
    return _small_model()


@pytest.fixture(scope="session")
def _compiled_once(tmp_path_factory):
    return fernc.compile(_small_model(), tmp_path_factory.mktemp("bundle")).bundle.folder


@pytest.fixture
def bundle(tmp_path, _compiled_once):
    """The folder of the small model's bundle, which the test may change."""
    return shutil.copytree(_compiled_once, tmp_path / "bundle")


@pytest.fixture
def light_training(monkeypatch):
    """Texture training in this process takes every step on little data, and makes a small model."""
    from fernc.train.boosted.plans import QUALITIES
    from fernc.train.paper import method

    for name in QUALITIES:
        monkeypatch.setitem(QUALITIES, name, replace(QUALITIES["fast"], ferns=0.1, data=0.05))
    monkeypatch.setattr(method, "_BATCHES", 2)


@pytest.fixture
def cli(tmp_path, capfd):
    """Runs the command line in `tmp_path`, and fails on a traceback.

    It gets a process of its own with `new_process`, or with any option of `subprocess.run`.
    """

    def run(*arguments, new_process=False, **options):
        words = list(map(str, arguments))
        if new_process or options:
            return in_a_new_process(words, tmp_path, **options)
        return in_this_process(words, tmp_path, capfd)

    return run
