"""The web folder as an npm package: linted, type-checked, built by Vite, and used with three.js."""

import gzip
import json
import re
import shutil

import cv2
import numpy as np
import pytest

import fernc
from tests.hosts.every_host import MODELS, PHOTO
from tests.hosts.web.apps import ROOT, install_models, outcome, run, server
from tests.hosts.web.pages import HERE, snippet
from tests.hosts.web.scenes import BOTH, POSES, box_outline, overlap, screenshot
from tests.posters import INTRINSICS

PAGE = '<!doctype html><script type="module" src="./main.js"></script>'
MAIN = """import { RoadModel } from "road-model";
import { PostersModel } from "posters-model";
import { RandomModel } from "random-model";
import * as awkward from "awkward";

const AwkwardModel = Object.values(awkward).find((each) => each.Class);
const models = [RoadModel, PostersModel, RandomModel, AwkwardModel];
window.outcome = Promise.all(models.map(async (Model) => (await Model.open()).selfTest()))
  .catch((error) => error.message);
"""


@pytest.fixture(scope="module")
def app(road, posters, bits, tmp_path_factory):
    """An app that has installed four models' packages, as the guide says."""
    folder = tmp_path_factory.mktemp("app")
    shutil.copytree(posters.folder, folder / "posters")
    shutil.copytree(bits.folder, folder / "bits")
    fernc.compile(MODELS["awkward"](), folder / "awkward", targets=["web"])
    install_models(folder, road, "awkward@file:awkward/web", "./posters/web", "./bits/web")
    (folder / "index.html").write_text(PAGE)
    (folder / "main.js").write_text(MAIN)
    return folder


@pytest.fixture
def tool(node_tools):
    return lambda name: node_tools / "node_modules" / ".bin" / name


def test_the_sources_and_what_is_generated_pass_eslint(app, node_tools, tool):
    folder = node_tools / "linted"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "targets" / "web", folder / "sources")
    shutil.copytree(ROOT / "fernc/studio/page", folder / "studio")
    for name in ("road", "awkward", "posters", "bits"):
        shutil.copytree(app / name / "web", folder / name)
    for path in (HERE / "eslint.config.js", HERE / "rig.js", *ROOT.glob("fernc/backends/*.js")):
        shutil.copy(path, folder)
    run(folder, tool("eslint"), "--max-warnings=0")


def test_the_declarations_type_an_app(app, node_tools, tool):
    shutil.copy(HERE / "typed_app.ts", app)
    options = [
        "--strict",
        "--noEmit",
        "--skipDefaultLibCheck",
        "--target",
        "es2022",
        "--module",
        "nodenext",
        "--typeRoots",
        node_tools / "node_modules",
        "--types",
        "@webgpu/types",
    ]
    run(app, tool("tsc"), *options, "typed_app.ts", "awkward/web/index.d.ts")


@pytest.mark.parametrize("entry", ["", "webgpu/"])
def test_the_declarations_list_the_player_s_members(sites, road, entry):
    site = sites("swiftshader").fresh()
    texts = [road.data(f"web/{name}.d.ts").decode() for name in ("player/core", f"{entry}player")]
    declarations = "".join(text.partition("class Player")[2] for text in texts)
    declared = re.findall(r"^  (?:readonly |protected )?(\w+)[(:]", declarations, re.MULTILINE)
    body = """const own = Object.getPrototypeOf(Model.prototype);
        const prototypes = [own, Object.getPrototypeOf(own)];
        return [await Model.open(), ...prototypes].flatMap(Object.getOwnPropertyNames);"""
    assert set((site.on_webgpu() if entry else site).run(road, body)) == set(declared)


@pytest.mark.parametrize("own", [["player.js", "webgl/*.js"], ["webgpu/[!i]*.js"]])
def test_a_player_ships_as_written_and_is_at_most_25_kb_gzipped(road, own):
    web, sources = road.folder / "web", ROOT / "targets/web"
    patterns = ["player/*.js", *own]
    for path in (path for pattern in patterns for path in sources.glob(pattern)):
        assert (web / path.relative_to(sources)).read_bytes() == path.read_bytes()
    modules = [path for pattern in patterns for path in web.glob(pattern)]
    assert sum(len(gzip.compress(path.read_bytes())) for path in modules) <= 25_000


