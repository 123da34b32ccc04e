"""The studio's requests, its guards, and what it leaves in the folder."""

import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fernc
from fernc.photos.images import encode_png, photos_in, write_png
from fernc.studio.crops import Crop, artwork
from fernc.studio.full_training import FullTraining
from fernc.studio.photos import MAX_UPLOAD_BYTES
from fernc.studio.strokes import Stroke, with_stroke
from fernc.studio.target_trainer import train_what_can_be
from fernc.train.dataset import open_dataset
from tests.models import noise

PHOTO = encode_png(noise(40, 30, 1))


@pytest.fixture
def folder(tmp_path):
    write_png(tmp_path / "folder/a.png", noise(40, 30))
    return tmp_path / "folder"


@pytest.fixture
def client(client_of, folder):
    return client_of(folder)


def paint(client, label=0, x=0.5, photo="a.png", stroke=None, **options):
    fields = {"id": stroke or f"s{label}-{round(100 * x)}", "photo": photo, "ink": str(label)}
    shape = {"radius": 0.1, "points": [[x, 0.5]]}
    return client.post("/api/strokes", json=fields | shape, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mask_in(folder, stem="a"):
    return np.array(Image.open(folder / f"{stem}.mask.png"))


def names(answer, key="classes"):
    return [each["name"] for each in answer.json[key]]


def test_other_hosts_and_origins_and_large_uploads_are_refused(client, folder):
    before = contents(folder.parent)
    for path in ("/", "/api/state", "/main.js", "/pictures/photo?name=a.png"):
        assert client.get(path).status_code == 200
        assert client.get(path, headers={"Host": "other.test:8765"}).status_code == 400
    for origin in ("http://other.test", "http://localhost:1", "null"):
        assert paint(client, headers={"Origin": origin}).status_code == 403
    large = client.post("/api/photos?name=b.png", data=PHOTO.ljust(MAX_UPLOAD_BYTES + 1))
    assert large.status_code == 413
    assert contents(folder.parent) == before
    assert paint(client, headers={"Origin": "http://localhost"}).status_code == 200


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("A.PNG", "A-2.png"),
        ("../../up.png", "up.png"),
        ("C:\\pictures\\草 1.png", "草 1.png"),
        (".hidden.png", "hidden.png"),
        ("b_mask.png", "b-mask.png"),
        ("b.labels.png", "b-labels.png"),
        ("lost.png", "lost-2.png"),
        ("classes.txt", "classes.jpg"),
        ("nul.png", "nul-photo.png"),
        ("<b>\0.png", "b.png"),
    ],
)
def test_an_upload_gets_a_new_name_in_the_folder(client, folder, name, stored):
    (folder / "lost.mask.png").write_bytes(PHOTO)
    before = contents(folder.parent)
    state = client.post("/api/photos", query_string={"name": name}, data=PHOTO).json
    assert stored in [photo["name"] for photo in state["photos"]]
    assert contents(folder.parent) == before | {folder / stored: PHOTO}


@pytest.mark.parametrize("data", [b"", b"text", PHOTO[:200]])
def test_what_is_no_photo_is_named_and_not_kept(client, folder, data):
    assert client.post("/api/photos?name=b.png", data=data).json["error"].startswith("b.png: ")
    assert [path.name for path in folder.iterdir()] == ["a.png"]


