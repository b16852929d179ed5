"""``tan`` and the inverse circular functions, as near to the reference's bits as can be.

The reference's rest on large tables. Where glibc is the C library, they are simply called.
Elsewhere the nearest double stands in, which they give for all but a few arguments in a thousand.
"""

import math
import platform
from collections.abc import Callable

import numpy as np

from ..jit import _nearest_angles
from ._maths import elementwise
from ._types import Floats

_HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def _closest(name: str, numpys: np.ufunc) -> Callable[[Floats], Floats]:
    def of_glibc(x: Floats) -> Floats:
        values = numpys(x)
        ordinary = np.isfinite(values)  # Python raises an error for all others
        values[ordinary] = list(map(getattr(math, name), x[ordinary].tolist()))
        return values

    return of_glibc if _HAS_GLIBC else elementwise(getattr(_nearest_angles, name))


tan, atan = _closest("tan", np.tan), _closest("atan", np.arctan)
asin, acos = _closest("asin", np.arcsin), _closest("acos", np.arccos)
