"""PASCAL VOC's colours, classes and lists of splits. CVAT and LabelMe export in its layout."""

import re
from pathlib import Path

from fernc.base.errors import located
from fernc.base.files import read_text
from fernc.model.limits import MAX_CLASSES, MAX_FILE_BYTES
from fernc.photos.images import name_key, visible_in
from fernc.train.labels.classes import BACKGROUND, UNLABELLED, Colour

MASK_FOLDER = "segmentationclass"
VOC_CLASSES = [
    *(BACKGROUND, "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair"),
    *("cow", "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa"),
    *("train", "tvmonitor"),
]


def voc_colour(index: int) -> Colour:
    """The index's bits are dealt out to the three channels, from their top bits down."""
    red, green, blue = (
        sum((index >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
        for channel in range(3)
    )
    return red, green, blue


VOC_INDICES = {voc_colour(index): index for index in (*range(MAX_CLASSES), UNLABELLED)}
VOID = voc_colour(UNLABELLED)


def has_voc_name(mask: Path) -> bool:
    """Whether a mask is named as the challenge's own are: by a year and six digits."""
    return bool(re.fullmatch(r"20(0[7-9]|1[0-2])_\d{6}", mask.stem))


def split_lists(root: Path) -> dict[str, set[str]]:
    """The keys of each split's photos. A name with a space in it may stand in quotes."""
    folder, lists = root / "ImageSets/Segmentation", {}
    for path in visible_in(folder) if folder.is_dir() else []:
        if path.suffix == ".txt":
            with located(path):
                lines = read_text(path, MAX_FILE_BYTES).splitlines()
            lists[path.stem] = {name_key(line.strip().strip('"')) for line in lines}
    return lists
