"""e1071's ``svm``: arguments, checks, and the order of its fits and draws."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import r_function
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError, FitError, warn
from ...base._types import Floats, Ints
from ...formula import NaAction
from . import _validation
from ._fitted import FittedRows
from ._inputs import Columns, Inputs, named_weights, read_inputs, scaled_points, scaled_response
from ._machine import (
    C_CLASSES,
    EPS_REGRESSION,
    NU_CLASSES,
    NU_REGRESSION,
    ONE_CLASS,
    Recipe,
    Training,
    in_order_met,
    train_classes,
    train_function,
)
from ._model import EMPTY_MODEL, SvmModel
from ._text import KERNELS, TYPES
from .kernels._similarity import Points, Similarity
from .kernels._solver import Effort


@r_function("e1071::svm")
def svm(
    x: Any = None,
    y: Any = None,
    scale: Any = True,
    type: str | None = None,
    kernel: str = "radial",
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 0,
    cost: float = 1,
    nu: float = 0.5,
    class_weights: Mapping[Any, float] | pd.Series | str | None = None,
    cachesize: float = 40,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
    shrinking: bool = True,
    cross: int = 0,
    probability: bool = False,
    fitted: bool = True,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction = "na.omit",
) -> SvmModel:
    """e1071's ``svm``: a support vector machine for classes, regression or novelty detection.

    Parameters
    ----------
    x, y
        A numeric matrix, which may be a SciPy sparse one, and its response; or a formula
        and its data.
    scale
        Whether to standardise the columns: one flag, or one for each column (with a
        formula, for each term).
    type
        "C-classification", "nu-classification", "one-classification", "eps-regression" or
        "nu-regression". By default it follows from the response.
    kernel
        "linear", "polynomial", "radial" or "sigmoid".
    degree, gamma, coef0
        The kernel's parameters. ``gamma`` defaults to one over the number of columns.
    cost, nu, epsilon
        The price of a violated margin, the nu types' bound, and the width of regression's
        tube.
    class_weights
        Factors of ``cost`` by level, or "inverse".
    cachesize
        The kernel cache's bound in megabytes. It never changes the result.
    tolerance, shrinking
        The solver's stopping rule, and whether it sets settled rows aside.
    cross
        The number of folds of a cross-validation, or 0.
    probability
        Whether to fit a probability model, which draws from the stream.
    fitted
        Whether the model has fitted values.
    formula, data, subset, na_action
        The formula method, the rows to use (from 1, a mask or a condition) and what to do
        with incomplete ones.

    Returns
    -------
    SvmModel
    """
    inputs = read_inputs(x, y, formula, data, subset, na_action)
    code = _type_code(type, inputs)
    similarity = Similarity(
        KERNELS.index(match_option(kernel, KERNELS, "kernel")),
        1 / inputs.x.shape[1] if gamma is None else number(gamma, "gamma", minimum=0),
        number(coef0, "coef0"),
        whole_number(degree, "degree", truncate=True),
    )
    effort = Effort(
        number(tolerance, "tolerance", above=0),
        flag(shrinking, "shrinking"),
        number(cachesize, "cachesize"),
    )
    recipe = _recipe(code, similarity, effort, cost, nu, epsilon)
    folds = whole_number(cross, "cross", maximum=len(inputs.rows), truncate=True)
    if folds == 1:
        raise ArgumentError("'cross' must be 0 or at least 2: one fold leaves no row to train on")
    probability, fitted = flag(probability, "probability"), flag(fitted, "fitted")
    points, columns = scaled_points(inputs, scale, "scale")

    if code < ONE_CLASS:
        response = inputs.classes()
        training, fields = _classify(points, response, recipe, class_weights, probability, folds)
    elif code == ONE_CLASS:
        training, fields = _enclose(points, recipe, class_weights, probability, folds)
    else:
        if class_weights is not None:
            warn("'class_weights' are ignored in regression; to classify, make 'y' a factor")
        training, fields = _regress(points, inputs.numbers(), columns, recipe, probability, folds)

    _, starts, coefs, rho = training.machine.expansion
    if not (np.isfinite(coefs).all() and np.isfinite(rho).all()):
        raise FitError("the machine has no finite solution; try another 'nu' or kernel")
    if fitted and not len(coefs):
        raise FitError(EMPTY_MODEL)
    # By `x, y`, R also gives fitted values for the rows that lack only the response.
    if fitted and inputs.design is None and y is not None and inputs.rows.n_dropped:
        unlabelled = read_inputs(x, None, None, None, subset, na_action)
        points, rows = columns.apply(unlabelled.x), unlabelled.rows
    else:
        rows = inputs.rows
    return SvmModel(
        type=code,
        kernel=similarity.kind,
        cost=recipe.cost,
        degree=degree,
        gamma=similarity.gamma,
        coef0=similarity.coef0,
        nu=recipe.nu,
        epsilon=recipe.epsilon,
        nSV=starts[1:] - starts[:-1] if code < ONE_CLASS else np.zeros(2, np.int64),
        index=training.rows + 1,
        rho=rho,
        coefs=coefs if len(coefs) else None,
        compprob=probability,
        _vectors=training.machine.vectors,
        _columns=columns,
        _rows=inputs.rows,
        _fitted=FittedRows(rows, points) if fitted else None,
        _response=inputs.response if isinstance(inputs.response, np.ndarray) else None,
        **fields,
    )


def _type_code(name: str | None, inputs: Inputs) -> int:
    if name is not None:
        return TYPES.index(match_option(name, TYPES, "type"))
    if inputs.response is None:
        return ONE_CLASS
    return C_CLASSES if inputs.has_factor_response() else EPS_REGRESSION


def _recipe(
    code: int, similarity: Similarity, effort: Effort, cost: Any, nu: Any, epsilon: Any
) -> Recipe:
    """Each parameter's range is checked only for the types that use it."""
    uses_cost = code not in (NU_CLASSES, ONE_CLASS)
    uses_nu = code in (NU_CLASSES, ONE_CLASS, NU_REGRESSION)
    return Recipe(
        code,
        similarity,
        effort,
        number(cost, "cost", above=0 if uses_cost else None),
        number(nu, "nu", above=0, maximum=1) if uses_nu else number(nu, "nu"),
        number(epsilon, "epsilon", minimum=0 if code == EPS_REGRESSION else -np.inf),
    )


