"""Schedules the tests of one step's ferns, and gives each fern's leaf."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce

from fernc.compiler import ir
from fernc.compiler.ferns import Fern, Term, Test, describe
from fernc.compiler.ir import Value
from fernc.compiler.notes import PARAGRAPH, heading
from fernc.compiler.program import MOST_SHIFTED_BITS
from fernc.compiler.schedule.plan import Plan
from fernc.compiler.schedule.tap_order import order_taps, partition
from fernc.compiler.sources import Tap

# A colour that is needed again within this many fetches is kept if there is room: it saves sums.
SHORT_WAIT = 3
# So few leaves have a register each, which saves unpacking them.
_UNPACKED_FERNS = 16

_Bit = tuple[Fern, int]


def compute_leaves(plan: Plan, ferns: Sequence[Fern]) -> Iterator[Value]:
    """The ferns' leaves in order. Each is computed no earlier than the profile needs."""
    if plan.profile.registers is None:
        return _in_model_order(ferns)
    # Scores that fill several texels are read from a stack, whose coordinates take registers too.
    has_room = len(ferns) <= _UNPACKED_FERNS and all(len(each) == 1 for each in plan.program.wholes)
    digits = 1 if has_room else MOST_SHIFTED_BITS // len(ferns[0].tests)
    return _ForRegisters(ferns, plan.profile.registers, digits).leaves()


def _in_model_order(ferns: Sequence[Fern]) -> Iterator[Value]:
    texels: dict[Tap, Value] = {}
    for fern in ferns:
        note = f"Fern {fern.number}: its first test is the leaf's highest bit."
        for tap in fern.taps:
            if tap not in texels:
                texels[tap], note = ir.fetch(*tap).named(_tap_name(tap), note), ""
        leaf = ir.constant(0)
        for bit, test in enumerate(fern.tests):
            passed = ir.positive(_measure(test.terms, texels) - test.threshold)
            leaf = (leaf + _place_value(fern, bit) * passed).named(f"leaf{fern.number}", note)
            note = ""
        yield leaf


