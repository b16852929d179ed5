"""Forests for classes, and unsupervised ones, which tell real rows from synthetic."""

from functools import partial

import numpy as np

from ...base._arguments import check_size
from ...base._columns import Factor, Levels
from ...base._errors import DataError, FitError
from ...base._random import stream
from ...base._types import Floats, Ints
from ...formula import all_rows
from ._model import ForestTest, RandomForest
from ._shuffles import make_up_shuffles
from ._text import class_trace_header, class_trace_line
from ._training import Harvest, Options, Problem
from ._trees import Forest
from .kernels._chance import redraw_synthetic_rows
from .kernels._classes import (
    MOST_ROOTS,
    MOST_SAMPLES,
    NO_SPLIT,
    ONE_CLASS,
    HeldOut,
    Truth,
    grow_class_trees,
    permute_for_class_tree,
)
from .kernels._growth import Growth, permutations
from .kernels._ranks import cells_of, sort_rows
from .kernels._routing import router
from .kernels._split_classes import Classes, work_space
from .kernels._votes import Tally, tally

_FAILURES = {
    ONE_CLASS: f"{MOST_SAMPLES} samples in a row held only one class; raise 'sampsize'",
    NO_SPLIT: f"{MOST_ROOTS:,} samples in a row could not be split; raise 'sampsize' or 'mtry'",
}


def real_and_synthetic(rows: int) -> Factor:
    """The response of an unsupervised forest."""
    return Factor(np.repeat(np.arange(2, dtype=np.int32), rows), Levels(("1", "2")))


@np.errstate(invalid="ignore", divide="ignore")
def fit_classes(
    problem: Problem,
    options: Options,
    y: Factor,
    ytest: Factor | None,
    priors: Floats | None,
    cutoff: Floats,
    norm_votes: bool,
) -> RandomForest:
    cells, rows, width = problem.cells, problem.cells.rows, len(y.levels)
    unsupervised = len(y) > rows
    if unsupervised:
        cells = cells_of(np.tile(cells.values.reshape(-1, rows), 2), cells.levels)
    tags = 2 * options.plan.size  # of each class, at most; this also keeps them within 31 bits
    longest = max(options.most_nodes, options.ntree, len(y), tags)
    check_size("the votes and error rates", longest, width + 1)
    growth = options.growth(cells)
    if not np.ptp(growth.ranks.of_cell.reshape(-1, cells.rows), axis=1).any():
        raise DataError("every predictor is constant, so no tree can be grown")
    classes = _classes(growth, y, priors, fixed_ranks=not unsupervised)
    count = tally(y.codes, cutoff, options.ntree)
    test_rows = np.arange(problem.test.rows, dtype=np.int32)
    test_count = tally(test_rows * 0 if ytest is None else ytest.codes, cutoff, options.ntree)
    test = HeldOut(problem.test, test_rows, router(len(test_rows)), test_count)
    shuffles = permutations(cells, width + 1, min(options.shuffles, 1), options.local_importance)
    errors = [count.errors.reshape(-1, width + 1)]
    errors += [] if ytest is None else [test_count.errors.reshape(-1, width + 1)]

    if options.traces:
        print(class_trace_header(width, ytest is not None))
    harvest, state = Harvest(problem, options, with_means=False), stream()
    for batch in harvest.batches(one_by_one=unsupervised):
        if unsupervised:
            redraw_synthetic_rows(state, cells.values, growth.ranks.of_cell, cells.rows)
        if unsupervised and not classes.counted:
            sort_rows(growth.ranks, classes.weights.order)
        if failure := grow_class_trees(state, growth, classes, count, test, shuffles, batch):
            raise FitError(_FAILURES[failure])
        permute = partial(permute_for_class_tree, Truth(width, classes.class_of))
        make_up_shuffles(permute, growth, shuffles, batch, harvest.collect(batch))
        if options.traces_after(batch):
            grown = batch.first + batch.trees
            print(class_trace_line(grown, *(rates[grown - 1] for rates in errors)), flush=True)

    fit = RandomForest(
        type="unsupervised" if unsupervised else "classification",
        _levels=y.levels,
        _votes=_votes(count, norm_votes)[:rows],
        **harvest.shared_fields(growth.purity, shuffles, count.times),
    )
    if not unsupervised:
        fit._y, fit._predicted, fit._errors = y.codes, _winners(count), errors[0]
    if options.keep_forest:
        fit.forest = Forest(harvest.trees(), problem.predictors, classes.of_class, cutoff)
    if problem.test_index is not None:
        fit.test = ForestTest(
            _rows=all_rows(problem.test_index),
            _training_rows=problem.rows,
            _levels=y.levels,
            _y=None if ytest is None else ytest.codes,
            _predicted=_winners(test_count),
            _errors=None if ytest is None else errors[1],
            _votes=_votes(test_count, norm_votes),
            _proximity=harvest.test_proximity(),
        )
    return fit


def _classes(growth: Growth, y: Factor, priors: Floats | None, fixed_ranks: bool) -> Classes:
    rows, sizes = len(y), y.counts()
    shares = sizes / rows if priors is None else priors / np.cumsum(priors)[-1]
    # Even without priors this can differ from 1 in the last bit, and R's trees show it.
    class_weights = shares * rows / sizes
    return work_space(growth, np.array(y.codes), class_weights, fixed_ranks)


def _votes(count: Tally, as_shares: bool) -> Floats:
    votes = count.votes.reshape(count.rows, count.classes)
    return votes / count.times[:, None] if as_shares else votes


def _winners(count: Tally) -> Ints:
    return np.where(count.times > 0, count.winner, np.int32(-1))
