"""The package works away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_from_an_installed_wheel_with_nowhere_to_cache(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*install, "--no-compile", "--no-build-isolation", ROOT], check=True)

    # Root ignores permissions, but nobody can make a folder where a file lies.
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()

    # Without `site`, Python does not follow the editable install back to the checkout.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-m", "fernc", "demo"]
    environment = os.environ | {"PYTHONPATH": path, "HOME": str(tmp_path / "home")}
    for name in "NUMBA_CACHE_DIR", "XDG_CACHE_HOME":
        environment.pop(name, None)
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "the reference's bytes on gl" in done.stdout
    assert Image.open(tmp_path / "fernc-demo/result.png").width > 480
