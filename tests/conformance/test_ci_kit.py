"""What a team commits and runs: models, bundles, goldens, baselines and reports."""

import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import fernc
from fernc.conformance import timing
from fernc.photos.images import write_png
from tests.commands.test_compile import contents
from tests.hosts.every_host import AWKWARD_CLASSES, AWKWARD_NAME
from tests.models import noise, random_fields, random_model


@pytest.fixture
def photos(tmp_path):
    write_png(tmp_path / "photos/one.png", noise(40, 30))
    write_png(tmp_path / "photos/<b>two.png", noise(21, 50, seed=1))
    return tmp_path / "photos"


def failed(verification):
    return [(check.group, check.name) for check in verification.failures]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_several_back_ends_and_sizes_are_reported(tmp_path, cli, bundle, photos):
    options = "--backend gl --backend cpu --size 33x7 --images photos --junit out.xml"
    assert cli("verify", bundle, *options.split()).returncode == 0
    suites = ElementTree.parse(tmp_path / "out.xml")
    for backend in ("gl", "cpu"):
        suite = suites.find(f"testsuite[@name='fernc.{backend}']")
        assert {"one.png", "<b>two.png at 33x7"} <= {case.get("name") for case in suite}


def test_the_page_is_self_contained_and_names_stay_text(tmp_path, photos):
    fields = random_fields(classes=11) | {"name": AWKWARD_NAME, "classes": AWKWARD_CLASSES}
    bundle = fernc.compile(fernc.TextureModel(**fields), tmp_path / "bundle").bundle.folder
    shader = bundle / "shaders/result.frag"
    shader.write_text(shader.read_text().replace("clamp(value, 0.0,", "clamp(value - 900.0, 0.0,"))
    found = fernc.verify(
        bundle, images=photos, html=tmp_path / "out.html", junit=tmp_path / "out.xml"
    )

    page = Page(tmp_path / "out.html")
    assert not page.tags & {"script", "b"}
    assert all(link.startswith("data:") for link in page.links)
    wanted = AWKWARD_NAME, "<b>two.png", "first in pass result", found.renderers["gl"], " ms"
    assert all(text in page.text for text in (*wanted, "input", "expected", "actual", "difference"))
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("name") == AWKWARD_NAME


def test_a_stale_bundle_fails_but_a_reformatted_model_does_not(tmp_path, bundle, small_model):
    path = tmp_path / "model.json"
    fernc.save_model(small_model, path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=3, sort_keys=True))
    (tmp_path / "package.json").write_text('{"description": "a fernc-model app"}')
    assert "up to date with model.json" in fernc.verify(bundle, backend="cpu").summary()

    fernc.save_model(random_model(seed=1), path)
    assert failed(fernc.verify(bundle, backend="cpu")) == [("bundle", "model")]
    elsewhere = path.rename(tmp_path / "model.txt")
    assert failed(fernc.verify(bundle, backend="cpu", model=elsewhere)) == [("bundle", "model")]


def test_an_edited_manifest_fails(bundle):
    manifest = bundle / "manifest.json"
    manifest.write_text(manifest.read_text().replace("class 1", "road"))
    (failure,) = fernc.verify(bundle, backend="cpu").failures
    assert failure.failure == "manifest.json is missing or was edited"


def test_goldens_hold_a_model_until_they_are_updated_on_purpose(tmp_path, cli, bundle, photos):
    goldens = tmp_path / "goldens"
    assert cli("record", bundle, "--images", photos, "--goldens", goldens).returncode == 0
    assert fernc.verify(bundle, goldens=goldens).passed

    fernc.compile(random_model(seed=1), bundle)
    wanted = [("bundle", "golden <b>two"), ("bundle", "golden one")]
    assert failed(fernc.verify(bundle, backend="cpu", goldens=goldens)) == wanted
    before = contents(goldens)
    with pytest.raises(fernc.FerncError, match="pass --update"):
        fernc.record(bundle, goldens, images=photos)
    (photos / "cut.png").write_bytes((photos / "one.png").read_bytes()[:99])
    with pytest.raises(fernc.FerncError, match=r"cut\.png"):
        fernc.record(bundle, goldens, images=photos, update=True)
    assert contents(goldens) == before

    assert fernc.record(bundle, goldens, update=True) == ["<b>two", "one"]
    assert fernc.verify(bundle, backend="cpu", goldens=goldens).passed


def test_record_replaces_nothing_that_it_reads_or_did_not_write(tmp_path, bundle, photos):
    goldens, mine = tmp_path / "goldens", tmp_path / "mine.json"
    fernc.record(bundle, goldens, images=photos)
    write_png(goldens / "one.input.png", noise(8, 8))
    photo = (goldens / "one.input.png").read_bytes()
    with pytest.raises(fernc.FerncError, match="this command also uses it"):
        fernc.record(bundle, goldens, images=goldens, update=True)
    fernc.record(bundle, goldens, update=True)
    assert (goldens / "one.input.png").read_bytes() == photo

    mine.write_text('{"version": 1, "entries": []}')
    with pytest.raises(fernc.FerncError, match="is not a timing baseline"):
        fernc.record_timing(bundle, mine, update=True)


