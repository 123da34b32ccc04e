"""Runs the studio on loopback."""

import logging
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import waitress.server

from fernc.errors import FerncError, located
from fernc.files import PathName
from fernc.studio.app import create_app
from fernc.studio.photos import MAX_UPLOAD_BYTES
from fernc.studio.project import Project

_LOOPBACK = "127.0.0.1"
# Beyond this, waitress would buffer in a temporary file, outside the folder.
_IN_MEMORY = 4 * MAX_UPLOAD_BYTES


def serve(folder: PathName, port: int, on_ready: Callable[[str], None]) -> None:
    """Serves until Ctrl-C. `on_ready` gets the page's address. Port 0 is any free one."""
    with located(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with closing(Project(Path(folder).resolve())) as project:
        try:
            server: Any = waitress.server.create_server(
                create_app(project),
                host=_LOOPBACK,
                port=port,
                threads=12,
                max_request_body_size=MAX_UPLOAD_BYTES + 1,
                inbuf_overflow=_IN_MEMORY,
                outbuf_overflow=_IN_MEMORY,
            )
        except OSError as error:
            raise FerncError(
                f"port {port}: {error.strerror}", "choose another with --port"
            ) from None
        on_ready(f"http://{_LOOPBACK}:{server.effective_port}/")
        server.run()
