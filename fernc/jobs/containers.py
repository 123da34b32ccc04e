"""What a video's container says of its length, which OpenCV does not pass on."""

from pathlib import Path

from fernc.photos.boxes import Box

_MATROSKA = b"\x1a\x45\xdf\xa3"


def is_cut_short(path: Path) -> bool:
    """Whether an MP4, MOV, AVI, Matroska or WebM file is smaller than it says."""
    with path.open("rb") as file:
        whole = Box.whole(file)
        if whole.read(0, 4) == b"RIFF":
            size = int.from_bytes(whole.read(4, 4), "little")
            return whole.end < size < 2**32 - 1  # a stream's writer cannot know it
        if whole.read(0, 4) == _MATROSKA:
            return _element_end(whole, _element_end(whole, 0)) > whole.end
        return any(box.end > whole.end for box in whole.find(b"mdat"))


def shown_seconds(path: Path) -> float | None:
    """How long the first video track of an MP4 or MOV plays, after its edit list."""
    with path.open("rb") as file:
        for movie in Box.whole(file).find(b"moov"):
            for track in movie.find(b"trak"):
                if any(box.read(8, 4) == b"vide" for box in track.find(b"mdia", b"hdlr")):
                    ticks, ticks_a_second = _duration(track), _time_scale(movie)
                    return ticks / ticks_a_second if ticks and ticks_a_second else None
    return None


def _duration(track: Box) -> int:
    for header in track.find(b"tkhd"):
        field = header.read(28, 8) if _is_wide(header) else header.read(20, 4)
        return int.from_bytes(field, "big") if field.strip(b"\xff") else 0
    return 0


def _time_scale(movie: Box) -> int:
    for header in movie.find(b"mvhd"):
        return int.from_bytes(header.read(20 if _is_wide(header) else 12, 4), "big")
    return 0


def _is_wide(header: Box) -> bool:
    return header.read(0, 1) == b"\1"


def _element_end(whole: Box, start: int) -> int:
    """For a top-level Matroska element. One of unknown size, as in a stream, ends with the file."""
    width = min(9 - whole.read(start + 4, 1)[0].bit_length(), 8)
    unknown = 2 ** (7 * width) - 1
    size = int.from_bytes(whole.read(start + 4, width), "big") & unknown
    return whole.end if size == unknown else start + 4 + width + size
