"""The manual's links lead somewhere, and its snippets work. hosts/web runs the web pages."""

import asyncio
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rattler
import typer
from PIL import Image

import fernc
from fernc.cli import app
from fernc.photos.images import write_png
from tests.models import noise, plain_labels, random_model
from tests.posters import frame, poster

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = [page.name for page in PAGES if page.name.startswith("guide-")]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def code_in(page):
    text = page.read_text("utf-8")
    return re.findall(r"^```sh\n.*?^```\n|`fernc [^`\n]*`", text, re.MULTILINE | re.DOTALL)


def run_commands(cli, block):
    for line in block.splitlines():
        assert cli(*shlex.split(line, comments=True)[1:]).returncode == 0, line


def follow_guide(page, cli):
    """Runs its commands and its Python, and checks that its web page imports what they wrote."""
    run_commands(cli, *blocks(page, "sh"))
    exec(*blocks(page, "python"), {})
    name, module = re.search(r'import { (\w+) } from "(.*)"', *blocks(page, "html")).groups()
    assert f"export class {name} " in Path(module).read_text("utf-8")


@pytest.fixture
def street(tmp_path, monkeypatch):
    """The working folder has the guides' poster, and their labelled photo, which shows it."""
    photo = frame((poster(0), np.array([[1, 0, 60], [0, 1, 45], [0, 0, 1.0]])))
    monkeypatch.chdir(tmp_path)
    write_png("photos/street.mask.png", (photo[..., 0] > 150).view(np.uint8))
    Image.fromarray(photo).save("photos/street.jpg")
    Image.fromarray(poster(0)).save("poster.jpg")
    Path("photos/classes.txt").write_text("background\nroad\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.usefixtures("light_training")
def test_the_python_snippets_run(tmp_path, monkeypatch):
    snippets = [
        block
        for page in ("training", "python", "targets", "descriptors")
        for block in blocks(f"{page}.md", "python")
    ]
    assert len(snippets) == 5
    monkeypatch.chdir(tmp_path)
    exec("\n".join(snippets), {})


@pytest.mark.usefixtures("light_training", "street")
def test_the_mask_guide_works_from_top_to_bottom(cli):
    """The demo's test trains in full."""
    follow_guide("guide-mask.md", cli)
    assert Path("results/street.overlay.png").exists()
    matte, golden = (
        np.array(Image.open(name)) for name in ("results/street.matte.png", "golden.png")
    )
    assert (matte == 255).any()
    assert (golden[matte == 255] == (255, 215, 0)).all()


@pytest.mark.usefixtures("street")
def test_the_poster_guide_works_from_top_to_bottom(cli, capfd):
    follow_guide("guide-poster.md", cli)
    assert '"target":"poster"' in Path("found/street.json").read_text()
    # 42 cm span 200 of the frame's 320 pixels, and those span 65 degrees.
    assert capfd.readouterr().out == "poster is 0.53 m away\n"


def test_the_guides_run_every_command_of_the_readme():
    """A guide may add options to one."""
    tested = "".join(block for name in GUIDES for block in blocks(name, "sh")).splitlines()
    promised = re.findall(
        r"^(fernc (?!studio|demo).*?) *(?:#|$)", PAGES[0].read_text("utf-8"), re.M
    )
    assert promised
    for command in promised:
        assert any(f"{line} ".startswith(f"{command} ") for line in tested), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_that_a_page_names_exists(page):
    commands = typer.main.get_command(app).commands
    for name, rest in re.findall(
        r"(?:^|`)fernc ([a-z-]+) ([^`#\n]*)", "".join(code_in(page)), re.M
    ):
        options = {option for each in commands[name].params for option in each.opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", rest)) <= options, f"{name} {rest}"


def test_the_api_s_page_names_all_of_it():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in dir(fernc) if name not in text] == ["__version__"]


def test_the_ci_guide_works_from_top_to_bottom(tmp_path, cli, bundle, small_model):
    bundle.rename(tmp_path / "road")
    fernc.save_model(small_model, tmp_path / "road.json")
    retrained, photo = random_model(seed=1), noise(30, 20)
    write_png(tmp_path / "photos/a.png", photo)
    write_png(tmp_path / "test/a.png", photo)
    goldens, accuracy, retraining = blocks("guide-ci.md", "sh")
    run_commands(cli, goldens)
    fernc.save_model(retrained, tmp_path / "road.json")
    write_png(tmp_path / "test/a.mask.png", plain_labels(retrained, photo).astype(np.uint8))
    run_commands(cli, retraining + accuracy)
    (tmp_path / "test_bundle.py").write_text(*blocks("guide-ci.md", "python"))
    options = "-q", "--benchmark-disable"
    subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, check=True)


def test_the_workflow_passes_actionlint(tmp_path):
    async def install(prefix):
        system = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], ["actionlint"], virtual_packages=system)
        await rattler.install(packages, prefix, show_progress=False)

    actionlint = ROOT / "build/actionlint/bin/actionlint"
    if not actionlint.exists():
        asyncio.run(install(actionlint.parents[1]))
    (workflow,) = blocks("guide-ci.md", "yaml")
    for text, code in ((workflow, 0), (workflow.replace("runs-on", "run-on"), 1)):
        assert (
            subprocess.run([actionlint, "-"], input=text, text=True, cwd=tmp_path).returncode
            == code
        )