def _classify(
    x: Points, response: Factor, recipe: Recipe, class_weights: Any, probability: bool, folds: int
) -> tuple[Training, dict[str, Any]]:
    codes, classes = response.codes, in_order_met(response.codes)
    if len(classes) < 2:
        raise DataError(f"the response has only one class, {response.levels.labels[classes[0]]}")
    costs = recipe.cost * _level_weights(class_weights, response)
    if recipe.type == NU_CLASSES:
        _check_feasible(recipe.nu, response.counts()[classes])
        costs = np.ones_like(costs)
    fields: dict[str, Any] = {"labels": classes + 1, "_levels": response.levels}
    if probability:
        slopes, intercepts = _validation.sigmoids(x, codes, classes, costs, recipe)
        fields |= {"probA": slopes, "probB": intercepts, "sigma": 0.0}
    training = train_classes(x, codes, classes, costs, recipe)
    if folds:
        fields |= _validation.accuracies(x, codes, costs, recipe, folds, probability)
    return training, fields


def _enclose(
    x: Points, recipe: Recipe, class_weights: Any, probability: bool, folds: int
) -> tuple[Training, dict[str, Any]]:
    if probability or class_weights is not None:
        raise ArgumentError("one-classification has neither 'probability' nor 'class_weights'")
    codes = np.zeros(x.shape[0], np.int32)
    training = train_function(x, np.ones(len(codes)), recipe)
    fields = _validation.accuracies(x, codes, np.ones(1), recipe, folds, False) if folds else {}
    return training, fields


def _regress(
    x: Points, y: Floats, columns: Columns, recipe: Recipe, probability: bool, folds: int
) -> tuple[Training, dict[str, Any]]:
    y, scaling = scaled_response(y, columns)
    fields: dict[str, Any] = {"y_scale": scaling}
    if probability:
        if len(y) < 2:
            raise DataError("'probability' needs at least two rows")
        sigma = _validation.laplace_scale(x, y, recipe)
        fields |= {"probA": np.zeros(1), "probB": np.zeros(1), "sigma": sigma}
    training = train_function(x, y, recipe)
    if folds:
        unit = 1.0 if scaling is None else scaling.scaled_scale
        fields |= _validation.squared_errors(x, y, recipe, folds, probability, unit)
    return training, fields


def _level_weights(class_weights: Any, response: Factor) -> Floats:
    weights = np.ones(len(response.levels))
    if isinstance(class_weights, str):
        match_option(class_weights, ["inverse"], "class_weights")
        if not response.counts().all():
            raise DataError("'inverse' class weights need rows for every level of the response")
        return weights / response.counts()
    if class_weights is not None:
        codes, given = named_weights(class_weights, response.levels)
        weights[codes] = given
    return weights


def _check_feasible(nu: float, counts: Ints) -> None:
    smallest, largest = counts.min(), counts.max()
    if nu * (smallest + largest) / 2 > smallest:
        limit = 2 * smallest / (smallest + largest)
        raise ArgumentError(f"specified nu is infeasible: these classes allow up to {limit:.4g}")
