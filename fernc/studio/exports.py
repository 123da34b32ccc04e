"""A learned model as a bundle: to run in the page, or to download with the lines that use it."""

import io
import shlex
import zipfile
from functools import lru_cache

from fernc.base.templates import render
from fernc.bundles.build import compiled_files
from fernc.compiler.profiles import MOBILE
from fernc.hosts.names import model_words, pascal, type_words
from fernc.hosts.platforms import PLATFORMS, platforms_named
from fernc.model.file import encode_model
from fernc.model.kinds import Model, kind_of
from fernc_runtime.manifest import Kind

_MODEL_FILE = "model.json"


@lru_cache(4)
def bundle_of(model: Model, platform: str) -> dict[str, bytes]:
    return compiled_files(model, MOBILE, platforms_named(platform))[0]


def folder_name(model: Model) -> str:
    return "-".join(model_words(model.name))


def archive(model: Model, platform: str) -> bytes:
    """One folder: the bundle, and in it the model file that it was compiled from."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in (bundle_of(model, platform) | {_MODEL_FILE: encode_model(model)}).items():
            zipped.writestr(f"{folder_name(model)}/{name}", data)
    return buffer.getvalue()


@lru_cache(4)
def usage(model: Model) -> dict[str, str]:
    """For each platform, the lines of code that use the model."""
    words = type_words(model.name)
    values = {
        "folder": folder_name(model),
        "package": "_".join(words),
        "type_name": pascal(words),
        "finds_targets": kind_of(model) is Kind.KEYPOINT,
    }
    return {platform: render(f"studio/{platform}.jinja", **values) for platform in PLATFORMS}


def commands(model: Model, training: list[str]) -> dict[str, str]:
    """For each platform, the command lines that make the same bundle, from inside the folder."""
    bundle = f"build/{folder_name(model)}"
    file = f"{bundle}.json"
    naming = [] if model.name == folder_name(model) else [f"--name={model.name}"]
    train = shlex.join(["fernc", *training, "-o", file, *naming])
    lines = f"{train}\nfernc compile {file} -o {bundle} --target"
    return {platform: f"{lines} {platform}\nfernc verify {bundle}" for platform in PLATFORMS}
