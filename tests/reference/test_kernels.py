"""A kernel means what its Python means, or is refused. Its code is kept for later processes."""

import gc
import itertools
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from fernc import FerncError
from fernc.cpu.kernels import kernel, thread_count
from fernc.cpu.native.kinds import Unsupported

SQUARES = np.arange(10) ** 2


def whole_numbers(a, b):
    quotient, rest = divmod(a, b)
    steps = 0
    for step in range(a, -a, b):
        if step % 3 == 0 or not -5 < step <= 6:
            continue
        steps += step
    while steps > 2:
        steps //= 2
    return quotient, rest, a // 4, a % 4, a >> 1, abs(a) + min(a, b, 2), steps, a < b, a / b


def spans(values, start, stop):
    total = SQUARES[start]
    for value in values[start:stop:2]:
        total = 3 * total + value
    return total, len(values[start:]), len(values[:stop]), values[-1]


def views(table):
    found = np.zeros((2, *table.shape), table.dtype)
    found[0] = table
    found[1, :, 1] = table[:, 2]
    found[1, -1, 2:] = 7
    first, second = found
    first[0, 0] += second[0, 1]
    return found, found.reshape(-1).view(np.uint8)[3:], table[1:, ::2]


def test_whole_numbers():
    compiled = kernel(whole_numbers)
    for pair in itertools.product(range(-9, 10), (-4, -3, -1, 1, 2, 5)):
        assert compiled(*pair) == whole_numbers(*pair), pair


def test_indices_and_slices():
    compiled, values = kernel(spans), np.arange(3, 9)
    for ends in itertools.product(range(-9, 10), repeat=2):
        assert compiled(values, *ends) == spans(values, *ends), ends


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_views_of_any_layout(order):
    table = np.arange(20, dtype=np.int16).reshape(4, 5)[order]
    for found, expected in zip(kernel(views)(table), views(table), strict=True):
        np.testing.assert_array_equal(found, expected, strict=True)


@kernel
def _narrow(pixels, zero):
    return pixels[0] - pixels[1], pixels[1] * pixels[1], np.int8(pixels[1]), 1 // zero


def test_only_a_cast_wraps_and_dividing_by_zero_is_survived():
    assert _narrow(np.uint8([1, 255]), 0) == (-254, 65025, -1, 1)


@kernel
def _filled(size):
    scratch = np.full(size, 3, np.uint8)
    return scratch.copy()


@kernel
def _second_of_two(size):
    _filled(size)
    return _filled(size)[1:]


def test_only_a_result_keeps_its_memory():
    _second_of_two(1)
    tracemalloc.start()
    kept = _second_of_two(10**6)
    held = tracemalloc.get_traced_memory()[0]
    assert kept.sum() == 3 * (10**6 - 1)
    del kept
    gc.collect(0)
    left = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert left < 10**5 < 10**6 < held < 2 * 10**6
    with pytest.raises(MemoryError):
        _second_of_two(2**62)


def whole_arrays(values):
    return values + 1


def set_in_a_branch(values):
    if len(values):
        found = 1
    return found


def widened(values):
    total = 0
    for value in values:
        total += value
    return total


def unknown_call(values):
    return np.sort(values)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (whole_arrays, "a number is needed"),
        (set_in_a_branch, "`found` must first be set"),
        (widened, "float64 does not fit int64"),
        (unknown_call, "kernels cannot call sort"),
    ],
)
def test_what_is_outside_the_subset_is_refused_with_its_place(function, reason):
    with pytest.raises(Unsupported, match=rf"test_kernels\.py:\d+: {reason}"):
        kernel(function)(np.ones(3))


def test_kept_code_is_used_until_its_source_changes_or_it_is_damaged(tmp_path):
    head = "from fernc.cpu.kernels import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{head}import inner, sys\n@kernel\ndef outer(x):\n    return inner.inner(x)\n"
        "print(outer(1), 'compiled' if 'fernc.cpu.native.entry' in sys.modules else 'kept')"
    )

    def run(step):
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef inner(x):\n    return x + {step}")
        command = [sys.executable, "outer.py"]
        environment = os.environ | {"FERNC_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [run(1), run(1), run(20)] == ["2 compiled", "2 kept", "21 compiled"]
    (kept,) = tmp_path.glob("*/*.kernel")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert run(20) == "21 compiled"


def test_a_wrong_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("FERNC_THREADS", "0")
    with pytest.raises(FerncError, match="FERNC_THREADS is '0'"):
        thread_count.__wrapped__()
