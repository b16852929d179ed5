"""R's ``bagging`` and ``ipredbagg``: arguments, checks and the draws."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base._arguments import check_finite, check_size, flag, whole_number
from ...base._call import r_function
from ...base._columns import Factor, is_na, is_text
from ...base._errors import ArgumentError, DataError, FormulaError, RDefectWarning, warn
from ...base._sample import sample_positions
from ...base._sums import r_mean, r_ratio
from ...base._table import Table, as_table, is_table, numeric_matrix
from ...base._types import Ints
from ...formula import Block, Frame, NaAction, build_frame, quote_name
from ..tree._control import RpartControl, as_control, rpart_control
from ..tree._fit import warn_of_empty_buckets
from ..tree._predictors import training_predictors
from ..tree._training import draw_folds
from ._model import Bagging
from ._sampled import TrainingSet

_FOR_CLASSES = {"minsplit": 2, "cp": 0, "xval": 0}
_FOR_NUMBERS = {"xval": 0}


@r_function("ipred::bagging")
def bagging(
    formula: str,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    *,
    nbagg: int = 25,
    control: RpartControl | Mapping[str, Any] | None = None,
    comb: Any = None,
    coob: bool = False,
    ns: int | None = None,
    keepX: bool = True,
) -> Bagging:
    """R's ``ipred::bagging``: ``nbagg`` trees, each on a sample of ``ns`` rows, that vote.

    Parameters
    ----------
    formula, data, subset
        The model, its table and the rows to use.
    na_action
        As in R, incomplete rows are dropped unless this is "na.rpart".
    nbagg, ns
        The number of trees, and of rows in each sample: by default as many as there are.
    control
        Replaces the default: ``rpart_control(minsplit=2, cp=0, xval=0)`` for classes, and
        ``rpart_control(xval=0)`` for numbers.
    comb
        Not built.
    coob
        Estimate the error from the rows that each sample leaves out.
    keepX
        Keep the predictors, which out-of-bag predictions need.

    Returns
    -------
    Bagging
    """
    table = None if data is None else as_table(data)
    frame = build_frame(formula, table, subset=subset, na_action=na_action)
    if not frame.terms.members:
        raise FormulaError("the formula has no predictors")
    if unused := [name for name in frame.columns if name not in frame.terms.used_names]:
        warn(
            f"as in R, every variable that the formula names is a predictor, {', '.join(unused)} "
            "included; drop such a column from the data instead",
            RDefectWarning,
        )
    return _bag(frame, as_table(table), nbagg, control, comb, coob, ns, keepX)


@r_function("ipred::ipredbagg")
def ipredbagg(
    y: Any,
    X: Any = None,
    nbagg: int = 25,
    control: RpartControl | Mapping[str, Any] | None = None,
    comb: Any = None,
    coob: bool = False,
    ns: int | None = None,
    keepX: bool = True,
) -> Bagging:
    """R's ``ipred::ipredbagg``: `bagging` for a response and a table or matrix of predictors.

    Parameters
    ----------
    y, X
        The response and the predictors.
    nbagg, ns
        The number of trees, and of rows in each sample: by default as many as there are.
    control
        Replaces the default: ``rpart_control(minsplit=2, cp=0, xval=0)`` for classes, and
        ``rpart_control(xval=0)`` for numbers.
    comb
        Not built.
    coob
        Estimate the error from the rows that each sample leaves out.
    keepX
        Keep the predictors, which out-of-bag predictions need.

    Returns
    -------
    Bagging
    """
    if X is None:
        raise ArgumentError("'X' is required")
    given = as_table(X if is_table(X) else numeric_matrix(X, "X").values, "X")
    response = "y"
    while response in given:
        response = f".{response}"
    if np.ndim(y) != 1 or len(y) != len(given):
        raise DataError(
            f"'y' must be a vector with a value for each of the {len(given)} rows of 'X'"
        )
    table = Table(
        (*given.names, response),
        given.index,
        lambda position: given._read(position) if position < len(given.names) else y,
    )
    frame = build_frame(f"{quote_name(response)} ~ .", table, na_action="na.pass")
    return _bag(frame, table, nbagg, control, comb, coob, ns, keepX)


def _bag(
    frame: Frame, table: Table, nbagg: Any, control: Any, comb: Any, coob: Any, ns: Any, keepX: Any
) -> Bagging:
    if comb is not None:
        raise NotImplementedError("'comb' (bundling other models into the trees) is not built")
    nbagg, coob = whole_number(nbagg, "nbagg", minimum=1, truncate=True), flag(coob, "coob")
    keepX = flag(keepX, "keepX")
    training = _training_set(frame, table, control)
    size = len(frame) if ns is None else whole_number(ns, "ns", minimum=1, truncate=True)
    check_size("the samples", nbagg, max(size, 1000), 2)
    check_size("one sample", size, len(training.x), 3)
    if coob:
        Bagging._check_out_of_bag(nbagg, keepX)

    count, y = len(training.usable), training.y

    def draw() -> Ints:
        if nbagg == 1:
            return np.arange(count)
        sample = sample_positions(count, size, replace=size >= len(frame))
        if isinstance(y, Factor) and not y.codes[training.usable[sample]].any():
            raise DataError(
                f"a sample holds only the first class, '{y.levels.labels[0]}', on which R's "
                "rpart fails; make a rare class the first level"
            )
        return sample

    fit = Bagging(OOB=coob, _training=training)
    if not np.any(training.control.xval):
        fit._samples = tuple(draw() for _ in range(nbagg))
        if keepX:
            fit._outlines = training.outlines(fit._samples)
        else:
            fit._trees = training.trees(fit._samples)
    else:
        # R first fits, and discards, a tree of all rows; only its draw is left of it.
        draw_folds(training.control.xval, training.rows_of(np.arange(count)))
        grown = [(sample := draw(), training.tree(sample)) for _ in range(nbagg)]
        fit._samples, fit._trees = zip(*grown)
    _warn_of_missed_labels(frame, training, fit._samples)
    if not keepX:
        fit._training = training.without_predictors()
    if coob:
        fit.err = _out_of_bag_error(fit)
    return fit


def _training_set(frame: Frame, table: Table, control: Any) -> TrainingSet:
    y, name = frame.response, frame.terms.names[0]
    if isinstance(y, Block) and y.is_survival:
        raise NotImplementedError("bagging of survival trees is not built")
    if y is None or isinstance(y, Block) or (isinstance(y, Factor) and y.levels.kind == "logical"):
        raise DataError(f"the response {name} must be a factor or a numeric vector")
    if control is None:
        control = rpart_control(**(_FOR_CLASSES if isinstance(y, Factor) else _FOR_NUMBERS))
    else:
        control = as_control(control)

    every_variable = tuple((position,) for position in range(1, len(frame.terms.variables)))
    terms = replace(frame.terms, members=every_variable, intercept=True)
    if (terms.members, terms.intercept) != (frame.terms.members, frame.terms.intercept):
        frame = replace(frame, spec=replace(frame.spec, terms=terms), memo={})
    predictors, x = training_predictors(frame)
    usable = np.flatnonzero(~(is_na(y) | np.isnan(x).all(axis=0)))
    if len(usable) == 0:
        raise DataError("the data has no usable rows")
    if not isinstance(y, Factor):
        check_finite(y[usable], name)
        warn_of_empty_buckets(control)
    integers = tuple(name for name in predictors.names if name in table and table.is_integer(name))
    return TrainingSet(predictors, x, y, frame.rows, usable, control, integers)


def _warn_of_missed_labels(frame: Frame, training: TrainingSet, samples: Sequence[Ints]) -> None:
    """R makes a factor of text in each sample anew, yet codes rows for all trees alike."""
    for name, column in frame.columns.items():
        if isinstance(column, Factor) and is_text(column):
            labels = np.count_nonzero(column.counts())
            drawn = (column[training.usable[sample]] for sample in samples)
            if any(np.count_nonzero(part.counts()) < labels for part in drawn):
                warn(
                    f"a sample lacks a label of the text '{name}', which R then miscodes; these "
                    "are the predictions that R gives if it is made a factor first"
                )


def _out_of_bag_error(fit: Bagging) -> float:
    """The share of wrong classes, or the root mean squared error."""
    y, predicted = fit._training.y, fit.predict()
    if isinstance(y, Factor):
        wrong = (predicted.array.codes != y.codes)[~is_na(y)]
        return r_ratio(wrong.sum(), len(wrong))
    squares = (predicted.to_numpy() - y) ** 2
    return float(np.sqrt(r_mean(squares[~np.isnan(squares)])))
