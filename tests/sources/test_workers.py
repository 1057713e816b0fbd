"""Jobs give the same results in a pool as in this process, however the pool starts or ends."""

import concurrent.futures
import gc
import multiprocessing
import os
import sys

import pytest

from vaultdag import Workspace
from vaultdag.sources import workers
from vaultdag.sources.files import read
from vaultdag.sources.workers import ReadFailure, StartMethod, Workers

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers fork only on Linux")


@pytest.fixture
def pools(monkeypatch):
    """Pretend to have two cores, and record the size and start method of each pool."""
    started = []

    class RecordingPool(concurrent.futures.ProcessPoolExecutor):
        def __init__(self, size, context, initializer):
            started.append((size, context.get_start_method()))
            super().__init__(size, context, initializer)

    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", RecordingPool)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 1}, raising=False)
    return started


def start_pools_by(method, monkeypatch):
    """Make a few files worth a pool, and show as many threads as lead to this start method."""
    threads = ["1"] if method is StartMethod.FORK else ["1", "2"]
    real_listdir = os.listdir

    def listdir(folder):
        return threads if folder == "/proc/self/task" else real_listdir(folder)

    monkeypatch.setattr(os, "listdir", listdir)
    monkeypatch.setattr(workers, "FILES_PER_PROCESS", dict.fromkeys(StartMethod, 10))


def lint(vault):
    return Workspace(vault.root, cache=False, workers=Workers(may_spawn=True)).lint()


@pytest.fixture
def large_vault(vault):
    return vault.write({f"{number}.md": f"[[{number + 7}#x]]" for number in range(400)})


@pytest.mark.parametrize(
    "method", [pytest.param(StartMethod.FORK, marks=needs_fork), StartMethod.SPAWN]
)
def test_workers_give_the_same_answer_however_they_start(large_vault, pools, monkeypatch, method):
    expected = lint(large_vault)
    start_pools_by(method, monkeypatch)

    assert lint(large_vault) == expected
    assert pools == [(2, method)]


@needs_fork
def test_the_answer_is_the_same_if_the_workers_die(large_vault, pools, monkeypatch):
    expected = lint(large_vault)
    start_pools_by(StartMethod.FORK, monkeypatch)

    def die_in_a_worker():
        if multiprocessing.parent_process():
            os._exit(1)

    monkeypatch.setattr(gc, "disable", die_in_a_worker)  # a worker calls it as it starts

    assert lint(large_vault) == expected
    assert pools == [(2, StartMethod.FORK)]


def test_a_file_that_cannot_be_read_gives_a_failure_in_its_place(tmp_path):
    rows = [(b"first",), (str(tmp_path / "missing"),), (b"last",)]

    results = list(Workers().run(read, rows))

    assert results == [b"first", ReadFailure("no such file or directory"), b"last"]


def test_jobs_in_this_process_leave_its_garbage_collector_on():
    assert list(Workers().run(gc.isenabled, [()])) == [True]
