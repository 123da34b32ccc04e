"""Keeps compiled kernels on disk, for later processes."""

import hashlib
import os
import pickle
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fernc.cpu.native.kinds import Kind


class Compiled(NamedTuple):
    code: bytes
    result: Kind


def fetch(name: str, version: str) -> Compiled | None:
    """A file that is damaged, or of another version, counts as missing."""
    for folder in _folders():
        with suppress(OSError):
            seal, _, content = (folder / name).read_bytes().partition(b"\n")
            if seal == _seal(version, content):
                return Compiled(*pickle.loads(content))
    return None


def keep(name: str, version: str, compiled: Compiled) -> None:
    """If no folder can be written to, each process compiles afresh."""
    content = pickle.dumps(tuple(compiled))
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            draft = folder / f"{name}.{os.getpid()}"
            draft.write_bytes(_seal(version, content) + b"\n" + content)
            draft.replace(folder / name)
            return


def _seal(version: str, content: bytes) -> bytes:
    return hashlib.sha256(version.encode() + content).hexdigest().encode()


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("FERNC_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "fernc-kernels")
        return
    yield Path(__file__).parent / "__pycache__"
    with suppress(RuntimeError):  # the user has no home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "fernc-kernels")
