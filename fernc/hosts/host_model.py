"""A model as the targets' writers see it, and the one rule for which files its hosts hold.

`targets/TARGET/` is copied and `templates/hosts/TARGET/` is rendered. In both, `parts/PART/` is
laid over the rest for a model that has that part, and a name that starts with an underscore is
only for other templates to use. So a new base class is a row of `_PARTS` and some new folders.
"""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from fernc.base.templates import render, shipped
from fernc.compiler.emit import NOTICE, shader_header
from fernc.hosts.languages import Language
from fernc.hosts.names import class_words, model_words, pascal
from fernc.hosts.pack import pack
from fernc.hosts.portable import printed
from fernc.hosts.routines import host_routines
from fernc_runtime.manifest import Manifest

# By the class that a model's own extends.
_PARTS = {
    "Player": ("labeller", "sample"),
    "Detector": ("detector", "keypoints", "sample"),
    # No sample app, since it has nothing to show until an app gives it keypoints.
    "Describer": ("describer", "keypoints"),
}


class HostModel:
    """Templates get it as `model`. `name` and `classes` are users' text; the words are ASCII."""

    def __init__(self, manifest: Manifest, files: Mapping[str, bytes]) -> None:
        self._manifest = manifest
        self._files = files
        self.name = manifest.model.name
        self.classes = manifest.model.classes
        # Empty unless the model finds targets, which `classes` then names.
        self.views = manifest.model.views
        # None unless the model describes keypoints. It then has no classes.
        self.descriptor = manifest.model.descriptor
        self.gives_labels = manifest.model.kind.gives_labels
        self.base = "Detector" if self.views else "Describer" if self.descriptor else "Player"
        # The suffix keeps every name that is made of them clear of keywords.
        self.words = [*model_words(self.name), "model"]
        self.type_name = pascal(self.words)
        self.class_words = class_words(self.classes)
        self.class_constants = ["_".join(words).upper() for words in self.class_words]
        self.notice = NOTICE

    def pack(self, platform: str) -> bytes:
        header = shader_header(self._manifest.model, self._manifest.profile)
        return pack(self._manifest, self._files, host_routines(platform, header))

    def sources(self, target: str) -> dict[str, bytes]:
        """The target's handwritten files."""
        chosen = self._chosen(shipped("targets") / target)
        return {name: path.read_bytes() for name, path in chosen.items()}

    def rendered(self, target: str, language: Language, **values: object) -> dict[str, bytes]:
        """The target's templates. In them, `printed(NAME)` is a module of `fernc.portable`."""
        root = shipped("templates")
        values |= {
            "model": self,
            "printed": lambda name: printed(import_module(f"fernc.portable.{name}"), language),
        }
        files = {}
        for name, path in self._chosen(root / "hosts" / target).items():
            text = render(path.relative_to(root).as_posix(), **values)
            files[name.removesuffix(".jinja")] = text.encode()
        return files

    def _chosen(self, root: Path) -> dict[str, Path]:
        folders = [root, *(root / "parts" / part for part in _PARTS[self.base])]
        # Hidden files are the desktop's or an editor's.
        found = {
            path.relative_to(folder).as_posix(): path
            for folder in folders
            for path in sorted(folder.rglob("[!._]*"))
            if path.is_file()
        }
        return {name: path for name, path in found.items() if not name.startswith("parts/")}
