"""The least and the most that a whole number can be, and how arithmetic carries those along."""

from typing import NamedTuple


class Range(NamedTuple):
    low: int
    high: int

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    @property
    def is_constant(self) -> bool:
        return self.low == self.high


BYTE = Range(0, 255)


def of_sum(a: Range, b: Range) -> Range:
    return Range(a.low + b.low, a.high + b.high)


def of_difference(a: Range, b: Range) -> Range:
    return Range(a.low - b.high, a.high - b.low)


def of_product(a: Range, b: Range) -> Range:
    corners = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
    return Range(min(corners), max(corners))


def of_quotient(a: Range, b: Range) -> Range:
    corners = a.low // b.low, a.low // b.high, a.high // b.low, a.high // b.high
    return Range(min(corners), max(corners))


def of_minimum(a: Range, b: Range) -> Range:
    return Range(min(a.low, b.low), min(a.high, b.high))


def of_maximum(a: Range, b: Range) -> Range:
    return Range(max(a.low, b.low), max(a.high, b.high))


def of_either(*ranges: Range) -> Range:
    return Range(min(each.low for each in ranges), max(each.high for each in ranges))
