"""The command that scores a model."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import fernc
from fernc.cli.options import AsJson
from fernc.cli.output import CHECK_FAILED, say, say_json


def evaluate(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model file, a bundle or a shipped name.")
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Photos with masks, or sequences of frames.")
    ],
    errors: Annotated[Path | None, typer.Option(help="Write pictures of the errors here.")] = None,
    at_least: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Fail if the mean IoU, the share of pairs found or the mAP is under this, as 0.8.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model against the masks or the homographies in a folder."""
    verdict = fernc.score(model, folder, at_least=at_least, errors=errors)
    if as_json:
        say_json(verdict.scores)
    else:
        say(verdict.table)
    if at_least is not None:
        say(
            verdict.summary() if as_json else f"\n{verdict.summary()}",
            sys.stderr if as_json else None,
        )
        if not verdict.passed:
            raise typer.Exit(CHECK_FAILED)
