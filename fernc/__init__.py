"""Train ferns, compile them to GLSL ES 2.0, and prove the shaders exact.

Names are imported on first use, so that `fernc --help` does not wait for numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

from fernc.errors import FerncError as FerncError
from fernc.version import __version__ as __version__

if TYPE_CHECKING:
    from fernc.batch import run as run
    from fernc.build import compile as compile
    from fernc.conformance.compare import compare as compare
    from fernc.conformance.goldens import record as record
    from fernc.conformance.timing import record_timing as record_timing
    from fernc.conformance.verify import verify as verify
    from fernc.descriptor import Descriptor as Descriptor
    from fernc.descriptor_evaluation import evaluate_descriptor as evaluate_descriptor
    from fernc.descriptor_training import train_descriptor as train_descriptor
    from fernc.detector import Detector as Detector
    from fernc.evaluation import evaluate as evaluate
    from fernc.example import demo as demo
    from fernc.measure import bench as bench
    from fernc.measure import inspect as inspect
    from fernc.model.file import load_model as load_model
    from fernc.model.file import save_model as save_model
    from fernc.model.texture import TextureModel as TextureModel
    from fernc.segmenter import Segmenter as Segmenter
    from fernc.target_evaluation import evaluate_targets as evaluate_targets
    from fernc.target_training import train_target as train_target
    from fernc.training import train_texture as train_texture
    from fernc.training import update_texture as update_texture

_HOMES = {
    "Descriptor": "descriptor",
    "Detector": "detector",
    "Segmenter": "segmenter",
    "TextureModel": "model.texture",
    "bench": "measure",
    "compare": "conformance.compare",
    "compile": "build",
    "demo": "example",
    "evaluate": "evaluation",
    "evaluate_descriptor": "descriptor_evaluation",
    "evaluate_targets": "target_evaluation",
    "inspect": "measure",
    "load_model": "model.file",
    "record": "conformance.goldens",
    "record_timing": "conformance.timing",
    "run": "batch",
    "save_model": "model.file",
    "train_descriptor": "descriptor_training",
    "train_target": "target_training",
    "train_texture": "training",
    "update_texture": "training",
    "verify": "conformance.verify",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'fernc' has no attribute {name!r}")
        return getattr(importlib.import_module(f"fernc.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*_HOMES, "FerncError", "__version__"]
