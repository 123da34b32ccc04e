"""The tests of tracking that the Java and C hosts pass. A suite gives a `tracker` fixture.

The fixture's object has the posters' model open, and these:

bundle                 that model's
process(pixels)        gives it a frame as bytes
detect(), lost()       each one's fields, as a dict under Python's names
projection(near, far)  sixteen numbers
set_tracking(is_on), restart(), self_test()
read(), keypoints()    as arrays
result_texture()       asks for it, and gives its texels
draws(action)          how many draws the action makes
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fernc
from fernc.cpu.models import evaluate
from fernc.model.integer_file import read_integer_model
from tests.hosts.expected import assert_same
from tests.posters import frame, placed, poster

LEFT, RIGHT = -215, 15


def scene(*shown, step=0, size=(320, 240)):
    """Each (target, x), after a camera's pan of so many steps."""
    laid = [
        (poster(target), placed((0.2, -0.2, 0.05), (x + 3 * step, -80 + step, 560))[1])
        for target, x in shown
    ]
    return frame(*laid, seed=step, size=size)


def states(found):
    return [(each["index"], each["id"], each["is_new"]) for each in found]


def detected(tracker, pixels):
    tracker.process(pixels)
    return tracker.detect()


class EveryDetector:
    def test_a_sequence_is_tracked_as_in_python(self, tracker):
        red, copy = (0, LEFT), (0, RIGHT)
        # Each frame, with the states of its detections and the identities that it loses.
        sequence = [
            (scene(red), [(0, 1, True)], []),
            (scene(red, step=1), [(0, 1, False)], []),
            (scene(red, step=2), [(0, 1, False)], []),
            (scene(), [], [1]),
            (scene(red, copy), [(0, 2, True), (0, 3, True)], []),
            (scene(red, copy, step=1), [(0, 2, False), (0, 3, False)], []),
            (scene((1, LEFT), step=2), [(1, 4, True)], [2, 3]),
            (scene((1, LEFT), size=(1030, 200)), [(1, 5, True)], [4]),
            (scene((1, LEFT), size=(1030, 200), step=1), [(1, 5, False)], []),
        ]
        tracker.set_tracking(True)
        with fernc.Detector(tracker.bundle, "cpu", tracking=True) as python:
            for pixels, present, gone in sequence:
                found = detected(tracker, pixels)
                assert states(found) == present
                assert_same(found, wanted := python(pixels))
                assert_same(tracker.detect(), wanted)
                assert tracker.lost() == [vars(loss) for loss in python.lost]
                assert [loss["id"] for loss in tracker.lost()] == gone
                projection = python.projection(0.5, 64).T.ravel()
                assert_allclose(tracker.projection(0.5, 64.0), projection, 1e-6, 1e-7)

    def test_a_frame_that_is_reduced_gives_what_python_gives(self, tracker):
        pixels = np.pad(scene((0, LEFT)).repeat(3, 0).repeat(3, 1), ((0, 0), (3200, 0), (0, 0)))[
            100:550
        ]
        with fernc.Detector(tracker.bundle, "cpu") as python:
            (_,) = wanted = python(pixels)
            assert_same(detected(tracker, pixels), wanted)
            assert_array_equal(tracker.keypoints(), python.keypoints(pixels))

    def test_a_tracked_frame_draws_no_search_until_its_result_is_wanted(self, tracker):
        model = read_integer_model(tracker.bundle)
        frames = [scene((0, LEFT), (1, RIGHT), step=step) for step in range(7)]
        assert tracker.draws(lambda: tracker.process(frames[0])) > 10
        tracker.detect()
        tracker.process(frames[1])
        # They are the import and the glance.
        assert tracker.draws(lambda: detected(tracker, frames[2])) == 2
        assert_array_equal(tracker.read(), evaluate(model, frames[2]))
        tracker.process(frames[3])
        with fernc.Detector(tracker.bundle, "cpu") as python:
            assert_array_equal(tracker.keypoints(), python.keypoints(frames[3]))
        assert not any(each["is_new"] for each in detected(tracker, frames[4]))
        assert_array_equal(tracker.result_texture(), evaluate(model, frames[4]))
        assert tracker.draws(lambda: tracker.process(frames[5])) > 10

    @pytest.mark.parametrize("interruption", ["restart", "self_test"])
    def test_an_interruption_loses_the_tracks(self, tracker, interruption):
        detected(tracker, scene((0, LEFT)))
        getattr(tracker, interruption)()
        assert states(detected(tracker, scene((0, LEFT)))) == [(0, 2, True)]
        assert [loss["id"] for loss in tracker.lost()] == [1]

    def test_a_photo_s_new_target_is_found_at_once_and_without_tracking_as_if_alone(self, tracker):
        photos = scene((0, LEFT)), scene((0, LEFT), (1, RIGHT))
        detected(tracker, photos[0])
        assert states(detected(tracker, photos[1])) == [(0, 1, False), (1, 2, True)]
        tracker.set_tracking(False)
        with fernc.Detector(tracker.bundle, "cpu") as python:
            for photo in photos:
                assert_same(detected(tracker, photo), python(photo))

    def test_the_matrices_put_a_target_s_corners_where_the_frame_shows_them(self, tracker):
        tracker.process(scene((0, LEFT)))
        projection = np.reshape(tracker.projection(0.01, 100.0), (4, 4))
        (found,) = tracker.detect()
        corners = np.array([[-1, 1, 0, 1], [1, 1, 0, 1], [1, -1, 0, 1], [-1, -1, 0, 1]])
        clip = corners * (0.5, 0.375, 0, 1) @ np.reshape(found["model_view"], (4, 4)) @ projection
        pixels = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (160, 120) - 0.5
        # The camera is only guessed at.
        assert_allclose(pixels.ravel(), found["corners"], atol=6)
