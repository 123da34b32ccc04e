"""Descriptor models in an app, against Python's descriptor on the CPU."""

import numpy as np
import pytest

import fernc
from fernc.cpu.models import overlay
from fernc.model.descriptor import SLOTS, DescriptorModel
from fernc.model.integer_file import read_integer_model
from tests.hosts.android.jvm import HERE, JavaError, run
from tests.hosts.android.test_module import snippets
from tests.hosts.android.test_player import MeddlingApp
from tests.models import noise, random_descriptor, scattered_keypoints

SIZE = 93, 70
PICTURE = noise(*SIZE)
KEYPOINTS = scattered_keypoints(SLOTS + 50, SIZE)
FEW = KEYPOINTS[:40]


def compiled(name, form, tmp_path_factory):
    model = DescriptorModel(name=name, tests=random_descriptor(form=form).tests)
    return fernc.compile(model, tmp_path_factory.mktemp(name), targets=["android"]).bundle


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    return compiled("patches", "binary", tmp_path_factory)


@pytest.fixture(scope="module")
def floating(tmp_path_factory):
    return compiled("floats", "projection", tmp_path_factory)


@pytest.fixture(scope="module")
def install(binary, floating, tmp_path_factory):
    guide = snippets("## Descriptors", "fernc.patches_model", tmp_path_factory.mktemp("guide"))
    return lambda host: host.install(binary, floating, more_sources=guide)


@pytest.fixture
def describer(host, binary, install):
    install(host)
    yield processed(host, binary)
    assert host.gl.glGetError() == 0


def processed(host, bundle):
    model = host.open(bundle)
    model.process(*host.byte_arguments(bundle, PICTURE), 0, False)
    return model


def java_array(host, keypoints):
    return host.app.floats(keypoints.astype(">f4").tobytes())


def assert_exact(host, model, bundle, keypoints, *scale, picture=PICTURE):
    rows = model.describe(java_array(host, keypoints), len(keypoints), *scale)
    found = np.frombuffer(host.app.remaining(rows), np.uint8 if model.isBinary() else ">f4")
    wanted = fernc.Descriptor(bundle, scale=scale[0] if scale else None).describe(
        picture, keypoints
    )
    np.testing.assert_array_equal(found.reshape(-1, model.getLength()), wanted)


@pytest.mark.parametrize("form", ["binary", "floating"])
def test_rows_equal_python_s_for_any_count_and_scale(request, host, install, form):
    bundle = request.getfixturevalue(form)
    install(host)
    model = processed(host, bundle)
    for count in 0, 1, len(KEYPOINTS), SLOTS, 0:
        assert_exact(host, model, bundle, KEYPOINTS[:count])
    assert_exact(host, model, bundle, FEW, 0.375)


def test_keypoints_lie_in_the_turned_frame(host, binary, describer):
    picture = noise(*SIZE, seed=1)
    describer.process(*host.byte_arguments(binary, np.rot90(picture[:, ::-1])), 90, True)
    assert_exact(host, describer, binary, FEW, picture=picture)


def test_process_only_takes_the_picture_in(host, binary, describer):
    assert (describer.getWidth(), describer.getResultTexture()) == (SIZE[0], 0)
    wanted = overlay(read_integer_model(binary), PICTURE, None, [])
    np.testing.assert_array_equal(host.overlay(describer), wanted)
    rows = host.app.remaining(describer.describe(java_array(host, FEW), len(FEW)))
    assert host.result(describer).tobytes().startswith(rows)
    describer.process(*host.byte_arguments(binary, PICTURE), 0, False)
    with pytest.raises(JavaError, match="no result yet"):
        describer.read()


def test_bad_input_is_named(host, binary, describer):
    def refusal(keypoints, *arguments):
        with pytest.raises(JavaError, match="IllegalArgumentException") as caught:
            describer.describe(java_array(host, keypoints), *arguments)
        return str(caught.value)

    for row, field, value in (0, 0, np.nan), (SLOTS + 1, 3, -np.inf):
        spoilt = KEYPOINTS.copy()
        spoilt[row, field] = value
        assert f"keypoint {row}: found a NaN or an infinity" in refusal(spoilt, len(spoilt))
    for count in -1, 41, 2**30:
        assert f"found a count of {count}, expected 0 to 40" in refusal(FEW, count)
    for scale in 0.0, -1.0, np.nan, np.inf:
        assert "expected a finite number above 0" in refusal(FEW, 1, scale)
    assert_exact(host, describer, binary, FEW)


def test_the_self_test_sees_the_packed_keypoints_and_discards_the_frame(host, binary, describer):
    assert_exact(host, describer, binary, FEW)
    assert describer.selfTest()
    with pytest.raises(JavaError, match="call process first"):
        describer.describe(java_array(host, FEW), 0)


def test_it_describes_again_in_a_new_context(host, binary, describer):
    assert_exact(host, describer, binary, FEW)
    describer.pause()
    with pytest.raises(JavaError, match="call resume first"):
        describer.describe(java_array(host, FEW), 1)
    host.driver.newContext(1, 1)
    describer.resume()
    describer.process(*host.byte_arguments(binary, PICTURE), 0, False)
    assert_exact(host, describer, binary, FEW)


def test_the_app_s_state_is_kept_and_does_no_harm(es3_host, binary, install):
    install(es3_host)
    app = MeddlingApp(es3_host, es3=True)
    before = app.state()
    model = processed(es3_host, binary)
    assert_exact(es3_host, model, binary, FEW)
    assert model.selfTest()
    assert app.state() == before
    assert es3_host.gl.glGetError() == 0


def test_steady_frames_allocate_nothing_though_the_count_grows(host, describer):
    keypoints = java_array(host, KEYPOINTS)
    describer.describe(keypoints, 1)
    before = host.driver.allocations()
    weights = [
        host.jvm.request("weigh one", describer, "describe", keypoints, count)
        for count in (10, 100, 1000)
    ]
    # The JVM takes a few bytes now and then.
    assert min(weights) == 0
    assert host.driver.allocations() == before


def test_the_guide_s_snippet_gives_the_distance(host, binary, describer):
    pair = KEYPOINTS[1:3]
    first, second = fernc.Descriptor(binary, scale=1).describe(PICTURE, pair)
    found = host.jvm["Comparer"].distance(describer, host.bitmap(PICTURE), java_array(host, pair))
    assert found == np.unpackbits(first ^ second).sum() > 0


def test_checkstyle_passes_and_there_is_no_detector_or_sample(binary, floating):
    sources = [*binary.folder.rglob("*.java"), *floating.folder.rglob("FloatsModel.java")]
    run("checkstyle", "-c", HERE / "checkstyle.xml", *sources)
    assert not {"Detector", "Fit", "CameraActivity"} & {path.stem for path in sources}
