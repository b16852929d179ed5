"""Numba's disk cache, made safe for shared routines and for many workers.

This and `_compile` build on Numba's internals, which is why its version is capped.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        """Numba's own key misses edits to callees, and the bounds-check switch."""
        sources = _digest_of_sources(self._py_func.__module__)
        return (*super()._index_key(sig, codegen), sources, bool(numba.config.BOUNDSCHECK))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Stored code needs only Numba's runtime, not the compiler's tables, which load slowly."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def exclusive(self, compile: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Of several processes that need a kernel, one compiles it; the others wait and load it."""

        def locked(signature: Any) -> Any:
            from filelock import FileLock

            os.makedirs(self.cache_path, exist_ok=True)
            lock = FileLock(f"{self._cache_file._index_path}.lock", is_singleton=True)
            with global_compiler_lock, lock:  # in this order, or two threads could deadlock
                return compile(signature)

        return locked


@functools.cache
def _digest_of_sources(module_name: str) -> str:
    """Digest of a module and of every module whose compiled routines it can reach."""
    reached, pending = {module_name, f"{__package__}._compile"}, [module_name]
    while pending:
        for value in list(vars(sys.modules[pending.pop()]).values()):
            function = value.py_func if isinstance(value, Dispatcher) else _intrinsic_body(value)
            if function is not None and function.__module__ not in reached:
                reached.add(function.__module__)
                pending.append(function.__module__)
    digest = hashlib.sha256()
    for name in sorted(reached):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
    return digest.hexdigest()


def _intrinsic_body(value: Any) -> Any:
    return value._defn if isinstance(value, numba.core.extending._Intrinsic) else None
