"""The reference platform's elementary functions, to the last bit, for kernels on any platform.

R calls its C library, and a fit can turn a last bit into another model. The reference is glibc on
an x86-64 processor with fused multiply-add. Which products are fused decides the rounding, so every
`fma` here, and every product that is not one, is deliberate.

Equal bits dictate others' algorithms and constants: Szabolcs Nagy's for ``exp``, ``log``, ``log2``
and ``pow``, IBM's for ``sin`` and ``cos``, Sun's for the rest. NOTICE has their terms.
"""

from ._circular import cos, sin
from ._exp import exp
from ._hyperbolic import cosh, sinh, tanh
from ._log import log, log2, log10
from ._near_zero import expm1, log1p
from ._pow import pow

__all__ = [
    "cos",
    "cosh",
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "log10",
    "pow",
    "sin",
    "sinh",
    "tanh",
]
