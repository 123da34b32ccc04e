"""What every form of model offers."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from fernc.model.document import Document
from fernc_runtime.manifest import Kind

HEADER_KEYS = ("$schema", "format", "version", "kind", "name", "classes")


class Model(ABC):
    """A model as users hold it. Building one validates it."""

    # The file's `kind`, and a key that marks this form among those of one kind.
    KIND: ClassVar[Kind]
    MARK: ClassVar[str] = "kind"
    # Keys whose tables have millions of entries, which nobody reads, and so are compressed.
    PACKED: ClassVar[tuple[str, ...]] = ()

    name: str
    classes: tuple[str, ...]

    @classmethod
    @abstractmethod
    def read(cls, document: Document) -> "Model": ...

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The file's keys, after the header, that decide what the model computes."""

    def notes(self) -> dict[str, Any]:
        """The file's other keys."""
        return {}

    def facts(self) -> dict[str, Any]:
        """What a bundle's `ModelInfo` says beyond the header."""
        return {}
