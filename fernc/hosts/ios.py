"""The bundle's `ios/` folder: a Swift package."""

import re

from fernc.hosts import portable
from fernc.hosts.host_model import HostModel, player_sources
from fernc.hosts.names import pascal
from fernc.model import yuv

# As a case, Swift would take each of these for a member that every enum has.
_SWIFT_MEMBERS = {"Self", "Init", "RawValue", "HashValue"}
# A source with one of these in its name ships only with a model whose class extends it.
_EXTENSIONS = {"detector", "describer"}


def files(model: HostModel) -> dict[str, bytes]:
    name, prefix = model.type_name, "_".join([*model.words, "model"])
    core, kit = f"Sources/{name}Core", f"Sources/{name}Kit"
    templates = {
        "Package.swift": "Package.swift",
        f"{core}/include/{prefix}.h": "constants.h",
        f"{kit}/include/{name}.h": "Model.h",
        f"{kit}/{name}.m": "Model.m",
    }
    values: dict[str, object] = {
        "prefix": prefix,
        "c_string": _c_string,
        "cases": [_enum_case(words) for words in model.class_words],
    }
    if model.base != "Describer":
        for sample in ("CameraViewController.h", "CameraViewController.m"):
            templates[f"Sample/{name}{sample}"] = sample
    if model.base != "Player":
        templates[f"{core}/keypoint_lists.h"] = "keypoint_lists.h"
        values["keypoint_lists"] = model.keypoint_source(portable.C)
    if model.base == "Detector":
        templates |= {f"{core}/fit.h": "fit.h", f"{core}/views.h": "views.h"}
        values["fit"] = model.detection_source(portable.C)
    left_out = _EXTENSIONS - {model.base.lower()}

    def renamed(text: str) -> str:
        """C and Objective-C have one namespace, so each model's player takes the model's name."""
        names = {
            "Fernc": name,
            "fernc_": f"{prefix}_",
            "FERNC_": f"{prefix.upper()}_",
            "fernc.h": f"{prefix}.h",
        }
        return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], text)

    return {
        **{
            renamed(path): renamed(source.decode()).encode()
            for path, source in player_sources("ios").items()
            if not any(extension in path.lower() for extension in left_out)
        },
        **{path: model.render(f"ios/{template}", **values) for path, template in templates.items()},
        f"{kit}/model.fernc": model.pack(["rgb", "bgr", *yuv.CONVERSIONS]),
    }


def _enum_case(words: list[str]) -> str:
    case = pascal(words)
    return f"{case}_" if case in _SWIFT_MEMBERS else case


def _c_string(text: str) -> str:
    """An octal escape ends after three digits. `?` is escaped since it could start a trigraph."""
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}"
        for byte in text.encode()
    )
    return '"' + "".join(characters) + '"'
