"""R's ``rpart`` and ``xpred.rpart``: arguments and checks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import check_finite, flag, match_option, numeric_vector, vector_by_name
from ...base._call import check_keywords, r_function
from ...base._columns import Factor, is_na
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._table import as_table
from ...base._types import Floats
from ...base.text import as_nan, format_numbers
from ...formula import Block, Frame, NaAction, build_frame, handle_missing
from ._control import SETTINGS, RpartControl, as_control, checked_xval, rpart_control
from ._grower import Grower, Ranking, ties_matter
from ._methods import rate_parms, target_of
from ._model import Rpart, as_rpart
from ._predictors import training_predictors
from ._survival import cumulative_hazard
from ._training import draw_folds, train

_METHODS = ("anova", "poisson", "class", "exp")
_KEYWORDS = SETTINGS.union(
    ("formula", "data", "weights", "subset", "na_action", "method", "model", "x", "y"),
    ("parms", "control", "cost"),
)


@r_function("rpart::rpart")
def rpart(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: NaAction | None = "na.rpart",
    method: str | None = None,
    model: bool = False,
    x: bool = False,
    y: bool = True,
    parms: Mapping[str, Any] | None = None,
    control: RpartControl | Mapping[str, Any] | None = None,
    cost: Any = None,
    **settings: Any,
) -> Rpart:
    """R's ``rpart::rpart``: a classification, regression, rate or survival tree.

    Parameters
    ----------
    formula, data
        The model, without interactions, and its table.
    weights, subset
        The rows' weights, and the rows to use: arrays, or R expressions as text.
    na_action
        By default, rows go only if they lack the response or every predictor.
    method
        "class", "anova", "poisson" or "exp"; by default the response decides.
    model, x, y
        Keep the model frame, the coded predictors, or the response.
    parms
        ``prior``, ``loss`` and ``split`` for classes, and ``shrink`` and ``method`` for rates. A
        prior or loss with labels is matched by them.
    control, **settings
        The settings of `rpart_control`, together or one by one.
    cost
        For each predictor, in order or by name, a divisor of its splits' gains.

    Returns
    -------
    Rpart
    """
    check_keywords("rpart", settings, _KEYWORDS)
    if isinstance(method, Mapping) or isinstance(model, pd.DataFrame):
        raise NotImplementedError("user-written methods and ready-made model frames are not built")
    asked_for = {"model": model, "x": x, "y": y}
    kept = tuple(name for name, wanted in asked_for.items() if flag(wanted, name))
    if control is not None and settings:
        warn(
            f"as in R, {', '.join(settings)} is ignored beside 'control'; put it into 'control'",
            RDefectWarning,
        )
    control = rpart_control(**settings) if control is None else as_control(control)

    frame = build_frame(
        formula, data, subset=subset, weights=weights, na_action=na_action or "na.rpart"
    )
    predictors, values = training_predictors(frame)
    method = _default_method(frame) if method is None else match_option(method, _METHODS, "method")
    if method == "anova":
        if parms is not None:
            warn("method 'anova' has no 'parms'; they are ignored")
        parms = None
        warn_of_empty_buckets(control)
    elif method != "class":
        parms = rate_parms(parms)
    if cost is not None:
        cost = vector_by_name(cost, predictors.names, "cost")
        if (cost <= 0).any():
            raise ArgumentError("'cost' must be positive")

    response, weight = _response(frame, method), _weights(frame)
    fit = train(method, predictors, values, response, weight, frame.rows, control, parms, cost)
    fit._kept, fit._cost = kept, cost
    fit._model = frame.to_pandas() if model else None
    if method == "class" and fit._cptable.shape[1] > 3:
        _warn_of_transposed_loss(fit._parms.loss)
    return fit


@r_function("rpart::xpred.rpart")
def xpred_rpart(
    fit: Rpart, xval: Any = 10, cp: Any = None, return_all: bool = False
) -> pd.DataFrame | Floats:
    """R's ``xpred.rpart``: cross-validated predictions, with a column for each ``cp``.

    Parameters
    ----------
    fit
        A tree that still has its data.
    xval
        A number of folds, or each row's fold from 1.
    cp
        The complexities; by default those between the steps of the ``cptable``.
    return_all
        For classes or rates, give an array by row, cp and response: the prediction, followed by the
        class weights and the node's prior mass, or by the events.

    Returns
    -------
    DataFrame or ndarray
    """
    fit = as_rpart(fit)
    if fit._x is None or fit._y is None or fit._weight is None:
        raise DataError("this stored tree lacks its data; fit it with x=True and y=True")
    if fit._cost is not None and (fit._cost != fit._cost[0]).any():
        warn("as in R, xpred_rpart ignores 'cost'; the fit's cptable heeds it", RDefectWarning)
    if cp is None:
        steps = fit._cptable[:, 0]
        with np.errstate(invalid="ignore"):
            cp = np.append((1 + steps[0]) / 2, np.sqrt(steps[1:] * steps[:-1]))
    else:
        cp = numeric_vector(cp, "cp")
    width = fit.numresp if flag(return_all, "return_all") else 1
    folds = draw_folds(checked_xval(xval), fit._rows)
    if folds[1] < 2:
        raise ArgumentError("'xval' must make at least two folds")

    target = target_of(fit._y, fit._weight, fit._parms)
    ranking = Ranking(fit._predictors, fit._x)
    order = ranking.order(np.arange(len(fit._weight)), ties_matter(target))
    grower = Grower(ranking, as_control(fit.control), len(target.loss))
    with np.errstate(invalid="ignore", divide="ignore"):
        values = grower.cross_predict(target, order, folds, fit._tree.nodes["risk"][0], cp, width)
    if width > 1:
        return values
    return fit._rows.table(values[:, :, 0], format_numbers(as_nan(cp)), pad=False)


@r_function("rpart::na.rpart")
def na_rpart(x: pd.DataFrame) -> pd.DataFrame:
    """R's ``na.rpart``: drops the rows that are missing throughout.

    As a fit's ``na_action`` it also drops those without a response.

    Parameters
    ----------
    x
        A table.

    Returns
    -------
    DataFrame
    """
    table = as_table(x, "x")
    dropped = handle_missing({name: table.column(name) for name in table.names}, "na.rpart", None)[
        1
    ]
    frame = x if isinstance(x, pd.DataFrame) else table.to_frame()
    return frame.copy() if dropped is None else frame[~dropped]


def warn_of_empty_buckets(control: RpartControl) -> None:
    if control.minbucket == 0:
        warn(
            "as in R, minbucket=0 (the default for minsplit=1) stops a regression tree at or "
            "near its root; give minbucket=1",
            RDefectWarning,
        )


def _warn_of_transposed_loss(loss: Floats) -> None:
    if (loss != loss.T).any():
        warn(
            "as in R, the cptable's xerror uses the transpose of 'loss'; "
            "score xpred_rpart(fit) to cross-validate the loss as given",
            RDefectWarning,
        )


def _default_method(frame: Frame) -> str:
    response = frame.response
    if isinstance(response, Block):
        return "exp" if response.is_survival else "poisson"
    return (
        "class" if isinstance(response, Factor) and response.levels.kind != "logical" else "anova"
    )


def _weights(frame: Frame) -> Floats:
    if frame.weights is None:
        return np.ones(len(frame))
    weights = numeric_vector(frame.weights, "weights", minimum=0)
    if not weights.any():
        raise ArgumentError("'weights' are all zero")
    return weights


def _response(frame: Frame, method: str) -> Factor | Floats:
    """Classes, numbers less their offset, or a column of times and a column of events."""
    response, name, offset = frame.response, frame.terms.names[0], frame.offset
    if isinstance(response, Block) and method in ("class", "anova"):
        raise DataError(f"method '{method}' needs a vector as its response, not {name}")
    if method == "class":
        if offset is not None:
            raise ArgumentError("no offset is allowed in a classification tree")
        classes = frame.response_factor()
        if is_na(classes).any():
            raise DataError(f"'{name}' has missing values")
        return classes
    if isinstance(response, Block):
        values = response.values.copy()
    else:
        values = response.numeric() if isinstance(response, Factor) else np.array(response)
    check_finite(values, name)
    if offset is not None:
        check_finite(offset, "offset")
    if method == "anova":
        return values if offset is None else values - offset
    if method == "exp" and not (isinstance(response, Block) and response.is_survival):
        raise DataError(f"method 'exp' needs a response made by Surv(), not {name}")
    return _times_and_events(values, offset, method)


def _times_and_events(values: Floats, offset: Floats | None, method: str) -> Floats:
    if values.ndim == 1:
        values = np.column_stack([np.ones(len(values)), values])
    if values.shape[1] != 2:
        raise DataError("the response must be counts, cbind(time, events) or Surv(time, status)")
    if (values[:, 0] <= 0).any():
        raise DataError("observation times must be above 0")
    if (values[:, 1] < 0).any():
        raise DataError("numbers of events must not be negative")
    if method == "exp":
        values[:, 0] = cumulative_hazard(values[:, 0], values[:, 1])
    if offset is not None:
        with np.errstate(over="ignore"):
            values[:, 0] *= _maths.exp(offset)
        if not (np.isfinite(values[:, 0]) & (values[:, 0] > 0)).all():
            raise DataError("the offset makes an observation time 0 or infinite")
    return values
