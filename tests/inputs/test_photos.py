"""A photo as people really save it reads as the clean one does."""

import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

import fernc
from fernc import samples
from fernc.photos.images import as_artwork, read_photo, write_png

CLEAN = cv2.GaussianBlur(read_photo(samples.COLLAGE)[:96, 100:228], (0, 0), 2)
GREY = np.repeat(CLEAN[..., 1:2], 3, axis=2)
# What each EXIF orientation's file holds, for a viewer to turn back.
STORED = {
    2: np.fliplr,
    3: lambda pixels: np.rot90(pixels, 2),
    4: np.flipud,
    5: lambda pixels: pixels.swapaxes(0, 1),
    6: np.rot90,
    7: lambda pixels: np.rot90(pixels, 2).swapaxes(0, 1),
    8: lambda pixels: np.rot90(pixels, -1),
}


def save_turned(path, pixels, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED[orientation](pixels)).save(path, exif=exif.tobytes(), quality=98)


def error(path, wanted):
    return np.abs(read_photo(path).astype(int) - wanted).mean()


@pytest.mark.parametrize(
    ("name", "mode", "options", "tolerance"),
    [
        ("progressive.JPG", "RGB", {"progressive": True, "quality": 98}, 1.5),
        ("inks.jpeg", "CMYK", {"quality": 98}, 1.5),
        ("alpha.png", "RGBA", {}, 0),
        ("palette.png", "P", {}, 4),
        ("lzw.TIFF", "RGB", {"compression": "tiff_lzw"}, 0),
        ("写真 1.webp", "RGB", {"lossless": True}, 0),
        ("IMG_0001.HEIC", "RGB", {"quality": 95}, 1.5),
    ],
)
def test_each_format_gives_the_same_pixels(tmp_path, name, mode, options, tolerance):
    picture = Image.fromarray(CLEAN)
    (picture.quantize() if mode == "P" else picture.convert(mode)).save(tmp_path / name, **options)
    assert error(tmp_path / name, CLEAN) <= tolerance


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_grey_and_sixteen_bits_are_scaled_and_not_clipped(tmp_path, suffix):
    path = tmp_path / f"photo.{suffix}"
    deep = CLEAN.astype(np.uint16) * 257
    for stored, wanted in ((CLEAN[..., 1], GREY), (deep[..., 1], GREY), (deep[..., ::-1], CLEAN)):
        cv2.imwrite(str(path), stored)
        assert error(path, wanted) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
@pytest.mark.parametrize("orientation", STORED)
def test_a_turned_photo_is_read_upright(tmp_path, orientation, suffix):
    save_turned(tmp_path / f"photo.{suffix}", CLEAN, orientation)
    assert error(tmp_path / f"photo.{suffix}", CLEAN) < 2


def test_samples_of_unknown_range_are_refused(tmp_path):
    Image.fromarray(np.ones((4, 4), np.float32)).save(tmp_path / "float.tif")
    with pytest.raises(fernc.FerncError, match=r"float\.tif: has 32-bit samples"):
        read_photo(tmp_path / "float.tif")


@pytest.mark.parametrize("side", [12_000, 32_000])
def test_an_image_that_declares_too_many_pixels_is_refused_unread(tmp_path, side):
    write_png(tmp_path / "huge.png", CLEAN)
    data = bytearray((tmp_path / "huge.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    with pytest.raises(fernc.FerncError, match="more than 134,217,728 pixels"):
        read_photo(tmp_path / "huge.png")


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
def test_half_a_file_is_an_error_and_never_half_a_photo(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(CLEAN).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(fernc.FerncError, match=rf"cut\.{suffix}: "):
        read_photo(path)


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
def test_a_photo_is_laid_on_black_and_artwork_on_white(tmp_path, suffix):
    path, alpha = tmp_path / f"cut-out.{suffix}", np.resize(np.uint8([0, 90, 255]), (96, 128, 1))
    Image.fromarray(np.dstack([CLEAN, alpha])).save(path, lossless=True)
    assert np.array_equal(read_photo(path), np.rint(CLEAN * (alpha / 255)))
    assert np.array_equal(as_artwork(path), np.rint(CLEAN * (alpha / 255) + (255 - alpha)))
