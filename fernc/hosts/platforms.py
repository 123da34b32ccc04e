"""The platforms that a bundle can hold a host for."""

from collections.abc import Callable, Collection, Iterable, Mapping

from fernc.base.errors import check_choice
from fernc.compiler.printing.languages import GLSL, SHADING_LANGUAGES, ShadingLanguage
from fernc.hosts import android, ios, web
from fernc.hosts.host_model import HostModel
from fernc.hosts.routines import PLAYERS, pack_files
from fernc_runtime.manifest import Manifest

# Each writes all of a platform's files but its packs.
PLATFORMS: dict[str, Callable[[HostModel], dict[str, bytes]]] = {
    "web": web.files,
    "android": android.files,
    "ios": ios.files,
}


def platforms_named(names: Iterable[str] | str | None) -> list[str]:
    """All of them, unless some are named."""
    chosen = (
        list(PLATFORMS) if names is None else [names] if isinstance(names, str) else list(names)
    )
    for name in chosen:
        check_choice("target", name, PLATFORMS)
    return chosen


def languages_of(platforms: Collection[str]) -> list[ShadingLanguage]:
    """Every bundle has GLSL, and the other languages only if one of its players does."""
    used = {GLSL, *(each.language for each in PLAYERS.values() if each.platform in platforms)}
    return [language for language in SHADING_LANGUAGES if language in used]


def host_files(
    platforms: Iterable[str], manifest: Manifest, files: Mapping[str, bytes]
) -> dict[str, bytes]:
    model = HostModel(manifest, files)
    made: dict[str, bytes] = {}
    for platform in platforms:
        made |= {f"{platform}/{name}": data for name, data in PLATFORMS[platform](model).items()}
        made |= {file: model.pack(name) for name, file in pack_files(platform, model.name).items()}
    return made
