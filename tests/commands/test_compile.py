"""Compiling is repeatable, and careful with the folder that it writes to."""

import os
from pathlib import Path

import pytest

import fernc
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


def test_a_subclass_of_a_model_compiles(tmp_path):
    class Mine(fernc.TextureModel):
        pass

    assert fernc.compile(Mine(**random_fields()), tmp_path, targets=[]).agreement > 0.99
