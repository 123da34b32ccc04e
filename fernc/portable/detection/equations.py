"""Weighted least squares in eight unknowns, by the normal equations."""

from typing import Annotated

from fernc.portable.subset import Floats, Record

UNKNOWNS = 8
# An equation has a coefficient for each unknown, and then its right-hand side.
RIGHT_SIDE = UNKNOWNS
_TERMS = UNKNOWNS + 1
_MATRIX_SIZE = UNKNOWNS * _TERMS


class Equation(Record):
    terms: Annotated[Floats, _TERMS]


class Equations(Record):
    # The normal equations, row by row. They are symmetric, so only the upper triangle is kept.
    # An array for each row would make the whole fit a seventh slower in JavaScript.
    matrix: Annotated[Floats, _MATRIX_SIZE]
    # What one match says of u and of v, before `add_observed` takes it in.
    observed: Annotated[list[Equation], 2]
    solution: Annotated[Floats, UNKNOWNS]


def clear_equations(equations: Equations) -> None:
    for i in range(_MATRIX_SIZE):
        equations.matrix[i] = 0.0


def add_observed(equations: Equations, weight: float) -> None:
    matrix = equations.matrix
    first = equations.observed[0].terms
    second = equations.observed[1].terms
    for i in range(UNKNOWNS):
        first_share = weight * first[i]
        second_share = weight * second[i]
        for j in range(i, _TERMS):
            matrix[_TERMS * i + j] += first_share * first[j] + second_share * second[j]


def damp_unknown(equations: Equations, unknown: int, weight: float) -> None:
    """Draws the unknown towards 0."""
    equations.matrix[_TERMS * unknown + unknown] += weight


def solve_equations(equations: Equations) -> bool:
    """Fills the solution by Gaussian elimination, and says whether there is one."""
    matrix = equations.matrix
    for i in range(UNKNOWNS):
        pivot = matrix[_TERMS * i + i]
        if pivot <= 1e-12:
            return False
        for j in range(i + 1, UNKNOWNS):
            factor = matrix[_TERMS * i + j] / pivot
            for k in range(j, _TERMS):
                matrix[_TERMS * j + k] -= factor * matrix[_TERMS * i + k]

    for solved in range(UNKNOWNS):
        i = UNKNOWNS - 1 - solved
        rest = matrix[_TERMS * i + RIGHT_SIDE]
        for j in range(i + 1, UNKNOWNS):
            rest -= matrix[_TERMS * i + j] * equations.solution[j]
        equations.solution[i] = rest / matrix[_TERMS * i + i]
    return True
