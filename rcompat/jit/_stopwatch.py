"""CPU time without the one-off cost of compiling or loading kernels."""

import threading
import time
from collections.abc import Callable
from typing import Any, Self

from numba.core import event

_LOCKED, _COMPILING = "numba:compiler_lock", "numba:compile"


class Stopwatch(event.Listener):
    """Times a ``with`` block, leaving out what its thread spends under Numba's compiler lock.

    ``on_compiling`` is called whenever the block starts to compile a function.
    """

    def __init__(self, on_compiling: Callable[[], None] = lambda: None) -> None:
        self._on_compiling = on_compiling
        self._thread = threading.current_thread()
        # Dask runs several tasks in the threads of one process.
        alone = self._thread is threading.main_thread()
        self._clock = time.process_time if alone else time.thread_time
        self._depth = 0

    def __enter__(self) -> Self:
        event.register(_LOCKED, self)
        event.register(_COMPILING, self)
        self._start = self._clock()
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister(_LOCKED, self)
        event.unregister(_COMPILING, self)

    def seconds(self) -> float:
        return self._clock() - self._start

    def on_start(self, happening: Any) -> None:
        if threading.current_thread() is not self._thread:
            return
        if happening.kind == _COMPILING:
            self._on_compiling()
        if self._depth == 0:
            self._paused = self._clock()
        self._depth += 1

    def on_end(self, happening: Any) -> None:
        if threading.current_thread() is self._thread:
            self._depth -= 1
            if self._depth == 0:
                self._start += self._clock() - self._paused
