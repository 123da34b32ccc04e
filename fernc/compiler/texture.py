"""Lowers the paper's texture ferns."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fernc.compiler import ir
from fernc.compiler.decision import lower_result
from fernc.compiler.ferns import Fern, Term, Test, describe
from fernc.compiler.ir import Surface, Tap, Value
from fernc.compiler.leaves import compute_leaves
from fernc.compiler.profiles import TEXTURE_UNITS
from fernc.compiler.program import FULL_FRAME, Program
from fernc.compiler.routes import Apron, Family, sum_votes
from fernc.compiler.votes import add_votes, with_bias
from fernc.model.shifts import Chain, byte_chains, find_chains
from fernc.model.texture import IntegerTextureModel


def lower(program: Program, model: IntegerTextureModel) -> Surface:
    ferns = [_fern(program.image, model, number) for number in range(len(model.votes))]
    chains = find_chains(model.offsets, model.z, model.signs)
    bias = model.bias.tolist()
    scores: Iterable[Value]
    if model.chained:
        chains = byte_chains(chains, model.z.shape[1], len(bias))
        scores = with_bias(_paper_chain(program, chains, ferns, model.divisor), bias)
    elif families := _voting_families(chains, ferns):
        scores = sum_votes(program, families, bias, FULL_FRAME)
    else:
        scores = map(ir.constant, bias)
    return lower_result(program, scores, model.decision)


def _fern(image: Surface, model: IntegerTextureModel, number: int) -> Fern:
    tests = []
    columns = model.offsets[number].tolist(), model.z[number].tolist(), model.signs[number].tolist()
    for (first, second), z, sign in zip(*columns, strict=True):
        signed = tuple(sign * weight for weight in z)
        tests.append(Test((Term(Tap(image, *first), tuple(z)), Term(Tap(image, *second), signed))))
    return Fern(number, tuple(tests), model.votes[number])


def _voting_families(chains: list[Chain], ferns: list[Fern]) -> list[Family]:
    """Ferns whose votes are all zero, as with a weight of zero, cost nothing."""
    return [
        Family(tuple(ferns[number] for number in numbers), chain.shifts)
        for chain in chains
        for numbers in chain.ferns
        if any(ferns[number].votes.any() for number in numbers)
    ]


def _paper_chain(
    program: Program, chains: list[Chain], ferns: list[Fern], divisor: int
) -> list[Value]:
    """The paper's first shader sums votes for every shift at once; its second gathers them."""
    totals = [ir.constant(0)] * ferns[0].votes.shape[1]
    for chain in chains:
        apron = Apron.around(FULL_FRAME, chain.shifts)
        shapes = [
            replace(
                apron.place(ferns[numbers[0]]),
                votes=np.hstack([ferns[number].votes[:, 1:] for number in numbers]),
            )
            for numbers in chain.ferns
        ]
        sums = add_votes(program, shapes, compute_leaves(shapes, program.profile))
        purpose = f"the votes of {describe(shapes)} and of their twins, a channel for each shift"
        stored = program.store("shifts", purpose, [s // divisor for s in sums], apron.grid)

        if len(ir.textures(totals)) == TEXTURE_UNITS:
            totals = list(program.store("totals", "the totals so far", totals).read())
        for index, shift in enumerate(chain.shifts):
            lanes = list(stored.read(*apron.cell(shift)))[index * (len(totals) - 1) :]
            for label, lane in zip(range(1, len(totals)), lanes, strict=False):
                totals[label] = (totals[label] + lane).named(f"total{label}")
    return totals
