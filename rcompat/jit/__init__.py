"""All use of Numba's and LLVM's internals: decorators, cache, interrupts, vectors, threads."""
