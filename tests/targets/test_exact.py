"""Keypoint shaders give the reference's bytes, and conformance notices when they do not."""

from contextlib import closing

import cv2
import numpy as np
import pytest

import fernc
from fernc import samples
from fernc.cpu.keypoints import keypoint_positions
from fernc.photos.images import read_photo, write_png
from fernc.reference.keypoints import evaluate, keypoints
from fernc_runtime.playback import golden_frames, play
from fernc_runtime.player import Player
from tests.compiler.glslang import glslang
from tests.compiler.test_glsl import play_on_es2
from tests.models import noise, random_keypoints
from tests.posters import poster, trained

PHOTO = read_photo(samples.COLLAGE)[20:223, 50:381]
SHAPES = {
    "the paper's": ("mobile", {"dense": True, "points": 70, "tests": 80}),
    "many classes": ("desktop", {"depth": 13, "ferns": 40, "points": 5000, "tests": 256}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_random_models_are_exact_and_within_appendix_a(tmp_path, shape):
    profile, size = SHAPES[shape]
    model = random_keypoints(len(shape), **size)
    bundle = fernc.compile(model, tmp_path / "bundle", profile=profile, targets=[]).bundle
    assert glslang(tmp_path, *(bundle.folder / "shaders").iterdir()).returncode == 0
    assert evaluate(model.as_integers(), PHOTO).any()
    with closing(Player(bundle)) as player:
        for image in (PHOTO, noise(1, 1), noise(97, 64) // 128 * 255, noise(4100, 21)):
            np.testing.assert_array_equal(play(player, image), evaluate(model.as_integers(), image))
            player.run("keypoints")
            np.testing.assert_array_equal(
                player.read("keypoints"), keypoints(model.as_integers(), image)
            )


def test_es2_gives_the_reference_s_bytes(tmp_path):
    model = random_keypoints(tests=40)
    fernc.compile(model, tmp_path, targets=[])
    np.testing.assert_array_equal(
        play_on_es2(tmp_path, PHOTO), evaluate(model.as_integers(), PHOTO)
    )


def test_a_spot_is_placed_to_a_fraction_of_a_pixel():
    model = random_keypoints(dense=True).as_integers()
    for centre in np.random.default_rng(0).uniform(28, 36, (10, 2)):
        distances = np.linalg.norm(np.indices((64, 64)).T - centre, axis=2)
        image = cv2.cvtColor(np.uint8(250 * np.exp(-(distances**2) / 12)), cv2.COLOR_GRAY2RGB)
        positions = keypoint_positions(evaluate(model, image).reshape(-1, 16))
        assert np.linalg.norm(positions - centre, axis=1).min() < 0.2


def test_conformance_holds_a_trained_bundle_to_its_goldens_and_its_tables(tmp_path):
    folder, goldens, html = tmp_path / "bundle", tmp_path / "goldens", tmp_path / "report.html"
    bundle = fernc.compile(trained().model, folder, targets=[]).bundle
    _, result = golden_frames(bundle, bundle.manifest.goldens[0])[0]
    assert len(keypoint_positions(result.reshape(-1, 16))) > 100
    write_png(tmp_path / "photos/wide.png", cv2.resize(poster(0), (2100, 200)))
    fernc.record(folder, goldens, images=tmp_path / "photos")
    assert fernc.verify(folder, goldens=goldens, html=html).passed
    assert "difference" in html.read_text()

    weights = np.fromfile(folder / "weights.bin", np.uint8)
    (weights ^ 1).tofile(folder / "weights.bin")
    assert "weights.bin is wrong" in fernc.verify(folder).summary(100)

    fernc.compile(random_keypoints(), folder, targets=[])
    assert "the matches changed" in fernc.verify(folder, backend="cpu", goldens=goldens).summary()
