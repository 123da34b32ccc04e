"""Runs the studio on loopback."""

import logging
from collections.abc import Callable
from contextlib import closing
from ipaddress import IPv4Address
from pathlib import Path

import waitress.server

from fernc.base.errors import located
from fernc.base.files import PathName
from fernc.serving.server import listen
from fernc.studio.app import create_app
from fernc.studio.photos import MAX_UPLOAD_BYTES
from fernc.studio.project import Project

_LOOPBACK = IPv4Address("127.0.0.1")
# Beyond this, waitress would buffer in a temporary file, outside the folder.
_IN_MEMORY = 4 * MAX_UPLOAD_BYTES


def serve(folder: PathName, port: int, on_ready: Callable[[str], None]) -> None:
    """Serves until Ctrl-C. `on_ready` gets the page's address. Port 0 is any free one."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listen(_LOOPBACK, port) as listening, closing(_project_in(folder)) as project:
        server = waitress.server.create_server(
            create_app(project),
            sockets=[listening],
            threads=12,
            max_request_body_size=MAX_UPLOAD_BYTES + 1,
            inbuf_overflow=_IN_MEMORY,
            outbuf_overflow=_IN_MEMORY,
        )
        project.start_training()
        on_ready(f"http://{_LOOPBACK}:{listening.getsockname()[1]}/")
        server.run()


def _project_in(folder: PathName) -> Project:
    with located(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
    return Project(Path(folder))
