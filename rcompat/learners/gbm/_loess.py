"""R's ``loess`` for an evenly spaced series (Cleveland and Grosse 1991).

As in R, local quadratics are fitted only at the corners of the cells of a k-d tree, and cubics
through their values and slopes give the curve in between.
"""

import math

import numpy as np

from ...base import _maths
from ...base._errors import warn
from ...base._types import Floats

_CELL_SHARE = 0.2  # of a neighbourhood's points
_MARGIN = 0.005  # of the range, added at both ends


def smooth_series(y: Floats, parameters: float) -> Floats:
    """``loess(y ~ seq_along(y), enp.target = parameters)$fitted``, for three or more values."""
    from scipy.interpolate import CubicHermiteSpline

    n = len(y)
    x = np.arange(1.0, n + 1)
    span = 1.2 * 3 / parameters
    margin = _MARGIN * (n - 1)
    cuts = _cuts(1, n, math.floor(n * (span * _CELL_SHARE)))
    corners = [1 - margin, *sorted(cuts), n + margin]
    neighbours = min(math.floor(n * span + 1e-5), n)
    if neighbours <= 3:
        warn("too few values to smooth with local quadratics")
    values, slopes = np.transpose([_local_fit(x - at, y, neighbours) for at in corners])
    return CubicHermiteSpline(corners, values, slopes)(x)


def _cuts(first: int, last: int, cell_size: int) -> set[int]:
    """Halve the points from `first` to `last` until no cell has more than `cell_size`."""
    if last - first + 1 <= cell_size:
        return set()
    if first == last:
        return {first}
    middle = (first + last) // 2
    return {middle} | _cuts(first, middle, cell_size) | _cuts(middle + 1, last, cell_size)


def _local_fit(offsets: Floats, y: Floats, neighbours: int) -> Floats:
    """Value and slope at offset 0 of a quadratic, fitted with tricube weights."""
    distances = np.abs(offsets)
    radius = np.partition(distances, neighbours - 1)[neighbours - 1]
    near = distances < radius
    root_weights = np.sqrt(_maths.pow(1 - _maths.pow(distances[near] / radius, 3), 3))
    design = root_weights[:, None] * np.vander(offsets[near], 3, increasing=True)
    # With under three points, the scaling decides which of the exact fits is chosen.
    norms = np.linalg.norm(design, axis=0)
    norms[norms == 0] = 1
    solution = np.linalg.lstsq(design / norms, root_weights * y[near], rcond=None)[0]
    return (solution / norms)[:2]
