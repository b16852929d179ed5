"""Estimates of prediction error, as in the package ipred (Peters, Hothorn and Lausen 2002)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

import pandas as pd

from ..base._arguments import match_option
from ..base._call import r_function
from ..base._columns import Factor
from ..base._errors import ArgumentError, DataError
from ..base._table import as_table
from ..declarations import Predictor
from ..formula import Block, Frame, build_frame
from ._bootstrap import bootstrap_classes, bootstrap_numbers, corrected_632plus
from ._common import control, function, may_run_ahead, take, with_rows
from ._cross_validation import cross_validate_classes, cross_validate_numbers
from ._errorest_control import ErrorestControl, control_errorest
from ._estimates import BootstrapEstimates, ErrorEstimate
from ._experiment import Experiment

_ESTIMATORS = ("cv", "boot", "632plus")
_Settings = ErrorestControl | Mapping[str, Any] | None


# fmt: off
@overload
def errorest(formula: str, data: Any, subset: Any = ..., na_action: Any = ...,
             model: Callable[..., Any] | None = ..., predict: Predictor | None = ...,
             estimator: str = ..., est_para: _Settings = ...,
             **arguments: Any) -> ErrorEstimate: ...
@overload
def errorest(formula: str, data: Any, subset: Any = ..., na_action: Any = ...,
             model: Callable[..., Any] | None = ..., predict: Predictor | None = ...,
             estimator: Sequence[str] = ..., est_para: _Settings = ...,
             **arguments: Any) -> ErrorEstimate | BootstrapEstimates: ...
# fmt: on
@r_function("ipred::errorest")
def errorest(
    formula: str,
    data: Any,
    subset: Any = None,
    na_action: Any = "na.omit",
    model: Callable[..., Any] | None = None,
    predict: Callable[[Any, Any], Any] | None = None,
    estimator: str | Sequence[str] = "cv",
    est_para: ErrorestControl | Mapping[str, Any] | None = None,
    **arguments: Any,
) -> ErrorEstimate | BootstrapEstimates:
    """R's ``ipred::errorest``: a learner's misclassification rate or root mean squared error.

    Parameters
    ----------
    formula, data, subset, na_action
        The variables, and the rows to use.
    model
        The learner, called as ``model(formula, data=rows, **arguments)``. It may return a function
        of new data, which then stands in for ``predict``.
    predict
        Takes a fit and new data, and gives classes or numbers; by default the generic.
    estimator
        "cv", "boot", "632plus", or the list of the last two.
    est_para
        A `control_errorest`, or a dict of its arguments.
    **arguments
        For every fit.

    Returns
    -------
    ErrorEstimate or BootstrapEstimates
        The latter for both kinds of bootstrap.
    """
    learner = function(model, "model")
    predictor = None if predict is None else function(predict, "predict")
    estimators = _estimators(estimator)
    settings = control(est_para, ErrorestControl, control_errorest, "est_para")
    frame = build_frame(formula, data, subset=subset, na_action=na_action)
    truth = frame.response
    if truth is None or isinstance(truth, Block):
        raise NotImplementedError("errorest handles factors and numbers, but no survival times")
    if len(frame) == 0:
        raise DataError("no rows are left after 'subset' and 'na_action'")
    experiment = Experiment(
        lambda rows: learner(formula, data=rows, **arguments),
        predictor,
        _variables(frame, data),
        truth,
        may_run_ahead(learner, arguments),
    )

    if not isinstance(truth, Factor):
        if "632plus" in estimators:
            raise ArgumentError("the 632plus estimator needs classes, but the response is numeric")
        estimate = cross_validate_numbers if estimators == {"cv"} else bootstrap_numbers
        return estimate(experiment, truth, settings)
    if estimators == {"cv"}:
        return cross_validate_classes(experiment, truth, settings)
    plain = bootstrap_classes(experiment, truth, settings)
    if estimators == {"boot"}:
        return plain
    corrected = corrected_632plus(plain, experiment, truth)
    return BootstrapEstimates(plain, corrected) if "boot" in estimators else corrected


def _estimators(estimator: Any) -> set[str]:
    """Both kinds of bootstrap go together; of any other list R takes the first."""
    given = estimator if isinstance(estimator, list | tuple) and estimator else [estimator]
    names = [match_option(name, _ESTIMATORS, "estimator") for name in given]
    return set(names) if set(names) == {"boot", "632plus"} else {names[0]}


def _variables(frame: Frame, data: Any) -> pd.DataFrame:
    """What the learner is given: as in R the model frame, if the formula can be evaluated in it.

    Otherwise, and for a formula without predictors, it gets every column of the frame's rows.
    """
    if frame.terms.labels and all(name in as_table(data) for name in frame.terms.names):
        return frame.to_pandas()
    return pd.DataFrame(take(with_rows(data, "data"), frame.rows.kept))
