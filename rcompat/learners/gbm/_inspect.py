"""R's functions that look into a boosted model."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._arguments import flag, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, FitError
from ...base._sums import r_cumsum
from ...base._types import Floats
from ...linear._loess import loess_fitted
from ._model import GBMModel, best_round, checked_model

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TREE_COLUMNS = (
    "SplitVar SplitCodePred LeftNode RightNode MissingNode ErrorReduction Weight Prediction"
)
_OOB_CAVEAT = (
    "The out-of-bag rule tends to stop too early. For a better number of trees, "
    "fit with cv_folds above 1 and use method='cv'."
)


@r_function("gbm::gbm.perf")
def gbm_perf(
    object: GBMModel,
    plot_it: bool = True,
    oobag_curve: bool = False,
    overlay: bool = True,
    method: str | None = None,
    *,
    ax: Axes | None = None,
) -> int:
    """The best number of trees, with a plot of the errors: R's ``gbm::gbm.perf``.

    Parameters
    ----------
    object
        A boosted model.
    plot_it, ax
        Whether to draw, and where.
    oobag_curve, overlay
        Add the out-of-bag improvements in a second figure, and their smoothed running total to the
        first.
    method
        "test", "cv" or "OOB"; by default the first of these that the model allows.

    Returns
    -------
    int
    """
    model = checked_model(object)
    if method is None:
        method = "test" if model.train_fraction < 1 else "OOB" if model.cv_error is None else "cv"
    if method == "test":
        best = best_round(model.valid_error, "test")
    elif method == "cv":
        if model.cv_error is None:
            raise ArgumentError("method 'cv' needs a model fitted with cv_folds > 1")
        best = best_round(model.cv_error, "cross-validation")
    elif method == "OOB":
        best = best_round(-r_cumsum(_smoothed_improvements(model)), "out-of-bag")
        print(_OOB_CAVEAT, file=sys.stderr)
    else:
        raise ArgumentError(f"'method' must be one of 'cv', 'test' or 'OOB', not {method!r}")
    if flag(plot_it, "plot_it"):
        from ._plot import plot_errors, plot_improvements

        smoothed = _smoothed_improvements(model) if flag(oobag_curve, "oobag_curve") else None
        ax = plot_errors(model, best, method == "cv", ax)
        if smoothed is not None:
            plot_improvements(model, best, smoothed, ax if flag(overlay, "overlay") else None)
    return best


def _smoothed_improvements(model: GBMModel) -> Floats:
    if model.bag_fraction == 1:
        raise FitError("there is no out-of-bag estimate when bag_fraction is 1")
    if model.n_trees < 3 or not np.isfinite(model.oobag_improve).all():
        raise FitError("the out-of-bag estimate needs three or more trees with finite improvements")
    parameters = min(max(4, model.n_trees / 10), 50)  # R's loess turns these into a span
    rounds = np.arange(1.0, model.n_trees + 1)
    return loess_fitted(rounds, model.oobag_improve, span=1.2 * 3 / parameters)


@r_function("gbm::relative.influence")
def relative_influence(
    object: GBMModel, n_trees: int | None = None, scale_: bool = False, sort_: bool = False
) -> pd.Series:
    """The summed gain of the splits on each variable: R's ``gbm::relative.influence``.

    Parameters
    ----------
    object
        A boosted model.
    n_trees
        How many trees count; by default the best number.
    scale_, sort_
        Divide by the largest, and put the largest first.

    Returns
    -------
    Series
    """
    model = checked_model(object)
    if n_trees is None:
        n_trees = model._best_count()
        print(f"n.trees not given. Using {n_trees} trees.")
    gains = model._influence(min(whole_number(n_trees, "n_trees", minimum=1), model.n_trees))
    influence = pd.Series(gains, model.var_names)
    if flag(scale_, "scale_"):
        influence /= influence.max()
    if flag(sort_, "sort_"):
        influence = influence.dropna().sort_values(kind="stable").iloc[::-1]
    return influence


@r_function("gbm::pretty.gbm.tree")
def pretty_gbm_tree(object: GBMModel, i_tree: int = 1) -> pd.DataFrame:
    """One tree as a table: R's ``gbm::pretty.gbm.tree``.

    Parameters
    ----------
    object
        A boosted model.
    i_tree
        The tree's number, from 1. A multinomial round has a tree for each class.

    Returns
    -------
    DataFrame
        As in R, nodes, variables and factor splits count from 0.
    """
    trees = checked_model(object)._trees
    number = whole_number(i_tree, "i_tree", minimum=1, maximum=len(trees))
    columns = trees.columns(*trees.starts[number - 1 : number + 1])
    return pd.DataFrame(dict(zip(_TREE_COLUMNS.split(), columns)))
