"""The commands that start from labelled photos."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import fernc
from fernc.cli.options import AsJson, check_model_output
from fernc.cli.output import say, say_json
from fernc.cli.progress import progress_bar
from fernc.cli.targets import say_sequence_scores
from fernc.errors import FerncError

if TYPE_CHECKING:
    from fernc.train.metrics import Scores

Folder = Annotated[
    Path,
    typer.Argument(metavar="FOLDER", help="NAME.jpg or NAME.png, each beside NAME.mask.png."),
]


def train(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    classes: Annotated[Path | None, typer.Option(help="A file with a class name a line.")] = None,
    name: Annotated[str | None, typer.Option(help="By default, the model file's stem.")] = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="boosted (the default), or log prob bin wlog wprob wbin iwlog iwprob iwbin."
        ),
    ] = None,
    quality: Annotated[
        str | None, typer.Option(help="fast, normal or best: trades speed for accuracy.")
    ] = None,
    ferns: Annotated[int | None, typer.Option(help="How many ferns.")] = None,
    bits: Annotated[int | None, typer.Option(help="How many tests a fern.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    shifts: Annotated[
        int | None, typer.Option(help="Paper methods: use each fern at this many shifts.")
    ] = None,
    rho: Annotated[
        float | None, typer.Option(help="Paper methods: the wrong class's share of an update.")
    ] = None,
    replace: Annotated[
        int | None, typer.Option(help="Paper methods: rounds of replacing the weakest ferns.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Update this model with FOLDER's photos.")
    ] = None,
) -> None:
    """Train a texture model on labelled photos."""
    check_model_output(output)
    start = time.perf_counter()
    with progress_bar() as listener:
        if resume:
            if any(
                o is not None
                for o in (classes, name, method, quality, ferns, bits, shifts, rho, replace)
            ):
                raise FerncError("--resume keeps the model's own settings, and takes only --seed")
            trained = fernc.update_texture(resume, folder, seed=seed, progress=listener)
        else:
            trained = fernc.train_texture(
                folder,
                classes=classes,
                name=output.stem if name is None else name,
                method=method or "boosted",
                quality=quality,
                ferns=ferns,
                bits=bits,
                seed=seed,
                shifts=shifts,
                rho=rho,
                replace=replace,
                progress=listener,
            )
    fernc.save_model(trained.model, output)
    say(f"read the labels as {trained.reading}; they cover {trained.labelled:.1%} of the pixels")
    say(f"classes: {', '.join(trained.model.classes)}")
    say(f"trained {output} in {time.perf_counter() - start:.1f} s")
    if trained.estimate:
        say(f"estimate, on pixels held out of a trial run: {_summary(trained.estimate)}")
        say("other scenes will score lower; `fernc eval` measures them")
    else:
        say("there are too few labelled pixels to hold any out for an estimate")


def evaluate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model file or a bundle.")],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Photos with masks, or sequences of a target.")
    ],
    errors: Annotated[Path | None, typer.Option(help="Write pictures of the errors here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model against the masks or the homographies in a folder."""
    from fernc.model import keypoints
    from fernc_runtime.bundle import Bundle

    loaded = model if model.is_dir() else fernc.load_model(model)
    kind = Bundle.open(loaded).manifest.model.kind if isinstance(loaded, Path) else loaded.KIND
    if kind == keypoints.KIND:
        found = fernc.evaluate_targets(loaded, folder, errors=errors)
        (say_json if as_json else say_sequence_scores)(found)
        return
    scores = fernc.evaluate(loaded, folder, errors=errors)
    if as_json:
        say_json(scores)
        return
    say(_summary(scores))
    say("\nrows are the true classes, and columns the pixels found as each")
    width = len(str(max(map(max, scores.confusion)))) + 2
    numbers = "".join(f"{index:>{width}}" for index in range(len(scores.classes)))
    say(f"     IoU{numbers}  class")
    for index, (iou, row) in enumerate(zip(scores.iou, scores.confusion, strict=True)):
        counts = "".join(f"{count:>{width}}" for count in row)
        say(f"{'-' if iou is None else f'{iou:.1%}':>8}{counts}  {index} {scores.classes[index]}")


def _summary(scores: "Scores") -> str:
    return f"accuracy {scores.accuracy:.1%}, mean IoU {scores.mean_iou:.1%}"
