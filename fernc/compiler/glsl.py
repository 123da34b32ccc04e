"""Prints a step as a GLSL ES 1.00 fragment shader. It spells out decisions and makes none."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from urllib.parse import quote

from fernc.base.templates import render
from fernc.base.wrapping import wrapped
from fernc.compiler.float_exactness import checked_bits
from fernc.compiler.ir import Op, Value
from fernc.compiler.notes import notes_of
from fernc.compiler.program import Step
from fernc.compiler.schedule.plan import Plan, Stack
from fernc.compiler.sources import Field, Page, cells_per_cell
from fernc.compiler.variables import variables_of

_TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}
_SUM, _PRODUCT, _ATOM = range(3)
_OPERATORS = {Op.ADD: ("+", _SUM), Op.SUBTRACT: ("-", _SUM), Op.MULTIPLY: ("*", _PRODUCT)}
_BUILT_IN = {Op.MINIMUM: "min", Op.MAXIMUM: "max", Op.ABSOLUTE: "abs", Op.DOT: "dot"}
_HELPERS = {
    Op.POSITIVE: "positive",
    Op.DIVIDE: "quotient",
    Op.REMAINDER: "remainder",
    Op.SELECT: "select",
}
_MOVES = {Op.FETCH, Op.PICK, Op.JOIN, Op.NAMED, Op.WITHIN}
# The largest that a highp int is sure to hold.
_MAX_INT_LITERAL = 2**16 - 1


@dataclass(frozen=True)
class _Reader:
    """A function that reads one field or page. A fetch that is not moved reads at `cell`."""

    name: str
    texture: str
    texel: str
    type: str
    swizzle: str
    _: KW_ONLY
    cell: str = ""
    offset_type: str = ""
    layer: int = 0
    layers: int = 1


def as_comment(text: str) -> str:
    """Users' text within GLSL's character set, on one line, and of a modest length."""
    return quote(text[:60], safe=" ,+()")


def fragment_shader(plan: Plan, step: Step, header: list[str]) -> str:
    printer = _Printer(plan, step)
    lines = [part for line in printer.lines() for part in wrapped(f"    {line}".rstrip())]

    def read_by(op: Op) -> list[Field | Page]:
        sources = (read.detail.source for read in step.reads if read.op is op)
        return list(dict.fromkeys(plan.strips[s].page if op is Op.LOOKUP else s for s in sources))

    textures = plan.textures_of(step)
    return render(
        "shaders/pass.frag.jinja",
        header=header,
        summary=wrapped(f"// Pass {step.name} writes {step.purpose}."),
        bits=checked_bits(step),
        fetchers=[printer.reader(field) for field in read_by(Op.FETCH)],
        gatherers=[printer.reader(source) for source in read_by(Op.GATHER)],
        looked_up=read_by(Op.LOOKUP),
        stacks=[texture for texture in textures if isinstance(texture, Stack)],
        pages=[texture for texture in textures if isinstance(texture, Page)],
        parameters=dict.fromkeys(v.detail for v in step.values if v.op is Op.PARAMETER),
        has_own_size=any(value.op is Op.OWN_SIZE for value in step.values),
        helpers=sorted(printer.helpers),
        has_fences=bool(plan.fences.get(step)),
        is_copy=printer.is_copy,
        lines=lines,
    )


def _swizzle(lanes: tuple[int, ...], width: int) -> str:
    """Two numbers are nearly always a point, and three or four a colour."""
    letters = "xy" if width == 2 else "rgba"
    return "" if lanes == tuple(range(width)) else "." + "".join(letters[lane] for lane in lanes)


def _is_copy(step: Step) -> bool:
    """Whether it only moves bytes, beside constants that are 0 or 1 as a colour's channels."""
    return all(v.op in _MOVES or v.is_constant(0) or v.is_constant(255) for v in step.values)


