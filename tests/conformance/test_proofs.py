"""Any wrong byte of a table or a pack is found without an image."""

import struct
import zlib

import numpy as np
import pytest

import fernc
from fernc.compiler.program import Program
from fernc.conformance.packs import pack_checks
from fernc.conformance.tables import table_faults
from fernc.model.integer_file import read_integer_model
from fernc_runtime.bundle import Bundle
from tests.models import SMALL_MODELS, random_descriptor

# In a bias of three entries, one bit can erase a column, and the proof then names no file.
MODELS = SMALL_MODELS | {"projection": lambda: random_descriptor(form="projection", length=64)}


def compiled(folder, name, targets=()):
    fernc.compile(MODELS[name](), folder, targets=targets)
    return Bundle.open(folder, trusting=True)


def pack_faults(bundle):
    checks = (check for check in pack_checks(bundle) if not check.skipped)
    return {check.name.removesuffix(" pack"): check.failure for check in checks}


def flipped(data, random, start=0):
    changed = bytearray(data)
    changed[random.integers(start, len(data))] ^= 1 << random.integers(8)
    return bytes(changed)


@pytest.mark.parametrize("name", MODELS)
def test_any_changed_bit_of_a_table_is_found(tmp_path, name):
    bundle, random = compiled(tmp_path, name), np.random.default_rng(0)
    model = read_integer_model(bundle)
    assert table_faults(bundle, model) == []
    for table in bundle.manifest.tables.values():
        data = bundle.data(table.file)
        for _ in range(12):
            (tmp_path / table.file).write_bytes(flipped(data, random))
            assert f"{table.file} is wrong" in "".join(table_faults(bundle, model))
        (tmp_path / table.file).write_bytes(data)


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


@pytest.mark.parametrize("name", ["paper", "shortlist", "roots"])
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
