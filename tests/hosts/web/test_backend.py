import json
import sys
from contextlib import closing

import pytest
from numpy.testing import assert_array_equal

import fernc
from fernc.backends import open_player
from fernc.backends.chromium import DRIVERS, WEBGPU_FLAGS
from fernc.base.errors import FerncError
from fernc_runtime.playback import call_ms, play
from tests.hosts.every_host import PHOTO, resealed
from tests.hosts.expected import Frame, expected
from tests.hosts.web.pages import result_of
from tests.models import noise, random_descriptor, scattered_keypoints
from tests.posters import trained


def test_verify_passes_on_mesa(tmp_path, small_model):
    fernc.compile(small_model, tmp_path, targets=[])
    assert fernc.verify(tmp_path, backend="webgl").failures == []


@pytest.mark.platforms
def test_verify_passes_on_mesa_while_another_player_is_open(
    road, monkeypatch, tmp_path, small_model
):
    hostless = fernc.compile(small_model, tmp_path, targets=[]).bundle
    with monkeypatch.context() as patch:
        patch.setenv("FERNC_WEBGL_DRIVER", "swiftshader")
        segment = fernc.Segmenter(hostless.folder, "webgl")
    with segment:
        outcome = fernc.verify(road.folder, backend="webgl")
        assert_array_equal(segment(PHOTO).labels, result_of(hostless, PHOTO)[..., 0])
    assert "SwiftShader" in segment.renderer
    assert "llvmpipe" in outcome.renderers["webgl"]
    assert outcome.failures == []


@pytest.mark.platforms
def test_bench_times_each_step(road, cli):
    options = "--backend", "webgl", "--size", "8x8", "--json"
    timing = json.loads(cli("bench", road.folder, *options).stdout)
    assert timing["backend"] == "webgl"
    assert timing["median_ms"] > 0


@pytest.mark.platforms
@pytest.mark.parametrize("backend", ["webgl", "webgpu"])
def test_bench_times_the_host_s_own_detector_and_describer(tmp_path, monkeypatch, backend):
    posters = trained().model
    monkeypatch.delattr("fernc.cpu.fitter.Fitter.fit")
    monkeypatch.delattr("fernc.inference.descriptor.Descriptor.looking_at")
    for name, model in (("posters", posters), ("descriptor", random_descriptor())):
        fernc.compile(model, tmp_path / name, targets=[])
    timing = fernc.bench(tmp_path / "posters", backend=backend, size=(320, 240))
    assert 0 < timing.tracked_ms < timing.median_ms
    assert fernc.bench(tmp_path / "descriptor", backend=backend, size=(64, 48)).median_ms > 0


@pytest.mark.platforms
def test_a_call_s_time_is_that_of_all_its_steps_and_no_earlier_ones(bits):
    with closing(open_player(bits, "webgl")) as player:
        photo = noise(640, 480)
        whole = call_ms(player, lambda: play(player, photo), seconds=0.05)
        assert whole > 3 * call_ms(player, player.read, seconds=0.05)


@pytest.mark.platforms
def test_a_sequence_continues_until_it_is_restarted(road):
    pictures = [noise(9, 7), PHOTO[:7, :9], noise(9, 7)[::-1]]
    frames = [Frame(picture, smoothing=0.75) for picture in pictures]
    with closing(open_player(road, "webgl")) as player:
        player.set("smoothing", 192)
        for part in (frames, frames[1:]):
            player.restart()
            for frame, (result, _) in zip(part, expected(road, part), strict=True):
                assert_array_equal(play(player, frame.pixels), result)
        with pytest.raises(FerncError, match="found 256 for smoothing, expected 0 to 255"):
            player.set("smoothing", 256)


@pytest.mark.platforms
def test_a_descriptor_verifies_and_describes(bits):
    assert fernc.verify(bits.folder, backend="webgl").failures == []
    keypoints = scattered_keypoints(2100, PHOTO.shape[1::-1])
    with fernc.Descriptor(bits, "webgl") as in_browser:
        rows = in_browser.describe(PHOTO, keypoints)
    assert_array_equal(rows, fernc.Descriptor(bits).describe(PHOTO, keypoints))


def test_a_shader_that_the_bundle_s_own_host_refuses_fails_verification(bundle):
    pack = bundle / "web" / "model.fernc"
    pack.write_bytes(resealed(pack.read_bytes().replace(b"BYTE_MAX = ", b"BYTE_MIN = ")))
    loading = fernc.verify(bundle, backend="webgl").failures[-1]
    assert loading.name == "loading"
    assert "refuses pass" in loading.failure


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("PATH", "", "found no Chromium"),
        ("FERNC_CHROMIUM", "no-such-browser", "is not a program"),
        ("FERNC_CHROMIUM", "false", "Chromium failed"),
        ("FERNC_WEBGL_DRIVER", "metal", "no WebGL driver 'metal'"),
    ],
)
def test_a_missing_browser_or_driver_is_named(road, monkeypatch, variable, value, words):
    monkeypatch.delenv("FERNC_CHROMIUM", raising=False)
    monkeypatch.setenv(variable, value)
    with pytest.raises(FerncError, match=words):
        fernc.verify(road.folder, backend="webgl")


def test_a_browser_without_webgl_is_named(road, monkeypatch):
    monkeypatch.setitem(DRIVERS, "system", ["--disable-3d-apis"])
    with pytest.raises(FerncError, match="WebGL is unavailable"):
        fernc.verify(road.folder, backend="webgl")


@pytest.mark.platforms
def test_a_browser_without_webgpu_is_named(road, monkeypatch):
    monkeypatch.setitem(WEBGPU_FLAGS, "swiftshader", ["--disable-features=WebGPUService"])
    with pytest.raises(FerncError, match="WebGPU is unavailable"):
        fernc.verify(road.folder, backend="webgpu")


@pytest.mark.platforms
def test_webgpu_compiles_a_bundle_without_wgsl_afresh_and_says_so(tmp_path):
    fernc.compile(random_descriptor(), tmp_path, targets=[])
    outcome = fernc.verify(tmp_path, backend="webgpu")
    assert outcome.failures == []
    assert any("compiled afresh" in check.skipped for check in outcome.checks)


def test_a_missing_extra_is_named(road, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(FerncError, match=r"pipx install .*\[browser\]"):
        fernc.verify(road.folder, backend="webgl")
