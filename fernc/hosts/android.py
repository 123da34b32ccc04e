"""The bundle's `android/` folder: a Gradle library module, and any sample app inside it."""

import json
from pathlib import PurePosixPath
from textwrap import indent

from fernc.hosts import portable
from fernc.hosts.host_model import HostModel, player_sources

_PLAYER_PACKAGE = b"package fernc.player;"


def files(model: HostModel) -> dict[str, bytes]:
    # Each model has its own package and asset, so that one app can hold several. The suffix keeps
    # the package clear of keywords.
    identifier = "_".join([*model.words, "model"])
    package, asset = f"fernc.{identifier}", f"fernc/{identifier}.fernc"
    sources = f"src/main/java/fernc/{identifier}"

    def render(template: str, **values: object) -> bytes:
        return model.render(f"android/{template}", package=package, **values)

    stub = render(f"stubs/{model.base}.java", asset=asset, literal=_literal)
    java = {
        f"{model.type_name}.java": stub,
        **_player_classes(model, package),
        **{
            f"{name}.java": render(f"{name}.java", members=indent(members, "    "))
            for name, members in _printed_classes(model).items()
        },
    }
    library = {
        "build.gradle": render("build.gradle", sample=False),
        "src/main/AndroidManifest.xml": render("AndroidManifest.xml", sample=False),
        f"src/main/assets/{asset}": model.pack(["rgb", "bgr", "external"]),
        **{f"{sources}/{name}": source for name, source in java.items()},
    }
    if model.descriptor:
        # It has nothing to show until an app gives it keypoints.
        return library
    return library | {
        "sample/build.gradle": render("build.gradle", sample=True),
        "sample/src/main/AndroidManifest.xml": render("AndroidManifest.xml", sample=True),
        f"sample/{sources}/sample/CameraActivity.java": render("CameraActivity.java"),
    }


def _player_classes(model: HostModel, package: str) -> dict[str, bytes]:
    """Those that every model has, and those in the folder named after this one's base class."""
    heading = f"// {model.notice}\npackage {package};".encode()
    return {
        PurePosixPath(path).name: source.replace(_PLAYER_PACKAGE, heading)
        for path, source in player_sources("android").items()
        if PurePosixPath(path).parent.name in ("", model.base.lower())
    }


def _printed_classes(model: HostModel) -> dict[str, str]:
    """The members of each class that is printed from the reference."""
    classes = {}
    if model.base == "Detector":
        classes["Fit"] = model.detection_source(portable.JAVA)
    if not model.gives_labels:
        classes["KeypointLists"] = model.keypoint_source(portable.JAVA)
    return classes


def _literal(text: str) -> str:
    """JSON's ASCII form is Java's too: it never writes a quote or a line end as `\\uXXXX`."""
    return json.dumps(text)
