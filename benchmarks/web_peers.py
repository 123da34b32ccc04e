"""The web host beside its peers, all in Chromium on the system's driver.

MediaPipe's segmenter finds people with a network of its own, so only its time and its download
can be compared. It runs that network in WebGL or in WebAssembly, and both are timed.
"""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import scenes, unet
from benchmarks.interfaces import Task
from benchmarks.interfaces.in_browser import Browser, Contestant
from benchmarks.peers import resident
from benchmarks.scenes import FULL_HD, QVGA, VGA
from benchmarks.subjects import Bench, Row, Rows
from benchmarks.turns import ROUNDS, contest
from fernc.photos.images import encode_png

# MediaPipe's newer package, tasks-vision, holds no model, and its WebAssembly is larger.
_PACKAGES = {
    "@tensorflow/tfjs": "4.22.0",
    "@mediapipe/selfie_segmentation": "0.1.1675465747",
    "mind-ar": "1.2.5",
}
_MEDIAPIPES = {
    "MediaPipe on the GPU": ("web_peers.js", "mediapipe", False),
    "MediaPipe on the CPU": ("web_peers.js", "mediapipe", True),
}
_MINDAR = "web_peers.js", "mindar", "poster.mind"


def frames(bench: Bench) -> Rows:
    default = bench.bundle("default")
    with closing(_browser(bench)) as browser:
        for size in (QVGA, VGA, FULL_HD):
            with resident(bench, default, "webgl", size) as ours:
                theirs = partial(browser.call, "unet.js", "frameMs", unet.PARTS, *size)
                yield from contest(size, {"default": ours}, {"U-Net in TensorFlow.js": theirs})
    # MindAR has a TensorFlow.js of its own, which cannot share a page with another.
    with closing(_browser(bench)) as browser:
        for feature, bundle, peers in (
            ("labels", default, _MEDIAPIPES),
            ("tracking", bench.bundle("1-target"), {"MindAR": _MINDAR}),
        ):
            for size in (VGA, FULL_HD):
                timer = partial(browser.frame_ms, Task(feature, bundle, size, bench.seconds))
                theirs = {name: partial(timer, peer) for name, peer in peers.items()}
                yield from contest(size, {feature: timer}, theirs)


def first_results(bench: Bench) -> Rows:
    """Files come over loopback, so the time leaves out what a real network would add."""
    for name, feature in (("default", "labels"), ("1-target", "tracking")):
        task = Task(feature, bench.bundle(name), VGA, 0)
        yield _first_result(bench, f"fernc, {name}", lambda browser, t=task: browser.fernc(t))
    for name, peer in (_MEDIAPIPES | {"MindAR, one target": _MINDAR}).items():
        yield _first_result(bench, name, lambda _, peer=peer: peer)


def _first_result(bench: Bench, name: str, enter: Callable[[Browser], Contestant]) -> Row:
    """Every visit has a new browser. Only Mesa's cache of shaders outlives one."""
    _peer_files(bench)  # so that compiling MindAR's target warms no cache

    def visit() -> tuple[float, int]:
        with closing(_browser(bench)) as browser:
            return browser.first_result_ms(enter(browser), VGA), browser.gzipped_bytes()

    cold = []
    for number in range(ROUNDS):
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as shaders,
            patch.dict(os.environ, MESA_SHADER_CACHE_DIR=shaders),
        ):
            cold.append(visit()[0])
            if number == 0:
                warm, size = visit()
    return {
        "library": name,
        "first result with cold caches, ms": statistics.median(cold),
        "with the driver's cache warm, ms": warm,
        "code and model, KB gzipped": size / 1000,
    }


def _browser(bench: Bench) -> Browser:
    files, browser = _peer_files(bench), Browser()
    browser.files |= files
    return browser


@cache
def _peer_files(bench: Bench) -> dict[str, bytes]:
    files = libraries(bench.folder / "npm")
    with closing(Browser()) as browser:
        browser.files |= files | {"poster.png": encode_png(scenes.poster(0))}
        browser.call("web_peers.js", "compileForMindar", "poster.png", "poster.mind")
        return files | {"poster.mind": browser.files["poster.mind"]}


def libraries(folder: Path) -> dict[str, bytes]:
    """The peers' files. They are installed in the folder, unless an earlier run has done that."""
    wanted, stamp = list(map("@".join, _PACKAGES.items())), folder / "installed"
    if not stamp.exists() or stamp.read_text().split() != wanted:
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--legacy-peer-deps"]
        subprocess.run([*npm, "--prefix", folder, *wanted], check=True)
        stamp.write_text("\n".join(wanted))
    modules = folder / "node_modules"
    paths = {
        "tf.js": modules / "@tensorflow/tfjs/dist/tf.min.js",
        **{f"mediapipe/{path.name}": path for path in modules.glob("@mediapipe/selfie_*/*")},
        **{f"mindar/{path.name}": path for path in modules.glob("mind-ar/dist/*.js")},
    }
    return {name: path.read_bytes() for name, path in paths.items()}
