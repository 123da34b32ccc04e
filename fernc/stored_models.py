"""What a model computes, whether it is given as an object, a model file or a bundle."""

from pathlib import Path

from fernc.errors import FerncError
from fernc.files import PathName
from fernc.model.file import SHIPPED, as_model
from fernc.model.integer_file import read_integer_model
from fernc.model.kinds import IntegerModel, Model, gives_labels
from fernc.reference import models
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import MANIFEST_FILE


def is_bundle(path: PathName) -> bool:
    """A folder is taken for one, unless it only shares its name with a shipped model."""
    return Path(path).is_dir() and (str(path) not in SHIPPED or Path(path, MANIFEST_FILE).exists())


def integer_model_of(model: Model | PathName) -> tuple[IntegerModel, list[str]]:
    """With its classes."""
    if not isinstance(model, Model) and is_bundle(model):
        bundle = Bundle.open(model)
        return read_integer_model(bundle), bundle.manifest.model.classes
    loaded = as_model(model)
    return models.quantise(loaded)[0], list(loaded.classes)


def labelling_model_of(model: Model | PathName) -> tuple[IntegerModel, list[str]]:
    integer_model, classes = integer_model_of(model)
    if not gives_labels(integer_model):
        raise FerncError(
            f"{model.name if isinstance(model, Model) else model}: is not a texture model",
            "`fernc eval` (in Python, `evaluate_targets` or `evaluate_descriptor`) scores it",
        )
    return integer_model, classes
