"""Reports tell what ran and what it gave, never show an earlier pass, and spare other files."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

import fernc
from fernc.backends.cpu import CpuPlayer
from fernc.cli import checks
from fernc.cli.reporting import ReportingCommand
from fernc.conformance import verify
from fernc.conformance.comparer import Comparer
from fernc.cpu.descriptor import numbers_in
from fernc.cpu.keypoints import keypoint_positions
from fernc.cpu.models import evaluate
from fernc.model.descriptor import probes
from fernc.photos.images import write_png
from fernc_runtime.bundle import Bundle
from tests.conformance.test_ci_kit import Page
from tests.models import noise, random_descriptor, random_keypoints
from tests.posters import poster

# How the first release's reports begin.
RELEASED_JUNIT = (
    '<testsuites name="road">\n  <testsuite name="fernc.bundle" tests="2" failures="0">'
)
RELEASED_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>fernc verify: road</title>"""


@pytest.fixture
def reports(tmp_path):
    """Where earlier passes lie."""
    junit, html = tmp_path / "out.xml", tmp_path / "out.html"
    junit.write_text(RELEASED_JUNIT)
    html.write_text(RELEASED_PAGE)
    return {"junit": junit, "html": html}


def cause_in(reports):
    cause = ElementTree.parse(reports["junit"]).find(".//failure").text
    assert "verify stopped" in Page(reports["html"]).text
    assert cause in Page(reports["html"]).text
    return cause


def test_a_check_that_did_not_run_is_not_counted_as_passed(bundle, reports):
    found = fernc.verify(bundle, backend="cpu", **reports)
    counts = f"{len(found.checks) - 1} checks passed, and 1 did not run"
    assert "SKIPPED bundle: model" in found.summary()
    assert counts in found.summary()

    suites = ElementTree.parse(reports["junit"])
    assert suites.find(".//testcase[@name='model']/skipped") is not None
    assert suites.getroot().get("skipped") == "1"
    assert suites.find(".//property[@name='bundle']").get("value") == str(bundle)
    text = Page(reports["html"]).text
    assert all(each in text for each in (counts, str(bundle), "class 1", found.renderers["cpu"]))


def test_a_check_that_did_not_run_fails_a_strict_verify(bundle, cli):
    done = cli("verify", bundle, "--backend", "cpu", "--strict")
    assert done.returncode == 1
    assert "FAILED bundle: model\n    it did not run" in done.stdout


@pytest.mark.parametrize(
    ("mistake", "words"),
    [({"backend": "metal"}, "no back end 'metal'"), ({"model": "none.json"}, "none.json")],
)
def test_a_verify_that_stops_says_why(bundle, reports, mistake, words):
    with pytest.raises(fernc.FerncError):
        fernc.verify(bundle, **mistake, **reports)
    assert words in cause_in(reports)


def test_reports_are_red_while_verify_runs_in_case_it_is_killed(bundle, reports, monkeypatch):
    def interrupted(*_):
        assert "did not finish" in cause_in(reports)
        raise KeyboardInterrupt

    monkeypatch.setattr(verify, "open_player", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fernc.verify(bundle, **reports)
    assert "interrupted" in cause_in(reports)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [("", "DIR"), ("b --backed gl", "--backed"), ("b --size big", "'big'"), ("b c", "extra")],
)
def test_arguments_that_do_not_parse_turn_the_reports_red(reports, arguments, words):
    app = typer.Typer()
    app.command("verify", cls=ReportingCommand)(checks.verify)
    named = [f"--{option}={path}" for option, path in reports.items()]
    assert CliRunner().invoke(app, ["--help", *named]).exit_code == 0
    assert reports["junit"].read_text() == RELEASED_JUNIT
    assert CliRunner().invoke(app, [*arguments.split(), *named]).exit_code
    assert words in cause_in(reports)


def test_a_compare_that_stops_says_why(tmp_path, bundle):
    write_png(tmp_path / "photos/a.png", noise(9, 9))
    fernc.compare(bundle, bundle, tmp_path / "photos", html=tmp_path / "out.html")
    with pytest.raises(fernc.FerncError):
        fernc.compare(bundle, tmp_path / "none.json", tmp_path, html=tmp_path / "out.html")
    assert re.search(r"compare stopped.*none\.json", Page(tmp_path / "out.html").text, re.DOTALL)


