"""The default method learns what users will ask of it."""

import os

import numpy as np
import pytest

import fernc
from fernc.base.progress import Progress
from fernc.compiler.driver import lower, schedule
from fernc.compiler.profiles import MOBILE
from fernc.model.file import fingerprint
from fernc.train import pieces, trials
from fernc.train.dataset import open_dataset
from fernc.train.labels.classes import UNLABELLED
from fernc_runtime.manifest import FRAME
from tests.train.scenes import coloured, grained, wired, write_folder


def trained(pairs, **options):
    return fernc.train_texture(pairs, quality="fast", **options)


def unseen_iou(model, scene, *arguments):
    return fernc.evaluate(model, [scene(seed, *arguments) for seed in (10, 11)]).mean_iou


def test_fine_grey_textures_are_told_apart_at_a_coarse_stride():
    result = trained([grained(0), grained(1)])
    assert unseen_iou(result.model, grained) > 0.88
    assert result.model.stages[-1].stride >= 2
    assert result.estimate.mean_iou == pytest.approx(unseen_iou(result.model, grained), abs=0.15)
    steps = schedule(lower(result.model.as_integers(), result.model.classes), MOBILE).drawn
    # One more draw, which has a condition, brings the frame to the working size.
    assert sum(step.routine == FRAME and not step.when for step in steps) + 1 <= 24


def test_thin_rare_structures_bring_the_stride_down_to_pixels():
    model = trained([wired(0), wired(1)]).model
    assert model.stages[-1].stride == 1
    assert unseen_iou(model, wired) > 0.85


def test_a_few_scribbles_are_enough_for_three_classes_but_not_for_an_estimate():
    pairs = [coloured(seed, 3) for seed in (0, 1)]
    strokes = np.indices(pairs[0][1].shape).sum(axis=0) % 70 < 2
    result = trained([(photo, np.where(strokes, mask, UNLABELLED)) for photo, mask in pairs])
    assert unseen_iou(result.model, coloured, 3) > 0.8
    assert result.estimate is None


def test_the_estimate_does_not_see_its_own_training_pixels():
    """On noise with arbitrary labels, only a model that had seen the pixels could beat chance."""
    random = np.random.default_rng(0)
    mask = random.integers(0, 2, (10, 10), np.uint8).repeat(16, axis=0).repeat(16, axis=1)
    photo = random.integers(0, 256, (10, 10, 3), np.uint8).repeat(16, axis=0).repeat(16, axis=1)
    result = trained([(photo, mask)])
    assert fernc.evaluate(result.model, [(photo, mask)]).accuracy > 0.75
    assert result.estimate.accuracy < 0.65


def test_two_labelled_pixels_still_give_a_model():
    mask = np.full((1, 9), UNLABELLED)
    mask[0, [1, 7]] = 0, 1
    assert trained([(coloured(0)[0][:1, :9], mask)], ferns=4).model.classes == (
        "class 0",
        "class 1",
    )


def test_a_seed_gives_one_model_on_any_number_of_cores(tmp_path, cli):
    folder = write_folder(tmp_path / "photos", [coloured(0)])
    options = "--quality", "fast", "--ferns", 9, "--bits", 3, "--name", "x", "--seed", 3
    cli("train", folder, "-o", "one.json", *options, env=os.environ | {"NUMBA_NUM_THREADS": "1"})
    model = trained(folder, ferns=9, bits=3, name="x", seed=3).model
    assert fingerprint(fernc.load_model(tmp_path / "one.json")) == fingerprint(model)
    assert fingerprint(trained(folder, ferns=9, bits=3, name="x", seed=4).model) != fingerprint(
        model
    )
    assert [stage.tests.shape[1] for stage in model.stages] == [3] * len(model.stages)
    assert sum(len(stage.tests) for stage in model.stages) == 9


def test_an_update_learns_a_new_look_and_keeps_the_old():
    def dimmed(seed):
        photo, mask = coloured(seed)
        return (photo * (0.55, 1, 0.9)).astype(np.uint8), mask

    old = trained([coloured(0), coloured(1)]).model
    new = fernc.update_texture(old, [dimmed(2), dimmed(3)]).model
    assert unseen_iou(new, dimmed) > unseen_iou(old, dimmed) + 0.05
    assert unseen_iou(new, coloured) > 0.8


def test_many_large_photos_keep_to_the_pixel_budget(monkeypatch):
    monkeypatch.setattr(pieces, "_PIXEL_BUDGET", 2_000_000)
    photo, mask = (np.tile(array, (9, 11, 1)[: array.ndim]) for array in coloured(0))
    dataset = open_dataset([(photo, mask)] * 3)
    photos = pieces.load_photos(dataset, np.random.default_rng(0), Progress())
    assert sum(piece.mask.size for piece in photos.pieces) <= 2_000_000
    assert len(photos.pieces) == 6  # for each photo, one at its own size and one at a frame's
    assert photos.counts.sum() == 3 * mask.size


def test_an_update_with_one_class_alone_keeps_the_others():
    old = trained([grained(0), grained(1)]).model
    photo, mask = grained(2)
    new = fernc.update_texture(old, [(photo, np.where(mask == 0, mask, UNLABELLED))]).model
    assert unseen_iou(new, grained) > unseen_iou(old, grained) - 0.03


def test_no_pixel_is_held_out_of_one_tile_and_trained_on_in_another(monkeypatch):
    monkeypatch.setattr(pieces, "_PIXEL_BUDGET", 2_400_000)
    rows, columns = np.indices((1500, 2000))
    addresses = np.dstack([rows % 256, columns % 256, rows // 256 * 8 + columns // 256]).astype(
        np.uint8
    )
    mask = np.full(rows.shape, UNLABELLED)
    mask[300:900, 400:420], mask[300:900, 700:720] = 0, 1
    random = np.random.default_rng(0)
    loaded = pieces.load_photos(open_dataset([(addresses, mask)]), random, Progress()).pieces
    kept, held = (
        {
            bytes(pixel)
            for p in side
            if p.mask.shape == (512, 512)
            for pixel in p.photo[p.mask != UNLABELLED]
        }
        for side in next(trials.splits(loaded, random))[::2]
    )
    assert len(held) > 1000
    assert not kept & held
