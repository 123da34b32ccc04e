"""A keypoint bundle's detector, its demo page and the `webgl` back end, in Chromium."""

from dataclasses import asdict

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from playwright.sync_api import expect

import fernc
from fernc.cpu.models import evaluate
from fernc.model.integer_file import read_integer_model
from fernc.model.keypoints import KeypointModel
from tests.hosts.expected import assert_same
from tests.hosts.other_views import with_other_views
from tests.hosts.web.pages import broad, snippet
from tests.hosts.web.scenes import BOTH, COPIES, NONE, ONE, POSES, landed, screenshot
from tests.posters import INTRINSICS, NAMES, trained

# `plain` has Python's fields, in its spelling. `draws` counts those that an action makes.
HELPERS = """const snake = (name) => name.replace(/[A-Z]/g, (big) => `_${big.toLowerCase()}`);
    const copied = (value) => (ArrayBuffer.isView(value) ? [...value] : value);
    const plain = (items) => items.map(({ printedWidth, ...item }) => Object.fromEntries(
        Object.entries(item).map(([name, value]) => [snake(name), copied(value)])));
    const ids = (items) => items.map(({ id }) => id);
    const draws = (gl, action) => {
        let count = 0;
        rig.intercept(gl, "drawArrays", (draw, ...values) => (count++, draw(...values)));
        action();
        delete gl.drawArrays;
        return count;
    };
"""
# The page keeps its model to itself, and would guess the intrinsics.
CALIBRATE = """async (intrinsics) => {
    const { prototype } = (await import("./index.js")).PostersModel, { process } = prototype;
    prototype.process = function (video) {
        this.setIntrinsics(...intrinsics);
        return process.call(this, video);
    };
}"""
NEXT_FRAMES = """async () => {
    const camera = document.getElementById("camera");
    for (const _ of [1, 2, 3]) await new Promise((next) => camera.requestVideoFrameCallback(next));
}"""


@pytest.fixture
def site(poster_site):
    return poster_site


def at_points(shot, points):
    """The colours of a screenshot at points of the camera's frame, which it shows whole."""
    scale = min(np.divide(shot.shape[:2], NONE.shape[:2]))
    x, y = ((points - INTRINSICS[2:]) * scale + np.divide(shot.shape[1::-1], 2)).astype(int).T
    return shot[y, x].astype(int)


def assert_has_houses(shot):
    """A white border, and a lit roof of the target's own colour, whose slopes differ."""
    border = [[x, y, 0] for x in (-98, 98) for y in (-73.5, 73.5)]
    slopes = [[-22, 0, 72], [22, 0, 72], [0, -22, 72], [0, 22, 72]]
    for pose, channel in zip(POSES, (0, 2), strict=True):
        assert at_points(shot, landed(border, pose)).min() > 200
        roof = at_points(shot, landed(slopes, pose))
        assert (roof.argmax(axis=1) == channel).all()
        assert np.ptp(roof[:, channel]) > 20


@pytest.mark.parametrize(("driver", "webgl"), [("system", 2), broad("swiftshader", 1)])
def test_the_self_test_passes_and_the_result_is_the_reference_s(sites, posters, driver, webgl):
    site = sites(driver).fresh()
    body = """const model = await Model.open({ webgl });
        const passed = model.selfTest();
        model.process(picture);
        const size = { width: model.resultWidth, height: model.resultHeight };
        const result = await rig.keep(model.read(), size);
        model.drawOverlay();
        return [passed, result, await rig.screen(model.gl, model)];"""
    passed, result, screen = site.run(posters, body, picture=BOTH[0], webgl=webgl)
    assert passed
    assert_array_equal(site.kept(screen)[::-1, :, :3], BOTH[0])
    assert_array_equal(site.kept(result), evaluate(read_integer_model(posters), BOTH[0]))


def test_a_sequence_is_tracked_as_python_tracks_it(site, posters):
    frames = [*BOTH[:3], ONE, NONE, BOTH[3], *COPIES]
    body = """const model = await Model.open();
        model.tracking = true;
        model.smoothing = 0.7;
        model.setIntrinsics(...intrinsics);
        const found = [], lost = [];
        for (const picture of pictures) {
            model.process(await rig.download(picture));
            model.detect(); // asking twice changes nothing
            found.push(plain(model.detect()));
            lost.push(plain(model.lost));
        }
        return [found, lost, [...model.projection(0.5, 20)]];"""
    pictures = [site.picture(each) for each in frames]
    values = {"pictures": pictures, "intrinsics": list(INTRINSICS)}
    found, lost, projection = site.run(posters, HELPERS + body, **values)
    indices = [[each["index"] for each in detections] for detections in found]
    assert indices == [[0, 1], [0, 1], [0, 1], [1], [], [0, 1], [0, 0], [0, 0]]
    assert [len(each) for each in lost] == [0, 0, 0, 1, 1, 0, 1, 0]
    options = {"intrinsics": INTRINSICS, "tracking": True, "smoothing": 0.7}
    with fernc.Detector(posters.folder, "cpu", **options) as detect:
        for detections, losses, pixels in zip(found, lost, frames, strict=True):
            assert_same(detections, detect(pixels))
            assert losses == [asdict(each) for each in detect.lost]
        assert_allclose(projection, detect.projection(0.5, 20).T.ravel())


