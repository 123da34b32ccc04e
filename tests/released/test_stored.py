"""What users stored with a released fernc still opens, whole.

Each archive holds random models as that format version wrote them, with their bundles and goldens.
Never regenerate one.
"""

import tarfile
from pathlib import Path

import pytest

import fernc


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("version1")
    for path in Path(__file__).parent.glob("version1*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("form", ["paper", "boosted", "keypoints", "descriptor"])
def test_a_stored_bundle_and_its_recompiled_model_meet_the_stored_goldens(stored, tmp_path, form):
    model, goldens = stored / form / "model.json", stored / form / "goldens"
    checked = fernc.verify(stored / form / "bundle", model=model, goldens=goldens)
    assert checked.passed, checked.summary()
    fernc.compile(model, tmp_path, targets=[])
    assert fernc.verify(tmp_path, backend="cpu", goldens=goldens).passed


def test_a_stored_web_host_runs(stored):
    assert fernc.verify(stored / "paper/bundle", backend="webgl").passed
