"""Makes the reads of a long shader wait for earlier results.

Drivers hoist reads to the top and sink arithmetic to the bottom, until registers run out. A read
whose coordinate seems to depend on an earlier result can do neither. A fence adds latency, so a
shader has none unless it reads far more than its registers hold.
"""

from fernc.compiler.graph import mentions, statements
from fernc.compiler.ir import Op, Value
from fernc.compiler.schedule.plan import Plan

_READS = (Op.FETCH, Op.GATHER, Op.LOOKUP)
# Five colours, or four whole texels.
_LANES_PER_FENCE = 15
_UNFENCED_LOAD_PER_REGISTER = 2


def insert_fences(plan: Plan) -> None:
    if plan.profile.registers is not None:
        for step in plan.steps:
            # A lookup also keeps its index in a register, and all that went into it.
            load = _lanes(step.reads) + sum(3 * (read.op is Op.LOOKUP) for read in step.reads)
            if load > _UNFENCED_LOAD_PER_REGISTER * plan.profile.registers:
                plan.fences[step] = _fences(statements(step.output))


def _lanes(values: list[Value]) -> int:
    return sum(value.width for value in values if value.op in _READS)


def _fences(expressions: dict[Value, list[Value]]) -> dict[Value, list[Value]]:
    """A fence waits for the newest result, and for any other that would long lie unused."""
    first_user: dict[Value, Value] = {}
    lanes_before, total = {}, 0
    for statement, expression in expressions.items():
        lanes_before[statement] = total
        total += _lanes(expression)
        for used in mentions(expression):
            first_user.setdefault(used, statement)

    def lies_unused(result: Value, now: int) -> bool:
        user = first_user[result]
        is_running_total = user.op is Op.NAMED and user.detail.name == result.detail.name
        return not is_running_total and lanes_before[user] > now + _LANES_PER_FENCE

    fences, last = {}, 0
    fresh: set[Value] = set()
    results: list[Value] = []
    for statement, expression in expressions.items():
        now, is_reading = lanes_before[statement], _lanes(expression) > 0
        if is_reading and results and now - last >= _LANES_PER_FENCE:
            idle = [result for result in results if lies_unused(result, now)]
            newest = [result for result in results if result not in idle][-1:]
            fences[statement] = newest + idle
            last, results = now, []
        if is_reading or not fresh.isdisjoint(mentions(expression)):
            fresh.add(statement)
            if statement.op is Op.NAMED and statement.args[0].op not in _READS:
                results.append(statement)
    return fences
