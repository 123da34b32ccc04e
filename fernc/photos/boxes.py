"""Finds boxes in the container that MP4, MOV and AVIF share (ISO/IEC 14496-12)."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple


class Box(NamedTuple):
    """Where a box's content lies. In a file that was cut short, `end` is past the file's."""

    file: BinaryIO
    start: int
    end: int

    @classmethod
    def whole(cls, file: BinaryIO) -> "Box":
        return cls(file, 0, file.seek(0, io.SEEK_END))

    def read(self, offset: int, count: int) -> bytes:
        """Padded with zeros where the file ends."""
        self.file.seek(self.start + offset)
        return self.file.read(count).ljust(count, b"\0")

    def find(self, kind: bytes, *inner: bytes) -> Iterator["Box"]:
        """The boxes of a kind directly in this one, or those of the `inner` kinds within them."""
        at = self.start
        while at + 8 <= min(self.end, self.whole(self.file).end):
            size, found, long_size = struct.unpack(">I4sQ", self.read(at - self.start, 16))
            header, size = (16, long_size) if size == 1 else (8, size or self.end - at)
            if size < header:
                return
            if found == kind:
                version = 4 * (kind == b"meta")
                box = Box(self.file, at + header + version, at + size)
                yield from box.find(*inner) if inner else [box]
            at += size
