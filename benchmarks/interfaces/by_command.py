"""`fernc run` on `gl`. A frame here also includes decoding it, and encoding its result's files.

Labels, searches and descriptors run on JPEG photos, and the rest on an MP4. The time is what each
further frame adds, so it leaves out starting the command, which commands.py gives.
"""

import numpy as np

from benchmarks import scenes
from benchmarks.interfaces import SEARCH_INTERVAL, Task
from benchmarks.subjects import Bench, Cost

_ON_PHOTOS = "labels", "search", "descriptors"
_OPTIONS = {
    "matte": ["--matte=1"],
    "smoothing": ["--smoothing=0.5"],
    "descriptors": ["--keypoints=keypoints.npy"],
}


def frame_ms(bench: Bench, task: Task) -> float:
    further = 10 if task.feature in _ON_PHOTOS else SEARCH_INTERVAL
    # Small frames are quick, so it takes more of them to outweigh the noise in starting.
    further *= 4 if task.size <= scenes.VGA else 1
    *single, more = (cost(bench, task, count).seconds for count in (1, 1, 1 + further))
    return 1000 * (more - min(single)) / further


def cost(bench: Bench, task: Task, count: int) -> Cost:
    """Of the whole command, on this many photos or frames."""
    if task.feature in _ON_PHOTOS:
        inputs = scenes.write_photos(bench.scratch / "photos", task.size, count)
    else:
        inputs = [scenes.write_video(bench.scratch / "clip.mp4", task.size, count)]
    if task.feature == "descriptors":
        np.save(bench.scratch / "keypoints.npy", scenes.keypoints(task.size))
    options = _OPTIONS.get(task.feature, [])
    return bench.command("run", task.bundle.folder, *inputs, "-o", "results", *options)
