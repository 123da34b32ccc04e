"""Imports run one way, as docs/architecture.md draws them."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from fernc.model.kinds import FORMS, IntegerModel

ROOT = Path(__file__).parents[1]
LEAVES = {"base", "samples", "version"}
# Each part of fernc, and the parts that it builds on directly. It may import those below them too.
BUILDS_ON = {
    **{leaf: LEAVES - {leaf} for leaf in LEAVES},
    "portable": set(),
    "photos": LEAVES,
    "model": {"photos"},
    "reference": {"model"},
    "cpu": {"model", "portable"},
    "compiler": {"model"},
    "train": {"cpu"},
    "hosts": {"portable", "compiler"},
    "bundles": {"hosts", "reference", "cpu"},
    "backends": {"hosts", "reference", "cpu"},
    "inference": {"backends", "bundles"},
    "jobs": {"inference"},
    "scoring": {"inference", "train"},
    "conformance": {"jobs", "scoring"},
    "studio": {"bundles", "train"},
    "example": {"conformance"},
    "cli": {"example", "studio"},
}
PARTS = sorted({p.stem for p in (ROOT / "fernc").iterdir() if not p.name.startswith(("_", "py."))})


def imported_by(paths):
    return {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def below(part):
    return BUILDS_ON[part].union(*(below(each) for each in BUILDS_ON[part] - LEAVES))


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_what_lies_below_it(part):
    paths = [*(ROOT / "fernc").glob(f"{part}.py"), *(ROOT / "fernc" / part).rglob("*.py")]
    assert paths
    used = {name.split(".")[1] for name in imported_by(paths) if name.startswith("fernc.")}
    assert used - {part} - below(part) == set()


def test_the_runtime_imports_nothing_of_fernc():
    packages = {name.split(".")[0] for name in imported_by((ROOT / "runtime").rglob("*.py"))}
    assert "moderngl" in packages
    assert "fernc" not in packages


@pytest.mark.parametrize(("form", "integer"), list(zip(FORMS, get_args(IntegerModel), strict=True)))
def test_a_form_of_model_has_its_module_in_each_layer(form, integer):
    assert form.__module__ == integer.__module__
    wanted = {"cpu": {"quantise", "evaluate", "reached_leaves"}, "compiler.lowering": {"lower"}}
    for layer, names in wanted.items():
        module = __import__(form.__module__.replace(".model.", f".{layer}."), fromlist=["*"])
        assert names <= dict(inspect.getmembers(module, inspect.isfunction)).keys()


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("cli", "numpy"), ("jobs.batch, fernc.jobs.labelling", "numba"), ("jobs.batch", "cv2")],
)
def test_starting_up_does_not_wait_for_heavy_libraries(module, heavy):
    script = f"import sys, fernc.{module}; print({heavy!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
