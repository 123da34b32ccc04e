"""The compiler from end to end: a model is lowered, and each pass of the schedule runs in turn."""

from collections.abc import Callable, Sequence

from fernc.compiler.lowering.decision import lower_overlay, lower_plain_overlay, lower_smoothing
from fernc.compiler.lowering.matte import lower_matte
from fernc.compiler.profiles import Profile
from fernc.compiler.program import Program
from fernc.compiler.schedule.atlas import place_tables
from fernc.compiler.schedule.cutting import cut_steps
from fernc.compiler.schedule.fences import insert_fences
from fernc.compiler.schedule.fusion import fuse_steps
from fernc.compiler.schedule.layers import stack_layers
from fernc.compiler.schedule.packing import pack_bytes
from fernc.compiler.schedule.plan import Plan
from fernc.compiler.schedule.repeats import find_repeats
from fernc.compiler.schedule.routes import route_votes
from fernc.compiler.schedule.storage import assign_textures
from fernc.compiler.schedule.unread import drop_unread
from fernc.model.base import working_size_of
from fernc.model.decision import least_confidence
from fernc.model.kinds import IntegerModel, kind_of, module_for

PASSES: tuple[Callable[[Plan], None], ...] = (
    route_votes,
    drop_unread,
    # Layers come first, since fusing and cutting count the textures that a step reads.
    stack_layers,
    fuse_steps,
    cut_steps,
    # From here on, a step is one draw of at most four bytes a cell.
    pack_bytes,
    drop_unread,
    place_tables,
    assign_textures,
    find_repeats,
    # A fence is a note on a statement, so nothing may rewrite statements after it.
    insert_fences,
)


def lower(model: IntegerModel, classes: Sequence[str]) -> Program:
    """Each form's module has a `lower(program, model)`, which returns the result's field."""
    program = Program()
    result = module_for(model, "fernc.compiler.lowering").lower(program, model)
    if kind_of(model).gives_labels:
        least = least_confidence(model)
        lower_smoothing(program, result, least)
        lower_matte(program, result, len(classes), least, working_size_of(model))
        lower_overlay(program, result, classes)
    else:
        lower_plain_overlay(program)
    return program


def schedule(program: Program, profile: Profile) -> Plan:
    plan = Plan(program, profile)
    for run in PASSES:
        run(plan)
    return plan
