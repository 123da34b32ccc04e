"""Names each stack's texture, reusing those that no later step reads."""

import itertools
from collections import defaultdict

from fernc.compiler.schedule.plan import Plan, Stack
from fernc.compiler.sources import Field
from fernc_runtime.manifest import FRAME, Grid


def assign_textures(plan: Plan) -> None:
    reads = {
        step: dict.fromkeys(plan.stack_of(s) for s in step.sources if isinstance(s, Field))
        for step in plan.steps
    }
    last_reader = {stack: step for step, stacks in reads.items() for stack in stacks}
    lasting = {plan.stack_of(field): field.name for field in plan.lasting}
    # Another routine runs after the whole frame, wherever its steps stand in the list.
    kept = {*lasting, *(each for step in reads if step.routine != FRAME for each in reads[step])}
    free: dict[tuple[Grid, int], list[str]] = defaultdict(list)
    new_names = (f"scratch{number}" for number in itertools.count(1))

    def spares(stack: Stack) -> list[str]:
        return free[stack.layers[0].grid, len(stack.layers)]

    plan.textures = dict(lasting)
    for step in plan.steps:
        if (written := plan.stack_of(step.field)) not in plan.textures:
            plan.textures[written] = spares(written).pop() if spares(written) else next(new_names)
        for stack in reads[step]:
            if last_reader[stack] is step and stack not in kept:
                spares(stack).append(plan.textures[stack])
