"""The Objective-C class and the C player under it, on Mesa with sanitizers."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fernc
from fernc.hosts.routines import host_routines
from fernc.model.boosted import BoostedModel
from fernc.model.paper import TextureModel
from fernc_runtime.manifest import Draw, Table
from tests.hosts.every_host import (
    PHOTO,
    EveryHost,
    pack_path,
    repacked,
    resealed,
    with_a_wrong_end_to_a_sequence,
    with_only_a_plain_frame,
)
from tests.hosts.expected import Frame, expected, from_nv12
from tests.hosts.ios.app import GlApp, PlayerError, texts
from tests.hosts.ios.host import AppHost
from tests.hosts.ios.small_pack import small_pack
from tests.models import noise, random_stages

GL_MAX_TEXTURE_SIZE, GL_MAX_TEXTURE_IMAGE_UNITS, GL_MAX_VARYING_VECTORS = 0x0D33, 0x8872, 0x8DFC
GL_HIGH_FLOAT, GL_RED_BITS, GL_RGBA, GL_FRAMEBUFFER = 0x8DF2, 0x0D52, 0x1908, 0x8D40
GL_FRAMEBUFFER_UNSUPPORTED = 0x8CDD
RGBA = np.dstack([PHOTO, noise(*PHOTO.shape[1::-1])[..., 0]])
TINY = noise(6, 4)


class Host(AppHost):
    def __init__(self, folders, packages, program):
        self._folders, self._program = folders, program
        self.chain, self.awkward = packages["chain"], packages["awkward"]

    def compile(self, model):
        return fernc.compile(model, self._folders.mktemp("bundle"), targets=["ios"]).bundle

    def start(self, version=2):
        return GlApp(self._program, self._folders.mktemp("app"), version)


@pytest.fixture(scope="module")
def host(tmp_path_factory, packages, program):
    return Host(tmp_path_factory, packages, program)


@pytest.fixture
def empty_app(host):
    with host.start() as app:
        yield app


@pytest.fixture
def app(host, empty_app):
    empty_app.open(host.chain)
    return empty_app


def result(bundle, pixels, *turn):
    return expected(bundle, [Frame(pixels, *turn)])[0][0]


def refused(words):
    return pytest.raises(PlayerError, match=words)


class TestIos(EveryHost):
    @pytest.fixture(scope="class")
    @classmethod
    def bundles(cls, host):
        """Mesa takes long to compile the boosted models, so here they are the smallest."""
        small = random_stages(classes=3, strides=(8,), ferns=1, depth=2)
        fields = {"name": small.name, "classes": small.classes, "stages": small.stages}
        scaled = host.compile(BoostedModel(**fields, working_size=64))
        return {"boosted": scaled, "scaled": scaled, "chain": host.chain, "awkward": host.awkward}


@pytest.mark.platforms
class TestIosWithLargerModels(EveryHost):
    pass


def test_bytes_of_every_format_are_exact_with_junk_between_rows(host, app):
    grey = PHOTO[..., 1:2]
    cases = {
        "rgba": (RGBA, PHOTO),
        "bgra": (RGBA[..., [2, 1, 0, 3]], PHOTO),
        "rgb": (PHOTO, PHOTO),
        "luma": (grey, grey.repeat(3, axis=2)),
    }
    for layout, (given, seen) in cases.items():
        for padding in (0, 5):
            app.process(given, layout, padding)
            assert_array_equal(app.read(), result(host.chain, seen), f"{layout} + {padding}")


def test_a_bgra_pixel_buffer_is_exact(host, app):
    app.process_buffer(b"BGRA", [RGBA[..., [2, 1, 0, 3]]], rotation=90, mirror=True)
    assert_array_equal(app.read(), result(host.chain, PHOTO, 90, True))


def test_nv12_follows_its_range_and_its_matrix(host, app):
    luma = np.tile(np.arange(256, dtype=np.uint8), (16, 1))
    chroma = noise(128, 8)[..., :2]
    for kind, span in {b"420v": "video", b"420f": "full"}.items():
        for tag, matrix in {"ITU_R_601_4": 601, "ITU_R_709_2": 709, "": 601}.items():
            app.process_buffer(kind, [luma, chroma], tag, rotation=270)
            frame = Frame(from_nv12(luma, chroma, f"nv12_{matrix}_{span}"), 270)
            ((wanted, overlay),) = expected(host.chain, [frame])
            assert_array_equal(app.read(), wanted, f"{kind} {tag}")
            assert_array_equal(app.overlay(), overlay, f"{kind} {tag}")


def test_a_texture_is_exact_and_gets_its_sampling_back(host, app):
    app.upload(RGBA)  # with GL's defaults, under which it would sample as black
    before = app.send("state")
    app.send("texture", *PHOTO.shape[1::-1], 180, 0)
    assert app.send("state") == before
    assert_array_equal(app.picture("resultTexture"), result(host.chain, PHOTO, 180))


def test_the_overlay_fills_the_viewport_and_no_more(host, app):
    app.process(PHOTO)
    overlay = expected(host.chain, [Frame(PHOTO)])[0][1]
    assert_array_equal(app.overlay(margin=3), np.pad(overlay, [(3, 3), (3, 3), (0, 0)]))


def test_a_stretched_overlay_is_interpolated(app):
    app.process(PHOTO)
    plain = app.overlay()
    interpolated = cv2.resize(plain, None, fx=3, fy=3, interpolation=cv2.INTER_LINEAR)
    np.testing.assert_allclose(app.overlay(zoom=3).astype(int), interpolated, atol=3)
    assert_array_equal(app.overlay(), plain)


def test_each_class_wins_its_region_and_the_lowest_wins_a_tie(host, empty_app):
    model = TextureModel(
        name="random",
        classes=["class 0", "class 1", "blue"],
        offsets=np.zeros((1, 3, 2, 2), int),
        z=np.eye(3)[None],
        signs=np.ones((1, 3), int),
        weights=np.ones(1),
        tables=np.array([list(np.ndindex(2, 2, 2))], float),
        bias=np.zeros(3),
    )
    empty_app.open(host.compile(model))
    empty_app.process(np.array([[[9, 0, 0], [9, 9, 0], [0, 9, 0], [0, 9, 9], [0, 0, 9]]], np.uint8))
    assert empty_app.labels().tolist() == [[0, 0, 1, 1, 2]]
    assert texts(empty_app.send("describe"))[2:] == list(model.classes)


def test_every_byte_of_a_table_survives_in_every_channel(host, empty_app):
    table = np.stack([np.roll(np.arange(256, dtype=np.uint8), 77 * i) for i in range(4)], axis=1)
    own = host_routines("ios", []).routines["import_rgb"][0]
    copy = Draw("copy", own.vertex, "copy", "result", {"u_source": "table"})
    fragment = b"""precision highp float; uniform sampler2D u_source; varying vec2 v_source;
        void main() { gl_FragColor = texture2D(u_source, v_source); }"""
    changes = {
        "tables": {"table": Table("table", 256, 1)},
        "routines": {"frame": [copy]},
        "outputs": {"result": "frame"},
    }
    files = {"table": table.tobytes(), "copy": fragment}
    empty_app.open(host.chain, repacked(host.chain, "ios", files, **changes))
    empty_app.process(noise(256, 1))
    assert_array_equal(empty_app.read()[0], table)


def test_two_models_take_turns_in_one_context(host, app):
    app.open(host.awkward, slot=1)
    for slot in (0, 1):
        app.send("choose", slot)
        app.process(PHOTO)
    for slot, bundle in enumerate([host.chain, host.awkward]):
        app.send("choose", slot)
        assert_array_equal(app.labels(), result(bundle, PHOTO)[..., 0])


def test_threads_take_turns_in_a_context_whichever_model_they_call(host, app):
    """The stand-in for EAGL ends the app if two threads are in one context."""
    app.process(TINY)
    app.send("current", 0)
    app.send("dwell", 3000)
    app.send("startCamera")
    for _ in range(4):
        app.send("awaitFrames", 1)
        app.send("synchronize")
    for _ in range(4):
        app.send("awaitFrames", 1)
        app.open(host.awkward, slot=1)
        app.process(TINY)
        assert app.send("perform") == "1"
        app.send("pause")
        with refused("^paused"):
            app.send("perform")
        app.send("free")
        app.send("awaitFrames", 1)
        app.send("becomeActive")  # which disposes of it
    app.send("stopCamera")
    app.send("choose", 0)
    app.send("free")
    app.send("current", 1)
    assert app.send("objects") == "0"


@pytest.mark.parametrize("version", [2, 3])
def test_the_app_s_state_neither_upsets_the_player_nor_changes(host, version):
    with host.start(version) as app:
        app.upload(RGBA)
        app.send("disturb")
        before = app.send("state")
        app.open(host.chain)
        with app.traced() as calls:
            app.send("selfTest")
            app.process(PHOTO, padding=1)
            assert_array_equal(app.read(), result(host.chain, PHOTO))
            app.send("texture", *PHOTO.shape[1::-1], 90, 0)
            assert_array_equal(app.labels(), result(host.chain, PHOTO, 90)[..., 0])
        assert "glDrawArrays" in calls
        assert "dithered" not in calls
        if version == 2:  # the stand-in's cache uploads, so ES 3's unpack state would upset it
            app.process_buffer(b"BGRA", [RGBA])
        app.send("releaseResources")
        assert app.send("state") == before


def test_a_steady_frame_allocates_nothing(app):
    def frame():
        app.send("bytes", 2, 6, 4, 20, 90, 0)
        app.send("read", 1, 0)

    app.send("smoothing", 0.5)
    app.process(TINY, padding=2, rotation=90)
    frame()
    objects = app.send("objects")
    with app.traced() as calls:
        frame()
    making = ("glGen", "glCreate", "glTexImage", "glBufferData", "calloc", "malloc")
    assert [call for call in calls if call.startswith(making)] == ["malloc"]  # the app's own input
    for _ in range(1000):
        app.send("bytes", 2, 6, 4, 20, 90, 0)
    assert app.send("objects") == objects


def test_a_draw_whose_conditions_do_not_hold_is_not_linked_allocated_or_made(host, empty_app):
    # The app's bindings are kept for as many texture units as any of the pack's draws reads.
    keeping_a_unit = {"glActiveTexture", "glGetIntegerv", "glBindTexture"}

    def calls_with(pack):
        with empty_app.traced() as calls:
            empty_app.open(host.chain, pack)
            empty_app.process(TINY)
        made = [call for call in calls if call.startswith("gl") and call not in keeping_a_unit]
        empty_app.send("free")
        return made

    assert calls_with(None) == calls_with(with_only_a_plain_frame(host.chain, "ios"))


def test_no_gl_object_outlives_its_player(host, empty_app):
    for cycle in range(100):
        empty_app.open(host.awkward)
        if cycle < 2:
            empty_app.send("smoothing", 0.5)
            empty_app.process(TINY)
            empty_app.process_buffer(b"420v", [TINY[..., 0], TINY[:2, :3, :2]])
            empty_app.overlay()
        empty_app.send("free" if cycle % 2 else "releaseResources")
    assert empty_app.send("objects") == "0"


@pytest.mark.parametrize(("stop", "go"), [("pause", "resume"), ("resignActive", "becomeActive")])
def test_gl_finish_is_the_last_call_while_frames_keep_coming(app, stop, go):
    app.send("current", 0)
    app.send("startCamera")
    for _ in range(2):
        app.send("awaitFrames", 1)
        with app.traced() as calls:
            app.send(stop)
            app.send("awaitFrames", 0)
        assert calls[-1] == "glFinish"
        app.send(go)
    app.send(stop)
    with app.traced() as calls:
        app.send("stopCamera")
        app.send("free")
    assert calls == []
    app.send("becomeActive")
    app.send("current", 1)
    assert app.send("objects") == "0"


def test_a_player_runs_only_when_both_resumed_and_active(host, app):
    app.process(PHOTO)
    for steps in (["pause", "resignActive", "becomeActive"], ["resignActive", "resume"]):
        for step in steps:
            app.send(step)
        for command in (["drawOverlay"], ["selfTest"], ["time", 8, 8], ["read", 4, 0]):
            with refused("^paused"):
                app.send(*command)
    app.send("becomeActive")
    assert_array_equal(app.read(), result(host.chain, PHOTO))


def test_a_weak_device_is_told_all_that_it_lacks(host, empty_app):
    needs = host.chain.manifest.requires
    fakes = {GL_HIGH_FLOAT: 10, GL_MAX_TEXTURE_SIZE: 4, GL_MAX_TEXTURE_IMAGE_UNITS: 1}
    for name, value in fakes.items():
        empty_app.send("fake", name, value)
    with refused("^device") as raised:
        empty_app.open(host.chain)
    assert str(raised.value).splitlines()[1:] == [
        f"the precision of a fragment highp float is 10, and the model needs {needs.float_bits}",
        f"GL_MAX_TEXTURE_SIZE is 4, and the model needs {needs.texture_size}",
        f"GL_MAX_TEXTURE_IMAGE_UNITS is 1, and the model needs {needs.texture_units}",
    ]


def test_a_modest_device_is_exact_and_refuses_a_frame_too_large(host, empty_app):
    fakes = {GL_MAX_TEXTURE_SIZE: 2048, GL_MAX_TEXTURE_IMAGE_UNITS: 8, GL_MAX_VARYING_VECTORS: 8}
    for name, value in fakes.items():
        empty_app.send("fake", name, value)
    empty_app.open(host.chain)
    empty_app.process(PHOTO)
    with refused(r"^device: a frame of 2049x1 needs textures of 20\d\d .* allows 2048"):
        empty_app.process(noise(2049, 1))
    assert_array_equal(empty_app.read(), result(host.chain, PHOTO))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [(GL_FRAMEBUFFER, GL_FRAMEBUFFER_UNSUPPORTED, "status 0x8CDD"), (GL_RED_BITS, 4, "4 bits")],
)
def test_a_useless_framebuffer_is_reported_at_start_up(host, empty_app, name, value, words):
    empty_app.send("fake", name, value)
    with refused(f"^device: pass '{host.chain.manifest.routines['frame'][0].name}'.*{words}"):
        empty_app.open(host.chain)
    assert empty_app.send("objects") == "0"


def test_a_refused_shader_is_reported_with_its_pass_and_log(host, empty_app):
    spoiled = pack_path(host.chain, "ios").read_bytes().replace(b"gl_FragColor", b"no_such_name")
    with refused(r"(?s)^device: the driver refuses pass '\w+'.*no_such_name"):
        empty_app.open(host.chain, resealed(spoiled))


def test_counts_indices_and_sizes_in_a_pack_are_checked(host, empty_app):
    with refused("refuses pass 'draw'"):  # so the reader accepts it unchanged
        empty_app.open(host.chain, small_pack())
    for change, words in [
        ({"classes": 2**32 - 1}, "list is too long"),
        ({"fragment": 2}, "index"),
        ({"destination": 5}, "index"),
        ({"destination": 0}, "index"),
        ({"destination": 4}, "writes to a table"),
        ({"layer": 1}, "index"),
        ({"layers": 2}, "index"),
        ({"texture": 5}, "index"),
        ({"texels": b"RGB"}, "table has the wrong size"),
        ({"view_target": 2}, "index"),
        ({"parameter": 1}, "index"),
        ({"output": 5}, "index"),
        ({"routine": 1}, "index"),
        ({"values": (1, 4)}, "number is out of range"),
        ({"values": (2, 0, 0)}, "wrong parameters"),
        ({"image": b"RG"}, "golden has the wrong size"),
    ]:
        with refused(f"^pack: the pack is damaged: .*{words}"):
            empty_app.open(host.chain, small_pack(**change))


def test_the_metal_player_s_pack_is_refused(host, empty_app):
    with refused("^pack: the pack's shaders are in metal, and this player takes glsl"):
        empty_app.open(host.chain, repacked(host.chain, "metal"))


def test_a_missing_pack_is_reported(empty_app):
    with refused("^pack: model.fernc is missing"):
        empty_app.send("open", "RandomModel", empty_app.folder, 0)


def test_the_self_test_notices_one_wrong_bit(app):
    app.send("fake", GL_RGBA, 1)
    with refused("^self test"):
        app.send("selfTest")


def test_the_self_test_follows_a_sequence_to_its_end(host, empty_app):
    empty_app.open(host.chain, with_a_wrong_end_to_a_sequence(host.chain, "ios"))
    with refused("^self test"):
        empty_app.send("selfTest")


@pytest.mark.parametrize("check", [["selfTest"], ["time", 9, 7]])
def test_a_check_discards_the_result_and_the_history(host, app, check):
    golden = host.chain.manifest.goldens[-1].frames[-1]
    size = check[1:] or (golden.width, golden.height)
    app.send("smoothing", 0.9)
    app.process(noise(*size))
    assert float(app.send(*check) or 1) > 0
    with refused("^no result"):
        app.send("drawOverlay")
    frames = [Frame(noise(*size, seed=seed), smoothing=0.9) for seed in (1, 2)]
    for frame, (wanted, _) in zip(frames, expected(host.chain, frames), strict=True):
        app.process(frame.pixels)
        assert_array_equal(app.read(), wanted)


def test_misuse_is_refused_and_keeps_the_last_result(host, app):
    app.process(TINY)
    for words, command in [
        ("rotation of 45", ["bytes", 2, 6, 4, 18, 45, 0]),
        ("do not hold 5 rows", ["bytes", 2, 6, 5, 18, 0, 0]),
        ("stride of 17", ["bytes", 2, 6, 4, 17, 0, 0]),
        ("frame of 0x4", ["bytes", 2, 0, 4, 18, 0, 0]),
        ("no format 9", ["bytes", 9, 6, 4, 18, 0, 0]),
        ("not a texture", ["texture", 8, 8, 0, 0]),
        ("frame of -1x8", ["time", -1, 8]),
        ("neither BGRA nor NV12", ["buffer", 32, 2, 2, 8, "", 0, 0]),
        ("needs an IOSurface", ["buffer", int.from_bytes(b"BGRA", "big"), 2, 2, 0, "", 0, 0]),
        ("nor BT.709", ["buffer", int.from_bytes(b"420f", "big"), 2, 2, 4, "ITU_R_2020", 0, 0]),
        ("even sides", ["buffer", int.from_bytes(b"420f", "big"), 3, 2, 4, "", 0, 0]),
        ("holds 95 bytes, and needs 96", ["read", 4, 1]),
        ("holds 23 bytes, and needs 24", ["read", 1, 1]),
    ]:
        with refused(f"^argument: .*{words}"):
            app.send(*command)
    assert_array_equal(app.read(), result(host.chain, TINY))
    app.send("releaseResources")
    with refused("^released"):
        app.process(TINY)
