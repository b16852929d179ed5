"""The result of `train`, and its predictions."""

from __future__ import annotations

from dataclasses import KW_ONLY, replace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ...base import _generics
from ...base._arguments import flag, match_option, whole_number
from ...base._call import Model, r_function
from ...base._columns import Factor, Levels
from ...base._errors import ArgumentError, DataError
from ...base._storage import result
from ...base._table import Matrix, as_table
from ...base._types import Floats
from ...formula import DesignSpec, NaAction
from ...graphics._style import Style
from ._cases import (
    OUTCOME,
    Predictors,
    as_predictors,
    names_of,
    series_of,
    table_of,
    transformed,
    unlabelled,
)
from ._confusion import ResampledConfusion, resampled_confusion
from ._control import TrainControl, storable
from ._plot import plot_results
from ._tables import is_at
from ._text import train_text
from .methods import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Train(Model):
    """What `train` returns: caret's ``train`` object.

    ``results`` has a row for each grid point, and ``bestTune`` is the chosen one. ``resample``
    holds the measures, ``resampledCM`` the confusion matrices and ``pred`` the held-out predictions
    of each resample. ``finalModel`` knows nothing of dummy columns or of ``preProcess``, so predict
    from this object. ``times`` are in seconds.
    """

    _: KW_ONLY
    method: str
    results: pd.DataFrame
    bestTune: pd.DataFrame
    metric: str
    maximize: bool
    perfNames: list[str]
    control: TrainControl
    finalModel: Any
    preProcess: Any
    trainingData: pd.DataFrame | None
    resample: pd.DataFrame | None
    resampledCM: pd.DataFrame | None
    pred: pd.DataFrame | None
    yLimits: Floats | None
    dots: dict[str, Any]
    times: dict[str, float | None]
    na_action: pd.Series | None = None
    _levels: Levels | None
    #: The columns before the preprocessing, and after it.
    _inputs: tuple[str, ...]
    _model_inputs: tuple[str, ...]
    _design: DesignSpec | None = None

    @property
    def modelType(self) -> str:
        return "Regression" if self._levels is None else "Classification"

    @property
    def levels(self) -> list[str] | None:
        return None if self._levels is None else list(self._levels.labels)

    @property
    def terms(self) -> str | None:
        """The formula, with any dot written out."""
        return None if self._design is None else self._design.terms.formula

    @property
    def coefnames(self) -> list[str] | None:
        return None if self._design is None else list(self._inputs)

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._design is None else self._design.frame.xlevels

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return None if self._design is None else self._design.contrasts_for_users()

    @overload
    def predict(
        self, newdata: Any = None, type: Literal["raw"] = "raw", na_action: NaAction = "na.omit"
    ) -> pd.Series: ...
    @overload
    def predict(
        self, newdata: Any = None, *, type: Literal["prob"], na_action: NaAction = "na.omit"
    ) -> pd.DataFrame: ...
    @overload
    def predict(
        self, newdata: Any = None, type: str = "raw", na_action: NaAction = "na.omit"
    ) -> pd.Series | pd.DataFrame: ...
    def predict(
        self, newdata: Any = None, type: str = "raw", na_action: NaAction = "na.omit"
    ) -> pd.Series | pd.DataFrame:
        """caret's ``predict.train``: code and preprocess new rows, and ask the final model.

        Parameters
        ----------
        newdata
            A table, whose columns are found by name. By default the training rows.
        type
            "raw" for classes or numbers, or "prob" for a column for each class.
        na_action
            After a formula, what happens to incomplete rows: they are dropped, unless this is
            "na.pass", which imputation needs.

        Returns
        -------
        pandas.Series or pandas.DataFrame
            Under the index of the rows that were predicted.
        """
        type = match_option(type, ("raw", "prob"), "type")
        if type == "prob" and not METHODS[self.method].gives_probabilities(self._levels):
            raise ArgumentError(f"this '{self.method}' model gives no class probabilities")
        if newdata is None:
            if self.control.method == "oob":
                return self._out_of_bag(type)
            if self.trainingData is None:
                raise ArgumentError("'newdata' is needed, as the model did not keep its data")
            newdata = self.trainingData.drop(columns=OUTCOME, errors="ignore")
            if not self.xlevels:  # caret drops incomplete rows only while it makes dummy columns
                na_action = "na.pass"
        if self._design is None:
            table = as_table(newdata, "newdata")
            if isinstance(newdata, np.ndarray):
                raise DataError("'newdata' needs column names; give a data frame")
            present = {name: table.given(name) for name in self._inputs if name in table}
            return self._predict(as_predictors(pd.DataFrame(present, table.index), "newdata"), type)
        design = self._design.matrix_for(newdata, na_action)
        # A model from R has R's spelling of the columns.
        names = self._inputs if len(self._inputs) == len(design.names) else design.names
        x = Matrix(design.values, names, design.rows.index)
        return self._predict(_columns(x, self._inputs), type)

    def _predict(self, x: Predictors, type: str) -> pd.Series | pd.DataFrame:
        method, levels, index = METHODS[self.method], self._levels, table_of(x).index
        if len(index) == 0:
            empty = np.empty(0) if levels is None else Factor(np.empty(0, np.int32), levels)
            return (
                series_of(empty, index)
                if type == "raw"
                else pd.DataFrame([], index, self.levels, float)
            )
        x = transformed(self.preProcess, unlabelled(x))
        table = table_of(_columns(x, self._model_inputs))
        (model,) = method.submodels(self.finalModel, self.bestTune.to_dict("records"))
        if levels is not None and type == "prob":
            return pd.DataFrame(method.probabilities(model, table, levels), index, self.levels)
        predicted = method.predict(model, table, levels)
        return series_of(self._bounded(predicted) if levels is None else predicted, index)

    def _out_of_bag(self, type: str) -> pd.Series | pd.DataFrame:
        if type == "prob":
            return self.finalModel.predict(type="prob")
        predicted = self.finalModel.predict()
        if self._levels is not None:
            return self._levels.series(predicted.array.codes, predicted.index)
        return pd.Series(self._bounded(predicted.to_numpy()), predicted.index)

    def _bounded(self, values: Any) -> Floats:
        bounds = self.control.predictionBounds
        limits = (-np.inf, np.inf) if self.yLimits is None else self.yLimits
        for bound, limit, within in zip(bounds, limits, (np.maximum, np.minimum)):
            if bound is not None and bound is not False:
                values = within(values, limit if bound is True else bound)
        return values

    def summary(self, *args: Any, **kwargs: Any) -> Any:
        """caret's ``summary.train``: the final model's summary.

        Parameters
        ----------
        *args, **kwargs
            Those of the final model's ``summary``.

        Returns
        -------
        What the final model's ``summary`` returns.
        """
        return _generics.summary(self.finalModel, *args, **kwargs)

    def fitted(self) -> Any:
        """caret's ``fitted.train``.

        Returns
        -------
        The final model's fitted values or, if it has none, the training rows' predictions.
        """
        has_own = any(hasattr(self.finalModel, name) for name in ("fitted", "fitted_values"))
        return _generics.fitted(self.finalModel) if has_own else self.predict()

    def residuals(self, *args: Any, **kwargs: Any) -> Any:
        """caret's ``residuals.train``, for a regression.

        Parameters
        ----------
        *args, **kwargs
            Those of the final model's ``residuals``.

        Returns
        -------
        The final model's residuals or, if it has none, the response less the predictions.
        """
        if self._levels is not None:
            raise ArgumentError("train() only produces residuals on numeric outcomes")
        if hasattr(self.finalModel, "residuals"):
            return _generics.residuals(self.finalModel, *args, **kwargs)
        predicted = self.predict()
        assert self.trainingData is not None
        return (self.trainingData[OUTCOME] - predicted).rename(None)

    def plot(
        self,
        plotType: str = "scatter",
        metric: str | None = None,
        *,
        ax: Axes | None = None,
        **graphics: Any,
    ) -> Axes:
        """caret's ``plot.train``: the measure over the parameter that has the most values.

        Parameters
        ----------
        plotType
            "scatter" or "line", with a line for each setting of the other parameters; or "level",
            a heat map of two parameters.
        metric
            The column of ``results`` to draw; by default the one that chose the model.
        ax
            The Matplotlib axes to draw on.
        **graphics
            R's graphical arguments, such as ``log``, ``ylim`` and ``main``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        kind = match_option(plotType, ("scatter", "line", "level"), "plotType")
        return plot_results(self, kind, metric or self.metric, Style("plot", graphics), ax)

    def print(self, selectCol: bool = False, showSD: bool = False, digits: int = 7) -> None:
        """caret's ``print.train`` with its options; ``print(fit)`` takes the defaults.

        Parameters
        ----------
        selectCol, showSD
            Whether to mark the chosen row, and to show standard deviations.
        digits
            The number of significant digits.
        """
        digits = whole_number(digits, "digits", minimum=1, maximum=22)
        print(train_text(self, flag(selectCol, "selectCol"), flag(showSD, "showSD"), digits))

    def __str__(self) -> str:
        return train_text(self)

    def _confusion_matrix(
        self, norm: str = "overall", dnn: tuple[str, str] = ("Prediction", "Reference")
    ) -> ResampledConfusion:
        return resampled_confusion(self, norm, dnn)

    def _for_storage(self) -> Train:
        dots = {name: storable(value) for name, value in self.dots.items()}
        call = self.call and self.call._for_storage()
        if call is not None and isinstance(given := call.arguments.get("trControl"), TrainControl):
            call.arguments["trControl"] = given._without_functions()
        return replace(self, control=self.control._without_functions(), dots=dots, call=call)


def _columns(x: Predictors, names: tuple[str, ...]) -> Predictors:
    if (found := names_of(x)) == names:
        return x
    if absent := [name for name in names if name not in found]:
        raise DataError(f"'newdata' has no column {', '.join(map(repr, absent[:10]))}")
    if isinstance(x, Matrix):
        return Matrix(x.values.take([found.index(name) for name in names], axis=1), names, x.index)
    return as_predictors(x[list(names)], "newdata")


def as_train(fit: Any) -> Train:
    if not isinstance(fit, Train):
        raise ArgumentError(f"a model from train() is needed, not {type(fit).__name__}")
    return fit


@r_function("caret::getTrainPerf")
def getTrainPerf(x: Train) -> pd.DataFrame:
    """caret's ``getTrainPerf``: the chosen model's resampled measures.

    Parameters
    ----------
    x
        What `train` returned.

    Returns
    -------
    pandas.DataFrame
        One row, with "Train" before each measure's name, and the ``method``.
    """
    if as_train(x).results.empty:
        raise ArgumentError("a model that was not resampled has no measures")
    measures = [name for name in x.results if name in x.perfNames]
    chosen = x.results.loc[is_at(x.results, x.bestTune), measures].add_prefix("Train")
    return chosen.assign(method=x.method).set_axis(pd.RangeIndex(1, 2))
