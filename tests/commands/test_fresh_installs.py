"""Each way to install that the manual gives, in a new environment and from the package index."""

import os
import subprocess
import venv

import pytest

from tests.commands.test_install import ROOT

pytestmark = pytest.mark.platforms

DESCRIBE_OPENCV = "import cv2; print(cv2.getBuildInformation(), dir(cv2))"
# The tests of the parts that lean on OpenCV most.
USERS_OF_OPENCV = [
    "tests/descriptors/test_use.py",
    "tests/inputs/test_video.py",
    "tests/targets/test_detection.py",
]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_environment(folder, *packages):
    venv.create(folder, with_pip=True)
    run(folder / "bin/pip", "install", *packages)
    return folder / "bin"


def assert_demo_runs(programs, folder):
    assert "the reference's bytes on gl" in run(programs / "fernc", "demo", cwd=folder)


def test_a_plain_install_works(tmp_path):
    assert_demo_runs(new_environment(tmp_path / "env", ROOT), tmp_path)


@pytest.mark.parametrize("command", ["pipx install", "uv tool install"])
def test_the_command_installs_in_isolation(tmp_path, command):
    tool, *words = command.split()
    programs = new_environment(tmp_path / "env", tool)
    places = {"PIPX_HOME": "tools", "PIPX_BIN_DIR": "bin", "PIPX_MAN_DIR": "man"}
    places |= {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin"}
    settings = {name: str(tmp_path / place) for name, place in places.items()}
    run(programs / tool, *words, ".", cwd=ROOT, env=os.environ | settings)
    assert_demo_runs(tmp_path / "bin", tmp_path)


@pytest.mark.parametrize(
    "build",
    ["opencv-python==4.10.*", "opencv-contrib-python>=5", "opencv-contrib-python-headless==4.*"],
)
def test_a_user_s_opencv_is_kept_and_fernc_runs_on_it(tmp_path, build):
    programs = new_environment(tmp_path / "env", build, "pytest")
    before = run(programs / "python", "-c", DESCRIBE_OPENCV)
    run(programs / "python", ROOT / "scripts/install-beside-opencv.py")
    assert run(programs / "python", "-c", DESCRIBE_OPENCV) == before
    assert_demo_runs(programs, tmp_path)
    run(programs / "pytest", "-q", "-x", *USERS_OF_OPENCV, cwd=ROOT)
