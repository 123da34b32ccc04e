"""The matte through Python, `run`, `bench` and `verify`."""

import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fernc
from fernc.backends.cpu import CpuPlayer
from fernc.jobs.video import Video
from fernc.model.paper import TextureModel
from fernc.photos.images import write_png
from tests.inputs.test_photos import CLEAN
from tests.inputs.test_video import write_video
from tests.models import noise, random_fields, random_keypoints


def test_a_class_is_a_name_before_it_is_an_index(tmp_path):
    model = TextureModel(**random_fields(classes=3) | {"classes": ["ground", "0", "sky"]})
    image = noise(40, 30)
    with fernc.Segmenter(fernc.compile(model, tmp_path, targets=[]).bundle, "cpu") as segment:
        for given, index in (("sky", 2), ("2", 2), (np.int64(2), 2), ("0", 1), (0, 0)):
            found = segment(image, matte=given, overlay=True)
            assert np.mean((found.matte > 127) == (found.labels == index)) > 0.95
        for wrong in ("sea", "", 3, -1, True, 1.0):
            with pytest.raises(fernc.FerncError, match="has no class"):
                segment(image, matte=wrong)
        assert segment(image).matte is None


def test_run_writes_a_photo_s_and_a_video_s(tmp_path, cli, bundle):
    write_png(tmp_path / "still.png", CLEAN)
    clip = write_video(tmp_path / "clip.avi", 3)
    done = cli("run", bundle, "still.png", clip, "-o", "out", "--matte", "class 1")
    assert "5 files" in done.stdout
    with (
        fernc.Segmenter(bundle, "cpu") as segment,
        Image.open(tmp_path / "out/still.matte.png") as png,
    ):
        assert png.mode == "L"
        np.testing.assert_array_equal(png, segment(CLEAN, matte=1).matte)
        wanted = segment(next(Video(clip).frames()), matte=1).matte
    frames = list(Video(tmp_path / "out/clip.matte.mp4").frames())
    assert len(frames) == 3
    assert abs(frames[0][..., 1].astype(int) - wanted).mean() < 10


@pytest.mark.parametrize("name", ["still.matte.png", "clip.matte.mp4"])
def test_run_replaces_its_own_matte_and_nobody_else_s(tmp_path, bundle, name):
    write_png(tmp_path / "still.png", CLEAN)
    inputs, out = [tmp_path / "still.png", write_video(tmp_path / "clip.avi", 2)], tmp_path / "out"
    for chosen in (0, 1):
        assert out / name in fernc.run(bundle, inputs, out, backend="cpu", matte=chosen)
    if name.endswith("png"):
        Image.fromarray(CLEAN).save(out / name)
    else:
        write_video(out / name, 2, "mp4v")
    before = {path: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(fernc.FerncError, match=name):
        fernc.run(bundle, inputs, out, backend="cpu", matte=0)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_bench_times_it_only_if_asked(bundle, monkeypatch):
    made = []
    monkeypatch.setattr("fernc.jobs.measure.call_ms", lambda player, call, seconds: call() or 1)
    monkeypatch.setattr("fernc.backends.cpu.matte", lambda *given: made.append(given[-1]))
    monkeypatch.setattr(CpuPlayer, "read", lambda *_: None)
    fernc.bench(bundle, backend="cpu", size=(8, 8))
    assert not made
    fernc.bench(bundle, backend="cpu", size=(8, 8), matte="class 1")
    assert set(made) == {1}


def test_verify_finds_a_wrong_matte(bundle):
    shader = bundle / "shaders/matte.frag"
    shader.write_text(shader.read_text().replace("vec4(coverage)", "vec4(vec3(coverage), 255)"))
    failures = "\n".join(check.failure for check in fernc.verify(bundle).failures)
    assert "in the matte" in failures
    assert "first in pass matte (" in failures


def test_bundles_without_one_say_so(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "released/version1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with pytest.raises(fernc.FerncError, match=r"(?s)has no matte.*fernc compile"):
        fernc.bench(tmp_path / "boosted/bundle", backend="cpu", matte=1)
    target = fernc.compile(random_keypoints(), tmp_path / "target", targets=[]).bundle.folder
    with pytest.raises(fernc.FerncError, match="no use for matte"):
        fernc.bench(target, matte=0)
