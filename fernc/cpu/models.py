"""The reference for every form of model."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fernc.cpu import decision
from fernc.model.kinds import IntegerModel, Model, gives_labels, module_for
from fernc_runtime.bundle import Pixels


class Reference(Protocol):
    """A form's module. A bundle's further routines are functions like `evaluate`, of their name."""

    def quantise(self, model: Any, accept_loss: bool) -> tuple[IntegerModel, float]: ...

    def evaluate(self, model: Any, image: Pixels, **tables: Pixels) -> Pixels: ...

    def reached_leaves(self, model: Any, image: Pixels) -> NDArray[np.bool_]:
        """For every leaf of every fern in turn, whether the image reaches it."""


def reference_for(model: Model | IntegerModel) -> Reference:
    module: Reference = module_for(model, "fernc.cpu")
    return module


def quantise(model: Model, *, accept_loss: bool = True) -> tuple[IntegerModel, float]:
    """The integer model, and the share of a photograph's labels that it leaves unchanged."""
    return reference_for(model).quantise(model, accept_loss)


def evaluate(model: IntegerModel, image: Pixels, **tables: Pixels) -> Pixels:
    """The result texture that every back end must give, with any tables that the app has filled."""
    return reference_for(model).evaluate(model, image, **tables)


def routine_output(model: IntegerModel, routine: str, image: Pixels) -> Pixels:
    """What a routine beyond the frame and the overlay writes."""
    texture: Pixels = getattr(reference_for(model), routine)(model, image)
    return texture


def overlay(model: IntegerModel, image: Pixels, result: Pixels, classes: Sequence[str]) -> Pixels:
    """The overlay texture. Where the result is a list, it is the image, for the app to draw on."""
    if gives_labels(model):
        return decision.overlay(image, result, classes)
    return np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
