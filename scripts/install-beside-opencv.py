"""Installs fernc from this clone into the Python that runs this, and leaves its OpenCV alone.

Every build of OpenCV unpacks into the same `cv2` folder, and pip does not know that they are one
library. A plain install would therefore put the headless build over the one that is there.
"""

import importlib
import importlib.metadata
import subprocess
import sys
from pathlib import Path

CLONE = Path(__file__).resolve().parents[1]
OLDEST_OPENCV = (4, 10)


def check_opencv() -> None:
    try:
        version = importlib.import_module("cv2").__version__
    except ImportError as error:
        sys.exit(f"error: found no OpenCV to keep ({error})\n  `pip install .` brings one")
    if tuple(map(int, version.split(".")[:2])) < OLDEST_OPENCV:
        expected = ".".join(map(str, OLDEST_OPENCV))
        sys.exit(f"error: found OpenCV {version}, expected {expected} or later")


def install(*arguments: str) -> None:
    if code := subprocess.call([sys.executable, "-m", "pip", "install", *arguments]):
        sys.exit(code)


def main() -> None:
    check_opencv()
    install("--no-deps", str(CLONE))
    importlib.invalidate_caches()
    needs = importlib.metadata.requires("fernc") or []
    others = [need for need in needs if not need.startswith("opencv-") and "extra ==" not in need]
    install(*others)


if __name__ == "__main__":
    main()
