"""Keypoint shaders give the reference's bytes, and conformance notices when they do not."""

import gzip
import re
from contextlib import closing
from functools import partial

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

import fernc
from fernc import samples
from fernc.backends import open_player
from fernc.conformance.comparer import Comparer
from fernc.conformance.faults import KeypointFaults
from fernc.conformance.tracking import tracking_checks
from fernc.cpu import models as cpu
from fernc.cpu.keypoints import keypoint_positions
from fernc.cpu.matches import matches_of
from fernc.model.glances import GLANCES
from fernc.model.keypoints import KeypointModel
from fernc.photos.images import read_photo, write_png
from fernc.reference.keypoints import evaluate, keypoints, matches
from fernc.reference.models import routine_output
from fernc_runtime.playback import golden_frames, play, self_test
from fernc_runtime.player import Player
from tests.compiler.glslang import glslang
from tests.compiler.test_glsl import play_on_es2
from tests.models import noise, random_codes, random_keypoints
from tests.posters import NAMES, poster, trained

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


# The last two sizes are reduced for the search, and the very last is thinned as well.
@pytest.mark.parametrize(
    ("profile", "sizes"),
    [("mobile", [(1, 1), (2, 7), (13, 5), (2561, 19), (38, 5123)]), ("desktop", [])],
)
def test_codes_and_glances_are_exact_and_a_glance_needs_no_search(tmp_path, profile, sizes):
    model = random_codes()
    bundle = fernc.compile(model, tmp_path / "bundle", profile=profile, targets=[]).bundle
    assert glslang(tmp_path, *(bundle.folder / "shaders").iterdir()).returncode == 0
    images = PHOTO[:90, :131], noise(49, 30) // 128 * 255, *(noise(*size) for size in sizes)
    results = [evaluate(model.keypoints, image) for image in images]
    assert all(result.any() for result in results[-2:])
    for backend in ("gl", "cpu"):
        with closing(open_player(bundle, backend)) as player:
            assert self_test(player)
            for image, result in zip(images, results, strict=True):
                player.upload(image)
                for name in GLANCES:
                    player.run(name)
                    expected = routine_output(model.keypoints, name, image)
                    np.testing.assert_array_equal(player.read(name), expected)
                np.testing.assert_array_equal(play(player, image), result)


def test_es2_gives_the_reference_s_bytes(tmp_path):
    model = random_codes()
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


@pytest.mark.parametrize(
    ("points", "ferns", "depth"),
    [(1, 1, 1), (300, 24, 3), (40, 7, 9), (200, 5, 17), (90, 2, 20), (500, 16, 11)],
)
def test_the_hosts_classifier_gives_the_reference_s_matches(points, ferns, depth):
    """Codes lie near the image's own, so that leaves are claimed from near and far, and tie."""
    random, image = np.random.default_rng(points), PHOTO[3 * ferns :, 9 * depth :][:70, :90]
    model = random_codes(0, points, ferns, depth).as_integers()
    result = cpu.evaluate(model, image)
    records = result.reshape(-1, 32)
    seen = random.choice(records[records.any(axis=1), 8:], points)
    model.classifier.codes[:] = seen ^ np.packbits(random.random((points, 192)) < 0.05, axis=1)
    model.classifier.reaches[:] = random.choice([0, 12, 70, 255], points)
    model.classifier.reaches[0] = 100

    expected = matches(model, image).reshape(-1, 16)
    is_match = expected[:, 12:14].any(axis=1, keepdims=True)
    assert is_match.sum() > 10
    np.testing.assert_array_equal(matches_of(model, result).reshape(-1, 16), expected * is_match)


@pytest.fixture
def posters(tmp_path):
    return fernc.compile(trained().model, tmp_path / "bundle", targets=[]).bundle


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_conformance_holds_a_trained_bundle_to_its_goldens_and_follows_its_target(
    tmp_path, posters
):
    folder, goldens, html = posters.folder, tmp_path / "goldens", tmp_path / "report.html"
    _, result = golden_frames(posters, posters.manifest.goldens[0])[0]
    assert (np.bincount(result.reshape(-1, 32)[:, 6]) > (100, 100, 20, 2)).all()
    write_png(tmp_path / "photos/wide.png", cv2.resize(poster(0), (2100, 200)))
    fernc.record(folder, goldens, images=tmp_path / "photos")
    outcome = fernc.verify(folder, goldens=goldens, html=html)
    assert outcome.passed
    assert {"catalogue", "tracked sequence"} < {check.name for check in outcome.successes}
    assert "difference" in html.read_text()

    # Its codes are the same on every image, and only its classes differ.
    other = replace(random_codes().as_integers(), tests=trained().model.keypoints.tests)
    fernc.compile(KeypointModel(name="other", classes=NAMES, keypoints=other), folder, targets=[])
    outcome = fernc.verify(folder, backend="cpu", goldens=goldens)
    assert "the matches changed" in outcome.summary()
    assert "SKIPPED cpu: tracked sequence: the model does not follow" in outcome.summary()


def test_a_wrong_glance_fails_the_self_test_and_the_sequence_and_is_explained(posters):
    edit(posters.folder / "shaders/glance1.frag", "read_image(2, 0)", "read_image(3, 0)")
    image, model = PHOTO[:40, :50], trained().model.keypoints
    with closing(Player(posters)) as player:
        assert not self_test(player)
        (check,) = tracking_checks(model, NAMES, {"gl": player})
        assert check.failure.startswith("in frame 2 of 9, ")
        comparer = Comparer(posters, with_pictures=True)
        comparer.players["gl"] = player
        (check,) = comparer.on_back_ends("photo", image, cpu.evaluate(model, image))
    assert re.search(r"routine glance1, .* lumas .*\n.* the frame's 3x1 pixels", check.failure)
    assert "first in pass glance1" in check.failure


def test_the_sequence_on_webgl_is_that_of_the_web_host_s_own_detector(tmp_path):
    bundle = fernc.compile(trained().model, tmp_path, targets=["web"]).bundle
    edit(tmp_path / "web/detector.js", "#tracking = true", "#tracking = globalThis.tracks ?? true")
    with closing(open_player(bundle, "webgl")) as player:
        checks = partial(tracking_checks, trained().model.keypoints, NAMES, {"webgl": player})
        assert [(check.failure, check.skipped) for check in checks()] == [("", "")]
        player._page.evaluate("(tracks) => { globalThis.tracks = tracks }", False)
        assert next(checks()).failure.startswith("in frame 3 of 9, ")


def test_a_wrong_test_of_a_code_is_named():
    model = random_codes().as_integers()
    expected = cpu.evaluate(model, PHOTO)
    actual = expected.copy()
    actual.reshape(-1, 32)[expected.reshape(-1, 32).any(axis=1), 13] ^= 4
    words = KeypointFaults(model).describe("result", PHOTO, expected, actual)
    assert re.search(r"should hold the keypoint at .*: tests 32 to 63 \[", words)


def test_all_of_a_pack_but_its_catalogue_is_small_and_so_is_gpu_memory(tmp_path):
    bundle = fernc.compile(random_codes(), tmp_path, targets=["web"]).bundle
    pack, catalogue = bundle.data("web/model.fernc"), bundle.data("host-data.bin")
    assert len(gzip.compress(pack.replace(catalogue, b""))) < 25_000
    assert sum(table.width * table.height for table in bundle.manifest.tables.values()) < 100
    sizes = (texture.whole_size((1280, 720)) for texture in bundle.manifest.textures.values())
    assert sum(4 * width * height for width, height in sizes) < 13e6
