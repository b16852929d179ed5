"""Second derivatives: a network's Hessian, and a multinomial model's Fisher information."""

import numpy as np

from ...base._arguments import check_size
from ...base._types import Floats
from ...jit._compile import kernel
from ...jit._interrupt import check_interrupt
from ._train import Examples, network_outputs
from .kernels._layout import CENSORED, ENTROPY, LINEAR, LOGISTIC, SOFTMAX, Shape

# Cases are taken in batches whose Jacobian has about this many cells.
_BATCH_CELLS = 1 << 20


def network_hessian(
    shape: Shape, weights: Floats, examples: Examples, decay: float | Floats
) -> Floats:
    """The Hessian of the criterion and the penalty (Ripley 1996, section 5.3)."""
    count = shape.weight_count
    check_size("the Hessian", count, count, item_bytes=24)
    hessian = np.diag(np.full(count, 2.0 * decay))
    batch = max(1, _BATCH_CELLS // (count * shape.outputs))
    with np.errstate(all="ignore"):
        for first in range(0, len(examples.x), batch):
            cases = Examples(*(part[first : first + batch] for part in examples))
            _add_cases(hessian, shape, weights, cases)
    return np.tril(hessian) + np.tril(hessian, -1).T


def _add_cases(hessian: Floats, shape: Shape, weights: Floats, cases: Examples) -> None:
    """With z the outputs' net inputs, add J' (d2 loss / dz2) J and (d loss / dz) (d2 z / dw2)."""
    x, count = cases.x, len(cases.x)
    incoming = weights[: shape.hidden_weights]
    outgoing = weights[shape.hidden_weights :].reshape(shape.outputs, -1)[:, 1 : 1 + shape.hidden]
    # The hidden layer alone is a network of logistic outputs that skip an empty hidden layer.
    layer = Shape(shape.inputs, 0, shape.hidden, True, LOGISTIC)
    hidden = network_outputs(layer, incoming, x) if shape.hidden else np.empty((count, 0))
    hidden_slope = hidden * (1 - hidden)
    inputs = np.column_stack([np.ones(count), x])
    sources = np.column_stack([np.ones(count), hidden, *[x] * shape.skip])

    into_hidden = np.einsum("kj,cj,ci->ckji", outgoing, hidden_slope, inputs)
    into_outputs = np.einsum("kl,cs->ckls", np.eye(shape.outputs), sources)
    jacobian = np.concatenate(
        [
            into_hidden.reshape(count, shape.outputs, shape.hidden_weights),
            into_outputs.reshape(count, shape.outputs, -1),
        ],
        axis=2,
    )
    errors, curvature = _loss_derivatives(shape, network_outputs(shape, weights, x), cases.y)
    errors = errors * cases.weights[:, None]
    bent = (curvature * cases.weights[:, None, None]) @ jacobian
    hessian += jacobian.reshape(-1, len(weights)).T @ bent.reshape(-1, len(weights))

    bends = (errors @ outgoing) * hidden_slope * (1 - 2 * hidden)
    for unit in range(shape.hidden):
        own = slice(unit * (1 + shape.inputs), (unit + 1) * (1 + shape.inputs))
        leaving = slice(shape.hidden_weights + 1 + unit, None, shape.output_fan_in)
        hessian[own, own] += inputs.T @ (inputs * bends[:, [unit]])
        hessian[leaving, own] += (errors * hidden_slope[:, [unit]]).T @ inputs


def _loss_derivatives(shape: Shape, fitted: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Each case's first and second derivatives in the outputs' net inputs."""
    identity = np.eye(shape.outputs)

    def covariance(probabilities: Floats) -> Floats:
        return probabilities[:, :, None] * (identity - probabilities[:, None, :])

    if shape.criterion == SOFTMAX:
        totals = targets.sum(axis=1, keepdims=True)
        return totals * fitted - targets, totals[:, :, None] * covariance(fitted)
    if shape.criterion == CENSORED:
        possible = fitted * (targets == 1)
        possible /= possible.sum(axis=1, keepdims=True)
        return fitted - possible, covariance(fitted) - covariance(possible)
    miss, slope = fitted - targets, fitted * (1 - fitted)
    if shape.criterion == ENTROPY:
        first, second = miss, slope
    elif shape.criterion == LINEAR:
        first, second = 2 * miss, np.full_like(miss, 2.0)
    else:
        first, second = 2 * miss * slope, 2 * slope * (slope + miss * (1 - 2 * fitted))
    return first, second[:, :, None] * identity


def fisher_information(x: Floats, probabilities: Floats, weights: Floats) -> Floats:
    """The information on the coefficients of all classes but the first, class by class."""
    size = x.shape[1] * (probabilities.shape[1] - 1)
    check_size("the Hessian", size, size, item_bytes=24)
    lower = np.zeros((size, size))
    arrays = (np.require(array, np.float64, ["C", "W"]) for array in (x, probabilities, weights))
    _add_score_products(lower, np.empty(size), *arrays)
    return lower + np.tril(lower, -1).T


@kernel
def _add_score_products(
    lower: Floats, score: Floats, x: Floats, probabilities: Floats, weights: Floats
) -> None:
    # Summed case by case, as in R: the inverse can magnify a rounding into the printed digits.
    cases, columns = x.shape
    classes = probabilities.shape[1]
    for case in range(cases):
        for observed in range(classes):
            check_interrupt()
            for other in range(1, classes):
                for column in range(columns):
                    value = x[case, column]
                    expected = value * probabilities[case, other]
                    score[(other - 1) * columns + column] = value * (other == observed) - expected
            chance = weights[case] * probabilities[case, observed]
            for row in range(len(score)):
                leading = score[row]
                for column in range(row + 1):
                    lower[row, column] += chance * (leading * score[column])
