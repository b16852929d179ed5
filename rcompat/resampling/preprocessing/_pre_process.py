"""caret's ``preProcess``."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...base._arguments import flag, match_option, number, numeric_vector, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, DataError
from ...base._vectors import mean
from ._columns import read_columns
from ._estimation import Estimation
from ._imputation import SUMMARIES
from ._plan import plan_for
from ._transformation import PreProcess


@r_function("caret::preProcess")
def preProcess(
    x: Any,
    method: str | Sequence[str] | Mapping[str, Sequence[str]] = ("center", "scale"),
    thresh: float = 0.95,
    pcaComp: int | None = None,
    na_remove: bool = True,
    k: int = 5,
    knnSummary: Callable[..., float] | str = mean,
    outcome: ArrayLike | None = None,
    fudge: float = 0.2,
    numUnique: int = 3,
    verbose: bool = False,
    freqCut: float = 95 / 5,
    uniqueCut: float = 10,
    cutoff: float = 0.9,
    rangeBounds: Sequence[float] = (0, 1),
) -> PreProcess:
    """caret's ``preProcess``: learn filters and transformations, for `predict` to apply.

    Parameters
    ----------
    x : DataFrame
        The training rows. Columns that are not numeric are ignored.
    method
        Any of "zv", "nzv", "corr", "invHyperbolicSine", "BoxCox", "YeoJohnson", "center", "scale",
        "range", "knnImpute", "medianImpute", "pca" and "spatialSign", which always run in this
        order. A dict gives each its columns, and may also have "ignore", "keep" and "remove".
    thresh, pcaComp
        The share of the variance that the principal components keep, or else their number.
    na_remove
        Whether missing values are left out of the estimates.
    k, knnSummary
        The number of neighbours that fill a gap, and how: "mean", "median", or a function of their
        values.
    outcome
        Has no effect on these methods.
    fudge
        A Box-Cox power this near to 0 or 1 counts as that number.
    numUnique
        The least number of distinct values for a power transformation.
    verbose
        Whether to print each step.
    freqCut, uniqueCut, cutoff
        The limits of `nearZeroVar` and of `findCorrelation`.
    rangeBounds
        The ends of the range.

    Returns
    -------
    PreProcess
    """
    share = number(thresh, "thresh", minimum=0, maximum=1)
    count = None if pcaComp is None else whole_number(pcaComp, "pcaComp", minimum=1)
    low, high = numeric_vector(rangeBounds, "rangeBounds", length=2).tolist()
    if low >= high:
        raise ArgumentError("'rangeBounds' interval is empty")
    neighbours, summary = whole_number(k, "k", minimum=1), _summary(knnSummary)
    variety = number(freqCut, "freqCut", finite=False), number(uniqueCut, "uniqueCut", finite=False)
    nearness, distinct = number(fudge, "fudge", minimum=0), number(numUnique, "numUnique")
    columns = read_columns(x, "x")
    if not columns.rows or not columns.names:
        raise DataError("'x' is empty")
    plan = plan_for(method, columns.names, list(columns.numbers))
    with np.errstate(all="ignore"):
        steps = Estimation(columns, plan, flag(na_remove, "na_remove"), flag(verbose, "verbose"))
        steps.filter(variety, number(cutoff, "cutoff"))
        constants = {
            **steps.powers(nearness, distinct),
            "mean": steps.centres(),
            "std": steps.divisors(),
            "ranges": steps.ranges((low, high)),
            "median": steps.medians(),
            **steps.from_complete_rows(share, count),
        }
    return PreProcess(
        method=steps.plan,
        thresh=share,
        pcaComp=count,
        k=neighbours,
        knnSummary=summary,
        rangeBounds=(low, high),
        **constants,
    )


def _summary(given: Any) -> Any:
    if given is mean or given is np.mean or given is np.median:
        return given.__name__
    return given if callable(given) else match_option(given, SUMMARIES, "knnSummary")
