"""What each row does to a fit (Belsley, Kuh and Welsch 1980; for a glm, Williams 1987)."""

from typing import NamedTuple

import numpy as np

from ..base._sums import r_sum
from ..base._types import Bools, Floats
from ..base.text import as_nan

#: A leverage this near to 1 is that of a row with a coefficient of its own.
_FULL_LEVERAGE = 1 - 1e-12


class Influence(NamedTuple):
    """For the rows that have weight, which ``used`` marks.

    ``residuals`` are the deviance's, and ``sigma`` is their scale in a fit without the row.
    """

    used: Bools
    hat: Floats
    residuals: Floats
    pearson: Floats
    sigma: Floats
    rank: int
    dispersion: float

    @np.errstate(invalid="ignore", divide="ignore")
    def standardised(self, residuals: Floats) -> Floats:
        return without_infinities(residuals / np.sqrt(self.dispersion * (1 - self.hat)))

    @np.errstate(invalid="ignore", divide="ignore")
    def cooks_distances(self) -> Floats:
        squares = np.square(self.pearson / (1 - self.hat))
        return without_infinities(squares * self.hat / (self.dispersion * self.rank))


@np.errstate(invalid="ignore", divide="ignore")
def influence(
    used: Bools, hat: Floats, residuals: Floats, pearson: Floats, rank: int, dispersion: float
) -> Influence:
    hat, residuals = np.where(hat > _FULL_LEVERAGE, 1.0, hat)[used], residuals[used]
    squares = np.square(residuals)
    others = r_sum(squares) - np.where(hat < 1, squares / (1 - hat), 0.0)
    variances = others / (len(hat) - rank - 1)
    if rank == 0:  # R takes the whole fit's
        variances = np.full(len(hat), r_sum(squares) / len(hat))
    return Influence(used, hat, residuals, pearson[used], np.sqrt(variances), rank, dispersion)


def without_infinities(values: Floats) -> Floats:
    return as_nan(np.where(np.isinf(values), np.nan, values))
