"""Serves files over https on a thread of its own, for as long as a `with` block lasts."""

import asyncio
import errno
import logging
import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from aiohttp import web

from fernc.base.errors import FerncError, check_range
from fernc.serving import qr
from fernc.serving.addresses import Address, choose_address
from fernc.serving.certificate import tls_context
from fernc.serving.reports import DeviceReport
from fernc.serving.site import Site

_IDLE_SECONDS = 30
_CLOSING_SECONDS = 0.5

# A client's broken request is not the user's problem, so these show only if logging is set up.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())


class Serving:
    """`address` is the page's URL, with its secret. `host` is the IP address in that URL."""

    def __init__(self, site: Site, host: Address, port: int) -> None:
        self._site, self.host = site, str(host)
        name = f"[{host}]" if host.version == 6 else host
        self.address = f"https://{name}:{port}/{site.secret}/"

    @property
    def qr_svg(self) -> str:
        """The address as an SVG image, which takes the size of its container."""
        return qr.as_svg(self.address)

    @property
    def reports(self) -> list[DeviceReport]:
        """The reports so far, oldest first. Any thread may ask, even after the server stops."""
        return list(self._site.reports)


@contextmanager
def serve_files(
    files: Mapping[str, bytes],
    *,
    host: str | None = None,
    port: int = 0,
    on_report: Callable[[DeviceReport], None] = lambda report: None,
) -> Iterator[Serving]:
    """`files` maps each path within a bundle's `web/` to its bytes. Port 0 is any free port."""
    check_range("--port", port, 0, 65535)
    site, address = Site(files, on_report), choose_address(host)
    with listen(address, port) as listening, _running(site, listening, tls_context(address)):
        yield Serving(site, address, listening.getsockname()[1])


def listen(address: Address, port: int) -> socket.socket:
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
            raise FerncError(f"--host: {address} is not an address of this machine") from None
        cause = os.strerror(error.errno or 0)
        raise FerncError(f"port {port}: {cause}", "choose another with --port") from None


@contextmanager
def _running(site: Site, listening: socket.socket, tls: ssl.SSLContext) -> Iterator[None]:
    """Handshakes and requests share an event loop, so a client that stalls holds up no other."""
    loop = asyncio.new_event_loop()
    loop.set_exception_handler(lambda _, context: _LOG.debug("%s", context))
    thread = threading.Thread(target=loop.run_forever, name="fernc serve", daemon=True)
    runner = web.AppRunner(
        site.application(),
        access_log=None,
        logger=_LOG,
        auto_decompress=False,
        keepalive_timeout=_IDLE_SECONDS,
        shutdown_timeout=_CLOSING_SECONDS,
    )

    async def start() -> None:
        await runner.setup()
        await web.SockSite(runner, listening, ssl_context=tls).start()

    async def stop() -> None:
        # A polite close would wait for an answer from phones that have gone to sleep.
        for connection in runner.server.connections if runner.server else []:
            if connection.transport:
                connection.transport.abort()
        for task in asyncio.all_tasks():
            if task is not asyncio.current_task():
                task.cancel()
        await runner.cleanup()
        await loop.shutdown_default_executor()

    with ExitStack() as cleanup:
        cleanup.callback(loop.close)
        thread.start()
        cleanup.callback(thread.join)
        cleanup.callback(loop.call_soon_threadsafe, loop.stop)
        cleanup.callback(lambda: asyncio.run_coroutine_threadsafe(stop(), loop).result())
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        yield
