"""The commands on keypoint models, and what they refuse."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

import fernc
from fernc.backends.cpu import CpuPlayer
from fernc.cpu.keypoints import evaluate
from fernc.model.file import fingerprint
from fernc.photos.images import as_artwork, read_photo, write_png
from fernc_runtime.player import Player
from tests.commands.test_compile import contents
from tests.inputs.test_limits import mutated
from tests.models import noise, random_keypoints
from tests.posters import INTRINSICS, error, frame, placed, poster, trained

POSE, HOMOGRAPHY = placed((0.4, 0.2, 0.5), (-60, -100, 500))


def write_sequence(folder, first, second, truth):
    write_png(folder / "img1.png", first)
    write_png(folder / "img2.png", second)
    np.savetxt(folder / "H1to2.txt", truth)


def test_from_a_picture_to_detections(tmp_path, cli):
    write_png(tmp_path / "my poster.png", poster(0))
    write_png(tmp_path / "frames/with.png", frame((poster(0), HOMOGRAPHY)))
    write_png(tmp_path / "frames/without.png", frame())
    light = "--views", 150, "--bits", 11
    said = cli("train-target", "my poster.png", "-o", "m.json", *light, "--width", "20cm").stdout
    assert "0.2 m wide): a good target" in said
    assert (read_photo(tmp_path / "m.keypoints/my poster.png") == (0, 255, 120)).all(axis=2).any()
    assert cli("train-target", "-o", "my poster.png", "frames/with.png").returncode == 2
    path = tmp_path / "my poster.png"
    again = fernc.train_target(path, name="m", views=150, bits=11, widths=0.2).model
    assert fingerprint(fernc.load_model(tmp_path / "m.json")) == fingerprint(again)

    assert cli("compile", "m.json", "-o", "bundle").returncode == 0
    assert cli("run", "bundle", "frames", "-o", "out", "--intrinsics", *INTRINSICS).returncode == 0
    assert json.loads((tmp_path / "out/without.json").read_text())["detections"] == []
    written = json.loads((tmp_path / "out/with.json").read_text())
    (found,) = written["detections"]
    assert (found["target"], found["inliers"] > 30) == ("my poster", True)
    assert error(np.array(found["homography"]), HOMOGRAPHY) < 1
    np.testing.assert_allclose(found["pose"], POSE, rtol=0.03, atol=0.05)
    top_left = np.array(written["projection"]) @ found["model_view"] @ (-0.1, 0.075, 0, 1)
    pixel = (top_left[:2] / top_left[3] * (1, -1) + 1) * (160, 120) - 0.5
    np.testing.assert_allclose(pixel, found["corners"][0], atol=1)

    write_sequence(tmp_path / "s", poster(0), frame((poster(0), HOMOGRAPHY)), HOMOGRAPHY)
    assert json.loads(cli("eval", "bundle", "s", "--json").stdout)["found"] == 1
    assert "found 1 of 1 pair" in cli("eval", "m.json", "s", "--at-least", 1).stdout


@pytest.fixture(scope="module")
def posters(tmp_path_factory):
    return fernc.compile(trained().model, tmp_path_factory.mktemp("b"), targets=[]).bundle.folder


def moved(step):
    return frame((poster(0), [[1, 0, 2 * step], [0, 1, 0], [0, 0, 1]] @ HOMOGRAPHY), seed=step)


def write_video(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"FFV1"), 10, (320, 240))
    for each in frames:
        writer.write(np.ascontiguousarray(each[..., ::-1]))
    writer.release()
    return path


def test_a_video_is_tracked_and_no_input_affects_another(tmp_path, posters):
    clip = write_video(tmp_path / "clip.avi", [moved(0), moved(1), frame(), moved(2), moved(3)])
    photo = tmp_path / "photo.png"
    write_png(photo, moved(4))
    fernc.run(posters, [clip, photo], tmp_path / "a", backend="cpu", smoothing=0.5)
    fernc.run(posters, [photo, clip], tmp_path / "b", backend="cpu", smoothing=0.5)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    lines = list(map(json.loads, (tmp_path / "a/clip.jsonl").read_text().splitlines()))
    seen = [[(each["id"], each["is_new"]) for each in line["detections"]] for line in lines]
    assert seen == [[(1, True)], [(1, False)], [], [(2, True)], [(2, False)]]
    assert [len(line["lost"]) for line in lines] == [0, 0, 1, 0, 0]
    assert lines[2]["lost"] == [{"target": "red poster", "index": 0, "id": 1}]
    with fernc.Detector(posters, "cpu") as detect:
        (alone,) = json.loads((tmp_path / "a/photo.json").read_text())["detections"]
        assert alone["homography"] == detect(photo)[0].homography.tolist()


def test_only_fernc_s_own_detections_are_replaced(tmp_path, posters):
    clip, result = write_video(tmp_path / "clip.avi", [moved(0), moved(1)]), tmp_path / "clip.jsonl"
    write_png(tmp_path / "a.png", moved(0))
    # As the first release wrote it.
    keys = "target", "index", "view", "inliers", "homography", "corners", "matches", "pose"
    (tmp_path / "a.json").write_text(json.dumps({"detections": [dict.fromkeys(keys)]}))
    for frames in (2, 1):
        fernc.run(posters, [clip, tmp_path / "a.png"], tmp_path, backend="cpu", frames=frames)
        assert len(result.read_text().splitlines()) == frames
    result.write_text(result.read_text() + '{"note": "mine"}\n')
    before = contents(tmp_path)
    with pytest.raises(fernc.FerncError, match=r"clip\.jsonl: would be replaced"):
        fernc.run(posters, clip, tmp_path, backend="cpu")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("backend", "player"), [("cpu", CpuPlayer), ("gl", Player)])
def test_bench_times_a_search_and_then_frames_that_need_none(posters, monkeypatch, backend, player):
    routines, timed, run = [], [], player.run

    def twice(_, call, seconds):
        routines.clear()
        call(), call()
        timed.append(list(routines))
        return 1.0

    monkeypatch.setattr("fernc.jobs.measure.call_ms", twice)
    monkeypatch.setattr(player, "run", lambda *given: (routines.append(given[-1]), run(*given)))
    assert fernc.bench(posters, backend=backend, image=moved(0)).tracked_ms == 1
    assert timed[:2] == [["glance1", "frame"] * 2, ["glance1"] * 2]
    assert fernc.bench(posters, backend="cpu", image=frame()).tracked_ms is None
    assert fernc.bench(posters, backend="cpu", size=(320, 240)).tracked_ms == 1  # its own target


def test_threads_that_share_a_detector_get_their_own_answers(posters):
    frames = [moved(step) for step in range(8)]
    with fernc.Detector(posters, "cpu") as detect, ThreadPoolExecutor(4) as pool:
        for each, (found,) in zip(frames, list(pool.map(detect, frames)), strict=True):
            assert np.array_equal(found.model_view, detect(each)[0].model_view)


def test_intrinsics_are_in_the_pixels_of_a_photo_that_is_shrunk(posters):
    large = cv2.resize(frame((poster(0), HOMOGRAPHY), size=(960, 240)), None, fx=3, fy=3)
    with fernc.Detector(posters, "cpu", intrinsics=(1200, 1200, 479.5, 359.5)) as d:
        np.testing.assert_allclose(d(large)[0].pose, POSE, rtol=0.02, atol=0.03)


def test_sequences_count_hits_misses_and_strangers(tmp_path):
    shown, off = frame((poster(1), HOMOGRAPHY)), [[1, 0, 4], [0, 1, 0], [0, 0, 1]] @ HOMOGRAPHY
    doubled = poster(1).repeat(2, axis=0).repeat(2, axis=1)
    halving = [[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]
    write_sequence(tmp_path / "a", doubled, shown, HOMOGRAPHY @ halving)
    write_sequence(tmp_path / "b", poster(1), shown, off)
    write_sequence(tmp_path / "c", poster(0), frame(), HOMOGRAPHY)
    write_sequence(tmp_path / "d", poster(5), shown, HOMOGRAPHY)
    scores = fernc.evaluate_targets(trained().model, tmp_path)
    assert (scores.pairs, scores.found, scores.other_detections) == (3, 1, 1)
    assert [score.error for score in scores.frames] == [
        pytest.approx(0, abs=0.5),
        pytest.approx(4, abs=0.5),
        None,
        None,
    ]
    assert fernc.score(trained().model, tmp_path, at_least=1 / 3).passed
    assert not fernc.score(trained().model, tmp_path, at_least=0.34).passed
    stranger = fernc.score(trained().model, tmp_path / "d", at_least=0)
    assert (stranger.passed, "nothing was scored" in stranger.summary()) == (False, True)
    (tmp_path / "a/H1to2.txt").write_text("1 0 0\n0 1 0\n")
    with pytest.raises(fernc.FerncError, match=r"H1to2\.txt: is not nine numbers"):
        fernc.evaluate_targets(trained().model, tmp_path)


def test_compare_finds_the_target_that_a_new_model_lost(tmp_path):
    old, blind = trained().model, random_keypoints()
    write_sequence(tmp_path / "s", poster(1), frame((poster(1), HOMOGRAPHY)), HOMOGRAPHY)
    lost = fernc.compare(old, blind, tmp_path, html=tmp_path / "out.html")
    ((sighting,),) = lost.sightings.values()
    assert (lost.changed, sighting.target, sighting.change) == (1, old.classes[1], "lost")
    assert (lost.old_scores.found, lost.new_scores.found) == (1, 0)
    assert "blue &lt;poster&gt;: lost" in (tmp_path / "out.html").read_text()

    (tmp_path / "s/H1to2.txt").unlink()
    same = fernc.compare(old, old, tmp_path / "s")
    assert (same.changed, same.old_scores, same.sightings["img2.png"][0].shift) == (0, None, 0)


def test_a_target_that_is_missed_even_in_its_own_picture_still_counts(tmp_path):
    write_sequence(tmp_path / "red poster", frame(), frame(), np.eye(3))
    write_sequence(tmp_path / "other", poster(1), frame((poster(1), HOMOGRAPHY)), HOMOGRAPHY)
    assert fernc.score(trained().model, tmp_path).share == 0.5


def test_pictures_of_errors_replace_only_earlier_ones(tmp_path):
    write_sequence(tmp_path / "s", noise(40, 40), noise(40, 40), np.eye(3))
    for _ in range(2):
        fernc.score(random_keypoints(), tmp_path / "s", errors=tmp_path)
    write_png(tmp_path / "s-2.png", noise(9, 9))
    with pytest.raises(fernc.FerncError, match=r"s-2\.png: would be replaced"):
        fernc.score(random_keypoints(), tmp_path / "s", errors=tmp_path)


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (np.full((300, 300, 3), 90, np.uint8), "blank or too plain"),
        (np.indices((256, 256), np.uint8)[0], "blank or too plain"),
        (poster(0, (40, 300)), "40x300, too small"),
    ],
)
def test_a_blank_or_tiny_picture_is_refused(tmp_path, picture, cause):
    write_png(tmp_path / "a.png", picture)
    with pytest.raises(fernc.FerncError, match=rf"a\.png: is {cause}"):
        fernc.train_target(tmp_path / "a.png")


@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 0)])
def test_transparent_artwork_is_laid_on_a_ground_that_shows_it(tmp_path, ink, ground):
    drawn = poster(0)[..., :1] > 128
    artwork = np.uint8(np.dstack([np.full((150, 200, 3), ink), 255 * drawn]))
    Image.fromarray(artwork).save(tmp_path / "logo.png")
    for given in (artwork, tmp_path / "logo.png"):
        assert (as_artwork(given) == np.where(drawn, ink, ground)).all()


def test_the_wrong_kind_of_model_is_named(tmp_path, bundle):
    targets = fernc.compile(random_keypoints(), tmp_path / "targets", targets=[]).bundle.folder
    for wrong, words in (
        (lambda: fernc.Segmenter(targets), "holds a keypoint-ferns model"),
        (lambda: fernc.Detector(bundle), "holds a texture-ferns model"),
        (
            lambda: fernc.compare(targets, bundle, tmp_path),
            "found keypoint-ferns and texture-ferns",
        ),
        (lambda: fernc.evaluate(targets, tmp_path), "expected texture-ferns"),
        (lambda: fernc.evaluate_targets(bundle, tmp_path), "expected keypoint-ferns"),
        (lambda: fernc.update_texture(random_keypoints(), tmp_path), "cannot be updated"),
    ):
        with pytest.raises(fernc.FerncError, match=words):
            wrong()


def test_whole_numbers_may_be_saved_with_a_point(tmp_path):
    path, model = tmp_path / "model.json", random_keypoints()
    fernc.save_model(model, path)
    path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float)))
    assert fingerprint(fernc.load_model(path)) == fingerprint(model)


@pytest.mark.parametrize("dense", [False, True])
def test_a_mutated_model_is_refused_or_else_runs(tmp_path, dense):
    path, chance, refused = tmp_path / "model.json", random.Random(dense), 0
    fernc.save_model(random_keypoints(points=5, depth=2, tests=32, dense=dense), path)
    text = path.read_text()
    for _ in range(300):
        path.write_text(mutated(text, chance))
        try:
            model = fernc.load_model(path)
        except fernc.FerncError:
            refused += 1
            continue
        assert evaluate(model.keypoints, noise(40, 40)).shape == (15, 1024, 4)
    assert 200 < refused < 300
