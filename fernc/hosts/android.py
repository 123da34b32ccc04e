"""The bundle's `android/` folder: a Gradle library module, with a sample app inside it."""

import json
from pathlib import PurePosixPath
from textwrap import indent

from fernc.hosts import portable
from fernc.hosts.host_model import HostModel, player_sources

_PLAYER_PACKAGE = b"package fernc.player;"
_DETECTOR_FOLDER = "detector/"


def files(model: HostModel) -> dict[str, bytes]:
    # Each model has its own package and asset, so that one app can hold several. The suffix keeps
    # the package clear of keywords.
    identifier = "_".join([*model.words, "model"])
    package, asset = f"fernc.{identifier}", f"fernc/{identifier}.fernc"
    sources = f"src/main/java/fernc/{identifier}"

    def render(template: str, **values: object) -> bytes:
        return model.render(f"android/{template}", package=package, **values)

    heading = f"// {model.notice}\npackage {package};".encode()
    java = {
        PurePosixPath(path).name: source.replace(_PLAYER_PACKAGE, heading)
        for path, source in player_sources("android").items()
        if model.views or not path.startswith(_DETECTOR_FOLDER)
    }
    if model.views:
        java["Fit.java"] = render(
            "Fit.java", members=indent(model.detection_source(portable.JAVA), "    ")
        )
    return {
        "build.gradle": render("build.gradle", sample=False),
        "src/main/AndroidManifest.xml": render("AndroidManifest.xml", sample=False),
        f"src/main/assets/{asset}": model.pack(["rgb", "bgr", "external"]),
        f"{sources}/{model.type_name}.java": render("Model.java", asset=asset, literal=_literal),
        **{f"{sources}/{name}": source for name, source in java.items()},
        "sample/build.gradle": render("build.gradle", sample=True),
        "sample/src/main/AndroidManifest.xml": render("AndroidManifest.xml", sample=True),
        f"sample/{sources}/sample/CameraActivity.java": render("CameraActivity.java"),
    }


def _literal(text: str) -> str:
    """JSON's ASCII form is Java's too: it never writes a quote or a line end as `\\uXXXX`."""
    return json.dumps(text)
