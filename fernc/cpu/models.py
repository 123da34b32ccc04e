"""The kernels for every form of model. They, and so numba, are imported when first needed."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fernc.model.kinds import IntegerModel, Model, kind_of, module_for
from fernc_runtime.bundle import Pixels


class Kernels(Protocol):
    """A form's module. A bundle's further routines are functions like `evaluate`, of their name."""

    def evaluate(self, model: Any, image: Pixels, **tables: Pixels) -> Pixels: ...

    def reached_leaves(self, model: Any, image: Pixels) -> NDArray[np.bool_]:
        """For every leaf of every fern in turn, whether the image reaches it."""


def kernels_for(model: IntegerModel) -> Kernels:
    module: Kernels = module_for(model, "fernc.cpu")
    return module


def quantise(model: Model, *, accept_loss: bool = True) -> tuple[IntegerModel, float]:
    """The integer model, and the share of a photograph's labels that it leaves unchanged."""
    if (exact := model.as_integers()) is not None:
        return exact, 1.0
    # Only a form of decimals has this function, which tries its quantisations on a photograph.
    chosen: tuple[IntegerModel, float] = module_for(model, "fernc.cpu").quantise(model, accept_loss)
    return chosen


def evaluate(model: IntegerModel, image: Pixels, **tables: Pixels) -> Pixels:
    """The result texture, with any tables that the app has filled."""
    return kernels_for(model).evaluate(model, image, **tables)


def routine_output(model: IntegerModel, routine: str, image: Pixels) -> Pixels:
    """What a routine beyond the frame and the overlay writes."""
    texture: Pixels = getattr(kernels_for(model), routine)(model, image)
    return texture


def overlay(model: IntegerModel, image: Pixels, result: Pixels, classes: Sequence[str]) -> Pixels:
    """The overlay texture. Where the result is a list, it is the image, for the app to draw on."""
    if kind_of(model).gives_labels:
        from fernc.cpu import decision

        return decision.overlay(image, result, classes)
    return np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
