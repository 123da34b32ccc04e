"""`run` on folders, videos and a camera."""

import struct
import tracemalloc

import cv2
import numpy as np
import pytest

import fernc
from fernc.jobs.containers import transfer_of
from fernc.jobs.hdr import from_signal
from fernc.jobs.video import Video
from fernc.photos.images import write_png
from tests.commands.test_compile import contents
from tests.inputs.test_photos import CLEAN


def write_video(path, frames, codec="MJPG"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 12, CLEAN.shape[1::-1])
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
        assert list(tmp_path.glob("out/*")) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.mp4"], "bad.mp4: is damaged, or is not a video"),
        (["--camera", 97], "camera 97: cannot be opened"),
    ],
)
def test_a_bad_video_or_camera_gets_one_message(tmp_path, cli, bundle, arguments, message):
    (tmp_path / "bad.mp4").write_text("not a video")
    # OpenCV can be silenced only before it is imported.
    done = cli("run", bundle, *arguments, "-o", "out", "--backend", "cpu", new_process=True)
    assert (done.returncode, done.stderr) == (2, f"error: {message}\n")


@pytest.mark.parametrize("name", ["z.png", "z.avi"])
def test_half_a_file_leaves_earlier_results_alone(tmp_path, bundle, name):
    write_png(tmp_path / "in/a.png", CLEAN)
    fernc.run(bundle, tmp_path / "in", tmp_path / "out", backend="cpu")
    write_png(tmp_path / "in/a.png", CLEAN[::-1])
    before, path = contents(tmp_path / "out"), tmp_path / "in" / name
    write_video(path, 40) if name == "z.avi" else write_png(path, CLEAN)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(fernc.FerncError, match=name):
        fernc.run(bundle, tmp_path / "in", tmp_path / "out", backend="cpu")
    assert contents(tmp_path / "out") == before


def patch(path, box, offset, *numbers):
    """Overwrites 32-bit fields of a box in an MP4's header, which follows its frames."""
    data = bytearray(path.read_bytes())
    struct.pack_into(f">{len(numbers)}i", data, data.rindex(box) + 4 + offset, *numbers)
    path.write_bytes(data)


def trimmed(path, first, count):
    """48 frames, of which an edit list shows some, as after `ffmpeg -ss 2 -c copy`."""
    data = write_video(path, 48, "mp4v").read_bytes()
    (ticks_a_second,) = struct.unpack_from(">I", data, data.rindex(b"mdhd") + 16)
    milliseconds = 1000 * count // 12
    patch(path, b"elst", 8, milliseconds, ticks_a_second * first // 12)
    patch(path, b"tkhd", 20, milliseconds)
    return path


@pytest.mark.parametrize(("name", "first", "count"), [("a.mp4", 27, 21), ("a.MOV", 6, 12)])
def test_a_trimmed_video_gives_the_frames_that_it_shows(tmp_path, name, first, count):
    whole = list(Video(write_video(tmp_path / "whole.mp4", 48, "mp4v")).frames())
    video = Video(trimmed(tmp_path / name, first, count))
    assert video.length == count
    assert np.array_equal(list(video.frames()), whole[first : first + count])


def test_a_trimmed_video_whose_frames_are_lost_is_refused(tmp_path):
    data = bytearray(trimmed(tmp_path / "a.mp4", 6, 42).read_bytes())
    end = data.rindex(b"moov") - 4
    data[end // 2 : end] = bytes(end - end // 2)
    (tmp_path / "a.mp4").write_bytes(data)
    with pytest.raises(fernc.FerncError, match=r"a\.mp4: is damaged, and ends after \d+ of 42"):
        list(Video(tmp_path / "a.mp4").frames())


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_video_that_lacks_its_last_tenth_is_refused_at_once(tmp_path, suffix):
    path = write_video(tmp_path / f"cut.{suffix}", 48, "mp4v")
    assert len(list(Video(path).frames())) == 48
    data = path.read_bytes()
    if suffix == "mp4":  # with its header first, as for the web
        frames, header = data.index(b"mdat") - 4, data.rindex(b"moov") - 4
        data = data[:frames] + data[header:] + data[frames:header]
    path.write_bytes(data[: len(data) * 9 // 10])
    with pytest.raises(fernc.FerncError, match=rf"cut\.{suffix}: is damaged, and ends sooner"):
        Video(path)


def test_a_phone_s_sideways_video_is_read_upright(tmp_path):
    path = write_video(tmp_path / "a.mov", 2, "mp4v")
    stored = next(Video(path).frames())
    patch(path, b"tkhd", 40, 0, 1 << 16, 0, -1 << 16, 0)  # the matrix of a quarter turn clockwise
    assert np.array_equal(next(Video(path).frames()), np.rot90(stored, -1))


PQ, HLG = 16, 18
# Black, mid-grey, white, sky and skin.
PATCHES = np.array([[(0, 0, 0), (118, 118, 118), (255, 255, 255), (70, 130, 200), (225, 160, 130)]])


def hdr_patches(transfer):
    """Their HDR signal, as the RGB that BT.601's matrix makes of it."""
    light = ((PATCHES / 255 + 0.055) / 1.055) ** 2.4 * (PATCHES > 0)
    wide = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]
    nits, weights = 203 * light @ np.transpose(wide) + 1e-9, [[0.2627], [0.678], [0.0593]]
    if transfer == PQ:
        power = (nits / 10_000) ** 0.1593018
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = 12 * nits / 1000 / (nits @ weights / 1000) ** (1 / 6)
        bright = 0.178833 * np.log(np.maximum(scene, 1) - 0.284669) + 0.559911
        signal = np.where(scene <= 1, np.sqrt(scene) / 2, bright)
    luma = signal @ weights
    cr, cb = (signal - luma)[..., :1] / 1.4746, (signal - luma)[..., 2:] / 1.8814
    rgb = luma + np.dstack([1.402 * cr, -0.344136 * cb - 0.714136 * cr, 1.772 * cb])
    return np.rint(255 * rgb).astype(np.uint8)


def write_hdr_video(path, transfer):
    """OpenCV cannot tag a video, so a `colr` box takes the place of the one with the bit rate."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 12, (160, 32))
    writer.write(hdr_patches(transfer)[..., ::-1].repeat(32, 0).repeat(32, 1))
    writer.release()
    data = bytearray(path.read_bytes())
    struct.pack_into(">8s3HH", data, data.rindex(b"btrt"), b"colrnclx", 9, transfer, 9, 0)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_an_hdr_signal_is_recognised_and_converted(tmp_path, transfer):
    assert transfer_of(write_hdr_video(tmp_path / "a.mp4", transfer)) == transfer
    assert np.abs(from_signal(hdr_patches(transfer), transfer) - PATCHES).max() <= 5


def test_a_webm_file_s_transfer_is_read(tmp_path):
    colour = "1654ae6b8c ae8a e088 55b085 55ba4001 12"
    (tmp_path / "a.webm").write_bytes(bytes.fromhex(f"1a45dfa380 18538067ff ec8100 {colour}"))
    assert transfer_of(tmp_path / "a.webm") == HLG


@pytest.mark.platforms
def test_an_hdr_video_has_the_colours_of_a_photo(tmp_path):
    frame = next(Video(write_hdr_video(tmp_path / "a.mp4", HLG)).frames())
    assert np.abs(frame[16:17, 16::32] - PATCHES).mean() < 4
