"""How kernels are compiled: lazily, cached, without the GIL and never with fast-math."""

import contextlib
import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile an entry point, which Python calls. It may allocate arrays."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    # Numba raises this when no cache folder is writable; each process then compiles afresh.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _KernelCache(function)
    return cast(_Function, dispatcher)


def inner(function: _Function) -> _Function:
    """Compile a routine that only kernels call.

    It cannot allocate or return arrays. In exchange, passing arrays costs no reference counting,
    and no Python wrapper has to be compiled.
    """
    return _compile_inner(function, forceinline=False)


def inlined(function: _Function) -> _Function:
    """An `inner` routine that LLVM must inline: for small steps of hot loops."""
    return _compile_inner(function, forceinline=True)


def _compile_inner(function: _Function, forceinline: bool) -> _Function:
    dispatcher = numba.njit(
        function,
        error_model="numpy",
        forceinline=forceinline,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        _nrt=False,
    )
    return cast(_Function, dispatcher)


class _KernelCache(FunctionCache):
    """Numba's disk cache, which by itself misses edits to callees and the bounds-check switch."""

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        sources = _digest_of_sources(self._py_func.__module__)
        return (*super()._index_key(sig, codegen), sources, bool(numba.config.BOUNDSCHECK))


@functools.cache
def _digest_of_sources(module_name: str) -> str:
    """Digest of a module and of every module whose compiled routines it can reach."""
    reached, pending = {module_name, __name__}, [module_name]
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
