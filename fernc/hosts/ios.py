"""The bundle's `ios/` folder: a Swift package."""

import re

from fernc.hosts.host_model import HostModel
from fernc.hosts.names import pascal
from fernc.hosts.printer import C

# As a case, Swift would take each of these for a member that every enum has.
_SWIFT_MEMBERS = {"Self", "Init", "RawValue", "HashValue"}


def files(model: HostModel) -> dict[str, bytes]:
    prefix = "_".join(model.words)
    names = {
        "Fernc": model.type_name,
        "fernc_": f"{prefix}_",
        "FERNC_": f"{prefix.upper()}_",
        "fernc.h": f"{prefix}.h",
    }

    def renamed(text: str) -> str:
        """C and Objective-C have one namespace, so each model's player takes the model's name."""
        return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], text)

    cases = [_enum_case(words) for words in model.class_words]
    package = {
        **{path: renamed(text.decode()).encode() for path, text in model.sources("ios").items()},
        **model.rendered("ios", C, prefix=prefix, c_string=_c_string, cases=cases),
        "Sources/FerncKit/model.fernc": model.pack("ios"),
    }
    return {renamed(path): data for path, data in package.items()}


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
