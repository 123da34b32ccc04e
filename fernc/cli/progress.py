"""Shows a long job's progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from fernc.base.progress import Listener
from fernc.cli.output import say


def progress_bar() -> AbstractContextManager[Listener]:
    """Gives a listener. A terminal shows a bar, and a log gets a line for each step."""
    return _bar() if sys.stderr and sys.stderr.isatty() else nullcontext(_log())


@contextmanager
def _bar() -> Iterator[Listener]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True, highlight=False)
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=doing)


def _log() -> Listener:
    last = ""

    def listen(done: float, doing: str) -> None:
        nonlocal last
        if doing != last:
            say(f"{done:4.0%} {doing}", sys.stderr)
        last = doing

    return listen
