"""The names that ilastik gives its exports: the photo's stem, and then what was exported."""

import re
from pathlib import Path

from fernc.photos.images import stem_key

_SEGMENTATION = re.compile(r"(.+)_simple[ _]segmentation(?: stage \d+)?")
_STROKES = re.compile(r"(.+)_labels")
_OTHER = re.compile(r"(.+)_(?:probabilities|uncertainty|features)(?: stage \d+)?")


def photo_key_of(key: str) -> str | None:
    """The key of the photo that a segmentation or strokes would belong to."""
    match = _SEGMENTATION.fullmatch(key) or _STROKES.fullmatch(key)
    return match[1] if match else None


def is_export(path: Path, key: str, photo_keys: set[str]) -> bool:
    """Whether a picture is named as something made from one of the photos, and so is not one."""
    other = _OTHER.fullmatch(key) if path.stem.rpartition("_")[2][:1].isupper() else None
    return (other[1] if other else photo_key_of(key)) in photo_keys


def is_strokes(path: Path) -> bool:
    return bool(_STROKES.fullmatch(stem_key(path)))


def is_named_by_ilastik(path: Path) -> bool:
    """People name ordinary masks `NAME_labels` too, so for strokes the capital counts."""
    return bool(_SEGMENTATION.fullmatch(stem_key(path))) or path.stem.endswith("_Labels")
