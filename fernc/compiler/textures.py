"""Names each stack's texture, reusing those that no later pass reads."""

import itertools
from collections import defaultdict

from msgspec.structs import replace

from fernc.compiler.ir import Stack
from fernc.compiler.program import Program
from fernc_runtime.manifest import IMAGE, Grid


def layout(stack: Stack) -> Grid:
    return replace(stack.grid, layers=len(stack.layers))


def assign_textures(program: Program) -> dict[Stack, str]:
    last_read = {texture: each for each in program.passes for texture in each.textures}
    # What a routine ends with is for the app to read, and keeps its name.
    outputs = [passes[-1].target.stack for passes in program.routines.values()]
    names = {program.image.stack: IMAGE}
    free: dict[Grid, list[str]] = defaultdict(list)
    new_names = (f"scratch{number}" for number in itertools.count(1))
    for each in program.passes:
        stack = each.target.stack
        if stack in outputs:
            names[stack] = stack.name
        elif stack not in names:
            spare = free[layout(stack)]
            names[stack] = spare.pop() if spare else next(new_names)
        for texture in each.textures:
            finished = last_read[texture] is each and texture not in (program.image.stack, *outputs)
            if isinstance(texture, Stack) and finished:
                free[layout(texture)].append(names[texture])
    return names
