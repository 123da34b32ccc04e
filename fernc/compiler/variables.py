"""Gives each statement a variable. One whose name and width are free again reuses that variable."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fernc.compiler.graph import mentions, statements
from fernc.compiler.ir import Op, Value


class Variable(NamedTuple):
    name: str
    # The statement whose variable this one takes over, if it does not declare its own.
    replaces: Value | None


def variables_of(
    output: Value, also_used: Mapping[Value, Sequence[Value]]
) -> dict[Value, Variable]:
    """`also_used` has further statements that must still be alive at each statement."""
    expressions = statements(output)
    last_use = {
        used: turn
        for turn, (statement, expression) in enumerate(expressions.items())
        for used in (*mentions(expression), *also_used.get(statement, ()))
    }
    variables: dict[Value, Variable] = {}
    holders: dict[tuple[str, int], Value] = {}
    declared: Counter[str] = Counter()
    for turn, statement in enumerate(each for each in expressions if each.op is Op.NAMED):
        name = statement.detail.name
        holder = holders.get((name, statement.width))
        if holder is not None and last_use[holder] <= turn:
            variables[statement] = Variable(variables[holder].name, holder)
        else:
            declared[name] += 1
            suffix = f"_v{declared[name]}" if declared[name] > 1 else ""
            variables[statement] = Variable(name + suffix, None)
        holders[name, statement.width] = statement
    return variables
