"""The package works away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
# Each shipped folder, and where it lies once it is installed.
SHIPPED = {
    "fernc": "fernc",
    "runtime/fernc_runtime": "fernc_runtime",
    "templates": "fernc/templates",
    "targets": "fernc/targets",
}
# Every kernel asks for a cache as its module is imported, though few are compiled here.
PROGRAM = """
import importlib, pkgutil, sys, fernc
from fernc_runtime.playback import self_test
from fernc_runtime.player import Player

for module in pkgutil.walk_packages(fernc.__path__, "fernc."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
assert self_test(Player(fernc.compile(sys.argv[1], "bundle").bundle))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*install, "--no-compile", "--no-build-isolation", ROOT], check=True)
    return folder


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts and path.name != ".DS_Store"}


@pytest.mark.parametrize("source", SHIPPED)
def test_the_wheel_holds_every_file(site, source):
    wanted = files_in(ROOT / source)
    assert wanted
    assert wanted - files_in(site / SHIPPED[source]) == set()


def test_a_model_is_compiled_and_played_with_nowhere_to_cache(site, tmp_path):
    # Root ignores permissions, but nobody can make a folder where a file lies.
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()

    # Without `site`, Python does not follow the editable install back to the checkout.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-c", PROGRAM, ROOT / "tests/snapshots/toy.json"]
    environment = os.environ | {"PYTHONPATH": path, "HOME": str(tmp_path / "home")}
    for name in "NUMBA_CACHE_DIR", "XDG_CACHE_HOME":
        environment.pop(name, None)
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_request_for_no_threads_is_refused_plainly(cli):
    done = cli("demo", env=os.environ | {"NUMBA_NUM_THREADS": "0"})
    assert done.returncode == 2
    assert done.stderr == "error: NUMBA_NUM_THREADS: found 0, expected 1 or more\n"


def test_the_demo_runs_outside_the_checkout(cli, tmp_path):
    done = cli("demo")
    assert done.returncode == 0, done.stderr
    assert "the reference's bytes on gl" in done.stdout
    assert Image.open(tmp_path / "fernc-demo/result.png").width > 480
