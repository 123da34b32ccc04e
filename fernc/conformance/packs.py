"""Proves that each host's pack holds the bundle's own shaders, tables, draws, goldens and data.

The pack is read here as a player reads it, by code that shares nothing with the writer.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec.structs import astuple

from fernc.base.errors import FerncError
from fernc.compiler.emit import GENERATOR, shader_header
from fernc.conformance.outcome import BUNDLE, Check
from fernc.hosts.pack import MAGIC, VERSION
from fernc.hosts.platforms import PLATFORMS
from fernc.hosts.routines import CHROMA, PLAYERS, SCREEN, SOURCE, host_routines, pack_files
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import HOST_DATA_FILE, Draw, GoldenFrame

Item = TypeVar("Item")
# A pack's contents, by what a message calls each.
Parts = dict[str, Any]


def pack_checks(bundle: Bundle) -> Iterator[Check]:
    """One for each platform in the bundle."""
    for platform in PLATFORMS:
        if any(name.startswith(f"{platform}/") for name in bundle.manifest.files):
            yield _check(bundle, platform)


def _check(bundle: Bundle, platform: str) -> Check:
    manifest, name = bundle.manifest, f"{platform} pack"
    packs = pack_files(platform, manifest.model.name)
    if manifest.generator == GENERATOR:
        faults = [_fault(bundle, file, player) for player, file in packs.items()]
        return Check(BUNDLE, name, "\n".join(filter(None, faults)))
    # Another version may have had fewer players.
    faults = [
        _missing_file(bundle, file, player)
        for player, file in packs.items()
        if file in manifest.files
    ] or ["it has no pack"]
    if any(faults):
        return Check(BUNDLE, name, "\n".join(filter(None, faults)))
    why = (
        f"{manifest.generator} wrote it, so only its shaders and tables were compared; "
        "run `fernc compile` on the bundle to have all of it checked"
    )
    return Check(BUNDLE, name, skipped=why)


def _missing_file(bundle: Bundle, file: str, player: str) -> str:
    """A pack of any version holds each of these as it is."""
    manifest, data = bundle.manifest, bundle.data(file)
    held = [
        *map(PLAYERS[player].language.file, manifest.shader_files),
        *(table.file for table in manifest.tables.values()),
    ]
    held += manifest.files.keys() & {HOST_DATA_FILE}
    missing = [name for name in held if bundle.data(name) not in data]
    return f"{file}: does not hold {missing[0]}" if missing else ""


def _fault(bundle: Bundle, file: str, player: str) -> str:
    if file not in bundle.manifest.files:
        return f"it has no pack at {file}"
    try:
        found = _read(bundle.data(file))
    except FerncError as error:
        return f"{file}: {error.message}"
    expected = _expected(bundle, player)
    wrong = [part for part in expected | found if found.get(part) != expected.get(part)]
    return f"{file}: differs from the bundle in {', '.join(wrong[:5])}" if wrong else ""


def _expected(bundle: Bundle, player: str) -> Parts:
    manifest, model = bundle.manifest, bundle.manifest.model
    own = host_routines(player, shader_header(model, manifest.profile))

    def shader(name: str) -> bytes:
        file = own.language.file(name)
        return own.shaders[file] if file in own.shaders else bundle.data(file)

    def draw(each: Draw) -> tuple[object, ...]:
        shading = each.name, shader(each.vertex), shader(each.fragment)
        when = list(map(astuple, each.when))
        return *shading, each.destination, each.layer, each.layers, list(each.inputs.items()), when

    def frame(each: GoldenFrame) -> tuple[object, ...]:
        numbers = each.width, each.height, zlib.adler32(bundle.data(each.result))
        return numbers, bundle.data(each.image)

    parts: Parts = {
        "the name": model.name,
        "the kind": model.kind,
        "the classes": model.classes,
        "the views": list(map(astuple, model.views)),
        "the descriptor": astuple(model.descriptor) if model.descriptor else (0, 0),
        "the host data": bundle.data(HOST_DATA_FILE) if HOST_DATA_FILE in manifest.files else b"",
        "the language": own.language.name,
        "the requirements": astuple(manifest.requires),
        "the parameters": [(name, each.most) for name, each in manifest.parameters.items()],
        "the outputs": list(manifest.outputs.items()),
        **{f"texture {name}": ((0,) * 8, b"") for name in (SOURCE, CHROMA, SCREEN)},
    }
    for name, texture in manifest.textures.items():
        sides = (number or 0 for side in texture.sides for number in astuple(side))
        parts[f"texture {name}"] = (*sides, texture.layers, texture.persists), b""
    for name, table in manifest.tables.items():
        parts[f"texture {name}"] = (
            (table.width, 0, 0, table.height, 0, 0, 1, 0),
            bundle.data(table.file),
        )
    for name, draws in (manifest.routines | own.routines).items():
        parts[f"routine {name}"] = list(map(draw, draws))
    for number, golden in enumerate(manifest.goldens, 1):
        values = [(golden.parameters.get(name, 0),) for name in manifest.parameters]
        parts[f"golden {number}"] = values, list(map(frame, golden.frames))
    return parts


def _read(data: bytes) -> Parts:
    reader = _Reader(data)
    if reader.take(len(MAGIC)) != MAGIC:
        raise FerncError("is not a pack")
    body = data[len(MAGIC) + 12 :]
    if reader.numbers(3) != (VERSION, len(body), zlib.adler32(body)):
        raise FerncError("its header has the wrong version, length or checksum")
    text, numbers, listed, item_of = reader.text, reader.numbers, reader.listed, reader.item_of
    parts: Parts = {
        "the name": text(),
        "the kind": text(),
        "the classes": listed(text),
        "the views": listed(lambda: (text(), *numbers(3))),
        "the descriptor": numbers(2),
        "the host data": reader.data(),
        "the language": text(),
        "the requirements": numbers(5),
        "the parameters": listed(lambda: (text(), *numbers(1))),
    }
    textures = listed(lambda: (text(), (numbers(8), reader.data())))
    names, parameters = ([name for name, _ in each] for each in (textures, parts["the parameters"]))
    shaders = listed(reader.data)

    def draw() -> tuple[object, ...]:
        head = text(), item_of(shaders), item_of(shaders), item_of(names), *numbers(2)
        inputs = listed(lambda: (text(), item_of(names)))
        return *head, inputs, listed(lambda: (item_of(parameters), *numbers(2)))

    routines = listed(lambda: (text(), listed(draw)))
    parts |= {f"texture {name}": layout for name, layout in textures}
    parts |= {f"routine {name}": draws for name, draws in routines}
    parts["the outputs"] = listed(lambda: (item_of(names), item_of(routines)[0]))
    goldens = listed(
        lambda: (listed(lambda: numbers(1)), listed(lambda: (numbers(3), reader.data())))
    )
    if reader.read(1):
        raise FerncError("has bytes left over")
    return parts | {f"golden {number}": golden for number, golden in enumerate(goldens, 1)}


class _Reader(io.BytesIO):
    def take(self, count: int) -> bytes:
        if len(taken := self.read(count)) < count:
            raise FerncError("ends too early")
        return taken

    def numbers(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}I", self.take(4 * count))

    def data(self) -> bytes:
        data = self.take(*self.numbers(1))
        if self.take(1) != b"\0":
            raise FerncError(f"has no zero at byte {self.tell() - 1}, where a record ends")
        return data

    def text(self) -> str:
        return self.data().decode(errors="surrogateescape")

    def listed(self, read: Callable[[], Item]) -> list[Item]:
        return [read() for _ in range(*self.numbers(1))]

    def item_of(self, items: list[Item]) -> Item:
        (index,) = self.numbers(1)
        if index >= len(items):
            raise FerncError(f"refers to item {index} of {len(items)}")
        return items[index]
