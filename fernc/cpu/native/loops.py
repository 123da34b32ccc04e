"""The blocks of a loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fernc.cpu.native.arithmetic import Arithmetic, is_natural
from fernc.cpu.native.values import Node, Number, Value, variable


class Exits(NamedTuple):
    """Where `continue` and `break` go."""

    onward: Node
    out: Node


@contextmanager
def repeating(
    builder: Node, goes_on: Callable[[], Node], advance: Callable[[], object] = tuple
) -> Iterator[Exits]:
    test, body, onward, out = (builder.append_basic_block() for _ in range(4))
    builder.branch(test)
    builder.position_at_end(test)
    builder.cbranch(goes_on(), body, out)
    builder.position_at_end(body)
    yield Exits(onward, out)
    if not builder.block.is_terminated:
        builder.branch(onward)
    builder.position_at_end(onward)
    advance()
    # Unrolling a loop of unknown length takes much of LLVM's time, and gains nothing here.
    module = builder.module
    wish = module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    loop = module.add_metadata([str(len(module.metadata))])
    loop.operands = loop, wish
    builder.branch(test).set_metadata("llvm.loop", loop)
    builder.position_at_end(out)


@contextmanager
def counting(
    numbers: Arithmetic, start: Value, stop: Value, step: Value = 1
) -> Iterator[tuple[Number, Exits]]:
    builder, whole = numbers.builder, numbers.whole
    first, end, stride = (numbers.cast(each, whole) for each in (start, stop, step))
    counter = variable(builder, first.node.type)
    builder.store(first.node, counter)

    def count() -> Number:
        return Number(builder.load(counter), whole, is_natural(first) and is_natural(stride))

    def goes_on() -> Node:
        is_below = numbers.compared("<", count(), end)
        if is_natural(stride):
            return is_below.node
        is_above = numbers.compared(">", count(), end)
        return numbers.selected(numbers.compared(">", stride, 0), is_below, is_above).node

    def advance() -> None:
        builder.store(numbers.binary("add", count(), stride).node, counter)

    with repeating(builder, goes_on, advance) as exits:
        yield count(), exits
