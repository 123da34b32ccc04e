"""Proves every entry of a bundle's tables against its integer model, reached by an image or not.

The proof shares no code with the compiler. Short tables may lie anywhere in an atlas, one channel
of a row for each column of values, so it shows that the atlas holds those columns and no others.
A fresh compile then shows that each lies where the shaders read it.
"""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from fernc.base.errors import FerncError
from fernc.compiler.emit import GENERATOR
from fernc.conformance.difference import describe
from fernc.conformance.outcome import BUNDLE, Check
from fernc.conformance.recompiling import changes_since_compiling
from fernc.model.boosted import IntegerBoostedModel
from fernc.model.corners import PATCH_POINTS
from fernc.model.decision import palette
from fernc.model.descriptor import IntegerDescriptorModel, probes
from fernc.model.keypoints import Codes, IntegerKeypointModel, Shortlist
from fernc.model.kinds import IntegerModel
from fernc.model.paper import IntegerPaperModel
from fernc.photos.images import opened
from fernc_runtime.bundle import Bundle, Pixels


class Column(NamedTuple):
    """A byte for each index, in one channel of one row of an atlas."""

    meaning: str
    values: np.ndarray

    @property
    def data(self) -> bytes:
        return self.values.astype(np.uint8).tobytes()


class Listing(NamedTuple):
    """A texture of its own: a row of bytes for each item, each padded to a power of two."""

    name: str
    items: np.ndarray


def table_checks(bundle: Bundle, model: IntegerModel) -> Iterator[Check]:
    yield Check(BUNDLE, "tables", "\n".join(_wrong_contents(bundle, model)))
    if (generator := bundle.manifest.generator) == GENERATOR:
        yield Check(BUNDLE, "fresh compile", "\n".join(changes_since_compiling(bundle, model)))
    else:
        why = f"{generator} wrote the bundle; run `fernc compile` on it to allow this check"
        yield Check(BUNDLE, "fresh compile", skipped=why)


def _wrong_contents(bundle: Bundle, model: IntegerModel) -> list[str]:
    expected = list(_contents(model, bundle.manifest.model.classes))
    listings = {each.name: each.items for each in expected if isinstance(each, Listing)}
    atlases, faults, pictures = {}, [], []
    for name, table in bundle.manifest.tables.items():
        texels = bundle.pixels(table.file, (table.height, table.width, 4))
        pictures += _picture_faults(bundle, table.file, texels)
        if name not in listings:
            atlases[table.file] = texels
        elif where := describe(_laid_out(listings.pop(name), texels.shape), texels):
            faults.append(f"{table.file} is wrong: {where}")
    faults += [f"the table {name} is missing" for name in listings]
    columns = [each for each in expected if isinstance(each, Column)]
    faults += _stray_columns(atlases, columns)
    # A wrong column is also a missing one, and the first says more.
    return pictures + (faults or _missing_columns(atlases, columns))


def _laid_out(items: np.ndarray, shape: tuple[int, ...]) -> Pixels:
    padded = max(4, 1 << (items.shape[1] - 1).bit_length())
    flat = np.pad(items.astype(np.uint8), ((0, 0), (0, padded - items.shape[1]))).ravel()
    return np.pad(flat, (0, -len(flat) % (4 * shape[1]))).reshape(-1, *shape[1:])


def _places(atlases: dict[str, Pixels]) -> dict[tuple[str, int, int], bytes]:
    return {
        (file, row, channel): values.tobytes()
        for file, texels in atlases.items()
        for row, channels in enumerate(texels.transpose(0, 2, 1))
        for channel, values in enumerate(channels)
    }


def _absent(atlases: dict[str, Pixels], columns: list[Column]) -> list[Column]:
    """Zeros need no room."""
    present = set(_places(atlases).values())
    return [each for each in columns if each.data not in present and any(each.data)]


def _missing_columns(atlases: dict[str, Pixels], columns: list[Column]) -> list[str]:
    return [f"no table holds {column.meaning}" for column in _absent(atlases, columns)[:1]]


