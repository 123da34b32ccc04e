"""Compiling is repeatable, and careful with the folder that it writes to."""

import os
from pathlib import Path

import pytest

import fernc
from fernc.model.file import encode_model
from fernc_runtime.bundle import checksum
from tests.models import random_fields, random_model, write_fields


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_same_model_gives_the_same_bytes_in_any_process(tmp_path, cli):
    model = write_fields(tmp_path / "model.json", random_fields(ferns=40))
    no_gl = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
    for seed in "12":
        done = cli("compile", model, "-o", seed, env=os.environ | no_gl | {"PYTHONHASHSEED": seed})
        assert "agree with the model's on" in done.stdout
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_recompiling_drops_its_own_old_files_and_keeps_all_others(tmp_path, small_model):
    fernc.compile(random_model(ferns=40), tmp_path / "out")
    notes = {Path("notes.txt"): b"mine", Path("shaders/mine.frag"): b"also mine"}
    for name, data in notes.items():
        (tmp_path / "out" / name).write_bytes(data)
    fernc.compile(small_model, tmp_path / "out")
    fernc.compile(small_model, tmp_path / "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh") | notes


@pytest.mark.parametrize("name", ["atlas.png", "manifest.json"])
def test_a_stranger_s_file_in_the_way_stops_the_compile(tmp_path, small_model, name):
    (tmp_path / name).write_text('{"name": "my app"}')
    with pytest.raises(fernc.FerncError, match=name):
        fernc.compile(small_model, tmp_path)
    assert contents(tmp_path) == {Path(name): b'{"name": "my app"}'}


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_while_writing_leaves_the_earlier_bundle(bundle, monkeypatch, fault):
    before, write_bytes, allowed = contents(bundle), Path.write_bytes, iter(range(4))

    def failing(path, data):
        if next(allowed, None) is None:
            raise fault
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises((fernc.FerncError, KeyboardInterrupt)):
        fernc.compile(random_model(seed=5), bundle)
    assert contents(bundle) == before


def test_every_edit_is_kept_outside_the_hosts_and_no_kept_copy_is_lost(tmp_path, small_model):
    out, renamed = tmp_path / "out", fernc.TextureModel(**random_fields() | {"name": "other"})
    fernc.compile(renamed, tmp_path / "fresh")
    assert fernc.compile(small_model, out).kept == {}
    java = next(out.glob("android/**/Player.java")).relative_to(out).as_posix()
    kept = {}
    for number, names in enumerate([["web/index.html", "atlas.bin", java], ["web/index.html"]], 1):
        edits = {name: f"edit {number} of {name}".encode() for name in names}
        for name, data in edits.items():
            (out / name).write_bytes(data)
        places = {name: Path("kept-edits", str(number), name) for name in names}
        assert fernc.compile(renamed, out).kept == {n: out / p for n, p in places.items()}
        kept |= {places[name]: data for name, data in edits.items()}
    assert fernc.compile(renamed, out).kept == {}
    assert contents(out) == contents(tmp_path / "fresh") | kept
    fernc.save_model(renamed, tmp_path / "other.json")
    assert fernc.verify(out, backend="cpu", model=tmp_path / "other.json").passed


def test_an_edit_that_the_manifest_was_made_to_match_is_kept(bundle, small_model):
    page, manifest = bundle / "web/index.html", bundle / "manifest.json"
    manifest.write_text(
        manifest.read_text().replace(checksum(page.read_bytes()), checksum(b"mine"))
    )
    page.write_bytes(b"mine")
    kept = fernc.compile(small_model, bundle).kept
    assert sorted(kept) == ["manifest.json", "web/index.html"]
    assert kept["web/index.html"].read_bytes() == b"mine"


def test_the_command_says_where_an_edit_is(tmp_path, cli, bundle, small_model):
    fernc.save_model(small_model, bundle / "model.json")
    (bundle / "web/index.html").write_text("mine")
    done = cli("compile", "bundle/model.json", "-o", "bundle")
    assert "kept your edited web/index.html as bundle/kept-edits/1/web/index.html" in done.stdout
    assert fernc.load_model(bundle / "model.json").name == small_model.name


@pytest.mark.parametrize("targets", [["web"], []])
def test_a_model_that_lies_in_a_bundle_s_file_is_not_replaced(bundle, small_model, targets):
    (bundle / "web/package.json").write_bytes(encode_model(small_model))
    before = contents(bundle)
    with pytest.raises(fernc.FerncError, match="also uses it"):
        fernc.compile(bundle / "web/package.json", bundle, targets=targets)
    assert contents(bundle) == before


def test_a_subclass_of_a_model_compiles(tmp_path):
    class Mine(fernc.TextureModel):
        pass

    assert fernc.compile(Mine(**random_fields()), tmp_path, targets=[]).agreement > 0.99


def test_a_bundle_keeps_its_profile_unless_one_is_named(tmp_path, cli, small_model):
    old = fernc.compile(small_model, tmp_path / "old", profile="desktop", targets=[]).bundle.folder
    assert "desktop profile" in cli("compile", "old", "-o", "old", "--target", "web").stdout
    assert sorted(path.parent.name for path in old.glob("*/model.fernc")) == ["web"]
    assert fernc.compile(old, old, profile="mobile", targets=[]).bundle.manifest.profile == "mobile"


def test_a_bundle_whose_manifest_was_edited_is_not_sealed_again(tmp_path, bundle, small_model):
    manifest = bundle / "manifest.json"
    manifest.write_text(manifest.read_text().replace(f'"{small_model.classes[1]}"', '"renamed"'))
    with pytest.raises(fernc.FerncError, match=r"manifest\.json: was edited"):
        fernc.compile(bundle, tmp_path / "new")
    assert not (tmp_path / "new").exists()
