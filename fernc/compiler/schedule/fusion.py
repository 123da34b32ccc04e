"""Computes a field inside the one step that reads it, which saves a draw and a texture."""

from collections import defaultdict
from dataclasses import replace

from fernc.compiler.graph import Rewriter
from fernc.compiler.ir import Op, Value
from fernc.compiler.program import Step
from fernc.compiler.schedule.plan import Plan
from fernc.compiler.schedule.texels import texel_count
from fernc.compiler.sources import Source

# From here on a draw costs more than its cells do, so only a shader's length limits it.
_COARSE_STRIDE = 8
# Twelve whole texels. With more, Mali-G52's compiler spills.
_MOST_LANES_AMONG_TESTS = 48


def fuse_steps(plan: Plan) -> None:
    """Fusing two readers of a field leaves it with one, so this goes on until nothing changes."""
    private = _read_in_place_by_one(plan)
    while len(fused := _fused(plan, private)) < len(plan.steps):
        plan.steps = fused
        # What a route stores in several texels is too much work for one shader.
        private = {each for each in _read_in_place_by_one(plan) if texel_count(each.ranges) == 1}


def _fused(plan: Plan, private: set[Source]) -> list[Step]:
    """A step takes in the latest of its sources first, and then any other that still fits."""
    waiting: dict[Source, Step] = {}
    steps: dict[Step, None] = {}
    for step in plan.steps:
        # A step cannot move into, or past, one that fills again what it reads.
        waiting = {field: each for field, each in waiting.items() if step.field not in each.sources}
        # A step that fills several texels is drawn once for each, and would repeat the work.
        if texel_count(step.field.ranges) == 1:
            for field in [each for each in reversed(waiting) if each in step.sources]:
                if _fit_together(plan, producer := waiting.pop(field), step):
                    step = replace(step, output=_inlined(producer, step))
                    del steps[producer]
        steps[step] = None
        if step.field in private:
            waiting[step.field] = step
    return list(steps)


def _read_in_place_by_one(plan: Plan) -> set[Source]:
    writers, readers = defaultdict(list), defaultdict(set)
    elsewhere: set[Source] = {*plan.lasting, *plan.stacks}
    for step in plan.steps:
        writers[step.field].append(step)
        for read in step.reads:
            readers[read.detail.source].add(step)
            if not step.reads_in_place(read):
                elsewhere.add(read.detail.source)
    return {
        field
        for field, steps in writers.items()
        if len(steps) == len(readers[field]) == 1 and field not in elsewhere
    }


def _fit_together(plan: Plan, producer: Step, consumer: Step) -> bool:
    if (producer.routine, producer.when) != (consumer.routine, consumer.when):
        return False
    reads = [read for read in consumer.reads if read.source is not producer.field]
    # A step that has to be cut anyway loses nothing, as long as it reads no more than before.
    most = max(plan.profile.texture_units, len(plan.units(consumer.reads)))
    if len(plan.units([*producer.reads, *reads])) > most:
        return False
    ops = [[value.op for value in step.values] for step in (producer, consumer)]
    lookups, tests = ([each.count(op) for each in ops] for op in (Op.LOOKUP, Op.POSITIVE))
    # The producer runs among the consumer's tests, whose unfinished leaves hold many registers.
    if lookups[1] and not lookups[0] and plan.profile.registers is not None:
        return sum(read.width for read in producer.reads) <= _MOST_LANES_AMONG_TESTS
    # The profile's limits are on ferns, so they apply only where both steps look up votes.
    if not all(lookups):
        return True
    is_coarse = (consumer.field.grid.width.stride or 1) >= _COARSE_STRIDE
    has_few_ferns = sum(lookups) <= plan.profile.ferns_per_pass
    return (has_few_ferns or is_coarse) and sum(lookups + tests) <= plan.profile.steps_per_pass


def _inlined(producer: Step, consumer: Step) -> Value:
    """Each lane is computed where it is first read, so that few are alive at once."""
    compute = Rewriter()

    def rule(value: Value, args: list[Value]) -> Value | None:
        if value.source is not producer.field:
            return None
        return compute(producer.output.pick(*value.detail.lanes))

    return Rewriter(rule)(consumer.output)
