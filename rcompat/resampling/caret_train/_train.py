"""caret's ``train``: its arguments, their checks, and the order of its draws."""

from __future__ import annotations

import inspect
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, formula_method, numeric_vector, whole_number
from ...base._call import check_keywords, r_function
from ...base._columns import Factor, for_pandas, is_na
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import seeded, set_seed
from ...base._sample import sample_positions
from ...base._table import Matrix, as_table
from ...formula import (
    Block,
    NaAction,
    build_frame,
    design_matrix,
    is_syntactic,
    na_action_name,
    names_in,
)
from ._cases import OUTCOME, Cases, Preparation, as_predictors, as_response, names_of, rows_of
from ._control import TrainControl, as_control
from ._grids import default_grid, formatted, given_grid, points_of
from ._resampling import with_rows
from ._result import Train
from ._search import Search
from .methods import Method, Request, method_named

_LARGEST_SEED = 2**31 - 1
_RANGE_MARGIN = 0.05


@r_function("caret::train")
def train(
    x: Any = None,
    y: Any = None,
    method: str = "rf",
    preProcess: str | Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    *,
    weights: ArrayLike | str | None = None,
    metric: str | None = None,
    maximize: bool | None = None,
    trControl: TrainControl | Mapping[str, Any] | None = None,
    tuneGrid: pd.DataFrame | Mapping[str, Any] | None = None,
    tuneLength: int | None = None,
    formula: str | None = None,
    data: Any = None,
    subset: ArrayLike | str | None = None,
    na_action: NaAction | None = "na.fail",
    contrasts: Mapping[str, Any] | None = None,
    **arguments: Any,
) -> Train:
    """caret's ``train``: choose a learner's settings by resampling, and fit it with the best.

    Parameters
    ----------
    x, y
        A table of predictors and the response, or a formula and its data. A formula turns factors
        into dummy columns; a table reaches the learner as it is.
    method
        rf, rpart, rpart2, treebag, gbm, nnet, avNNet, multinom, svmRadial, svmLinear, svmPoly,
        svmLinear2, lda, qda, glm, glmStepAIC, lm, knn or lvq.
    preProcess
        Methods of `preProcess`, which are estimated anew in each resample.
    weights
        Case weights, for the methods that have them and for a ``summaryFunction``.
    metric, maximize
        The measure to choose by (Accuracy, or RMSE for numbers), and whether more is better (it
        is, except for RMSE, MAE and logLoss).
    trControl
        What `trainControl` returns. By default, 25 bootstrap samples.
    tuneGrid, tuneLength
        The points to try, a row for each; or else how many values of each parameter (3).
    formula, data, subset, na_action, contrasts
        For the formula method. Missing values are an error unless ``na_action`` says otherwise.
    **arguments
        For the learner, such as ``ntree=100`` or ``trace=False``.

    Returns
    -------
    Train
    """
    started = time.perf_counter()
    recipe, control = method_named(method), as_control(trControl)
    if by_formula := formula_method(x, y, formula, data):
        _warn_of_idle_imputation(preProcess, na_action)
        cases, kept = _from_formula(*by_formula, weights, subset, na_action, contrasts)
    elif subset is not None or contrasts is not None:
        raise ArgumentError("'subset' and 'contrasts' need a formula")
    else:
        cases, kept = _from_table(x, y, weights, preProcess is not None)
    _check_arguments(recipe, cases, arguments)
    metric = metric or ("Accuracy" if cases.levels else "RMSE")
    control = _suited(control, recipe, cases, metric)
    maximize = None if maximize is None else flag(maximize, "maximize")
    preparation = Preparation(preProcess, control.preProcOptions, control.sampling)
    if tuneLength is None:
        tuneLength = 1 if control.method == "none" else 3
    length = whole_number(tuneLength, "tuneLength", minimum=1, maximum=100_000)
    grid = None if tuneGrid is None else given_grid(recipe, tuneGrid)

    # The rows come from a stream of their own, so equal seeds give equal rows for any method.
    with seeded(sample_positions(_LARGEST_SEED, 1)[0] + 1):
        control = with_rows(control, cases.y)
    if grid is None:
        grid = default_grid(recipe, cases, preparation, length, control.search)
    if control.method == "none" and len(grid) != 1:
        raise ArgumentError("Only one model should be specified in tuneGrid with no resampling")
    request = Request(arguments, control.classProbs)
    found = Search(recipe, cases, preparation, request, control, grid).run(metric, maximize)

    final_started = time.perf_counter()
    control, (best,) = found.control, points_of(found.bestTune)
    if control.verboseIter:
        chosen = ", ".join(f"{name} = {formatted([value], 3)[0]}" for name, value in best.items())
        print(
            f"Fitting {'final model' if len(found.results) == 1 else chosen} on full training set"
        )
    if control.seeds is not None:
        set_seed(control.seeds[-1][0])
    final = cases if control.indexFinal is None else cases.take(control.indexFinal - 1)
    final, transformation = preparation(final)
    model = recipe.fit(final, best, replace(request, is_final=True, kept=True))
    ended = time.perf_counter()

    if not control.returnData:
        kept["trainingData"] = None
    fit = Train(
        **vars(found),
        **kept,
        method=method,
        finalModel=model,
        preProcess=transformation,
        dots=arguments,
        yLimits=None if isinstance(cases.y, Factor) else _widened_range(cases.y),
        times={"everything": ended - started, "final": ended - final_started, "prediction": None},
        _levels=cases.levels,
        _inputs=names_of(cases.x),
        _model_inputs=names_of(final.x),
    )
    if control.timingSamps:
        rows = sample_positions(len(cases), control.timingSamps, replace=True)
        fit._predict(rows_of(cases.x, rows), "raw")
        fit.times["prediction"] = time.perf_counter() - ended
    return fit


