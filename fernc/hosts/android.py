"""The bundle's `android/` folder: a Gradle library module, and a sample app inside it."""

import json

from fernc.hosts.host_model import HostModel
from fernc.hosts.printer import JAVA
from fernc.hosts.routines import pack_files

_PLAYER_PACKAGE = b"package fernc.player;"


def files(model: HostModel) -> dict[str, bytes]:
    # Each model has its own package and asset, so that one app can hold several.
    identifier = "_".join(model.words)
    package = f"fernc.{identifier}"
    asset = pack_files("android", model.name)["android"].partition("/assets/")[2]
    heading = f"// {model.notice}\npackage {package};".encode()

    def placed(path: str) -> str:
        """Java goes in its package's folder, within the library's module or the sample's."""
        if not path.endswith(".java"):
            return path
        module = "sample/" if path.startswith("sample/") else ""
        name = f"{model.type_name}.java" if path == "Model.java" else path
        return f"{module}src/main/java/fernc/{identifier}/{name}"

    rendered = model.rendered(
        "android", JAVA, package=package, asset=asset, literal=_literal, sample=False
    )
    return {
        **{
            placed(path): source.replace(_PLAYER_PACKAGE, heading)
            for path, source in model.sources("android").items()
        },
        **{placed(path): text for path, text in rendered.items()},
    }


def _literal(text: str) -> str:
    """JSON's ASCII form is Java's too: it never writes a quote or a line end as `\\uXXXX`."""
    return json.dumps(text)
