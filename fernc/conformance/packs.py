"""Proves that each host's pack holds the bundle's own shaders, tables, draws and goldens.

The pack is read here as a player reads it, by code that shares nothing with the writer.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec.structs import astuple

from fernc.compiler.emit import shader_header
from fernc.errors import FerncError
from fernc.hosts.pack import MAGIC, VERSION
from fernc.hosts.routines import CHROMA, PLATFORM_IMPORTS, SCREEN, SOURCE, host_routines
from fernc_runtime.bundle import Bundle

Item = TypeVar("Item")
# A pack's contents, by what a message calls each.
Parts = dict[str, Any]


def pack_faults(bundle: Bundle) -> Iterator[tuple[str, str]]:
    """Each platform in the bundle, and what is wrong with its pack, if anything."""
    for platform in PLATFORM_IMPORTS:
        if files := [name for name in bundle.manifest.files if name.startswith(f"{platform}/")]:
            packs = [name for name in files if name.endswith(".fernc")]
            faults = [_fault(bundle, name, platform) for name in packs] or ["it has no pack"]
            yield platform, "\n".join(filter(None, faults))


def _fault(bundle: Bundle, file: str, platform: str) -> str:
    try:
        found = _read(bundle.data(file))
    except FerncError as error:
        return f"{file}: {error.message}"
    expected = _expected(bundle, platform)
    wrong = [part for part in expected | found if found.get(part) != expected.get(part)]
    return f"{file}: differs from the bundle in {', '.join(wrong[:5])}" if wrong else ""


def _expected(bundle: Bundle, platform: str) -> Parts:
    manifest, model = bundle.manifest, bundle.manifest.model
    header = shader_header(model, manifest.profile)
    own = host_routines(PLATFORM_IMPORTS[platform], header, smooths=model.gives_labels)

    def shader(name: str) -> bytes:
        return own.shaders[name] if name in own.shaders else bundle.data(name)

    parts: Parts = {
        "the name": model.name,
        "the classes": model.classes,
        "the requirements": astuple(manifest.requires),
        **{f"texture {name}": ((0,) * 5, b"") for name in (SOURCE, CHROMA, SCREEN)},
    }
    for name, grid in (manifest.textures | own.textures).items():
        parts[f"texture {name}"] = (*grid.stride, *grid.pad, grid.layers), b""
    for name, table in manifest.tables.items():
        parts[f"texture {name}"] = (0, 0, table.width, table.height, 1), bundle.data(table.file)
    for name, draws in (manifest.routines | own.routines).items():
        parts[f"routine {name}"] = [
            (d.name, shader(d.vertex), shader(d.fragment), d.target, d.layer, [*d.inputs.items()])
            for d in draws
        ]
    for number, golden in enumerate(manifest.goldens, 1):
        numbers = golden.width, golden.height, zlib.adler32(bundle.data(golden.result))
        parts[f"golden {number}"] = numbers, bundle.data(golden.image)
    return parts


def _read(data: bytes) -> Parts:
    reader = _Reader(data)
    if reader.take(len(MAGIC)) != MAGIC:
        raise FerncError("is not a pack")
    body = data[len(MAGIC) + 12 :]
    if reader.numbers(3) != (VERSION, len(body), zlib.adler32(body)):
        raise FerncError("its header has the wrong version, length or checksum")
    parts: Parts = {
        "the name": reader.text(),
        "the classes": reader.listed(reader.text),
        "the requirements": reader.numbers(5),
    }
    textures = reader.listed(lambda: (reader.text(), (reader.numbers(5), reader.data())))
    names, shaders = [name for name, _ in textures], reader.listed(reader.data)

    def draw() -> tuple[object, ...]:
        shading = reader.text(), reader.item_of(shaders), reader.item_of(shaders)
        onto = reader.item_of(names), *reader.numbers(1)
        return *shading, *onto, reader.listed(lambda: (reader.text(), reader.item_of(names)))

    parts |= {f"texture {name}": layout for name, layout in textures}
    parts |= reader.listed(lambda: (f"routine {reader.text()}", reader.listed(draw)))
    goldens = reader.listed(lambda: (reader.numbers(3), reader.data()))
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
