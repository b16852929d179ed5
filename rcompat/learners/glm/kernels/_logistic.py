"""`_pointwise.linearise` on vectors, for the commonest case: unweighted logistic regression."""

from ....base._types import Floats
from ....jit import libm
from ....jit._compile import kernel
from ....jit._simd import LANES, load, select, splat, store
from ....jit._simd_exp import exp
from ._pointwise import EPSILON, LOGIT_LIMIT

#: Rows whose likelihoods are multiplied before a logarithm is taken. Each lane gets 16 factors of
#: at most 1 / EPSILON, which cannot overflow.
_BATCH = 16 * LANES


@kernel
def linearise_logistic(
    y: Floats, eta: Floats, mu: Floats, residuals: Floats, weights: Floats
) -> float:
    """Fill in the same bits as the general kernel, for at least `LANES` outcomes of 0 or 1.

    Returns the deviance, which is NaN if a linear predictor is.
    """
    n = len(eta)
    total = 0.0
    for batch in range(0, n, _BATCH):
        # The product of the reciprocal likelihoods, less 1: a tiny deviance then keeps its digits.
        excess = splat(0.0)
        for wanted in range(batch, min(batch + _BATCH, n), LANES):
            row = min(wanted, n - LANES)  # the last vector overlaps the one before
            predictor, outcome = load(eta, row), load(y, row)
            is_extreme = abs(predictor) > LOGIT_LIMIT
            limit = select(predictor < 0.0, EPSILON, 1.0 / EPSILON)
            odds = select(is_extreme, limit, exp(select(is_extreme, 0.0, predictor)))
            mean = odds / (1.0 + odds)
            slope = select(is_extreme, EPSILON, odds / ((1.0 + odds) * (1.0 + odds)))
            store(mu, row, mean)
            store(residuals, row, (outcome - mean) / slope)
            store(weights, row, slope * slope / (mean * (1.0 - mean)))
            surprise = 1.0 / select(outcome > 0.0, mean, 1.0 - mean) - 1.0
            if row == wanted:
                excess += surprise + excess * surprise
            else:
                for lane in range(wanted - row, LANES):
                    total += libm.log1p(surprise[lane])
        batch_total = 0.0
        for lane in range(LANES):
            batch_total += libm.log1p(excess[lane])
        total += batch_total
    return 2.0 * total
