"""What users stored with a released fernc still opens, whole.

The archives hold what that release wrote: random models with their bundles and goldens, a timing
baseline with its calibration shader, and a studio's folder with the labels that it showed. Never
regenerate one.
"""

import json
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import fernc
from fernc.backends import BACKENDS
from fernc.base.templates import render
from fernc.conformance.timing import check_timing, read_baseline
from fernc.studio.project import Project
from fernc.studio.state import state_of
from fernc.train.dataset import open_dataset
from fernc_runtime.bundle import Bundle
from fernc_runtime.manifest import VERSION
from fernc_runtime.playback import self_test
from fernc_runtime.player import Player
from tests.commands.test_compile import contents

FORMS = ["paper", "boosted", "keypoints", "descriptor"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("version1")
    for path in Path(__file__).parent.glob("version1*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    return folder


def assert_verifies(bundle, form, **options):
    checked = fernc.verify(bundle, model=form / "model.json", goldens=form / "goldens", **options)
    assert checked.passed, checked.summary()
    return checked


@pytest.mark.parametrize("form", FORMS)
def test_a_stored_bundle_verifies_and_is_left_as_it_was(stored, form):
    bundle = stored / form / "bundle"
    before = contents(bundle)
    assert json.loads(before[Path("manifest.json")])["version"] == 1
    assert_verifies(bundle, stored / form)
    with closing(Player(Bundle.open(bundle))) as player:
        assert self_test(player)
    assert contents(bundle) == before


@pytest.mark.parametrize("form", FORMS)
def test_a_stored_bundle_or_its_model_compiles_to_meet_the_stored_goldens(stored, tmp_path, form):
    old, in_place = stored / form / "bundle", tmp_path / "in place"
    shutil.copytree(old, in_place)
    assert fernc.compile(in_place, in_place, targets=["web"]).kept == {}
    manifest = Bundle.open(in_place).manifest
    assert manifest.profile == Bundle.open(old).manifest.profile
    assert json.loads((in_place / "manifest.json").read_bytes())["version"] == VERSION
    assert not assert_verifies(in_place, stored / form, backend="cpu").skipped
    with closing(Player(Bundle.open(in_place))) as player:
        assert self_test(player)

    model, fresh = stored / form / "model.json", tmp_path / "fresh"
    fernc.compile(model, fresh, profile=manifest.profile, targets=["web"])
    assert contents(fresh) == contents(in_place)


def test_a_stored_bundle_runs_in_a_fresh_web_host_and_its_pack_is_not_called_checked(stored):
    checked = fernc.verify(stored / "paper/bundle", backend="webgl")
    assert checked.passed, checked.summary()
    assert [check.name for check in checked.skipped] == ["fresh compile", "web pack"]


def test_inspect_prints_what_the_released_manual_says(stored, cli):
    bundle = stored / "paper/bundle"
    found = json.loads(cli("inspect", bundle, "--size", "90x70", "--json").stdout)
    written = json.loads((bundle / "manifest.json").read_bytes())
    passes = [
        {key: draw[key] for key in ("name", "vertex", "fragment")} | {"width": 90, "height": 70}
        for draw in written["routines"]["frame"]
    ]
    kept = {key: written[key] for key in ("model", "profile", "requires", "tables")}
    assert found == kept | {"passes": passes}


def test_smoothing_is_refused_for_a_stored_bundle_and_its_player_is_closed(stored, monkeypatch):
    closed = []

    class Watched(Player):
        def close(self):
            closed.append(self)
            super().close()

    monkeypatch.setitem(BACKENDS, "gl", Watched)
    with pytest.raises(fernc.FerncError, match=r"(?s)bundle: .* no smoothing.*fernc compile"):
        fernc.Segmenter(stored / "paper/bundle", smoothing=0.5)
    assert len(closed) == 1


DAMAGE = [
    ("paper", "version", 3, r"\$.version: found 3.*\n.*upgrade fernc"),
    ("paper", "textures", [], r"Expected `object`, got `array` - at `\$.textures`"),
    ("paper", "textures.image", {"stride": "1"}, r"at `\$.textures|unknown field `stride`"),
    ("paper", "textures.result", None, r"\$.textures: 'result' is used but missing"),
    ("paper", "routines.frame", [], r"\$.routines.frame: no draw writes 'result'"),
    ("paper", "goldens", None, "missing required field `goldens`"),
    ("paper", "tiling", {"margin": 3}, r"missing required field `step` - at `\$.tiling`"),
    ("paper", "model.kind", "ferns", r"'ferns' - at `\$.model.kind`"),
    ("paper", "model.kind", "keypoint-ferns", r"\$.model.views: a keypoint-ferns model must"),
    ("descriptor", "model.descriptor", None, r"\$.model.descriptor: a box-descriptor model must"),
    ("keypoints", "model.views.0.target", 9, r"\$.model.views\[0\]: expected a size"),
]


@pytest.fixture(scope="module", params=[1, VERSION])
def manifests(request, stored):
    def manifest(form):
        bundle = stored / form / "bundle"
        if request.param == VERSION:
            bundle = fernc.compile(bundle, stored / form / "new", targets=[]).bundle.folder
        return (bundle / "manifest.json").read_text("utf-8")

    return {form: manifest(form) for form in {form for form, *_ in DAMAGE}}


@pytest.mark.parametrize(("form", "path", "value", "message"), DAMAGE)
def test_a_damaged_manifest_is_refused_by_place(manifests, tmp_path, form, path, value, message):
    fields = inner = json.loads(manifests[form])
    *keys, last = path.split(".")
    for key in keys:
        inner = inner[int(key) if key.isdigit() else key]
    del inner[last]
    inner |= {} if value is None else {last: value}
    (tmp_path / "manifest.json").write_text(json.dumps(fields))
    with pytest.raises(fernc.FerncError, match=f"manifest.json: .*({message})"):
        Bundle.open(tmp_path)


def test_a_manifest_that_was_cut_short_is_refused(manifests, tmp_path):
    (tmp_path / "manifest.json").write_text(manifests["paper"][:-40])
    with pytest.raises(fernc.FerncError, match=r"manifest.json: .*truncated"):
        Bundle.open(tmp_path)


def test_a_stored_timing_baseline_is_held_to_the_same_calibration_shader(stored):
    """Whether it passes depends on the driver, so the test asks only that it is applied."""
    shader = (stored / "timing/calibration.frag").read_text("utf-8")
    assert render("shaders/calibration.frag.jinja") == shader
    with closing(Player(Bundle.open(stored / "paper/bundle"))) as player:
        (check,) = check_timing(
            {"gl": player}, read_baseline(stored / "timing/timing.json", ["gl"])
        )
    assert check.name == "timing at 320x240"
    assert "the baseline is 1.87" in check.note + check.failure


def test_a_stored_studio_folder_shows_and_trains_on_what_was_painted(stored):
    folder, classes = stored / "studio/folder", ["background", "Straße", "sky"]
    before, painted = contents(folder), dict(np.load(stored / "studio/painted.npz"))
    project = Project(folder)
    state = state_of(project)
    assert [each["name"] for each in state["classes"]] == classes
    assert [each["name"] for each in state["targets"]] == ["poster"]
    assert [each["name"] for each in state["photos"]] == list(painted)
    for name, labels in painted.items():
        assert np.array_equal(project.labels.read(folder / name), labels)

    dataset = open_dataset(folder)
    assert list(dataset.classes) == classes
    for example, name in zip(dataset.examples, ["a.png", "b.jpg"], strict=True):
        assert np.array_equal(example.read()[1], painted[name])
    assert contents(folder) == before
