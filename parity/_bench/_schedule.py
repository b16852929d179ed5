"""Where tasks run: on joblib's local workers, or on a Dask cluster."""

import atexit
import contextlib
import functools
import importlib.util
import itertools
import logging
import os
import shutil
import signal
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import filelock
import joblib
import threadpoolctl

from .._errors import InputError, ParityError
from ._software import source_digest

_CONNECT_SECONDS = 10
_FEWEST_TASKS_IN_FLIGHT = 16
_RESUME = "With --out, finished tasks are kept and the same command resumes."

Calls = Iterable[Callable[[], Any]]
#: Runs calls in any order, and yields their values as they end.
Runner = Callable[[Calls], Iterator[Any]]


def workers(jobs: int | None, scheduler: str | None) -> contextlib.AbstractContextManager[Runner]:
    """All cores unless ``jobs`` is given. Each BLAS has one thread, and so the same bits."""
    return _local_workers(jobs) if scheduler is None else _cluster(jobs, scheduler)


@contextlib.contextmanager
def _local_workers(jobs: int | None) -> Iterator[Runner]:
    with contextlib.ExitStack() as stack:
        stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1))
        stack.enter_context(threadpoolctl.threadpool_limits(1))

        def run(calls: Calls) -> Iterator[Any]:
            if joblib.effective_n_jobs(jobs or -1) == 1:
                return (call() for call in calls)
            parallel = joblib.Parallel(
                jobs or -1, return_as="generator_unordered", batch_size=1, max_nbytes=None
            )
            lifeline = _lifeline(os.getpid())
            values = parallel(joblib.delayed(_in_worker)(call, lifeline) for call in calls)
            stack.callback(_abandon, values)
            return values

        try:
            yield run
        except BrokenProcessPool as error:
            raise ParityError(
                "a Python worker was killed, perhaps for lack of memory; try fewer --jobs. "
                + _RESUME
            ) from error


def _abandon(values: Any) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib reports the tasks that it cancels
        values.close()


@functools.cache
def _lifeline(pid: int) -> str:
    """A file that stays locked while this process lives, in a folder for its workers' scratch.

    Every system frees the lock when its holder dies, whereas a parent's id tells that only on
    POSIX. Workers are killed without warning, so they cannot remove folders of their own.
    """
    path = os.path.join(tempfile.mkdtemp(prefix="parity-"), "lifeline")
    lock = filelock.FileLock(path, thread_local=False)
    lock.acquire()
    # A forked child inherits this hook, but does not own the folder.
    atexit.register(lambda: _remove_scratch(lock) if os.getpid() == pid else None)
    return path


def _remove_scratch(lock: filelock.BaseFileLock) -> None:
    lock.release()  # Windows removes no open file
    shutil.rmtree(os.path.dirname(lock.lock_file), ignore_errors=True)


def _in_worker(call: Callable[[], Any], lifeline: str) -> Any:
    _settle_worker(lifeline)
    return call()


@functools.cache
def _settle_worker(lifeline: str) -> None:
    tempfile.tempdir = os.path.dirname(lifeline)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: str) -> None:
    """joblib's workers would outlive a killed run by minutes, and their R processes too."""
    lock = filelock.FileLock(lifeline)
    try:
        lock.acquire(poll_interval=0.2)
        _remove_scratch(lock)
    finally:
        os._exit(1)


@contextlib.contextmanager
def _cluster(jobs: int | None, address: str) -> Iterator[Runner]:
    with contextlib.ExitStack() as stack:
        log = logging.getLogger("distributed.client")
        log.addFilter(_has_no_traceback)
        stack.callback(log.removeFilter, _has_no_traceback)
        client = stack.enter_context(_dask_client(address))
        yield functools.partial(_on_cluster, client, jobs, address)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs one for each try to reach a lost scheduler; our message says it in a line."""
    return not record.exc_info


def _dask_client(address: str) -> Any:
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask. Fix: pip install 'dask[distributed]'")
    from distributed import Client

    try:
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


def _on_cluster(client: Any, jobs: int | None, address: str, calls: Calls) -> Iterator[Any]:
    from distributed import KilledWorker, as_completed

    source = source_digest()
    submitted = (client.submit(_in_dask_worker, call, source, pure=False) for call in calls)
    try:
        in_flight = jobs or max(2 * sum(client.nthreads().values()), _FEWEST_TASKS_IN_FLIGHT)
        pending = as_completed(itertools.islice(submitted, in_flight), loop=client.loop)
        for future in pending:
            yield future.result()
            pending.update(itertools.islice(submitted, 1))
    except KilledWorker as error:
        raise ParityError(
            f"a task killed Dask's workers, perhaps for lack of memory. {_RESUME}"
        ) from error
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | OSError):
            raise
        raise ParityError(f"the Dask scheduler at {address} was lost. {_RESUME}") from error


def _in_dask_worker(call: Callable[[], Any], source: str) -> Any:
    if source_digest() != source:
        raise InputError("a Dask worker has another rcompat than this one; install the same there")
    _use_one_thread()
    return call()


@functools.cache
def _use_one_thread() -> None:
    threadpoolctl.threadpool_limits(1)
