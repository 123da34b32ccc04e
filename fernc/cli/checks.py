"""The commands that guard a bundle in CI."""

from pathlib import Path
from typing import Annotated

import typer

import fernc
from fernc.backends import DEFAULT_BACKEND
from fernc.base.errors import FerncError
from fernc.base.wording import counted
from fernc.cli.options import AsJson, BundleFolder, parse_size
from fernc.cli.output import CHECK_FAILED, say, say_json
from fernc.cli.reporting import red_reports

Backends = Annotated[
    list[str] | None, typer.Option(help="cpu, gl, webgl or webgpu; may repeat. By default, gl.")
]
Sizes = Annotated[list[str] | None, typer.Option(help="A frame size as WxH; may repeat.")]
Images = Annotated[Path | None, typer.Option(help="A folder of your own photos.")]
Goldens = Annotated[Path | None, typer.Option(help="A folder of recorded goldens.")]
Timing = Annotated[Path | None, typer.Option(help="A timing baseline, as JSON.")]
Html = Annotated[Path | None, typer.Option(help="Also write a report with pictures here.")]


def verify(
    context: typer.Context,
    bundle: BundleFolder,
    backend: Backends = None,
    images: Images = None,
    size: Sizes = None,
    model: Annotated[
        Path | None, typer.Option(help="The model file it must be compiled from.")
    ] = None,
    goldens: Goldens = None,
    timing: Timing = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML here.")] = None,
    html: Html = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if a check cannot run.")] = False,
) -> None:
    """Check that a bundle is whole and current, and gives the CPU reference's bytes."""
    with red_reports("verify", context.params):
        verification = fernc.verify(
            bundle,
            backend=backend or DEFAULT_BACKEND,
            images=images,
            sizes=list(map(parse_size, size or [])),
            model=model,
            goldens=goldens,
            timing=timing,
            junit=junit,
            html=html,
            strict=strict,
        )
    say(verification.summary())
    if not verification.passed:
        raise typer.Exit(CHECK_FAILED)


def record(
    bundle: BundleFolder,
    goldens: Goldens = None,
    images: Images = None,
    timing: Timing = None,
    backend: Backends = None,
    size: Sizes = None,
    update: Annotated[bool, typer.Option("--update", help="Replace what is recorded.")] = False,
) -> None:
    """Record goldens from your photos, or a timing baseline, for verify to hold the bundle to."""
    if goldens is None and timing is None:
        raise FerncError("there is nothing to record", "pass --goldens FOLDER or --timing FILE")
    sizes = list(map(parse_size, size or []))
    if goldens is not None:
        names = fernc.record(bundle, goldens, images=images, update=update)
        say(f"recorded {counted(len(names), 'golden')} in {goldens}")
    if timing is not None:
        fernc.record_timing(
            bundle, timing, backend=backend or DEFAULT_BACKEND, sizes=sizes, update=update
        )
        say(f"recorded a timing baseline in {timing}")


def compare(
    context: typer.Context,
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A model file or a bundle.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="Another.")],
    images: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Photos, with or without ground truth.")
    ],
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two models on the same photos, and score both."""
    with red_reports("compare", context.params):
        found = fernc.compare(old, new, images, html=html)
    if as_json:
        say_json(found)
        return
    say("\n".join([found.headline(), *found.details()]))
    if measures := found.measures():
        say("against the ground truth:")
        for name, before, after in [("", "old", "new"), *measures]:
            say(f"{before:>12}{after:>12}  {name}".rstrip())
    if found.unscored:
        say(f"not scored: {found.unscored}")
