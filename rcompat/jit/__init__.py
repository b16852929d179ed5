"""All use of Numba's and LLVM's internals: decorators, cache, interrupts, vectors, threads."""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach(
    __name__, submod_attrs={"_stopwatch": ["Stopwatch"]}
)
