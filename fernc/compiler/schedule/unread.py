"""Drops the steps whose fields nothing reads, as after a value was found to be constant."""

from fernc.compiler.schedule.plan import Plan
from fernc.compiler.sources import Source


def drop_unread(plan: Plan) -> None:
    wanted: set[Source] = set(plan.lasting)
    for step in reversed(plan.steps):
        if step.field in wanted:
            wanted.update(step.sources)
    plan.steps = [step for step in plan.steps if step.field in wanted]