@pytest.mark.parametrize("name", ["model.json", "bundle/web/index.html", "tests.xml", "out.html"])
def test_a_report_replaces_no_other_file(tmp_path, bundle, small_model, reports, name):
    fernc.save_model(small_model, tmp_path / "model.json")
    (tmp_path / "tests.xml").write_text('<testsuites name="mine"><testsuite name="pytest">')
    before = (tmp_path / name).read_bytes()
    for run in (
        lambda: fernc.verify(bundle, junit=tmp_path / name),
        lambda: fernc.compare(bundle, bundle, tmp_path, html=tmp_path / name),
    ):
        with pytest.raises(fernc.FerncError, match="would be replaced"):
            run()
    assert (tmp_path / name).read_bytes() == before


def test_a_refused_report_does_not_keep_the_other_green(tmp_path, bundle, reports):
    with pytest.raises(fernc.FerncError):
        fernc.verify(bundle, junit=bundle / "manifest.json", html=reports["html"])
    assert "verify stopped" in Page(reports["html"]).text


def checked(folder, model, image, texture, damage):
    """The check of a back end that gives one wrong texture."""

    class Faulty(CpuPlayer):
        def read(self, name="result"):
            pixels = super().read(name).copy()
            if name == texture:
                damage(pixels)
            return pixels

    bundle = Bundle.open(fernc.compile(model, folder, targets=[]).bundle.folder)
    comparer = Comparer(bundle, with_pictures=True)
    comparer.players["faulty"] = Faulty(bundle)
    (check,) = comparer.on_back_ends("image", image, evaluate(comparer.model, image))
    return check


def pixels_of(url):
    return np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))


@pytest.mark.parametrize("kind", ["texture", "keypoints", "descriptor"])
def test_the_actual_picture_is_the_back_end_s_overlay(tmp_path, small_model, kind):
    model = {
        "texture": small_model,
        "keypoints": random_keypoints(),
        "descriptor": random_descriptor(),
    }[kind]
    grey = np.full((20, 30, 3), 200, np.uint8)
    check = checked(tmp_path, model, grey, "overlay", lambda pixels: pixels.fill(0))
    assert check.failure.startswith("in the overlay, 600 of 600 differ")
    row = {caption: pixels_of(url) for caption, url in check.pictures[0].items()}
    assert row["actual"].max() == 0 < row["expected"].min()
    assert row["difference"].any(axis=2).all()


def test_a_further_routine_s_fault_is_named_and_shown(tmp_path):
    check = checked(tmp_path, random_keypoints(), poster(0), "keypoints", lambda p: p.fill(0))
    assert re.match(r"in the routine keypoints, .* at \(.*\): found no keypoint", check.failure)
    result, routine = check.pictures
    assert result["expected"] == result["actual"]
    assert routine["keypoints, actual"] == routine["input"] != routine["keypoints, expected"]


def test_a_keypoint_s_fault_is_located(tmp_path):
    model = random_keypoints()
    records = evaluate(model.keypoints, poster(0)).reshape(-1, 16)
    slot = np.flatnonzero(records[:, :2].any(axis=1))[-1]
    ((x, y),) = keypoint_positions(records[slot : slot + 1])

    def damage(pixels):
        pixels.reshape(-1, 16)[slot, 13] ^= 1

    failure = checked(tmp_path, model, poster(0), "result", damage).failure
    assert f"slot {slot}, which should hold the keypoint at ({x:.2f}, {y:.2f}): score [" in failure


@pytest.mark.parametrize(
    ("form", "words"), [("binary", "bit 26 is"), ("projection", "number 3 is")]
)
def test_a_descriptor_s_fault_is_located(tmp_path, form, words):
    def damage(pixels):
        pixels.reshape(2048, -1)[40, 3] ^= 4

    check = checked(tmp_path, random_descriptor(form=form), noise(90, 70), "result", damage)
    x, y = numbers_in(probes())[40, :2] / 4
    assert (
        f"1 of 2048 descriptors differ, the first for keypoint 40 at ({x:g}, {y:g})"
        in check.failure
    )
    assert words in check.failure
    assert pixels_of(check.pictures[0]["difference"])[round(y), round(x), 0] == 255
    assert pixels_of(check.pictures[1]["difference"]).any(axis=2).sum() == 1
