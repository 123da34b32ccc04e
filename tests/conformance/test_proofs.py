"""Any wrong byte of a table or a pack is found without an image."""

import struct
import zlib

import numpy as np
import pytest
from msgspec.structs import replace

import fernc
from fernc.compiler.program import Program
from fernc.conformance.catalogue import catalogue_checks
from fernc.conformance.packs import pack_checks
from fernc.conformance.tables import table_checks
from fernc.model.integer_file import read_integer_model
from fernc_runtime.bundle import Bundle, checksum
from tests.models import SMALL_MODELS, random_model


def compiled(folder, name, targets=()):
    fernc.compile(SMALL_MODELS[name](), folder, targets=targets)
    return Bundle.open(folder, trusting=True)


def pack_faults(bundle):
    checks = (check for check in pack_checks(bundle) if not check.skipped)
    return {check.name.removesuffix(" pack"): check.failure for check in checks}


def table_faults(bundle, model):
    return [line for check in table_checks(bundle, model) for line in check.failure.splitlines()]


def is_called_wrong(table, bundle, model):
    """It stops at the first check that says so, since the second compiles the model again."""
    return any(f"{table.file} is wrong" in check.failure for check in table_checks(bundle, model))


def flipped(data, random, start=0):
    changed = bytearray(data)
    changed[random.integers(start, len(data))] ^= 1 << random.integers(8)
    return bytes(changed)


@pytest.mark.parametrize("name", SMALL_MODELS)
def test_any_changed_bit_of_a_table_is_found(tmp_path, name):
    bundle, random = compiled(tmp_path, name), np.random.default_rng(0)
    model = read_integer_model(bundle)
    assert table_faults(bundle, model) == []
    for table in bundle.manifest.tables.values():
        data = bundle.data(table.file)
        for _ in range(12):
            (tmp_path / table.file).write_bytes(flipped(data, random))
            assert is_called_wrong(table, bundle, model)
        (tmp_path / table.file).write_bytes(data)


def test_any_changed_bit_of_a_catalogue_is_found_and_named(tmp_path):
    bundle, random = compiled(tmp_path, "codes"), np.random.default_rng(0)
    model, data = read_integer_model(bundle), bundle.data("host-data.bin")

    def fault(changed):
        (tmp_path / "host-data.bin").write_bytes(changed)
        return next(catalogue_checks(bundle, model)).failure

    assert fault(data) == ""
    for reach in (60, 400, len(data)) * 40:
        assert "is wrong at byte" in fault(flipped(data[:reach], random) + data[reach:])
    assert "which holds the classes' codes" in fault(flipped(data, random, len(data) - 9))
    assert "ends too early" in fault(data[:-1])
    assert "left over" in fault(data + b"\0")
    del bundle.manifest.files["host-data.bin"]
    assert "lists no host-data.bin" in fault(data)


def test_a_column_that_is_erased_or_copied_from_another_is_found(tmp_path):
    fernc.compile(random_model(ferns=6, tests=1, classes=3), tmp_path, targets=[])
    bundle = Bundle.open(tmp_path, trusting=True)
    model, table = read_integer_model(bundle), bundle.manifest.tables["atlas"]
    texels = bundle.pixels(table.file, (table.height, table.width, 4))
    for row, channel in np.argwhere(texels.any(axis=1)):
        for column in (0, texels[0, :, 0], texels[-1, :, 1]):
            changed = texels.copy()
            changed[row, :, channel] = column
            (tmp_path / table.file).write_bytes(changed.tobytes())
            assert is_called_wrong(table, bundle, model) == (changed != texels).any()


def test_a_changed_shader_or_draw_is_found_unless_another_version_compiled_it(tmp_path):
    bundle = compiled(tmp_path, "paper")
    model, shader = read_integer_model(bundle), tmp_path / "shaders/result.frag"
    shader.write_text(shader.read_text().replace("0.5", "0.4"))
    bundle.manifest.files["shaders/result.frag"] = checksum(shader.read_bytes())
    (fault,) = table_faults(bundle, model)
    assert fault.startswith("shaders/result.frag differs")
    bundle.manifest.routines["frame"].pop()
    assert table_faults(bundle, model)[0].endswith("in its routines")
    older = Bundle(tmp_path, replace(bundle.manifest, generator="fernc 0.1.0"), trusting=True)
    assert table_faults(older, model) == []


def test_a_fault_of_the_compiler_itself_is_found_and_named(tmp_path, monkeypatch):
    table = Program.table

    def faulty(program, values, name="atlas"):
        is_wrong = (np.arange(len(values)) == 5) & (name == "atlas")
        return table(program, values ^ is_wrong[:, None], name)

    monkeypatch.setattr(Program, "table", faulty)
    bundle = compiled(tmp_path, "boosted")
    (fault,) = table_faults(bundle, read_integer_model(bundle))
    assert fault.startswith(
        "atlas.bin is wrong at (5, 0), in channel R, which holds fern 0's votes"
    )


@pytest.mark.parametrize("name", ["paper", "codes", "roots"])
def test_any_changed_bit_of_a_pack_is_found(tmp_path, name):
    bundle, random = compiled(tmp_path, name, targets=None), np.random.default_rng(0)
    assert pack_faults(bundle) == {"web": "", "android": "", "ios": ""}
    for path in tmp_path.rglob("*.fernc"):
        data, platform = path.read_bytes(), path.relative_to(tmp_path).parts[0]
        bodies = [
            flipped(data[20:][:reach], random) + data[20 + reach :]
            for reach in (99, 999, 10**9) * 3
        ]
        sealed = [data[:16] + struct.pack("<I", zlib.adler32(body)) + body for body in bodies]
        for wrong in (b"", data[:-1], *sealed):
            path.write_bytes(wrong)
            assert path.name in pack_faults(bundle)[platform]
        path.write_bytes(data)
    del bundle.manifest.files["web/webgpu/model.fernc"]
    assert "no pack at web/webgpu/model.fernc" in pack_faults(bundle)["web"]
