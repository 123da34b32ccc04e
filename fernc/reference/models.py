"""The reference for every form of model."""

from collections.abc import Sequence

from fernc.model.kinds import IntegerModel, kind_of, module_for
from fernc.reference.decision import opaque, tinted
from fernc_runtime.bundle import Pixels


def evaluate(model: IntegerModel, image: Pixels, **tables: Pixels) -> Pixels:
    """The result texture that every back end must give, with any tables that the app has filled."""
    result: Pixels = module_for(model, "fernc.reference").evaluate(model, image, **tables)
    return result


def routine_output(model: IntegerModel, routine: str, image: Pixels) -> Pixels:
    """What a routine beyond the frame and the overlay writes."""
    texture: Pixels = getattr(module_for(model, "fernc.reference"), routine)(model, image)
    return texture


def overlay(model: IntegerModel, image: Pixels, result: Pixels, classes: Sequence[str]) -> Pixels:
    return tinted(image, result, classes) if kind_of(model).gives_labels else opaque(image)
