"""The boosted model: its fields, predictions, text and relative influence."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ... import formula
from ...base import _maths
from ...base._arguments import flag, numeric_vector, whole_number
from ...base._call import Model
from ...base._columns import Levels
from ...base._errors import ArgumentError, FitError, warn
from ...base._storage import result
from ...base._sums import r_sum, row_sums
from ...base._types import Floats, Ints
from ...graphics._style import Graphics, Style
from ._data import Coding, Training
from .kernels._losses import probabilities
from .kernels._rounds import OOB_IMPROVEMENT, TRAIN_ERROR, VALID_ERROR
from .kernels._trees import Trees

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DECILE_NAMES = [f"{percent}%" for percent in range(0, 101, 10)]
_LOGIT_PER_SCORE = {"bernoulli": 1, "pairwise": 1, "adaboost": 2}
#: All of R's losses, since a saved model may have any, and what each one's error is called.
ERROR_NAMES = {
    "gaussian": "Squared error loss",
    "bernoulli": "Bernoulli deviance",
    "adaboost": "AdaBoost exponential bound",
    "multinomial": "Multinomial deviance",
    "poisson": "Poisson deviance",
    "coxph": "Cox partial deviance",
    "laplace": "Absolute loss",
    "quantile": "Quantile loss",
    "tdist": "t-distribution deviance",
    "huberized": "Hinged loss",
    "pairwise": "Ranking loss",
}
_DEFAULT_BARS = 10


def best_round(errors: Floats, what: str) -> int:
    """The first number of trees with the least error."""
    if np.isnan(errors).all():
        raise FitError(f"the model has no {what} error")
    return int(np.nanargmin(errors)) + 1


def checked_model(value: Any) -> GBMModel:
    if not isinstance(value, GBMModel):
        raise TypeError(f"'object' must be a model from gbm(), not {type(value).__name__}")
    return value


@result
class GBMModel(Model):
    """R's class ``gbm``. ``initF`` is the constant that boosting starts from."""

    initF: float
    interaction_depth: int
    n_minobsinnode: int
    shrinkage: float
    bag_fraction: float
    nTrain: int
    train_fraction: float
    var_monotone: Ints
    _loss: str
    _coding: Coding
    _trees: Trees
    _history: Floats
    _scores: Floats
    response_name: str = "y"
    verbose: bool = False
    Terms: formula.Terms | None = None
    cv_folds: int | None = None
    cv_error: Floats | None = None
    _cv_scores: Floats | None = None
    _data: Training | None = None
    _index: pd.Index | None = None
    # Under the multinomial loss, scores have a row for each class and are in this order of rows.
    _classes: Levels | None = None
    _row_order: Ints | None = None
    # The other elements of R's ``distribution``, such as a quantile's alpha.
    _loss_options: dict[str, Any] | None = None

    @property
    def num_classes(self) -> int:
        """The number of trees in each round."""
        return 1 if self._classes is None else len(self._classes)

    @property
    def classes(self) -> list[str] | None:
        """The classes of a multinomial model."""
        return None if self._classes is None else list(self._classes.labels)

    @property
    def distribution(self) -> SimpleNamespace:
        """Has the loss's ``name``, and any settings of it."""
        options = {name.replace(".", "_"): x for name, x in (self._loss_options or {}).items()}
        return SimpleNamespace(name=self._loss, **options)

    @property
    def n_trees(self) -> int:
        return len(self._trees) // self.num_classes

    @cached_property
    def fit(self) -> Floats | pd.Series | pd.DataFrame:
        """Every row's score after the last tree, without the offset.

        As in R, a multinomial model has the first row of each class first; the index tells which.
        """
        if self._row_order is None:
            return _per_row(self._scores.copy(), self._index)
        index = self._row_order if self._index is None else self._index[self._row_order]
        return pd.DataFrame(self._scores.T, index, self.classes, copy=True)

    @cached_property
    def estimator(self) -> pd.DataFrame | None:
        """A multinomial model's `fit` as probabilities."""
        if not isinstance(self.fit, pd.DataFrame):
            return None
        return pd.DataFrame(softmax(self._scores).T, self.fit.index, self.classes)

    @cached_property
    def cv_fitted(self) -> Floats | pd.Series | None:
        """The training rows' held-out scores at the best number of trees."""
        if self._cv_scores is None:
            return None
        if self._classes is not None:
            return self._cv_scores.T.copy()
        index = None if self._index is None else self._index[: self.nTrain]
        return _per_row(self._cv_scores.copy(), index)

    @property
    def train_error(self) -> Floats:
        """The mean deviance of the training rows after each tree."""
        return self._history[:, TRAIN_ERROR]

    @property
    def valid_error(self) -> Floats:
        """The same for the rows after the first ``nTrain``; NaN if there are none."""
        return self._history[:, VALID_ERROR]

    @property
    def oobag_improve(self) -> Floats:
        """How much each tree lowered the loss of the rows outside its bag."""
        return self._history[:, OOB_IMPROVEMENT]

    @property
    def var_names(self) -> np.ndarray:
        """The variables. As in R, a formula's interactions follow, though trees never use them."""
        names, terms = self._coding.names, () if self.Terms is None else self.Terms.labels
        return np.array(terms if terms[: len(names)] == names else names, dtype=object)

    @property
    def var_type(self) -> Ints:
        """The number of levels of each unordered factor, and 0 for other variables."""
        return self._coding.level_counts.copy()

    @cached_property
    def var_levels(self) -> list[Any]:
        """Each variable's levels, or else its deciles."""
        return [
            np.array(kind.labels, dtype=object)
            if isinstance(kind, Levels)
            else pd.Series(kind, _DECILE_NAMES, copy=True)
            for kind in self._coding.values
        ]

    @cached_property
    def trees(self) -> list[list[np.ndarray]]:
        """For each tree, the eight columns of `pretty_gbm_tree`."""
        return [self._trees.columns(start, stop) for start, stop in pairwise(self._trees.starts)]

    @cached_property
    def c_splits(self) -> list[Ints]:
        """For each split on a factor, -1 for the levels that go left and 1 for the others."""
        return [row[row != 0].astype(np.int64) for row in self._trees.directions]

    @cached_property
    def data(self) -> SimpleNamespace | None:
        """The kept data: ``y``, ``x`` (coded, column after column), ``offset`` and ``w``."""
        if (kept := self._data) is None:
            return None
        offset = kept.offset.copy() if kept.offset.any() else np.nan
        y = kept.y.copy()
        if self._classes is not None:
            y = (y == np.arange(self.num_classes)[:, None]).ravel().astype(np.float64)
            offset = np.broadcast_to(offset, len(kept.y)).copy()
        return SimpleNamespace(y=y, x=kept.columns.flatten(), offset=offset, w=kept.weights.copy())

    def __str__(self) -> str:
        # R's gbm.fit keeps no call.
        lines = [] if self.call is None or self.call.function == "gbm_fit" else [str(self.call)]
        lines.append(f"A gradient boosted model with {self._loss_text()} loss function.")
        lines.append(f"{self.n_trees} iterations were performed.")
        if self.cv_error is not None:
            best = best_round(self.cv_error, "cross-validation")
            lines.append(f"The best cross-validation iteration was {best}.")
        if self.train_fraction < 1:
            lines.append(f"The best test-set iteration was {self._best_count()}.")
        used = np.count_nonzero(self._influence(self._best_count()) > 0)
        lines.append(
            f"There were {len(self.var_names)} predictors of which {used} had non-zero influence."
        )
        return "\n".join(lines)

    def predict(
        self,
        newdata: Any = None,
        n_trees: int | Sequence[int] | None = None,
        type: str = "link",
        single_tree: bool = False,
    ) -> Floats | pd.Series | pd.DataFrame:
        """R's ``predict.gbm``: a score for each row, or a column of them for each of ``n_trees``.

        Parameters
        ----------
        newdata
            The rows to predict; by default those of training. An unseen level counts as missing.
        n_trees
            One number of trees or several. By default the best on the held-out rows, or by cross-
            validation, or else all.
        type
            "link", or "response" for probabilities.
        single_tree
            Give the step of that round alone.

        Returns
        -------
        ndarray, Series or DataFrame
            As in R, a multinomial model gives an array by row, class and number of trees.
        """
        if type not in ("link", "response"):
            raise ArgumentError(f"'type' must be either 'link' or 'response', not {type!r}")
        single_tree = flag(single_tree, "single_tree")
        if newdata is not None:
            columns, index = self._coding.columns_for(newdata)
        elif self._data is not None:
            columns, index = self._data.columns, self._index
        else:
            raise ArgumentError("'newdata' is needed, as the model was fitted with keep_data=False")
        counts = self._tree_counts(n_trees, minimum=int(single_tree))
        scores = self._scores_after(counts, columns, single_tree)
        if self.Terms is not None and self.Terms.offsets:
            warn("predict does not add the offset to the predicted values")
        if self._classes is not None:
            if single_tree and max(counts) > 1:
                warn("these are the trees of that round alone; R adds up others by mistake")
            return (np.array(list(map(softmax, scores))) if type == "response" else scores).T
        scores = scores[:, 0]
        if type == "response":
            scores = on_response_scale(scores, self._loss)
        if len(counts) == 1:
            return _per_row(scores[0], index)
        return pd.DataFrame(scores.T, index, list(map(str, counts)))

    def summary(
        self,
        cBars: int | None = None,
        n_trees: int | None = None,
        plotit: bool = True,
        order: bool = True,
        method: Callable[[GBMModel, int], Any] | None = None,
        normalize: bool = True,
        *,
        ax: Axes | None = None,
        **graphics: Unpack[Graphics],
    ) -> pd.DataFrame:
        """R's ``summary.gbm``: each variable's relative influence, also drawn as ``cBars`` bars.

        Parameters
        ----------
        cBars, plotit
            How many variables to draw, and whether to.
        n_trees
            How many trees count; by default all.
        order, normalize
            Put the largest first, and scale the sum to 100.
        method
            A function of the model and a number of trees; by default `relative_influence`.
        ax, **graphics
            Where to draw, and R's graphical arguments.

        Returns
        -------
        DataFrame
            The columns ``var`` and ``rel_inf``.
        """
        style = Style("summary", graphics)
        count = self.n_trees if n_trees is None else whole_number(n_trees, "n_trees", minimum=1)
        count = self._tree_counts(count, minimum=1)[0]
        found = self._influence(count) if method is None else method(self, count)
        influence = numeric_vector(found, "the influence", length=len(self.var_names), finite=False)
        influence = np.maximum(influence, 0)
        rows = np.argsort(-influence, kind="stable") if flag(order, "order") else slice(None)
        if flag(normalize, "normalize"):
            with np.errstate(invalid="ignore"):
                influence = 100 * influence / r_sum(influence)
        names = self.var_names[rows]
        table = pd.DataFrame({"var": names, "rel_inf": influence[rows]}, index=names)
        if flag(plotit, "plotit"):
            from ._plot import plot_influence

            bars = len(table) if cBars is None else whole_number(cBars, "cBars") or _DEFAULT_BARS
            plot_influence(table["rel_inf"].head(bars), style, ax)
        return table

    def plot(  # type: ignore[misc]  # R's `type` here is the scale, not the graphical one
        self,
        i_var: int | str | Sequence[int] | Sequence[str] = 1,
        n_trees: int | None = None,
        continuous_resolution: int = 100,
        return_grid: bool = False,
        type: str = "link",
        level_plot: bool = True,
        contour: bool = False,
        number: int = 4,
        overlap: float = 0.1,
        col_regions: Any = "viridis",
        *,
        ax: Axes | None = None,
        **graphics: Unpack[Graphics],
    ) -> Axes | pd.DataFrame:
        """R's ``plot.gbm``: the effect of some variables, with the others averaged out.

        Parameters
        ----------
        i_var
            The variables, by name or by position from 1. Up to three can be drawn.
        n_trees
            How many trees to use; by default all.
        continuous_resolution
            The number of points along a numeric variable.
        return_grid
            Give the table and draw nothing.
        type
            "link", or "response" for the probabilities of bernoulli and multinomial.
        level_plot, contour, col_regions
            For two numeric variables: a map of colours or else a surface, whether the map has
            contour lines, and its colours.
        number, overlap
            Into how many panels a third numeric variable is cut, and the share that they overlap.
        ax, **graphics
            Where to draw, and R's graphical arguments. Panels divide the room of ``ax``.

        Returns
        -------
        Axes or DataFrame
            The first panel; or the grid, with the effect as ``y`` or as ``y.<class>``.
        """
        from ._dependence import dependence
        from ._plot_dependence import Layout, plot_dependence

        layout = Layout.checked(level_plot, contour, number, overlap, col_regions, graphics)
        grid, count = dependence(self, i_var, n_trees, continuous_resolution, type)
        if count > 3:
            warn("no more than three variables can be drawn; this is their grid")
        if flag(return_grid, "return_grid") or count > 3:
            return grid
        return plot_dependence(grid, count, layout, ax)

    def _loss_text(self) -> str:
        if self._loss != "pairwise":
            return self._loss
        options = self._loss_options or {}
        rank = f", max.rank={options['max.rank']:.0f}" if options.get("max.rank", 0) > 0 else ""
        return f"pairwise (metric={options.get('metric')}{rank})"

    def _best_count(self) -> int:
        if self.train_fraction < 1:
            return best_round(self.valid_error, "test")
        if self.cv_error is not None:
            return best_round(self.cv_error, "cross-validation")
        return self.n_trees

    def _tree_counts(self, n_trees: Any, minimum: int) -> list[int]:
        asked = (
            np.empty(0) if n_trees is None else numeric_vector(n_trees, "n_trees", minimum=minimum)
        )
        if not len(asked):
            print(f"Using {self._best_count()} trees...\n", file=sys.stderr)
            return [self._best_count()]
        if max(asked) > self.n_trees:
            warn(f"'n_trees' exceeds the number of trees fitted; using {self.n_trees}")
        return [int(min(count, self.n_trees)) for count in asked]

    def _scores_after(self, counts: Sequence[int], columns: Floats, single: bool = False) -> Floats:
        """Scores by number of trees, class and row; if ``single``, of that one round alone."""
        level_counts, added, classes = self.var_type, 0, self.num_classes
        scores = np.zeros((len(counts), classes, columns.shape[1]))
        running = np.full(scores.shape[1:], self.initF)
        for place, count in sorted(enumerate(counts), key=lambda pair: pair[1]):
            stop = count * classes
            if single:
                self._trees.add_predictions(
                    scores[place], columns, level_counts, stop - classes, stop
                )
            else:
                self._trees.add_predictions(running, columns, level_counts, added, stop)
                scores[place], added = running, stop
        return scores

    def _influence(self, n_trees: int) -> Floats:
        return self._trees.gains_by_variable(n_trees * self.num_classes, len(self.var_names))


def on_response_scale(scores: Floats, loss: str) -> Floats:
    if loss in _LOGIT_PER_SCORE:
        return probabilities(_LOGIT_PER_SCORE[loss] * scores)
    return _maths.exp(scores) if loss == "poisson" else scores


def softmax(scores: Floats) -> Floats:
    """Probabilities from a row of scores for each class. Like R's, it does not guard overflow."""
    odds = _maths.exp(scores)
    with np.errstate(invalid="ignore"):
        return odds / row_sums(odds.T)


def _per_row(values: Floats, index: pd.Index | None) -> Floats | pd.Series:
    return values if index is None else pd.Series(values, index, copy=False)