def test_compare_matches_classes_by_name(tmp_path, cli, photos):
    def save(name, classes, bias):
        fields = random_fields() | {"weights": np.zeros(6), "classes": classes, "bias": bias}
        fernc.save_model(fernc.TextureModel(**fields), tmp_path / name)
        return tmp_path / name

    old = save("old.json", ["sky", "<road>"], [0, 1])
    assert fernc.compare(old, save("same.json", ["<road>", "sky"], [1, 0]), photos).changed == 0
    save("new.json", ["<road>", "sky"], [0, 1])
    found = json.loads(
        cli("compare", old, "new.json", photos, "--json", "--html", "out.html").stdout
    )
    assert found["moves"] == [{"old": "<road>", "new": "sky", "share": 1}]
    assert "<road>" in Page(tmp_path / "out.html").text


@pytest.mark.parametrize(("slowdown", "passes"), [(1, True), (2, False)])
@pytest.mark.parametrize("machine", [1, 3])
def test_timing_follows_the_shader_and_not_the_machine(
    tmp_path, bundle, monkeypatch, slowdown, passes, machine
):
    """The clock is made up; benchmarks/timing_check.py shows the same with a real one."""
    speeds = {"model": 0.004, "calibration": 0.002}

    def frame_seconds(player, turn):
        player.run()
        return speeds["model" if player.bundle.folder == bundle else "calibration"]

    monkeypatch.setattr(timing, "_frame_seconds", frame_seconds)
    monkeypatch.setattr(timing, "_SECONDS", 0)
    file, backends = tmp_path / "timing.json", ["gl", "cpu"]
    fernc.record_timing(bundle, file, backend=backends, sizes=[(32, 24)])
    speeds.update(model=0.004 * slowdown * machine, calibration=0.002 * machine)
    verification = fernc.verify(bundle, backend=backends, timing=file)
    assert "timing" not in [check.name for check in verification.skipped]  # --strict would fail
    assert failed(verification) == ([] if passes else [("gl", "timing at 32x24")])


def test_shaders_with_no_timing_baseline_are_refused(tmp_path, bundle):
    entry = {"backend": "gl", "size": [32, 24], "ratio": 1, "renderer": ""}
    file = tmp_path / "timing.json"
    file.write_text(json.dumps({"format": "fernc-timing", "version": 1, "entries": [entry]}))
    assert timing.read_baseline(file, ["gl", "webgl"])  # they run the same shaders
    for backends in (["gl", "webgpu"], ["webgl"]):
        with pytest.raises(fernc.FerncError, match=f"has no baseline for {backends[-1]}"):
            fernc.verify(bundle, backend=backends, timing=file)
    with pytest.raises(fernc.FerncError, match="the cpu back end runs no shaders"):
        fernc.verify(bundle, backend="cpu", timing=file)


def test_the_pytest_plugin_records_passes_times_and_fails(tmp_path, bundle, photos):
    (tmp_path / "test_mine.py").write_text(
        "def test_exact(verify_bundle):\n"
        "    verify_bundle('bundle', images='photos', goldens='goldens')\n"
        "def test_speed(benchmark_bundle):\n"
        "    benchmark_bundle('bundle', size=(32, 24))\n"
        "def test_accuracy(score_model):\n"
        "    score_model('bundle', 'photos', at_least=0.99)\n"
    )
    for name, shape in (("one", (30, 40)), ("<b>two", (50, 21))):
        write_png(photos / f"{name}.mask.png", np.eye(*shape, dtype=np.uint8))

    def run(*options):
        command = [sys.executable, "-m", "pytest", "--benchmark-max-time=0.01", *options]
        # pytest-benchmark turns itself off where it finds xdist's variables.
        alone = {key: value for key, value in os.environ.items() if "XDIST" not in key}
        done = subprocess.run(command, cwd=tmp_path, env=alone, capture_output=True, text=True)
        return done.stdout

    first = run("--fernc-update")
    assert "1 failed, 2 passed" in first
    assert "which is under 99%" in first
    assert "fernc skipped a check in test_mine.py::test_exact: bundle: model" in first
    assert "benchmark: 1 tests" in first
    fernc.compile(random_model(seed=1), bundle)
    assert "FAILED bundle: golden one" in run("-k", "exact")


def test_goldens_notice_that_a_label_now_means_another_class(tmp_path, bundle, small_model, photos):
    fernc.record(bundle, tmp_path / "goldens", images=photos)
    small_model.classes = small_model.classes[::-1]
    fernc.compile(small_model, bundle)
    verification = fernc.verify(bundle, backend="cpu", goldens=tmp_path / "goldens")
    assert "the classes were" in verification.summary()
