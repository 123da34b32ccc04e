"""Names each keypoint's class from its code, as `fernc.model.keypoints` defines for `Codes`.

The index starts with a row for each class, which has its code as seven words and then its reach.
Each fern's leaves follow, and hold the numbers of rows. Row 0 comes before the first class's. It is
all zeros, so it matches nothing, and is for the leaves that no class claims.
"""

from typing import Annotated

from fernc.model.catalogue import CODES_COLUMN, EXPONENT_COLUMN, REACH_COLUMN, SHAPE_COLUMN
from fernc.model.corners import SLOTS, UNIT
from fernc.model.keypoints import (
    CODE_BYTES,
    CODED_BYTES,
    KEYPOINT_BYTES,
    RECORD_BYTES,
    SCORE_PER_TEST,
    SHAPE_DIVISOR,
)
from fernc.portable.detection.matches import (
    LEVEL_AND_EXPONENT_AT,
    SCORE_AT,
    SHAPE_AT,
    VIEW_AT,
    VIEW_PLACE_AT,
)
from fernc.portable.detection.results import COSINE_AT, LEVEL_AT, SINE_AT, triple_at, word_at
from fernc.portable.subset import Bytes, Ints, Record

# Seven words of 28 bits hold a code, and stay positive.
_CODE_WORDS = 7
_ROW_LENGTH = _CODE_WORDS + 1
# The low bits of a candidate's rank say which fern named it.
_FERN_BITS = 5
_LAST_FERN = 31
_CANDIDATES = CODE_BYTES * SLOTS


class Ferns(Record):
    # This is 0 if the GPU names the classes itself.
    count: int
    depth: int
    classes: int
    # Where the classes' columns lie in the store.
    classes_at: int
    # Working space: the row that each fern names for each slot, and one keypoint's code.
    rows: Annotated[Ints, _CANDIDATES]
    words: Annotated[Ints, _CODE_WORDS]


def index_length(classes: int, ferns: int, depth: int) -> int:
    return _ROW_LENGTH * (classes + 1) + ferns * (1 << depth)


def fill_index(ferns: Ferns, store: Bytes, index: Ints) -> None:
    codes_at = ferns.classes_at + CODES_COLUMN * ferns.classes
    for point in range(ferns.classes):
        row = _ROW_LENGTH * (point + 1)
        _read_words(store, codes_at + CODE_BYTES * point, index, row)
        index[row + _CODE_WORDS] = _column(ferns, store, REACH_COLUMN, point)

    most_apart = _claimed_within(ferns)
    # Later claims overwrite earlier ones, so the nearest and the first class come last.
    for fern in range(ferns.count):
        first = _first_byte(ferns, fern)
        leaves_at = index_length(ferns.classes, fern, ferns.depth)
        for step in range(most_apart + 1):
            for before in range(ferns.classes):
                point = ferns.classes - 1 - before
                leaf = _leaf_of(store, codes_at + CODE_BYTES * point, first, ferns.depth)
                _claim(index, leaves_at, leaf, most_apart - step, ferns.depth, point + 1)


def _claimed_within(ferns: Ferns) -> int:
    """A class claims the leaves one test from its own, or two if most would stay unclaimed."""
    return 2 if 4 * ferns.classes * ferns.depth < 5 << ferns.depth else 1


def _read_words(codes: Bytes, at: int, words: Ints, start: int) -> None:
    """Each word takes three bytes, and the last three bytes are shared out among them."""
    rest = triple_at(codes, at + 3 * _CODE_WORDS)
    for word in range(_CODE_WORDS):
        words[start + word] = (triple_at(codes, at + 3 * word) << 4) + (rest & 0xF)
        rest = rest >> 4


def _first_byte(ferns: Ferns, fern: int) -> int:
    """Where in a code the fern's tests start."""
    return fern * CODE_BYTES // ferns.count


def _leaf_of(codes: Bytes, at: int, first: int, depth: int) -> int:
    """The leaf whose tests start at this byte of the code. They wrap around at its end."""
    second = first + 1 if first + 1 < CODE_BYTES else 0
    third = second + 1 if second + 1 < CODE_BYTES else 0
    tests = 65536 * codes[at + third] + 256 * codes[at + second] + codes[at + first]
    return tests & ((1 << depth) - 1)


def _claim(index: Ints, leaves_at: int, leaf: int, apart: int, depth: int, row: int) -> None:
    """Gives the row every leaf that lies exactly 0, 1 or 2 tests from this one."""
    if apart == 0:
        index[leaves_at + leaf] = row
        return
    for first in range(depth):
        beside = leaf ^ (1 << first)
        if apart == 1:
            index[leaves_at + beside] = row
            continue
        for second in range(first):
            index[leaves_at + (beside ^ (1 << second))] = row


