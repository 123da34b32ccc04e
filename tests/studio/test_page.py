"""The studio in headless Chromium, with a drawn camera."""

import io
import re
import shlex
import socket
import zipfile
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import fernc
from fernc.backends.chromium import serving
from fernc.cpu.fitter import projected
from fernc.photos.images import encode_png, read_photo, write_png
from fernc.serving import addresses
from fernc.studio.texture_trainer import TextureTrainer
from fernc.studio.trainer import Learned, Status
from tests.models import noise
from tests.posters import frame, placed, poster
from tests.serving.test_server import HOST, ask, cases, send
from tests.studio.rig import (
    TARGET_VIEWS,
    await_photo,
    on_canvas,
    running_studio,
    scribble,
    shown_colour,
    until,
)

NAME = "<img src=x onerror=alert(1)> 草"
BLUE, PINK, GREEN = [0, 114, 255, 255], [255, 40, 110, 255], [0, 220, 120, 255]


def halves(seed):
    """Smooth and grey on the left, and rough and brown on the right.

    Noise of no colour would not do: training shows the background photos with their channels
    swapped, and those would be the same noise.
    """
    photo = noise(320, 240, seed) // 2 + np.uint8((100, 60, 20))
    photo[:, :160] = photo[:, :160] // 32 + 115
    return photo


@pytest.fixture
def folder(tmp_path):
    write_png(tmp_path / "folder/a.png", halves(0))
    return tmp_path / "folder"


def mask_of(folder, stem="a"):
    path = folder / f"{stem}.mask.png"
    return np.array(Image.open(path)) if path.exists() else np.full((240, 320), 255)


def labels_at(folder, *shares):
    return mask_of(folder)[120, [round(320 * x) for x in shares]].tolist()


def upright_stroke(page, key, x):
    scribble(page, key, (x, 0.2), (x, 0.8))


def give(page, files):
    listed = [{"name": n, "mimeType": "image/png", "buffer": data} for n, data in files.items()]
    page.set_input_files("#files", listed)


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def await_ready(page):
    page.wait_for_selector("[data-status]:visible >> text=Ready")


def downloaded(page, platform, folder):
    page.click(f"[data-platform={platform}]")
    with page.expect_download() as download:
        page.click("#download")
    zipfile.ZipFile(download.value.path()).extractall(folder)
    return folder / download.value.suggested_filename.removesuffix(".zip")


def check_commands(commands, bundle, cli, folder, *training):
    """`cli` runs in `folder`."""
    train, build, _ = (shlex.split(line)[1:] for line in commands.splitlines())
    assert [cli(*train, *training).returncode, cli(*build).returncode] == [0, 0]
    same = folder / "build" / bundle.name / "manifest.json"
    assert same.read_bytes() == (bundle / "manifest.json").read_bytes()


def live_figures(page):
    page.click("[data-step=live]")
    live = page.frame_locator("#live iframe")
    expect(live.locator("#rate")).to_contain_text("fps")
    assert live.locator("#self-test").inner_text() == "passed"
    return live.locator("#legend .share").all_inner_texts()


def live_colours(page):
    """In the middle of the view's left half, and of its right half."""
    shot = page.frame_locator("#live iframe").locator("#view").screenshot()
    return np.array(Image.open(io.BytesIO(shot)).convert("RGB").resize((4, 1), 0))[0, [0, 3]]


