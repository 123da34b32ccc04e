"""The matte is exact on every back end, and its definition does what a compositor needs."""

from contextlib import closing

import cv2
import numpy as np
import pytest

import fernc
from fernc import samples
from fernc.backends import open_player
from fernc.model.integer_file import read_integer_model
from fernc.photos.images import read_photo, resized
from fernc.reference.matte import matte, matte_test
from fernc_runtime.playback import play, sequence
from fernc_runtime.tiles import play_whole
from tests.models import SMALL_MODELS, hard_images, noise, random_model, random_stages

SIZES = (1, 1), (2, 7), (131, 67), (33, 190)


@pytest.mark.parametrize("name", ["paper", "boosted", "working size"])
def test_back_ends_give_the_reference_s_bytes(tmp_path, name):
    bundle = fernc.compile(SMALL_MODELS[name](), tmp_path, targets=[]).bundle
    model, count = read_integer_model(bundle), len(bundle.manifest.model.classes)
    images = [*hard_images(45, 31), *(resized(read_photo(samples.COLLAGE), s) for s in SIZES)]
    for backend in ("gl", "cpu"):
        with closing(open_player(bundle, backend)) as player:
            player.set("smoothing", 100)
            for number, image in enumerate(images):
                player.set("matte", 1 + number % count)
                result, found = play_whole(player, image, matte=True)
                np.testing.assert_array_equal(found, matte(model, image, result, number % count))
            with sequence(player, {"matte": 1, "matte_test": 1}):
                for image in images:
                    np.testing.assert_array_equal(play(player, image), matte_test(model, image, 0))


def test_tiles_give_the_whole_frame_s_matte(tmp_path):
    bundle = fernc.compile(random_model(ferns=1, tests=2, reach=1), tmp_path, targets=[]).bundle
    image = np.tile(read_photo(samples.COLLAGE), (3, 3, 1))[:790, :830]
    with closing(open_player(bundle, "gl")) as player:
        for parameters in ({"matte": 2}, {"matte": 2, "matte_test": 1}):
            with sequence(player, parameters):
                player.max_texture_size = 4096
                whole = play_whole(player, image, matte=True)
                player.max_texture_size = 2 * bundle.manifest.tiling.margin + 128
                assert player.max_texture_size < min(image.shape[:2])
                np.testing.assert_array_equal(play_whole(player, image, matte=True), whole)
    assert len(np.unique(whole[0])) > 200


def test_a_plain_frame_makes_none_of_its_draws(bundle):
    assert not [draw for draw in fernc.inspect(bundle).passes if "matte" in draw.name]


def test_the_self_test_s_matte_is_soft_though_the_model_finds_no_border(tmp_path):
    bundle = fernc.compile(random_stages(ferns=1, depth=1), tmp_path, targets=[]).bundle
    (golden,) = (each for each in bundle.manifest.goldens if "matte" in each.parameters)
    assert len(set(bundle.data(golden.frames[0].result))) > 10


def scene(width, inner, outer, grain=2, seed=0):
    """A disc, its true coverage, and a result whose disc is misplaced and unsure at its rim."""
    y, x = np.mgrid[: width * 3 // 4, :width] / (width / 320)
    share = np.clip(0.5 + (50 - np.hypot(x - 70, y - 70)) * width / 640, 0, 1)
    grains = np.random.default_rng(seed).normal(0, grain, (*share.shape, 3))
    image = outer + share[..., None] * np.subtract(inner, outer) + grains
    depth = 50 - np.hypot(x - 72, y - 69)
    result = np.dstack([np.where(depth > 0, 3, x > 160), np.minimum(40 * abs(depth), 255)])
    return image.clip(0, 255).astype(np.uint8), share, result.astype(np.uint8)


def coverage(image, result, working_size=320):
    model = random_stages(classes=4, working_size=working_size).as_integers()
    return matte(model, image, result, 3)[..., 0] / 255


@pytest.mark.parametrize(("width", "working_size"), [(320, None), (320, 320), (900, 320)])
@pytest.mark.parametrize(
    "colours", [((150, 190, 240), (60, 50, 40)), ((10, 15, 40), (210, 200, 190))]
)
def test_it_finds_the_true_edge_and_is_solid_elsewhere(width, working_size, colours):
    image, share, result = scene(width, *colours)
    found, hard = coverage(image, result, working_size), result[..., 0] == 3
    assert abs(found - share).sum() < abs(hard - share).sum() / 6
    assert abs(found - share)[(share > 0.3) & (share < 0.7)].mean() < 0.1
    solid = cv2.blur(share, (5, 5)) % 1 == 0
    np.testing.assert_array_equal(found[solid], share[solid])


def test_it_is_the_labels_where_both_sides_look_alike():
    image, _, result = scene(320, (140, 100, 60), (135, 102, 60), grain=20)
    np.testing.assert_array_equal(coverage(image, result), result[..., 0] == 3)


def test_a_far_patch_of_the_class_s_colour_stays_outside():
    image, _, result = scene(320, (150, 190, 240), (60, 50, 40))
    image[60:80, 200:220] = 150, 190, 240
    assert not coverage(image, result)[:, 190:].any()


def test_it_is_steadier_than_the_labels_under_it():
    (first, _, result), (second, _, _) = (
        scene(320, (150, 190, 240), (60, 50, 40), seed=seed) for seed in (0, 1)
    )
    moved = np.roll(result, -3, axis=1)
    change = abs(coverage(first, result) - coverage(second, moved)).sum()
    assert change < ((result[..., 0] == 3) != (moved[..., 0] == 3)).sum() / 10


def test_asking_for_it_now_and_then_does_not_interrupt_smoothing(bundle):
    frames = [noise(30, 20, seed) for seed in range(4)]
    with (
        fernc.Segmenter(bundle, "cpu", smoothing=0.8) as plain,
        fernc.Segmenter(bundle, "cpu", smoothing=0.8) as mixed,
    ):
        for frame, chosen in zip(frames, (1, None, 0, None), strict=True):
            found = mixed(frame, matte=chosen)
            np.testing.assert_array_equal(found.confidence, plain(frame).confidence)
            assert (found.matte is None) == (chosen is None)
