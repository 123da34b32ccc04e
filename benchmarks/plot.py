"""Plots accuracy against frame time, beside the U-Net, in the environment of `make bench`.

    python -m benchmarks.plot SUITE UNET_IOU -o FILE

Each point is a mean over the suite's tasks. The U-Net is timed here; its accuracy is given.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import fernc
from benchmarks import unet, web_peers
from benchmarks.interfaces.in_browser import Browser
from fernc.jobs.measure import DEFAULT_SIZE

SETTINGS = {
    "fast": {"quality": "fast"},
    "default": {},
    "best": {"quality": "best"},
    "the paper's ferns": {"method": "wlog"},
}
PANELS = {"cpu": ("On the CPU", "onnxruntime"), "webgl": ("In WebGL on llvmpipe", "TensorFlow.js")}
OURS, THEIRS = "#14854f", "#c2410c"


def measured(task: Path, options: dict[str, str], scratch: Path) -> list[float]:
    """The mean IoU in percent, then a frame's milliseconds on each panel's back end."""
    model = fernc.train_texture(task / "train", **options).model
    bundle = fernc.compile(model, scratch / "bundle", targets=["web"]).bundle
    times = (fernc.bench(bundle.folder, backend=backend).median_ms for backend in PANELS)
    return [100 * fernc.evaluate(model, task / "test").mean_iou, *times]


def drawn(ours: dict[str, np.ndarray], theirs: list[float]) -> Figure:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharey=True)
    panels[0].set(ylabel="mean IoU, %", ylim=(45, 93))
    for column, (axes, (title, runtime)) in enumerate(zip(panels, PANELS.values(), strict=True), 1):
        axes.set(title=title, xscale="log", xlabel="ms a 640x480 frame")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:e}"[0] in "25" else "")
        axes.margins(x=0.2)
        axes.grid(alpha=0.25, which="both")
        axes.spines[["top", "right"]].set_visible(False)
        line = np.array(list(ours.values())[:3])
        axes.plot(line[:, column], line[:, 0], color=OURS)
        for number, (name, each) in enumerate([*ours.items(), (f"U-Net, {runtime}", theirs)]):
            place, colour = (each[column], each[0]), OURS if name in ours else THEIRS
            axes.plot(*place, "o", color=colour)
            label = {"xytext": (0, -15), "ha": "center"}
            if number < len(line):
                # The settings lie close together, so their names fan out.
                label = {"xytext": (8, 10 * number - 15), "ha": "left"}
                name = f"fernc, {name}"
            axes.annotate(name, place, textcoords="offset points", color=colour, **label)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("unet_iou", type=float)
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()
    tasks, ours = sorted(path.parent for path in given.suite.glob("*/classes.txt")), {}
    with tempfile.TemporaryDirectory() as folder:
        for name, options in SETTINGS.items():
            ours[name] = np.mean([measured(task, options, Path(folder)) for task in tasks], axis=0)
            print(name, ours[name].round(2).tolist(), flush=True)
        with closing(Browser()) as browser:
            browser.files |= web_peers.libraries(Path(folder))
            in_browser = browser.call("unet.js", "frameMs", unet.PARTS, *DEFAULT_SIZE)
    times = unet.onnxruntime_ms(DEFAULT_SIZE), in_browser
    print("U-Net", times)
    drawn(ours, [given.unet_iou, *times]).savefig(given.output, dpi=110)


if __name__ == "__main__":
    main()