class _ForRegisters:
    """Fetches each tap once a batch, in the order that keeps fewest values alive.

    Each float holds `digits` leaves, as the digits of a number in base 2^tests.
    """

    def __init__(self, ferns: Sequence[Fern], registers: int, digits: int) -> None:
        self._ferns = ferns
        self._base = 2 ** len(ferns[0].tests)
        self._channels = max(len(tap.field.ranges) for fern in ferns for tap in fern.taps)
        self._digits = digits
        self._position = {fern: divmod(i, self._digits) for i, fern in enumerate(ferns)}
        self._packs = [ir.constant(0)] * -(-len(ferns) // self._digits)
        self._registers = registers - len(self._packs)

    def leaves(self) -> Iterator[Value]:
        for batch, taps in self._batches():
            self._run(batch, taps)
        for fern in self._ferns:
            pack, digit = self._position[fern]
            leaf = self._packs[pack] // self._base**digit % self._base
            yield leaf.named(f"leaf{fern.number}") if self._digits > 1 else leaf

    def _batches(self) -> list[tuple[list[Fern], list[Tap]]]:
        """As few batches as fit the registers. A tap that two batches use is fetched twice."""
        parts = 1
        while True:
            batches = []
            for members in partition([fern.taps for fern in self._ferns], parts):
                batch = [self._ferns[index] for index in members]
                tests = [test.taps for fern in batch for test in fern.tests]
                order = order_taps(tests, self._channels, enough=self._registers)
                if order.peak_registers > self._registers and parts < len(self._ferns):
                    break
                batches.append((batch, order.taps))
            else:
                return batches
            parts = min(parts + 1 + parts // 4, len(self._ferns))

    def _run(self, batch: list[Fern], taps: list[Tap]) -> None:
        turn = {tap: index for index, tap in enumerate(taps)}
        due: dict[_Bit, int] = {}
        waiting: dict[Tap, list[_Bit]] = defaultdict(list)
        for fern in batch:
            for index, test in enumerate(fern.tests):
                due[fern, index] = max(turn[tap] for tap in test.taps)
                for tap in dict.fromkeys(test.taps):
                    waiting[tap].append((fern, index))

        notes = _paragraphs(sorted(due, key=due.__getitem__))
        texels: dict[Tap, Value] = {}
        halves: dict[_Bit, Value] = {}
        note = (
            f"The leaves of {describe(batch)}. Each cell is read once, and a test adds its bit to "
            "its fern's leaf as soon as the cells that it compares are here."
        )
        for now, tap in enumerate(taps):
            texels[tap] = ir.fetch(*tap).named(_tap_name(tap), "" if now else note)
            for bit in waiting[tap]:
                if due[bit] == now:
                    self._finish(bit, tap, texels, halves.pop(bit, None), notes.get(bit, ""))
            crowded = self._channels * len(texels) + len(halves) > self._registers
            patience = 1 if crowded else SHORT_WAIT
            for held in list(texels):
                later = [bit for bit in waiting[held] if due[bit] > now]
                if len(later) < self._channels and all(due[b] > now + patience for b in later):
                    for fern, index in later:
                        terms = [term for term in fern.tests[index].terms if term.tap == held]
                        name = f"test{fern.number}_{index}"
                        halves[fern, index] = _measure(terms, texels).named(name)
                    del texels[held]

    def _finish(
        self, bit: _Bit, tap: Tap, texels: dict[Tap, Value], half: Value | None, note: str
    ) -> None:
        fern, index = bit
        test: Test = fern.tests[index]
        if half is None:
            measure = _measure(test.terms, texels)
        else:
            measure = half + _measure([term for term in test.terms if term.tap == tap], texels)
        pack, digit = self._position[fern]
        place = _place_value(fern, index) * self._base**digit
        members = self._ferns[pack * self._digits :][: self._digits]
        numbers = "_".join(str(member.number) for member in members)
        name = f"leaves{numbers}" if self._digits > 1 else f"leaf{numbers}"
        packed = self._packs[pack] + place * ir.positive(measure - test.threshold)
        self._packs[pack] = packed.named(name, note)


def _paragraphs(bits: list[_Bit]) -> dict[_Bit, str]:
    """A note for every few tests after the first few, in the order in which they are made."""
    notes = {}
    for first in range(PARAGRAPH, len(bits), PARAGRAPH):
        ferns = list({fern for fern, _ in bits[first : first + PARAGRAPH]})
        text = f"Tests {{}} of these {len(bits)}, for {describe(ferns)}."
        notes[bits[first]] = heading(text, first, len(bits))
    return notes


def _place_value(fern: Fern, bit: int) -> int:
    return 1 << (len(fern.tests) - 1 - bit)


def _measure(terms: Sequence[Term], texels: dict[Tap, Value]) -> Value:
    """The terms' sum. Two with the same or opposite weights share one dot product."""
    weights = [[weight for weight in term.weights if weight] for term in terms]
    if not any(weights):
        return ir.constant(0)
    parts = [
        texels[term.tap].pick(*(lane for lane, weight in enumerate(term.weights) if weight))
        for term in terms
    ]
    if len(terms) == 2 and weights[1] == weights[0]:
        return ir.dot(parts[0] + parts[1], ir.constant(*weights[0]))
    if len(terms) == 2 and weights[1] == [-weight for weight in weights[0]]:
        return ir.dot(parts[0] - parts[1], ir.constant(*weights[0]))
    products = (ir.dot(part, ir.constant(*z)) for part, z in zip(parts, weights, strict=True))
    return reduce(Value.__add__, products)


def _tap_name(tap: Tap) -> str:
    """For example `image_l3_d2`: three cells to the left and two down."""
    across = f"_{'l' if tap.dx < 0 else 'r'}{abs(tap.dx)}" if tap.dx else ""
    down = f"_{'u' if tap.dy < 0 else 'd'}{abs(tap.dy)}" if tap.dy else ""
    return f"{tap.field.name}{across + down or '_here'}"
