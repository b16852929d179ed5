"""R's ``randomForest``: its arguments and their checks."""

import math
from typing import Any

import numpy as np

from ...base._arguments import (
    check_finite,
    check_size,
    flag,
    formula_method,
    number,
    numeric_vector,
    vector_by_name,
    whole_number,
)
from ...base._call import r_function
from ...base._columns import Column, Factor, as_column, as_factor, is_na
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._named import labelled_values
from ...base._sums import r_sum
from ...base._types import Floats, Ints
from ...formula import Block, NaAction, Rows, Value, build_frame, na_action_name
from ._classification import fit_classes, real_and_synthetic
from ._model import RandomForest
from ._predict import checked_cutoff
from ._predictors import predictors_of_frame, predictors_of_table
from ._regression import fit_regression
from ._training import Options, Problem
from .kernels._chance import Sampler, sampler

_SHARE_WITHOUT_REPLACEMENT = 0.632
_FEW_VALUES = 5


@r_function("randomForest::randomForest")
def randomForest(
    x: Any = None,
    y: Any = None,
    xtest: Any = None,
    ytest: Any = None,
    ntree: int = 500,
    mtry: float | None = None,
    weights: Any = None,
    replace: bool = True,
    classwt: Any = None,
    cutoff: Any = None,
    strata: Any = None,
    sampsize: Any = None,
    nodesize: int | None = None,
    maxnodes: int | None = None,
    importance: bool = False,
    localImp: bool = False,
    nPerm: int = 1,
    proximity: bool | None = None,
    oob_prox: bool | None = None,
    norm_votes: bool = True,
    do_trace: bool | int = False,
    keep_forest: bool | None = None,
    corr_bias: bool = False,
    keep_inbag: bool = False,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = "na.fail",
) -> RandomForest:
    """R's ``randomForest::randomForest``: Breiman and Cutler's random forest.

    Parameters
    ----------
    x, y
        Predictors and response, or a formula and its data. A factor or text response gives
        classification, a numeric or logical one regression, and none an unsupervised forest. As in
        R, a text predictor is split like numbers; `factor` makes it categorical.
    xtest, ytest
        A test set, predicted while the trees grow.
    ntree, mtry
        The number of trees, and of predictors tried at a node: of p, by default the square root, or
        a third in regression.
    weights, replace
        The rows' chances of being drawn, and whether they can be drawn again.
    classwt, cutoff
        Each class's prior, and the share of votes that its own are divided by: in the order of the
        levels, or by label in a dict or Series.
    strata, sampsize
        The rows' strata, by default the classes, and a sample's size: one in all, or one for each
        stratum, in order or by label.
    nodesize, maxnodes
        The size at which nodes stay leaves, by default 1, or 5 in regression; and the most leaves.
    importance, localImp, nPerm
        Whether to shuffle each variable for its importance, overall and by row; and how often, in
        regression.
    proximity, oob_prox
        Whether to count how often rows share a leaf, and whether only out of bag.
    norm_votes
        Give votes as shares.
    do_trace
        Print the errors after each tree, or after every so many.
    keep_forest, keep_inbag
        Whether to keep the trees, by default unless there is ``xtest`` or no response; and each
        tree's sample.
    corr_bias
        Correct a regression's bias by a line.
    formula, data, subset, na_action
        For the formula method: the model, its table, the rows to use, and what to do with NA.

    Returns
    -------
    RandomForest
    """
    response: Value | None
    if by_formula := formula_method(x, y, formula, data):
        frame = build_frame(
            *by_formula,
            subset=subset,
            weights=weights if isinstance(weights, str) else None,
            na_action=na_action_name(na_action, "na.fail"),
            needs_response=False,
        )
        (predictors, cells, rows), response = predictors_of_frame(frame), frame.response
        weights = weights if frame.weights is None else frame.weights
    else:
        if subset is not None or na_action_name(na_action, "na.fail") != "na.fail":
            raise TypeError("'subset' and 'na_action' need a formula")
        predictors, cells, rows = predictors_of_table(x)
        response = None if y is None else as_column(y, "y")

    unsupervised = response is None
    target = (
        real_and_synthetic(cells.rows)
        if response is None
        else checked_response(response, cells.rows)
    )
    regression = not isinstance(target, Factor)
    if xtest is None and ytest is not None:
        raise ArgumentError("'ytest' needs 'xtest'")
    no_test = cells._replace(values=np.empty(0), rows=0), None
    problem = Problem(
        predictors, cells, rows, *no_test if xtest is None else predictors.test_cells(xtest)
    )

    plan = _sampling(target, rows, sampsize, flag(replace, "replace"), strata, weights)
    local = flag(localImp, "localImp")
    shuffles = max(whole_number(nPerm, "nPerm", truncate=True), 1)
    proximity = _flag_or(proximity, "proximity", unsupervised)
    if nodesize is None:
        nodesize = 5 if regression else 1
    options = Options(
        ntree=whole_number(ntree, "ntree", minimum=1),
        mtry=_tries(mtry, len(predictors.names), regression),
        plan=plan,
        nodesize=whole_number(nodesize, "nodesize", truncate=True),
        most_nodes=_most_nodes(maxnodes, plan.size, regression),
        shuffles=shuffles if flag(importance, "importance") or local else 0,
        local_importance=local,
        proximity=proximity,
        oob_proximity=_flag_or(oob_prox, "oob_prox", proximity),
        trace_every=whole_number(do_trace, "do_trace", truncate=True),
        keep_forest=_flag_or(keep_forest, "keep_forest", not unsupervised and xtest is None),
        keep_inbag=flag(keep_inbag, "keep_inbag"),
    )
    if options.keep_forest or options.keep_inbag or proximity:
        check_size("the trees", options.ntree, max(options.most_nodes, cells.rows), item_bytes=4)
    if proximity:
        check_size("the proximities", *[cells.rows + problem.test.rows] * 2)

    if not isinstance(target, Factor):
        if ytest is not None:
            ytest = numeric_vector(ytest, "ytest", length=problem.test.rows)
        return fit_regression(problem, options, target, ytest, flag(corr_bias, "corr_bias"))
    levels = target.levels
    return fit_classes(
        problem,
        options,
        target,
        None if ytest is None else _test_classes(ytest, target, problem.test.rows),
        None
        if classwt is None
        else _positive(vector_by_name(classwt, levels.labels, "classwt"), "classwt"),
        np.full(len(levels), 1 / len(levels)) if cutoff is None else checked_cutoff(cutoff, levels),
        flag(norm_votes, "norm_votes"),
    )


