"""Says where a wrong result comes from: the first pass that differs, and the file behind it."""

from collections.abc import Iterator, Mapping

import numpy as np

from fernc.backends.browser import BrowserPlayer
from fernc.compiler.emit import GENERATOR, emit
from fernc.compiler.interpret import Interpreter, as_texels
from fernc.compiler.printing.languages import GLSL
from fernc.compiler.profiles import PROFILES
from fernc.compiler.schedule.plan import Plan
from fernc.conformance.difference import describe
from fernc.conformance.recompiling import fresh_plan, wrong_tables
from fernc.model.kinds import IntegerModel
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.manifest import SMOOTHING
from fernc_runtime.playback import Playback, SteppingPlayback, step

# The interpreter is slow, and a larger image may not fit the GPU whole.
_LARGEST = 2048


def diagnose(
    player: Playback, model: IntegerModel, image: Pixels, parameters: Mapping[str, int]
) -> list[str]:
    """Compiles the bundle's integer model again, and compares the two step by step."""
    bundle, manifest = player.bundle, player.bundle.manifest
    if manifest.generator != GENERATOR or manifest.profile not in PROFILES:
        return [f"{manifest.generator} compiled this bundle; only it can tell which pass differs"]
    plan = fresh_plan(manifest, model)
    emitted = emit(plan, manifest.model)
    if (emitted.manifest.routines, emitted.manifest.tables) != (manifest.routines, manifest.tables):
        return ["the manifest's draws are not those that its model compiles to"]
    findings = list(_wrong_files(bundle, emitted.files))
    if isinstance(player, SteppingPlayback):
        return _first_wrong_pass(player, plan, image[:_LARGEST, :_LARGEST], parameters) + findings
    return findings


def _first_wrong_pass(
    player: SteppingPlayback, plan: Plan, image: Pixels, parameters: Mapping[str, int]
) -> list[str]:
    # Smoothing depends on earlier frames, which are gone.
    parameters = {**parameters, SMOOTHING: 0}
    player.upload(image)
    draws = {d.name: d for routine in player.bundle.manifest.routines.values() for d in routine}
    for each, lanes in Interpreter(plan.program.image).run(plan.steps, image, parameters):
        # A step with no draw of its own is on the next layer of the last draw.
        if each.name in draws:
            draw = draws[each.name]
            layers = iter(np.split(step(player, draw), draw.layers))
        if where := describe(as_texels(lanes), next(layers)):
            language = player.language if isinstance(player, BrowserPlayer) else GLSL
            return [f"first in pass {draw.name} ({language.file(draw.fragment)}): {where}"]
    return []


def _wrong_files(bundle: Bundle, files: Mapping[str, bytes]) -> Iterator[str]:
    yield from wrong_tables(bundle, files)
    for name, text in files.items():
        if name.startswith("shaders/"):
            yield from _edited_line(bundle, name, text.decode())


def _edited_line(bundle: Bundle, name: str, expected: str) -> list[str]:
    pairs = zip(bundle.shader(name).splitlines(), expected.splitlines(), strict=False)
    for number, (found, wanted) in enumerate(pairs, 1):
        if found != wanted:
            return [f"{name}, line {number}: found `{found.strip()}`, expected `{wanted.strip()}`"]
    return []