def _stray_columns(atlases: dict[str, Pixels], columns: list[Column]) -> list[str]:
    """Names the first, by the column that it is most like. Unused room holds zeros."""
    expected = {column.data for column in columns}
    for (file, row, channel), values in _places(atlases).items():
        if values not in expected and any(values):
            stray = np.frombuffer(values, np.uint8)
            rivals = [Column("unused room", 0 * stray), *_absent(atlases, columns), *columns]
            meaning, wanted = min(
                (each for each in rivals if len(each.values) == len(stray)),
                key=lambda each: int((each.values != stray).sum()),
            )
            x = int((wanted != stray).argmax())
            return [
                f"{file} is wrong at ({x}, {row}), in channel {'RGBA'[channel]}, which holds "
                f"{meaning}: found {stray[x]}, expected {wanted[x]}"
            ]
    return []


def _picture_faults(bundle: Bundle, file: str, texels: Pixels) -> list[str]:
    name = str(PurePosixPath(file).with_suffix(".png"))
    try:
        with opened(bundle.folder / name) as picture:
            same = np.array_equal(np.asarray(picture), texels)
    except FerncError as error:
        return [error.message]
    return [] if same else [f"{name} does not show the bytes of {file}"]


@singledispatch
def _contents(model: IntegerModel, classes: Sequence[str]) -> Iterator[Column | Listing]:
    raise NotImplementedError(f"nothing says what the tables of a {type(model).__name__} hold")


@_contents.register
def _(model: IntegerPaperModel, classes: Sequence[str]) -> Iterator[Column]:
    for fern, votes in enumerate(model.votes):
        yield from _columns(f"fern {fern}'s votes", votes)
    yield from _columns("the palette", palette(classes))


@_contents.register
def _(model: IntegerBoostedModel, classes: Sequence[str]) -> Iterator[Column]:
    tables = (table.astype(int) for stage in model.stages for table in stage.tables)
    for fern, votes in enumerate(tables):
        yield from _columns(f"fern {fern}'s votes", votes - votes.min(axis=0))
    yield from _columns("the palette", palette(classes))


@_contents.register
def _(model: IntegerKeypointModel, classes: Sequence[str]) -> Iterator[Column | Listing]:
    def words(values: np.ndarray) -> np.ndarray:
        return values.astype(">u2").reshape(len(values), -1).view(np.uint8)

    for axis in PATCH_POINTS.T:
        yield from _columns("the patch's points", axis.reshape(-1, 4) + 128)
    classifier = model.classifier
    if isinstance(classifier, Codes):
        return  # its tests are written into shaders, and the rest is in the catalogue
    rows = 1 << (len(model.tests) // 4 - 1).bit_length()
    for samples in model.tests.T:
        yield from _columns("the tests' samples", np.resize(samples, (rows, 4)))
    view, place, shape, exponent = np.split(model.points, [1, 3, 7], axis=1)
    yield Listing("points", np.hstack([words(place), shape + 128, view, 4 * exponent]))
    if isinstance(classifier, Shortlist):
        yield Listing("named", words(classifier.leaves.reshape(-1, 2)))
        yield Listing("biases", words(classifier.bias.astype(int) + 2**15))
        yield Listing("weights", classifier.weights.astype(int) + 128)
    else:
        yield Listing("atlas", classifier.tables.reshape(-1, len(model.points)))


@_contents.register
def _(model: IntegerDescriptorModel, classes: Sequence[str]) -> Iterator[Column | Listing]:
    numbers = {"the boxes": model.boxes}
    for part, column in zip(
        ("first boxes", "second boxes", "thresholds"), model.tests.T, strict=True
    ):
        numbers[f"the tests' {part}"] = column.reshape(-1, 4)
    if model.roots is not None:
        numbers["the roots"] = model.roots.reshape(-1, 4)
    if projection := model.projection:
        numbers["the bias"] = projection.bias.reshape(-1, 4)
        fours = projection.weights.reshape(-1, 4, len(projection.bias))
        outcomes = np.arange(16)[:, None] >> np.arange(4) & 1
        yield Listing("weights", (outcomes @ fours).reshape(-1, len(projection.bias)) + 128)
    for meaning, values in numbers.items():
        yield from _columns(meaning, values - values.min())
    yield Listing("keypoints", probes().reshape(-1, 4))


def _columns(meaning: str, table: np.ndarray) -> Iterator[Column]:
    """Each column of numbers that are 0 or more, a byte at a time."""
    for shift in range(0, int(table.max()).bit_length(), 8):
        yield from (Column(meaning, values) for values in (table >> shift & 255).T)