class _Printer:
    def __init__(self, plan: Plan, step: Step) -> None:
        self._plan, self._step = plan, step
        self._fences = plan.fences.get(step, {})
        self._variables = variables_of(step.output, self._fences)
        self._notes = notes_of(step.output)
        self._halves = {
            read.source for read in step.reads if read.detail.dx % 1 or read.detail.dy % 1
        }
        self.is_copy = _is_copy(step)
        self.helpers: set[tuple[str, str]] = set()

    def reader(self, source: Field | Page) -> _Reader:
        width = len(source.ranges)
        returns = _TYPES[width], _swizzle(tuple(range(width)), 4)
        if isinstance(source, Page):
            return _Reader(source.name, source.name, f"{source.name.upper()}_TEXEL", *returns)
        across, down = cells_per_cell(self._step.field.grid, source.grid)
        cell = "v_cell" if across == down == 1 else f"v_cell * vec2({across}, {down})"
        if max(across, down) > 1:
            # From the middle of a block of finer cells back to the centre of its first.
            cell = f"({cell} - vec2({max(across - 1, 0) / 2}, {max(down - 1, 0) / 2}))"
        texture, layers = self._plan.stack_of(source)
        return _Reader(
            source.name,
            texture,
            f"u_{texture}_texel",
            *returns,
            cell=cell,
            offset_type="float" if source in self._halves else "int",
            layer=layers.index(source),
            layers=len(layers),
        )

    def lines(self) -> Iterator[str]:
        for turn, (statement, (name, replaced)) in enumerate(self._variables.items()):
            yield from self._opening(statement, is_first=not turn)
            (value,) = statement.args
            if replaced is None:
                yield f"{_TYPES[value.width]} {name} = {self._text(value)};"
            elif value.op is Op.ADD and value.args[0] is replaced:
                yield f"{name} += {self._text(value.args[1])};"
            elif value is not replaced:
                yield f"{name} = {self._text(value)};"
        if self._step.output not in self._variables:
            yield from self._opening(self._step.output, is_first=not self._variables)
        yield f"gl_FragColor = {self._output()}{'' if self.is_copy else ' / BYTE_MAX'};"

    def _opening(self, statement: Value, *, is_first: bool) -> Iterator[str]:
        """A note or a fence starts a paragraph."""
        note, awaited = self._notes.get(statement), self._fences.get(statement)
        if (note or awaited) and not is_first:
            yield ""
        if note:
            yield f"// {note}"
        if awaited:
            lanes = (self._text(lane) for result in awaited for lane in result.lanes())
            yield f"wait_for({' + '.join(lanes)});"

    def _output(self) -> str:
        output = self._step.output
        if output.width == 4:
            return self._text(output, _PRODUCT)
        parts = output.args if output.op is Op.JOIN else [output]
        return f"vec4({', '.join([*map(self._text, parts), *['0.0'] * (4 - output.width)])})"

    def _text(self, value: Value, binding: int = _SUM) -> str:
        if value.op is Op.WITHIN:
            return self._text(value.args[0], binding)
        if value.op not in _OPERATORS:
            return self._atom(value)
        symbol, own = _OPERATORS[value.op]
        left, right = value.args
        text = f"{self._text(left, own)} {symbol} {self._text(right, own + 1)}"
        if value.op is Op.SUBTRACT and left.is_constant(0) and left.width == 1:
            text = f"-{self._text(right, _ATOM)}"
        return text if own >= binding else f"({text})"

    def _atom(self, value: Value) -> str:
        kind, detail = _TYPES[value.width], value.detail
        match value.op:
            case Op.NAMED:
                return self._variables[value].name
            case Op.CONSTANT if self.is_copy:
                channel = f"{detail[0] // 255}.0"
                return channel if value.width == 1 else f"{kind}({channel})"
            case Op.CONSTANT if value.width == 1:
                return f"{detail[0]}.0"
            case Op.CONSTANT:
                suffix = "" if value.range.magnitude <= _MAX_INT_LITERAL else ".0"
                return f"{kind}({', '.join(f'{lane}{suffix}' for lane in detail)})"
            case Op.PARAMETER:
                return f"u_{detail}"
            case Op.POSITION:
                return "floor(v_cell)"
            case Op.FETCH:
                field, lanes, dx, dy = detail
                offset = (float(dx), float(dy)) if field in self._halves else (int(dx), int(dy))
                return f"read_{field.name}{offset}{_swizzle(lanes, len(field.ranges))}"
            case Op.GATHER:
                return f"gather_{detail.source.name}({self._text(value.args[0])})"
            case Op.LOOKUP:
                page, row, channels = self._plan.strips[detail.source]
                return (
                    f"read_{page.name}({self._text(value.args[0])}, {row}){_swizzle(channels, 4)}"
                )
            case Op.SIZE:
                self.helpers.add(("size_from", kind))
                return f"size_from(u_{detail.source.name}_texel)"
            case Op.OWN_SIZE:
                return "u_target_size"
            case Op.PICK if value.args[0].width == 1:
                return f"{kind}({self._text(value.args[0])})"
            case Op.PICK:
                return self._text(value.args[0], _ATOM) + _swizzle(detail, value.args[0].width)
            case Op.JOIN:
                return f"{kind}({', '.join(map(self._text, value.args))})"
            case _:
                return self._call(value)

    def _call(self, value: Value) -> str:
        width = max(arg.width for arg in value.args)
        if value.op in _HELPERS:
            self.helpers.add((_HELPERS[value.op], _TYPES[width]))
        if value.op is Op.REMAINDER:
            self.helpers.add((_HELPERS[Op.DIVIDE], _TYPES[width]))
        arguments = [
            self._text(arg) if arg.width == width else f"{_TYPES[width]}({self._text(arg)})"
            for arg in value.args
        ]
        return f"{(_BUILT_IN | _HELPERS)[value.op]}({', '.join(arguments)})"
