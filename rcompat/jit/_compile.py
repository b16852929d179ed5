"""How kernels are compiled: lazily, cached, without the GIL and never with fast-math."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import address_of_symbol
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from ._kernel_cache import KernelCache

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile an entry point, which Python calls. It may allocate arrays."""
    dispatcher = numba.njit(
        function,
        nogil=True,
        error_model="numpy",
        no_cfunc_wrapper=True,
        pipeline_class=_KernelCompiler,
    )
    dispatcher._cache = KernelCache(function)
    dispatcher.compile = dispatcher._cache.exclusive(dispatcher)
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
        pipeline_class=_LinkOnlyCompiler,
        _nrt=False,
    )
    return cast(_Function, dispatcher)


class _KernelLibrary(JITCodeLibrary):
    def _finalize_final_module(self) -> None:
        """LLVM would link a call of an unknown function to address 0, and spoil later kernels."""
        for function in self._final_module.functions:
            name = function.name
            if function.is_declaration and not name.startswith(("llvm.", "NRT_")):
                if address_of_symbol(name) is None:
                    raise RuntimeError(f"a kernel needs '{name}', which this system lacks")
        super()._finalize_final_module()


class _KernelCompiler(Compiler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()


class _LinkOnlyLibrary(JITCodeLibrary):
    """Code that is only ever linked into a kernel, and is optimised there.

    Numba would optimise each routine with all its callees, and emit machine code for it, again at
    every level of calls. That tripled the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)


class _LinkOnlyCompiler(Compiler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "inner")
