"""The commands that train a model."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import fernc
from fernc.base.errors import FerncError
from fernc.base.files import PathName
from fernc.base.outputs import check_model_outputs, write_side_picture
from fernc.cli.output import say
from fernc.cli.progress import progress_bar
from fernc_runtime.manifest import Kind

Output = Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")]
Name = Annotated[str | None, typer.Option(help="By default, the model file's stem.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same model.")]
Ferns = Annotated[int | None, typer.Option(help="How many ferns.")]
Bits = Annotated[int | None, typer.Option(help="How many tests a fern.")]
Folder = Annotated[
    Path,
    typer.Argument(metavar="FOLDER", help="NAME.jpg or NAME.png, each beside NAME.mask.png."),
]


def train(
    folder: Folder,
    output: Output,
    classes: Annotated[Path | None, typer.Option(help="A file with a class name a line.")] = None,
    name: Name = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="boosted (the default), or log prob bin wlog wprob wbin iwlog iwprob iwbin."
        ),
    ] = None,
    quality: Annotated[
        str | None, typer.Option(help="fast, normal or best: trades speed for accuracy.")
    ] = None,
    working_size: Annotated[
        str | None,
        typer.Option(
            metavar="PIXELS",
            help="The longer side that photos and frames are brought to, 480 at most by default. "
            "For scans and tiles, whose pixels keep their scale, give native.",
        ),
    ] = None,
    ferns: Ferns = None,
    bits: Bits = None,
    seed: Seed = 0,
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
    from fernc.model.base import working_size_of
    from fernc.scoring.labels import summary
    from fernc.train.labels.classes import background_of

    with _training(output, Kind.TEXTURE, reads=[classes] if classes else []) as listener:
        if resume:
            settings = method, quality, working_size, ferns, bits, shifts, rho, replace
            if any(option is not None for option in (classes, name, *settings)):
                raise FerncError("--resume keeps the model's own settings, and takes only --seed")
            trained = fernc.update_texture(resume, folder, seed=seed, progress=listener)
        else:
            trained = fernc.train_texture(
                folder,
                classes=classes,
                name=output.stem if name is None else name,
                method=method or "boosted",
                quality=quality,
                working_size=working_size,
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
    names = trained.model.classes
    say(f"classes: {', '.join(names)}")
    learns_strangers = not resume and method in (None, "boosted")
    if learns_strangers and len(names) == 2 and background_of(names) is None:
        say("if one of them stands for everything else, name it `background` and train again")
    if size := working_size_of(trained.model):
        say(f"it looks at any frame with its longer side brought to {size} pixels")
    if trained.estimate:
        say(f"estimate for new photos, from held-out labels: {summary(trained.estimate)}")
        say("scenes unlike yours will score lower; `fernc eval` measures them")
    else:
        say("too few pixels are labelled to estimate the accuracy; `fernc eval` measures it")


def train_target(
    pictures: Annotated[
        list[Path],
        typer.Argument(metavar="IMAGE...", help="A picture a target, or a folder of its views."),
    ],
    output: Output,
    name: Name = None,
    widths: Annotated[
        list[str] | None,
        typer.Option(
            "--width",
            metavar="[NAME=]WIDTH",
            help="The printed width, in metres or such as 21cm: of every picture, of the target "
            "NAME, or of the view FOLDER/PICTURE. It may repeat. Without it a target is 1 wide.",
        ),
    ] = None,
    method: Annotated[str, typer.Option(help="shortlist, or paper.")] = "shortlist",
    ferns: Ferns = None,
    bits: Bits = None,
    views: Annotated[int, typer.Option(help="How many views to synthesise of a picture.")] = 1500,
    seed: Seed = 0,
) -> None:
    """Train a keypoint model that finds posters, packages or objects."""
    from fernc.train.targets.trainer import files_in, picture_paths

    reads, folder = files_in(pictures), output.parent / f"{output.stem}.keypoints"
    with _training(output, Kind.KEYPOINT, reads, picture_paths(reads, folder)) as listener:
        trained = fernc.train_target(
            pictures,
            name=output.stem if name is None else name,
            method=method,
            ferns=ferns,
            bits=bits,
            views=views,
            widths=_named_widths(widths or []),
            seed=seed,
            progress=listener,
        )
        fernc.save_model(trained.model, output)
    shown = trained.write_pictures(folder)
    for verdict, path in zip(trained.verdicts, shown, strict=True):
        width = "" if verdict.width is None else f", {verdict.width:g} m wide"
        say(
            f"{verdict.target} ({verdict.view}{width}): a {verdict.grade} target, found in "
            f"{verdict.found:.0%} of trial views; see its {verdict.keypoints} keypoints in {path}"
        )
        for fault in verdict.faults:
            say(f"  {fault}")
    if any(verdict.width is None for verdict in trained.verdicts):
        say("a target without --width counts as 1 wide, so its model-view is not in metres")


def _named_widths(options: Sequence[str]) -> dict[str, str]:
    from fernc.train.targets.widths import THE_REST

    widths: dict[str, str] = {}
    for option in options:
        name, _, width = option.rpartition("=")
        if (name or THE_REST) in widths:
            raise FerncError(
                f"--width: is given twice for {name or 'every picture'}",
                "name each target once, as in --width poster=21cm --width card=85mm",
            )
        widths[name or THE_REST] = width
    return widths


def train_descriptor(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Any photos, or patches in the Brown layout.")
    ],
    output: Output,
    name: Name = None,
    form: Annotated[str, typer.Option(help="belid-binary, belid-u or belid-128.")] = "belid-binary",
    tests: Annotated[int, typer.Option(help="How many tests: a multiple of 32.")] = 512,
    pairs: Annotated[int, typer.Option(help="The most pairs of patches to learn from.")] = 2**17,
    seed: Seed = 0,
) -> None:
    """Train a box descriptor for matching keypoints."""
    picture = output.parent / f"{output.stem}.boxes.png"
    with _training(output, Kind.DESCRIPTOR, pictures=[picture]) as listener:
        trained = fernc.train_descriptor(
            folder,
            name=output.stem if name is None else name,
            form=form,
            tests=tests,
            pairs=pairs,
            seed=seed,
            progress=listener,
        )
        fernc.save_model(trained.model, output)
    picture = write_side_picture(picture, trained.picture)
    say(f"it learned from {trained.pairs:,} pairs of patches")
    say(f"see its {len(trained.model.tests.boxes)} boxes and their heat map in {picture}")


@contextmanager
def _training(
    output: Path, kind: Kind, reads: Sequence[PathName] = (), pictures: Sequence[Path] = ()
) -> Iterator[Callable[[float, str], None]]:
    """Refuses an output before training starts. `-o *.png` would replace the first picture."""
    from fernc.model.file import model_file_of
    from fernc.photos.images import PHOTO_SUFFIXES

    if output.suffix.lower() in PHOTO_SUFFIXES:
        raise FerncError(f"{output}: is a picture's name", "name a model file, such as model.json")
    check_model_outputs(output, model_file_of(kind), pictures, reads)
    start = time.perf_counter()
    with progress_bar() as listener:
        yield listener
    say(f"trained {output} in {time.perf_counter() - start:.1f} s")
