"""Masks that could be misread give the clean labels, or an error that names the cause."""

import numpy as np
import pytest
from PIL import Image

from fernc.train.dataset import open_dataset
from tests.inputs.test_exports import check, refused, write
from tests.inputs.test_labels import BINARY, GAUDY, NAMES, PLAIN, painted, with_palette
from tests.inputs.test_photos import CLEAN, STORED, save_turned
from tests.train.scenes import coloured


def test_masks_of_1_beside_masks_of_255_are_refused(tmp_path):
    files = {"a.png": CLEAN, "a.mask.png": BINARY * 255, "b.png": CLEAN, "b.mask.png": BINARY}
    refused(write(tmp_path, files), r"a\.mask\.png: .* 255 could be class 1 or unlabelled")
    write(tmp_path, {"a.mask.png": np.dstack([BINARY * 0, 255 - BINARY * 255])})
    check(tmp_path, None, [BINARY * 255, BINARY])


def test_masks_with_a_palette_may_lie_among_grey_ones(tmp_path):
    files = {"a.png": CLEAN, "a.mask.png": with_palette(BINARY, DARK), "b.png": CLEAN}
    check(write(tmp_path, files | {"b.mask.png": PLAIN}), None, [BINARY, PLAIN])
    refused(write(tmp_path, {"b.mask.png": BINARY * 255}), "255 could be class 1 or unlabelled")


def test_a_small_object_is_not_left_on_the_wrong_side(tmp_path):
    spot = np.zeros_like(PLAIN)
    spot[10:16, 10:16] = 1
    save_turned(tmp_path / "a.png", CLEAN * 0 + 90, 3)
    refused(write(tmp_path, {"a.mask.png": spot}), "with or without its EXIF")


@pytest.mark.parametrize("quality", [40, 75, 100])
def test_small_white_objects_survive_jpeg(tmp_path, quality):
    spots = np.uint8((np.indices(PLAIN.shape) % 29 < 4).all(axis=0))
    Image.fromarray(spots * 255).save(tmp_path / "a_mask.jpg", quality=quality)
    check(write(tmp_path, {"a.png": CLEAN}), None, [spots])


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("ignores_exif", [False, True])
def test_the_photo_shows_which_way_its_mask_lies(tmp_path, orientation, ignores_exif):
    photo, mask = (each[:, :160] for each in coloured(orientation))
    save_turned(tmp_path / "a.jpg", photo, orientation)
    write(tmp_path, {"a.mask.png": STORED[orientation](mask) if ignores_exif else mask})
    check(tmp_path, None, [mask])


def test_a_mask_that_fits_both_ways_follows_the_other_photos_or_is_refused(tmp_path):
    halves = np.uint8(np.indices((96, 128))[1] < 64)
    save_turned(tmp_path / "a.png", np.dstack([halves * 200] * 3), 3)
    refused(write(tmp_path, {"a.mask.png": STORED[3](halves)}), "with or without its EXIF")
    save_turned(tmp_path / "b.png", CLEAN, 6)
    check(write(tmp_path, {"b.mask.png": STORED[6](BINARY)}), None, [halves, BINARY])


def test_what_a_cut_out_hides_is_unlabelled(tmp_path):
    cut_out = np.dstack([CLEAN, BINARY * 255])
    write(tmp_path, {"crops/a/1.png": cut_out, "crops/b/1.png": CLEAN})
    check(tmp_path / "crops", ["a", "b"], [255 - BINARY * 255, BINARY * 0 + 1])
    write(tmp_path, {"masked/1.png": cut_out, "masked/1.mask.png": PLAIN})
    check(tmp_path / "masked", None, [np.where(BINARY, 1, 255)])
    write(tmp_path, {"masked/1.png": np.dstack([CLEAN, PLAIN * 0]), "masked/1.mask.png": BINARY})
    check(tmp_path / "masked", None, [PLAIN * 0 + 255])


def test_a_cut_out_of_the_photo_is_a_mask_of_its_subject(tmp_path):
    photo, mask = coloured(0)
    write(tmp_path, {"a.png": photo, "a.mask.png": np.dstack([photo, mask * 255])})
    check(tmp_path, None, [mask])


GREYS = {0: (0, 0, 0), 1: (128, 128, 128), 2: (255, 255, 255)}
DARK = {0: (0, 0, 0), 1: (128, 0, 0), 2: (0, 128, 0)}


@pytest.mark.parametrize("colours", [GAUDY, GREYS, DARK])
@pytest.mark.parametrize("quality", [40, 75, 95, 100])
@pytest.mark.parametrize("listed", [False, True])
def test_jpeg_noise_makes_no_class(tmp_path, colours, quality, listed):
    photo, truth = coloured(quality, 3)
    write(tmp_path, {"a.png": photo})
    painted(truth, colours).save(tmp_path / "a_mask.jpg", quality=quality)
    if quality == 95 and colours is not GREYS:
        Image.open(tmp_path / "a_mask.jpg").copy().save(tmp_path / "a_mask.jpg", "PNG")
    if listed:
        lines = (f"{name} #{bytes(colours[n]).hex()}\n" for n, name in enumerate(NAMES))
        write(tmp_path, {"classes.txt": "".join(lines)})
    mask = open_dataset(tmp_path).examples[0].read()[1]
    labels = np.uint8([np.median(mask[truth == label]) for label in range(3)])
    assert set(np.unique(mask)) - {255} == set(labels) == {0, 1, 2}
    assert not listed or labels.tolist() == [0, 1, 2]
    assert (mask == labels[truth]).mean() > 0.93
    assert (mask != labels[truth])[mask != 255].mean() < 0.003


@pytest.mark.parametrize("mask", [PLAIN, BINARY, np.uint8([0, 1, 255])[PLAIN]])
@pytest.mark.parametrize("quality", [75, 95])
def test_class_indices_do_not_survive_jpeg(tmp_path, mask, quality):
    write(tmp_path, {"a.png": CLEAN})
    Image.fromarray(mask).save(tmp_path / "a_mask.jpg", quality=quality)
    refused(tmp_path, r"a_mask\.jpg: .*JPEG")


def test_a_thin_class_is_not_lost_in_jpeg_noise(tmp_path):
    write(tmp_path, {"a.png": CLEAN})
    mask = BINARY.copy()
    mask[70:73] = 2
    painted(mask, GAUDY).save(tmp_path / "a_mask.jpg")
    refused(tmp_path, "JPEG's noise hides which class")
