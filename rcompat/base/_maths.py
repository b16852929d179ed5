"""Elementary functions with the reference's last bits, for Python's side. Kernels call `libm`.

Each takes a number or an array and gives the same. Like C's, they never warn or raise.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..jit import libm
from ..jit._compile import kernel
from ._types import Floats


def elementwise(function: Any) -> Callable[[ArrayLike], Any]:
    def in_place(values: Floats) -> None:
        for at in range(len(values)):
            values[at] = function(values[at])

    in_place.__qualname__ = f"{function.__name__}_in_place"  # compiled code is stored by name
    compiled = kernel(in_place)

    def apply(x: ArrayLike) -> Any:
        values = np.array(x, np.float64, order="C")
        compiled(values.reshape(-1))
        return values if values.ndim else float(values)

    return apply


exp, expm1 = elementwise(libm.exp), elementwise(libm.expm1)
log, log1p = elementwise(libm.log), elementwise(libm.log1p)
log2, log10 = elementwise(libm.log2), elementwise(libm.log10)
sin, cos = elementwise(libm.sin), elementwise(libm.cos)
sinh, cosh, tanh = elementwise(libm.sinh), elementwise(libm.cosh), elementwise(libm.tanh)


@kernel
def _raise_in_place(bases: Floats, exponents: Floats) -> None:
    for at in range(len(bases)):
        bases[at] = libm.pow(bases[at], exponents[at])


def pow(x: ArrayLike, y: ArrayLike) -> Any:
    """C's ``pow``, with NumPy's broadcasting. R's ``^`` treats some exponents apart."""
    bases, exponents = (np.array(v, np.float64, order="C") for v in np.broadcast_arrays(x, y))
    _raise_in_place(bases.reshape(-1), exponents.reshape(-1))
    return bases if bases.ndim else float(bases)
