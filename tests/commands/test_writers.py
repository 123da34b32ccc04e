"""Writers that run at the same time, or are killed, leave no mix and no litter."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fernc.base.files import drafted, write_whole
from fernc.bundles.folder import write_bundle
from fernc_runtime.bundle import Bundle, with_manifest
from tests.commands.test_compile import contents

DRAFTING = """
import sys
from fernc.base.files import drafted
with drafted(sys.argv[1]) as draft:
    draft.write_text("theirs")
    print(flush=True)
    sys.stdin.readline()
"""
KILLED_WHILE_RENAMING = """
import os, pathlib, sys
from fernc.bundles.folder import write_bundle
rename, allowed = pathlib.Path.replace, iter(range(2))
pathlib.Path.replace = lambda *paths: os._exit(9) if next(allowed, -1) < 0 else rename(*paths)
names = "common", "only/killed", "third", "manifest.json"
write_bundle(pathlib.Path(sys.argv[1]), dict.fromkeys(names, b"killed"))
"""


@pytest.fixture
def versions(bundle):
    manifest = Bundle.open(bundle).manifest
    names = [("common", f"only/{number}", "last") for number in range(4)]
    return [with_manifest(dict.fromkeys(each, each[1].encode()), manifest) for each in names]


def as_paths(files):
    return {Path(name): data for name, data in files.items()}


def test_writers_of_one_bundle_take_turns(tmp_path, versions, monkeypatch):
    rename = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (time.sleep(0.005), rename(*paths)))
    with ThreadPoolExecutor(4) as pool:
        kept = list(pool.map(lambda files: write_bundle(tmp_path / "out", files), versions * 3))
    assert not any(kept)
    assert contents(tmp_path / "out") in map(as_paths, versions)
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize("had_a_bundle", [False, True])
def test_the_next_writer_mends_what_a_killed_one_left(tmp_path, versions, had_a_bundle):
    out = tmp_path / "out"
    if had_a_bundle:
        write_bundle(out, versions[0])
    assert subprocess.call([sys.executable, "-c", KILLED_WHILE_RENAMING, out]) == 9
    assert (out / "only/killed").exists()
    assert write_bundle(out, versions[1]) == {}
    assert contents(out) == as_paths(versions[1])
    assert not list(out.glob(".*"))


@pytest.mark.parametrize("is_killed", [False, True])
def test_only_a_dead_writer_s_drafts_are_swept(tmp_path, is_killed):
    command = [sys.executable, "-c", DRAFTING, tmp_path / "theirs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        if is_killed:
            writer.kill()
            writer.wait()
        write_whole(tmp_path / "ours", b"ours")
    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == {name: name for name in (["ours"] if is_killed else ["ours", "theirs"])}


def test_unlocked_drafts_are_swept_but_not_a_user_s_files_or_this_process_s_drafts(tmp_path):
    users = [".fernc-notes.txt", ".fernc-settings/mine.txt", ".fernc-config"]
    for name in [*users, ".fernc-0123456789ab.json", ".fernc-x_3k9qzt/0"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    with drafted(tmp_path / "slow") as draft:
        draft.write_text("text")
        write_whole(tmp_path / "quick", b"text")
    assert contents(tmp_path) == as_paths(dict.fromkeys([*users, "slow", "quick"], b"text"))
