"""`run`, `bench`, `inspect` and `verify`, as their users call them."""

import json
import os
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from fernc import samples
from fernc.photos.images import read_photo, write_png
from tests.models import noise, plain_labels
from tests.routes import build_route


def test_run_writes_the_same_pictures_on_each_back_end(tmp_path, cli, bundle, small_model):
    for backend in ("cpu", "gl"):
        assert (
            cli("run", bundle, samples.COLLAGE, "-o", backend, "--backend", backend).returncode == 0
        )
    labels = Image.open(tmp_path / "gl/collage.labels.png")
    assert labels.mode == "L"
    assert (
        np.array(labels) == plain_labels(small_model, read_photo(samples.COLLAGE))
    ).mean() >= 0.995
    for name in ("collage.labels.png", "collage.overlay.png"):
        assert (tmp_path / "cpu" / name).read_bytes() == (tmp_path / "gl" / name).read_bytes()


def test_inputs_with_one_stem_keep_their_own_results(tmp_path, cli, bundle):
    for width, name in enumerate(["a/x.png", "b/X.png", "x-2.png"], 3):
        write_png(tmp_path / name, noise(width, 2))
    cli("run", bundle, "a/x.png", "b/X.png", "x-2.png", "-o", "out")
    widths = {path.name: Image.open(path).width for path in tmp_path.glob("out/*.labels.png")}
    assert widths == {"x.labels.png": 3, "X-3.labels.png": 4, "x-2.labels.png": 5}


def test_bench_prints_json_alone(cli, bundle):
    timing = json.loads(cli("bench", bundle, "--size", "64x48", "--json").stdout)
    assert (timing["width"], timing["height"]) == (64, 48)
    assert np.all([timing[key] > 0 for key in ("median_ms", "upload_ms", "readback_ms")])


def test_inspect_lists_each_draw_with_its_size(tmp_path, cli):
    build_route(tmp_path / "chain", "chain")
    passes = json.loads(cli("inspect", "chain", "--size", "100x50", "--json").stdout)["passes"]
    assert [(draw["width"], draw["height"]) for draw in passes] == [(113, 63), (100, 50)]
    assert all(
        (tmp_path / "chain" / d[stage]).is_file()
        for d in passes
        for stage in ("vertex", "fragment")
    )


def test_verify_takes_photos_and_writes_junit(tmp_path, cli, bundle):
    write_png(tmp_path / "photos/<mine>.png", noise(20, 10))
    assert cli("verify", bundle, "--images", "photos", "--junit", "out.xml").returncode == 0
    assert (
        ElementTree.parse(tmp_path / "out.xml").find(".//testcase[@name='<mine>.png']") is not None
    )

    (bundle / "atlas.bin").write_bytes(b"short")
    assert cli("verify", bundle, "--junit", "out.xml").returncode == 1
    assert (
        ElementTree.parse(tmp_path / "out.xml")
        .find("testsuite[@name='fernc.bundle']")
        .get("failures")
        == "2"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compile none.json -o out", "none.json: No such file or directory"),
        ("compile text.png -o out", "text.png: line 1, column 1: not JSON"),
        ("compile text.png -o out --profile watch", "there is no profile 'watch'"),
        ("run bundle text.png -o out", "text.png: is not an image"),
        ("run bundle cut.png -o out", "cut.png: image file is truncated"),
        ("run . cut.png -o out", ".: not a bundle"),
        ("bench bundle --size 0x4", "found a size of 0x4"),
        ("inspect bundle --size big", "--size: found 'big'"),
        ("verify bundle --backend metal", "there is no back end 'metal'"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2(tmp_path, cli, bundle, arguments, message):
    (tmp_path / "text.png").write_text("hello")
    (tmp_path / "cut.png").write_bytes(samples.COLLAGE.read_bytes()[:5000])
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"error: {message}")
    assert not (tmp_path / "out").exists()


def test_a_missing_driver_fails_verify(cli, bundle):
    done = cli("verify", bundle, env=os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
    assert done.returncode == 2
    assert done.stderr.startswith("error: no OpenGL driver could be opened")
