"""The player in Chromium."""

import struct

import numpy as np
import pytest
from msgspec import to_builtins
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

import fernc
from fernc.model.paper import TextureModel
from fernc_runtime.manifest import SMOOTHING, holds
from tests.hosts.every_host import (
    MODELS,
    PHOTO,
    EveryHost,
    pack_path,
    resealed,
)
from tests.hosts.expected import Frame, expected
from tests.hosts.web.pages import broad, result_of, snippet
from tests.hosts.web.players import WebHost
from tests.models import noise, random_fields, random_model


@pytest.fixture(
    scope="class", params=[("system", 2), broad(("swiftshader", 1))], ids=["mesa", "swiftshader"]
)
def host(sites, request):
    driver, webgl = request.param
    return WebHost(sites(driver).fresh(), webgl)


class TestWebHost(EveryHost):
    # The other models prove the same of the host, and this one is slow to compile.
    @pytest.mark.parametrize("model", [broad(n) if n == "boosted" else n for n in MODELS])
    def test_frames_of_changing_sizes_are_exact(self, host, bundles, model):
        super().test_frames_of_changing_sizes_are_exact(host, bundles, model)


def compiled(model, folder):
    return fernc.compile(model, folder, targets=["web"]).bundle


@pytest.mark.parametrize(("driver", "version"), [("system", 1), broad("swiftshader", 2)])
def test_every_kind_of_input_is_exact(sites, road, driver, version):
    site = sites(driver).fresh()
    body = """
        const model = await Model.open({ gl: rig.context(version) });
        const canvas = rig.canvasOf(photo);
        const image = Object.assign(new Image(7, 7), { src: canvas.toDataURL() });
        await image.decode();
        const withAnyAlpha = rig.imageData(photo).data.map((it, at) => at % 4 < 3 ? it : at % 251);
        const inputs = {
            rgb: photo,
            imageData: rig.imageData(photo),
            canvas,
            image,
            bitmap: await createImageBitmap(canvas),
            videoFrame: new VideoFrame(canvas, { timestamp: 0 }),
            texture: rig.textureOf(model.gl, photo),
            rgbAgain: photo,
            rgba: { ...photo, data: withAnyAlpha },
        };
        const results = {};
        for (const [name, input] of Object.entries(inputs)) {
            model.process({ data: new Uint8Array(3), width: 1, height: 1 });
            results[name] = [];
            for (const turn of turns) {
                model.process(input, ...turn);
                results[name].push(await rig.result(model));
            }
        }
        const { gl } = model;
        return [results, gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S) === gl.REPEAT];
    """
    # An upright picture is read where it was uploaded, and any other is copied.
    turns = [[90, True], [0, False], [0, True]]
    results, parameters_kept = site.run(road, body, photo=PHOTO, version=version, turns=turns)
    wanted = [result_of(road, PHOTO, *turn) for turn in turns]
    for name, kept in results.items():
        for result, right in zip(kept, wanted, strict=True):
            assert_array_equal(site.kept(result), right, name)
    assert parameters_kept


def test_a_video_is_exact_from_the_pixels_that_the_browser_decodes(site, road):
    body = """
        const model = await Model.open();
        const video = Object.assign(document.createElement("video"), { muted: true });
        const early = model.process(video);
        video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
        await video.play();
        await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        model.process(video);
        const gl = rig.context(2), texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, video);
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
        return [early, await rig.screen(gl, model), await rig.result(model)];
    """
    early, decoded, result = site.run(road, body)
    decoded = site.kept(decoded)[..., :3]
    assert not early
    assert np.abs(decoded.astype(int) - PHOTO[:80, :96]).mean() < 8
    assert_array_equal(site.kept(result), result_of(road, decoded))


