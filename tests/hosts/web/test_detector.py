"""A keypoint bundle's detector, its demo page and the `webgl` back end, in Chromium."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

import fernc
from fernc.cpu.fitter import projected
from fernc.cpu.models import evaluate
from fernc.model.integer_file import read_integer_model
from tests.hosts.expected import assert_same
from tests.hosts.other_views import with_other_views
from tests.hosts.web.pages import snippet, write_clip
from tests.posters import INTRINSICS, NAMES, frame, placed, poster

LEFT = placed((0.2, -0.3, 0.1), (-190, -145, 520))[1]
RIGHT = placed((-0.1, 0.2, -0.2), (-25, 20, 580))[1]
BOTH = [frame((poster(0), LEFT), (poster(1), RIGHT), seed=seed) for seed in range(8)]
ONE = frame((poster(1), RIGHT))
NONE = frame()
OUTLINE = np.array([[0, 0], [200, 0], [200, 150], [0, 150]]) - 0.5

PLAIN = """const plain = (detections) => JSON.parse(JSON.stringify(
    detections, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
"""
# The corners of each pinned picture, in the camera's pixels, in each of some frames.
WATCH_PINS = """async (count) => {
    const view = document.getElementById("view");
    const box = view.getBoundingClientRect();
    const scale = Math.min(box.width / view.width, box.height / view.height);
    const corners = (pin) => [[0, 0], [200, 0], [200, 150], [0, 150]].map(([across, down]) => {
        const matrix = new DOMMatrix(pin.style.transform);
        const { x, y, w } = matrix.transformPoint({ x: across, y: down });
        return [
            (x / w - box.width / 2) / scale + view.width / 2 - 0.5,
            (y / w - box.height / 2) / scale + view.height / 2 - 0.5,
        ];
    });
    const camera = document.getElementById("camera");
    const seen = [];
    while (seen.length < count) {
        await new Promise((next) => camera.requestVideoFrameCallback(next));
        seen.push([...document.querySelectorAll("#pins canvas:not([hidden])")].map(corners));
    }
    return seen;
}"""


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("camera") / "posters.y4m", *BOTH)


@pytest.fixture
def site(sites, clip):
    """Its camera shows both posters, still but for noise."""
    site = sites("system", clip)
    yield site.fresh()
    site.fresh()


def screenshot(page):
    png = np.frombuffer(page.locator("#view").screenshot(), np.uint8)
    return cv2.imdecode(png, cv2.IMREAD_COLOR)


def has_white_borders(shot):
    """Whether the browser has really drawn the pinned pictures' corners on the posters'."""
    scale = min(np.divide(shot.shape[:2], NONE.shape[:2]))
    inset = np.array([[1, 1], [198, 1], [198, 148], [1, 148]])
    corners = np.vstack([projected(inset, LEFT), projected(inset, RIGHT)])
    x, y = ((corners - INTRINSICS[2:]) * scale + np.divide(shot.shape[1::-1], 2)).astype(int).T
    return shot[y, x].min() > 200


@pytest.mark.parametrize(("driver", "webgl"), [("system", 2), ("swiftshader", 1)])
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


def test_smoothed_detections_and_poses_are_python_s(site, posters):
    frames = [*BOTH[:3], ONE, NONE, BOTH[3]]
    body = """const model = await Model.open();
        model.smoothing = 0.7;
        model.setIntrinsics(...intrinsics);
        const found = [];
        for (const picture of pictures) {
            model.process(await rig.download(picture));
            model.detect(); // asking twice changes nothing
            found.push(plain(model.detect()));
        }
        return found;"""
    pictures = [site.picture(each) for each in frames]
    found = site.run(posters, PLAIN + body, pictures=pictures, intrinsics=list(INTRINSICS))
    assert [len(each) for each in found] == [2, 2, 2, 1, 0, 2]
    with fernc.Detector(posters.folder, "cpu", intrinsics=INTRINSICS, smoothing=0.7) as detect:
        for detections, pixels in zip(found, frames, strict=True):
            assert_same(detections, detect(pixels))


def test_a_turned_frame_after_a_self_test_is_unsmoothed_and_has_no_pose(site, posters):
    body = """const model = await Model.open();
        model.smoothing = 0.9;
        model.process(before);
        model.detect();
        model.selfTest();
        model.process(turned, 90);
        return plain(model.detect());"""
    found = site.run(posters, PLAIN + body, before=BOTH[0], turned=np.rot90(BOTH[1]))
    with fernc.Detector(posters.folder, "cpu") as detect:
        assert_same(found, detect(BOTH[1]))
    assert [each["pose"] for each in found] == [None, None]


def test_a_steady_frame_reuses_its_objects(site, posters):
    body = """const model = await Model.open();
        model.setIntrinsics(400, 400, 160, 120);
        const objects = () => {
            model.process(picture);
            const found = model.detect();
            const { homography, corners, pose, matches } = found[1];
            return [found, found[1], homography, corners, pose, matches.buffer, model.read()];
        };
        const first = objects();
        const counts = rig.countObjects(model.gl);
        return [objects().every((each, at) => each === first[at]), counts.allocations];"""
    assert site.run(posters, body, picture=BOTH[0]) == [True, 0]


def test_misuse_is_named(site, posters, road):
    body = """const model = await Model.open();
        return Promise.all([
            () => model.detect(),
            () => model.keypoints(),
            () => model.setIntrinsics(0, 400, 160, 120),
            () => model.setIntrinsics(400, 400),
            () => Model.open({ pack }),
        ].map(rig.failure));"""
    pack = f"{site.host(road)}model.fernc"
    early, frameless, flat, short, other = site.run(posters, body, pack=pack)
    assert frameless.startswith("FerncError state: there is no frame")
    assert early.startswith("FerncError state: there is no result")
    assert flat.startswith("FerncError input: found intrinsics of 0, 400")
    assert short.startswith("FerncError input")
    assert other == "FerncError pack: the pack is of another model, road"


def test_the_views_are_the_pack_s_and_not_the_stub_s(site, posters, tmp_path):
    larger = fernc.compile(with_other_views(), tmp_path, targets=["web"]).bundle
    body = """const model = await Model.open({ pack });
        model.process(picture);
        return plain(model.detect());"""
    found = site.run(posters, PLAIN + body, pack=f"{site.host(larger)}model.fernc", picture=ONE)
    assert [each["view"] for each in found] == ["other"]
    with fernc.Detector(larger.folder, "cpu") as detect:
        assert_same(found, detect(ONE))


def test_the_guide_s_snippet_finds_the_targets(site, posters):
    body = f"""const PostersModel = Model, placed = [];
        const place = (target, corners, pose) => placed.push([target, corners.length, pose.length]);
        {snippet("Targets")}
        return placed;"""
    assert site.run(posters, body, video=BOTH[0]) == [[name, 8, 12] for name in NAMES]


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

    detector = {"detector.js", "detector.d.ts", "fit.js", "targets.js"}
    describer = {"describer.js", "describer.d.ts", "description.js", "matches.js"}
    assert names(posters) - names(road) == detector
    assert names(bits) - names(road) == describer


def test_the_demo_page_pins_a_picture_steadily_onto_each_target(site, posters):
    page = site.page
    page.goto(site.host(posters) + "index.html")
    expect(page.locator(".share")).to_contain_text(["inliers", "inliers"], timeout=30_000)
    expect(page.locator("#self-test")).to_have_text("passed")
    assert page.locator("#legend bdi").all_text_contents() == NAMES

    steadied = np.array(page.evaluate(WATCH_PINS, 12))
    truth = np.array([projected(OUTLINE, homography) for homography in (LEFT, RIGHT)])
    assert np.linalg.norm(steadied - truth, axis=-1).max() < 2

    assert has_white_borders(screenshot(page))

    page.locator("#smoothing").fill("0")
    raw = np.array(page.evaluate(WATCH_PINS, 12))
    jitter, raw_jitter = (np.abs(np.diff(each, axis=0)).mean() for each in (steadied, raw))
    assert jitter < min(0.1, raw_jitter / 2)

    page.locator("#smoothing").fill("0.8")
    page.locator("#mirror").check()
    page.evaluate(WATCH_PINS, 2)
    assert has_white_borders(screenshot(page)[:, ::-1])
    assert site.complaints == []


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
