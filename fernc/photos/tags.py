"""What a photo's file says of its colours and depth, including what Pillow passes over."""

from pathlib import Path

from PIL import ExifTags, Image, PngImagePlugin, PpmImagePlugin, TiffImagePlugin

from fernc.base.files import PathName
from fernc.photos.boxes import Box
from fernc.photos.colours import Space, coded_space

_PNG_SIGNATURE_BYTES = 8


def colour_space(path: PathName, image: Image.Image) -> bytes | Space | None:
    """An ICC profile, or a space in numbers, in the order of precedence that each format sets."""
    if image.format == "PNG" and len(codes := _png_chunks(path).get(b"cICP", b"")) == 4:
        return coded_space(codes[0], codes[1])
    if isinstance(profile := image.info.get("icc_profile"), bytes) and profile:
        return profile
    if nclx := image.info.get("nclx_profile"):
        return coded_space(nclx["color_primaries"], nclx["transfer_characteristics"])
    if image.format == "AVIF":
        return _avif_space(path)
    if image.format == "PNG" and image.info.get("gamma") and "srgb" not in image.info:
        gamma, points = 1 / image.info["gamma"], image.info.get("chromaticity", ())
        # Writers describe sRGB's curve as a gamma of 2.2.
        space = Space(gamma=None if abs(gamma - 2.2) < 0.05 else gamma)
        return space._replace(chromaticities=points) if len(points) == 8 else space
    return None


def stored_bits(path: PathName, image: Image.Image) -> int:
    """How much room the file gives a sample."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return int(max(image.tag_v2.get(ExifTags.Base.BitsPerSample, [1])))
    if image.format == "PNG":
        return _png_chunks(path)[b"IHDR"][8]
    if isinstance(image, PpmImagePlugin.PpmImageFile):
        # Pillow itself scales by any other largest value that the header gives.
        return 16 if image.tile[0].args in ("I;16B", ("RGB", 2**16 - 1)) else 8
    return 8


def used_bits(path: PathName, image: Image.Image) -> int | None:
    """How many of those bits the file says that it uses."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        largest = int(max(image.tag_v2.get(ExifTags.Base.MaxSampleValue, [0])))
        # Some writers give the brightest pixel there, which says nothing of the range.
        return largest.bit_length() if largest and not largest & (largest + 1) else None
    if image.format != "PNG":
        return None
    colours = 1 if Image.getmodebase(image.mode) == "L" else 3
    return max(_png_chunks(path).get(b"sBIT", b"")[:colours], default=None)


def has_separate_planes(image: Image.Image) -> bool:
    """Whether a TIFF holds all of one channel before the next."""
    is_planar = getattr(image, "tag_v2", {}).get(ExifTags.Base.PlanarConfiguration) == 2
    return is_planar and len(image.getbands()) > 1


def _png_chunks(path: PathName) -> dict[bytes, bytes]:
    """The start of each chunk that comes before the pixels."""
    chunks = {}
    with Path(path).open("rb") as file:
        file.seek(_PNG_SIGNATURE_BYTES)
        stream = PngImagePlugin.ChunkStream(file)
        while (chunk := stream.read())[0] not in (b"IDAT", b"IEND"):
            kind, start, length = chunk
            chunks[kind] = file.read(min(length, 16))
            file.seek(start + length + 4)
    return chunks


def _avif_space(path: PathName) -> Space | None:
    with Path(path).open("rb") as file:
        for box in Box.whole(file).find(b"meta", b"iprp", b"ipco", b"colr"):
            if box.read(0, 4) == b"nclx":
                return coded_space(*(int.from_bytes(box.read(at, 2), "big") for at in (4, 6)))
    return None
