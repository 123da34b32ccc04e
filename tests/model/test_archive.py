"""A model's arrays in an `.npz` give the model that its JSON file gives."""

import io
import json
import zipfile

import numpy as np
import pytest
from numpy.lib import format as npy

import fernc
from fernc.model.file import encode_model, fingerprint
from tests.models import random_fields

ARRAYS = {key: value for key, value in random_fields().items() if key not in ("name", "classes")}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("shipped", [None, "belid-u"])
def test_every_key_of_a_model_file_is_read(tmp_path, small_model, save, shipped):
    model = fernc.load_model(shipped) if shipped else small_model
    save(tmp_path / "m.npz", **json.loads(encode_model(model)), training={"steps": 3})
    assert fingerprint(fernc.load_model(tmp_path / "m.npz")) == fingerprint(model)


def test_the_arrays_alone_compile(tmp_path):
    np.savez(tmp_path / "road.npz", **ARRAYS)
    info = fernc.compile(tmp_path / "road.npz", tmp_path / "out", targets=[]).bundle.manifest.model
    assert info.sha256 == fingerprint(fernc.TextureModel(**random_fields() | {"name": "road"}))


def test_types_and_layouts_do_not_matter(tmp_path):
    z = np.resize([[0.1, 0.2, -0.3], [1 / 3, 1 / 3, -2 / 3]], np.shape(ARRAYS["z"]))
    classes = [f"é{index}" for index in range(np.shape(ARRAYS["tables"])[-1])]
    odd = {
        "z": z.astype(np.float32),
        "offsets": np.asarray(ARRAYS["offsets"], ">i2"),
        "tables": np.asfortranarray(ARRAYS["tables"]),
        "name": ["mine"],
        "classes": [name.encode() for name in classes],
    }
    np.savez(tmp_path / "m.npz", **ARRAYS | odd)
    model = fernc.load_model(tmp_path / "m.npz")
    assert (model.name, list(model.classes)) == ("mine", classes)
    assert np.array_equal(model.tables, ARRAYS["tables"])
    assert np.array_equal(model.offsets, ARRAYS["offsets"])
    assert model.z[0, 0].tolist() == [0.1, 0.2, -0.3]
    assert np.abs(model.z.sum(axis=-1)).max() < 1e-15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"classes": np.array(["a", None], object)}, r"\$\.classes: holds pickled"),
        ({"weights": None}, "the key 'weights' is missing"),
        ({"tables": None}, "the key 'tables' is missing"),
        ({"baises": [0]}, "unknown key 'baises'"),
        ({"offsets": [1, 2]}, r"\$\.offsets: found the shape \(2,\), expected 4 dimensions"),
        ({"offsets": np.zeros((0, 2, 2, 2))}, r"\$\.offsets: found 0 ferns"),
        ({"weights": ["a"] * 6}, r"\$\.weights: found values of type <U1"),
        ({"weights": [1j] * 6}, r"\$\.weights: found values of type complex128"),
        ({"weights": [np.nan] * 6}, r"\$\.weights\[0\]: found nan"),
        ({"name": ["a", "b"]}, r"\$\.name: expected `str`"),
        ({"version": 2}, "a later fernc"),
    ],
)
def test_a_fault_is_named(tmp_path, change, message):
    np.savez(tmp_path / "m.npz", **{k: v for k, v in (ARRAYS | change).items() if v is not None})
    with pytest.raises(fernc.FerncError, match=rf"(?s)m\.npz: .*{message}"):
        fernc.load_model(tmp_path / "m.npz")


@pytest.mark.parametrize(
    ("key", "kind", "shape", "message"),
    [
        ("tables", "<f8", (513, 4096, 64), "found 513 ferns"),
        ("tables", "<f8", (512, 4096, 64), "too many"),
        ("weights", "<f8", (2**29,), "too many"),
        ("name", "<U100000000", (), "is larger than 16 MiB"),
        ("weights", "<f8", (6,), "is damaged"),
    ],
)
def test_limits_are_checked_on_the_header_alone(tmp_path, key, kind, shape, message):
    np.savez(tmp_path / "m.npz", **{k: v for k, v in ARRAYS.items() if k != key})
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": kind, "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(tmp_path / "m.npz", "a") as zipped:
        zipped.writestr(f"{key}.npy", header.getvalue())
    with pytest.raises(fernc.FerncError, match=message):
        fernc.load_model(tmp_path / "m.npz")


def test_damage_anywhere_is_an_error_or_harmless(tmp_path):
    np.savez_compressed(path := tmp_path / "m.npz", **ARRAYS)
    whole, expected = path.read_bytes(), fernc.load_model(path).tables
    for place in np.random.default_rng(0).integers(len(whole), size=150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            tables = fernc.load_model(path).tables
        except fernc.FerncError:
            continue
        assert np.array_equal(tables, expected)
