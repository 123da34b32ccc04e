"""Finds and starts a headless Chromium, and serves it files over loopback."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from fernc.base.errors import FerncError, check_choice

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# On Linux, ANGLE over EGL with no display reaches the driver that the `gl` back end has.
_EGL = ["--use-gl=angle", "--use-angle=gles-egl"] if sys.platform.startswith("linux") else []
DRIVERS = {
    "system": ["--enable-gpu", "--ignore-gpu-blocklist", *_EGL],
    "swiftshader": ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
}
# What WebGPU needs beside each driver's flags. Without Vulkan, Linux cannot import a video.
_VULKAN = ["--enable-features=Vulkan"] if sys.platform.startswith("linux") else []
WEBGPU_FLAGS = {
    "system": ["--enable-unsafe-webgpu", *_VULKAN],
    "swiftshader": [
        "--enable-unsafe-webgpu",
        "--use-webgpu-adapter=swiftshader",
        "--use-vulkan=swiftshader",
        *_VULKAN,
    ],
}
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".wasm": "application/wasm",
}


def find_chromium() -> str:
    chosen = os.environ.get("FERNC_CHROMIUM")
    for name in [chosen] if chosen else _PROGRAMS:
        if path := shutil.which(name):
            return path
    raise FerncError(
        f"FERNC_CHROMIUM: {chosen} is not a program" if chosen else "found no Chromium on PATH",
        "install Chromium or Chrome (on Debian: sudo apt-get install chromium), "
        "or set FERNC_CHROMIUM to its path",
    )


def launch(playwright: Playwright, driver: str, flags: Sequence[str] = ()) -> Browser:
    check_choice("WebGL driver", driver, DRIVERS)
    return playwright.chromium.launch(
        executable_path=find_chromium(),
        args=[*DRIVERS[driver], *flags],
        env={"EGL_PLATFORM": "surfaceless", **os.environ},
    )


@contextmanager
def serving(files: dict[str, bytes]) -> Iterator[str]:
    """Yields an address under which GET reads `files` and PUT writes it, as raw bytes."""
    root = f"/{secrets.token_urlsafe()}/"  # other programs on this machine cannot guess it

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self) -> bool:
            if not super().parse_request():
                return False
            if not self.path.startswith(root):
                self.send_error(HTTPStatus.NOT_FOUND)
            return self.path.startswith(root)

        def do_GET(self) -> None:
            name = self.path.removeprefix(root).partition("?")[0]
            if name in files:
                self._reply(files[name], name)
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def do_PUT(self) -> None:
            length = int(self.headers["Content-Length"])
            files[self.path.removeprefix(root)] = self.rfile.read(length)
            self._reply(b"", "")

        def log_message(self, format: str, *args: object) -> None:
            pass

        def _reply(self, body: bytes, name: str) -> None:
            kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            # An isolated page gets a clock of microseconds.
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}"
        finally:
            server.shutdown()
