"""Forests for a numeric response."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

import numpy as np

from ...base._arguments import check_finite, check_size
from ...base._errors import RDefectWarning, warn
from ...base._random import stream
from ...base._sums import r_mean, r_var
from ...base._types import Floats
from ...formula import all_rows
from ._model import ForestTest, RandomForest
from ._shuffles import make_up_shuffles
from ._text import regression_trace_header, regression_trace_line
from ._training import Harvest, Options, Problem
from ._trees import Forest
from .kernels._growth import permutations
from .kernels._numbers import Averages, grow_regression_trees, permute_for_regression_tree
from .kernels._split_means import means

_only_predicts: ContextVar[bool] = ContextVar("rcompat_forest_only_predicts", default=False)


@contextmanager
def only_predicting() -> Iterator[None]:
    """Regression forests grown in here have the same trees, but NaN for their IncNodePurity.

    A split's gain needs R's own sort of the node for its last bits, and seldom for anything else.
    """
    token = _only_predicts.set(True)
    try:
        yield
    finally:
        _only_predicts.reset(token)


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def fit_regression(
    problem: Problem, options: Options, y: Floats, ytest: Floats | None, correct_bias: bool
) -> RandomForest:
    """R centres the response, which shows in the last bits of everything."""
    centre, rows, ntree = r_mean(y), len(y), options.ntree
    y, ytest = y - centre, None if ytest is None else ytest - centre
    check_finite(y, "y")
    check_size("the errors after each tree", ntree, 4)
    growth = options.growth(problem.cells)
    work = means(y, growth, exact_gains=not _only_predicts.get())
    mse, intercepts, slopes, test_mse = np.empty((4, ntree))
    oob = Averages(np.zeros(rows), np.zeros(rows, np.int32), correct_bias, mse, intercepts, slopes)
    shuffles = permutations(problem.cells, 1, options.shuffles, options.local_importance)
    test_predicted = np.zeros(problem.test.rows)

    if options.traces:
        print(regression_trace_header(problem.test_index is not None))
        traced = [(mse, y.var())] + ([] if ytest is None else [(test_mse, ytest.var())])
    harvest, state = Harvest(problem, options, with_means=True), stream()
    for batch in harvest.batches():
        grow_regression_trees(state, growth, work, oob, shuffles, batch)
        trees = harvest.collect(batch)
        make_up_shuffles(partial(permute_for_regression_tree, y), growth, shuffles, batch, trees)
        if problem.test.rows:
            by_tree = trees.predictions_at(trees.leaves(problem.test))
            for number, predictions in enumerate(by_tree, batch.first):
                test_predicted = (number * test_predicted + predictions) / (number + 1)
                if ytest is not None:
                    residuals = ytest - (intercepts[number] + slopes[number] * test_predicted)
                    test_mse[number] = np.cumsum(residuals * residuals)[-1] / len(ytest)
        np.add(batch.means, centre, out=batch.means)
        np.copyto(trees.number, batch.means, where=trees.left == 0)
        if options.traces_after(batch):
            grown = batch.first + batch.trees
            latest = [(errors[grown - 1], variance) for errors, variance in traced]
            print(regression_trace_line(grown, latest), flush=True)

    if not work.exact_gains:
        growth.purity[:] = np.nan

    def uncentred(predicted: Floats) -> Floats:
        return (intercepts[-1] + slopes[-1] * predicted) + centre

    def explained(errors: Floats, response: Floats) -> Floats:
        # R scales a test set's variance by the number of training rows too.
        return 1 - errors / (np.float64(r_var(response)) * (rows - 1) / rows)

    fit = RandomForest(
        type="regression",
        coefs=np.array([intercepts[-1], slopes[-1]]) if correct_bias else None,
        rsq=explained(mse, y),
        _y=y + centre,
        _predicted=np.where(oob.times > 0, uncentred(oob.predicted), np.nan),
        _errors=mse,
        **harvest.shared_fields(growth.purity, shuffles, oob.times),
    )
    if options.keep_forest:
        padding = (ntree, int(harvest.trees().sizes.max()), centre)
        fit.forest = Forest(harvest.trees(), problem.predictors, _padding=(padding,))
    if problem.test_index is not None:
        fit.test = ForestTest(
            rsq=None if ytest is None else explained(test_mse, ytest),
            _rows=all_rows(problem.test_index),
            _training_rows=problem.rows,
            _predicted=uncentred(test_predicted),
            _errors=None if ytest is None else test_mse,
            _proximity=_as_r_scales_it(harvest.test_proximity(), ntree),
        )
    return fit


def _as_r_scales_it(test_proximity: Floats | None, ntree: int) -> Floats | None:
    if test_proximity is None:
        return None
    warn(
        "as in R, a regression's test.proximity is divided by ntree twice and has 0 on its "
        "diagonal; multiply it by ntree for the share of trees",
        RDefectWarning,
    )
    np.fill_diagonal(test_proximity, 0.0)
    return test_proximity / ntree
