"""What each target's writer is given."""

from collections.abc import Iterable, Mapping

from fernc.compiler.emit import NOTICE, shader_header
from fernc.compiler.templates import render, shipped
from fernc.hosts.names import class_words, model_words, pascal
from fernc.hosts.pack import pack
from fernc.hosts.portable import Language, printed
from fernc.hosts.routines import host_routines
from fernc.reference import detection, keypoint_lists
from fernc_runtime.manifest import Manifest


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
        self.gives_labels = manifest.model.gives_labels
        # The class that the model's own extends.
        self.base = "Detector" if self.views else "Describer" if self.descriptor else "Player"
        self.words = model_words(self.name)
        self.class_words = class_words(self.classes)
        self.type_name = f"{pascal(self.words)}Model"
        self.notice = NOTICE

    def pack(self, imports: Iterable[str]) -> bytes:
        """With the routines for these of `routines.IMPORTS`."""
        header = shader_header(self._manifest.model, self._manifest.profile)
        return pack(
            self._manifest, self._files, host_routines(imports, header, smooths=self.gives_labels)
        )

    def detection_source(self, language: Language) -> str:
        """`reference.detection`, printed for a host."""
        return printed(detection, language)

    def keypoint_source(self, language: Language) -> str:
        """`reference.keypoint_lists`, printed for a host."""
        return printed(keypoint_lists, language)

    def render(self, template: str, **values: object) -> bytes:
        return render(f"hosts/{template}.jinja", model=self, **values).encode()


def player_sources(folder: str) -> dict[str, bytes]:
    """Every file under a folder of `targets/`, by its path within that folder."""
    root = shipped("targets") / folder
    paths = sorted(path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