def test_a_tracked_frame_draws_the_search_only_for_what_asks(site, posters):
    body = """const model = await Model.open(), { gl } = model;
        const frame = (picture) => draws(gl, () => model.process(picture) && model.detect());
        const size = () => ({ width: model.resultWidth, height: model.resultHeight });
        frame(first);
        const counts = [frame(second), draws(gl, () => model.drawOverlay())];
        const results = [await rig.keep(model.read(), size())];
        frame(first);
        const keypoints = [...model.keypoints()];
        frame(third);
        model.pause();
        const texture = model.resultTexture;
        model.resume();
        results.push(await rig.texels({ gl, ...size() }, texture));
        frame(first);
        results.push(await rig.texels({ gl, ...size() }, texture));
        return [counts, results, keypoints];"""
    values = {"first": BOTH[0], "second": BOTH[1], "third": BOTH[2]}
    counts, results, keypoints = site.run(posters, HELPERS + body, **values)
    assert counts == [2, 1]
    for result, pixels in zip(results, [BOTH[1], BOTH[2], BOTH[0]], strict=True):
        assert_array_equal(site.kept(result), evaluate(read_integer_model(posters), pixels))
    with fernc.Detector(posters.folder, "cpu") as detector:
        assert_array_equal(keypoints, detector.keypoints(BOTH[0]).ravel())


def test_what_breaks_a_sequence_loses_its_tracks(site, posters):
    body = """const model = await Model.open(), loser = rig.contextLoser(model.gl);
        const breaks = {
            none: () => model.process(empty), // it is never detected
            restart: () => model.restart(),
            size: () => model.process(picture, 90),
            test: () => model.selfTest(),
            timing: () => model.timeFrame(16, 16),
            context: () => (loser.lose(), loser.restore()),
        };
        const outcomes = {};
        model.smoothing = 0.9;
        model.process(picture);
        for (const [name, interrupt] of Object.entries(breaks)) {
            const before = ids(model.detect());
            await interrupt();
            model.process(turned, 90);
            const areNew = model.detect().map((each) => each.isNew);
            outcomes[name] = [areNew, before.map((id) => ids(model.lost).includes(id))];
        }
        return [outcomes, plain(model.detect())];"""
    values = {"picture": BOTH[0], "turned": np.rot90(BOTH[1]), "empty": NONE}
    outcomes, found = site.run(posters, HELPERS + body, **values)
    assert outcomes.pop("none") == [[False, False], [False, False]]
    assert outcomes == {name: [[True, True], [True, True]] for name in outcomes}
    with fernc.Detector(posters.folder, "cpu") as detect:
        for ours, theirs in zip(found, detect(BOTH[1]), strict=True):
            assert_same([ours | {"id": theirs.id}], [theirs])


def test_a_photo_s_targets_are_all_found_whatever_came_before(site, posters):
    """The second has the first's poster in the same place, and so nothing is lost between them."""
    body = """const image = async (picture) => {
            const element = Object.assign(new Image(), { src: rig.canvasOf(picture).toDataURL() });
            await element.decode();
            return element;
        };
        const model = await Model.open(), found = [];
        const bytesWith = (tracking) => (bytes) => ((model.tracking = tracking), bytes);
        for (const form of [rig.canvasOf, image, bytesWith(false), bytesWith(true)]) {
            model.restart();
            for (const picture of [first, second]) {
                model.process(await form(picture));
                model.detect();
            }
            found.push(plain(model.detect()));
        }
        return found;"""
    either, *separate, video = site.run(posters, HELPERS + body, first=ONE, second=BOTH[1])
    assert [each["is_new"] for each in either] == [True, False]
    assert [each["is_new"] for each in video] == [False]  # no search is due yet
    with fernc.Detector(posters.folder, "cpu") as detect:
        for found in separate:
            assert_same(found, detect(BOTH[1]))


def test_a_steady_frame_reuses_its_objects(site, posters):
    body = """const model = await Model.open();
        model.setIntrinsics(400, 400, 160, 120);
        const objects = () => {
            model.process(picture);
            const found = model.detect();
            const { homography, corners, pose, modelView, matches } = found[1];
            const numbers = [homography, corners, pose, modelView, matches.buffer];
            return [found, found[1], ...numbers, model.lost, model.projection(), model.read()];
        };
        const first = objects();
        const counts = rig.countObjects(model.gl);
        return [objects().every((each, at) => each === first[at]), counts.allocations];"""
    assert site.run(posters, body, picture=BOTH[0]) == [True, 0]


