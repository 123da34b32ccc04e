"""Answers a phone's requests: files from memory under a secret path, and one place to report to."""

import asyncio
import re
import secrets
from collections.abc import Callable, Mapping
from importlib.resources import files as package_files
from pathlib import PurePosixPath

from aiohttp import web

from fernc.base.errors import FerncError
from fernc.serving.reports import MAX_REPORT_BYTES, MAX_REPORTS, DeviceReport, parse_report

WEB_FOLDER, PAGE = "web/", "index.html"
_SCRIPT, _REPORT = "fernc-check.js", "fernc-report"
# `mimetypes` asks the system, and Windows can call a script plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Site:
    """`on_report` is called for one report at a time, and not on the thread that serves."""

    def __init__(
        self, files: Mapping[str, bytes], on_report: Callable[[DeviceReport], None]
    ) -> None:
        if PAGE not in files:
            raise FerncError(f"there is no {PAGE} among the files to serve")
        script = package_files("fernc.serving").joinpath("check.js").read_bytes()
        self._files = {**files, PAGE: _with_script(files[PAGE]), _SCRIPT: script}
        self._on_report, self._turn = on_report, asyncio.Lock()
        self.secret = secrets.token_urlsafe(16)
        self.reports: list[DeviceReport] = []

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_REPORT_BYTES)
        application.router.add_route("*", "/{path:.*}", self._answer)
        return application

    async def _answer(self, request: web.Request) -> web.Response:
        secret, slash, name = request.path[1:].partition("/")
        if not secrets.compare_digest(secret.encode(errors="replace"), self.secret.encode()):
            raise web.HTTPNotFound(text="Nothing is served here. Scan the QR code again.")
        if not slash:
            raise web.HTTPFound(f"/{self.secret}/", headers=_HEADERS)
        if (request.method, name) == ("POST", _REPORT):
            return await self._receive(request)
        name = name or PAGE
        if request.method not in ("GET", "HEAD") or name not in self._files:
            raise web.HTTPNotFound(headers=_HEADERS)
        kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        return web.Response(body=self._files[name], headers=_HEADERS | {"Content-Type": kind})

    async def _receive(self, request: web.Request) -> web.Response:
        try:
            report = parse_report(await request.read())
        except ValueError as error:
            raise web.HTTPBadRequest(text=f"this is not a report: {error}") from None
        async with self._turn:
            if len(self.reports) >= MAX_REPORTS:
                raise web.HTTPTooManyRequests(text=f"one run takes {MAX_REPORTS} reports at most")
            self.reports.append(report)
            await asyncio.to_thread(self._on_report, report)
        return web.Response(status=204)


def _with_script(page: bytes) -> bytes:
    """Modules run in order, and this one must come before the page's own."""
    found = re.search(rb"</head\s*>|<script\b|\Z", page, re.IGNORECASE)
    at = found.start() if found else len(page)
    return page[:at] + f'<script type="module" src="{_SCRIPT}"></script>\n'.encode() + page[at:]
