"""Threads share an open bundle, or open their own."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import fernc
from fernc.backends import BACKENDS
from tests.runtime.sharing import KINDS, call, frozen


@pytest.fixture(scope="module")
def wanted(bundles):
    opened = {kind: getattr(fernc, kind)(bundles[kind], "cpu") for kind in KINDS}
    return {kind: [frozen(call(opened[kind], number)) for number in range(4)] for kind in KINDS}


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("kind", KINDS)
def test_threads_share_one_object_until_one_of_them_closes_it(bundles, wanted, kind, backend):
    opened, under_way = getattr(fernc, kind)(bundles[kind], backend), threading.Event()

    def call_until_closed(number):
        with pytest.raises(fernc.FerncError, match="has been closed"):  # noqa: PT012
            for _ in range(10_000):
                assert frozen(call(opened, number)) == wanted[kind][number]
                under_way.set()

    with ThreadPoolExecutor(5) as threads, opened:
        # Results are compared only after all the calls, so one that a later call overwrote shows.
        found = list(threads.map(lambda number: call(opened, number), range(12)))
        assert list(map(frozen, found)) == 3 * wanted[kind]
        callers = threads.map(call_until_closed, range(4))
        assert under_way.wait(60)
        threads.submit(opened.close).result()
        list(callers)


@pytest.mark.parametrize("backend", ["cpu", "gl"])
def test_each_thread_may_open_and_close_its_own(bundles, wanted, backend):
    def work(kind):
        with getattr(fernc, kind)(bundles[kind], backend) as opened:
            return [frozen(call(opened, number)) for number in range(4)]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, 2 * KINDS)) == [wanted[kind] for kind in 2 * KINDS]


@pytest.mark.parametrize("kind", ["Segmenter", "Detector"])
def test_an_object_on_cpu_can_be_sent_to_another_process(bundles, wanted, kind):
    opened = getattr(fernc, kind)(bundles[kind], "cpu")
    call(opened, 1)
    assert frozen(call(pickle.loads(pickle.dumps(opened)), 0)) == wanted[kind][0]


def test_a_thread_may_outlive_the_main_one(bundles):
    script = """
import sys, threading, numpy, fernc
segment, photo = fernc.Segmenter(sys.argv[1], "cpu"), numpy.zeros((64, 64), "uint8")
segment(photo)
def work():
    threading.main_thread().join()
    print(segment(photo).labels.shape)
threading.Thread(target=work).start()
"""
    command = [sys.executable, "-c", script, bundles["Segmenter"]]
    assert subprocess.check_output(command, text=True, timeout=120) == "(64, 64)\n"
