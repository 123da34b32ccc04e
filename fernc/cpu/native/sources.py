"""A kernel's source, and a digest of everything that its machine code depends on."""

import ast
import hashlib
import inspect
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TypeGuard

import numpy as np


def definition_of(function: FunctionType) -> ast.FunctionDef:
    return _definitions(function.__code__.co_filename)[function.__name__]


@cache
def digest_of(function: FunctionType) -> str:
    """Of its file and the constants that it names, and of those of its callees."""
    names = function.__code__.co_names
    used = [function.__globals__.get(name) for name in names]
    used += [
        vars(each).get(name) for each in used if isinstance(each, ModuleType) for name in names
    ]
    return digest(file_digest(function.__code__.co_filename), *map(_described, used))


@cache
def file_digest(path: str) -> str:
    return digest(_text(path))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _described(used: object) -> object:
    if isinstance(used, np.ndarray):
        return used.dtype, used.shape, used.tobytes()
    if isinstance(used, int | float | tuple | np.generic | type):
        return used
    function = inspect.unwrap(used) if callable(used) else None
    return digest_of(function) if is_kernel(function) else None


def is_kernel(function: object) -> TypeGuard[FunctionType]:
    return isinstance(function, FunctionType) and function.__module__.split(".")[0] != "numpy"


@cache
def _text(path: str) -> str:
    return Path(path).read_text("utf-8")


@cache
def _definitions(path: str) -> dict[str, ast.FunctionDef]:
    return {
        each.name: each for each in ast.parse(_text(path)).body if isinstance(each, ast.FunctionDef)
    }
