"""Lowers the paper's texture ferns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fernc.compiler import ir
from fernc.compiler.ferns import Apron, Fern, Term, Test, describe
from fernc.compiler.ir import Value
from fernc.compiler.lowering.decision import lower_result
from fernc.compiler.program import Program
from fernc.compiler.sources import Field, Tap
from fernc.model.paper import IntegerPaperModel
from fernc.model.shifts import byte_chains, find_chains
from fernc_runtime.manifest import FULL_FRAME


def lower(program: Program, model: IntegerPaperModel) -> Field:
    ferns = [_fern(program.image, model, number) for number in range(len(model.votes))]
    bias = model.bias.tolist()
    if model.chained:
        return lower_result(program, _chained_scores(program, model, ferns), model.decision)
    totals = program.tally("scores", ferns, bias, FULL_FRAME)
    scores = (ir.fetch(totals, lanes=[label]) for label in range(len(bias)))
    return lower_result(program, scores, model.decision)


def _fern(image: Field, model: IntegerPaperModel, number: int) -> Fern:
    tests = []
    columns = model.offsets[number].tolist(), model.z[number].tolist(), model.signs[number].tolist()
    for (first, second), z, sign in zip(*columns, strict=True):
        signed = tuple(sign * weight for weight in z)
        tests.append(Test((Term(Tap(image, *first), tuple(z)), Term(Tap(image, *second), signed))))
    return Fern(number, tuple(tests), model.votes[number])


def _chained_scores(
    program: Program, model: IntegerPaperModel, ferns: list[Fern]
) -> Iterator[Value]:
    """The paper's first shader sums votes for every shift at once; its second gathers them."""
    chains = find_chains(model.offsets, model.z, model.signs)
    rivals = len(model.bias) - 1
    totals = [ir.constant(0)] * len(model.bias)
    for chain in byte_chains(chains, model.z.shape[1], len(model.bias)):
        apron = Apron.around(FULL_FRAME, chain.shifts)
        shapes = [
            replace(
                apron.place(ferns[numbers[0]]),
                votes=np.hstack([ferns[number].votes[:, 1:] for number in numbers]),
            )
            for numbers in chain.ferns
        ]
        sums = program.tally("sums", shapes, [0] * rivals * len(chain.shifts), apron.grid)
        purpose = f"the votes of {describe(shapes)} and of their twins, a channel for each shift"
        shifts = program.define("shifts", purpose, ir.fetch(sums) // model.divisor, apron.grid)
        for index, shift in enumerate(chain.shifts):
            lanes = range(index * rivals, (index + 1) * rivals)
            note = f"The votes of {describe([ferns[each[index]] for each in chain.ferns])}."
            shifted = ir.fetch(shifts, *apron.cell(shift)).pick(*lanes).named("shifted", note)
            for label, lane in enumerate(shifted.lanes(), 1):
                totals[label] = (totals[label] + lane).named(f"total{label}")
    return (total + start for total, start in zip(totals, model.bias.tolist(), strict=True))
