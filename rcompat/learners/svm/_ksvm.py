"""kernlab's ``ksvm``. Its solver takes the same steps as e1071's, but poses pairs differently."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import r_function
from ...base._collation import sorted_labels
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError, FitError, RDefectWarning, warn
from ...base._sample import sample_positions
from ...base._sums import r_sum, r_var
from ...base._threads import side_by_side
from ...base._types import Floats, Ints
from ...base.text import cat
from ...formula import NaAction
from ._calibration import MOST_STEPS, kernlab_totals, sigmoid_path
from ._fitted import FittedRows
from ._inputs import (
    SvmScaling,
    named_weights,
    read_inputs,
    scaled_points,
    scaled_response,
    unscaled,
)
from ._kernlab import kernel_function
from ._ksvm_model import KsvmModel, KsvmParameters, votes_of
from ._machine import (
    C_CLASSES,
    EPS_REGRESSION,
    Recipe,
    Training,
    members_of,
    train_classes,
    train_function,
    training_nanoseconds,
)
from .kernels._similarity import is_sparse
from .kernels._solver import Effort

_TYPES = {"C-svc": C_CLASSES, "eps-svr": EPS_REGRESSION}
_NOT_BUILT = ("nu-svc", "kbb-svc", "spoc-svc", "C-bsvc", "one-svc", "eps-bsvr", "nu-svr")
_PROBABILITY_FOLDS = 3
_OUTLIER_DEVIATIONS = 5


@r_function("kernlab::ksvm")
def ksvm(
    x: Any = None,
    y: Any = None,
    scaled: Any = True,
    type: str | None = None,
    kernel: Any = "rbfdot",
    kpar: Mapping[str, float] | str = "automatic",
    C: float = 1,
    nu: float = 0.2,
    epsilon: float = 0.1,
    prob_model: bool = False,
    class_weights: Mapping[Any, float] | pd.Series | None = None,
    cross: int = 0,
    fit: bool = True,
    cache: float = 40,
    tol: float = 0.001,
    shrinking: bool = True,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction = "na.omit",
) -> KsvmModel:
    """kernlab's ``ksvm``, for the types C-svc and eps-svr.

    Parameters
    ----------
    x, y
        A numeric matrix and its response, or a formula and its data.
    scaled
        Whether to standardise the columns: one flag, or one for each.
    type
        "C-svc" or "eps-svr". By default it follows from the response.
    kernel
        "rbfdot", "polydot" or "vanilladot", or what the function of that name returns.
    kpar
        The kernel's parameters. By default ``sigma`` comes from `sigest`, and so from the
        seed.
    C, epsilon
        The price of a violated margin, and the width of regression's tube.
    nu
        Checked, but not used by these types.
    prob_model
        Whether to fit a probability model, on three random folds.
    class_weights
        A factor of ``C`` for every level, by label.
    cross
        The number of folds of a cross-validation, or 0.
    fit
        Whether the model has fitted values and a training error.
    cache, tol, shrinking
        The solver's cache in megabytes, its stopping rule, and whether it sets settled rows
        aside.
    formula, data, subset, na_action
        The formula method, the rows to use (from 1, a mask or a condition) and what to do
        with incomplete ones.

    Returns
    -------
    KsvmModel
    """
    prob_model = flag(prob_model, "prob_model")
    if isinstance(kernel, str) and kernel == "stringdot":
        raise NotImplementedError("ksvm has no kernels for text")
    if is_sparse(x):
        raise DataError("'x' is sparse; svm takes a sparse matrix, but ksvm does not")
    inputs = read_inputs(x, y, formula, data, subset, na_action)
    if type is None and inputs.response is not None:
        type = "C-svc" if inputs.has_factor_response() else "eps-svr"
    type = match_option(type or "one-svc", [*_TYPES, *_NOT_BUILT], "type")
    if type in _NOT_BUILT:
        raise NotImplementedError(f"ksvm has the types C-svc and eps-svr, but not {type}")
    cost, nu = number(C, "C", above=0), number(nu, "nu", minimum=0, maximum=1)
    epsilon, fit = number(epsilon, "epsilon", minimum=0), flag(fit, "fit")
    effort = Effort(
        number(tol, "tol", above=0), flag(shrinking, "shrinking"), number(cache, "cache")
    )
    folds = whole_number(cross, "cross", maximum=len(inputs.rows))

    points, columns = scaled_points(inputs, scaled, "scaled")
    if type == "C-svc":
        classes, scaling = inputs.classes(), None
        response: Any = classes.codes
        costs, levels = cost * _level_weights(class_weights, classes), classes.levels
    else:
        response, scaling = scaled_response(inputs.numbers(), columns)
        costs, levels = np.empty(0), None
    function = kernel_function(kernel, kpar, points)
    recipe = Recipe(_TYPES[type], function._similarity(), effort, cost, nu, epsilon)
    training = _train(points, response, costs, recipe)
    if folds == 1:
        print("\n cross should be >1 no cross-validation done! \n ")
    unit = 1.0 if scaling is None else scaling.scaled_scale
    error = _validation_error(points, response, costs, recipe, folds, unit) if folds > 1 else -1.0
    calibration: list[Any] = [None]
    if prob_model and levels is None:
        calibration = [_laplace_width(points, response, recipe, scaling)]
    elif prob_model:
        if class_weights is not None:
            _note_weighted_sigmoids(classes)
        calibration = _sigmoids(points, response, costs, recipe)

    _, starts, coefs, rho = training.machine.expansion
    numbered = levels is not None and not inputs.has_factor_response()
    return KsvmModel(
        type=type,
        kernelf=function,
        param=KsvmParameters(cost, epsilon if levels is None else None),
        b=rho,
        obj=training.objectives,
        cross=error,
        _vectors=training.machine.vectors,
        _vector_rows=training.rows,
        _starts=starts,
        _coefs=coefs,
        _columns=columns,
        _rows=inputs.rows,
        _response=response,
        _levels=levels,
        _numbered_classes=numbered,
        _y_scale=scaling,
        _fitted=FittedRows(inputs.rows, points) if fit else None,
        prob_model=calibration,
    )


def _level_weights(class_weights: Any, response: Factor) -> Floats:
    if class_weights is None:
        return np.ones(len(response.levels))
    codes, given = named_weights(class_weights, response.levels)
    if len(codes) < len(response.levels) or not response.counts().all():
        raise ArgumentError("'class_weights' must name every level, and every level needs rows")
    # R looks the weights up through the names' order instead of its inverse.
    weights = np.array(given)[codes]
    if (weights[codes] != given).any():
        warn(
            "as in R, these 'class_weights' go to the wrong classes; list them in level order",
            RDefectWarning,
        )
    return weights


def _train(x: Floats, response: Any, costs: Floats, recipe: Recipe) -> Training:
    if recipe.type == EPS_REGRESSION:
        training = train_function(x, response, recipe)
    else:
        classes = np.bincount(response).nonzero()[0]
        if len(classes) < 2:
            raise DataError("the rows to train on have only one class")
        training = train_classes(x, response, classes, costs, recipe, earlier_sign=-1)
    if not len(training.rows):
        raise FitError("no support vectors were found; try other parameters")
    return training


def _hold_out(
    x: Floats, response: Any, costs: Floats, recipe: Recipe, rows: Ints, folds: int
) -> list[tuple[Ints, Ints, Floats]]:
    """Deal out the rows. For each fold: those kept, those held out, and their decision values."""
    # R does not pass `shrinking` on to these fits.
    recipe = recipe._replace(effort=recipe.effort._replace(shrinking=True))
    parts = [rows[fold::folds] for fold in range(folds)]

    def hold_out(fold: int) -> tuple[Ints, Ints, Floats]:
        kept = np.concatenate(parts[:fold] + parts[fold + 1 :])
        machine = _train(x[kept], response[kept], costs, recipe).machine
        return kept, parts[fold], machine.decide(x[parts[fold]])

    return side_by_side(hold_out, range(folds), folds * training_nanoseconds(x, len(rows)))


def _held_out_decisions(
    x: Floats, response: Any, costs: Floats, recipe: Recipe, rows: Ints
) -> tuple[Ints, Floats]:
    """The rows of a probability model, fold by fold, and their decision values."""
    if len(rows) < 2 * _PROBABILITY_FOLDS and x.shape[1] > 1:  # R cannot predict a lone row
        raise DataError(
            "'prob_model' needs at least six rows, and as many for each pair of classes"
        )
    _, held_out, decisions = zip(*_hold_out(x, response, costs, recipe, rows, _PROBABILITY_FOLDS))
    return np.concatenate(held_out), np.concatenate(decisions).ravel()


def _sigmoids(x: Floats, codes: Ints, costs: Floats, recipe: Recipe) -> list[dict[str, float]]:
    """Each pair's sigmoid for its later class. Both classes are shuffled, and dealt out evenly."""
    members, fits = members_of(codes, np.unique(codes)), []
    if min(map(len, members)) < 2:
        raise DataError("'prob_model' needs at least two rows of each class")
    for pair in combinations(members, 2):
        shuffled = np.concatenate([rows[sample_positions(len(rows))] for rows in pair])
        rows, decisions = _held_out_decisions(x, codes, costs, recipe, shuffled)
        path = sigmoid_path(decisions, codes[rows] == codes[pair[1][0]], kernlab_totals)
        if len(path) >= MOST_STEPS - 1:
            last = path[:MOST_STEPS][-1]
            print(cat("maximum number of iterations reached", last.by_A, last.by_B), end="")
        is_stalled = len(path) < MOST_STEPS - 1 and not path[-1].is_flat()
        if is_stalled or any(step.is_left_to_rounding() for step in path[:MOST_STEPS]):
            warn(
                "rounding decides the last steps of the search for the probability model, so R's "
                "may differ in late digits, or stall ('line search fails'); then its ksvm cannot "
                "predict probabilities, and caret's train has NA for the resample"
            )
        fits.append({"A": float(path[-1].A), "B": float(path[-1].B)})
    return fits


