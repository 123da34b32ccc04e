"""`run` on folders, videos and a camera."""

import tracemalloc

import cv2
import numpy as np
import pytest

import fernc
from fernc.images import write_png
from fernc.jobs.video import Video
from tests.commands.test_compile import contents
from tests.inputs.test_photos import CLEAN


def write_video(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 12, CLEAN.shape[1::-1])
    for number in range(frames):
        writer.write(np.roll(CLEAN[..., ::-1], number, axis=1))
    writer.release()
    return path


def test_a_folder_s_photos_and_videos_are_all_run(tmp_path, cli, bundle):
    write_png(tmp_path / "in/still.png", CLEAN)
    write_png(tmp_path / "in/still.mask.png", CLEAN[..., 0])
    write_video(tmp_path / "in/my clip.AVI", 6)
    for _ in range(2):  # the second time, its own pictures are in the folder
        assert "my clip.AVI" in cli("run", bundle, "in", "-o", "in", "--backend", "cpu").stderr
    names = {path.name for path in (tmp_path / "in").glob("*.*.*")}
    assert names == {
        "still.mask.png",
        "still.labels.png",
        "still.overlay.png",
        "my clip.overlay.mp4",
    }

    written = Video(tmp_path / "in/my clip.overlay.mp4")
    assert (written.length, written.rate) == (6, 12)
    with fernc.Segmenter(bundle) as segment:
        wanted = segment(next(Video(tmp_path / "in/my clip.AVI").frames()), overlay=True).overlay
    difference = cv2.blur(next(written.frames()).astype(float) - wanted, (9, 9))
    assert np.abs(difference).mean() < 4


def test_a_long_video_takes_no_more_memory_than_a_short_one(tmp_path, bundle):
    peaks = []
    for frames in (5, 5, 200):
        tracemalloc.start()
        fernc.run(bundle, write_video(tmp_path / "clip.avi", frames), tmp_path / "out")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 10 * CLEAN.nbytes


@pytest.mark.parametrize("is_camera", [True, False])
def test_ctrl_c_ends_a_recording_but_abandons_a_file(tmp_path, bundle, monkeypatch, is_camera):
    """A video file stands in for the camera."""
    clip, capture, frames = write_video(tmp_path / "clip.avi", 20), cv2.VideoCapture, iter(range(4))
    monkeypatch.setattr(
        cv2, "VideoCapture", lambda at, *more: capture(clip if at == 0 else at, *more)
    )

    def interrupt(done, doing):
        if next(frames, None) is None:
            raise KeyboardInterrupt

    if is_camera:
        (path,) = fernc.run(bundle, [], tmp_path / "out", camera=0, progress=interrupt)
        assert (path.name, Video(path).length) == ("camera.overlay.mp4", 5)
    else:
        with pytest.raises(KeyboardInterrupt):
            fernc.run(bundle, clip, tmp_path / "out", progress=interrupt)
        assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.mp4"], "bad.mp4: is damaged, or is not a video"),
        (["--camera", 97], "camera 97: cannot be opened"),
    ],
)
def test_a_bad_video_or_camera_gets_one_message(tmp_path, cli, bundle, arguments, message):
    (tmp_path / "bad.mp4").write_text("not a video")
    done = cli("run", bundle, *arguments, "-o", "out", "--backend", "cpu")
    assert (done.returncode, done.stderr) == (2, f"error: {message}\n")


@pytest.mark.parametrize("name", ["z.png", "z.avi"])
def test_half_a_file_leaves_earlier_results_alone(tmp_path, bundle, name):
    write_png(tmp_path / "in/a.png", CLEAN)
    write_png(tmp_path / "out/a.labels.png", CLEAN)
    before, path = contents(tmp_path / "out"), tmp_path / "in" / name
    write_video(path, 40) if name == "z.avi" else write_png(path, CLEAN)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(fernc.FerncError, match=name):
        fernc.run(bundle, tmp_path / "in", tmp_path / "out", backend="cpu")
    assert contents(tmp_path / "out") == before
