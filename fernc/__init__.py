"""Train ferns, compile them to GLSL ES 2.0, and prove the shaders exact.

Names are imported on first use, so that `fernc --help` does not wait for numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

from fernc.base.errors import FerncError as FerncError
from fernc.version import __version__ as __version__

if TYPE_CHECKING:
    from fernc.bundles.build import compile as compile
    from fernc.conformance.compare import compare as compare
    from fernc.conformance.demo import demo as demo
    from fernc.conformance.goldens import record as record
    from fernc.conformance.timing import record_timing as record_timing
    from fernc.conformance.verify import verify as verify
    from fernc.cpu.fitter import Detection as Detection
    from fernc.cpu.fitter import Loss as Loss
    from fernc.inference.descriptor import Descriptor as Descriptor
    from fernc.inference.detector import Detector as Detector
    from fernc.inference.segmenter import Segmenter as Segmenter
    from fernc.jobs.batch import run as run
    from fernc.jobs.measure import bench as bench
    from fernc.jobs.measure import inspect as inspect
    from fernc.model.file import load_model as load_model
    from fernc.model.file import save_model as save_model
    from fernc.model.paper import TextureModel as TextureModel
    from fernc.scoring.descriptors import evaluate_descriptor as evaluate_descriptor
    from fernc.scoring.labels import evaluate as evaluate
    from fernc.scoring.targets import evaluate_targets as evaluate_targets
    from fernc.scoring.verdict import score as score
    from fernc.serving.bundle import serve as serve
    from fernc.serving.server import serve_files as serve_files
    from fernc.train.descriptor.trainer import train_descriptor as train_descriptor
    from fernc.train.targets.trainer import train_target as train_target
    from fernc.train.texture import train_texture as train_texture
    from fernc.train.texture import update_texture as update_texture

_HOMES = {
    "Descriptor": "inference.descriptor",
    "Detection": "cpu.fitter",
    "Detector": "inference.detector",
    "Loss": "cpu.fitter",
    "Segmenter": "inference.segmenter",
    "TextureModel": "model.paper",
    "bench": "jobs.measure",
    "compare": "conformance.compare",
    "compile": "bundles.build",
    "demo": "conformance.demo",
    "evaluate": "scoring.labels",
    "evaluate_descriptor": "scoring.descriptors",
    "evaluate_targets": "scoring.targets",
    "inspect": "jobs.measure",
    "load_model": "model.file",
    "record": "conformance.goldens",
    "record_timing": "conformance.timing",
    "run": "jobs.batch",
    "save_model": "model.file",
    "score": "scoring.verdict",
    "serve": "serving.bundle",
    "serve_files": "serving.server",
    "train_descriptor": "train.descriptor.trainer",
    "train_target": "train.targets.trainer",
    "train_texture": "train.texture",
    "update_texture": "train.texture",
    "verify": "conformance.verify",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'fernc' has no attribute {name!r}")
        return getattr(importlib.import_module(f"fernc.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*_HOMES, "FerncError", "__version__"]