def classify(ferns: Ferns, store: Bytes, index: Ints, result: Bytes, matches: Bytes) -> None:
    """Turns a result of codes into one of matches, such as the other classifiers write."""
    for fern in range(ferns.count):
        _look_up_leaves(ferns, fern, index, result)
    for slot in range(SLOTS):
        at = CODED_BYTES * slot
        matches[RECORD_BYTES * slot + SCORE_AT] = 0
        matches[RECORD_BYTES * slot + SCORE_AT + 1] = 0
        if word_at(result, at) == 0:
            continue
        _read_words(result, at + KEYPOINT_BYTES, ferns.words, 0)
        best = _best_candidate(ferns, index, slot)
        score = SCORE_PER_TEST * (best >> _FERN_BITS)
        if score > 0:
            winner = _LAST_FERN - (best & _LAST_FERN)
            point = ferns.rows[SLOTS * winner + slot] - 1
            _write_match(ferns, store, point, result, slot, matches)
            matches[RECORD_BYTES * slot + SCORE_AT] = score >> 8
            matches[RECORD_BYTES * slot + SCORE_AT + 1] = score & 0xFF


def _look_up_leaves(ferns: Ferns, fern: int, index: Ints, result: Bytes) -> None:
    """One fern's leaves fit in the processor's cache, where all of the ferns' do not."""
    rows = ferns.rows
    first = _first_byte(ferns, fern)
    depth = ferns.depth
    leaves_at = index_length(ferns.classes, fern, depth)
    start = SLOTS * fern
    for slot in range(SLOTS):
        rows[start + slot] = _leaf_of(result, CODED_BYTES * slot + KEYPOINT_BYTES, first, depth)
    # In so short a loop, the processor can wait for many leaves at once.
    for at in range(start, start + SLOTS):
        rows[at] = index[leaves_at + rows[at]]


def _best_candidate(ferns: Ferns, index: Ints, slot: int) -> int:
    """Ranks each fern's class by how far inside its reach the code is, and then by the fern."""
    # Most of a search is spent here, so the words are held in variables.
    rows = ferns.rows
    word0 = ferns.words[0]
    word1 = ferns.words[1]
    word2 = ferns.words[2]
    word3 = ferns.words[3]
    word4 = ferns.words[4]
    word5 = ferns.words[5]
    word6 = ferns.words[6]
    best = 0
    for fern in range(ferns.count):
        row = _ROW_LENGTH * rows[SLOTS * fern + slot]
        a = word0 ^ index[row]
        b = word1 ^ index[row + 1]
        c = word2 ^ index[row + 2]
        d = word3 ^ index[row + 3]
        e = word4 ^ index[row + 4]
        f = word5 ^ index[row + 5]
        g = word6 ^ index[row + 6]
        spare = index[row + _CODE_WORDS] - _count_ones(a, b, c, d, e, f, g)
        best = max(best, (_LAST_FERN + 1) * spare + _LAST_FERN - fern)
    return best


def _count_ones(a: int, b: int, c: int, d: int, e: int, f: int, g: int) -> int:
    """Adds the words bit by bit into three, whose bits count 1, 2 and 4 (Harley and Seal)."""
    first = _carries(a, b, c)
    second = _carries(d, e, f)
    third = _carries(a ^ b ^ c, d ^ e ^ f, g)
    ones = (a ^ b ^ c) ^ (d ^ e ^ f) ^ g
    low = _ones_by_nibble(ones) + 2 * _ones_by_nibble(first ^ second ^ third)
    high = _ones_by_nibble(_carries(first, second, third))
    counts = (low & 0xF0F0F0F) + ((low >> 4) & 0xF0F0F0F) + 4 * ((high + (high >> 4)) & 0xF0F0F0F)
    halves = counts + (counts >> 16)
    return (halves + (halves >> 8)) & 0xFF


def _carries(a: int, b: int, c: int) -> int:
    return (a & b) ^ ((a ^ b) & c)


def _ones_by_nibble(bits: int) -> int:
    pairs = bits - ((bits >> 1) & 0x5555555)
    return (pairs & 0x3333333) + ((pairs >> 2) & 0x3333333)


def _column(ferns: Ferns, store: Bytes, column: int, point: int) -> int:
    return int(store[ferns.classes_at + column * ferns.classes + point])


def _write_match(
    ferns: Ferns, store: Bytes, point: int, result: Bytes, slot: int, matches: Bytes
) -> None:
    keypoint = CODED_BYTES * slot
    at = RECORD_BYTES * slot
    for i in range(4):
        matches[at + i] = result[keypoint + i]
        matches[at + VIEW_PLACE_AT + i] = _column(ferns, store, 1 + i, point)
    cosine = result[keypoint + COSINE_AT] - UNIT
    sine = result[keypoint + SINE_AT] - UNIT
    for axis in range(2):
        upper = _column(ferns, store, SHAPE_COLUMN + axis, point) - 128
        lower = _column(ferns, store, SHAPE_COLUMN + 2 + axis, point) - 128
        matches[at + SHAPE_AT + axis] = _shape_byte(cosine * upper - sine * lower)
        matches[at + SHAPE_AT + 2 + axis] = _shape_byte(sine * upper + cosine * lower)
    matches[at + VIEW_AT] = _column(ferns, store, 0, point)
    exponent = _column(ferns, store, EXPONENT_COLUMN, point)
    matches[at + LEVEL_AND_EXPONENT_AT] = (result[keypoint + LEVEL_AT] + 4 * exponent) % 256


def _shape_byte(turned: int) -> int:
    return min(max(turned + 128 * SHAPE_DIVISOR, 0) // SHAPE_DIVISOR, 255)