def _note_weighted_sigmoids(response: Factor) -> None:
    labels = list(response.levels.labels)
    if len(labels) == 2 and labels != sorted_labels(labels):
        warn(
            "with 'class_weights', R's probability model exchanges two classes whose levels are "
            "not in alphabetical order; this one does not"
        )


def _laplace_width(x: Floats, y: Floats, recipe: Recipe, scaling: SvmScaling | None) -> float:
    warn(
        "as in R, a regression's 'prob_model' is the mean size of its predictions and not of "
        "their errors; svm(probability=True) has the width of the errors as 'sigma'",
        RDefectWarning,
    )
    decisions = _held_out_decisions(x, y, np.empty(0), recipe, sample_positions(len(x)))[1]
    predicted = unscaled(decisions, scaling)
    sizes = np.abs(predicted)
    return r_sum(sizes[~(sizes > _OUTLIER_DEVIATIONS * np.sqrt(r_var(predicted)))]) / len(x)


def _validation_error(
    x: Floats, response: Any, costs: Floats, recipe: Recipe, folds: int, unit: float
) -> float:
    """The mean of the folds' error rates, or the mean squared error in the response's units."""
    shuffled, error = sample_positions(len(x)), 0.0
    for kept, held_out, decisions in _hold_out(x, response, costs, recipe, shuffled, folds):
        if recipe.type == EPS_REGRESSION:
            error += unit * unit * r_sum((decisions[:, 0] - response[held_out]) ** 2) / len(x)
        else:
            classes = np.unique(response[kept])
            predicted = classes[votes_of(decisions, len(classes)).argmax(axis=1)]
            error += (1 - np.mean(predicted == response[held_out])) / folds
    return float(error)
