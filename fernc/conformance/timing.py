"""Frame time as a ratio to a calibration shader, which takes the machine's speed out of it."""

import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fernc import samples
from fernc.backends import DEFAULT_BACKEND, backend_names, open_player
from fernc.base.errors import FerncError
from fernc.base.files import PathName, write_whole
from fernc.base.outputs import OutputKind, check_replaceable
from fernc.base.templates import render
from fernc.bundles.folder import write_bundle
from fernc.compiler.emit import VERTEX_SHADER
from fernc.compiler.printing.languages import GLSL, WGSL
from fernc.conformance.outcome import Check
from fernc.conformance.records import Record, encode_record, read_record
from fernc.jobs.measure import DEFAULT_SIZE
from fernc.photos.images import read_photo, resized
from fernc_runtime.bundle import Bundle, with_manifest
from fernc_runtime.manifest import FRAME, IMAGE, OVERLAY, RESULT, Draw, Grid, Size, Texture
from fernc_runtime.playback import Playback

# Halfway, as a ratio, between unchanged and twice as slow.
ALLOWED_SLOWDOWN = 2**0.5
_SECONDS = 1.5
_LEAST_ROUNDS = 7
_LEAST_TURN = 0.03
# Noise comes and goes while a slower shader stays slower, so a failure is measured again.
_ATTEMPTS = 3
# Which of a bundle's shaders each back end runs.
_SHADERS = {"gl": GLSL.name, "webgl": GLSL.name, "webgpu": WGSL.name}


class Entry(msgspec.Struct):
    backend: str
    size: Size
    ratio: float
    renderer: str


class _Baseline(Record, tag="fernc-timing"):
    entries: list[Entry]


_BASELINE = OutputKind("a timing baseline", lambda path: bool(read_record(path, _Baseline)))


def record_timing(
    bundle: PathName,
    file: PathName,
    *,
    backend: str | Sequence[str] = DEFAULT_BACKEND,
    sizes: Sequence[Size] = (),
    update: bool = False,
) -> None:
    """Saves a baseline. One that is already there is replaced only with `update`."""
    check_replaceable(file, _BASELINE)
    if Path(file).exists() and Path(file).stat().st_size and not update:
        raise FerncError(f"{file}: already holds a baseline", "pass --update to replace it")
    entries = []
    for name in _with_shaders(backend_names(backend)):
        with (
            closing(open_player(Bundle.open(bundle), name)) as player,
            _calibration(player, name) as ruler,
        ):
            for size in sizes or [DEFAULT_SIZE]:
                ratio = statistics.median(_ratio(player, ruler, size) for _ in range(_ATTEMPTS))
                entries.append(Entry(name, size, round(ratio, 4), player.renderer))
    write_whole(file, encode_record(_Baseline(entries)))


def read_baseline(file: PathName, backends: Sequence[str]) -> list[Entry]:
    """These back ends' entries. A file that leaves any of their shaders untimed is refused."""
    wanted = _with_shaders(backends)
    entries = [e for e in read_record(Path(file), _Baseline).entries if e.backend in wanted]
    timed = {_SHADERS[entry.backend] for entry in entries}
    if untimed := [name for name in wanted if _SHADERS[name] not in timed]:
        options = "".join(f" --backend {name}" for name in wanted)
        raise FerncError(
            f"{file}: has no baseline for {' or '.join(untimed)}",
            f"record one with `fernc record BUNDLE --timing {file}{options} --update`",
        )
    return entries


def check_timing(players: dict[str, Playback], entries: list[Entry]) -> Iterator[Check]:
    for name in _with_shaders(list(players)):
        own = [entry for entry in entries if entry.backend == name]
        yield from (_check(players[name], entry) for entry in own)
        if not own:
            why = "it has no baseline, but the same shaders were timed on another back end"
            yield Check(name, "timing", skipped=why)


def _with_shaders(backends: Sequence[str]) -> list[str]:
    """The back ends that can be timed. `cpu` may be named beside them."""
    if names := [name for name in backends if name in _SHADERS]:
        return names
    raise FerncError(
        "the cpu back end runs no shaders, so it has no timing baseline", "add `--backend gl`"
    )


def _check(player: Playback, entry: Entry) -> Check:
    start = time.perf_counter()
    with _calibration(player, entry.backend) as ruler:
        for _ in range(_ATTEMPTS):
            ratio = _ratio(player, ruler, entry.size)
            if fast_enough := ratio <= ALLOWED_SLOWDOWN * entry.ratio:
                break
    finding = (
        f"a frame takes {ratio:.2f} times the calibration shader; the baseline is {entry.ratio:.2f}"
    )
    if entry.renderer != player.renderer:
        finding += f", on {entry.renderer}"
    name, seconds = "timing at {}x{}".format(*entry.size), time.perf_counter() - start
    if fast_enough:
        return Check(entry.backend, name, seconds=seconds, note=finding)
    return Check(entry.backend, name, f"too slow: {finding}", seconds)


def _ratio(player: Playback, ruler: Playback, size: Size) -> float:
    """The two take turns for equally long, so that a busy machine slows both alike."""
    frame = resized(read_photo(samples.COLLAGE), size)
    for each in (player, ruler):
        each.upload(frame)
        each.run()
    turn = max(_LEAST_TURN, *(_frame_seconds(each, 0) for each in (player, ruler)))
    ratios: list[float] = []
    deadline = time.perf_counter() + _SECONDS
    while len(ratios) < _LEAST_ROUNDS or time.perf_counter() < deadline:
        ratios.append(_frame_seconds(player, turn) / _frame_seconds(ruler, turn))
    return statistics.median(ratios)


def _frame_seconds(player: Playback, turn: float) -> float:
    """A mean, as a median would hide the time that short frames lose to other programs."""
    start, frames = time.perf_counter(), 0
    while not frames or time.perf_counter() < start + turn:
        player.run()
        frames += 1
    return (time.perf_counter() - start) / frames


@contextmanager
def _calibration(player: Playback, backend: str) -> Iterator[Playback]:
    """A bundle of its own, so that every player can run it. Changing it would void baselines."""
    fragment = "shaders/calibration.frag"
    files = {
        VERTEX_SHADER: render("shaders/quad.vert.jinja", header=[]).encode(),
        fragment: render("shaders/calibration.frag.jinja").encode(),
    }

    def draw(name: str, source: str, destination: str) -> Draw:
        return Draw(name, VERTEX_SHADER, fragment, destination, {"u_source": source})

    # Like a model's frame, it has small passes, whose cost is mostly the driver's, and a large one.
    small = [
        draw(f"small{n}", f"small{(n + 1) % 2}" if n else IMAGE, f"small{n % 2}") for n in range(8)
    ]
    manifest = replace(
        player.bundle.manifest,
        textures=dict.fromkeys((IMAGE, RESULT, OVERLAY), Texture(*Grid.every(1).sides))
        | dict.fromkeys(("small0", "small1"), Texture(*Grid.every(8).sides)),
        parameters={},
        outputs={RESULT: FRAME, OVERLAY: OVERLAY},
        tables={},
        goldens=[],
        routines={
            FRAME: [*small, draw(RESULT, "small1", RESULT)],
            OVERLAY: [draw(OVERLAY, IMAGE, OVERLAY)],
        },
    )
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(Path(folder), with_manifest(files, manifest))
        with closing(open_player(Bundle.open(folder), backend)) as ruler:
            yield ruler
