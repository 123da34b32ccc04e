"""Where numbers of given ranges lie among texels of four bytes."""

from functools import lru_cache
from typing import NamedTuple

from fernc.compiler.ranges import Range


class Slot(NamedTuple):
    """A number less `offset`, high byte first. A constant needs no channel."""

    texel: int
    channels: tuple[int, ...]
    offset: int


def is_one_texel_of_bytes(ranges: tuple[Range, ...]) -> bool:
    return len(ranges) <= 4 and all(span.low >= 0 and span.high <= 255 for span in ranges)


@lru_cache(1024)
def slots_of(ranges: tuple[Range, ...], *, always_offset: bool = False) -> tuple[Slot, ...]:
    """An offset costs an addition, so it is used only where it saves a byte or a sign."""
    slots, texel, used = [], 0, 0
    for span in ranges:
        count = _byte_count(span.high - span.low)
        fits_as_it_is = span.low >= 0 and _byte_count(span.high) == count and not always_offset
        if used + count > 4:
            texel, used = texel + 1, 0
        slots.append(
            Slot(texel, tuple(range(used, used + count)), 0 if fits_as_it_is else span.low)
        )
        used += count
    return tuple(slots)


def lanes_by_texel(ranges: tuple[Range, ...]) -> list[list[int]]:
    """The lanes that each texel stores."""
    texels: dict[int, list[int]] = {}
    for lane, slot in enumerate(slots_of(ranges)):
        if slot.channels:
            texels.setdefault(slot.texel, []).append(lane)
    return list(texels.values())


def texel_count(ranges: tuple[Range, ...]) -> int:
    return slots_of(ranges)[-1].texel + 1


def _byte_count(largest: int) -> int:
    return -(-largest.bit_length() // 8)
