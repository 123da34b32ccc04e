"""Smoothed sequences are exact on every frame, and start afresh when they should."""

from contextlib import closing

import numpy as np
import pytest

import fernc
from fernc.backends import open_player
from fernc.model.integer_file import read_integer_model
from fernc.reference.models import evaluate, overlay
from fernc.reference.smoothing import smoothed
from fernc_runtime.playback import play
from tests.models import SMALL_MODELS, hard_images, noise


@pytest.mark.parametrize("backend", ["gl", "cpu"])
@pytest.mark.parametrize("name", ["chain", "boosted"])
def test_sequences_are_exact(tmp_path, name, backend):
    bundle = fernc.compile(SMALL_MODELS[name](), tmp_path, targets=[]).bundle
    model, classes = read_integer_model(bundle), bundle.manifest.model.classes

    with closing(open_player(bundle, backend)) as player:

        def frame(image, weight, earlier):
            plain = evaluate(model, image)
            expected = smoothed(plain, earlier, weight) if weight else plain
            player.set("smoothing", weight)
            np.testing.assert_array_equal(play(player, image), expected)
            player.run("overlay")
            tinted = overlay(model, image, expected, classes)
            np.testing.assert_array_equal(player.read("overlay"), tinted)
            return expected

        last, held = None, 0
        for image, weight in zip(hard_images(45, 31), (90, 90, 255, 1, 128, 200, 200), strict=True):
            last = frame(image, weight, last)
            held += (last[..., 0] != evaluate(model, image)[..., 0]).sum()
        assert held

        # A new size, a restart and a frame without smoothing each end a sequence.
        frame(noise(20, 31, 1), 200, None)
        player.restart()
        frame(noise(20, 31, 2), 200, None)
        frame(noise(20, 31, 3), 0, None)
        frame(noise(20, 31, 5), 200, frame(noise(20, 31, 4), 200, None))