def _from_table(
    x: Any, y: Any, weights: Any, is_preprocessed: bool
) -> tuple[Cases, dict[str, Any]]:
    """The cases, and the fields of the result that describe the data."""
    if x is None or y is None:
        raise ArgumentError("train needs a formula and 'data', or 'x' and 'y'")
    predictors, response = as_predictors(x, "x", is_preprocessed), as_response(y, "y")
    table = x.rename(columns=str) if isinstance(x, pd.DataFrame) else as_table(x, "x").to_frame()
    if len(table) != len(response):
        raise DataError(f"'x' has {len(table)} rows, but 'y' has {len(response)} values")
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise DataError(f"'x' has more than one column named '{twice}'")
    added = {OUTCOME: for_pandas(response)}
    if weights is not None:
        added[".weights"] = weights = numeric_vector(weights, "weights", length=len(table))
    return _checked(Cases(predictors, response, weights)), {"trainingData": table.assign(**added)}


def _from_formula(
    formula: str, data: Any, weights: Any, subset: Any, na_action: Any, contrasts: Any
) -> tuple[Cases, dict[str, Any]]:
    table = None if data is None else as_table(data)
    frame = build_frame(formula, table, subset=subset, weights=weights, na_action=na_action)
    response_name = frame.terms.names[0]
    if isinstance(frame.response, Block):
        raise DataError(f"the response must be a factor or a numeric vector, not {response_name}")
    if frame.offset is not None:
        warn("as in caret, the formula's offset is ignored", RDefectWarning)
    design = design_matrix(frame, contrasts=contrasts, intercept_column=False)
    values, names = design.values, design.names
    if lost := [name for name in names if "Intercept" in name]:
        warn(f"as in caret, {', '.join(lost)} is dropped for its name; rename it", RDefectWarning)
        values = values[:, [name not in lost for name in names]]
        names = tuple(name for name in names if name not in lost)
    x = Matrix(values, names, frame.rows.index)
    cases = _checked(Cases(x, as_response(frame.response, response_name), frame.weights, True))
    assert table is not None
    whole = data if isinstance(data, pd.DataFrame) else table.to_frame()
    places = {str(name): place for place, name in enumerate(whole.columns.tolist())}
    named = (name for node in frame.terms.expressions for name in names_in(node))
    used = {name: places[name] for name in named if name in places}
    outcome = list(names_in(frame.terms.expressions[0]))[:1]
    variables = whole.take(list(used.values()), axis=1)
    variables.columns = pd.Index([OUTCOME if name in outcome else name for name in used])
    return cases, {
        "trainingData": variables,
        "_design": design.spec,
        "na_action": frame.rows.na_action,
    }


