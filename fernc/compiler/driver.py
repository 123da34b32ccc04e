"""The compiler from end to end: lower and schedule, drop what nothing reads, add the overlay."""

from collections.abc import Sequence

from fernc.compiler.decision import lower_overlay, lower_plain_overlay
from fernc.compiler.profiles import Profile
from fernc.compiler.program import Program
from fernc.model.kinds import IntegerModel, gives_labels, module_for


def lower(model: IntegerModel, classes: Sequence[str], profile: Profile) -> Program:
    """Each form's module has a `lower(program, model)`, which returns the result's surface."""
    program = Program(profile)
    result = module_for(model, "fernc.compiler").lower(program, model)
    program.drop_unread_passes()
    if gives_labels(model):
        lower_overlay(program, result, classes)
    else:
        lower_plain_overlay(program)
    return program
