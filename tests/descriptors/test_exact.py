"""The reference follows the definition, and the shaders give the reference's bytes."""

import numpy as np
import pytest

import fernc
from fernc import samples
from fernc.cpu.descriptor import describe, evaluate, numbers_in
from fernc.cpu.keypoint_input import records_of
from fernc.photos.images import read_photo, write_png
from tests.compiler.glslang import glslang
from tests.compiler.test_glsl import play_on_es2
from tests.models import noise, random_descriptor, random_keypoints, scattered_keypoints

FORMS = ["binary", "roots", "projection"]
PHOTO = read_photo(samples.COLLAGE)


def plain_row(model, image, keypoint):
    """The model's docstring, written as directly as Python allows."""
    height, width = image.shape[:2]
    x, y, a, b, size, _ = keypoint
    x, y, luma = min(x, 4 * width - 4), min(y, 4 * height - 4), image.astype(int) @ (1, 2, 1) // 4
    means = []
    for u, v, w in model.boxes.tolist():
        side = min(max((size * w + 128) // 256, 1), 256, width, height)
        left = min(max((64 * x + a * u - b * v - 128 * side) // 256 + 1, 0), width - side)
        top = min(max((64 * y + b * u + a * v - 128 * side) // 256 + 1, 0), height - side)
        means.append(16 * (luma[top : top + side, left : left + side].sum() // side) // side)
    passed = np.array([means[i] - means[j] > threshold for i, j, threshold in model.tests])
    if model.roots is not None:
        return 128 + np.where(passed, model.roots, -model.roots)
    if (found := model.projection) is not None:
        return (128 + (found.bias + passed @ found.weights) // found.divisor).clip(0, 255)
    return np.packbits(passed, bitorder="little")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("size", [(1, 1), (5, 40), (300, 270)])
def test_the_reference_follows_the_definition(form, size):
    model, image = random_descriptor(size[0], form).tests, noise(*size) | 128
    records = records_of(scattered_keypoints(70, size))
    expected = [plain_row(model, image, keypoint) for keypoint in numbers_in(records).tolist()]
    np.testing.assert_array_equal(describe(model, image, records), expected)


@pytest.mark.parametrize(
    ("form", "profile", "shape"),
    [
        ("binary", "mobile", {"boxes": 300, "tests": 96}),
        ("roots", "desktop", {"boxes": 2, "tests": 32}),
        ("projection", "mobile", {}),
    ],
)
def test_shaders_are_exact_and_within_appendix_a(tmp_path, form, profile, shape):
    model, folder = random_descriptor(1, form, **shape), tmp_path / "bundle"
    fernc.compile(model, folder, profile=profile, targets=[])
    assert glslang(tmp_path, *(folder / "shaders").iterdir()).returncode == 0
    # The bright picture's integral wraps round several times.
    with fernc.Descriptor(folder, "gl") as on_gl:
        for image in (PHOTO, noise(1, 1), noise(700, 530) | 240, noise(4100, 3), noise(2, 4100)):
            keypoints = scattered_keypoints(2100, image.shape[1::-1])
            expected = fernc.Descriptor(model).describe(image, keypoints)
            np.testing.assert_array_equal(on_gl.describe(image, keypoints), expected)


def test_es2_gives_the_reference_s_bytes(tmp_path):
    model = random_descriptor()
    fernc.compile(model, tmp_path, targets=[])
    np.testing.assert_array_equal(play_on_es2(tmp_path, PHOTO), evaluate(model.tests, PHOTO))


def test_sums_stay_right_where_the_integral_passes_32_bits():
    image = np.tile(noise(100, 100)[..., 0] | 224, (43, 43))
    near, far = ([[150 + shift, 150 + shift, 40, 30]] for shift in (0, 4000))
    descriptor = fernc.Descriptor()
    np.testing.assert_array_equal(descriptor.describe(image, near), descriptor.describe(image, far))


def test_conformance_holds_a_shipped_descriptor_to_its_goldens_and_its_tables(tmp_path):
    folder, goldens, html = tmp_path / "bundle", tmp_path / "goldens", tmp_path / "report.html"
    fernc.compile("belid-binary", folder, targets=[])
    write_png(tmp_path / "photos/a.png", PHOTO[:90, :120])
    fernc.record(folder, goldens, images=tmp_path / "photos")
    checked = fernc.verify(folder, goldens=goldens, html=html)
    assert checked.passed
    assert checked.leaves_reached == 1

    (np.fromfile(folder / "atlas.bin", np.uint8) ^ 1).tofile(folder / "atlas.bin")
    assert "atlas.bin is wrong" in fernc.verify(folder).summary(100)
    fernc.compile(random_descriptor(tests=512), folder, targets=[])
    assert "descriptors changed" in fernc.verify(folder, backend="cpu", goldens=goldens).summary()


def test_a_detector_s_keypoints_can_be_described_and_matched(tmp_path):
    fernc.compile(random_keypoints(), tmp_path, targets=[])
    images = PHOTO, np.rot90(PHOTO)
    with fernc.Detector(tmp_path, "cpu") as detector:
        first, second = map(detector.keypoints, images)
    a, b = (
        np.unpackbits(fernc.Descriptor().describe(*each), axis=1).astype(np.float32)
        for each in zip(images, (first, second), strict=True)
    )
    nearest = (b.sum(axis=1) - 2 * a @ b.T).argmin(axis=1)
    turned = np.c_[first[:, 1], PHOTO.shape[1] - 1 - first[:, 0]]
    assert (np.linalg.norm(second[nearest, :2] - turned, axis=1) < 2).mean() > 0.6
