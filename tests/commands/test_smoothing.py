"""`Segmenter(smoothing=)`, as a camera loop uses it."""

import numpy as np
import pytest

import fernc
from fernc.cpu.models import quantise
from fernc.reference.models import evaluate
from fernc.reference.smoothing import smoothed_results
from tests.models import noise


@pytest.mark.parametrize("backend", ["cpu", "gl"])
@pytest.mark.parametrize(("amount", "weight"), [(0.7, 179), (1, 255)])
def test_frames_are_smoothed_as_the_reference_says(bundle, small_model, backend, amount, weight):
    frames = [noise(width, 9, seed) for seed, width in enumerate([12, 12, 12, 11, 11])]
    results = [evaluate(quantise(small_model)[0], frame) for frame in frames]
    expected = smoothed_results(results, weight)
    assert (expected[1][..., 0] != results[1][..., 0]).any()
    with fernc.Segmenter(bundle, backend, smoothing=amount) as segment:
        for frame, wanted in zip(frames, expected, strict=True):
            found = segment(frame)
            assert np.array_equal(np.dstack([found.labels, found.confidence]), wanted[..., :2])


@pytest.mark.parametrize("amount", [-0.1, 1.5, float("nan")])
def test_an_amount_out_of_range_is_refused(bundle, amount):
    with pytest.raises(fernc.FerncError, match="smoothing"):
        fernc.Segmenter(bundle, smoothing=amount)