@pytest.mark.parametrize(("version", "extensions"), [(2, True), broad(1, True), (1, False)])
def test_the_app_s_state_is_kept_and_does_no_harm(site, road, version, extensions):
    body = """
        const gl = rig.context(version);
        if (!extensions) gl.getExtension = () => null;
        const texture = rig.textureOf(gl, photo);
        let dithered = false;
        rig.intercept(gl, "drawArrays", (draw, ...values) => {
            dithered ||= gl.isEnabled(gl.DITHER);
            draw(...values);
        });
        gl.viewport(0, 0, photo.width, photo.height);
        rig.upsetState(gl);
        const states = [rig.snapshot(gl)];
        const model = await Model.open({ gl });
        const passed = model.selfTest();
        const results = [];
        for (const input of [photo, texture, rig.canvasOf(photo)]) {
            model.process(input);
            results.push(await rig.result(model));
            states.push(rig.snapshot(gl));
        }
        model.drawOverlay();
        const shown = await createImageBitmap(gl.canvas, 0, 128 - photo.height, 111, photo.height);
        model.release();
        states.push(rig.snapshot(gl));
        const flat = new OffscreenCanvas(photo.width, photo.height).getContext("2d");
        flat.drawImage(shown, 0, 0);
        const overlay = await rig.keep(flat.getImageData(0, 0, 111, photo.height).data, photo);
        return [states, results, overlay, passed && !dithered && !gl.getError()];
    """
    states, results, overlay, sound = site.run(
        road, body, photo=PHOTO, version=version, extensions=extensions
    )
    ((wanted_result, wanted_overlay),) = expected(road, [Frame(PHOTO)])
    for state in states[1:]:
        assert state == states[0]
    for result in results:
        assert_array_equal(site.kept(result), wanted_result)
    assert_array_equal(site.kept(overlay), wanted_overlay)
    assert sound


def test_two_models_share_a_context_and_draw_into_the_app_s_framebuffer(site, road, tmp_path):
    other = compiled(random_model(ferns=2, tests=3, classes=3), tmp_path)
    body = """
        const gl = rig.context(2);
        const models = [await Model.open({ gl }), await (await rig.modelClass(other)).open({ gl })];
        const attach = (it) =>
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, it, 0);
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        gl.viewport(0, 0, photo.width, photo.height);
        for (const model of models) model.process(photo);
        const outputs = [];
        for (const model of models) {
            attach(model.resultTexture);
            const result = await rig.screen(gl, model);
            attach(rig.textureOf(gl, photo).texture);
            model.drawOverlay();
            const labels = await rig.keep(model.readLabels(), model);
            outputs.push([result, await rig.screen(gl, model), labels]);
        }
        return outputs;
    """
    outputs = site.run(road, body, photo=PHOTO, other=site.host(other))
    for bundle, (result, overlay, labels) in zip((road, other), outputs, strict=True):
        ((wanted_result, wanted_overlay),) = expected(bundle, [Frame(PHOTO)])
        assert_array_equal(site.kept(result), wanted_result)
        assert_array_equal(site.kept(overlay)[::-1], wanted_overlay)
        assert_array_equal(site.kept(labels), wanted_result[..., :1])


def test_frames_allocate_nothing_and_release_frees_everything(site, road):
    body = """
        const gl = rig.context(2), counts = rig.countObjects(gl);
        const model = await Model.open({ gl });
        Object.assign(model, { smoothing: 0.5, matteClass: 1 });
        const frame = () => model.process(photo, 180) && model.drawOverlay() && model.drawCutout();
        frame();
        const [pixels, labels, before] = [model.read(), model.readLabels(), counts.allocations];
        for (let count = 0; count < 100; count++) frame();
        const reused = pixels === model.read() && labels === model.readLabels();
        const added = counts.allocations - before;
        model.release();
        const pack = await (await fetch(`${folder}model.fernc`)).arrayBuffer();
        for (let count = 0; count < 4; count++) {
            const another = await Model.open({ gl, pack });
            if (count % 2 === 0) another.process(photo);
            another.release();
        }
        return [before > 0, added, reused, counts.alive];
    """
    assert site.run(road, body, photo=noise(5, 4)) == [True, 0, True, 0]


