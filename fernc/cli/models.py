"""The commands that start from photos or a model file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import fernc
from fernc.backends import DEFAULT_BACKEND
from fernc.cli.options import Backend
from fernc.cli.output import CHECK_FAILED, say, say_compiled, say_timing
from fernc.cli.progress import progress_bar


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")] = Path(
        "fernc-demo"
    ),
    backend: Backend = DEFAULT_BACKEND,
) -> None:
    """Train, compile, verify and time the shipped example, and write a picture of the result."""
    with progress_bar() as listener:
        done = fernc.demo(output, backend=backend, progress=listener)
    say(f"trained {done.model_file} in {done.training_seconds:.1f} s")
    say_compiled(done.compiled)
    say(done.verification.summary())
    say(f"that was one frame size: `fernc verify {done.compiled.bundle.folder}` makes every check")
    say_timing(done.timing)
    say(f"{done.accuracy:.1%} of the pixels of an unseen picture are right: see {done.picture}")
    if not done.verification.passed:
        raise typer.Exit(CHECK_FAILED)


def compile(
    model: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL",
            help="A model file, an .npz, a bundle, belid-binary, belid-u or belid-128.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The bundle's folder.")],
    profile: Annotated[
        str | None, typer.Option(help="mobile or desktop. By default mobile, or a bundle's own.")
    ] = None,
    platforms: Annotated[
        list[str] | None,
        typer.Option("--target", help="web, android or ios; may repeat. By default, all."),
    ] = None,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Compile even if under 99.5% of labels survive.")
    ] = False,
) -> None:
    """Compile a model to a bundle of shaders and tables. It needs no GL."""
    say_compiled(
        fernc.compile(
            model, output, profile=profile, targets=platforms or None, accept_loss=accept_loss
        )
    )


def studio(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Of photos; it may be new.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
) -> None:
    """Label photos in a browser, try the model on the camera, and download its bundle."""
    from fernc.studio.server import serve

    def announce(address: str) -> None:
        say(f"the studio for {folder} is at {address} (Ctrl-C stops it)")
        if sys.stdout.isatty():
            typer.launch(address)

    serve(folder, port, announce)
