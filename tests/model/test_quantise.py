"""The second promise: quantised labels are the model file's own."""

import numpy as np
import pytest

from fernc import FerncError, samples
from fernc.cpu.fidelity import quantise_faithfully
from fernc.cpu.paper import evaluate
from fernc.model.paper import TextureModel
from fernc.model.quantise import MAX_Z_NORM, integer_z, quantisations
from fernc.photos.images import read_photo
from tests.models import noise, plain_labels, plain_leaves, random_fields, random_model

UNSEEN = read_photo(samples.MATERIALS / "test/mosaic3.jpg")[::3, ::3]


def agreement(model, integer_model):
    return (evaluate(integer_model, UNSEEN)[..., 0] == plain_labels(model, UNSEEN)).mean()


@pytest.mark.parametrize(
    "shape",
    [
        {"ferns": 30, "tests": 6},
        {"ferns": 30, "tests": 6, "classes": 4},
        {"ferns": 20, "classes": 33},
        {"ferns": 32, "tests": 7, "shifts": 4, "binary": True},
        {"ferns": 30, "digits": 8},
    ],
    ids=str,
)
def test_labels_agree_on_a_photo_that_the_quantiser_has_not_seen(shape):
    model = random_model(**shape)
    quantised, reported = quantise_faithfully(model)
    assert reported >= 0.995
    assert agreement(model, quantised) >= 0.995


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_ties_go_to_the_lowest_class_as_in_the_file(classes):
    fields = random_fields(ferns=6, classes=classes, binary=True)
    model = TextureModel(**fields | {"weights": [0.1, 0.2, 0.3] * 2, "bias": None})
    assert agreement(model, quantise_faithfully(model)[0]) == 1


def test_a_rare_extreme_vote_moves_the_model_to_sixteen_bits():
    fields = random_fields(ferns=12, tests=8)
    fields["tables"][0, 77] = 0, 900
    model = TextureModel(**fields)
    quantised = quantise_faithfully(model)[0]
    assert quantised.votes.max() > 255
    assert agreement(model, quantised) >= 0.995


def test_votes_too_extreme_for_sixteen_bits_are_refused():
    fields = random_fields(ferns=12, tests=8)
    fields["tables"][3, 77] = 0, -1e12
    with pytest.raises(FerncError, match=r"\$.tables\[3\]: its weighted values span"):
        quantise_faithfully(TextureModel(**fields))


@pytest.mark.parametrize("digits", [1, 3, 6, 12])
@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
def test_z_keeps_its_signs_and_a_zero_sum(digits, scale):
    z = random_fields(ferns=100, digits=digits)["z"]
    whole = integer_z(z * scale)
    np.testing.assert_array_equal(np.sign(whole), np.sign(z))
    np.testing.assert_array_equal(np.sign(whole.sum(axis=2)), np.sign(z.sum(axis=2).round(13)))
    assert np.abs(whole).sum(axis=2).max() <= MAX_Z_NORM


def test_short_decimals_stay_exact():
    assert integer_z(np.array([[0.25, -0.5, 0.125]])).tolist() == [[2, -4, 1]]


@pytest.mark.parametrize("shape", [{"classes": 5}, {"ferns": 12, "shifts": 4}], ids=str)
def test_the_reference_is_the_documented_arithmetic(shape):
    model, image = next(quantisations(random_model(**shape))), noise(37, 21)
    found = plain_leaves(model.offsets, model.z, model.signs, image)
    votes = np.array([table[leaf] for table, leaf in zip(model.votes, found, strict=True)], int)
    groups = [votes[model.groups == group].sum(axis=0) for group in set(model.groups)]
    scores = model.bias + sum(total // model.divisor for total in groups)
    second, best = np.moveaxis(np.sort(scores)[..., -2:], -1, 0)
    confidence = np.minimum((best - second) * model.decision.gain // model.decision.divisor, 255)
    digest = (scores - scores[..., :1]) @ 3 ** np.arange(len(model.bias))[::-1] % 65536
    expected = np.stack([scores.argmax(axis=-1), confidence, digest >> 8, digest & 255], -1)
    np.testing.assert_array_equal(evaluate(model, image), expected)


@pytest.mark.parametrize(
    "weights", [[1] * 7 + [300], [1] * 7 + [1.001], [0.333, 0.333, 0.667, 1] * 2]
)
def test_ties_survive_where_votes_need_two_bytes(weights):
    fields = random_fields(ferns=8, classes=3, binary=True)
    model = TextureModel(**fields | {"weights": weights, "bias": None})
    assert agreement(model, quantise_faithfully(model)[0]) == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [2, 3, 4, 5])
def test_classes_stay_tied_on_leaves_that_training_never_reached(seed, classes):
    fields = random_fields(seed, ferns=24, tests=6, classes=classes, digits=8)
    fields["tables"][np.random.default_rng(seed).random((24, 64)) > 0.04] = -3.7
    model = TextureModel(**fields | {"bias": None})
    assert agreement(model, quantise_faithfully(model)[0]) >= 0.995


@pytest.mark.parametrize("z", [[0.333333, 0.333333, 0.333334], [0.333333, 0.333334, -0.666667]])
def test_z_s_last_digit_still_decides_small_differences(z):
    fields = random_fields(ferns=16, tests=6, classes=3)
    model = TextureModel(**fields | {"z": np.tile(z, (16, 6, 1)), "signs": -np.ones((16, 6))})
    assert agreement(model, quantise_faithfully(model)[0]) >= 0.995


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lead", [-0.003, 0.003])
def test_a_white_region_close_to_a_tie_keeps_its_label(seed, lead):
    fields = random_fields(seed, ferns=32, tests=6, shifts=4)
    flat_scores = fields["weights"] @ fields["tables"][:, 0]
    model = TextureModel(**fields | {"bias": [0, lead] - flat_scores})
    white = np.full((1, 1, 3), 255, np.uint8)
    assert evaluate(quantise_faithfully(model)[0], white)[0, 0, 0] == (lead > 0)