def test_a_draw_has_no_texture_until_its_conditions_hold(site, road):
    body = """
        const gl = rig.context(2), calls = { createTexture: 0, drawArrays: 0 };
        const model = await Model.open({ gl });
        for (const name in calls) {
            rig.intercept(gl, name, (original, ...values) => (calls[name]++, original(...values)));
        }
        return [0, 0.5].map((smoothing) => {
            calls.drawArrays = 0;
            model.smoothing = smoothing;
            model.process(photo);
            return Object.values(calls);
        });
    """

    def needs(draws):
        textures = {name for draw in draws for name in (draw.destination, *draw.inputs.values())}
        # The import has one of each.
        return [1 + len(textures), 1 + len(draws)]

    plain, smoothed = site.run(road, body, photo=noise(5, 4))
    assert plain == needs(road.manifest.plain_frame())
    draws = [each for each in road.manifest.routines["frame"] if holds(each.when, {SMOOTHING: 128})]
    assert smoothed == needs(draws) != plain


@pytest.mark.parametrize("version", [1, 2])
def test_opening_links_a_plain_frame_in_slices_and_the_rest_in_the_background(site, road, version):
    """The driver has no parallel compiler, and takes 10 ms to answer unless a fence has passed."""
    body = """
        const gl = rig.context(version);
        rig.intercept(gl, "getExtension", (get, it) => (/parallel/.test(it) ? null : get(it)));
        rig.intercept(window, "setTimeout", (wait, action) => wait(action));
        let isIdle = false, waits = 0, most = 0, links = 0;
        rig.intercept(gl, "linkProgram", (link, it) => ((isIdle = false), links++, link(it)));
        if (gl.deleteSync) rig.intercept(gl, "deleteSync", (end, it) => ((isIdle = true), end(it)));
        rig.intercept(gl, "getProgramParameter", (get, ...values) => {
            if (isIdle) return get(...values);
            most = Math.max(most, ++waits);
            setTimeout(() => (waits = 0));
            for (const end = performance.now() + 10; performance.now() < end; );
            return get(...values);
        });
        const model = await Model.open({ gl });
        const atOpen = links;
        gl.getProgramParameter = gl.checkFramebufferStatus = gl.readPixels = null;
        const shown = model.process(photo) && model.drawOverlay();
        const atFrame = links;
        for (let turn = 0; turn < 1000 && links < atOpen + later; turn++) {
            await new Promise((resolve) => setTimeout(resolve));
        }
        const atRest = links;
        delete gl.getProgramParameter;
        Object.assign(model, { smoothing: 0.5, matteClass: 1 });
        const cutOut = model.process(photo) && model.drawCutout();
        return [most, shown, cutOut, [atFrame, atRest, links].map((count) => count - atOpen)];
    """
    later = len({each.fragment for each in road.manifest.draws if each.when})
    answer = site.run(road, body, photo=noise(5, 4), version=version, later=later)
    assert answer == [2 - version, True, True, [0, later, later]]


def test_a_shader_that_is_linked_late_is_refused_by_the_frame_that_needs_it(site, road):
    source = road.data(next(each.fragment for each in road.manifest.draws if each.name == "matte"))
    pack = pack_path(road, "web").read_bytes().replace(source, source.replace(b"main", b"mane"))
    site.files["wrong.fernc"] = resealed(pack)
    body = """const model = await Model.open({ pack: "wrong.fernc" });
        model.matteClass = 1;
        const refusals = [await rig.failure(() => model.process(photo))];
        refusals.push(await rig.failure(() => model.selfTestAsync()));
        model.matteClass = null;
        return [refusals, model.process(photo)];"""
    refusals, goes_on = site.run(road, body, photo=noise(5, 4))
    assert all("shader: the driver refuses pass matte\n" in each for each in refusals)
    assert goes_on


