"""Class lists: one name on each line, perhaps followed by its colour in the masks."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, read_text
from fernc.model.limits import MAX_CLASSES

UNLABELLED = 255
# LabelMe's name for what is unlabelled. Its class lists start with it.
IGNORE = "__ignore__"
BACKGROUND = "background"
CLASSES_FILE = "classes.txt"
MAX_LIST_BYTES = 2**20

Colour = tuple[int, int, int]

# `road #804080`, `road 128 64 128`, `road,128,64,128`, and CVAT's `road:128,64,128::`.
_WITH_COLOUR = re.compile(
    r"(.*?\S)[\s,:;]+(?:#([0-9a-fA-F]{6})|(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3}))[,:]*"
)
_NO_OBJECT = ("unlabeled", "unlabelled", "void", "none", "other", "others", "bg")
_CVAT_HEADER = "# label:color_rgb"


@dataclass(frozen=True)
class ClassList:
    """`is_exported` means that a tool wrote it, so it counts from 0 and may list unused classes."""

    names: list[str]
    colours: list[Colour] = field(default_factory=list)
    is_exported: bool = False

    @classmethod
    def of(cls, names: Sequence[str]) -> "ClassList":
        """Classes that are named after their colours have those colours."""
        if not all(re.fullmatch("#[0-9a-f]{6}", name) for name in names):
            return cls(list(names))
        channels = (bytes.fromhex(name[1:]) for name in names)
        return cls(list(names), [(red, green, blue) for red, green, blue in channels])


def class_file_of(folder: Path) -> Path | None:
    """A folder's own class list may lie in it or beside it."""
    files = (path / CLASSES_FILE for path in (folder, folder.resolve().parent))
    return next(filter(Path.is_file, files), None)


def read_classes(path: PathName, most: int = MAX_CLASSES) -> ClassList:
    with located(path):
        return parse_classes(read_text(path, MAX_LIST_BYTES), most)


def parse_classes(text: str, most: int = MAX_CLASSES) -> ClassList:
    lines = [line.strip() for line in re.split("[\r\n]", text)]
    lines = [line for line in lines if line and not line.startswith((_CVAT_HEADER, IGNORE))]
    if not 2 <= len(lines) <= most:
        raise FerncError(
            f"found {len(lines)} class names, expected 2 to {most}",
            "the file needs one name on each line",
        )
    found = [
        match for line in lines if len(line) < 1000 and (match := _WITH_COLOUR.fullmatch(line))
    ]
    if len(found) < len(lines):
        return ClassList.of(lines)
    return ClassList([match[1] for match in found], [_colour(match) for match in found])


def _colour(match: re.Match[str]) -> Colour:
    red, green, blue = bytes.fromhex(match[2]) if match[2] else map(int, match.groups()[2:])
    return red, green, blue


def tidy(name: str) -> str:
    """A typed label or a folder's name, without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def is_background(name: str) -> bool:
    return name.casefold().strip("_") == BACKGROUND


def is_no_object(name: str) -> bool:
    return is_background(name) or name.casefold().strip("_") in _NO_OBJECT


def background_of(classes: Sequence[str]) -> int | None:
    """The class that stands for everything else. With only "cat" and "dog", there is none."""
    for is_named_so in (is_background, is_no_object):
        if found := list(filter(is_named_so, classes)):
            return classes.index(found[0])
    if len(classes) != 2:
        return None
    names = [name.casefold() for name in classes]
    for index, name in enumerate(names):
        if re.fullmatch(f"(no|non|not)[ _-]*{re.escape(names[1 - index])}", name):
            return index
    return 0 if classes[0] == unnamed_class(0) else None


def unnamed_class(index: int) -> str:
    return f"class {index}"


def index_of(name: str, classes: Sequence[str]) -> int | None:
    """Tools spell the background in several ways, and all are the one class."""
    same = (index for index, known in enumerate(classes) if tidy(known) == tidy(name))
    backgrounds = (index for index, known in enumerate(classes) if is_background(known))
    return next(same, next(backgrounds, None) if is_background(name) else None)


def background_first(names: Iterable[str]) -> list[str]:
    return sorted(dict.fromkeys(names), key=lambda name: not is_background(name))
