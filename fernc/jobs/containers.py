"""What a video's container says of its length and its colours, which OpenCV does not pass on."""

from collections.abc import Iterator
from pathlib import Path

from fernc.photos.boxes import Box

_MATROSKA = b"\x1a\x45\xdf\xa3"
_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
# Within the segment: Tracks, TrackEntry, Video, Colour and TransferCharacteristics.
_TRANSFER = b"\x16\x54\xae\x6b", b"\xae", b"\xe0", b"\x55\xb0", b"\x55\xba"
# In an MP4's `stsd`, the boxes of the first sample entry follow two headers and its own fields.
_SAMPLE_BOXES = 8 + 8 + 78


def is_cut_short(path: Path) -> bool:
    """Whether an MP4, MOV, AVI, Matroska or WebM file is smaller than it says."""
    with path.open("rb") as file:
        whole = Box.whole(file)
        if whole.read(0, 4) == b"RIFF":
            size = int.from_bytes(whole.read(4, 4), "little")
            return whole.end < size < 2**32 - 1  # a stream's writer cannot know it
        if whole.read(0, 4) == _MATROSKA:
            return any(segment.end > whole.end for segment in _elements(whole, _SEGMENT))
        return any(box.end > whole.end for box in whole.find(b"mdat"))


def shown_seconds(path: Path) -> float | None:
    """How long the first video track of an MP4 or MOV plays, after its edit list."""
    with path.open("rb") as file:
        for movie, track in _video_tracks(Box.whole(file)):
            ticks, ticks_a_second = _duration(track), _time_scale(movie)
            return ticks / ticks_a_second if ticks and ticks_a_second else None
    return None


def transfer_of(path: Path) -> int | None:
    """The first video track's transfer function, by the code points of ITU-T H.273."""
    with path.open("rb") as file:
        whole = Box.whole(file)
        if whole.read(0, 4) == _MATROSKA:
            for element in _elements(whole, _SEGMENT, *_TRANSFER):
                return int.from_bytes(element.read(0, min(element.end - element.start, 8)), "big")
            return None
        for _, track in _video_tracks(whole):
            for table in track.find(b"mdia", b"minf", b"stbl", b"stsd"):
                for box in table._replace(start=table.start + _SAMPLE_BOXES).find(b"colr"):
                    if box.read(0, 4) in (b"nclx", b"nclc"):
                        return int.from_bytes(box.read(6, 2), "big")
            break
    return None


def _video_tracks(whole: Box) -> Iterator[tuple[Box, Box]]:
    """Each with the movie that it is in."""
    for movie in whole.find(b"moov"):
        for track in movie.find(b"trak"):
            if any(box.read(8, 4) == b"vide" for box in track.find(b"mdia", b"hdlr")):
                yield movie, track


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


def _elements(parent: Box, kind: bytes, *inner: bytes) -> Iterator[Box]:
    """As `Box.find`, for the Matroska elements that come before the frames."""
    at, length = 0, min(parent.end, Box.whole(parent.file).end) - parent.start
    while at < length and (found := _number_at(parent, at)) != _CLUSTER:
        field = _number_at(parent, at + len(found))
        unknown = 2 ** (7 * len(field)) - 1
        size, start = int.from_bytes(field, "big") & unknown, at + len(found) + len(field)
        # One of unknown size, as in a stream, ends with its parent.
        at = length if size == unknown else start + size
        if found == kind:
            element = Box(parent.file, parent.start + start, parent.start + at)
            yield from _elements(element, *inner) if inner else [element]


def _number_at(box: Box, offset: int) -> bytes:
    """In Matroska, a number's leading zero bits say how many bytes it has."""
    return box.read(offset, min(9 - box.read(offset, 1)[0].bit_length(), 8))
