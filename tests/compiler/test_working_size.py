"""The way to a working size and back is exact, and leaves things where they are in the frame."""

from contextlib import closing

import numpy as np
import pytest
from msgspec.structs import replace

import fernc
from fernc.backends import open_player
from fernc.compiler.driver import lower, schedule
from fernc.compiler.printing.float_exactness import checked_bits
from fernc.compiler.profiles import MOBILE
from fernc.model.boosted import BoostedModel
from fernc.model.planes import Plane
from fernc.reference import models as reference
from fernc.reference.working_size import at_frame_size, working_image
from fernc_runtime.tiles import play_whole
from tests.compiler.interpreting import outputs_of
from tests.models import noise, random_stages

SIZES = (1, 1), (2, 63), (64, 33), (65, 47), (127, 90), (128, 5), (131, 256), (1031, 70), (3, 4099)
SNAPPED = [Plane("snapped0", stride, 0, dx, 0) for stride in (2, 4) for dx in (-1, 0, 1)]


def snapping_model(classes, working_size, planes=SNAPPED):
    first, last = random_stages(classes=classes, strides=(4, 2), ferns=2).stages
    return BoostedModel(
        name="snapping",
        classes=[f"class {index}" for index in range(classes)],
        stages=[first, replace(last, planes=planes)],
        working_size=working_size,
    )


def steps_of(model):
    plan = schedule(lower(model.as_integers(), model.classes), MOBILE)
    return plan.steps, plan.program.image


@pytest.mark.parametrize("classes", [2, 5, 40])
def test_back_ends_give_the_reference_s_bytes(tmp_path, classes):
    model = snapping_model(classes, 64)
    bundle = fernc.compile(model, tmp_path, targets=[]).bundle
    frames = [noise(*size) for size in SIZES]
    expected = [reference.evaluate(model.as_integers(), frame) for frame in frames]
    for backend in ("gl", "cpu"):
        with closing(open_player(bundle, backend)) as player:
            for frame, result in zip(frames, expected, strict=True):
                np.testing.assert_array_equal(play_whole(player, frame)[0], result)


@pytest.mark.parametrize("working_size", [64, 97, 480, 992, 2000])
def test_every_value_is_in_its_range_and_fits_a_float(working_size):
    model = snapping_model(2, working_size)
    steps, image = steps_of(model)
    assert max(map(checked_bits, steps)) <= 24
    sides = working_size - 1, working_size + 1, 2 * working_size - 1, 4 * working_size + 3, 16384
    frames = [noise(side, 2) for side in sides]
    for frame, fields in zip(frames, outputs_of(steps, image, frames, {}), strict=True):
        expected = reference.evaluate(model.as_integers(), frame)
        np.testing.assert_array_equal(fields["result"], expected)


@pytest.mark.parametrize("classes", [33, 61, 64])
def test_more_classes_than_one_draw_can_read_are_exact(classes):
    model, frame = snapping_model(classes, 64), noise(70, 9)
    (fields,) = outputs_of(*steps_of(model), [frame], {})
    np.testing.assert_array_equal(fields["result"], reference.evaluate(model.as_integers(), frame))


@pytest.mark.parametrize("size", [(333, 250), (640, 427), (961, 541), (700, 2011)])
def test_an_edge_comes_back_to_within_half_a_working_pixel(size):
    for axis, side in enumerate(size):
        frame, edge = np.zeros((size[1], size[0], 3), np.uint8), side * 7 // 8
        frame.swapaxes(0, 1 - axis)[edge:] = 255
        back = at_frame_size(working_image(frame, 480)[..., :1], 1, size, 480)[..., 0]
        dark = (1 - back / (1024 * 255)).sum(axis=1 - axis)
        assert np.abs(dark - edge).max() < 0.5 * max(size) / 480


def test_snapping_needs_no_draw_to_interpolate_the_scores():
    names = [step.name for step in steps_of(snapping_model(2, 64))[0]]
    assert "snapped0_by2" in names
    assert "scores0_by2" not in names


def test_the_scores_of_many_classes_share_a_texture():
    model = snapping_model(9, 64)
    plan = schedule(lower(model.as_integers(), model.classes), MOBILE)
    (stack,) = {stack for stack in plan.stacks.values() if stack.name == "all_scores0_by4"}
    assert [len(layer.ranges) for layer in stack.layers] == [4, 4, 1]


@pytest.mark.parametrize(("classes", "has_own_draw"), [(2, False), (4, True)])
def test_only_one_score_is_snapped_inside_the_ferns_shader(classes, has_own_draw):
    model = snapping_model(classes, 64, [Plane("snapped0", 2, 0, 0, 0)] * 6)
    plan = schedule(lower(model.as_integers(), model.classes), MOBILE)
    assert any(step.name.startswith("snapped") for step in plan.drawn) == has_own_draw


@pytest.mark.parametrize(("classes", "is_packed"), [(4, False), (5, True)])
def test_leaves_share_registers_when_the_scores_fill_several_texels(tmp_path, classes, is_packed):
    fernc.compile(snapping_model(classes, 64), tmp_path, targets=[])
    shaders = "".join(path.read_text() for path in tmp_path.glob("shaders/scores*.frag"))
    assert ("float leaves" in shaders) == is_packed


@pytest.mark.parametrize("classes", [33, 64])
def test_the_best_of_many_classes_is_chosen_in_one_draw(classes):
    steps, _ = steps_of(snapping_model(classes, 64))
    assert [step.name for step in steps if step.name.startswith("result")] == ["result"]
