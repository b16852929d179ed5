"""Looking into a forest: its trees, its variables' importance and its margins."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ...base._arguments import flag, whole_number
from ...base._call import r_function
from ...base._columns import Factor, as_column, as_factor, is_na
from ...base._errors import ArgumentError, DataError
from ...base._labels import label
from ...base._sums import row_sums
from ...base._table import numeric_matrix
from ...base._types import Ints
from ...graphics._style import Graphics, Style
from ._model import RandomForest, checked_forest
from ._plot import plot_importance, plot_margins
from ._predict import forest_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PLOTTED = 30


@r_function("randomForest::importance")
def importance(
    x: RandomForest, type: int | None = None, class_: Any = None, scale: bool = True
) -> pd.DataFrame:
    """R's ``randomForest::importance``.

    Parameters
    ----------
    x
        A forest.
    type
        1 for the loss of accuracy when a variable is shuffled, which needs a fit with
        ``importance=True``; 2 for the gain in purity; by default all.
    class_
        The class whose accuracy counts, with type 1.
    scale
        Divide type 1 by its standard error.

    Returns
    -------
    DataFrame
        A row for each variable.
    """
    fit = checked_forest(x)
    values, spreads = fit._importance.copy(), fit._importance_sd
    if flag(scale, "scale") and spreads is not None:
        values[:, :-1] /= np.where(spreads < np.finfo(float).eps, 1.0, spreads)
    measures = fit._by_variable(values, fit.importance.columns)
    if type is None:
        return measures
    if whole_number(type, "type", minimum=1, maximum=2) == 2:
        if class_ is not None:
            raise ArgumentError("type 2 has no measure for each class")
        return measures.iloc[:, -1:]
    if class_ is None:
        return measures.iloc[:, -2:-1]
    if fit.classes is None:
        return measures.iloc[:, :1]
    if label(class_) not in measures.columns:
        raise ArgumentError(f"there is no importance for class {class_!r}")
    return measures.iloc[:, [list(measures.columns).index(label(class_))]]


@r_function("randomForest::varImpPlot")
def varImpPlot(
    x: RandomForest,
    sort: bool = True,
    n_var: int | None = None,
    type: int | None = None,
    class_: Any = None,
    scale: bool = True,
    main: str | None = None,
    *,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes:
    """R's ``randomForest::varImpPlot``: dot charts of `importance`, for up to 30 variables.

    Parameters
    ----------
    x
        A forest.
    sort, n_var
        Whether the largest come first, and how many variables are shown.
    type, class_, scale
        As in `importance`.
    main
        The title.
    ax, **graphics
        Where to draw, and R's graphical arguments.

    Returns
    -------
    Axes
    """
    measures = importance(x, type, class_, scale).iloc[:, -2:]
    if measures.empty:
        raise ArgumentError("type 1 needs a fit with importance=True")
    shown = min(_MOST_PLOTTED, len(measures)) if n_var is None else n_var
    shown = whole_number(shown, "n_var", minimum=1, maximum=len(measures))
    points = graphics.pop("color", None)  # the name in R's dotchart
    style = Style("varImpPlot", graphics if points is None else {"col": points} | graphics)
    return plot_importance(measures, flag(sort, "sort"), shown, main, style, ax)


@r_function("randomForest::getTree")
def getTree(rfobj: RandomForest, k: int = 1, labelVar: bool = False) -> pd.DataFrame:
    """R's ``randomForest::getTree``: tree ``k``, with a row for each node, all counted from 1.

    A factor's split point is the sum of 2^(level - 1) over the levels that go left.

    Parameters
    ----------
    rfobj, k
        A forest, and the tree's number.
    labelVar
        Give variables and classes by name.

    Returns
    -------
    DataFrame
    """
    forest = forest_of(checked_forest(rfobj))
    columns = forest._trees.tree(
        whole_number(k, "k", minimum=1, maximum=forest.ntree) - 1
    ).r_columns()
    if flag(labelVar, "labelVar"):
        names = np.array([None, *rfobj._predictors.names], object)[columns["split var"]]
        columns["split var"] = as_factor(names, "split var").series().array
        if rfobj.type == "classification" and rfobj.classes:
            columns["prediction"] = np.array([None, *rfobj.classes], object)[columns["prediction"]]
    return pd.DataFrame(columns, pd.RangeIndex(1, len(columns["status"]) + 1))


@r_function("randomForest::treesize")
def treesize(x: RandomForest, terminal: bool = True) -> Ints:
    """R's ``randomForest::treesize``: each tree's number of leaves, or of all nodes.

    Parameters
    ----------
    x
        A forest.
    terminal
        Count only the leaves.

    Returns
    -------
    ndarray
    """
    sizes = forest_of(checked_forest(x)).ndbigtree
    return (sizes + 1) // 2 if flag(terminal, "terminal") else sizes


@r_function("randomForest::varUsed")
def varUsed(x: RandomForest, by_tree: bool = False, count: bool = True) -> Ints | list[Ints]:
    """R's ``randomForest::varUsed``: how often each variable splits, or which ones do.

    Parameters
    ----------
    x
        A forest.
    by_tree
        Give a column of counts for each tree, or a list with each tree's variables.
    count
        Give counts, or else the variables' numbers from 1.

    Returns
    -------
    ndarray or list of ndarray
    """
    trees = forest_of(checked_forest(x))._trees
    variables, split = len(x._predictors.names), trees.left > 0
    cells = np.repeat(np.arange(len(trees)) * variables, trees.sizes)[split] + trees.variable[split]
    counts = np.bincount(cells, minlength=len(trees) * variables).reshape(len(trees), variables)
    if flag(count, "count"):
        return counts.T if flag(by_tree, "by_tree") else counts.sum(axis=0)
    if flag(by_tree, "by_tree"):
        return [np.flatnonzero(used) + 1 for used in counts]
    return np.flatnonzero(counts.any(axis=0)) + 1


class Margin(pd.Series):
    """What `margin` returns: a Series that `rcompat.plot` can draw. Its index is the true class."""

    __module__ = "rcompat"

    def _plot_method(
        self, sort: bool = True, *, ax: Axes | None = None, **graphics: Unpack[Graphics]
    ) -> Axes:
        margins = self.sort_values(kind="stable") if flag(sort, "sort") else self
        classes = as_factor(margins.index, "classes")
        return plot_margins(margins.to_numpy(), classes, Style("plot", graphics), ax)


@r_function("randomForest::margin")
def margin(x: Any, observed: Any = None) -> Margin:
    """R's ``randomForest::margin``: the true class's share of the votes less the best other's.

    Parameters
    ----------
    x
        A forest for classes, or a table of votes with a column for each class.
    observed
        The true classes of a table of votes.

    Returns
    -------
    Margin
    """
    if isinstance(x, RandomForest):
        if x.type != "classification":
            raise ArgumentError("margins need a forest for classes")
        if observed is not None:
            raise TypeError("'observed' goes with a table of votes, not with a forest")
        x, observed = x.votes, x.y
    truth, votes = as_column(observed, "observed"), numeric_matrix(x)
    if not isinstance(truth, Factor) or is_na(truth).any():
        raise DataError("'observed' must be a factor without missing values")
    if len(truth) != len(votes.values):
        raise DataError(f"'observed' has {len(truth)} values, but 'x' has {len(votes.values)} rows")
    if votes.names is None or sorted(votes.names) != sorted(truth.levels.labels):
        raise DataError("the column names of 'x' must be the levels of 'observed'")
    shares = votes.values[:, [votes.names.index(name) for name in truth.levels.labels]]
    if (shares > 1).any():
        with np.errstate(invalid="ignore"):
            shares /= row_sums(votes.values)[:, None]
    is_true = truth.codes[:, None] == np.arange(len(truth.levels))
    margins = shares[is_true] - np.where(is_true, -np.inf, shares).max(axis=1)
    return Margin(margins, np.array(truth.levels.labels, object)[truth.codes])
