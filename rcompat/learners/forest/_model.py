"""A fitted forest, with R's fields."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from ...base._call import Model
from ...base._columns import Levels
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._types import Floats, Ints
from ...formula import Rows, Terms
from ...graphics._style import Style
from ._plot import plot_errors
from ._predict import ForestPrediction, predict_forest
from ._predictors import Predictors
from ._text import forest_text
from ._trees import Forest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Assessed:
    """How a forest fares on rows that are new to its trees. ``_levels`` is None in regression."""

    _error_label: ClassVar[str]

    _rows: Rows
    _levels: Levels | None = None
    _y: Any = None
    _predicted: Any = None
    _errors: Floats | None = None  # after each tree
    _votes: Floats | None = None
    _proximity: Floats | None = None
    rsq: Floats | None = None

    @cached_property
    def predicted(self) -> pd.Series | None:
        return self._by_row(self._predicted)

    @cached_property
    def votes(self) -> pd.DataFrame | None:
        if self._levels is None:
            return None
        return self._rows.table(self._votes, self._levels.labels, pad=False)

    @property
    def mse(self) -> Floats | None:
        return self._errors if self._levels is None else None

    @cached_property
    def err_rate(self) -> pd.DataFrame | None:
        if self._levels is None or self._errors is None:
            return None
        columns = [self._error_label, *self._levels.labels]
        return pd.DataFrame(self._errors, columns=columns, copy=True)

    @cached_property
    def confusion(self) -> pd.DataFrame | None:
        if self._levels is None or self._errors is None or self._y is None:
            return None
        labels, decided = list(self._levels.labels), self._predicted >= 0
        pairs = self._y[decided].astype(np.int64) * len(labels) + self._predicted[decided]
        table = np.bincount(pairs, minlength=len(labels) ** 2).reshape(len(labels), -1)
        with np.errstate(invalid="ignore"):
            errors = 1 - table.diagonal() / table.sum(axis=1)
        return pd.DataFrame(np.column_stack([table, errors]), labels, [*labels, "class.error"])

    def _by_row(self, values: Any, pad: bool | None = False) -> pd.Series | None:
        if values is None:
            return None
        if self._levels is None:
            return self._rows.series(values, pad)
        return self._rows.factor(values, self._levels, pad)


@result
class ForestTest(Assessed):
    """The ``test`` field of R's ``randomForest`` object: the results for ``xtest``."""

    _error_label = "Test"

    _: KW_ONLY
    _training_rows: Rows

    def __repr__(self) -> str:
        return f"<ForestTest of {len(self._rows)} rows>"

    @cached_property
    def proximity(self) -> pd.DataFrame | None:
        """To the test rows, then to the training rows."""
        if self._proximity is None:
            return None
        return self._rows.table(self._proximity, self._rows.index.append(self._training_rows.index))


@result
class RandomForest(Assessed, Model):
    """What R's ``randomForest`` returns. Predictions, votes and errors are out of bag."""

    _error_label = "OOB"

    _: KW_ONLY
    type: str
    ntree: int
    mtry: int
    oob_times: Ints
    forest: Forest | None = None
    test: ForestTest | None = None
    inbag: Ints | None = None
    coefs: Floats | None = None
    _predictors: Predictors
    _importance: Floats
    _importance_sd: Floats | None = None
    _local_importance: Floats | None = None

    def __str__(self) -> str:
        return forest_text(self)

    @cached_property
    def y(self) -> pd.Series | None:
        return self._by_row(self._y)

    @property
    def classes(self) -> list[str] | None:
        return None if self._levels is None else list(self._levels.labels)

    @property
    def terms(self) -> Terms | None:
        return None if self._predictors.spec is None else self._predictors.spec.terms

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    @cached_property
    def importance(self) -> pd.DataFrame:
        """The measures as they are; the function `importance` scales them."""
        return self._by_variable(self._importance, self._measures[-self._importance.shape[1] :])

    @cached_property
    def importanceSD(self) -> pd.DataFrame | pd.Series | None:
        if self._importance_sd is None:
            return None
        table = self._by_variable(self._importance_sd, self._measures[:-1])
        return table.iloc[:, 0].rename(None) if self._levels is None else table

    @cached_property
    def localImportance(self) -> pd.DataFrame | None:
        if self._local_importance is None:
            return None
        return self._by_variable(self._local_importance, self._rows.index)

    @cached_property
    def proximity(self) -> pd.DataFrame | None:
        if self._proximity is None:
            return None
        return pd.DataFrame(self._proximity, self._rows.index, self._rows.index, copy=True)

    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        norm_votes: bool = True,
        predict_all: bool = False,
        proximity: bool = False,
        nodes: bool = False,
        cutoff: Any = None,
    ) -> pd.Series | pd.DataFrame | ForestPrediction:
        """R's ``predict.randomForest``; without ``newdata``, the out-of-bag results.

        As in R, the draws that break tied votes do not move the random stream.

        Parameters
        ----------
        newdata
            The rows to predict.
        type
            "response" (or "class"), "prob" or "vote".
        norm_votes
            Give votes as shares.
        predict_all, proximity, nodes
            Also give each tree's predictions, the rows' proximities, or their leaves.
        cutoff
            Replaces the fit's.

        Returns
        -------
        Series, DataFrame or ForestPrediction
            The last if any extra is asked for.
        """
        return predict_forest(
            self, newdata, type, norm_votes, predict_all, proximity, nodes, cutoff
        )

    def plot(
        self, type: str = "l", main: str | None = None, *, ax: Axes | None = None, **graphics: Any
    ) -> Axes:
        """R's ``plot.randomForest``: the errors against the number of trees.

        Parameters
        ----------
        type, main
            R's type of plot, and the title.
        ax, **graphics
            Where to draw, and R's graphical arguments.

        Returns
        -------
        Axes
        """
        return plot_errors(self, Style("plot", graphics, type=type, main=main), ax)

    @property
    def _measures(self) -> list[str]:
        if self._levels is None:
            return ["%IncMSE", "IncNodePurity"]
        return [*self._levels.labels, "MeanDecreaseAccuracy", "MeanDecreaseGini"]

    def _by_variable(self, values: Floats, columns: Any) -> pd.DataFrame:
        return pd.DataFrame(values, list(self._predictors.names), columns, copy=True)


def checked_forest(fit: Any) -> RandomForest:
    if not isinstance(fit, RandomForest):
        raise ArgumentError(f"a fit by randomForest is needed, not {type(fit).__name__}")
    return fit