def test_links_out_of_the_folder_are_not_followed(client, folder):
    outside = folder.parent / "outside"
    write_png(outside / "secret.png", noise(40, 30)[..., 0] // 200)
    for name in ("b.png", "a.mask.png"):
        (folder / name).symlink_to(outside / "secret.png")
    (folder / "targets").symlink_to(outside)
    before = contents(outside)
    for name in ("b.png", "../outside/secret.png", str(outside / "secret.png")):
        assert client.get("/pictures/photo", query_string={"name": name}).status_code == 400
    assert "leaves the folder" in paint(client).json["error"]
    assert "leaves the folder" in client.post("/api/targets?name=t.png", data=PHOTO).json["error"]
    assert contents(outside) == before


def test_train_reads_the_strokes_upright_and_passes_over_unpainted_photos(client, folder):
    sideways, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(noise(60, 20)).save(sideways, "JPEG", exif=exif)
    client.post("/api/photos?name=b.jpg", data=sideways.getvalue())
    paint(client, photo="b.jpg")
    (folder / "a.heic").write_bytes(PHOTO)
    (example,) = open_dataset(folder).examples
    photo, mask = example.read()
    assert photo.shape[:2] == mask.shape == (60, 20)
    assert (mask[30, 10], mask[0, 0]) == (0, 255)


def test_undo_leaves_what_was_painted_since_and_a_resent_stroke_counts_once(client, folder):
    for label, x in ((0, 0.4), (1, 0.5), (0, 0.4)):
        paint(client, label, x)
    client.delete("/api/strokes/s0-40")
    assert set(np.unique(mask_in(folder))) == {1, 255}
    assert client.delete("/api/strokes/s0-40").status_code == 200
    assert "no longer" in client.delete("/api/strokes/unknown").json["error"]


def test_undo_keeps_a_later_stroke_of_the_same_class_whole(client, folder):
    paint(client, 0, 0.5)
    alone = mask_in(folder)
    client.delete("/api/strokes/s0-50")
    paint(client, 0, 0.45)
    paint(client, 0, 0.5, stroke="again")
    client.delete("/api/strokes/s0-45")
    np.testing.assert_array_equal(mask_in(folder), alone)
    client.delete("/api/strokes/again")
    assert (mask_in(folder) == 255).all()


def test_a_stroke_that_the_disk_refuses_is_worth_sending_again(client, folder):
    (folder / "classes.txt").mkdir()
    assert paint(client).status_code == 507
    (folder / "classes.txt").rmdir()
    assert paint(client).status_code == 200


@pytest.mark.parametrize("radius", [0.5, 1.35, 7.2])
def test_a_stroke_covers_the_pixels_whose_centres_are_within_its_radius(radius):
    start, end = np.array([5.3, 40.1]), np.array([70.6, 12.4])
    stroke = Stroke("s", "", None, radius / 80, [start / (80, 60), end / (80, 60)])
    centres = np.dstack(np.meshgrid(range(80), range(60))) + 0.5 - start
    along = (centres @ (end - start) / np.sum((end - start) ** 2)).clip(0, 1)
    distances = np.linalg.norm(centres - along[..., None] * (end - start), axis=2)
    painted = with_stroke(np.zeros((60, 80), np.uint8), stroke, 1)
    np.testing.assert_array_equal(painted, distances <= radius)


def test_a_class_needs_a_name_that_the_list_gives_back(client, folder):
    client.put("/api/classes/0/name", json={"name": " wet\nroad "})
    for name in ("", "Wet road", "__ignore__"):
        assert client.put("/api/classes/1/name", json={"name": name}).status_code == 400
    assert "two classes" in client.delete("/api/classes/0").json["error"]
    assert (folder / "classes.txt").read_text() == "wet road\nsubject\n"


def two_painted_photos(client, folder):
    (folder / "classes.txt").write_text("sky\ntree\nroad\n")
    client.post("/api/photos?name=b.png", data=PHOTO)
    for label, x in enumerate((0.2, 0.5, 0.8)):
        paint(client, label, x)
        paint(client, label, x + 0.01, "b.png")


def meanings(folder):
    """What `train` reads under the three strokes of each photo."""
    dataset = open_dataset(folder)
    named = dict(enumerate(dataset.classes))
    return [[named.get(v) for v in each.read()[1][15, [8, 20, 32]]] for each in dataset.examples]


@pytest.mark.parametrize("renames", range(8))
def test_strokes_keep_their_meaning_wherever_a_removal_is_cut_short(
    client, client_of, folder, monkeypatch, renames
):
    two_painted_photos(client, folder)
    allowed, replace = iter(range(renames)), Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda *paths: [next(allowed), replace(*paths)])
        assert client.delete("/api/classes/0").status_code == (200 if renames == 7 else 500)
    if 0 < renames < 7:
        with pytest.raises(fernc.FerncError, match="has not finished"):
            open_dataset(folder)
    restarted = client_of(folder)
    assert meanings(folder) == [[None if renames else "sky", "tree", "road"]] * 2
    restarted.post("/api/classes/0/restore")
    assert meanings(folder) == [["sky", "tree", "road"]] * 2


def test_removed_photos_and_undo_follow_their_classes(client, folder):
    two_painted_photos(client, folder)
    paint(client, 2, 0.5)
    client.delete("/api/photos?name=b.png")
    client.delete("/api/classes/0")
    assert names(client.put("/api/classes/2/place", json={"place": 0})) == ["road", "tree"]
    client.delete("/api/strokes/s2-50")
    assert names(client.post("/api/photos?name=c.png", data=PHOTO), "photos") == ["a.png", "b.png"]
    assert meanings(folder) == [[None, "tree", "road"]] * 2
    client.post("/api/classes/0/restore")
    assert meanings(folder) == [["sky", "tree", "road"]] * 2


