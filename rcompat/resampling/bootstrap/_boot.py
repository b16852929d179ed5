"""R's ``boot``."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...base._arguments import check_size, flag, match_option, whole_number
from ...base._call import r_function
from ...base._columns import as_factor
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import get_random_seed
from ...base._table import as_table, is_table
from ...base._types import Floats, Ints
from ._model import Boot
from ._resamples import draw_rows, original, own_copy, resamples, stratum_sizes, values_of

_SCHEMES = ("ordinary", "parametric", "balanced", "permutation", "antithetic")


@r_function("boot::boot")
def boot(
    data: Any,
    statistic: Callable[..., Any],
    R: int,
    sim: str = "ordinary",
    stype: str = "i",
    strata: Any = None,
    L: Any = None,
    m: int = 0,
    weights: Any = None,
    ran_gen: Callable[[Any, Any], Any] | None = None,
    mle: Any = None,
    simple: bool = False,
    *,
    parallel: str = "no",
    ncpus: int = 1,
    cl: Any = None,
    **arguments: Any,
) -> Boot:
    """Bootstrap replicates of a statistic: R's ``boot::boot``.

    Parameters
    ----------
    data
        A vector, matrix or table, whose elements or rows are resampled.
    statistic
        Takes a copy of ``data`` and the resample, and gives one or more numbers. Indices
        count from 1, as in R: write ``data.iloc[i - 1]``, or pass ``subset=i`` to a learner.
    R
        The number of replicates.
    sim
        "ordinary", or "parametric", in which the statistic takes only what ``ran_gen`` made.
    stype
        Whether a resample comes as indices ("i"), frequencies ("f") or weights ("w").
    strata
        Each row's stratum. Rows are resampled within these.
    L, m, weights
        Of R's other schemes, which are not built.
    ran_gen, mle
        For "parametric": ``ran_gen(data, mle)`` gives new data.
    simple
        Whether to draw each resample only when it is needed. That gives other resamples.
    parallel, ncpus, cl
        Without effect: the replicates are worked out in turn.
    **arguments
        Passed on to the statistic.

    Returns
    -------
    Boot
    """
    count, simple = whole_number(R, "R", minimum=1), flag(simple, "simple")
    sim, stype = match_option(sim, _SCHEMES, "sim"), match_option(stype, "ifw", "stype")
    match_option(parallel, ("no", "multicore", "snow"), "parallel")
    if sim not in _SCHEMES[:2] or L is not None or weights is not None or np.any(m):
        raise NotImplementedError(
            "only sim='ordinary' and 'parametric' are built, without 'L', 'm' and 'weights'"
        )
    if not callable(statistic) or not (ran_gen is None or callable(ran_gen)):
        raise ArgumentError("'statistic' and 'ran_gen' must be functions")
    if simple and (sim != "ordinary" or stype != "i"):
        warn("'simple=TRUE' is only valid for 'sim=\"ordinary\", stype=\"i\", n=0', so ignored")
        simple = False
    groups, seed = _strata_of(data, strata), get_random_seed()
    if sim == "parametric":
        t0 = values_of(statistic, data, **arguments)
        made = (data if ran_gen is None else ran_gen(own_copy(data), mle) for _ in range(count))
        replicates = (values_of(statistic, each, **arguments) for each in made)
    else:
        if stype == "w" and np.ptp(stratum_sizes(groups)):
            warn(
                "as in R, a resample's weights are divided by the sizes of the wrong strata; "
                "normalise them in the statistic, or use stype='f'",
                RDefectWarning,
            )
        given: Iterable[Any] = (draw_rows(groups, 1)[0] + 1 for _ in range(count))
        if not simple:  # all are drawn before the statistic can draw
            given = resamples(groups, draw_rows(groups, count), stype)
        t0 = _of_original(statistic, data, groups, stype, arguments)
        replicates = (values_of(statistic, data, each, **arguments) for each in given)
    t = _table(replicates, count, len(t0))
    fit = Boot(t0, t, seed, sim, stype, groups, strata is not None, simple)
    fit.data, fit.statistic = data, statistic
    return fit


def _strata_of(data: Any, strata: Any) -> Ints:
    if not hasattr(data, "__len__") or isinstance(data, str):
        raise DataError("'data' must be a vector, a matrix or a table")
    n = len(as_table(data) if is_table(data) else data)
    if n == 0:
        raise DataError("no data in call to 'boot'")
    if strata is None:
        return np.zeros(n, np.int64)
    codes = as_factor(strata, "strata").drop_unused().codes
    if len(codes) != n or codes.min() < 0:
        raise DataError(f"'strata' must have a value, and no NA, for each of the {n} rows")
    return codes.astype(np.int64)


def _of_original(
    statistic: Callable[..., Any], data: Any, strata: Ints, stype: str, arguments: dict[str, Any]
) -> Floats:
    try:
        return values_of(statistic, data, original(strata, stype), **arguments)
    except LookupError as error:
        if stype == "i":
            error.add_note("boot's indices count from 1, as in R: take data.iloc[i - 1]")
        raise


def _table(replicates: Iterable[Floats], count: int, width: int) -> Floats:
    check_size("the replicates", count, width)
    table = np.empty((count, width))
    for number, values in enumerate(replicates):
        if width % len(values):
            raise DataError(
                f"'statistic' gave {width} values for the data, "
                f"but {len(values)} for replicate {number + 1}"
            )
        if len(values) != width and not np.isnan(values).all():
            warn(f"as in R, too few values of 'statistic' are recycled to {width}", RDefectWarning)
        table[number] = np.resize(values, width)
    return table
