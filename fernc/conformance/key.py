"""The keys of a report's pictures: what each colour stands for."""

from collections.abc import Sequence

import numpy as np

from fernc.model.decision import palette

# In a picture of differences: equal, another overlay, another score, and another answer.
MARKS = np.array([(0, 0, 0), (255, 200, 0), (60, 110, 230), (255, 60, 40)], np.uint8)
OVERLAY_MARK, SCORE_MARK, ANSWER_MARK = np.arange(1, 4, dtype=np.uint8)

# A name, and a colour for CSS, which is empty for a class that the overlay leaves untinted.
Key = list[tuple[str, str]]


def class_key(classes: Sequence[str]) -> Key:
    return [
        (name, _css(colour) if is_tinted else "")
        for name, (*colour, is_tinted) in zip(classes, palette(classes).tolist(), strict=True)
    ]


def mark_key(answer: str, score: str = "") -> Key:
    """A model with no `score` has no mark for one."""
    meanings = {
        ANSWER_MARK: f"another {answer}",
        SCORE_MARK: score and f"only another {score}",
        OVERLAY_MARK: "only another overlay",
    }
    return [(meaning, _css(MARKS[mark].tolist())) for mark, meaning in meanings.items() if meaning]


def _css(colour: Sequence[int]) -> str:
    return f"#{bytes(colour).hex()}"
