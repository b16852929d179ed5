"""Fits made ahead of their turn, on threads.

Whether a fit draws may depend on its data, as with knn's ties. So it is tried on a copy of the
stream. If it leaves that unmoved, it would give the same at any other time; if not, it is made
again in its turn.
"""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ._errors import Warnings, holding_warnings, warn
from ._random import _current, _current_stream, _Stream, stream
from ._threads import side_by_side, threads_for

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
#: So many results for each thread wait in memory, at most.
_AHEAD_PER_THREAD = 5


class _Trial(NamedTuple):
    result: Any
    warnings: Warnings
    fetched_seed: bool


@contextlib.contextmanager
def trial_stream() -> Iterator[_Stream]:
    """Draws within the block come from a copy of the stream, and leave no trace."""
    copy = _Stream(_current().state.copy(), is_seeded=True)
    token = _current_stream.set(copy)
    try:
        yield copy
    finally:
        _current_stream.reset(token)


def _try(task: Callable[[_Item], Any], item: _Item) -> _Trial | None:
    """None if the task draws, or fails."""
    warnings: Warnings = []
    with trial_stream() as own, holding_warnings(warnings), contextlib.suppress(Exception):
        before = own.state.copy()
        own.unsaved = unsaved = before.copy()
        result = task(item)
        if all(np.array_equal(x, before) for x in (own.state, own.unsaved) if x is not None):
            return _Trial(result, warnings, own.unsaved is not unsaved)
    return None


def ahead_of_turn(task: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """``map(task, items)``. The task may do nothing but compute, draw and `warn`.

    Threads start only after a task that took long and drew nothing.
    """
    done, threads = 0, 1
    while done < len(items):
        if threads == 1:
            before, start = _current().state.copy(), time.perf_counter_ns()
            result = task(items[done])
            each, done = time.perf_counter_ns() - start, done + 1
            if threads_for(each) > 1 and np.array_equal(_current().state, before):
                threads = threads_for(each * (len(items) - done))
            yield result
            continue
        batch = items[done : done + threads * _AHEAD_PER_THREAD]
        done += len(batch)
        trials = side_by_side(lambda item: _try(task, item), batch, each * len(batch))
        for item, trial in zip(batch, trials):
            if trial is None:
                threads = 1
                yield task(item)
                continue
            if trial.fetched_seed:
                stream()
            for warning in trial.warnings:
                warn(*warning)
            yield trial.result