def test_a_timing_is_refused_without_harm_and_keeps_the_settings(sites, road):
    body = """
        const model = await Model.open(), faults = [];
        Object.assign(model, { smoothing: 0.5, matteClass: 1 });
        model.process(photo);
        for (const amount of [NaN, null, "0.25", 1.5]) {
            faults.push(await rig.failure(() => (model.smoothing = amount)));
        }
        for (const size of [[0, 5], [100000, 100000]]) {
            faults.push(await rig.failure(() => model.timeFrame(...size)));
        }
        model.pause();
        faults.push(await rig.failure(() => model.timeFrame(8, 8)));
        model.resume();
        const kept = model.width, time = await model.timeFrame(8, 8);
        const after = [kept, time > 0, model.width, model.smoothing, model.matteClass];
        model.release();
        return [[...faults, await rig.failure(() => model.timeFrame(8, 8))], after];
    """
    beginnings = [f"input: found a smoothing of {it}," for it in ("NaN", "null", '"0.25"', 1.5)]
    beginnings += ["input: found a size of 0x5", "device: a frame of 100000x100000 is too large"]
    beginnings += ["state: the player is paused", "state: the player has been released"]
    for site in (sites("system").fresh(), sites("swiftshader").fresh().on_webgpu()):
        faults, after = site.run(road, body, photo=noise(5, 4))
        for fault, beginning in zip(faults, beginnings, strict=True):
            assert fault.startswith(f"FerncError {beginning}")
        assert after == [5, True, 0, 0.5, 1]


def test_altered_readback_is_avoided_where_a_way_is_left_and_else_refused(site, road):
    body = """const open = async (version, blocksBuffers) => {
            const gl = rig.context(version);
            rig.intercept(gl, "readPixels", (read, ...values) => {
                if (values[6] || !blocksBuffers) read(...values);
                if (values[6] && !blocksBuffers) values[6][41] ^= 1;
            });
            const model = await Model.open({ gl }), passed = model.selfTest();
            model.process(photo);
            return [model, passed];
        };
        const [first, firstPassed] = await open(1), [second, secondPassed] = await open(2);
        const refusals = [() => first.readLabels(), () => first.readAsync()].map(rig.failure);
        const verdicts = [firstPassed, first.drawOverlay(), secondPassed];
        const [third] = await open(2, true);
        const results = [await rig.result(second), await rig.keep(third.readAsync(), third)];
        return [verdicts, await Promise.all(refusals), results];"""
    verdicts, refusals, results = site.run(road, body, photo=PHOTO)
    assert verdicts == [False, True, True]
    assert all(each.startswith("FerncError device: readback is altered") for each in refusals)
    for result in results:
        assert_array_equal(site.kept(result), result_of(road, PHOTO))


def test_an_output_is_drawn_when_it_is_read(site, road):
    body = """const model = await Model.open();
        model.process(photo);
        const read = (name) => rig.keep(model.readOutput(name), model);
        return [await read("result"), await read("overlay")];"""
    outputs = [site.kept(output) for output in site.run(road, body, photo=PHOTO)]
    assert_array_equal(outputs, expected(road, [Frame(PHOTO)])[0])


def test_the_pack_says_what_its_model_is(site, road, posters, bits):
    body = """const { Player } = await import(`${folder}player.js`);
        const player = await Player.open({ pack: `${folder}model.fernc` });
        player.release();
        return [player.kind, player.views, player.descriptor];"""
    for bundle in (road, posters, bits):
        model = bundle.manifest.model
        wanted = [model.kind, list(model.views), model.descriptor]
        assert site.run(bundle, body) == to_builtins(wanted)


