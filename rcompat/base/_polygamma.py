"""The digamma and trigamma functions, with the same bits on every platform, which SciPy's lack.

Small arguments are raised by the recurrences, and the rest is Stirling's series (Abramowitz and
Stegun 1964, 6.3.18 and 6.4.12).
"""

import numpy as np

from . import _maths
from ._types import Floats

_LEAST_FOR_SERIES = 12
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)  # B2 to B14


def digamma_and_trigamma(x: Floats) -> tuple[Floats, Floats]:
    """Both, for a vector of positive numbers."""
    rungs = x[:, None] + np.arange(_LEAST_FOR_SERIES)[::-1]  # so that small terms are added first
    is_passed = rungs < _LEAST_FOR_SERIES
    steps, raised = is_passed / rungs, x + is_passed.sum(axis=1)
    inverse = 1 / raised
    square, first, second = inverse * inverse, np.zeros(len(x)), np.zeros(len(x))
    for order, number in reversed(list(enumerate(_BERNOULLI, 1))):
        first, second = (first + number / (2 * order)) * square, (second + number) * square
    return (
        _maths.log(raised) - (0.5 * inverse + first) - steps.cumsum(axis=1)[:, -1],
        inverse + inverse * (0.5 * inverse + second) + np.square(steps).cumsum(axis=1)[:, -1],
    )
