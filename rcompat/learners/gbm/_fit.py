"""R's ``gbm``, ``gbm.fit`` and ``gbm.more``: their arguments and checks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base._arguments import flag, number, numeric_vector, vector_by_name, whole_number
from ...base._call import r_function
from ...base._columns import Factor, as_column
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._table import as_table
from ...base._types import Floats
from ...formula import Block, Frame, Value, build_frame
from ._data import (
    Training,
    checked_offset,
    checked_response,
    learn_coding,
    predictor_spec,
    scaled_weights,
    variables_of,
)
from ._model import GBMModel, checked_model
from ._train import Settings, cross_validate, draw_folds, extended, train
from .kernels._losses import LOSSES

_OTHER_LOSSES = (
    "coxph",
    "huberized",
    "laplace",
    "pairwise",
    "poisson",
    "quantile",
    "tdist",
)
_DEEPEST = 49


@r_function("gbm::gbm")
def gbm(
    formula: str,
    distribution: str | Mapping[str, Any] | None = None,
    data: Any = None,
    weights: Any = None,
    var_monotone: Any = None,
    n_trees: int = 100,
    interaction_depth: int = 1,
    n_minobsinnode: int = 10,
    shrinkage: float = 0.1,
    bag_fraction: float = 0.5,
    train_fraction: float = 1,
    cv_folds: int = 0,
    keep_data: bool = True,
    verbose: bool = False,
    class_stratify_cv: bool | None = None,
    n_cores: int | None = None,
) -> GBMModel:
    """Gradient boosting with regression trees: R's ``gbm::gbm``.

    Parameters
    ----------
    formula, data
        The model, with any offset, and its table. Predictors may be missing.
    distribution
        "gaussian"; "bernoulli" or "adaboost" for a response of 0 and 1; or "multinomial" for
        classes. Without one it is guessed.
    weights
        An array, or an R expression as text.
    var_monotone
        For each predictor, in order or by name: 1 for a rising effect, -1 for a falling one, or 0.
    n_trees, interaction_depth, n_minobsinnode
        The number of rounds, the splits in a tree, and the fewest rows in a leaf.
    shrinkage, bag_fraction
        The learning rate, and the share of training rows drawn for each round.
    keep_data, verbose
        Whether to keep the data, for `gbm_more`, and to print the progress.
    train_fraction
        The share of the rows, from the top, that is fitted. The others give ``valid_error``.
    cv_folds, class_stratify_cv
        The number of folds, and whether each class is divided evenly: by default for multinomial.
    n_cores
        As in R, 1 changes the random stream under cross-validation. The folds always run in turn.

    Returns
    -------
    GBMModel
    """
    if data is None:
        raise ArgumentError(
            "as in R, the second argument is 'distribution'; give the data as data="
        )
    frame = build_frame(formula, data, weights=weights, na_action="na.pass")
    spec, names = predictor_spec(frame.spec)
    variables = [frame.columns[name] for name in spec.terms.names]
    loss = _guessed_loss(frame.response) if distribution is None else _loss(distribution)
    if loss == "multinomial":
        warn(
            "gbm's authors advise against its multinomial loss: the errors lag a round, "
            "the out-of-bag gain is overstated, and gbm_more does not apply"
        )
    settings = _settings(
        loss,
        names,
        var_monotone,
        n_trees,
        interaction_depth,
        n_minobsinnode,
        shrinkage,
        bag_fraction,
    )
    train_fraction = number(train_fraction, "train_fraction", above=0, maximum=1)
    cv_folds, n_train = whole_number(cv_folds, "cv_folds"), math.floor(train_fraction * len(frame))
    stratified = _stratified(class_stratify_cv, loss)
    serial = n_cores is not None and whole_number(n_cores, "n_cores", minimum=1) == 1
    keep_data, verbose = flag(keep_data, "keep_data"), flag(verbose, "verbose")
    coding = learn_coding(variables, names, spec)
    training = _formula_rows(frame, coding.encode(variables), loss)

    cv_error = cv_fitted = None
    if cv_folds > 1:
        folds = draw_folds(training.y[:n_train], cv_folds, stratified)
        cv_error, cv_fitted = cross_validate(
            variables, names, training, frame.weights, folds, settings, serial
        )
    return replace(
        train(coding, training, n_train, settings, verbose),
        train_fraction=train_fraction,
        response_name=frame.terms.names[0],
        Terms=frame.terms,
        cv_folds=cv_folds if cv_folds > 1 else 0,
        cv_error=cv_error,
        _cv_scores=cv_fitted,
        _data=training if keep_data else None,
        _index=frame.rows.index,
    )


@r_function("gbm::gbm.fit")
def gbm_fit(
    x: Any,
    y: Any,
    offset: Any = None,
    misc: None = None,
    distribution: str | Mapping[str, Any] = "bernoulli",
    w: Any = None,
    var_monotone: Any = None,
    n_trees: int = 100,
    interaction_depth: int = 1,
    n_minobsinnode: int = 10,
    shrinkage: float = 0.001,
    bag_fraction: float = 0.5,
    nTrain: int | None = None,
    train_fraction: float | None = None,
    keep_data: bool = True,
    verbose: bool = True,
    var_names: Sequence[str] | None = None,
    response_name: str = "y",
    group: None = None,
) -> GBMModel:
    """`gbm` for a table or matrix and a response: R's ``gbm::gbm.fit``.

    Its ``shrinkage`` and ``verbose`` have other defaults. New data is matched by position.

    Parameters
    ----------
    x, y
        The predictors and the response.
    offset, w
        A value added to each row's score, and its weight.
    misc, group
        Not built.
    distribution
        "gaussian", "bernoulli", "adaboost" or "multinomial".
    var_monotone
        For each predictor, in order or by name: 1 for a rising effect, -1 for a falling one, or 0.
    n_trees, interaction_depth, n_minobsinnode
        The number of rounds, the splits in a tree, and the fewest rows in a leaf.
    shrinkage, bag_fraction
        The learning rate, and the share of training rows drawn for each round.
    keep_data, verbose
        Whether to keep the data, for `gbm_more`, and to print the progress.
    nTrain, train_fraction
        How many rows, from the top, are fitted: as a count, or as a share.
    var_names, response_name
        Names for the model to use.

    Returns
    -------
    GBMModel
    """
    if misc is not None or group is not None:
        raise NotImplementedError("'misc' and 'group' belong to distributions that are not built")
    variables, names, index = variables_of(x, "x")
    if var_names is not None:
        names = tuple(map(str, np.atleast_1d(var_names)))
        if len(names) != len(variables):
            raise ArgumentError(f"'var_names' must have length {len(variables)}, not {len(names)}")
    loss = _loss(distribution)
    settings = _settings(
        loss,
        names,
        var_monotone,
        n_trees,
        interaction_depth,
        n_minobsinnode,
        shrinkage,
        bag_fraction,
    )
    keep_data, verbose = flag(keep_data, "keep_data"), flag(verbose, "verbose")
    coding = learn_coding(variables, names, None)
    n, (response, classes) = len(variables[0]), checked_response(as_column(y, "y"), loss)
    if len(response) != n:
        raise DataError(f"'x' has {n} rows, but 'y' has {len(response)} values")
    training = Training(
        coding.encode(variables),
        response,
        checked_offset(None if offset is None else numeric_vector(offset, "offset", length=n), n),
        scaled_weights(None if w is None else numeric_vector(w, "w", length=n), n),
        classes,
    )
    model = train(coding, training, _training_count(n, nTrain, train_fraction), settings, verbose)
    return replace(
        model,
        train_fraction=model.train_fraction if train_fraction is None else float(train_fraction),
        response_name=response_name,
        _data=training if keep_data else None,
        _index=index,
    )


@r_function("gbm::gbm.more")
def gbm_more(
    object: GBMModel,
    n_new_trees: int = 100,
    data: Any = None,
    weights: Any = None,
    offset: Any = None,
    verbose: bool | None = None,
) -> GBMModel:
    """A copy of the model with more trees: R's ``gbm::gbm.more``.

    Parameters
    ----------
    object
        A model of any loss but the multinomial.
    n_new_trees
        The number of trees to add.
    data, weights
        The original ones, needed after ``keep_data=False``.
    offset
        Ignored, as in R: the offset is always the original one.
    verbose
        Print the progress; by default as in the fit.

    Returns
    -------
    GBMModel
    """
    model = checked_model(object)
    if model.classes is not None:
        raise ArgumentError("as in R, a multinomial model cannot be extended; fit it again")
    _loss(model._loss)  # a model from R may have one that is not built
    n_new_trees = whole_number(n_new_trees, "n_new_trees", minimum=1, truncate=True)
    verbose = model.verbose if verbose is None else flag(verbose, "verbose")
    if offset is not None or (model._data is not None and not (data is None and weights is None)):
        warn(
            "as in R, 'offset' is ignored, and 'data' and 'weights' too if the model kept its data",
            RDefectWarning,
        )
    training = model._data or _training_again(model, data, weights)
    return replace(extended(model, training, n_new_trees, verbose), _cv_scores=None)


def _training_again(model: GBMModel, data: Any, weights: Any) -> Training:
    if model.Terms is None or data is None:
        raise ArgumentError("a model fitted with keep_data=False needs a formula, and its 'data'")
    table = as_table(data)
    if len(table) != len(model._scores):
        raise DataError(f"'data' has {len(table)} rows, but the model had {len(model._scores)}")
    frame = build_frame(model.Terms.formula, table, weights=weights, na_action="na.pass")
    return _formula_rows(frame, model._coding.columns_for(table)[0], model._loss)


def _formula_rows(frame: Frame, columns: Floats, loss: str) -> Training:
    y, n = frame.response, len(frame)
    if isinstance(y, Factor) and y.levels.kind == "factor":
        y = y.drop_unused()
    response, classes = checked_response(y, loss)
    return Training(
        columns,
        response,
        checked_offset(frame.offset, n),
        scaled_weights(frame.weights, n),
        classes,
    )


def _loss(distribution: Any) -> str:
    name = distribution.get("name") if isinstance(distribution, Mapping) else distribution
    if not isinstance(name, str):
        raise ArgumentError(f"'distribution' must be a name, not {type(name).__name__}")
    if name in _OTHER_LOSSES:
        raise NotImplementedError(f"gbm's distribution '{name}' is not built")
    if name not in LOSSES:
        raise ArgumentError(f"distribution '{name}' is not supported; use one of {LOSSES}")
    return name


def _guessed_loss(y: Value | None) -> str:
    if y is None or isinstance(y, Block):
        return _loss("coxph" if y is not None and y.is_survival else "gaussian")
    is_factor = isinstance(y, Factor) and y.levels.kind != "logical"
    distinct = len(np.unique(y.codes if isinstance(y, Factor) else y))
    name = "bernoulli" if distinct == 2 else "multinomial" if is_factor else "gaussian"
    print(f"Distribution not specified, assuming {name} ...")
    return _loss(name)


def _settings(
    loss: str,
    names: Sequence[str],
    var_monotone: Any,
    n_trees: int,
    depth: int,
    min_count: int,
    shrinkage: float,
    bag_fraction: float,
) -> Settings:
    monotone = np.zeros(len(names))
    if var_monotone is not None:
        monotone = vector_by_name(var_monotone, names, "var_monotone")
        if not np.isin(monotone, (-1, 0, 1)).all():
            raise ArgumentError("'var_monotone' must hold only -1, 0 and 1")
        if loss == "adaboost" and monotone.any():
            warn(
                "as in gbm 2.2, adaboost reverses 'var_monotone': give -1 for a rising effect",
                RDefectWarning,
            )
    return Settings(
        loss,
        monotone.astype(np.int64),
        whole_number(n_trees, "n_trees", minimum=1, truncate=True),
        whole_number(depth, "interaction_depth", minimum=1, maximum=_DEEPEST, truncate=True),
        whole_number(min_count, "n_minobsinnode", truncate=True),
        number(shrinkage, "shrinkage", minimum=0),
        number(bag_fraction, "bag_fraction", above=0, maximum=1),
    )


def _stratified(class_stratify_cv: bool | None, loss: str) -> bool:
    if class_stratify_cv is None:
        return loss == "multinomial"
    has_strata = loss in ("bernoulli", "multinomial")
    if not has_strata:
        warn("'class_stratify_cv' is ignored unless the distribution is bernoulli or multinomial")
    return flag(class_stratify_cv, "class_stratify_cv") and has_strata


def _training_count(n: int, n_train: int | None, train_fraction: float | None) -> int:
    if train_fraction is None:
        return n if n_train is None else whole_number(n_train, "nTrain", maximum=n, truncate=True)
    if n_train is not None:
        raise ArgumentError("'nTrain' and 'train_fraction' cannot both be given")
    warn("'train_fraction' of gbm_fit is deprecated in R; give 'nTrain'")
    return math.floor(number(train_fraction, "train_fraction", above=0, maximum=1) * n)