def _checked(cases: Cases) -> Cases:
    if len(cases) < 2 or not names_of(cases.x):
        raise DataError("train needs at least two complete rows, and a predictor")
    if OUTCOME in names_of(cases.x):
        raise DataError(f"no predictor may be named '{OUTCOME}'")
    if is_na(cases.y).any():
        raise DataError("the response has missing values")
    if isinstance(cases.y, Factor):
        counts = zip(cases.y.levels.labels, cases.y.counts())
        if empty := [f"'{level}'" for level, count in counts if not count]:
            listed = ", ".join(empty)
            raise DataError(f"One or more factor levels in the outcome has no data: {listed}")
    elif not np.isfinite(cases.y).all():
        raise DataError("the response has infinite values")
    elif len(np.unique(cases.y)) == 2:
        warn("the outcome has only two values but is numeric; to classify, make it a factor")
    return cases


def _check_arguments(method: Method, cases: Cases, arguments: Mapping[str, Any]) -> None:
    if not method.fits(cases.levels):
        raise DataError(
            f"'{method.name}' is not for {'classification' if cases.levels else 'regression'}"
        )
    tuned = {name.replace(".", "_") for name in method.parameters}
    if given := tuned & set(arguments):
        raise ArgumentError(f"'{method.name}' tunes {', '.join(sorted(given))}; use 'tuneGrid'")
    own = set(inspect.signature(train).parameters) - {"arguments"}
    check_keywords("train", arguments, method.keywords(cases.levels) | own)
    if cases.weights is not None and not method.uses_weights:
        warn(f"as in caret, '{method.name}' is fitted without the weights", RDefectWarning)


def _suited(control: TrainControl, method: Method, cases: Cases, metric: str) -> TrainControl:
    """The control, checked against the response, and with what cannot be had turned off."""
    levels, probabilities = cases.levels, control.classProbs
    if metric in (("RMSE", "Rsquared") if levels else ("Accuracy", "Kappa")):
        kind = "classification" if levels else "regression"
        raise ArgumentError(f"Metric {metric} not applicable for {kind} models")
    if levels is None and control.sampling:
        raise ArgumentError("sampling methods are only implemented for classification problems")
    if levels and probabilities and (bad := [x for x in levels.labels if not is_syntactic(x)]):
        raise DataError(
            f"with classProbs=True, as in caret, each class must be a valid R name, which "
            f"{', '.join(map(repr, bad))} is not; relabel them with factor(y, labels=...)"
        )
    if probabilities and not method.gives_probabilities(levels):
        warn(f"'{method.name}' gives no class probabilities here, so 'classProbs' is ignored")
        probabilities = False
    if metric == "ROC" and not probabilities:
        raise ArgumentError("the metric ROC needs probabilities: trainControl(classProbs=True)")
    if control.method == "oob" and not method.has_out_of_bag:
        raise ArgumentError("only 'rf' and 'treebag' have out-of-bag estimates")
    saved = control.savePredictions
    saved = saved if isinstance(saved, str) else "all" if saved else "none"
    return replace(control, classProbs=probabilities, savePredictions=saved)


def _warn_of_idle_imputation(methods: Any, na_action: Any) -> None:
    names = [methods] if isinstance(methods, str) else () if methods is None else methods
    drops = na_action_name(na_action) in ("na.omit", "na.exclude")
    if drops and any("Impute" in str(name) for name in names):
        warn("'na_action' drops incomplete rows before they can be imputed; use 'na.pass'")


def _widened_range(y: Any) -> Any:
    margin = _RANGE_MARGIN * (y.max() - y.min())
    return np.array([y.min() - margin, y.max() + margin])
