"""Each case's empirical influence on a statistic, from which BCa takes its acceleration."""

from typing import Any

import numpy as np

from ...base._errors import ArgumentError, RDefectWarning, warn
from ...base._random import seeded, set_random_seed
from ...base._sums import grouped_sums
from ...base._types import Floats
from ._model import Boot
from ._resamples import draw_rows, original, stratum_sizes, values_of

_SHIFT = 0.001  # of one case's share


def influences(fit: Boot, place: int, t: Floats | None, arguments: dict[str, Any]) -> Floats:
    """By the method that R chooses. ``t`` replaces the replicates of the value at ``place``."""
    if fit.sim == "parametric":
        raise ArgumentError("influence values cannot be found from a parametric bootstrap")
    if t is not None or (fit.stype != "w" and fit.R >= len(fit._strata)):
        return _by_regression(fit, fit.t[:, place] if t is None else t)
    if fit.statistic is None:
        raise ArgumentError(
            "this BCa interval needs the statistic, which is not stored: "
            "set the object's 'data' and 'statistic', or give 'L'"
        )

    def value(resample: Any) -> float:
        return values_of(fit.statistic, fit.data, resample, **arguments)[place]

    strata, whole = fit._strata, original(fit._strata, fit.stype)
    estimate, cases = value(whole.copy()), np.arange(len(strata))
    if fit.stype == "w":  # the infinitesimal jackknife
        step = _SHIFT / len(strata)
        shifted = (
            np.where(strata == strata[case], (1 - step) * whole, whole) + step * (cases == case)
            for case in cases
        )
        return (np.array([*map(value, shifted)]) - estimate) / step
    lacking = (
        np.delete(whole, case) if fit.stype == "i" else whole * (cases != case) for case in cases
    )
    return (stratum_sizes(strata) - 1) * (estimate - np.array([*map(value, lacking)]))


def _by_regression(fit: Boot, t: Floats) -> Floats:
    """Of the replicates on the cases' shares in them. The resamples are drawn again."""
    if fit._is_simple:
        warn(
            "as in R, BCa after simple=True takes its acceleration from other resamples than those "
            "drawn; give 'L', or leave 'simple' out",
            RDefectWarning,
        )
    strata, n = fit._strata, len(fit._strata)
    with seeded(0):
        set_random_seed(fit.seed)
        rows = draw_rows(strata, fit.R)[np.isfinite(t)]
    # A stratum's shares add up to 1, so its first case is the baseline.
    free = np.delete(np.arange(n), np.unique(strata, return_index=True)[1])
    design, sizes = np.ones((len(rows), 1 + len(free))), stratum_sizes(strata)[free]
    for shares, own in zip(design, rows):
        shares[1:] = np.bincount(own, minlength=n)[free] / sizes
    coefficients, _, rank, _ = np.linalg.lstsq(design, t[np.isfinite(t)], rcond=1e-11)
    if rank < design.shape[1]:
        return np.full(n, np.nan)
    effects = np.zeros(n)
    effects[free] = coefficients[1:]
    return effects - grouped_sums(effects, strata, strata.max() + 1)[strata] / stratum_sizes(strata)