def test_a_late_stroke_of_a_removed_class_brings_the_class_back(client, folder):
    two_painted_photos(client, folder)
    client.delete("/api/classes/0")
    assert names(paint(client, 0, 0.8)) == ["tree", "road", "sky"]
    assert meanings(folder) == [["sky", "tree", "sky"], ["sky", "tree", "road"]]
    assert paint(client, 7).status_code == 400


def test_a_new_folder_inside_a_project_has_its_own_classes(client_of, folder):
    (folder.parent / "classes.txt").write_text("cat\ndog\n")
    assert names(client_of(folder).get("/api/state")) == ["background", "subject"]
    # A split of a dataset counts on the list above it.
    write_png(folder / "a.mask.png", noise(40, 30)[..., 0] // 128)
    assert names(client_of(folder).get("/api/state")) == ["cat", "dog"]


def test_of_an_earlier_studios_targets_the_newest_is_used_and_the_rest_are_kept(client, folder):
    for time, name in enumerate(["zebra", "graf", "ant"]):
        write_png(folder / f"targets/{name}.png", noise(40, 30, time + 5))
        os.utime(folder / f"targets/{name}.png", (time % 2, time % 2))
    assert names(client.get("/api/state"), "targets") == ["graf"]
    answer = client.post("/api/targets?name=new.png", data=PHOTO)
    assert names(answer, "targets") == ["graf", "new"]
    assert [each["name"] for each in answer.json["removed"]["targets"]] == ["ant", "zebra"]
    wrong = (
        {"name": "GRAF"},
        {"name": "../up"},
        {"width": "wide"},
        {"width": "21"},
        {"crop": {"corners": [[0, 0]] * 4}},
    )
    for change in wrong:
        assert client.patch(f"/api/targets/{answer.json['added']}", json=change).status_code == 400


def test_a_crop_has_the_shape_that_the_lens_or_the_user_tells(tmp_path):
    """A square that is turned about an upright axis shows nothing of the lens's focal length."""
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0xA405] = 104  # three times the photo's width
    Image.fromarray(noise(400, 300)).save(tmp_path / "a.jpg", exif=exif)
    square = np.array([[-0.6, -1, 19.2], [0.6, -1, 20.8], [0.6, 1, 20.8], [-0.6, 1, 19.2]])
    corners = 1200 * square[:, :2] / square[:, 2:] / (400, 300) + 0.5
    for shape, aspect in ((None, 1), ((21, 42), 0.5)):
        height, width, _ = artwork(tmp_path / "a.jpg", Crop(corners, shape)).shape
        assert width / height == pytest.approx(aspect, rel=0.03)


def test_full_training_answers_from_a_process_of_its_own(folder):
    training = FullTraining(train_what_can_be, {"tiny": (folder / "a.png", None)})
    trained, judgements = training.outcome(print)
    assert trained is None
    assert judgements["tiny"].refusal.startswith("it is 40x30, too small")


def test_no_trainer_takes_a_bundles_files_for_photos(bundle, folder, tmp_path):
    for name in ("cat", "dog"):
        write_png(tmp_path / f"crops/{name}/a.png", noise(40, 30))
    shutil.copytree(bundle, tmp_path / "crops/download")
    assert open_dataset(tmp_path / "crops").classes == ["cat", "dog"]
    write_png(folder / "a.mask.png", noise(40, 30)[..., 0] // 128)
    shutil.copytree(bundle, folder, dirs_exist_ok=True)
    assert (folder / "atlas.png").exists()
    assert photos_in(folder) == [each.photo for each in open_dataset(folder).examples]


def test_an_index_mask_from_another_tool_is_painted_on(client, folder):
    write_png(folder / "a_mask.png", np.full((30, 40), 2, np.uint8))
    paint(client)
    assert open_dataset(folder).classes == ["class 0", "class 1", "class 2"]
    assert set(np.unique(open_dataset(folder).examples[0].read()[1])) == {0, 2}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.mask.png", encode_png(noise(40, 30)[..., 0] // 128 * 255)),
        ("a.json", json.dumps({"shapes": []}).encode()),
        ("masks/a.png", PHOTO),
        ("a.jpg", PHOTO),
    ],
    ids=["black and white", "outlines", "a folder of masks", "twins"],
)
def test_labels_of_another_kind_are_left_as_they_are(client, folder, name, data):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(data)
    before = contents(folder)
    assert paint(client, 1).status_code == 400
    assert {p: data for p, data in contents(folder).items() if p.suffix != ".txt"} == before


@pytest.mark.parametrize("body", [b"", b"[]", b'{"id": "a"}', b"\xff"])
def test_a_wrong_request_gets_a_message(client, body):
    assert "the request is not valid" in client.post("/api/strokes", data=body).json["error"]