def _flag_or(value: Any, name: str, default: bool) -> bool:
    return default if value is None else flag(value, name)


def _positive(values: Floats, name: str) -> Floats:
    if (values <= 0).any() or not math.isfinite(sum(values.tolist())):
        raise ArgumentError(f"'{name}' must hold positive numbers with a finite sum")
    return values


def checked_response(y: Value, rows: int) -> Column:
    if isinstance(y, Block):
        raise DataError("the response must be a single column")
    if len(y) != rows:
        raise DataError(f"the response has {len(y)} values, but 'x' has {rows} rows")
    if is_na(y).any():
        raise DataError("the response has missing values")
    if isinstance(y, Factor) and y.levels.kind != "logical":
        sizes = y.counts()
        if np.count_nonzero(sizes) < 2:
            raise DataError("classification needs at least two classes")
        if not sizes.all():
            empty = y.levels.labels[sizes.argmin()]
            raise DataError(f"class '{empty}' has no rows; factor(y) drops unused levels")
        return y
    values = y.numeric() if isinstance(y, Factor) else y
    check_finite(values, "y")
    if len(np.unique(values)) <= _FEW_VALUES:
        warn(
            "the response has five or fewer distinct values, but this is a regression; "
            "make it a factor for classification"
        )
    return values


def _test_classes(ytest: Any, y: Factor, rows: int) -> Factor:
    classes = as_column(ytest, "ytest")
    if not isinstance(classes, Factor) or classes.levels.kind == "logical":
        raise DataError("'ytest' must be a factor")
    if len(classes) != rows:
        raise DataError(f"'ytest' has {len(classes)} values, but 'xtest' has {rows} rows")
    if is_na(classes).any():
        raise DataError("'ytest' has missing values")
    return classes.recode(y.levels, "ytest")


