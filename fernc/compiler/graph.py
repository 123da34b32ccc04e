"""Walks and rewrites the values behind an output."""

from collections.abc import Callable, Container, Iterable
from operator import attrgetter

from fernc.compiler.ir import Op, Value

# Takes a value and its new arguments. It returns what replaces the value, or None for a copy.
Rule = Callable[[Value, list[Value]], Value | None]


def reachable(roots: Iterable[Value], known: Container[Value] = ()) -> list[Value]:
    """All that `roots` depend on, short of `known`. Arguments come before their users."""
    seen = {root for root in roots if root not in known}
    pending = list(seen)
    while pending:
        for arg in pending.pop().args:
            if arg not in seen and arg not in known:
                seen.add(arg)
                pending.append(arg)
    return sorted(seen, key=attrgetter("serial"))


def statements(output: Value) -> dict[Value, list[Value]]:
    """Each named value, and then the output, with the unnamed values in its expression."""
    named = dict.fromkeys(value for value in reachable([output]) if value.op is Op.NAMED)
    return {each: [*reachable(each.args, named), each] for each in (*named, output)}


def mentions(expression: Iterable[Value]) -> set[Value]:
    """The earlier statements that one uses."""
    return {arg for value in expression for arg in value.args if arg.op is Op.NAMED}


class Rewriter:
    """Copies values by a rule, in their order. Each is copied once, when it is first needed."""

    def __init__(self, rule: Rule = lambda value, args: None) -> None:
        self._rule = rule
        self.copies: dict[Value, Value] = {}

    def __call__(self, root: Value) -> Value:
        for value in reachable([root], self.copies):
            args = [self.copies[arg] for arg in value.args]
            self.copies[value] = self._rule(value, args) or _copy(value, args)
        return self.copies[root]


def _copy(value: Value, args: list[Value]) -> Value:
    if value.op is Op.PICK:
        return args[0].pick(*value.detail)
    return Value(value.op, args, value.ranges, value.detail)
