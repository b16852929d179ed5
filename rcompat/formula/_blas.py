"""The two BLAS steps behind R's orthogonal polynomials, whose last bits depend on R's BLAS."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base._arguments import match_option
from ..base._settings import blas_choice, change_setting
from ..base._types import Floats
from . import _openblas

# The reference BLAS rescales what is above this before it squares it.
_LARGE, _SHRINK = 2.0**486, 2.0**-538


class Blas(NamedTuple):
    """``reflect`` applies a Householder reflector to the columns of a matrix, in place."""

    norm: Callable[[Floats], float]
    reflect: Callable[[Floats, Floats], None]


def _reference_norm(x: Floats) -> float:
    large = abs(x) > _LARGE
    ordinary = _sum_of_squares(x[~large])
    if not large.any():
        return math.sqrt(ordinary)
    return math.sqrt(_sum_of_squares(x[large] * _SHRINK) + ordinary * _SHRINK * _SHRINK) / _SHRINK


def _sum_of_squares(x: Floats) -> float:
    return float(np.add.accumulate(x * x)[-1]) if len(x) else 0.0


def _reference_reflect(columns: Floats, reflector: Floats) -> None:
    products = np.add.accumulate(columns * reflector[:, None], axis=0)[-1]
    columns += reflector[:, None] * (-products / reflector[0])


def _installed_norm(x: Floats) -> float:
    from scipy.linalg.blas import dnrm2

    return dnrm2(x) if len(x) else 0.0


def _installed_reflect(columns: Floats, reflector: Floats) -> None:
    from scipy.linalg.blas import daxpy, ddot

    for column in columns.T:
        column[:] = daxpy(reflector, column, a=-ddot(reflector, column) / reflector[0])


_OPTIONS = {
    "openblas": Blas(_openblas.norm, functools.partial(_openblas.reflect, avx512=False)),
    "openblas-avx512": Blas(_openblas.norm, functools.partial(_openblas.reflect, avx512=True)),
    "reference": Blas(_reference_norm, _reference_reflect),
    "installed": Blas(_installed_norm, _installed_reflect),
}


def set_blas(which: str) -> None:
    """Choose whose rounding ``poly()``, ``ns()`` and the contrasts of ordered factors have.

    R computes these with its BLAS. The kinds differ by 6e-15 at ten levels, which matters only to
    fits that magnify rounding, such as nnet's. ``parity doctor`` says which kind your R has. The
    choice lasts, and reaches workers.

    Parameters
    ----------
    which
        ``"openblas"``, the default, is OpenBLAS on a processor with AVX2; ``"openblas-avx512"`` is
        conda-forge's OpenBLAS on one with AVX-512; ``"reference"`` is the BLAS that comes with R.
        These three give the same bits on every platform. ``"installed"`` uses SciPy's BLAS, whose
        bits depend on the machine.
    """
    change_setting("blas", match_option(which, _OPTIONS, "which"), "which")


def chosen_blas() -> Blas:
    return _OPTIONS[blas_choice()]
