"""The tuned kernels give the plain reference's bytes, for random models, sizes and images."""

import pkgutil
import subprocess
import sys
from unittest.mock import Mock

import numba
import numpy as np
import pytest

import fernc
from fernc.cpu import boosted, head_start, planes, snapping, stages
from fernc.cpu import models as cpu
from fernc.cpu.descriptor import describe
from fernc.cpu.keypoint_input import records_of
from fernc.cpu.smoothing import smoothed
from fernc.cpu.stages import Batch
from fernc.model.file import save_model
from fernc.model.planes import feature_sources
from fernc.model.quantise import quantisations
from fernc.reference import descriptor, smoothing
from fernc.reference import models as reference
from fernc.reference.planes import Sources
from tests.models import (
    hard_images,
    noise,
    random_descriptor,
    random_keypoints,
    random_model,
    random_stages,
    scattered_keypoints,
)

FORMS = ["binary", "roots", "projection"]


def assert_same(model, images, classes=()):
    for image in images:
        result = reference.evaluate(model, image)
        np.testing.assert_array_equal(cpu.evaluate(model, image), result, strict=True)
        decided = model, image, result, classes
        np.testing.assert_array_equal(cpu.overlay(*decided), reference.overlay(*decided))


def some_images(random, longest):
    yield from hard_images(*random.integers(1, longest, 2), random.integers(99))
    yield from (noise(*size) for size in ((1, 1), (2, 33), (67, 1)))


@pytest.mark.parametrize("seed", range(12))
def test_paper_models(seed):
    random = np.random.default_rng(seed)
    model = random_model(
        seed,
        ferns=random.integers(1, 14),
        tests=random.choice([1, 3, 9]),
        classes=random.choice([2, 2, 3, 4, 9]),
        reach=random.choice([1, 4, 100]),
        shifts=[1, 2, 4][seed % 3],
        binary=seed % 4 == 0,
    )
    for integers in quantisations(model):
        assert_same(integers, some_images(random, 30), model.classes)


@pytest.mark.parametrize("seed", range(16))
def test_boosted_models(seed):
    random = np.random.default_rng(seed)
    strides = (2 ** random.integers(0, 6, random.integers(1, 5))).repeat(1 + seed % 2).tolist()
    classes, ferns, depth = random.choice([2, 2, 3, 4, 9]), *random.integers(1, 6, 2)
    model = random_stages(seed, classes, strides, ferns, depth)
    assert_same(model.as_integers(), some_images(random, 90), model.classes)


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (67, 130)])
def test_every_feature_plane(size):
    for image in hard_images(*size):
        plain, batch = Sources(image), Batch(image[None])
        for source in feature_sources():
            found = batch[source][:, 0].transpose(1, 2, 0)
            np.testing.assert_array_equal(found, plain[source], str(source))


@pytest.mark.parametrize("seed", range(6))
def test_keypoint_models(seed):
    random = np.random.default_rng(seed)
    points, ferns, depth, eights = random.integers((1, 1, 1, 4), (300, 12, 13, 33)).tolist()
    model = random_keypoints(seed, points, ferns, depth, 8 * eights, dense=seed % 2).as_integers()
    assert_same(model, some_images(random, 100))


@pytest.mark.parametrize("size", [(9, 9), (150, 90), (4110, 11), (11, 4110)])
def test_keypoints_themselves(size):
    model, levels = random_keypoints().as_integers(), set()
    for image in hard_images(*size):
        expected = reference.routine_output(model, "keypoints", image)
        np.testing.assert_array_equal(cpu.routine_output(model, "keypoints", image), expected)
        levels |= set(expected.reshape(-1, 8)[:, 6])
    assert levels == ({0, 1, 2, 3} if size == (150, 90) else {0})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("size", [(1, 1), (5, 40), (300, 270)])
def test_descriptors(form, size):
    model = random_descriptor(size[0], form).as_integers()
    records = records_of(scattered_keypoints(70, size))
    for image in (*hard_images(*size), noise(*size) | 128):
        expected = descriptor.describe(model, image, records)
        np.testing.assert_array_equal(describe(model, image, records), expected)
    assert_same(model, [image])


@pytest.mark.parametrize("weight", [1, 77, 128, 255])
def test_smoothing(weight):
    random, earlier = np.random.default_rng(weight), None
    for _ in range(8):
        result = random.integers(0, 256, (21, 34, 4), np.uint8)
        result[..., 0] &= 0b10000001
        expected = smoothing.smoothed(result, earlier, weight)
        np.testing.assert_array_equal(smoothed(result, earlier, weight), expected, strict=True)
        earlier = expected


@pytest.mark.parametrize(
    ("model", "kernel", "output"),
    [
        (random_stages, "fernc.cpu.boosted.evaluate", "result"),
        (random_stages, "fernc.cpu.decision.overlay", "overlay"),
        (random_keypoints, "fernc.cpu.keypoints.keypoints", "keypoints"),
    ],
)
def test_verify_on_cpu_notices_a_wrong_kernel(tmp_path, monkeypatch, model, kernel, output):
    fernc.compile(model(), tmp_path, targets=[])
    right = pkgutil.resolve_name(kernel)
    monkeypatch.setattr(kernel, lambda *given: right(*given) ^ np.uint8([0, 1, 0, 0]))
    failures = {each.name: each.failure for each in fernc.verify(tmp_path, backend="cpu").failures}
    assert f"in the output '{output}' of fernc.cpu" in failures["plain reference"]


def test_compiling_a_boosted_model_needs_no_numba(tmp_path):
    save_model(random_stages(), tmp_path / "model.json")
    script = "import sys, fernc; fernc.compile('model.json', 'out'); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"False\n"


def test_a_second_process_compiles_the_very_kernels_that_models_need():
    head_start.use_late_kernels()
    cpu.evaluate(random_stages().as_integers(), noise(40, 30))
    late = planes._refine, stages._read_cells, stages._apply, boosted._decide, snapping.snapped
    assert [len(each.signatures) for each in late] == [1] * len(late)


def test_that_process_starts_only_with_something_to_compile_and_is_ended(monkeypatch):
    start = Mock()
    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(head_start, "thread_count", lambda: 2)
    double = numba.njit(lambda number: 2 * number)
    for _ in range(2):
        with head_start.head_start():
            double(1)
    assert [name for name, *_ in start.mock_calls] == ["", "().kill", "().wait"]
