"""Which file labels which photo, and which of an export's splits a command takes."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fernc.base.errors import FerncError
from fernc.train.labels.drawings import Drawing

Tool = Literal["ilastik", "voc", "yolo"]
# Files, each with the key that pairs it with others: its path in its folder, less its suffix.
Keyed = dict[Path, str]

_SPLIT = re.compile(
    r"(?<![a-z])(train(?:val|ing)?|val(?:id(?:ation)?)?|test(?:ing)?)(?:annot)?(?![a-z])"
)
_ROLES = ("train", "val", "test")


@dataclass(frozen=True)
class Layout:
    """Photos, and exactly one of: their masks, their drawings, or their classes."""

    masks: dict[Path, Path] = field(default_factory=dict)
    drawings: dict[Path, Drawing] = field(default_factory=dict)
    crops: dict[Path, str] = field(default_factory=dict)
    # The order that the layout itself gives its classes.
    order: list[str] = field(default_factory=list)
    # The tool whose conventions the labels follow, where that matters.
    tool: Tool | None = None
    # The folders of the splits, where each may have a class list of its own.
    homes: list[Path] = field(default_factory=list)
    # The splits that were not chosen. A model needs their classes too, or it could not be scored.
    others: list["Layout"] = field(default_factory=list)

    @property
    def photos(self) -> list[Path]:
        return [*self.masks, *self.drawings, *self.crops]

    @property
    def is_blank(self) -> bool:
        return not (self.masks or self.crops or any(d.shapes for d in self.drawings.values()))


# An export's splits by name. A folder with no splits has one part.
Parts = dict[str, Layout]


def is_split(name: str) -> bool:
    return bool(_SPLIT.fullmatch(name.casefold()))


def role_of(name: str) -> str:
    """One of "train", "val" and "test". A subset of any other name is for training."""
    match = _SPLIT.search(name.casefold())
    return next(role for role in _ROLES if not match or match[1].startswith(role))


def chosen(folder: Path, parts: Parts, *, training: bool) -> tuple[Layout, str]:
    """The splits to train on, or else those to score, and the words that say which they are."""
    # CVAT exports a subset that nobody has labelled yet as photos with no shapes.
    labelled = [name for name, part in parts.items() if not part.is_blank]
    roles = set(map(role_of, labelled or parts))
    role = next(role for role in (_ROLES if training else _ROLES[::-1]) if role in roles)
    names = [name for name in parts if role_of(name) == role]
    taken = [parts[name] for name in names]
    if len({(bool(part.masks), bool(part.drawings), part.tool) for part in taken}) > 1:
        raise FerncError(f"{folder}: {' and '.join(names)} have labels of different kinds")
    layout = Layout(
        {photo: mask for part in taken for photo, mask in part.masks.items()},
        {photo: drawing for part in taken for photo, drawing in part.drawings.items()},
        {photo: name for part in taken for photo, name in part.crops.items()},
        list(dict.fromkeys(name for part in taken for name in part.order)),
        taken[0].tool,
        [home for part in taken for home in part.homes],
        [part for name, part in parts.items() if name not in names],
    )
    left = " or ".join(name for name in parts if name not in names)
    return layout, f", from {' and '.join(names)} and not from {left}" * bool(left)