def test_release_gives_up_a_context_that_the_player_made(site, road):
    body = """const model = await Model.open();
        model.release();
        model.release();
        return [model.gl.isContextLost(), await rig.failure(() => model.drawOverlay())];"""
    assert site.run(road, body) == [True, "FerncError state: the player has been released"]


@pytest.mark.parametrize(
    "during", ["linkProgram", "drawArrays", "checkFramebufferStatus", "readPixels"]
)
def test_a_lost_context_is_survived_and_smoothing_starts_afresh(site, road, during):
    body = """
        const gl = rig.context(2), loser = rig.contextLoser(gl);
        let armed = true;
        rig.intercept(gl, during, (original, ...values) => {
            if (armed) loser.lose();
            armed = false;
            return original(...values);
        });
        const model = await Model.open({ gl });
        model.smoothing = 0.75;
        model.process(other);
        const whileLost = [await rig.failure(() => model.read()), model.process(photo)];
        await loser.restore();
        model.resume();
        model.process(photo);
        return [whileLost, await rig.result(model)];
    """
    (refusal, processed), result = site.run(
        road, body, photo=PHOTO, other=PHOTO[::-1], during=during
    )
    assert refusal.startswith("FerncError state")
    assert not processed
    assert_array_equal(site.kept(result), expected(road, [Frame(PHOTO, smoothing=0.75)])[0][0])


def test_a_paused_player_skips_frames_and_checks_break_the_smoothing(site, road):
    body = """
        const model = await Model.open();
        model.smoothing = 0.75;
        model.process(other);
        model.pause();
        const skipped = [model.process(photo), model.drawOverlay()];
        model.resume();
        const sound = [model.selfTest(), model.timeFrame(photo.width, photo.height) > 0];
        model.process(photo);
        return [skipped, sound, await rig.result(model)];
    """
    skipped, sound, result = site.run(road, body, photo=PHOTO, other=PHOTO[::-1])
    assert (skipped, sound) == ([False, False], [True, True])
    assert_array_equal(site.kept(result), expected(road, [Frame(PHOTO, smoothing=0.75)])[0][0])


def test_a_weak_device_is_told_all_that_it_lacks(site, road):
    body = """
        const limited = (limits) => {
            const gl = rig.context(1);
            const named = Object.entries(limits).map(([name, value]) => [gl[name], value]);
            rig.intercept(gl, "getParameter", (get, name) => new Map(named).get(name) ?? get(name));
            return gl;
        };
        const gl = limited({ MAX_TEXTURE_SIZE: 2, MAX_TEXTURE_IMAGE_UNITS: 1 });
        gl.getShaderPrecisionFormat = () => ({ precision: 0 });
        const low = { MAX_TEXTURE_SIZE: 2048, MAX_TEXTURE_IMAGE_UNITS: 8, MAX_VARYING_VECTORS: 8 };
        const model = await Model.open({ gl: limited(low) });
        return [
            await rig.failure(() => Model.open({ gl })),
            await rig.failure(() => model.process(wide)),
            model.selfTest(),
        ];
    """
    at_start, too_wide, passed = site.run(road, body, wide=noise(2049, 1))
    needs = road.manifest.requires
    assert at_start.splitlines()[1:] == [
        f"fragment highp precision in bits: needs {needs.float_bits}, has 0",
        f"MAX_TEXTURE_SIZE: needs {needs.texture_size}, has 2",
        f"MAX_TEXTURE_IMAGE_UNITS: needs {needs.texture_units}, has 1",
    ]
    assert too_wide.startswith("FerncError device: a frame of 2049x1")
    assert too_wide.endswith("has 2048")
    assert passed


