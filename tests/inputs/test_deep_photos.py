"""A photo with over 8 bits a sample is scaled as its file says, or as its samples plainly show."""

import struct
import zlib

import cv2
import numpy as np
import pytest

import fernc
from fernc.photos.images import read_photo
from tests.inputs.test_photos import CLEAN, GREY, STORED, error

LARGEST_SAMPLE, ORIENTATION, PLANES = 281, 274, 284
each_photo = pytest.mark.parametrize("photo", [GREY, CLEAN], ids=["grey", "RGB"])
each_depth = pytest.mark.parametrize("bits", [10, 12, 14])


def deepened(photo, bits):
    """With a sensor's noise in the low bits."""
    pixels = photo[..., 0] if photo is GREY else photo
    noise = np.random.default_rng(0).integers(0, 2 ** (bits - 8), pixels.shape, np.uint16)
    return pixels.astype(np.uint16) << (bits - 8) | noise


def tiff(path, samples, stored=16, tags=()):
    height, width, channels = np.atleast_3d(samples).shape
    digits = np.unpackbits(samples.astype(">u2")[..., None].view(np.uint8), axis=-1)
    data = np.packbits(digits[..., 16 - stored :].reshape(height, -1), axis=1).tobytes()
    fields = {256: width, 257: height, 258: stored, 262: 1 + (channels > 1), 273: 8, 277: channels}
    fields |= {278: height, 279: len(data), **dict(tags)}
    table = b"".join(struct.pack(">HHII", tag, 4, 1, fields[tag]) for tag in sorted(fields))
    header = b"MM\0*" + struct.pack(">I", 8 + len(data))
    path.write_bytes(header + data + struct.pack(">H", len(fields)) + table + bytes(4))
    return path


def png(path, samples, significant=None):
    data = cv2.imencode(".png", samples if samples.ndim == 2 else samples[..., ::-1])[1].tobytes()
    if significant:
        chunk = b"sBIT" + bytes([significant] * (1 if samples.ndim == 2 else 3))
        chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        data = data[:33] + chunk + data[33:]
    path.write_bytes(data)
    return path


@each_photo
@each_depth
def test_the_depth_that_a_file_states_is_used(tmp_path, photo, bits):
    samples, path = deepened(photo, bits), tmp_path / "a.tif"
    assert error(tiff(path, samples, stored=bits), photo) == 0
    assert error(tiff(path, samples, tags={LARGEST_SAMPLE: 2**bits - 1}), photo) == 0
    assert error(tiff(path, samples // 8, tags={LARGEST_SAMPLE: 2**bits - 1}), photo // 8) == 0
    assert error(png(tmp_path / "a.png", samples, bits), photo) == 0
    assert error(png(tmp_path / "a.png", samples << (16 - bits), bits), photo) == 0


@each_photo
@pytest.mark.parametrize("stored", [12, 16])
@pytest.mark.parametrize("orientation", [3, 5, 6])
def test_a_deep_tiff_is_turned_once(tmp_path, photo, stored, orientation):
    samples = STORED[orientation](deepened(photo, 12))
    tags = {LARGEST_SAMPLE: 4095, ORIENTATION: orientation}
    assert error(tiff(tmp_path / "a.tif", samples, stored, tags), photo) == 0


@each_photo
@each_depth
@pytest.mark.parametrize(("name", "write"), [("a.tif", tiff), ("a.png", png)])
def test_an_unstated_depth_is_the_range_that_is_filled(tmp_path, photo, bits, name, write):
    samples = deepened(photo, bits)
    samples[0, 0] = 2**bits - 1
    assert error(write(tmp_path / name, samples), photo) < 0.1


@each_photo
@each_depth
@pytest.mark.parametrize(("name", "write"), [("a.tif", tiff), ("a.png", png)])
def test_a_dark_photo_s_depth_is_asked_for(tmp_path, monkeypatch, photo, bits, name, write):
    path, samples = tmp_path / name, deepened(photo, bits)
    with pytest.raises(fernc.FerncError, match=rf"{name}: has 16-bit .* could be {bits}-bit data"):
        read_photo(write(path, samples // 2))
    monkeypatch.setenv("FERNC_PHOTO_BITS", str(bits))
    assert error(path, photo // 2) == 0
    assert error(write(path, samples // 4), photo // 4) == 0
    monkeypatch.setenv("FERNC_PHOTO_BITS", str(bits - 2))
    with pytest.raises(fernc.FerncError, match="more than FERNC_PHOTO_BITS"):
        read_photo(write(path, samples))


def test_a_tag_that_would_leave_a_photo_black_or_is_no_range_is_not_believed(tmp_path):
    samples = deepened(GREY, 12)
    for largest in (65535, 255, int(samples.max())):
        assert error(tiff(tmp_path / "a.tif", samples, tags={LARGEST_SAMPLE: largest}), GREY) == 0


@each_photo
@pytest.mark.parametrize(("name", "write"), [("a.tif", tiff), ("a.png", png)])
def test_a_true_16_bit_photo_keeps_its_high_bytes(tmp_path, photo, name, write):
    samples = deepened(photo, 16)
    assert error(write(tmp_path / name, samples), photo) == 0
    assert error(write(tmp_path / name, (samples >> 13) * 257), photo >> 5) == 0


def test_deep_planes_are_refused_rather_than_misread(tmp_path):
    with pytest.raises(fernc.FerncError, match="a separate plane for each colour"):
        read_photo(tiff(tmp_path / "a.tif", deepened(CLEAN, 16), tags={PLANES: 2}))


@pytest.mark.parametrize(("largest", "bits"), [(4095, 12), (65535, 16)])
def test_a_deep_pgm_is_scaled_by_its_header(tmp_path, largest, bits):
    header = f"P5 128 96 {largest}\n".encode()
    (tmp_path / "a.pgm").write_bytes(header + deepened(GREY, bits).astype(">u2").tobytes())
    assert error(tmp_path / "a.pgm", GREY) < 0.1
