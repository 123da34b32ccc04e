"""The Android host's Java and the iOS host's C, on Mesa, behind stand-ins for a phone."""

import subprocess
from pathlib import Path
from string import Template

from benchmarks import scenes
from benchmarks.interfaces import Task
from fernc.hosts.names import pascal, type_words
from fernc.hosts.routines import pack_files
from fernc_runtime.bundle import Bundle
from tests.hosts.android.host import AndroidHost, package_of
from tests.hosts.android.jvm import build_platform
from tests.hosts.ios.toolchain import ES2, HERE, MESA, gl_sources, includes


class JavaHost:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder, self._android = folder, AndroidHost(build_platform(folder))

    def frame_ms(self, task: Task) -> float:
        bundle, (width, height) = task.bundle, task.size
        package, words = package_of(bundle), type_words(bundle.manifest.model.name)
        text = Template(Path(__file__).with_name("Frames.java").read_text())
        source = self._folder / "Frames.java"
        source.write_text(
            text.substitute(package=package, model=pascal(words), frame=_JAVA[task.feature])
        )
        self._android.install(bundle, more_sources=[source])
        self._android.driver.newContext(width, height)
        inputs = str(_write_inputs(self._folder, task))
        times = self._android.jvm[f"{package}.Frames"].measure(
            inputs, width, height, task.least, round(1000 * task.seconds)
        )
        return task.typical(list(map(float, times.split())))

    def close(self) -> None:
        self._android.close()


_PROCESS = "model.process(pixels, PixelLayout.RGBA, width, height, 4 * width, 0, false);"
_JAVA = {
    "labels": f"{_PROCESS} model.readLabels();",
    "matte": f"model.setMatteClass(1); {_PROCESS} model.readMatte();",
    "smoothing": f"model.setSmoothing(0.5f); {_PROCESS} model.readLabels();",
    "overlay": f"{_PROCESS} model.drawOverlay(); GLES20.glFinish();",
    "search": f"model.setTracking(false); {_PROCESS} model.detect().get(0);",
    "tracking": f"model.setTracking(true); {_PROCESS} model.detect().get(0);",
    "descriptors": f"{_PROCESS} model.describe(keypoints, keypoints.length / 4);",
}


def c_frame_ms(folder: Path, task: Task) -> float:
    bundle = task.bundle
    pack = bundle.folder / pack_files("ios", bundle.manifest.model.name)["ios"]
    numbers = *task.size, task.least, round(1000 * task.seconds)
    command = [_built(folder, bundle), pack, _write_inputs(folder, task), task.feature]
    times = subprocess.check_output([*command, *map(str, numbers)], env=ES2)
    return task.typical(list(map(float, times.split())))


def _built(folder: Path, bundle: Bundle) -> Path:
    program, model = folder / f"c-{bundle.folder.name}", bundle.manifest.model
    if not program.exists():
        prefix = "_".join(type_words(model.name))
        # The bundle's sources have the model's name in place of "fernc".
        text = Path(__file__).with_name("frames.c").read_text().replace("fernc.h", f"{prefix}.h")
        source = program.with_suffix(".c")
        source.write_text(
            text.replace("fernc_", f"{prefix}_").replace("FERNC_", f"{prefix.upper()}_")
        )
        part = "DETECTOR" if model.views else "DESCRIBER" if model.descriptor else "LABELLER"
        flags = ["-O2", f"-D{part}", f"-I{HERE}", *includes(bundle)]
        files = [source, *gl_sources(bundle, "Sources/*/*.c")]
        subprocess.run(["cc", *flags, *files, *MESA, "-lm", "-o", program], check=True)
    return program


def _write_inputs(folder: Path, task: Task) -> Path:
    """The keypoints, and then the frames."""
    path = folder / "inputs.bin"
    path.write_bytes(scenes.keypoints(task.size).tobytes() + scenes.clip_bytes(task.size))
    return path
