"""Imports run one way, as docs/architecture.md draws them."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

from fernc.conformance.compare import Comparing
from fernc.conformance.faults import Faults
from fernc.jobs import Job
from fernc.model.kinds import KINDS, integer_classes, loaded, model_classes
from fernc.scoring.verdict import Scorer
from fernc_runtime.manifest import Kind

ROOT = Path(__file__).parents[1]
LEAVES = {"base", "samples", "version"}
# Each part of fernc, and the parts that it builds on directly. It may import those below them too.
BUILDS_ON = {
    **{leaf: LEAVES - {leaf} for leaf in LEAVES},
    "portable": {"model"},
    "photos": LEAVES,
    "model": LEAVES,
    "reference": {"model"},
    "cpu": {"model", "photos", "portable"},
    "compiler": {"model", "photos"},
    "train": {"cpu"},
    "hosts": {"portable", "compiler"},
    "bundles": {"hosts", "reference", "cpu"},
    "backends": {"bundles"},
    "inference": {"backends", "bundles"},
    "jobs": {"inference"},
    "scoring": {"inference", "train"},
    "conformance": {"jobs", "scoring", "reference"},
    "serving": {"conformance"},
    "studio": {"bundles", "train", "serving"},
    "cli": {"conformance", "studio"},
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
    assert not used - {part} - below(part)


def test_the_runtime_imports_nothing_of_fernc():
    packages = {name.split(".")[0] for name in imported_by((ROOT / "runtime").rglob("*.py"))}
    assert "moderngl" in packages
    assert "fernc" not in packages


@pytest.mark.parametrize("kind", Kind)
def test_all_that_the_table_names_for_a_kind_exists(kind):
    traits = KINDS[kind]
    wanted = {traits.scorer: Scorer, traits.job: Job, traits.faults: Faults}
    for name, shape in (wanted | {traits.comparison: Comparing}).items():
        methods = dict(inspect.getmembers(shape, inspect.isfunction))
        assert name is None or all(hasattr(loaded(name), m) for m in methods if m[0] != "_"), name
    layers = {"reference": "evaluate", "cpu": "reached_leaves", "compiler.lowering": "lower"}
    classes = zip(traits.forms, model_classes(kind), integer_classes(kind), strict=True)
    for form, model, integer_model in classes:
        assert model.__module__ == integer_model.__module__ == f"fernc.model.{form.module}"
        assert all(callable(loaded(f"{each}.{form.module}:{layers[each]}")) for each in layers)
    part = traits.host_part
    assert list(ROOT.glob(f"templates/hosts/*/parts/{part}")), part


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("cli", "numpy"),
        ("jobs.batch, fernc.jobs.labelling", "fernc.model.paper"),
        ("jobs.batch, fernc.jobs.labelling", "numba"),
        ("jobs.batch", "cv2"),
    ],
)
def test_starting_up_does_not_wait_for_heavy_libraries(module, heavy):
    script = f"import sys, fernc.{module}; print({heavy!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