def test_from_an_empty_folder_to_a_bundle_that_verifies(studio, tmp_path, open_page, cli):
    with studio(tmp_path, trains=True) as address:
        page = open_page(address, halves(9))
        page.wait_for_selector("#welcome:visible")
        photo = encode_png(halves(0))
        give(page, {"a.png": photo, "notes.png": b"no picture", "again.png": photo})
        expect(page.locator("#messages")).to_contain_text("notes.png: is not an image")
        expect(page.locator("#messages")).to_contain_text("again.png is here already")
        page.click("#add-class")
        enter(page.locator("#classes input").nth(2), NAME)
        await_photo(page)
        upright_stroke(page, "1", 0.25)
        page.wait_for_selector("#photos .painted")
        page.keyboard.press("Control+z")
        expect(page.locator("#photos .painted")).to_have_count(0)
        scribble(page, "1", (0.15, 0.1), (0.35, 0.6))
        scribble(page, "3", (0.65, 0.1), (0.85, 0.6))
        page.wait_for_selector("#side >> text=Quick model")
        # The class with no strokes keeps its place, so the third is predicted in its own green.
        until(page, lambda: np.argmax(shown_colour(page, (0.7, 0.85))[:3]) == 1)

        await_ready(page)
        shares = [int(share[:-1]) for share in live_figures(page)]
        assert shares == pytest.approx([50, 0, 50], abs=8)
        assert "Check the prediction" in page.inner_text("#live .status")
        page.click("[data-view=matte]")
        until(page, lambda: live_colours(page).tolist() == [[0] * 3, [255] * 3])
        page.click("[data-view=backdrop]")
        until(page, lambda: np.ptp(live_colours(page)[0]) > 60)
        page.click("#keep-frame")
        page.wait_for_selector("#photos li[title='camera.jpg'] [aria-pressed=true]")
        until(page, lambda: page.request.get(f"{address}api/state").json()["photos"][1]["doubt"])
        assert np.abs(read_photo(tmp_path / "camera.jpg").mean() - halves(9).mean()) < 3

        page.click("[data-step=export]")
        enter(page.locator("#model-name"), "Rough patch")
        page.reload()
        expect(page.locator("#warnings")).to_contain_text("“subject” has no strokes")
        page.click("[data-copy=usage]")
        page.wait_for_selector("text=Copied")
        usage, commands = (
            page.evaluate("navigator.clipboard.readText()"),
            page.inner_text("#commands"),
        )
        bundle = downloaded(page, "web", tmp_path)
        page.go_back()
        page.wait_for_selector("#photos li[title='camera.jpg'] [aria-pressed=true]")
        page.go_forward()
    page.click("#download")
    page.wait_for_selector("text=Nothing was downloaded. The studio is not answering.")

    verification = fernc.verify(bundle, backend="cpu")
    assert verification.passed
    assert verification.model_file == "model.json"
    assert fernc.load_model(bundle / "model.json").classes == ("background", "subject", NAME)
    check_commands(commands, bundle, cli, tmp_path)
    paths = (bundle / "web").rglob("*.*")
    site = {p.relative_to(tmp_path).as_posix(): p.read_bytes() for p in paths}
    with serving(site | {"app.html": usage.encode()}) as address:
        open_page(f"{address}app.html", halves(9)).wait_for_selector("canvas[width='320']")


