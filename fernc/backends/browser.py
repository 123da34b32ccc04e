"""The web host in headless Chromium as two back ends. `browser.js` is the page's half."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fernc.backends.browser_page import BrowserPage
from fernc.backends.chromium import WEBGPU_FLAGS
from fernc.base.errors import FerncError, check_choice
from fernc.bundles.build import bundle_files
from fernc.compiler.emit import GENERATOR, VERTEX_SHADER
from fernc.compiler.profiles import MOBILE, PROFILES
from fernc.hosts import web
from fernc.hosts.host_model import HostModel
from fernc.hosts.routines import PLAYERS, pack_files
from fernc.model.integer_file import read_integer_model
from fernc_runtime.bundle import RECOMPILE, Bundle, Pixels
from fernc_runtime.errors import DamagedBundleError
from fernc_runtime.manifest import FRAME, RESULT, Draw


class _Api(NamedTuple):
    title: str
    player: str
    usual_driver: str


_APIS = {
    "webgl": _Api("WebGL", "web", "system"),
    # Chromium can hang on Mesa's Vulkan driver.
    "webgpu": _Api("WebGPU", "webgpu", "swiftshader" if sys.platform == "linux" else "system"),
}
_SCRIPTS = "browser.js", "browser_host.js"
_PIXELS = "pixels"
_CALL = """([command, values]) => import("./browser.js").then(
    (page) => page.call(command, values),
    (error) => ({code: "import", message: error.message}))"""


class BrowserPlayer:
    def __init__(self, bundle: Bundle, backend: str) -> None:
        title, player, usual_driver = _APIS[backend]
        self._variable = f"FERNC_{title.upper()}_DRIVER"
        self._driver = os.environ.get(self._variable) or usual_driver
        check_choice(f"{title} driver", self._driver, WEBGPU_FLAGS)
        self.bundle = bundle
        self.language = PLAYERS[player].language
        # If not, what runs is a fresh compile of the bundle's integer model.
        self.runs_own_shaders = self.language.file(VERTEX_SHADER) in bundle.manifest.files
        own = _own_host if self.runs_own_shaders else _fresh_host
        self._files = own(bundle, player) | {
            "index.html": b"<!doctype html>",
            **{name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS},
        }
        flags = WEBGPU_FLAGS[self._driver] if backend == "webgpu" else []
        self._page = BrowserPage(self._files, self._driver, flags)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            renderer, limit = self._call("open", backend)
            self.renderer: str = renderer
            self.max_texture_size: int = limit
            on_failure.pop_all()

    def upload(self, image: Pixels) -> None:
        self._files[_PIXELS] = image.tobytes()
        self._call("upload", image.shape[1], image.shape[0])

    def write(self, table: str, texels: Pixels) -> None:
        self._files[_PIXELS] = texels.tobytes()
        self._call("write", table)

    def set(self, parameter: str, value: int) -> None:
        self._call("set", parameter, value)

    def restart(self) -> None:
        self._call("restart")

    def run(self, routine: str = FRAME) -> None:
        self._call("run", routine)

    def draw(self, *draws: Draw) -> None:
        self._call("draw", *(draw.name for draw in draws))

    def read(self, texture: str = RESULT) -> Pixels:
        shape = self._call("read", texture)
        return np.frombuffer(self._files.pop(_PIXELS), np.uint8).reshape(shape).copy()

    def track(self, frames: Sequence[Pixels]) -> list[list[tuple[int, int, int, list[float]]]]:
        """What the host's own `Detector` finds, as `conformance.tracking` takes it."""
        self._files[_PIXELS] = b"".join(frame.tobytes() for frame in frames)
        return list(self._call("track", [frame.shape[1::-1] for frame in frames]))

    def detecting(self, image: Pixels, *, restarts: bool) -> Callable[[], int]:
        """Uploads the image. The call has the host's own `Detector` count the targets in it."""
        self._show("detector", image)
        return partial(self._call, "detect", restarts)

    def describing(
        self, image: Pixels, keypoints: NDArray[np.float32], scale: float | None
    ) -> Callable[[], object]:
        """Uploads the image. The call has the host's own `Describer` describe the keypoints."""
        self._show("describer", image)
        self._files["keypoints"] = keypoints.tobytes()
        return partial(self._call, "describe", scale)

    def repeat_ms(self, call: Callable[[], object], seconds: float) -> float:
        self._call("record")
        call()
        return float(self._call("repeat", seconds))

    def close(self) -> None:
        self._page.close()

    def _show(self, part: str, image: Pixels) -> None:
        self._files[_PIXELS] = Image.fromarray(image).convert("RGBA").tobytes()
        self._call("show", part, image.shape[1], image.shape[0])

    def _call(self, command: str, *values: object) -> Any:
        reply = self._page.evaluate(_CALL, [command, list(values)])
        if "code" not in reply:
            return reply["value"]
        message, _, details = reply["message"].partition("\n")
        if reply["code"] == "input":
            raise FerncError(message)
        if reply["code"] in ("device", "lost", "state"):
            hint = f"{self._variable}=swiftshader chooses Chromium's own software driver"
            if self._driver == "swiftshader":
                hint = "use a current Chromium or Chrome, which FERNC_CHROMIUM can name"
            raise FerncError(message, details or hint)
        raise DamagedBundleError(f"{self.bundle.folder / 'web'}: {message}", details or RECOMPILE)


def _own_host(bundle: Bundle, player: str) -> dict[str, bytes]:
    """The bundle's web host as it lies, edits and all, or a new one if this fernc wrote it none."""
    manifest = bundle.manifest
    packs = pack_files("web", manifest.model.name)
    pack, has_host = packs[player], all(file in manifest.files for file in packs.values())
    if has_host and manifest.generator == GENERATOR:
        as_it_lies = Bundle(bundle.folder, manifest, trusting=True)
        modules = [name for name in manifest.files if re.fullmatch(r"web/.*\.js", name)]
        return {name: as_it_lies.data(name) for name in (pack, *modules)}
    shaders = map(PLAYERS[player].language.file, manifest.shader_files)
    files = {name: bundle.data(name) for name in manifest.data_files}
    model = HostModel(manifest, files | {name: bundle.shader(name).encode() for name in shaders})
    code = {f"web/{name}": data for name, data in web.files(model).items()}
    return code | {pack: model.pack(player)}


def _fresh_host(bundle: Bundle, player: str) -> dict[str, bytes]:
    info, profile = bundle.manifest.model, PROFILES.get(bundle.manifest.profile, MOBILE)
    return bundle_files(read_integer_model(bundle), info, profile, [PLAYERS[player].platform])
