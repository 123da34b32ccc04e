"""The command line: each command parses, calls the Python API, and prints."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable

import typer

from fernc.base.errors import FerncError
from fernc.cli import bundles, checks, evaluation, models, serving, training
from fernc.cli.output import BAD_INPUT, say
from fernc.cli.reporting import ReportingCommand
from fernc.version import __version__

COMMANDS: dict[str, Callable[..., None]] = {
    "demo": models.demo,
    "studio": models.studio,
    "train": training.train,
    "train-target": training.train_target,
    "train-descriptor": training.train_descriptor,
    "eval": evaluation.evaluate,
    "compile": models.compile,
    "verify": checks.verify,
    "record": checks.record,
    "compare": checks.compare,
    "run": bundles.run,
    "bench": bundles.bench,
    "inspect": bundles.inspect,
    "serve": serving.serve,
}


def _app_of(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        help="Train ferns, compile them to GLSL ES 2.0 shaders, and prove the shaders exact.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for name in names:
        app.command(name, cls=ReportingCommand)(COMMANDS[name])
    return app


def _show_version(asked: bool) -> None:
    if asked:
        say(f"fernc {__version__}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", help="Print the version.", callback=_show_version, is_eager=True
    ),
) -> None:
    pass


app = _app_of(COMMANDS)


def _skip_idle_work() -> None:
    """Otherwise it would be a third of a short command's time."""
    # Imports and the compilers make many objects and little garbage.
    gc.set_threshold(50_000)
    # This spares the last collection, which only frees what the system is about to.
    atexit.register(gc.freeze)
    # numpy's threads spin for 2^28 cycles when they start, and after each product of matrices.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")


def main() -> None:
    _skip_idle_work()
    # Leaving by an exception lets drafts be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # typer builds every command that it is given.
    named = COMMANDS.keys() & sys.argv[1:2]
    try:
        (_app_of(named) if named else app)(prog_name="fernc")
    except (FerncError, OSError, MemoryError) as error:
        say(f"error: {'out of memory' if isinstance(error, MemoryError) else error}", sys.stderr)
        sys.exit(BAD_INPUT)