def test_a_refused_shader_or_framebuffer_names_its_pass(site, road):
    pack = pack_path(road, "web").read_bytes()
    site.files["wrong.fernc"] = resealed(pack.replace(b"BYTE_MAX = ", b"BYTE_MIN = "))
    body = """
        const gl = rig.context(2), counts = rig.countObjects(gl);
        const shader = await rig.failure(() => Model.open({ gl, pack: "wrong.fernc" }));
        const leaked = counts.alive;
        gl.checkFramebufferStatus = () => gl.FRAMEBUFFER_UNSUPPORTED;
        const model = await Model.open({ gl });
        model.process(photo);
        return [shader, leaked, await rig.failure(() => model.readAsync())];
    """
    shader, leaked, framebuffer = site.run(road, body, photo=PHOTO)
    assert f"shader: the driver refuses pass {road.manifest.routines['frame'][0].name}\n" in shader
    assert "BYTE_MAX" in shader
    assert leaked == 0
    assert "device: pass import_rgb: the framebuffer of image at 111x81 is inc" in framebuffer


@pytest.mark.parametrize("field", range(4), ids=["vertex", "fragment", "destination", "layer"])
def test_an_index_beyond_its_list_is_refused(site, road, field):
    pack = bytearray(pack_path(road, "web").read_bytes())
    struct.pack_into("<I", pack, pack.index(b"remember\0") + 9 + 4 * field, 999)
    assert "damaged" in WebHost(site, 2).refusal(road, resealed(bytes(pack)))


def test_wrong_calls_say_what_is_wrong(site, road):
    body = """
        const model = await Model.open();
        const messages = [];
        for (const call of [
            () => Model.open({ pack: "missing.fernc" }),
            () => Model.open({ canvas: rig.canvasOf(photo) }),
            () => model.read(),
            () => model.process(photo, 45),
            () => model.process(new Image()),
            () => model.process(null),
            () => model.process({ ...photo, width: 3 }),
            () => model.process(rig.textureOf(rig.context(2), photo)),
            () => model.process(photo) && model.read(new Uint8Array(5)),
            () => (model.matteClass = Model.Class.SKY),
            () => model.drawCutout(),
        ]) messages.push(await rig.failure(call));
        return messages;
    """
    assert [m.removeprefix("FerncError ") for m in site.run(road, body, photo=noise(2, 2))] == [
        "pack: missing.fernc: status 404",
        "device: WebGL is unavailable, or the canvas has another context",
        "state: there is no result: process a frame first",
        "input: found a rotation of 45, expected 0, 90, 180 or 270",
        "input: found a size of 0x0, expected a loaded picture of at least 1x1",
        "input: found a size of undefinedxundefined, expected a loaded picture of at least 1x1",
        "input: found 12 values, expected 18 bytes of RGB or 24 of RGBA",
        "input: found a deleted or foreign texture, expected one of the player's context",
        "input: found room for 5 values, expected 16 bytes",
        "input: found a matte class of undefined, expected a label from 0 to 1, or null",
        "state: there is no matte: set matteClass, then process a frame",
    ]


def test_the_self_test_ignores_canvas_noise_and_reports_altered_readback_or_a_wrong_gpu(site, road):
    body = """
        CanvasRenderingContext2D.prototype.getImageData = () => new ImageData(1, 1);
        HTMLCanvasElement.prototype.toDataURL = () => "data:,";
        const model = await Model.open();
        const verdict = () => [model.selfTest(), model.selfTestFailure.split(" ", 3).join(" ")];
        const verdicts = [verdict()];
        rig.intercept(model.gl, "uniform1f", (set, at) => set(at, 0));
        verdicts.push(verdict());
        rig.intercept(model.gl, "uniform2f", (set, at, x, y) => set(at, x > 0 && x < 1 ? 0 : x, y));
        verdicts.push(verdict());
        rig.intercept(model.gl, "readPixels", (read, ...values) => {
            read(...values);
            values[6][41] ^= 1;
        });
        return [...verdicts, verdict()];
    """
    faults = ["golden 3 gives", "golden 1 gives", "readback is altered,"]
    assert site.run(road, body) == [[True, ""], *([False, fault] for fault in faults)]


