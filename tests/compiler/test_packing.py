"""The atlas wastes no channels, and schedules stay within their budgets."""

import numpy as np
import pytest
from PIL import Image

from fernc.compiler.driver import schedule
from fernc.compiler.profiles import MOBILE
from fernc.compiler.program import Program
from fernc.compiler.schedule import atlas
from fernc.compiler.schedule.tap_order import order_taps, partition
from fernc.model.quantise import quantisations
from tests.models import bundle_of, random_model


@pytest.mark.parametrize(("classes", "values"), [(2, 1), (3, 2), (4, 4), (5, 4), (6, 5), (7, 6)])
def test_the_atlas_holds_four_values_a_texel(tmp_path, classes, values):
    model = next(quantisations(random_model(ferns=8, tests=5, classes=classes)))
    bundle = bundle_of(tmp_path, model, MOBILE)
    table = bundle.manifest.tables["atlas"]
    assert (table.width, 4 * table.height) == (32, 8 * values)
    assert Image.open(tmp_path / "atlas.png").tobytes() == bundle.data("atlas.bin")


def test_a_full_page_opens_another(monkeypatch):
    monkeypatch.setattr(atlas, "MAX_ROWS", 3)
    program = Program()
    for number in range(7):
        program.table(np.full((8, 4), number, np.uint8))
    assert [(page.name, len(page.values)) for page in schedule(program, MOBILE).program.pages] == [
        ("atlas", 3),
        ("atlas_2", 3),
        ("atlas_3", 1),
    ]


def test_a_shuffled_path_of_tests_needs_few_registers():
    path = np.random.default_rng(0).permutation([(tap, tap + 1) for tap in range(200)]).tolist()
    order = order_taps([tuple(test) for test in path], channels=3)
    assert sorted(order.taps) == list(range(201))
    assert order.peak_registers <= 2


def test_ferns_that_share_taps_share_a_pass():
    taps = [["a", "b"], ["x", "y"], ["b", "c"], ["y", "z"]]
    assert sorted(partition(taps, 2)) == [[0, 2], [1, 3]]


def test_no_pass_repeats_another_s_lookups_for_a_fence(tmp_path):
    bundle = bundle_of(tmp_path, next(quantisations(random_model(ferns=40, classes=17))), MOBILE)
    shaders = [bundle.shader(draw.fragment) for draw in bundle.manifest.routines["frame"]]
    assert 0 < max(shader.count("read_atlas(") - 1 for shader in shaders) <= MOBILE.ferns_per_pass
