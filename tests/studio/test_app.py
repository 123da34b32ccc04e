"""The studio's requests, its guards, and what it leaves in the folder."""

import io
import json
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest
from PIL import Image

from fernc.photos.images import encode_png, write_png
from fernc.studio.app import create_app
from fernc.studio.photos import MAX_UPLOAD_BYTES
from fernc.studio.project import Project
from fernc.train.dataset import open_dataset
from tests.models import noise

PHOTO = encode_png(noise(40, 30))


@pytest.fixture
def folder(tmp_path):
    write_png(tmp_path / "folder/a.png", noise(40, 30))
    return tmp_path / "folder"


@pytest.fixture
def client(folder):
    with ExitStack() as stack:
        project = stack.enter_context(closing(Project(folder)))
        project.close()  # nothing here needs a model
        yield create_app(project).test_client()


def paint(client, label=0, x=0.5, photo="a.png", **options):
    stroke = {"id": f"s{label}-{round(100 * x)}", "photo": photo, "label": label, "radius": 0.1}
    return client.post("/api/strokes", json=stroke | {"points": [[x, 0.5]]}, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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
    assert set(np.unique(Image.open(folder / "a.mask.png"))) == {1, 255}
    assert "no longer" in client.delete("/api/strokes/s0-40").json["error"]


def test_undo_keeps_a_later_stroke_of_the_same_class_whole(client, folder):
    def mask():
        return np.array(Image.open(folder / "a.mask.png"))

    paint(client, 0, 0.5)
    alone = mask()
    client.delete("/api/strokes/s0-50")
    paint(client, 0, 0.45)
    paint(client, 0, 0.5)
    client.delete("/api/strokes/s0-45")
    np.testing.assert_array_equal(mask(), alone)
    client.delete("/api/strokes/s0-50")
    assert (mask() == 255).all()


def test_a_stroke_that_the_disk_refuses_is_worth_sending_again(client, folder):
    (folder / "classes.txt").mkdir()
    assert paint(client).status_code == 507
    (folder / "classes.txt").rmdir()
    assert paint(client).status_code == 200


def test_painted_classes_are_learned_while_another_waits_and_new_photos_get_doubts(folder):
    write_png(folder / "a.png", np.hstack([noise(40, 60) // 8, noise(40, 60)]))
    (folder / "classes.txt").write_text("dark\nunused\nbusy\n")
    with closing(Project(folder)) as project:
        client = create_app(project).test_client()

        def once_doubted(name):
            deadline = time.monotonic() + 120
            while name not in project.texture.doubts and time.monotonic() < deadline:
                time.sleep(0.02)
            assert name in project.texture.doubts
            return client.get("/api/state").json["texture"]

        paint(client, 0, 0.2)
        paint(client, 2, 0.8)
        state = once_doubted("a.png")
        assert state["status"]["message"] == "Paint some of: unused."
        shown = client.get(f"/pictures/prediction?name=a.png&model={state['model']['id']}")
        assert np.array(Image.open(io.BytesIO(shown.data)))[30, [16, 64]].tolist() == [0, 2]
        client.post("/api/photos?name=b.png", data=PHOTO)
        assert once_doubted("b.png")["model"]["id"] == state["model"]["id"]


def test_classes_are_added_renamed_and_removed(client, folder):
    client.post("/api/classes", json={"name": " wet\nroad "})
    assert (folder / "classes.txt").read_text() == "background\nsubject\nwet road\n"
    for name in ("", "Subject", "__ignore__"):
        assert client.put("/api/classes/2", json={"name": name}).status_code == 400
    paint(client, 1, 0.2)
    paint(client, 2)
    assert client.delete("/api/classes/1").status_code == 400
    assert len(client.delete("/api/classes/2").json["classes"]) == 2
    assert set(np.unique(Image.open(folder / "a.mask.png"))) == {1, 255}
    assert "no class 2" in paint(client, 2).json["error"]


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
    assert "the request is wrong" in client.post("/api/strokes", data=body).json["error"]
