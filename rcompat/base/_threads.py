"""How many threads there are, and how work is shared among them without changing a bit.

Work is only ever cut into parts that do not depend on each other and draw nothing, and their
results, warnings and first error are taken in the order of a plain loop. Each caller estimates how
long its work takes, so that what is over in a moment starts no thread.
"""

import functools
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ._arguments import whole_number
from ._errors import Warnings, holding_warnings, warn
from ._settings import change_setting, setting

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

#: A thread is worth starting for so many nanoseconds of work.
_LEAST_SHARE = 4e6
#: Rows are cut into more parts than there are threads, so that a slow core holds up nobody.
_PARTS_PER_THREAD = 4

_is_part: ContextVar[bool] = ContextVar("rcompat_is_part", default=False)


def set_threads(n: int | None) -> None:
    """Choose how many threads large fits and predictions may use. No result depends on it.

    Parameters
    ----------
    n
        A whole number from 1. It lasts, and reaches workers. ``None`` restores the default: one
        inside a worker of joblib, Dask or multiprocessing; elsewhere ``OMP_NUM_THREADS`` if that is
        set, or else the cores that the process may use.
    """
    change_setting("threads", "default" if n is None else str(whole_number(n, "n", minimum=1)), "n")


def get_threads() -> int:
    """The most threads that a call made here would use.

    Returns
    -------
    int
        What `set_threads` chose, or the default.
    """
    if _is_part.get():
        return 1
    if (chosen := setting("threads")) != "default":
        return int(chosen)
    if _is_worker():
        return 1
    outermost = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return int(outermost) if outermost.isdecimal() and int(outermost) > 0 else _usable_cores()


def _is_worker() -> bool:
    """Whether somebody else is already spreading work over the cores."""
    processes, thread = sys.modules.get("multiprocessing"), threading.current_thread()
    return (
        (processes is not None and processes.parent_process() is not None)
        or type(thread).__module__ == "multiprocessing.dummy"  # joblib's threading backend
        or thread.name.startswith("Dask-")
    )


@functools.cache
def _usable_cores() -> int:
    from joblib import cpu_count  # it knows of affinity and of a container's quota

    return int(cpu_count())


def threads_for(nanoseconds: float) -> int:
    """The number of threads that work of about this length deserves."""
    if nanoseconds < 2 * _LEAST_SHARE:
        return 1
    return int(min(get_threads(), nanoseconds / _LEAST_SHARE))


def side_by_side(
    task: Callable[[_Item], _Result], items: Sequence[_Item], nanoseconds: float
) -> list[_Result]:
    """``[task(item) for item in items]``, which takes about so long. No task may draw."""
    threads = min(threads_for(nanoseconds), len(items))
    if threads <= 1:
        return [task(item) for item in items]
    from ..jit._threads import map_on_threads

    held: list[Warnings] = [[] for _ in items]
    succeeded, error_modes = [False] * len(items), np.geterr()

    def run(place: int) -> _Result:
        _is_part.set(True)  # each task has a context of its own
        with holding_warnings(held[place]), np.errstate(**error_modes):  # by thread in NumPy 1
            result = task(items[place])
        succeeded[place] = True
        return result

    try:
        return map_on_threads(run, range(len(items)), threads)
    finally:
        for warnings, went_on in zip(held, succeeded):
            for message, category in warnings:
                warn(message, category)
            if not went_on:
                break


def in_parts(task: Callable[[slice], _Result], count: int, nanoseconds: float) -> list[_Result]:
    """Call ``task`` on consecutive slices that cover ``count`` rows: on one, if that is quick."""
    threads = threads_for(nanoseconds)
    if threads == 1 or count < 2:
        return [task(slice(0, count))]
    worthwhile = max(threads, nanoseconds / _LEAST_SHARE // threads * threads)
    parts = int(min(count, threads * _PARTS_PER_THREAD, worthwhile))
    bounds = (count * part // parts for part in range(parts + 1))
    return side_by_side(task, [slice(*ends) for ends in pairwise(bounds)], nanoseconds)
