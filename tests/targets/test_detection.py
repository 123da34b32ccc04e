"""Trained targets are found where they are, and only there."""

import cv2
import numpy as np
import pytest

import fernc
from fernc.cpu.fitter import enlargement, projected
from tests.posters import INTRINSICS, NAMES, error, frame, placed, poster, trained
from tests.targets.scenes import detector_of, facing, posed, with_hand

POSE, HOMOGRAPHY = placed((0.4, 0.2, 0.5), (-60, -100, 500))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return fernc.compile(trained().model, tmp_path_factory.mktemp("b"), targets=[]).bundle.folder


@pytest.fixture(scope="module")
def detect(folder):
    with fernc.Detector(folder, "cpu", intrinsics=INTRINSICS) as detector:
        yield detector


@pytest.mark.parametrize("seed", range(12))
def test_a_target_is_placed_and_posed_at_any_turn(detect, seed):
    random = np.random.default_rng(seed)
    tilt = cv2.Rodrigues(np.array([*random.uniform(-0.5, 0.5, 2), 0]))[0]
    rotation = tilt @ cv2.Rodrigues(np.array([0, 0, random.uniform(-3, 3)]))[0]
    shift = np.array([0, 0, random.uniform(380, 520)]) - rotation @ (100, 75, 0)
    pose, truth = placed(cv2.Rodrigues(rotation)[0], shift)
    (found,) = detect(frame((poster(seed % 2), truth), seed=seed))
    assert (found.target, found.index) == (NAMES[seed % 2], seed % 2)
    assert error(found.homography, truth) < 0.3
    np.testing.assert_allclose(found.pose[:, :3], rotation, atol=0.01)
    np.testing.assert_allclose(found.pose[:, :3].T @ found.pose[:, :3], np.eye(3), atol=1e-9)
    np.testing.assert_allclose(found.pose[:, 3], pose[:, 3], atol=2)
    assert len(found.matches) == found.inliers > 30
    assert np.median(abs(projected(found.matches[:, :2], truth) - found.matches[:, 2:])) < 1

    # With no printed width, the poster is 1 wide.
    corners = np.array([[-1, 1, 0, 1], [1, 1, 0, 1], [1, -1, 0, 1], [-1, -1, 0, 1]])
    clip = corners * (0.5, 0.375, 0, 1) @ (detect.projection() @ found.model_view).T
    pixels = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (160, 120) - 0.5
    np.testing.assert_allclose(pixels, found.corners, atol=0.3)


def test_two_targets_in_one_frame_are_both_found(detect):
    truths = [placed((0, 0, 0.1), (x, -80, 420))[1] for x in (-150, 100)]
    found = detect(frame(*zip(map(poster, (0, 1)), truths, strict=True), size=(480, 240)))
    assert [each.target for each in found] == NAMES
    assert max(map(error, (each.homography for each in found), truths)) < 1


def test_nothing_is_found_in_other_pictures_or_in_a_mirror(detect):
    others = [poster(seed, (640, 480)) for seed in range(2, 8)]
    blank = [np.zeros((*size, 3), np.uint8) for size in ((1, 1), (200, 200), (8, 1900), (1900, 1))]
    assert not any(map(detect, [*others, *blank, poster(0)[:, ::-1]]))


def test_a_target_is_found_though_a_glove_covers_a_fifth_of_it(detect):
    (found,) = detect(with_hand(frame((poster(0), facing())), 205, (20, 60, 250)))
    assert error(found.homography, facing()) < 1


def test_a_corner_is_too_little_to_go_by_but_a_third_is_enough(detect):
    corner, third = ([[2, 0, x], [0, 2, y], [0, 0, 1]] for x, y in ((240, 165), (100, 50)))
    assert not detect(frame((poster(0), np.array(corner, float))))
    assert detect(frame((poster(0), np.array(third, float))))