def test_misuse_is_named(site, posters):
    body = """const model = await Model.open();
        return Promise.all([
            () => model.detect(),
            () => model.keypoints(),
            () => model.setIntrinsics(0, 400, 160, 120),
            () => model.setIntrinsics(400, 400),
            () => model.projection(),
            () => model.process(picture) && model.projection(2, 1),
            () => (model.tracking = "no"),
        ].map(rig.failure));"""
    faults = site.run(posters, body, picture=NONE)
    early, frameless, flat, short, sizeless, crossed, worded = faults
    assert sizeless == frameless
    assert crossed.startswith("FerncError input: found a near of 2 and a far of 1")
    assert worded == "FerncError input: found a tracking of no, expected true or false"
    assert frameless.startswith("FerncError state: there is no frame")
    assert early.startswith("FerncError state: there is no result")
    assert flat.startswith("FerncError input: found intrinsics of 0, 400")
    assert short.startswith("FerncError input")


@pytest.mark.platforms
def test_the_views_are_the_pack_s_and_not_the_stub_s(site, posters, tmp_path):
    larger = fernc.compile(with_other_views(), tmp_path, targets=["web"]).bundle
    body = """const model = await Model.open({ pack });
        model.process(picture);
        return plain(model.detect());"""
    found = site.run(posters, HELPERS + body, pack=f"{site.host(larger)}model.fernc", picture=ONE)
    assert [each["view"] for each in found] == ["other"]
    with fernc.Detector(larger.folder, "cpu") as detect:
        assert_same(found, detect(ONE))


def test_the_guide_s_snippet_follows_the_targets(site, posters):
    opening, each_frame = snippet("Targets").split("// For each frame:")
    body = f"""const PostersModel = Model, objects = new Map(), seen = [];
        const add = (id, target) => objects.set(id, [target]);
        const place = (id, matrix) => (objects.get(id)[1] = matrix.length);
        const remove = (id) => objects.delete(id);
        {opening}
        for (const video of [both, one]) {{
            {each_frame}
            seen.push([...objects.values()]);
        }}
        return seen;"""
    objects = [[name, 16] for name in NAMES]
    assert site.run(posters, body, both=BOTH[0], one=ONE) == [objects, objects[1:]]


def test_the_guide_s_snippet_describes_python_s_keypoints(site, posters, bits):
    body = f"""const PostersModel = Model, BelidModel = await rig.modelClass(describing);
        let used;
        const use = (...arrays) => (used = arrays.map((each) => [...each]));
        {snippet("Descriptors")}
        return used;"""
    keypoints, rows = site.run(posters, body, video=ONE, describing=site.host(bits))
    with fernc.Detector(posters.folder, "cpu") as detector:
        wanted = detector.keypoints(ONE)
    assert len(wanted) > 100
    assert_array_equal(keypoints, wanted.ravel())
    assert_array_equal(rows, fernc.Descriptor(bits, scale=1).describe(ONE, wanted).ravel())


def test_a_bundle_has_only_its_own_kind_s_files(posters, road, bits):
    def names(bundle):
        return {path.name for path in (bundle.folder / "web").rglob("*.*")}

    detector = {"detector.js", "detector.d.ts", "fit.js", "report.js", "targets.js", "houses.js"}
    describer = {"describer.js", "describer.d.ts", "description.js", "matches.js"}
    assert names(posters) - names(road) == detector
    assert names(bits) - names(road) == describer


def test_the_demo_page_stands_a_house_on_each_target(site, posters):
    page = site.page
    page.goto(site.host(posters) + "index.html")
    expect(page.locator(".share")).to_contain_text(["inliers", "inliers"], timeout=30_000)
    expect(page.locator("#self-test")).to_have_text("passed")
    assert page.locator("#legend bdi").all_text_contents() == NAMES

    page.evaluate(CALIBRATE, list(INTRINSICS))
    page.evaluate(NEXT_FRAMES)
    assert_has_houses(screenshot(page, "#view"))

    page.locator("#mirror").check()
    page.evaluate(NEXT_FRAMES)
    assert_has_houses(screenshot(page, "#view")[:, ::-1])
    assert site.complaints == []


@pytest.mark.platforms
def test_the_webgl_back_end_verifies_and_detects(posters):
    assert fernc.verify(posters.folder, backend="webgl").failures == []
    with (
        fernc.Detector(posters.folder, "webgl") as in_browser,
        fernc.Detector(posters.folder, "cpu") as on_cpu,
    ):
        (found,), (wanted,) = in_browser(ONE), on_cpu(ONE)
        assert_array_equal(in_browser.keypoints(ONE), on_cpu.keypoints(ONE))
    assert found.target == NAMES[1]
    assert_array_equal(found.homography, wanted.homography)


def test_a_model_without_pictures_is_searched_in_every_frame(site, tmp_path):
    """As is one that a release trained."""
    model = trained().model
    keypoints = replace(model.keypoints, pictures=())
    bare = KeypointModel(name=model.name, classes=model.classes, keypoints=keypoints)
    bundle = fernc.compile(bare, tmp_path, targets=["web"]).bundle
    body = """const model = await Model.open();
        return [one, both].map((picture) => model.process(picture) && plain(model.detect()));"""
    found = site.run(bundle, HELPERS + body, one=ONE, both=BOTH[0])
    assert [len(each) for each in found] == [1, 2]
    with fernc.Detector(bundle.folder, "cpu", tracking=True) as detect:
        for detections, pixels in zip(found, [ONE, BOTH[0]], strict=True):
            assert_same(detections, detect(pixels))
