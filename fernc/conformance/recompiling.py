"""Holds a bundle's shaders, tables and draws to a fresh compile of its own integer model.

This finds what changed after compiling. It cannot find a fault of the compiler, which it shares.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from fernc.compiler.driver import lower, schedule
from fernc.compiler.emit import GENERATOR, VERTEX_SHADER, emit
from fernc.compiler.printing.languages import SHADING_LANGUAGES
from fernc.compiler.profiles import PROFILES
from fernc.compiler.schedule.plan import Plan
from fernc.conformance.difference import describe
from fernc.model.kinds import IntegerModel
from fernc_runtime.bundle import Bundle, checksum
from fernc_runtime.manifest import Manifest

_FRESH = "a fresh compile of the integer model"


def changes_since_compiling(bundle: Bundle, model: IntegerModel) -> list[str]:
    """A line for each, for a bundle that this version of fernc wrote."""
    manifest = bundle.manifest
    if manifest.profile not in PROFILES:
        return [f"{GENERATOR} has no profile {manifest.profile!r:.60}"]
    languages = [each for each in SHADING_LANGUAGES if each.file(VERTEX_SHADER) in manifest.files]
    fresh = emit(fresh_plan(manifest, model), manifest.model, languages, pictures=False)
    if parts := [
        part
        for part in ("tiling", "parameters", "textures", "tables", "routines", "outputs")
        if getattr(manifest, part) != getattr(fresh.manifest, part)
    ]:
        return [f"the manifest differs from {_FRESH} in its {', '.join(parts)}"]
    # An edit that left the checksum behind is reported as an edit.
    changes = [
        f"{file} differs from {_FRESH}"
        for language in languages
        for file in map(language.file, manifest.shader_files)
        if manifest.files.get(file) != checksum(fresh.files[file])
    ]
    return [*changes, *wrong_tables(bundle, fresh.files)]


def fresh_plan(manifest: Manifest, model: IntegerModel) -> Plan:
    return schedule(lower(model, manifest.model.classes), PROFILES[manifest.profile])


def wrong_tables(bundle: Bundle, fresh_files: Mapping[str, bytes]) -> Iterator[str]:
    for table in bundle.manifest.tables.values():
        found = bundle.pixels(table.file, (table.height, table.width, 4))
        expected = np.frombuffer(fresh_files[table.file], np.uint8).reshape(found.shape)
        if where := describe(expected, found):
            yield f"{table.file} is wrong: {where}"
