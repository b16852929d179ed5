"""A task's CPU time without the one-off cost of compiling or loading kernels."""

import sys
import threading
import time
from typing import Any, Self

from numba.core import event

_announced: set[str] = set()


class CompileWatch(event.Listener):
    """Times a block, leaving out what it spends under Numba's compiler lock."""

    def __init__(self, learner: str, announce: bool) -> None:
        self._learner, self._announce = learner, announce
        self._thread = threading.current_thread()
        # Dask runs several tasks in the threads of one process.
        alone = self._thread is threading.main_thread()
        self._clock = time.process_time if alone else time.thread_time
        self._depth = 0

    def __enter__(self) -> Self:
        event.register("numba:compiler_lock", self)
        event.register("numba:compile", self)
        self._start = self._clock()
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister("numba:compiler_lock", self)
        event.unregister("numba:compile", self)

    def seconds(self) -> float:
        return self._clock() - self._start

    def on_start(self, happening: Any) -> None:
        if threading.current_thread() is not self._thread:
            return
        if happening.kind == "numba:compile" and self._announce:
            if self._learner not in _announced:
                _announced.add(self._learner)
                over_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
                message = f"Compiling the kernels of {self._learner}; this happens once."
                print(over_progress_bar + message, file=sys.stderr, flush=True)
        if self._depth == 0:
            self._paused = self._clock()
        self._depth += 1

    def on_end(self, happening: Any) -> None:
        if threading.current_thread() is self._thread:
            self._depth -= 1
            if self._depth == 0:
                self._start += self._clock() - self._paused
