"""Holding a long vector to the three sums that a recording keeps; see digests.R."""

import math
from typing import Any

import numpy as np

from rcompat.base import Factor, Floats
from rcompat.robject import NA_INTEGER, RObject

_ODD = 2 * (np.arange(1001, 5092, dtype=np.int64) ** 3 % 4091) - 4091
_WEIGHTS = _ODD + 4091 * np.sign(_ODD)


def digested_shape(r: RObject) -> tuple[int, ...] | None:
    """That of the vector which ``r`` stands for; None if it is the vector itself."""
    extent = r.attributes.get("extent") or r.attributes.get("shape")
    return None if extent is None else tuple(map(int, extent.value))


def digest_gap(cells: Any, r: RObject, floor: float) -> float:
    """0 for equal bits. Else about the root mean square of the differences, as a share of the
    largest cell: the weights have no pattern, so that differences do not cancel.
    """
    values = cells.numeric() if isinstance(cells, Factor) else np.asarray(cells, dtype=float)
    if isinstance(cells, Factor) and cells.levels.kind != "logical":
        values = np.where(cells.codes < 0, np.nan, cells.codes + 1.0)
    if "shape" in r.attributes:
        return _gap_in_format_1(values, r, floor)
    total, bits, others = r.value.tolist()
    weights = _WEIGHTS[: len(values)] if len(values) <= 4091 else np.resize(_WEIGHTS, len(values))
    is_odd = ~np.isfinite(values)
    if others or is_odd.any():
        odd = values[is_odd]
        if np.abs(weights[is_odd]) @ np.where(np.isnan(odd), 3, 1 + (odd > 0)) != others:
            return math.inf
    values = np.where(is_odd, 0.0, values) + 0.0
    halves = values.view(np.int32).reshape(-1, 2)
    has_same_bits = (
        float(np.where(halves == NA_INTEGER, 0, halves).sum(1, np.int64) @ weights) == bits
    )
    with np.errstate(all="ignore"):
        largest = float(np.abs(values).max())
        gap = abs(float((values * weights).sum()) - total)
        rounding = math.ulp(1.0) * len(values) * float(np.abs(values) @ np.abs(weights))
    if has_same_bits and not gap > rounding:
        return 0.0
    gap /= (max(largest, floor) or 1.0) * math.sqrt(weights @ weights)
    return max(float(gap), math.ulp(0.0)) if math.isfinite(gap) else math.inf


def _gap_in_format_1(values: Floats, r: RObject, floor: float) -> float:
    """There the weights count up to 251, and the gap is the weighted mean of the differences."""
    absent = np.isnan(values)
    values = np.where(absent, 0.0, values) + 0.0
    total, places_of_absent, checksum = r.doubles()
    if np.flatnonzero(absent).sum() + absent.sum() != places_of_absent:
        return math.inf
    weights = np.resize(np.arange(1, 252), 2 * len(values))
    halves = values.astype("<f8").view("<i4").astype(np.int64)
    if (halves % 65521 * weights)[halves != NA_INTEGER].sum() == checksum:
        return 0.0
    weights = weights[: len(values)]
    with np.errstate(all="ignore"):
        gap = abs(values @ weights - total) / (max(np.abs(values).max(), floor) or 1.0)
    return max(float(gap / weights.sum()), math.ulp(0.0)) if math.isfinite(gap) else math.inf
