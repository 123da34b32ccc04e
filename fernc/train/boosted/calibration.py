"""Fits the curve that turns a model's lead into the probability that its label is right."""

import numpy as np

from fernc.model.decision import Calibration

# What a model gets before any trial, and how many of a trial's pixels, as a share, that counts for.
_USUAL_HALF = 40
_USUAL_CEILING = 0.985
_DOUBT = 0.15


def usual_calibration(classes: int) -> Calibration:
    least = 128 if classes == 2 else 100
    return Calibration(least, _rise(least, _USUAL_CEILING, _USUAL_HALF), _USUAL_HALF)


def fitted_calibration(outcomes: np.ndarray, classes: int) -> Calibration:
    """`outcomes` counts the wrong and the right pixels at each of the 256 leads, in two rows."""
    usual = usual_calibration(classes)
    if not outcomes.any():
        return usual
    # A trial sees only a few photos, on which it may be lucky.
    expected = _curve(usual)
    wrong, right = outcomes + _DOUBT * outcomes.sum(axis=0) * np.array([1 - expected, expected])

    def loss(calibration: Calibration) -> float:
        chance = _curve(calibration)
        return float(-right @ np.log(chance) - wrong @ np.log(1 - chance))

    return min(
        (
            Calibration(least, _rise(least, ceiling, half), half)
            for least in ([128] if classes == 2 else range(60, 129, 17))
            for half in (8, 12, 18, 27, 40, 60, 90, 135, 200, 400, 800)
            for ceiling in (0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 1, 1.02, 1.05, 1.1)
        ),
        key=loss,
    )


def _rise(least: int, ceiling: float, half: int) -> int:
    """The one that reaches `ceiling` at the largest lead."""
    return round((255 * ceiling - least) * (255 + half) / 255)


def _curve(calibration: Calibration) -> np.ndarray:
    least, rise, half = calibration
    leads = np.arange(256)
    return np.minimum((least + rise * leads / (leads + half)) / 255, 0.998)
