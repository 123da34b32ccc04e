"""Serves a model's web page to phones while asked to, and keeps what they report."""

import tempfile
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fernc.base.errors import FerncError
from fernc.model.kinds import Model
from fernc.serving.addresses import choose_address
from fernc.serving.junit import DeviceFile
from fernc.serving.reports import DeviceReport
from fernc.serving.server import Serving, serve_files
from fernc.serving.site import WEB_FOLDER
from fernc.studio.exports import bundle_of
from fernc_runtime.manifest import MANIFEST_FILE, Manifest, ModelInfo


@dataclass(frozen=True)
class Run:
    model: Model
    info: ModelInfo
    serving: Serving


class Phones:
    """`runs` are kept for their reports, oldest first. `running` is the last of them, or None."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.running: Run | None = None
        self._server, self._lock = ExitStack(), threading.RLock()

    def serve(self, model: Model) -> None:
        """Stops serving any earlier model first."""
        with self._lock:
            self.stop()
            host, files = _local_address(), bundle_of(model, "web")
            info = msgspec.json.decode(files[MANIFEST_FILE], type=Manifest).model
            web = {
                name.removeprefix(WEB_FOLDER): files[name]
                for name in files
                if name.startswith(WEB_FOLDER)
            }
            self.running = Run(model, info, self._server.enter_context(serve_files(web, host=host)))
            self.runs.append(self.running)

    def stop(self) -> None:
        with self._lock:
            self._server.close()
            self.running = None

    def reports(self) -> list[tuple[Run, DeviceReport]]:
        return [(run, report) for run in self.runs for report in run.serving.reports]

    def junit(self) -> bytes:
        """The file that `fernc serve --junit` would have written over the same runs."""
        answered = [run for run in self.runs if run.serving.reports]
        if not answered:
            raise FerncError("no phone has reported yet")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "devices.xml")
            for run in answered:
                DeviceFile(path, run.info, []).add(run.serving.reports)
            return path.read_bytes()


def _local_address() -> str:
    try:
        return str(choose_address(None))
    except FerncError:
        raise FerncError(
            "this machine has no address on a local network",
            "join the same Wi-Fi as the phone, or download the bundle and use `fernc serve --host`",
        ) from None
