"""`compare`: what changed between two models on the same photos."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from fernc.compiler.templates import render
from fernc.conformance.pictures import comparison
from fernc.conformance.report import write_markup
from fernc.files import PathName
from fernc.images import read_photo, some_photos_in
from fernc.model.kinds import Model
from fernc.reference.models import evaluate
from fernc.stored_models import labelling_model_of


@dataclass(frozen=True)
class Move:
    """The share of all pixels that went from one class to another."""

    old: str
    new: str
    share: float


@dataclass(frozen=True)
class Comparison:
    """Shares of pixels whose class changed: in all, and by photo. The largest come first."""

    changed: float
    photos: dict[str, float]
    moves: list[Move]


def compare(
    old: Model | PathName, new: Model | PathName, images: PathName, *, html: PathName | None = None
) -> Comparison:
    """Each may be a model, a model file or a bundle. Classes are matched by name."""
    (old_model, old_classes), (new_model, new_classes) = map(labelling_model_of, (old, new))
    classes = list(dict.fromkeys([*old_classes, *new_classes]))
    renumbered = [
        np.array(list(map(classes.index, each)), np.uint8) for each in (old_classes, new_classes)
    ]

    pairs: Counter[tuple[int, int]] = Counter()
    shares, pictures = {}, {}
    for path in some_photos_in(images):
        photo = read_photo(path)
        before, after = evaluate(old_model, photo), evaluate(new_model, photo)
        for result, numbers in zip((before, after), renumbered, strict=True):
            result[..., 0] = numbers[result[..., 0]]
        counts = np.bincount((before[..., 0].astype(np.uint16) << 8 | after[..., 0]).ravel())
        pairs.update({divmod(int(code), 256): int(counts[code]) for code in np.flatnonzero(counts)})
        changed = before[..., 0] != after[..., 0]
        shares[path.name] = float(changed.mean())
        if html is not None:
            pictures[path.name] = comparison(photo, before, after, classes, ("old", "new"))

    moves = [
        Move(classes[a], classes[b], n / pairs.total())
        for (a, b), n in pairs.most_common()
        if a != b
    ]
    photos = dict(sorted(shares.items(), key=lambda item: -item[1]))
    found = Comparison(float(sum(move.share for move in moves)), photos, moves)
    if html is not None:
        write_markup(
            html, render("reports/compare.html.jinja", comparison=found, pictures=pictures)
        )
    return found
