"""Boosted ferns, which `model.boosted` defines."""

import numpy as np

from fernc.model.boosted import EVEN_SCORE, NO_PLANE, VOTES_PER_SCORE, IntegerBoostedModel, Stage
from fernc.model.planes import Plane, scores_of
from fernc.reference.decision import decided
from fernc.reference.grids import Numbers, at, cells
from fernc.reference.planes import Sources, interpolated
from fernc.reference.working_size import at_frame_size, working_image
from fernc_runtime.bundle import Pixels


def evaluate(model: IntegerBoostedModel, frame: Pixels) -> Pixels:
    size = model.working_size
    image = working_image(frame, size) if size else frame
    sources = Sources(image)
    for number, stage in enumerate(model.stages):
        start = sources[scores_of(number - 1, stage.stride)] if number else EVEN_SCORE
        votes = stage.bias + _votes(stage, sources, *cells(image, stage.stride))
        scores = np.clip(start + (votes + 2) // VOTES_PER_SCORE, 0, 255)
        sources.add_scores(scores_of(number, stage.stride), scores)

    if size:
        scores = at_frame_size(scores, stage.stride, frame.shape[1::-1], size)
    else:
        scores = interpolated(scores, stage.stride, *cells(image))
    if scores.shape[2] == 1:
        scores = np.dstack([np.full_like(scores, model.lone_rival), scores])
    return decided(scores, model.decision)


def _votes(stage: Stage, sources: Sources, x: Numbers, y: Numbers) -> Numbers:
    def read(plane: Plane) -> Numbers:
        column, row = ((stage.stride * i + stage.stride // 2) // plane.stride for i in (x, y))
        return at(sources[plane.source][..., plane.channel], column + plane.dx, row + plane.dy)

    planes, votes = list(map(read, stage.planes)), []
    for tests, table in zip(stage.tests, stage.tables, strict=True):
        leaf = np.zeros_like(planes[0])
        for first, second, threshold in tests:
            lead = planes[first] if second == NO_PLANE else planes[first] - planes[second]
            leaf = 2 * leaf + (lead > threshold)
        votes.append(table[leaf])
    return np.asarray(np.sum(votes, axis=0, dtype=np.int64))