def test_vite_builds_an_app_with_four_models(app, tool, site):
    run(app, tool("vite"), "build", "--base=./")
    assert outcome(site, site.publish(app / "dist", "built") + "index.html") == [True] * 4


def test_vite_s_dev_server_needs_no_settings(app, tool, site):
    with server(app, tool("vite"), "--host", "127.0.0.1", "--strictPort") as address:
        assert outcome(site, address) == [True] * 4
        site.fresh()


@pytest.mark.platforms
def test_a_vite_app_chooses_webgpu_and_loads_only_that(app, tool, sites):
    site = sites("swiftshader").fresh()
    (app / "choice").mkdir()
    (app / "choice/index.html").write_text(PAGE)
    (app / "choice/main.js").write_text(
        f"""window.outcome = (async () => {{
            {snippet("Choosing at run time", page="webgpu")}
            const {{ device }} = await RoadModel.open();
            const loaded = performance.getEntriesByType("resource").map((it) => fetch(it.name));
            const texts = await Promise.all(loaded.map(async (each) => (await each).text()));
            return [device instanceof GPUDevice, /#version\\s100|draw[A]rrays/.test(texts.join())];
        }})();"""
    )
    run(app / "choice", tool("vite"), "build", "--base=./")
    address = site.publish(app / "choice/dist", "choice") + "index.html"
    assert outcome(site, address) == [True, False]
    with server(app / "choice", tool("vite"), "--host", "127.0.0.1", "--strictPort") as address:
        assert outcome(site, address) == [True, False]
        site.fresh()


@pytest.mark.platforms
def test_the_guide_s_three_js_code_uses_a_matte_on_webgpu(sites, road, node_tools):
    site = sites("swiftshader").fresh().on_webgpu()
    three = site.publish(node_tools / "node_modules/three/build", "three")
    imports = {f"three/{part}": f"{three}three.{part}.js" for part in ("webgpu", "tsl")}
    imports["road-model/webgpu"] = site.host(road) + "index.js"
    site.files["matte.html"] = f"""<!doctype html><canvas></canvas>
        <script type="importmap">{json.dumps({"imports": imports})}</script>
        <script type="module">{snippet("A matte in three.js", page="webgpu")}
            const next = () => new Promise((resolve) => video.requestVideoFrameCallback(resolve));
            await next().then(next).then(next);
            video.pause();
            window.outcome = model.readMatte().then((bytes) => [...bytes]);
        </script>""".encode()
    alpha = np.reshape(outcome(site, site.address + "matte.html"), (80, 96))
    shot = screenshot(site.page, "canvas").astype(int)
    assert min((alpha == 0).sum(), (alpha == 255).sum()) > 100
    assert abs(shot - (255, 215, 0))[alpha == 255].max() <= 2
    assert abs(shot - PHOTO[:80, :96])[alpha == 0].mean() < 8
    assert site.complaints == []
    site.fresh()


@pytest.mark.platforms
def test_the_guide_s_three_js_code_stands_a_cube_on_each_target(poster_site, posters, node_tools):
    site, page = poster_site, poster_site.page
    imports = {
        "three": site.publish(node_tools / "node_modules/three/build", "three") + "three.module.js",
        "posters-model": site.host(posters) + "index.js",
    }
    site.files["three.html"] = f"""<!doctype html><canvas></canvas>
        <script type="importmap">{json.dumps({"imports": imports})}</script>
        <script type="module">{snippet("A 3D object with three.js")}
            model.setIntrinsics(...{list(INTRINSICS)});
            window.isDrawn = () => cubes.children.length === 2;
        </script>""".encode()
    page.goto(site.address + "three.html")
    page.wait_for_function("window.isDrawn?.()")
    shot = screenshot(page, "canvas")
    hue, saturation, _ = cv2.cvtColor(shot, cv2.COLOR_RGB2HSV).transpose(2, 0, 1)
    # The posters have some orange of their own.
    is_orange = (
        (abs(hue - 19.0) < 4) & (saturation > 170) & (abs(shot - BOTH[0].astype(int)).max(2) > 12)
    )
    cubes = np.any([box_outline(pose, 30, 60, shot.shape) for pose in POSES], axis=0)
    assert overlap(is_orange, cubes) > 0.9
    assert site.complaints == []