@pytest.mark.parametrize("zoom", [3, 5, 7, 9])
def test_a_target_at_the_far_end_of_a_large_photo_is_found_in_its_own_pixels(detect, zoom):
    """In turn, the search is reduced, the glance thinned, the search thinned, the photo shrunk."""
    truth = np.array([[0.8, 0.05, 780], [-0.05, 0.8, 15], [0, 0, 1]])
    large = cv2.resize(frame((poster(0), truth), size=(960, 140)), None, fx=zoom, fy=zoom)
    (found,) = detect(large)
    assert error(found.homography, enlargement(np.array([zoom, zoom])) @ truth) < 0.4 * zoom
    assert detect.keypoints(large)[:, 0].max() > 940 * zoom


@pytest.mark.parametrize("roll", [0, 0.3, 0.6, 2.4, 3.5])
def test_the_corners_outline_a_target_that_reaches_behind_the_camera(roll):
    """It is a mat on the floor, which is followed as the camera comes down over it."""
    track, mat = detector_of(trained().model, tracking=True), np.full((150, 200), 255, np.uint8)
    turn = cv2.Rodrigues(np.array([0, 0, roll], float))[0]
    for tilt, z in zip(np.linspace(0.5, 1.15, 16), np.geomspace(260, 60, 16), strict=True):
        pose, _ = posed(
            cv2.Rodrigues(cv2.Rodrigues(np.array([-tilt, 0, 0]))[0] @ turn)[0].ravel(), z=z
        )
        truth = np.array([[400, 0, 159.5], [0, 400, 119.5], [0, 0, 1]]) @ pose[:, [0, 1, 3]]
        (found,) = track(frame((poster(0), truth)))
    assert (np.array([[0, 0, 1], [200, 0, 1], [200, 150, 1], [0, 150, 1]]) @ truth[2] < 0).any()
    shown = cv2.warpPerspective(mat, truth, (320, 240))[::4, ::4] > 127
    outline = found.corners.astype(np.float32)
    inside = [
        cv2.pointPolygonTest(outline, (4 * x, 4 * y), False) > 0 for y, x in np.ndindex(60, 80)
    ]
    assert (shown.ravel() != inside).mean() < 0.02


def test_smoothing_steadies_a_still_target_and_does_not_lag_a_moving_one(folder, detect):
    still = [frame((poster(0), HOMOGRAPHY), seed=seed) for seed in range(30)]
    moved = placed((0.4, 0.2, 0.5), (-45, -100, 500))[1]
    with fernc.Detector(folder, "cpu", smoothing=0.8) as steady:
        raw, smooth = ([d(image)[0].corners for image in still] for d in (detect, steady))
        assert error(steady(frame((poster(0), moved)))[0].homography, moved) < 1
    assert np.std(smooth[5:], axis=0).mean() < 0.6 * np.std(raw[5:], axis=0).mean()


def test_an_object_s_nearest_view_is_reported():
    model = fernc.train_target({"box": [poster(2), poster(3)]}, views=100, bits=11).model
    for number in range(2):
        (found,) = detector_of(model)(frame((poster(2 + number), HOMOGRAPHY)))
        assert (found.target, found.view) == ("box", f"box {number}")


def test_cards_that_share_a_heading_are_told_apart():
    cards = {name: np.vstack([poster(4)[:70], poster(seed)[70:]]) for seed, name in enumerate("ab")}
    model = fernc.train_target(cards, views=150, bits=12).model
    for name, card in cards.items():
        assert [found.target for found in detector_of(model)(frame((card, HOMOGRAPHY)))] == [name]


def test_the_paper_s_ferns_find_a_target():
    model = fernc.train_target({"a": poster(0)}, method="paper", bits=8, views=200).model
    (found,) = detector_of(model)(frame((poster(0), HOMOGRAPHY)))
    assert error(found.homography, HOMOGRAPHY) < 2


def test_a_plain_picture_is_called_poor():
    assert [verdict.grade for verdict in trained().verdicts] == ["good", "good"]
    picture = np.full((300, 400, 3), 200, np.uint8)
    picture[100:190, 100:220] = poster(0, (120, 90))
    (verdict,) = fernc.train_target({"a": picture}, views=100, bits=10).verdicts
    assert verdict.grade == "poor"
    assert "plain" in verdict.advice