def test_a_table_keeps_its_colours_under_any_alpha(site, road):
    table = road.manifest.tables["atlas"]
    texels = np.resize(np.arange(256, dtype=np.uint8), (table.height, table.width, 4))
    texels[..., 3] = np.resize([0, 1, 128], texels.shape[:2])
    pack = pack_path(road, "web").read_bytes().replace(road.data(table.file), texels.tobytes())
    site.files["alpha.fernc"] = resealed(pack)
    body = """
        const { Engine } = await import(`${folder}webgl/engine.js`);
        const { fetchPack } = await import(`${folder}player/pack.js`);
        const gl = rig.context(2);
        rig.upsetState(gl);
        const engine = new Engine(gl, await fetchPack("alpha.fernc"), null, true);
        const atlas = engine.surface("atlas");
        engine.enter();
        atlas.bindFor(1, 1);
        const texels = new Uint8Array(4 * atlas.width * atlas.height);
        engine.read("atlas", texels);
        return rig.keep(texels, atlas);
    """
    assert_array_equal(site.kept(site.run(road, body)), texels)


def test_each_class_wins_its_own_region_under_its_own_name(site, tmp_path):
    classes = ["none", "blue", "red", "both"]
    fields = random_fields(ferns=1, tests=2, classes=4) | {
        "classes": classes,
        "offsets": np.zeros((1, 2, 2, 2), int),
        "z": np.array([[[1.0, -1, 0], [0, -1, 1]]]),
        "signs": np.ones((1, 2), int),
        "weights": np.ones(1),
        "tables": np.eye(4)[None],
        "bias": np.zeros(4),
    }
    regions = np.array([[[9, 9, 9], [0, 0, 9], [9, 0, 0], [9, 0, 9]]], np.uint8)
    body = """const model = await Model.open();
        model.process(regions);
        return [[...model.readLabels()].map((label) => model.classes[label]), Model.Class];"""
    names, constants = site.run(compiled(TextureModel(**fields), tmp_path), body, regions=regions)
    assert names == classes
    assert constants == {"NONE": 0, "BLUE": 1, "RED": 2, "BOTH": 3}


@pytest.mark.platforms
def test_the_longest_offsets_are_exact_on_wide_frames(site, tmp_path):
    bundle = compiled(random_model(ferns=2, tests=12, reach=127), tmp_path)
    frames = [Frame(noise(width, 4)) for width in (640, 1280, 1920, 2048)]
    for played, wanted in zip(
        WebHost(site, 1).play(bundle, frames), expected(bundle, frames), strict=True
    ):
        assert_array_equal(played, wanted)


def test_the_guide_s_worker_gives_the_labels(site, road):
    site.publish(road.folder, "road")
    site.files["worker.js"] = snippet("In a worker").encode()
    body = """
        const worker = new Worker("worker.js", { type: "module" });
        worker.postMessage(await createImageBitmap(rig.imageData(photo)));
        const { data } = await new Promise((resolve, reject) => {
            Object.assign(worker, { onmessage: resolve, onerror: reject });
        });
        return rig.keep(data, photo);
    """
    labels = site.kept(site.run(road, body, photo=PHOTO))
    assert_array_equal(labels, result_of(road, PHOTO)[..., :1])


def test_the_guide_s_shared_context_counts_the_road(site, road):
    body = f"""
        const RoadModel = Model, gl = rig.context(2);
        const {{ texture, width, height }} = rig.textureOf(gl, photo);
        {snippet("In your own context")}
        return roadPixels;
    """
    assert site.run(road, body, photo=PHOTO) == result_of(road, PHOTO)[..., 0].sum()


def test_the_guide_s_first_page_shows_the_camera(site, road):
    site.publish(road.folder, "road")
    site.files["first.html"] = snippet("A live camera mask", "html").encode()
    site.page.goto(f"{site.address}first.html")
    expect(site.page.locator("canvas")).to_have_attribute("width", "96")
    assert site.complaints == []
