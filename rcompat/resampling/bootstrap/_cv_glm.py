"""R's ``cv.glm``."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base._arguments import number
from ...base._call import Model, r_function
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import get_random_seed
from ...base._sample import sample_positions
from ...base._storage import result
from ...base._sums import r_mean
from ...base._table import as_table
from ...base._types import Floats
from ...base.text import print_vector
from ...linear._update import update


@result
class GlmCrossValidation(Model):
    """What R's ``cv.glm`` gives.

    ``delta`` holds the estimate of the cost, and the same adjusted for the smaller training sets.
    ``K`` is the number of groups, and ``seed`` the stream's state before they were drawn.
    """

    K: int
    delta: Floats
    seed: NDArray[np.int32]

    def __str__(self) -> str:
        return f"$call\n{self.call}\n\n$K\n{print_vector([self.K])}\n$delta\n" + print_vector(
            self.delta
        )


def _mean_square(y: Floats, yhat: Floats) -> float:
    return r_mean((y - yhat) ** 2)


@r_function("boot::cv.glm")
def cv_glm(
    data: Any,
    glmfit: Model,
    cost: Callable[[Floats, Floats], float] | None = None,
    K: int | None = None,
) -> GlmCrossValidation:
    """The cross-validated cost of a glm's predictions: R's ``boot::cv.glm``.

    Parameters
    ----------
    data
        The rows that ``glmfit`` was fitted to, none of which it may have left out.
    glmfit
        What `glm` gave. Its call is made again without each group.
    cost
        Takes arrays of the responses and of their predictions, and gives one number. By default,
        the mean squared difference.
    K
        The number of groups; by default each row is one. As in R, it is moved to the nearest
        number that gives groups of nearly one size.

    Returns
    -------
    GlmCrossValidation
    """
    fit: Any = glmfit
    if not hasattr(fit, "family") or getattr(fit, "y", None) is None:
        raise ArgumentError("'glmfit' must be a glm that has its response 'y'")
    if cost is not None and not callable(cost):
        raise ArgumentError("'cost' must be a function of the responses and their predictions")
    table, y, seed = as_table(data), np.array(fit.y, np.float64), get_random_seed()
    n = len(table)
    if len(y) != n:
        raise DataError(
            f"'data' has {n} rows, but the fit used {len(y)}; drop incomplete rows beforehand"
        )
    count = _group_count(n if K is None else number(K, "K"), n)
    groups = sample_positions(count * -(-n // count), n) % count
    sizes = np.bincount(groups)
    if not sizes.all():
        warn("as in R, a group drew no row, so 'delta' is NA; try another K", RDefectWarning)
        return GlmCrossValidation(count, np.full(2, np.nan), seed)

    def cost_of(observed: Floats, predicted: Any) -> float:
        value = (cost or _mean_square)(observed.copy(), np.array(predicted, np.float64))
        return np.nan if np.ndim(value) == 0 and value != value else _one_number(value)

    estimate, adjustment = 0.0, cost_of(y, fit.fitted_values)
    for group, size in enumerate(sizes):
        held_out = np.flatnonzero(groups == group)
        refit = update(fit, data=table.take(np.flatnonzero(groups != group)))
        predicted = refit.predict(table.take(held_out), type="response")
        estimate += size / n * cost_of(y[held_out], predicted)
        adjustment -= size / n * cost_of(y, refit.predict(table, type="response"))
    return GlmCrossValidation(count, np.array([estimate, estimate + adjustment]), seed)


def _one_number(value: Any) -> float:
    return number(value, "the result of cost", finite=False)


def _group_count(wanted: float, n: int) -> int:
    if not 1 < wanted <= n:
        raise ArgumentError(f"'K' outside allowable range: it must be from 2 to {n}")
    even = np.rint(n / np.arange(1, n // 2 + 1))
    count = int(even[np.argmin(np.abs(even - round(wanted)))])
    if count != wanted:
        warn(f"'K' has been set to {count:f}")
    return count
