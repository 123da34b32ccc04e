"""Every form of model, as users hold it and as it is compiled.

A form has a module of one name in each of `fernc.model`, `fernc.reference` and `fernc.compiler`.
"""

import importlib
from typing import Any, get_args

from fernc.model.base import Model as Model
from fernc.model.boosted import BoostedModel, IntegerBoostedModel
from fernc.model.descriptor import DescriptorModel, IntegerDescriptorModel
from fernc.model.keypoints import IntegerKeypointModel, KeypointModel
from fernc.model.paper import IntegerPaperModel, TextureModel

FORMS: tuple[type[Model], ...] = (BoostedModel, TextureModel, KeypointModel, DescriptorModel)
IntegerModel = (
    IntegerBoostedModel | IntegerPaperModel | IntegerKeypointModel | IntegerDescriptorModel
)


def module_for(model: Model | IntegerModel, package: str) -> Any:
    """The form's module in `package`. Importing only that one keeps start-up short."""
    form = next(each for each in (*FORMS, *get_args(IntegerModel)) if isinstance(model, each))
    return importlib.import_module(f"{package}.{form.__module__.rpartition('.')[2]}")


def gives_labels(model: IntegerModel) -> bool:
    """Whether the result has a label for each pixel. Otherwise it is a list."""
    return isinstance(model, IntegerBoostedModel | IntegerPaperModel)
