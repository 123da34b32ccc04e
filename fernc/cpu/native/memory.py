"""The memory that one function allocates.

Its blocks form a list, and a block starts with the next one's address and its own size. When the
function ends, it moves the blocks that its result lies in to its caller's list, and frees the rest.
"""

from fernc.cpu.native.loops import repeating
from fernc.cpu.native.values import ADDRESS, BIT, VOID, WORD, Node, declared, moved, variable

_HEADER, _ALIGNMENT = 16, 64


class Memory:
    """`ending` is the function's last block, which returns whether memory has run out."""

    def __init__(self, builder: Node, ending: Node) -> None:
        self.builder, self.ending, self.is_used = builder, ending, False
        self.blocks, self._has_failed = variable(builder, ADDRESS), variable(builder, BIT)
        builder.store(ADDRESS(None), self.blocks)
        builder.store(BIT(0), self._has_failed)

    def allocate(self, size: Node) -> Node:
        builder = self.builder
        allocate = declared(builder.module, "PyMem_RawMalloc", ADDRESS, WORD)
        allocate.return_value.add_attribute("noalias")
        whole = builder.add(size, WORD(_HEADER + _ALIGNMENT))
        self.end_if(builder.icmp_signed("<", size, WORD(0)))
        block = builder.call(allocate, [whole])
        self.end_if(builder.icmp_unsigned("==", block, ADDRESS(None)))
        builder.store(whole, moved(builder, block, WORD(8)))
        self._link(block, self.blocks)
        first = moved(builder, block, WORD(_HEADER))
        gap = builder.and_(builder.neg(builder.ptrtoint(first, WORD)), WORD(_ALIGNMENT - 1))
        return moved(builder, first, gap)

    def end_if(self, has_failed: Node) -> None:
        self.is_used = True
        with self.builder.if_then(has_failed, likely=False):
            self.builder.store(BIT(1), self._has_failed)
            self.builder.branch(self.ending)

    def end(self, kept: list[Node], callers_blocks: Node) -> None:
        """`kept` are the addresses of the result's arrays."""
        builder = self.builder

        def has_more() -> Node:
            return builder.icmp_unsigned("!=", builder.load(self.blocks), ADDRESS(None))

        if self.is_used:
            with repeating(builder, has_more):
                self._release_first(kept, callers_blocks)
        builder.ret(builder.load(self._has_failed))

    def _release_first(self, kept: list[Node], callers_blocks: Node) -> None:
        builder = self.builder
        block, is_kept = builder.load(self.blocks), BIT(0)
        builder.store(builder.load(block, typ=ADDRESS), self.blocks)
        size = builder.load(moved(builder, block, WORD(8)), typ=WORD)
        for address in kept:
            place = builder.sub(builder.ptrtoint(address, WORD), builder.ptrtoint(block, WORD))
            is_kept = builder.or_(is_kept, builder.icmp_unsigned("<", place, size))
        with builder.if_else(is_kept) as (keeping, freeing):
            with keeping:
                self._link(block, callers_blocks)
            with freeing:
                builder.call(declared(builder.module, "PyMem_RawFree", VOID, ADDRESS), [block])

    def _link(self, block: Node, blocks: Node) -> None:
        self.builder.store(self.builder.load(blocks, typ=ADDRESS), block)
        self.builder.store(block, blocks)
