"""R's ``boot.ci``. BCa is Efron's (1987)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ...base._arguments import match_option, number, numeric_vector
from ...base._call import r_function
from ...base._errors import ArgumentError, FitError, warn
from ...base._labels import label
from ...base._sums import r_mean, r_sum, r_var
from ...base._types import Floats
from ...base.text import r_round
from ._influence import influences
from ._interval_model import BootCI
from ._model import Boot

_TYPES = ("norm", "basic", "stud", "perc", "bca")
_Transform = Callable[[Any], Any]


@r_function("boot::boot.ci")
def boot_ci(
    boot_out: Boot,
    conf: ArrayLike = 0.95,
    type: str | Sequence[str] = "all",
    index: ArrayLike | None = None,
    var_t0: float | None = None,
    var_t: ArrayLike | None = None,
    t0: float | None = None,
    t: ArrayLike | None = None,
    L: ArrayLike | None = None,
    h: _Transform | None = None,
    hdot: _Transform | None = None,
    hinv: _Transform | None = None,
    **arguments: Any,
) -> BootCI | None:
    """Bootstrap confidence intervals: R's ``boot::boot.ci``.

    Parameters
    ----------
    boot_out
        What `boot` gave.
    conf
        One or more levels.
    type
        "all", or any of "norm", "basic", "stud", "perc" and "bca".
    index
        The place of the value among the statistic's, from 1, and optionally that of its variance.
        As in R, by default the second value is taken for the variance of the first.
    var_t0, var_t
        The variance of the estimate, and that of each replicate.
    t0, t
        An estimate and its replicates, in place of those of ``boot_out``.
    L
        The cases' influences for BCa. By default they are estimated as in R.
    h, hdot, hinv
        A transformation under which to work, its derivative, and the way back. Each takes arrays.
    **arguments
        Passed on to the statistic, if BCa calls it.

    Returns
    -------
    BootCI or None
        None, after R's message, if all replicates are equal.
    """
    if not isinstance(boot_out, Boot):
        raise ArgumentError("'boot_out' must be what boot() gave")
    levels, types = _checked_levels(conf), _checked_types(type)
    if (t is None) != (t0 is None):
        raise ArgumentError("'t' and 't0' must be supplied together")
    places = _places(index, len(boot_out.t0), checked=t is None)
    given_t, given_variance = _per_replicate(t, "t", boot_out), var_t0
    variances = _per_replicate(var_t, "var_t", boot_out)
    estimate = boot_out.t0[places[0]] if t0 is None else number(t0, "t0")
    replicates = boot_out.t[:, places[0]] if given_t is None else given_t
    if t is None and len(places) > 1:
        var_t0 = boot_out.t0[places[1]] if var_t0 is None else number(var_t0, "var_t0")
        variances = boot_out.t[:, places[1]] if variances is None else variances
    if not np.isfinite(estimate) or not np.isfinite(replicates).any():
        raise FitError("the estimate, or every replicate, is NA or infinite")
    if _says_all_are_equal(replicates):
        return None

    forth, back = _applied(h, "h"), _applied(hinv, "hinv")
    slope = np.ones_like if hdot is None else _applied(hdot, "hdot")
    finite = replicates[np.isfinite(replicates)]
    usable = np.isfinite(replicates) & (variances is None or np.isfinite(variances))
    centre, moved = float(forth(estimate)), forth(replicates[usable])
    tails = (1 + np.array([-levels, levels])) / 2
    found: dict[str, Any] = {}

    def add(name: str, ends: Floats, ranks: Sequence[Floats] = ()) -> None:
        found[name] = np.column_stack([levels, *ranks, *back(ends)])

    with np.errstate(all="ignore"):
        if "norm" in types:
            variance = r_var(forth(finite))
            if given_variance is not None:
                variance = number(given_variance, "var_t0") * float(slope(estimate)) ** 2
            unbiased = centre - (r_mean(forth(finite)) - centre)
            add("normal", unbiased + np.sqrt(variance) * ndtri(tails[1]) * np.array([[-1], [1]]))
        if "basic" in types:
            ends, ranks = _order_statistics(moved, tails[::-1])
            add("basic", 2 * centre - ends, ranks)
        if "stud" in types and (len(places) == 1 or variances is None or var_t0 is None):
            warn("bootstrap variances needed for studentized intervals")
        elif "stud" in types and variances is not None and var_t0 is not None:
            if (variances < 0).any() or var_t0 < 0:
                warn("NaNs produced")
            errors = np.sqrt(variances[usable] * slope(replicates[usable]) ** 2)
            ends, ranks = _order_statistics((moved - centre) / errors, tails[::-1])
            add("student", centre - np.sqrt(var_t0 * slope(estimate) ** 2) * ends, ranks)
        if "perc" in types:
            add("percent", *_order_statistics(moved, tails))
        if "bca" in types:
            bias = ndtri(np.count_nonzero(finite < estimate) / len(finite))
            if not np.isfinite(bias):
                raise FitError("estimated adjustment 'w' is infinite")
            effects = influences(boot_out, places[0], given_t, arguments) if L is None else L
            shifted = bias + ndtri(tails)
            adjusted = ndtr(bias + shifted / (1 - _acceleration(effects) * shifted))
            ends, ranks = _order_statistics(finite, adjusted)
            add("bca", forth(ends), ranks)
    if not found:
        raise ArgumentError("studentized intervals need the place of a variance in 'index'")
    # R's print takes a lone `hdot` or `hinv` in the call for `h`.
    shows_h = h is not None or (hdot is None) != (hinv is None)
    return BootCI(len(moved), float(back(centre)), shows_h, hinv is not None, **found)


def _checked_levels(conf: ArrayLike) -> Floats:
    levels = numeric_vector(conf, "conf")
    if not len(levels) or not ((levels > 0) & (levels < 1)).all():
        raise ArgumentError("'conf' must lie between 0 and 1")
    return levels


def _checked_types(given: Any) -> Sequence[str]:
    names = given if np.iterable(given) and not isinstance(given, str) else [given]
    types = [match_option(name, ("all", *_TYPES), "type") for name in names]
    return _TYPES if "all" in types else types


def _places(index: ArrayLike | None, count: int, checked: bool) -> list[int]:
    """From 0."""
    given = np.arange(1, min(count, 2) + 1) if index is None else numeric_vector(index, "index")
    if not len(given) or given.min() < 1 or (checked and given.min() > count):
        raise ArgumentError(f"'index' must be from 1 to {count}")
    if checked and given.max() > count:
        warn("index out of bounds; minimum index only used.")
        return [int(given.min()) - 1]
    return [int(place) - 1 for place in given]


def _per_replicate(values: ArrayLike | None, name: str, fit: Boot) -> Floats | None:
    return None if values is None else numeric_vector(values, name, length=fit.R, finite=False)


def _applied(function: _Transform | None, name: str) -> Callable[[Any], Floats]:
    if function is not None and not callable(function):
        raise ArgumentError(f"'{name}' must be a function")

    def apply(values: Any) -> Floats:
        cells = np.array(values, np.float64).ravel()
        changed = cells if function is None else np.ravel(function(cells))
        return np.broadcast_to(changed, cells.shape).astype(np.float64).reshape(np.shape(values))

    return apply


def _says_all_are_equal(t: Floats) -> bool:
    known = t[~np.isnan(t)]
    mean = r_mean(known)
    if not np.isfinite(mean) or not (np.abs(known - mean) < min(1e-8, mean / 1e6)).all():
        return False
    message = f"All values of t are equal to  {label(mean)} \\n Cannot calculate"
    print(f'[1] "{message} confidence intervals"')
    return True


def _acceleration(effects: ArrayLike) -> float:
    values = numeric_vector(effects, "L", finite=False)
    squares = np.float64(r_sum(values * values))
    found = r_sum(values * values * values) / (6 * squares * np.sqrt(squares))
    if not np.isfinite(found):
        raise FitError("estimated adjustment 'a' is NA")
    return float(found)


def _order_statistics(t: Floats, shares: Floats) -> tuple[Floats, Any]:
    """Quantiles, and their ranks. Between two replicates they are linear on the normal scale."""
    ordered = np.sort(t[np.isfinite(t)])
    count = len(ordered)
    if not count:
        raise FitError("no replicate is finite; is the second of 'index' a variance?")
    ranks = (count + 1) * shares
    if not ((ranks > 1) & (ranks < count)).all():
        warn("extreme order statistics used as endpoints")
    below = np.clip(ranks.astype(np.int64), 1, count)
    low, high = ordered[below - 1], ordered[np.minimum(below, count - 1)]
    start, end = ndtri(below / (count + 1)), ndtri((below + 1) / (count + 1))
    between = low + (ndtri(shares) - start) / (end - start) * (high - low)
    is_between = (ranks > below) & (below < count)
    return np.where(is_between, between, low), np.reshape(r_round(ranks.ravel(), 2), ranks.shape)
