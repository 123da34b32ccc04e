"""Which of the model files beside a bundle it is held to."""

import os

import numpy as np
import pytest

import fernc
from fernc.conformance.staleness import check_model
from tests.models import random_fields

COMPILED, RETRAINED = 0, 1
EARLIER, LATER = -60, 60


def model(seed, name="road", classes=("background", "road")):
    fields = random_fields(seed, ferns=2, tests=2) | {"name": name, "classes": list(classes)}
    return fernc.TextureModel(**fields)


OLD, NEW = model(COMPILED), model(RETRAINED)
RENAMED = model(RETRAINED, "street")
SHEEP = model(2, "sheep", ("background", "sheep"))


@pytest.fixture
def check_beside(tmp_path):
    """Takes each file's model, and when it was written, in seconds after the bundle."""
    bundle = fernc.compile(OLD, tmp_path / "bundle", targets=[]).bundle
    compiled = (bundle.folder / "manifest.json").stat().st_mtime

    def check(files):
        for name, (each, delay) in files.items():
            fernc.save_model(each, tmp_path / name)
            os.utime(tmp_path / name, (compiled + delay,) * 2)
        return check_model(bundle, None)[0]

    return check


@pytest.mark.parametrize("backup", ["road-old.json", "a.json", "z copy.JSON", "road.json.bak"])
@pytest.mark.parametrize(
    ("file", "current", "delay"),
    [
        ("road.json", NEW, EARLIER),
        ("road.json", RENAMED, EARLIER),
        ("bundle.json", RENAMED, EARLIER),
        ("best.model", NEW, EARLIER),
        ("street.json", RENAMED, 0),
        ("sheep.json", SHEEP, LATER),
    ],
)
def test_no_backup_hides_a_stale_bundle(check_beside, backup, file, current, delay):
    failure = check_beside({backup: (OLD, LATER), file: (current, delay)}).failure
    assert all(words in failure for words in (backup, file, "--model"))


@pytest.mark.parametrize("current", [NEW, RENAMED])
def test_a_later_model_under_another_name_is_not_passed_over(check_beside, current):
    assert "v2.json" in check_beside({"v2.json": (current, LATER)}).failure
    assert "v2.json" in check_beside({"road.json": (OLD, EARLIER)}).failure


@pytest.mark.parametrize(
    ("file", "other", "delay"),
    [
        ("road-old.json", NEW, 0),
        ("road.json.bak", NEW, LATER),
        ("monday.json", NEW, EARLIER),
        ("street.json", RENAMED, EARLIER),
        ("sheep.json", SHEEP, LATER),
        ("copy.json", OLD, LATER),
    ],
)
def test_other_files_do_not_fail_a_current_bundle(check_beside, file, other, delay):
    check = check_beside({"road.json": (OLD, EARLIER), file: (other, delay)})
    assert check.note == "the bundle is up to date with road.json"


def test_a_model_with_a_bundle_of_its_own_is_no_rival(tmp_path, check_beside):
    fernc.compile(RENAMED, tmp_path / "street", targets=[])
    assert check_beside({"road.json": (OLD, 0), "street.json": (RENAMED, LATER)}).note
    (tmp_path / "road.json").rename(tmp_path / "saved.json")
    assert "street.json" in check_beside({}).failure


def test_arrays_are_a_model_unless_a_model_file_was_built_from_them(tmp_path, check_beside):
    np.savez(tmp_path / "bundle.npz", photos=np.zeros(3))
    assert check_beside({}).skipped
    arrays = random_fields(RETRAINED)
    del arrays["name"]
    np.savez(tmp_path / "road.npz", **arrays)
    os.utime(tmp_path / "road.npz", (0, 0))
    assert "road.npz" in check_beside({}).failure
    assert check_beside({"road.json": (OLD, EARLIER)}).note


def test_a_damaged_model_is_not_stood_in_for(tmp_path, check_beside):
    (tmp_path / "road.json").write_text('{"format": "fernc-model",\n<<<<<<< HEAD')
    assert "road.json" in check_beside({"saved.json": (OLD, EARLIER)}).failure


def test_with_no_model_the_check_does_not_run(check_beside):
    check = check_beside({"sheep.json": (SHEEP, LATER)})
    assert (check.failure, check.note, "--model" in check.skipped) == ("", "", True)