def test_several_targets_are_cropped_graded_found_and_downloaded(studio, tmp_path, open_page, cli):
    homography = placed((0.3, 0.4, 0.1), (-100, -75, 420))[1]
    clear = np.dstack([poster(2) // 8, np.zeros((150, 200), np.uint8)])
    clear[50:100, 70:130] = np.dstack([poster(2), np.full((150, 200), 255)])[50:100, 70:130]
    (tmp_path / "targets").mkdir()
    write_png(tmp_path / "targets/graf.png", poster(1))
    with studio(tmp_path, trains=True) as address:
        page = open_page(address, frame((poster(0), homography)))
        cards = page.locator("#targets li")
        expect(cards).to_have_count(1)
        give(page, {"logo.png": encode_png(clear), "blank.png": encode_png(poster(0) * 0)})
        expect(cards).to_have_count(3)
        shown = page.request.get(address + cards.nth(1).locator("img").get_attribute("src"))
        assert min(Image.open(io.BytesIO(shown.body())).getpixel((2, 2))) > 240
        with page.expect_file_chooser() as chooser:
            cards.first.locator(".replace").click()
        write_png(tmp_path / "graf.png", poster(3))
        chooser.value.set_files(tmp_path / "graf.png")

        page.click("#target [data-action=camera]")
        page.click("#shoot")
        page.wait_for_function("() => document.querySelector('#crop img').style.length")
        box = page.locator("#crop img").bounding_box()
        corners = projected(np.array([[0, 0], [200, 0], [200, 150], [0, 150]]) - 0.5, homography)
        for handle, (x, y) in zip(page.locator("#crop svg ~ button").all(), corners, strict=True):
            handle.hover()
            page.mouse.down()
            scale = box["width"] / 320
            page.mouse.move(box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale)
            page.mouse.up()
        page.click("#straighten")
        expect(page.locator("#crop")).to_be_hidden()
        enter(cards.nth(3).locator(".name"), "Wall & 草")
        enter(cards.nth(3).locator(".width"), "21cm")
        await_ready(page)
        grades = [text.split()[1] for text in cards.locator("strong").all_inner_texts()]
        assert grades[1:3] == ["poor", "out"]
        assert "poor" not in (grades[0], grades[3])
        assert live_figures(page)[2].endswith("inliers")

        page.click("[data-step=export]")
        expect(page.locator("#warnings")).to_contain_text("“logo” is a poor target")
        expect(page.locator("#warnings")).to_contain_text("“blank” is not in this model")
        bundle = downloaded(page, "web", tmp_path)
        assert "{ GrafModel }" in page.inner_text("#usage")
        commands = page.inner_text("#commands")
        page.click("[data-step=teach]")
        cards.nth(2).locator(".remove").click()
        expect(cards).to_have_count(3)
        assert page.is_enabled("[data-step=live]")
        page.click("#messages >> text=Undo")
        expect(cards).to_have_count(4)

    straight = read_photo(tmp_path / ".studio/targets/Wall & 草.png")
    assert straight.shape[1] / straight.shape[0] == pytest.approx(4 / 3, rel=0.03)
    assert np.corrcoef(cv2.resize(straight, (200, 150)).ravel(), poster(0).ravel())[0, 1] > 0.85
    assert fernc.load_model(bundle / "model.json").classes == ("graf", "logo", "Wall & 草")
    check_commands(commands, bundle, cli, tmp_path, "--views", TARGET_VIEWS)


def test_classes_and_photos_are_edited_removed_and_brought_back(studio, folder, open_page):
    (folder / "classes.txt").write_text("sky\ntree\nroad\n")
    write_png(folder / "b.png", halves(1))
    with studio(folder) as address:
        page = open_page(address)
        rows, names = page.locator("#classes li"), page.locator("#classes bdi")
        await_photo(page)
        for key, x in (("1", 0.2), ("3", 0.8), ("2", 0.5)):
            upright_stroke(page, key, x)
        page.keyboard.press("Control+z")
        page.click("#remove-class")
        expect(names).to_have_text(["sky", "road"])
        held = []
        page.route(re.compile(r"api/classes\?"), lambda route: held.append(route), times=1)
        page.dblclick("#add-class")
        page.keyboard.type("ca")
        until(page, lambda: held)
        held[0].continue_()
        expect(rows.nth(2).locator("input")).to_be_focused()
        page.keyboard.type("r\n")
        expect(names).to_have_text(["sky", "road", "car"])
        assert page.is_disabled("#redo")

        names.first.click()
        page.keyboard.type("]e")
        expect(page.locator("[data-tool=eraser]")).to_have_attribute("aria-pressed", "true")
        names.first.dblclick()
        page.keyboard.type("oops")
        page.keyboard.press("Escape")
        page.click("#class-down")
        expect(names).to_have_text(["road", "sky", "car"])
        until(page, lambda: [shown_colour(page, (x, 0.5)) for x in (0.2, 0.8)] == [PINK, BLUE])
        assert labels_at(folder, 0.2, 0.5, 0.8) == [1, 255, 0]

        page.click("#remove-class")
        page.click("#photos li[title='a.png'] .remove")
        expect(page.locator("#photos li")).to_have_count(1)
        assert not list(folder.glob("a.*"))
        page.reload()
        page.click("#shelf [data-action=removed]")
        for name in ("sky", "a.png"):
            page.locator("#removed li", has_text=name).locator("button").click()
        page.click("#close-removed")
        page.click("#photos li[title='a.png'] .pick")
        until(page, lambda: shown_colour(page, (0.2, 0.5)) == GREEN)
        assert labels_at(folder, 0.2, 0.5, 0.8) == [2, 255, 0]
        assert not page.locator("#messages .bad").count()


def test_the_finest_stroke_on_a_large_photo_is_saved_and_shown(studio, tmp_path, open_page):
    Image.new("RGB", (4032, 3024), "white").save(tmp_path / "a.jpg")
    with studio(tmp_path) as address:
        page = open_page(address)
        await_photo(page)
        page.keyboard.type("[[[[" + "+" * 11)
        with page.expect_response(re.compile("scribbles")):
            upright_stroke(page, "2", 0.5)
        until(page, lambda: page.evaluate("localStorage.length") == 0)
        assert (mask_of(tmp_path)[1512] == 1).sum() in (1, 2)
        page.reload()
        await_photo(page)
        page.keyboard.type("+" * 11)
        until(page, lambda: PINK in [shown_colour(page, (x, 0.5)) for x in (0.496, 0.504)])


def test_a_stroke_is_saved_as_wide_as_it_was_shown(studio, folder, open_page):
    with studio(folder) as address:
        page = open_page(address)
        await_photo(page)
        page.keyboard.type("++")
        zoomed_width = 1.4**2 * (on_canvas(page, (1, 0))[0] - on_canvas(page, (0, 0))[0])
        shown = 2 * int(page.input_value("#size")) * 320 / zoomed_width
        with page.expect_response(re.compile("strokes")):
            scribble(page, "1", (0.45, 0.1), (0.55, 0.9))
    assert (mask_of(folder)[80:160] == 0).sum(axis=1).mean() == pytest.approx(shown, abs=0.2)


def test_a_removal_that_is_cut_short_is_finished_by_the_next_studio(
    studio, folder, open_page, monkeypatch
):
    (folder / "classes.txt").write_text("sky\ntree\nroad\n")
    with studio(folder) as address, monkeypatch.context() as patch:
        page = open_page(address)
        await_photo(page)
        upright_stroke(page, "3", 0.8)
        upright_stroke(page, "1", 0.2)
        until(page, lambda: labels_at(folder, 0.2, 0.8) == [0, 2])
        until(page, lambda: page.evaluate("localStorage.length") == 0)
        allowed, replace = iter(range(2)), Path.replace
        patch.setattr(Path, "replace", lambda *paths: [next(allowed), replace(*paths)])
        with page.expect_response(lambda answer: answer.request.method == "DELETE") as removal:
            page.click("#remove-class")
        assert removal.value.status == 500
        page.goto("about:blank")
    with studio(folder) as address:
        page.goto(address)
        expect(page.locator("#classes bdi")).to_have_text(["tree", "road"])
        until(page, lambda: shown_colour(page, (0.8, 0.5)) == PINK)
    assert labels_at(folder, 0.2, 0.8) == [255, 1]


def test_the_photo_fills_most_of_any_window(studio, folder, open_page):
    # The project that the folder lies in must not lend it its classes.
    (folder.parent / "classes.txt").write_text("cat\ndog\n")
    with studio(folder) as address:
        page = open_page(address)
        for width, height in ((1280, 800), (960, 680), (390, 720), (844, 390)):
            page.set_viewport_size({"width": width, "height": height})
            await_photo(page)
            left, top = on_canvas(page, (0, 0))
            right, bottom = on_canvas(page, (1, 1))
            assert max((right - left) / width, (bottom - top) / height) > 0.75
            assert page.evaluate("document.documentElement.scrollWidth") == width
        page.click("[data-drawer=side]")
        page.click("#add-class")
        expect(page.locator("#chips bdi")).to_have_text(["background", "subject", "class 3"])


def test_changes_made_while_the_studio_is_away_reach_their_own_folder(studio, folder, open_page):
    other = folder.with_name("other")
    write_png(other / "a.png", halves(0))
    with studio(folder) as address:
        first, second = open_page(address), open_page(address)
        for page, x in ((first, 0.1), (second, 0.3)):
            await_photo(page)
            upright_stroke(page, "1", x)
        until(first, lambda: shown_colour(first, (0.3, 0.5)) == BLUE)
        second.close()
    first.keyboard.press("Control+z")
    upright_stroke(first, "1", 0.5)
    first.wait_for_selector("#offline:visible")
    places = (0.1, 0.3, 0.5)
    until(first, lambda: [x for x in places if shown_colour(first, (x, 0.5)) == BLUE] == [0.3, 0.5])
    with studio(other, address):
        first.click("text=Open the other folder")
        first.wait_for_selector("#folder >> text=other")
        first.goto("about:blank")
    with studio(folder, address):
        first.goto(address)
        until(first, lambda: labels_at(folder, 0.1, 0.3, 0.5) == [255, 0, 0])
        until(first, lambda: first.evaluate("localStorage.length") == 0)
    assert [path.name for path in other.iterdir()] == ["a.png"]


def test_a_model_is_served_to_phones_only_while_asked(
    studio, folder, open_page, small_model, monkeypatch
):
    def have_model(self):
        self.status, self.learned = Status("ready"), Learned(small_model)

    def is_served(address):
        with socket.socket() as phone:
            return phone.connect_ex((HOST, urlsplit(address).port)) == 0

    monkeypatch.setattr(TextureTrainer, "look", lambda self: None)
    monkeypatch.setattr(TextureTrainer, "start", have_model)
    with studio(folder, trains=True) as address:
        page = open_page(address)
        page.click("[data-step=export]")
        page.click("#serve")
        expect(page.locator("#messages")).to_contain_text("no address on a local network")

        # Loopback stands in for the Wi-Fi.
        wifi = addresses.Interface("wlan0", ip_address(HOST))
        monkeypatch.setattr(addresses, "interfaces", lambda: [wifi])
        monkeypatch.setattr(addresses, "_LOCAL_NETWORKS", [ip_network(HOST)])
        page.click("#serve")
        page.wait_for_function("() => document.querySelector('#invitation img').naturalWidth")
        first = page.inner_text("#phone-address")
        code = Image.open(io.BytesIO(page.locator("#invitation img").screenshot())).convert("L")
        assert cv2.QRCodeDetectorAruco().detectAndDecode(np.array(code))[0] == first
        assert b"fernc-check.js" in ask(first).body
        assert send(first, device=NAME, failure="a wrong pixel") == 204
        assert page.is_hidden("#outdated")
        enter(page.locator("#model-name"), "Another")
        page.click("#outdated button")
        expect(page.locator("#outdated")).to_be_hidden()
        second = page.inner_text("#phone-address")
        assert not is_served(first)
        assert send(second) == 204

        page.click("[data-step=teach]")
        page.click("#still-serving button")
        expect(page.locator("#still-serving")).to_be_hidden()
        assert not is_served(second)
        page.click("[data-step=export]")
        reports = [f"(another model) FAILED {NAME}", "passed Pixel, Chrome 130, WebGL on Mali: 4.5"]
        expect(page.locator("#reports li")).to_contain_text(reports)
        with page.expect_download() as download:
            page.click("#save-reports")
        assert cases(download.value.path()) == {NAME: "a wrong pixel", "Pixel": None}
        page.click("#serve")
        page.wait_for_selector("#invitation:visible")
        last = page.inner_text("#phone-address")
        assert is_served(last)
    assert not is_served(last)


def test_the_command_keeps_a_stroke_when_it_is_killed(folder, open_page):
    with running_studio(folder) as (process, address):
        page = open_page(address)
        await_photo(page)
        with page.expect_response(re.compile("strokes")):
            upright_stroke(page, "1", 0.5)
        process.kill()
    assert labels_at(folder, 0.5) == [0]


@pytest.mark.platforms
def test_the_command_trains_in_full_what_train_does(tmp_path, open_page, cli):
    write_png(tmp_path / "a.png", halves(0))
    with running_studio(tmp_path) as (_, address):
        page = open_page(address, halves(9))
        await_photo(page)
        scribble(page, "1", (0.15, 0.1), (0.35, 0.6))
        scribble(page, "2", (0.65, 0.1), (0.85, 0.6))
        await_ready(page)
        assert [int(share[:-1]) for share in live_figures(page)] == pytest.approx([50, 50], abs=4)
        page.click("[data-step=export]")
        bundle = downloaded(page, "ios", tmp_path)
        check_commands(page.inner_text("#commands"), bundle, cli, tmp_path)


def test_the_tools_with_mouse_pen_and_touch(studio, folder, open_page):
    def painted(x, y):
        return mask_of(folder)[round(240 * y), round(320 * x)] == 0

    with studio(folder) as address:
        page = open_page(address)
        await_photo(page)
        scribble(page, "1", (0.1, 0.5), (0.9, 0.5))
        scribble(page, "e", (0.5, 0.4), (0.5, 0.6))
        until(page, lambda: painted(0.2, 0.5) and not painted(0.5, 0.5))
        page.keyboard.press("Control+z")
        until(page, lambda: painted(0.5, 0.5) and shown_colour(page, (0.5, 0.5))[0] < 30)
        page.keyboard.press("Control+Shift+z")
        until(page, lambda: not painted(0.5, 0.5) and shown_colour(page, (0.5, 0.5))[0] > 30)
        page.keyboard.press("b")

        device = page.context.new_cdp_session(page)

        def touch(kind, *shares):
            points = [dict(zip("xy", on_canvas(page, share), strict=True)) for share in shares]
            device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

        x, y = on_canvas(page, (0.2, 0.2))
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
            device.send("Input.dispatchMouseEvent", event)
        until(page, lambda: painted(0.2, 0.2))

        # A pinch doubles the photo about its centre, and paints nothing.
        touch("Start", (0.4, 0.45))
        touch("Start", (0.4, 0.45), (0.6, 0.55))
        touch("Move", (0.3, 0.4), (0.7, 0.6))
        touch("End")
        touch("Start", (0.9, 0.9))
        touch("End")
        until(page, lambda: painted(0.7, 0.7))
        assert not painted(0.4, 0.45)

        page.keyboard.press("0")
        page.mouse.move(*on_canvas(page, (0.5, 0.5)))
        page.keyboard.down(" ")
        scribble(page, "Shift", (0.5, 0.5), (0.7, 0.5))
        page.keyboard.up(" ")
        scribble(page, "1", (0.3, 0.9), (0.3, 0.9))
        until(page, lambda: painted(0.1, 0.9))
