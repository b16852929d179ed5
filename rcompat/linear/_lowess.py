"""Robust locally linear smoothing (Cleveland 1979), with the settings of R's diagnostic plots."""

import numpy as np

from ..base._types import Floats, Ints

_SPAN = 2 / 3
#: Between points that are nearer than this share of the range, the curve is interpolated.
_GAP = 0.01
#: Distances below and above these shares of a limit have a weight of 1 and of 0.
_NEAR, _FAR = 0.001, 0.999


def lowess(x: Floats, y: Floats, robust_passes: int) -> tuple[Floats, Floats]:
    """The sorted ``x``, and the smooth at each."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    if len(x) < 2:
        return x, y
    anchors, trust = _anchors(x), np.ones(len(x))
    neighbours = max(2, int(_SPAN * len(x) + 1e-7))
    for _ in range(robust_passes + 1):
        heights = [_local_line(x, y, at, neighbours, trust) for at in anchors]
        smooth = np.interp(x, x[anchors], heights)
        errors = np.abs(y - smooth)
        limit = 6 * np.median(errors)
        if limit <= 1e-7 * errors.mean():
            break
        trust = _tapered(errors / limit, 2)
    return x, smooth


def _anchors(x: Floats) -> Ints:
    """The points at which a line is fitted: the last within the gap from the one before."""
    gap, found = _GAP * (x[-1] - x[0]), [0]
    while (beyond_ties := int(np.searchsorted(x, x[found[-1]], "right"))) < len(x):
        found.append(max(beyond_ties, int(np.searchsorted(x, x[found[-1]] + gap, "right")) - 1))
    return np.array(found)


def _tapered(shares: Floats, power: int) -> Floats:
    return np.where(shares <= _NEAR, 1.0, np.where(shares <= _FAR, (1 - shares**power) ** power, 0))


def _local_line(x: Floats, y: Floats, at: int, neighbours: int, trust: Floats) -> float:
    distances = np.abs(x - x[at])
    radius = np.partition(distances, neighbours - 1)[neighbours - 1]
    weights = trust * (_tapered(distances / radius, 3) if radius else distances == 0)
    if not weights.any():
        return y[at]
    weights /= weights.sum()
    centre = weights @ x
    spread = weights @ np.square(x - centre)
    if np.sqrt(spread) > _NEAR * (x[-1] - x[0]):
        weights *= 1 + (x[at] - centre) * (x - centre) / spread
    return float(weights @ y)
