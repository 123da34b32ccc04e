"""The bundle's `ios/` folder: a Swift package, with a player for Metal and one for OpenGL ES.

Both are made of `targets/ios/Sources`, under their own names, with `metal/` or `gl/` laid over it.
So neither product depends on the other, and an app may link both.
"""

import re

from fernc.hosts.host_model import HostModel
from fernc.hosts.names import pascal
from fernc.hosts.printer import C

# As a case, Swift would take each of these for a member that every enum has.
_SWIFT_MEMBERS = {"Self", "Init", "RawValue", "HashValue"}


def files(model: HostModel) -> dict[str, bytes]:
    gl = _player(model, "gl", model.words)
    metal_words = [*model.words, "metal"]
    metal = {
        # One target, whose C headers are its own affair.
        re.sub("^Sources/FerncCore/(include/)?", "Sources/FerncKit/", path): data
        for path, data in _player(model, "metal", metal_words).items()
        if path.startswith("Sources/")
    }
    return {
        _renamed(path, words): data
        for words, player in ((model.words, gl), (metal_words, metal))
        for path, data in player.items()
    }


def _player(model: HostModel, renderer: str, words: list[str]) -> dict[str, bytes]:
    """The shared files with a renderer's own. Their paths are yet to be renamed."""
    written = {
        path.removeprefix(f"{renderer}/"): _renamed(text.decode(), words).encode()
        for path, text in model.sources("ios").items()
        if path.startswith(("Sources/", f"{renderer}/"))
    }
    return written | model.rendered(
        "ios",
        C,
        metal=renderer == "metal",
        type_name=pascal(words),
        prefix="_".join(words),
        c_string=_c_string,
        cases=[_enum_case(each) for each in model.class_words],
    )


def _renamed(text: str, words: list[str]) -> str:
    """C and Objective-C have one namespace, so each player takes its model's name."""
    prefix = "_".join(words)
    names = {
        "Fernc": pascal(words),
        "fernc_": f"{prefix}_",
        "FERNC_": f"{prefix.upper()}_",
        "fernc.h": f"{prefix}.h",
    }
    return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], text)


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
