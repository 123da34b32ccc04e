"""The reference as a back end."""

import sys

from fernc.model.integer_file import read_integer_model
from fernc.reference.kernels import thread_count
from fernc.reference.models import evaluate, overlay, routine_output
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import FRAME, IMAGE, OVERLAY, RESULT


class CpuPlayer:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.renderer = f"CPU reference, {thread_count()} threads"
        self.max_texture_size = sys.maxsize
        self._model = read_integer_model(bundle)
        self._textures: dict[str, Pixels] = {}
        self._written: dict[str, Pixels] = {}

    def upload(self, image: Pixels) -> None:
        self._textures[IMAGE] = image

    def write(self, table: str, texels: Pixels) -> None:
        self._written[table] = texels

    def run(self, routine: str = FRAME) -> None:
        image = self._textures[IMAGE]
        if routine == FRAME:
            self._textures[RESULT] = evaluate(self._model, image, **self._written)
        elif routine == OVERLAY:
            classes = self.bundle.manifest.model.classes
            self._textures[OVERLAY] = overlay(self._model, image, self._textures[RESULT], classes)
        else:
            self._textures[routine] = routine_output(self._model, routine, image)

    def read(self, texture: str = RESULT) -> Pixels:
        return self._textures[texture]

    def close(self) -> None:
        self._textures.clear()
