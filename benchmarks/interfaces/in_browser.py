"""The web host, or a peer, in headless Chromium. Each is given its frames as `VideoFrame`s."""

import gzip
from pathlib import Path
from typing import Any

from benchmarks import scenes
from benchmarks.interfaces import Task
from fernc.backends.browser_page import BrowserPage
from fernc.backends.chromium import WEBGPU_FLAGS
from fernc_runtime.manifest import Size

# A library may report its use to its maker. The policy keeps every request on this machine.
_PAGE = b"""<!doctype html>
<meta http-equiv="Content-Security-Policy" content="connect-src 'self' blob: data:">
<body>"""
_CALL = "async ([file, name, values]) => (await import(`./${file}`))[name](...values)"
# As for `fernc bench`: Chromium can hang on Mesa's Vulkan driver.
_LAUNCHES = {"webgl": ("system", []), "webgpu": ("swiftshader", WEBGPU_FLAGS["swiftshader"])}

# The module and the function that open a contestant, and that function's argument.
Contestant = tuple[str, str, object]


class _Files(dict[str, bytes]):
    """Notes what the page fetches."""

    def __init__(self) -> None:
        self.fetched: set[str] = set()

    def __getitem__(self, name: str) -> bytes:
        self.fetched.add(name)
        return super().__getitem__(name)


class Browser:
    """It serves this folder's and the benchmarks' scripts, and whatever is put in `files`."""

    def __init__(self, api: str = "webgl") -> None:
        self._api, self.files, here = api, _Files(), Path(__file__).parent
        scripts = *here.glob("*.js"), *here.parent.glob("*.js")
        self.files |= {path.name: path.read_bytes() for path in scripts} | {"index.html": _PAGE}
        self._own = {*self.files, "clip", "keypoints"}
        self._page = BrowserPage(self.files, *_LAUNCHES[api])

    def call(self, file: str, name: str, *values: object) -> Any:
        return self._page.evaluate(_CALL, [file, name, list(values)])

    def fernc(self, task: Task) -> Contestant:
        web, name = task.bundle.folder / "web", task.bundle.folder.name
        paths = web.rglob("*.*")
        self.files |= {f"{name}/{p.relative_to(web).as_posix()}": p.read_bytes() for p in paths}
        self.files["keypoints"] = scenes.keypoints(task.size).tobytes()
        index = f"./{name}/{'webgpu/' * (self._api == 'webgpu')}index.js"
        return "frames.js", "fernc", {"index": index, "feature": task.feature}

    def frame_ms(self, task: Task, contestant: Contestant | None = None) -> float:
        """By default, fernc's."""
        _, times = self._play(contestant or self.fernc(task), task.size, task.least, task.seconds)
        return task.typical(times)

    def first_result_ms(self, contestant: Contestant, size: Size) -> float:
        """From asking for the library's script until the first frame's result has been read."""
        opening, (first,) = self._play(contestant, size, 1, 0)
        return opening + first

    def gzipped_bytes(self) -> int:
        """Of all the libraries and models that the page has fetched."""
        return sum(len(gzip.compress(self.files[name])) for name in self.files.fetched - self._own)

    def close(self) -> None:
        self._page.close()

    def _play(self, contestant: Contestant, size: Size, least: int, seconds: float) -> Any:
        self.files["clip"] = scenes.clip_bytes(size)
        return self.call("frames.js", "play", contestant, size, least, 1000 * seconds)
