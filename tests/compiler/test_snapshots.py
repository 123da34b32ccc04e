"""Shaders as users will read them. `make snapshots` rewrites the files."""

import re
import zlib
from pathlib import Path

import pytest

import fernc
from fernc.bundles.build import compiled_files
from fernc.compiler.printing.languages import METAL, WGSL
from fernc.compiler.profiles import MOBILE, PROFILES
from tests.models import (
    SMALL_MODELS,
    random_codes,
    random_descriptor,
    random_keypoints,
    random_model,
    random_stages,
)

SNAPSHOTS = Path(__file__).parents[1] / "snapshots"
# The passes whose first lines are kept. For the others, which repeat these, a checksum is enough.
SHOWN = {
    "paper": "smoothed|remember|replace_result",
    "chain": "shifts|result",
    "boosted": "image_by2|colour_by4|fine_by4|medium_by8|coarse_by32|scores3_by4|result",
    "working size": "shrunk|corners|result",
    "shortlist": r"(luma|level|blocks|across|poses|patches)1|(?!overlay)[a-z]+",
    "likelihoods": "leaves|candidates",
    "codes": "glance_test|glance2|code0|result",
    "binary": "runs_across0|sums_across0|means|passed|result",
    "roots": "result",
    "projection": "result",
}
SHOWN_LINES = 24
LARGE_MODELS = {
    "paper": lambda: random_model(ferns=40, tests=9, classes=3, reach=8),
    "few taps": lambda: random_model(ferns=40, tests=6, reach=1),
    "chain": lambda: random_model(ferns=256, tests=5, shifts=4),
    "many classes": lambda: random_model(ferns=36, tests=3, classes=64),
    "boosted": lambda: random_stages(classes=38, strides=(16, 4), ferns=12, depth=6),
    "shortlist": lambda: random_keypoints(ferns=64, depth=12, tests=256),
    "likelihoods": lambda: random_keypoints(ferns=64, dense=True),
    "codes": random_codes,
    "projection": lambda: random_descriptor(form="projection", tests=512),
}


@pytest.fixture(autouse=True)
def _no_goldens(monkeypatch):
    """The reference takes longer over them than the compiler does over the shaders."""
    monkeypatch.setattr("fernc.bundles.build.stored_goldens", lambda *_: ([], {}))


def shaders_of(model, folder, profile="mobile"):
    manifest = fernc.compile(model, folder, profile=profile, targets=[]).bundle.manifest
    return {Path(name).name: (folder / name).read_text() for name in manifest.shader_files}


def assert_committed(request, path, text):
    if request.config.getoption("--update-snapshots"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    assert text == path.read_text()


def excerpt(name, text, shown):
    # The header has the version, which would change every checksum.
    body = "".join(text.splitlines(keepends=True)[3:])
    heading = f"=== {name}: {body.count(chr(10))} lines, CRC {zlib.crc32(body.encode()):08x}\n"
    if not re.fullmatch(rf"({shown})\.frag", name):
        return heading
    main = body[body.index("void main") :].splitlines(keepends=True)
    rest = "    ...\n" if len(main) > SHOWN_LINES else ""
    return heading + body[: body.index("precision")] + "".join(main[:SHOWN_LINES]) + rest + "\n"


@pytest.mark.parametrize("profile", PROFILES)
def test_a_tiny_model_s_whole_shaders_are_as_committed(request, tmp_path, profile):
    shaders = shaders_of(SNAPSHOTS / "toy.json", tmp_path, profile)
    for name in ("quad.vert", "result.frag", "overlay.frag"):
        assert_committed(request, SNAPSHOTS / profile / name, shaders[name])


@pytest.mark.parametrize("language", [WGSL, METAL], ids=lambda each: each.name)
def test_its_whole_shaders_in_the_other_languages_are_as_committed(request, language):
    platforms = ["web" if language is WGSL else "ios"]
    files, _ = compiled_files(fernc.load_model(SNAPSHOTS / "toy.json"), MOBILE, platforms)
    for name in ("quad.vert", "result.frag", "overlay.frag"):
        file = language.file(f"shaders/{name}")
        assert_committed(request, SNAPSHOTS / file.removeprefix("shaders/"), files[file].decode())


@pytest.mark.parametrize("name", SMALL_MODELS)
def test_each_form_s_shaders_are_as_committed(request, tmp_path, name):
    shaders = shaders_of(SMALL_MODELS[name](), tmp_path)
    text = "".join(excerpt(*shader, SHOWN[name]) for shader in shaders.items())
    assert_committed(request, SNAPSHOTS / "excerpts" / f"{name}.txt", text)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("name", LARGE_MODELS)
def test_lines_are_short_and_no_main_runs_long_without_a_comment(tmp_path, name, profile):
    for file, text in shaders_of(LARGE_MODELS[name](), tmp_path, profile).items():
        assert max(map(len, text.splitlines())) <= 100, file
        paragraphs = re.split("//.*", text[text.index("void main") :])
        assert max(paragraph.count(";") for paragraph in paragraphs) <= 50, file
