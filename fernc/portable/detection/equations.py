"""Weighted least squares in eight unknowns, by the normal equations."""

from typing import Annotated

from fernc.portable.subset import Floats, Record

UNKNOWNS = 8
# An equation has a coefficient for each unknown, and then its right-hand side.
RIGHT_SIDE = UNKNOWNS
_TERMS = UNKNOWNS + 1


class Equation(Record):
    terms: Annotated[Floats, _TERMS]


class Equations(Record):
    # The normal equations are symmetric, so only their upper triangle is kept.
    rows: Annotated[list[Equation], UNKNOWNS]
    # What one match says of u and of v, before `add_observed` takes it in.
    observed: Annotated[list[Equation], 2]
    solution: Annotated[Floats, UNKNOWNS]


def clear_equations(equations: Equations) -> None:
    for i in range(UNKNOWNS):
        for j in range(_TERMS):
            equations.rows[i].terms[j] = 0.0


def add_observed(equations: Equations, weight: float) -> None:
    first = equations.observed[0].terms
    second = equations.observed[1].terms
    for i in range(UNKNOWNS):
        row = equations.rows[i].terms
        first_share = weight * first[i]
        second_share = weight * second[i]
        for j in range(i, _TERMS):
            row[j] += first_share * first[j] + second_share * second[j]


def damp_unknown(equations: Equations, unknown: int, weight: float) -> None:
    """Draws the unknown towards 0."""
    equations.rows[unknown].terms[unknown] += weight


def solve_equations(equations: Equations) -> bool:
    """Fills the solution by Gaussian elimination, and says whether there is one."""
    for i in range(UNKNOWNS):
        pivot = equations.rows[i].terms
        if pivot[i] <= 1e-12:
            return False
        for j in range(i + 1, UNKNOWNS):
            factor = pivot[j] / pivot[i]
            for k in range(j, _TERMS):
                equations.rows[j].terms[k] -= factor * pivot[k]

    for solved in range(UNKNOWNS):
        unknown = UNKNOWNS - 1 - solved
        row = equations.rows[unknown].terms
        rest = row[RIGHT_SIDE]
        for j in range(unknown + 1, UNKNOWNS):
            rest -= row[j] * equations.solution[j]
        equations.solution[unknown] = rest / row[unknown]
    return True