def _tries(mtry: float | None, variables: int, regression: bool) -> int:
    if mtry is None:
        return max(variables // 3, 1) if regression else math.isqrt(variables)
    mtry = number(mtry, "mtry", finite=False)
    if not 1 <= mtry <= variables:
        warn(f"invalid mtry: reset to within the valid range, 1 to {variables}")
    return round(min(max(mtry, 1), variables))


def _most_nodes(maxnodes: int | None, sample_size: int, regression: bool) -> int:
    limit = 2 * sample_size + 1
    if maxnodes is None:
        return limit
    # R never finishes a classification tree that may not split.
    asked = 2 * whole_number(maxnodes, "maxnodes", minimum=1 if regression else 2) - 1
    if asked > limit:
        warn("'maxnodes' exceeds the number of leaves that a tree can have")
    return min(asked, limit)


def _sampling(
    y: Column, rows: Rows, sampsize: Any, replace: bool, strata: Any, weights: Any
) -> Sampler:
    population = len(y)
    if weights is not None:
        if population > len(rows):
            raise ArgumentError("an unsupervised forest cannot take 'weights'")
        weights = _positive(
            _for_kept_rows(numeric_vector(weights, "weights"), rows, "weights"), "weights"
        )
        weights = weights / r_sum(weights)
    if sampsize is None:
        sampsize = population if replace else math.ceil(_SHARE_WITHOUT_REPLACEMENT * population)
    named = labelled_values(sampsize)
    sizes = numeric_vector(sampsize if named is None else named[1], "sampsize", minimum=1)
    if len(sizes) == 1:
        if sizes[0] > population:
            raise ArgumentError(f"'sampsize' must be at most the number of rows, {population}")
        if strata is not None:
            warn(
                "as in R, 'strata' has no effect unless 'sampsize' has a size for each stratum",
                RDefectWarning,
            )
        return sampler(population, sizes.astype(np.int64), replace, None, weights)
    if not isinstance(y, Factor):
        raise ArgumentError("'sampsize' must be a single number in regression")
    if population > len(rows):
        warn(
            "as in R, strata hold no synthetic rows, so these trees see one class only; "
            "give an unsupervised forest a single 'sampsize'",
            RDefectWarning,
        )
    groups = y if strata is None else _for_kept_rows(as_factor(strata, "strata"), rows, "strata")
    codes = groups.codes[: len(rows)]
    return sampler(
        population, _stratum_sizes(sampsize, groups)[: codes.max() + 1], replace, codes, weights
    )


def _for_kept_rows(values: Any, rows: Rows, name: str) -> Any:
    """A vector for the rows that are fitted, or for all rows of the data."""
    if len(values) == len(rows):
        return values
    if len(values) != len(rows.source):
        raise ArgumentError(f"'{name}' has {len(values)} values, but there are {len(rows)} rows")
    return values[rows.kept]


def _stratum_sizes(sampsize: Any, strata: Factor) -> Ints:
    if is_na(strata).any():
        raise ArgumentError("'strata' has missing values")
    sizes = vector_by_name(sampsize, strata.levels.labels, "sampsize")
    for name, size, available in zip(strata.levels.labels, sizes, strata.counts()):
        if size > available:
            raise ArgumentError(f"'sampsize' exceeds the {available} rows of stratum '{name}'")
    return sizes.astype(np.int64)
