"""The arithmetic that is printed for the players, against the runtime's own."""

import random

import numpy as np
import pytest
from msgspec.structs import astuple

from fernc.portable import playback
from fernc_runtime.manifest import CONTINUES, LONG_SIDE, Condition, Parameter, Side, Texture, holds
from fernc_runtime.parameters import Parameters


def ints(*numbers):
    return np.array(numbers, np.int32)


def layout_of(texture):
    sides = (number or 0 for side in texture.sides for number in astuple(side))
    return ints(*sides, texture.layers, texture.persists)


def test_a_texture_has_the_runtime_s_size():
    choose = random.Random(0).choice
    for _ in range(500):
        choices = [1, 3, 16384], [None, 1, 7, 16384], [None, None, 64, 481, 16384]
        sides = (Side(*map(choose, choices)) for _ in range(2))
        texture = Texture(*sides, layers=choose([1, 5, 16384]))
        frame = choose([1, 7, 8, 641, 16384]), choose([1, 14, 480, 16384])
        layout = layout_of(texture)
        assert len(layout) == playback.LAYOUT_FIELDS
        assert playback.layout_is_sound(layout, 0)
        size = playback.layer_width(layout, *frame), playback.layer_height(layout, *frame)
        assert size == texture.size(frame)
        assert playback.longest_side(layout, *frame) == max(texture.whole_size(frame)) < 2**31


@pytest.mark.parametrize(
    ("texture", "texel_bytes", "is_sound"),
    [
        (Texture(Side(3), Side(2)), 24, True),
        (Texture(Side(3), Side(2)), 20, False),
        (Texture(Side(2, 1), Side(2)), 24, False),
        (Texture(Side(3), Side(0)), 0, False),
        (Texture(Side(0), Side(0), layers=0), 0, True),
        (Texture(Side(3), Side(2), layers=0), 24, False),
    ],
)
def test_only_a_texture_with_a_size_that_its_texels_fill_is_sound(texture, texel_bytes, is_sound):
    assert playback.layout_is_sound(layout_of(texture), texel_bytes) == is_sound


def test_parameters_and_conditions_follow_the_runtime_s():
    chance, names = random.Random(1), ["a", CONTINUES, "b", LONG_SIDE]
    theirs = Parameters(dict.fromkeys(names, Parameter(2)))
    values, last_frame = ints(0, 0, 0, 0), np.zeros(playback.LAST_FRAME_FIELDS, np.int32)
    for _ in range(2000):
        if chance.random() < 0.3:
            name, value = chance.choice("ab"), chance.randrange(3)
            theirs.set(name, value)
            playback.set_parameter(values, last_frame, names.index(name), value)
        if chance.random() < 0.1:
            theirs.restart()
            playback.restart_frames(last_frame)
        size = chance.choice([(4, 3), (4, 3), (4, 3), (3, 3), (4, 4), (2, 3)])
        theirs.begin_frame(size)
        playback.begin_frame(values, last_frame, *map(names.index, (CONTINUES, LONG_SIDE)), *size)
        assert values.tolist() == list(theirs.values.values())

        count = chance.randrange(3)
        records = [[chance.randrange(3) for _ in range(3)] for _ in range(count)]
        when = tuple(Condition(names[place], *bounds) for place, *bounds in records)
        found = playback.conditions_hold(ints(*records).ravel(), count, values)
        assert found == holds(when, theirs.values)


def test_a_parameter_that_the_pack_lacks_changes_no_other():
    values, last_frame = ints(7), ints(4, 3)
    playback.set_parameter(values, last_frame, playback.NO_PARAMETER, 0)
    assert last_frame.tolist() == [4, 3]
    playback.begin_frame(values, last_frame, playback.NO_PARAMETER, playback.NO_PARAMETER, 4, 3)
    assert values.tolist() == [7]


def test_a_golden_is_tiled_from_the_top_left():
    golden, frame = np.arange(18, dtype=np.uint8).reshape(2, 3, 3), np.zeros((5, 7, 3), np.uint8)
    playback.tile_golden(golden.ravel(), 3, 2, frame.ravel(), 7, 5)
    np.testing.assert_array_equal(frame, np.tile(golden, (3, 3, 1))[:5, :7])
