"""Kernels side by side. They hold no GIL, so plain threads serve."""

import contextvars
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from ._interrupt import abandon_when

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end an untimed wait


def map_on_threads(
    task: Callable[[_Item], _Result], items: Sequence[_Item], threads: int
) -> list[_Result]:
    """``[task(item) for item in items]``, with the same result or the same first error.

    No thread outlives the call, not even after Ctrl-C, so a later fork is safe.
    """
    if min(threads, len(items)) <= 1:
        return [task(item) for item in items]
    given_up = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=abandon_when, initargs=(given_up,))
    try:
        futures = [pool.submit(contextvars.copy_context().run, task, item) for item in items]
        results = []
        for future in futures:
            while not future.done():
                wait([future], _WAKE_SECONDS)
            results.append(future.result())
        return results
    finally:
        given_up.set()
        pool.shutdown(cancel_futures=True)
