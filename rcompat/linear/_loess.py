"""R's ``loess`` of one variable (Cleveland and Grosse 1991).

As in R, local quadratics are fitted only at the corners of the cells of a k-d tree, and cubics
through their values and slopes give the curve in between.
"""

import math

import numpy as np

from ..base import _maths
from ..base._errors import warn
from ..base._types import Floats

_CELL_SHARE = 0.2  # of a neighbourhood's points
_MARGIN = 0.005  # of the range, added at both ends


def loess_fitted(x: Floats, y: Floats, span: float) -> Floats:
    """``loess(y ~ x, span = span)$fitted`` for a span up to 1; NaN where R finds no fit."""
    from scipy.interpolate import CubicHermiteSpline

    n, ordered = len(y), np.sort(x)
    margin = _MARGIN * (ordered[-1] - ordered[0])
    ends = (ordered[0] - margin, ordered[-1] + margin)
    corners = sorted({*ends, *_cuts(ordered, ends, math.floor(n * (span * _CELL_SHARE)))})
    neighbours = min(math.floor(n * span + 1e-5), n)
    if neighbours <= 3:
        warn("too few values to smooth with local quadratics")
    fits = np.array([_local_fit(x - at, y, neighbours) for at in corners])
    if np.isnan(fits).any():
        return np.full(n, np.nan)
    return CubicHermiteSpline(corners, *fits.T)(x)


def _cuts(points: Floats, ends: tuple[float, float], cell_size: int) -> set[float]:
    """Halve the sorted points between `ends` until no cell has more than `cell_size`."""
    if len(points) <= cell_size:
        return set()
    last = _last_of_lower_half(points)
    if (cut := points[last]) in ends:
        return set()
    lower, upper = points[: last + 1], points[last + 1 :]
    return {cut} | _cuts(lower, (ends[0], cut), cell_size) | _cuts(upper, (cut, ends[1]), cell_size)


def _last_of_lower_half(points: Floats) -> int:
    """The middle point or, among ties, the nearest one that its successor exceeds."""
    middle, offset = (len(points) - 1) // 2, 0
    while 0 <= middle + offset < len(points) - 1:
        if points[middle + offset] != points[middle + offset + 1]:
            return middle + offset
        offset = -offset if offset > 0 else 1 - offset
    return middle


def _local_fit(offsets: Floats, y: Floats, neighbours: int) -> Floats:
    """Value and slope at offset 0 of a quadratic, fitted with tricube weights."""
    distances = np.abs(offsets)
    radius = np.partition(distances, neighbours - 1)[neighbours - 1]
    if radius == 0:
        return np.full(2, np.nan)
    near = distances < radius
    root_weights = np.sqrt(_maths.pow(1 - _maths.pow(distances[near] / radius, 3), 3))
    design = root_weights[:, None] * np.vander(offsets[near], 3, increasing=True)
    # With under three points, the scaling decides which of the exact fits is chosen.
    norms = np.linalg.norm(design, axis=0)
    norms[norms == 0] = 1
    solution = np.linalg.lstsq(design / norms, root_weights * y[near], rcond=None)[0]
    return (solution / norms)[:2]
