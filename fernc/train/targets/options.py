"""Refuses, before any training, the options that could give no model."""

from fernc.base.errors import FerncError, check_range
from fernc.model.keypoints import MAX_LEAVES, MAX_VIEWS
from fernc.train.targets.method import PAPER, Settings

USUAL_VIEWS = 1500
# With fewer views, no keypoint is seen often enough from similar viewpoints to become a class.
_LEAST_VIEWS, _MOST_VIEWS = 20, 10_000
# The paper's method shares 1024 classes among all pictures. Beyond this, each has too few.
_MOST_PAPER_PICTURES = 64


def checked_settings(
    method: str, pictures: int, ferns: int | None, bits: int | None, views: int
) -> Settings:
    if not 1 <= pictures <= MAX_VIEWS:
        raise FerncError(f"found {pictures} pictures, expected 1 to {MAX_VIEWS}")
    if method == PAPER and pictures > _MOST_PAPER_PICTURES:
        raise FerncError(
            f"found {pictures} pictures, expected at most {_MOST_PAPER_PICTURES} for {PAPER!r}",
            f"the default method takes {MAX_VIEWS}",
        )
    check_range("views", views, _LEAST_VIEWS, _MOST_VIEWS)
    settings = Settings.chosen(method, pictures, ferns, bits, views)
    if (leaves := settings.ferns << settings.depth) > MAX_LEAVES:
        raise FerncError(
            f"ferns and bits: {settings.ferns} ferns of {settings.depth} tests have "
            f"{leaves:,} leaves, expected at most {MAX_LEAVES:,}",
            f"use at most {MAX_LEAVES >> settings.depth} ferns, or fewer bits",
        )
    return settings
