"""Lowers the result and the overlay, which `model.decision` defines."""

from collections.abc import Iterable, Sequence

from fernc.compiler import ir
from fernc.compiler.ir import Surface, Tap, Value
from fernc.compiler.profiles import TEXTURE_UNITS
from fernc.compiler.program import Program
from fernc.model.decision import (
    DIGEST_FACTOR,
    DIGEST_MODULUS,
    LEAST_TINT,
    TINT_PER_CONFIDENCE,
    Decision,
    palette,
)
from fernc_runtime.manifest import OVERLAY, RESULT

_LARGEST_DIVIDEND = 2 ** (ir.FLOAT_BITS - ir.SHIFT_BITS) - 1


def lower_result(program: Program, scores: Iterable[Value], decision: Decision) -> Surface:
    """Takes the scores one at a time, so that few are alive at once however many there are."""
    remaining = iter(scores)
    first = next(remaining).named("score0")
    lead = (next(remaining) - first).named("lead1", "Each class's lead over class 0.")
    label = ir.positive(lead).named("label")
    best = ir.maximum(lead, 0).named("best")
    second = ir.minimum(lead, 0).named("second")
    digest = margin = lead

    for index, score in enumerate(remaining, 2):
        if len(ir.textures([first, label, best, second, digest, score])) > TEXTURE_UNITS:
            state = [first, label, best, second, (digest % DIGEST_MODULUS).named("digest")]
            purpose = f"the best of classes 0-{index - 1}"
            first, label, best, second, digest = program.store("best", purpose, state).read()
        lead = (score - first).named(f"lead{index}")
        label = ir.maximum(label, index * ir.positive(lead - best)).named("label")
        second = ir.maximum(second, ir.minimum(best, lead)).named("second")
        best = ir.maximum(best, lead).named("best")
        margin = best - second
        digest = _digested(digest, lead).named("digest")

    # Limiting the margin first keeps its product with the gain small.
    certain = -(-255 * decision.divisor // decision.gain)
    limited = ir.minimum(abs(margin), certain) * decision.gain // decision.divisor
    confidence = ir.minimum(limited, 255).named("confidence")
    digest = (digest % DIGEST_MODULUS).named("digest")
    return program.draw(
        RESULT,
        "R = label, G = confidence, B and A = a digest of the scores",
        ir.join(label, confidence, digest // 256, digest % 256),
    )


def _digested(digest: Value, lead: Value) -> Value:
    """Takes a remainder only where the sum would grow too large for the next one."""
    if DIGEST_FACTOR * digest.range.magnitude + lead.range.magnitude > _LARGEST_DIVIDEND:
        digest = digest % DIGEST_MODULUS
    return DIGEST_FACTOR * digest + lead


def lower_overlay(program: Program, result: Surface, classes: Sequence[str]) -> None:
    colour = ir.fetch(Tap(program.image)).named("colour")
    decided = ir.fetch(Tap(result)).named("decided")
    strip = program.atlas.place(palette(classes), "palette")
    paint = strip.read(decided.pick(0)).named("paint", "A is 0 for a background class.")
    tint = (paint.pick(3) * (LEAST_TINT + decided.pick(1) // TINT_PER_CONFIDENCE)).named("tint")
    mixed = ((colour * (255 - tint) + paint.pick(0, 1, 2) * tint) // 255).named("mixed")
    purpose = "the image, tinted by each pixel's class"
    program.draw(OVERLAY, purpose, ir.join(ir.minimum(mixed, 255), 255), routine=OVERLAY)


def lower_plain_overlay(program: Program) -> None:
    opaque = ir.join(ir.fetch(Tap(program.image)), 255)
    program.draw(OVERLAY, "the image as it is", opaque, routine=OVERLAY)
