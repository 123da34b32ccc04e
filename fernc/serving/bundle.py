"""Serves a bundle's web host, and saves the reports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName
from fernc.serving.junit import DeviceFile
from fernc.serving.reports import DeviceReport
from fernc.serving.server import Serving, serve_files
from fernc.serving.site import PAGE, WEB_FOLDER
from fernc_runtime.bundle import RECOMPILE, Bundle
from fernc_runtime.manifest import MANIFEST_FILE


@contextmanager
def serve(
    bundle: PathName,
    *,
    host: str | None = None,
    port: int = 0,
    junit: PathName | None = None,
    on_report: Callable[[DeviceReport], None] = lambda report: None,
) -> Iterator[Serving]:
    """Serves the page to phones until the block ends. `on_report` runs on another thread."""
    opened = Bundle.open(bundle)
    files = _web_files(opened)
    reads = [opened.folder / name for name in (MANIFEST_FILE, *opened.manifest.files)]
    file = None if junit is None else DeviceFile(junit, opened.manifest.model, reads)
    reports: list[DeviceReport] = []

    def save() -> None:
        if file:
            file.add(reports)

    def receive(report: DeviceReport) -> None:
        reports.append(report)
        with suppress(FerncError):  # the final save writes every report again, and may raise
            save()
        on_report(report)

    with serve_files(files, host=host, port=port, on_report=receive) as serving:
        save()
        yield serving
    save()


def _web_files(bundle: Bundle) -> dict[str, bytes]:
    """Reads the files without checking their checksums, since users may edit the page."""
    names = [name for name in bundle.manifest.files if name.startswith(WEB_FOLDER)]
    if WEB_FOLDER + PAGE not in names:
        raise FerncError(
            f"{bundle.folder}: this bundle has no web host",
            f"`fernc compile {bundle.folder} -o FOLDER --target web` makes a bundle with one",
        )
    web, files = bundle.folder.resolve() / WEB_FOLDER, {}
    for name in names:
        path = bundle.folder / name
        with located(path):
            if not path.is_file():
                raise FerncError("is missing", RECOMPILE)
            if not path.resolve().is_relative_to(web):
                raise FerncError("is a link that leaves the bundle's web folder")
            files[name.removeprefix(WEB_FOLDER)] = path.read_bytes()
    return files
