"""What a model computes, whether it is given as an object, a model file or a bundle."""

from dataclasses import dataclass
from pathlib import Path

from fernc.base.files import PathName
from fernc.cpu import models
from fernc.model.file import SHIPPED, as_model
from fernc.model.integer_file import read_integer_model
from fernc.model.kinds import IntegerModel, Model
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import MANIFEST_FILE


def is_bundle(path: PathName) -> bool:
    """A folder is taken for one, unless it only shares its name with a shipped model."""
    return Path(path).is_dir() and (str(path) not in SHIPPED or Path(path, MANIFEST_FILE).exists())


@dataclass(frozen=True)
class OpenModel:
    """`place` is for messages: its path, or its name if it has no file."""

    place: str
    name: str
    kind: str
    classes: list[str]
    integer: IntegerModel

    @property
    def title(self) -> str:
        return self.name if self.place == self.name else f"{self.place} (the model {self.name})"


def open_model(model: Model | PathName) -> OpenModel:
    if not isinstance(model, Model) and is_bundle(model):
        bundle = Bundle.open(model)
        info = bundle.manifest.model
        return OpenModel(str(model), info.name, info.kind, info.classes, read_integer_model(bundle))
    loaded = as_model(model)
    place = model.name if isinstance(model, Model) else str(model)
    return OpenModel(
        place, loaded.name, loaded.KIND, list(loaded.classes), models.quantise(loaded)[0]
    )


def integer_model_of(model: Model | PathName) -> tuple[IntegerModel, list[str]]:
    """With its classes."""
    opened = open_model(model)
    return opened.integer, opened.classes
