"""Stores every field, table and page as bytes, since a texture holds four of those a cell.

A field of several texels becomes several fields, each with a step of its own.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fernc.compiler import ir
from fernc.compiler.graph import Rewriter
from fernc.compiler.ir import Op, Value
from fernc.compiler.program import Step
from fernc.compiler.ranges import BYTE, Range
from fernc.compiler.schedule.plan import Plan
from fernc.compiler.schedule.texels import Slot, is_one_texel_of_bytes, lanes_by_texel, slots_of
from fernc.compiler.sources import Field, Page, Source, Table


@dataclass(frozen=True)
class _Packed:
    """A slot for each lane, and the sources of bytes that the slots lie in."""

    slots: Sequence[Slot]
    texels: Sequence[Source]


def pack_bytes(plan: Plan) -> None:
    program = plan.program
    constants: list[Table | Page] = [*program.tables, *program.pages]
    packed: dict[Source, _Packed] = {
        each: _packed_constants(each)
        for each in constants
        if each.values.dtype != np.uint8 or each.values.shape[-1] > 4
    }
    for step in plan.steps:
        if step.field not in packed and not is_one_texel_of_bytes(step.field.ranges):
            packed[step.field] = _packed_field(step.field)

    def as_bytes(source: Source) -> Sequence[Source]:
        return packed[source].texels if source in packed else [source]

    plan.steps = [part for step in plan.steps for part in _in_bytes(step, packed)]
    program.tables = [t for each in program.tables for t in as_bytes(each) if isinstance(t, Table)]
    program.pages = [p for each in program.pages for p in as_bytes(each) if isinstance(p, Page)]
    program.persistent = [
        field for each in program.persistent for field in as_bytes(each) if isinstance(field, Field)
    ]


def _packed_field(field: Field) -> _Packed:
    slots = slots_of(field.ranges)
    used = {slot.texel: slot.channels[-1] + 1 for slot in slots if slot.channels}
    names = _part_names(field.name, len(used))
    return _Packed(slots, [Field(names[n], field.grid, (BYTE,) * used[n]) for n in used])


def _part_names(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}_part{number + 1}" for number in range(count)]


def _packed_constants(source: Table | Page) -> _Packed:
    """Numbers of one or two bytes count from the least of their type, others from their own."""
    values = source.values
    limits = np.iinfo(values.dtype)
    span = Range(limits.min, limits.max) if limits.bits <= 16 else Range(*_extremes(values))
    slots = slots_of((span,) * values.shape[-1], always_offset=True)
    texels: dict[int, list[np.ndarray]] = {}
    for lane, slot in enumerate(slots):
        rest = values[..., lane].astype(np.int32) - slot.offset
        for place in _places(slot):
            texels.setdefault(slot.texel, []).append((rest // place).astype(np.uint8))
    return _Packed(slots, [replace(source, values=np.stack(t, axis=-1)) for t in texels.values()])


def _extremes(values: np.ndarray) -> tuple[int, int]:
    return int(values.min()), int(values.max())


def _places(slot: Slot) -> list[int]:
    return [256**power for power in reversed(range(len(slot.channels)))]


def _in_bytes(step: Step, packed: dict[Source, _Packed]) -> Iterator[Step]:
    output = step.output
    if any(source in packed for source in step.sources):
        output = Rewriter(_Reader(packed))(output)
    if step.field not in packed:
        yield replace(step, output=output)
        return
    slots, texels = packed[step.field].slots, packed[step.field].texels
    for number, lanes in enumerate(lanes_by_texel(step.field.ranges)):
        texel = texels[number]
        assert isinstance(texel, Field)
        channels = (byte for lane in lanes for byte in _bytes(output.pick(lane), slots[lane]))
        yield replace(
            step,
            name=_part_names(step.name, len(texels))[number],
            purpose=f"{step.purpose}. {_layout([slots[lane] for lane in lanes])}",
            field=texel,
            output=ir.join(*channels),
        )


def _layout(slots: Sequence[Slot]) -> str:
    """For example "Read it as 256 R + G, B - 64"."""

    def formula(slot: Slot) -> str:
        channels = zip(_places(slot), slot.channels, strict=True)
        terms = (f"{place} {'RGBA'[channel]}".removeprefix("1 ") for place, channel in channels)
        offset = f" {'-' if slot.offset < 0 else '+'} {abs(slot.offset)}" if slot.offset else ""
        return " + ".join(terms) + offset

    return "Read it as " + ", ".join(map(formula, slots))


def _bytes(number: Value, slot: Slot) -> list[Value]:
    rest = number - slot.offset
    if len(slot.channels) > 1 and rest.op not in (Op.NAMED, Op.PICK):
        rest = rest.named("stored")
    return [rest // place % 256 for place in _places(slot)]


class _Reader:
    """Puts numbers together from their bytes. A texel is read once, when it is first needed."""

    def __init__(self, packed: dict[Source, _Packed]) -> None:
        self._packed = packed
        self._texels: dict[Hashable, Value] = {}

    def __call__(self, value: Value, args: list[Value]) -> Value | None:
        if value.source not in self._packed:
            return None
        read, packed = value.detail, self._packed[value.detail.source]
        if value.op is Op.SIZE:
            return Value(Op.SIZE, [], value.ranges, read._replace(source=packed.texels[0]))
        slots = [packed.slots[lane] for lane in read.lanes]
        is_bytes = all(len(slot.channels) == 1 and slot.texel == slots[0].texel for slot in slots)
        # A texel that only this expression reads, and only once, needs no name.
        is_whole = len(slots) == len(packed.slots) and (is_bytes or len(slots) == 1)

        def texel(slot: Slot) -> Value:
            source = packed.texels[slot.texel]
            if (key := (source, read.dx, read.dy, *args)) not in self._texels:
                moved = read._replace(source=source, lanes=tuple(range(len(source.ranges))))
                found = Value(value.op, args, source.ranges, moved)
                self._texels[key] = found if is_whole else found.named(f"{source.name}_bytes")
            return self._texels[key]

        def number(slot: Slot) -> Value:
            if not slot.channels:
                return ir.constant(0)
            return ir.dot(texel(slot).pick(*slot.channels), ir.constant(*_places(slot)))

        offsets = [slot.offset for slot in slots]
        offset = ir.constant(*(offsets[:1] if len(set(offsets)) == 1 else offsets))
        return ir.within(ir.join(*map(number, slots)) + offset, *value.ranges)
