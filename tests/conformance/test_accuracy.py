"""`eval --at-least` and `compare` hold models to the ground truth."""

import json

import numpy as np
import pytest

import fernc
from fernc.cpu import models
from fernc.photos.images import write_png
from tests.conformance.test_ci_kit import Page
from tests.models import noise, random_descriptor, random_fields
from tests.posters import poster

RIGHT = fernc.TextureModel(**random_fields())
INVERTED = fernc.TextureModel(
    **random_fields() | {"weights": -RIGHT.weights, "bias": -RIGHT.bias, "name": "inverted"}
)
PHOTO = noise(30, 20)
TRUTH = models.evaluate(models.quantise(RIGHT)[0], PHOTO)[..., 0]


@pytest.fixture
def labelled(tmp_path):
    write_png(tmp_path / "test/a.png", PHOTO)
    write_png(tmp_path / "test/a.mask.png", TRUTH)
    return tmp_path / "test"


def test_an_inverted_model_fails_and_json_stays_json(tmp_path, cli, labelled):
    assert fernc.score(RIGHT, labelled, at_least=1).passed
    fernc.save_model(INVERTED, tmp_path / "model.json")
    done = cli("eval", "model.json", labelled, "--at-least", 0.5, "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["mean_iou"] < 0.02
    assert "which is under 50%" in done.stderr


@pytest.mark.parametrize(
    ("share", "words"), [(80, r"for 80%, write 0\.8"), (-0.1, "0 to 1"), (np.nan, "0 to 1")]
)
def test_what_is_not_a_share_is_refused(labelled, share, words):
    with pytest.raises(fernc.FerncError, match=words):
        fernc.score(RIGHT, labelled, at_least=share)


def test_a_descriptor_is_held_to_its_map(tmp_path):
    for number in (1, 2):
        write_png(tmp_path / f"img{number}.png", poster(0))
    for shift, passes in ((0, True), (9, False)):
        np.savetxt(tmp_path / "H1to2.txt", [[1, 0, shift], [0, 1, 0], [0, 0, 1]])
        verdict = fernc.score(random_descriptor(), tmp_path, at_least=0.5)
        assert (verdict.measure, verdict.passed) == ("mAP", passes)


def test_pictures_of_errors_replace_only_earlier_ones(labelled):
    for model in (RIGHT, INVERTED):
        fernc.score(model, labelled, errors=labelled)
    write_png(labelled / "a.errors.png", PHOTO)
    with pytest.raises(fernc.FerncError, match=r"a\.errors\.png: would be replaced"):
        fernc.score(RIGHT, labelled, errors=labelled)


@pytest.mark.parametrize(
    ("photo", "mask"), [("a.png", "a.mask.png"), ("images/a.png", "masks/a.png")]
)
def test_compare_scores_both_models(tmp_path, photo, mask):
    write_png(tmp_path / "test" / photo, PHOTO)
    write_png(tmp_path / "test" / mask, TRUTH)
    found = fernc.compare(RIGHT, INVERTED, tmp_path / "test", html=tmp_path / "out.html")
    assert found.old_scores.mean_iou == 1
    assert found.new_scores.accuracy == pytest.approx(1 - found.changed, abs=1e-9)
    text = Page(tmp_path / "out.html").text
    assert all(words in text for words in ("mean IoU100.0%", "inverted", "class 1"))


def test_compare_says_why_it_could_not_score(labelled):
    write_png(labelled / "a.mask.png", TRUTH[:5])
    found = fernc.compare(RIGHT, INVERTED, labelled)
    assert (found.changed > 0.9, found.old_scores) == (True, None)
    assert "a.mask.png" in found.unscored
    (labelled / "a.mask.png").unlink()
    assert "no ground truth" in fernc.compare(RIGHT, RIGHT, labelled).unscored
