"""Makes docs/demo.jpg with fernc's defaults, from photographs that scikit-image ships.

pip install scikit-image && python examples/make_readme_picture.py
"""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage import data

import fernc

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "demo.jpg"
WIDTH, HEIGHT = 600, 400
CLASSES = ["background", "table"]
INKS = [(255, 255, 255), (0, 220, 255)]
# Each stroke's class and points.
STROKES = [
    (0, [(15, 55), (70, 15)]),
    (0, [(150, 130), (98, 210), (140, 315), (265, 370)]),
    (0, [(275, 28), (190, 85), (215, 170), (240, 275)]),
    (0, [(260, 130), (300, 165)]),
    (0, [(345, 260), (375, 310)]),
    (1, [(20, 150), (70, 95), (150, 50), (205, 14)]),
    (1, [(35, 200), (40, 300), (115, 380)]),
    (1, [(340, 8), (375, 12)]),
]


def replace_the_table(folder: Path) -> list[np.ndarray]:
    """The photo with its scribbles, and the same photo with stars in place of the table."""
    photo = data.coffee()
    mask, scribbled = np.full(photo.shape[:2], 255, np.uint8), photo.copy()
    for label, points in STROKES:
        cv2.polylines(mask, [np.array(points)], False, label, 9)
        cv2.polylines(scribbled, [np.array(points)], False, INKS[label], 9, cv2.LINE_AA)
    fernc.compile(fernc.train_texture([(photo, mask)], classes=CLASSES).model, folder)
    with fernc.Segmenter(folder) as segment:
        alpha = segment(photo, matte="table").matte[..., None] / 255
    stars = data.hubble_deep_field()[:HEIGHT, :WIDTH]
    return [scribbled, (alpha * stars + (1 - alpha) * photo).astype(np.uint8)]


def filmed(poster: np.ndarray) -> np.ndarray:
    """A simulated camera's view of the poster lying on gravel."""
    ground = np.pad(data.gravel(), 1024, "reflect")[..., None] * (0.85, 0.8, 0.7)
    ground[1024:-1024, 1024:-1024] = poster
    turn = cv2.Rodrigues(np.radians([-45.0, 0, 0]))[0] @ cv2.Rodrigues(np.radians([0, 0, 30.0]))[0]
    lens = np.array([[470, 0, WIDTH / 2], [0, 470, HEIGHT / 2], [0, 0, 1]])
    centring = np.array([[1, 0, -1280], [0, 1, -1280], [0, 0, 1]])
    view = lens @ np.c_[turn[:, :2], (0, -60, 760)] @ centring
    frame = cv2.warpPerspective(cv2.GaussianBlur(ground, (0, 0), 0.7), view, (WIDTH, HEIGHT))
    return np.random.default_rng(0).normal(frame, 2).clip(0, 255).astype(np.uint8)


def stand_a_box_on_the_poster(folder: Path) -> np.ndarray:
    poster = data.astronaut()
    frame = filmed(poster)
    fernc.compile(fernc.train_target({"poster": poster}).model, folder)
    with fernc.Detector(folder) as detect:
        (found,) = detect(frame)
        matrix = detect.projection() @ found.model_view
    cv2.polylines(frame, [np.int32(found.corners.round())], True, INKS[1], 3, cv2.LINE_AA)

    # In poster widths from its middle: x is right, y is up, and z is out of the poster.
    square = [(0.18, -0.42), (0.42, -0.42), (0.42, -0.18), (0.18, -0.18)]
    x, y, _, w = matrix @ np.array([(*corner, z, 1) for z in (0, 0.24) for corner in square]).T
    points = np.int32(np.c_[(1 + x / w) * WIDTH / 2, (1 - y / w) * HEIGHT / 2].round())
    faces = [[i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4] for i in range(4)] + [[4, 5, 6, 7]]
    for face, light in zip(faces, (0.75, 0.5, 0.75, 0.5, 1), strict=True):
        if cv2.contourArea(points[face], oriented=True) < 0:  # it faces the camera
            cv2.fillConvexPoly(frame, points[face], [light * c for c in INKS[1]], cv2.LINE_AA)
    return frame


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        panels = replace_the_table(Path(folder, "table"))
        panels.append(stand_a_box_on_the_poster(Path(folder, "poster")))
    titles = ["Scribble on a photo", "Replace what it finds", "Or stand an object on a poster"]
    sheet = Image.new("RGB", (3 * WIDTH + 16, HEIGHT + 56), (16, 20, 18))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(30)
    for index, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        left = index * (WIDTH + 8)
        sheet.paste(Image.fromarray(panel), (left, 0))
        pen.text((left + WIDTH / 2, HEIGHT + 28), title, "white", font, "mm")
    sheet.thumbnail((1500, 1500), Image.Resampling.LANCZOS)
    sheet.save(PICTURE, quality=82, optimize=True)


if __name__ == "__main__":
    main()
