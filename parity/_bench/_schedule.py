"""Where tasks run: on joblib's local workers, or through joblib on a Dask cluster."""

import contextlib
import functools
import importlib.util
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import joblib
import threadpoolctl

from .._errors import InputError, ParityError

_CONNECT_SECONDS = 10

#: Runs calls in any order, and yields their values as they end.
Runner = Callable[[Iterable[Callable[[], Any]]], Iterator[Any]]


@contextlib.contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Runner]:
    """All cores unless ``jobs`` is given. Each BLAS has one thread, and so the same bits."""
    with contextlib.ExitStack() as stack:
        if scheduler is None:
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1))
            stack.enter_context(threadpoolctl.threadpool_limits(1))
        else:
            stack.enter_context(_dask_client(scheduler))
            stack.enter_context(joblib.parallel_config("dask"))

        def run(calls: Iterable[Callable[[], Any]]) -> Iterator[Any]:
            parallel = joblib.Parallel(
                jobs or -1, return_as="generator_unordered", batch_size=1, max_nbytes=None
            )
            parent = os.getpid() if scheduler is None else None
            values = parallel(joblib.delayed(_in_worker)(call, parent) for call in calls)
            stack.callback(_abandon, values)
            return values

        try:
            yield run
        except BrokenProcessPool as error:
            raise ParityError(
                "a Python worker was killed, perhaps for lack of memory; try fewer --jobs"
            ) from error


def _abandon(values: Any) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib reports the tasks that it cancels
        values.close()


def _dask_client(address: str) -> Any:
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask. Fix: pip install 'dask[distributed]'")
    from distributed import Client

    try:
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


def _in_worker(call: Callable[[], Any], parent: int | None) -> Any:
    if parent != os.getpid():
        _settle_worker(parent)
    return call()


@functools.cache
def _settle_worker(parent: int | None) -> None:
    if parent is None:
        threadpoolctl.threadpool_limits(1)
    else:
        threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """joblib's workers would outlive a killed run by minutes, and their R processes too."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
