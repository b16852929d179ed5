"""The result of ``svm``: its fields, predictions and summary."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np
import pandas as pd

from ...base._arguments import flag
from ...base._call import Printed
from ...base._columns import Levels
from ...base._errors import ArgumentError, FitError, warn
from ...base._storage import result
from ...base._types import Bools, Floats, Ints
from ...formula import NaAction, Rows, na_action_name
from ...graphics._style import Graphics, Style
from ._calibration import sigmoid
from ._fitted import FittedRows, MachineModel
from ._inputs import Columns, SvmScaling, list_text, unscaled
from ._machine import ONE_CLASS, Machine, starts_of, winners
from ._plot import Look, plot_regions
from ._text import svm_summary_text, svm_text
from .kernels._decision import Expansion
from .kernels._probability import approached_shares
from .kernels._similarity import LINEAR, Points, Similarity, is_sparse

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from scipy.sparse import csr_matrix

EMPTY_MODEL = "the model is empty: it has no support vectors"


@result
class SvmPrediction:
    """A prediction with the attributes that R hangs on it; None for those not asked for."""

    predicted: pd.Series
    decision_values: pd.DataFrame | None = None
    probabilities: pd.DataFrame | None = None

    def __repr__(self) -> str:
        return list_text(self)


@result
class SvmModel(MachineModel):
    """e1071's class ``svm``. As in R, ``type`` and ``kernel`` are codes from 0.

    ``labels`` gives the classes in the order in which the machine holds them, by their level's
    number. Coefficients, support vectors and decision values are in scaled units.
    """

    type: int
    kernel: int
    cost: float
    degree: int
    gamma: float
    coef0: float
    nu: float
    epsilon: float
    nSV: Ints
    index: Ints
    rho: Floats
    coefs: Floats | None
    compprob: bool
    _vectors: Points
    _columns: Columns
    _rows: Rows
    _fitted: FittedRows | None = None
    _response: Floats | None = None
    _levels: Levels | None = None
    labels: Ints = field(default_factory=lambda: np.zeros(2, np.int32))
    y_scale: SvmScaling | None = None
    probA: Floats | None = None
    probB: Floats | None = None
    sigma: float | None = None
    accuracies: Floats | None = None
    tot_accuracy: float | None = None
    MSE: Floats | None = None
    tot_MSE: float | None = None
    scorrcoeff: float | None = None

    @property
    def nclasses(self) -> int:
        return len(self.labels)

    @property
    def tot_nSV(self) -> int:
        return self._vectors.shape[0]

    @property
    def sparse(self) -> bool:
        return is_sparse(self._vectors)

    @property
    def scaled(self) -> Bools:
        return self._columns.scaled.copy()

    @cached_property
    def x_scale(self) -> SvmScaling | None:
        return self._columns.scaling()

    @cached_property
    def SV(self) -> Floats | pd.DataFrame | csr_matrix:
        return self._columns.labelled(self._vectors, self._rows.index.take(self.index - 1))

    @property
    def levels(self) -> list[str] | Floats | None:
        """The response's levels or, in a regression, its distinct values after scaling."""
        if self._levels is not None:
            return list(self._levels.labels)
        if self.type == ONE_CLASS or self._response is None:
            return None
        scaling = self.y_scale or SvmScaling(0.0, 1.0)
        return pd.unique((self._response - scaling.scaled_center) / scaling.scaled_scale)

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        design = self._columns.design
        return None if design is None else design.frame.xlevels

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    @cached_property
    def fitted(self) -> pd.Series | None:
        return self._fitted_values(pad=False)

    @cached_property
    def decision_values(self) -> pd.DataFrame | None:
        known = self._decided()
        if known is None or known.decisions is None:
            return None
        return known.rows.table(known.decisions, self._pair_names(), pad=False)

    @cached_property
    def residuals(self) -> pd.Series | None:
        return self._residuals(pad=False)

    @overload
    def predict(
        self,
        newdata: Any = None,
        decision_values: Literal[False] = False,
        probability: Literal[False] = False,
        *,
        na_action: NaAction = ...,
    ) -> pd.Series: ...
    @overload
    def predict(
        self,
        newdata: Any,
        decision_values: Literal[True],
        probability: bool = False,
        *,
        na_action: NaAction = ...,
    ) -> SvmPrediction: ...
    @overload
    def predict(
        self,
        newdata: Any,
        decision_values: bool = False,
        *,
        probability: Literal[True],
        na_action: NaAction = ...,
    ) -> SvmPrediction: ...
    @overload
    def predict(
        self,
        newdata: Any = None,
        decision_values: bool = False,
        probability: bool = False,
        *,
        na_action: NaAction = ...,
    ) -> pd.Series | SvmPrediction | None: ...
    def predict(
        self,
        newdata: Any = None,
        decision_values: bool = False,
        probability: bool = False,
        *,
        na_action: NaAction = "na.omit",
    ) -> pd.Series | SvmPrediction | None:
        """R's ``predict.svm``: a Series or, with either extra, an `SvmPrediction`.

        As in R, a row with an NA in any column of ``newdata`` is dropped, or padded under
        na.exclude. With ``probability``, the most probable class replaces the one with most votes.

        Parameters
        ----------
        newdata
            The rows to predict. Without it, the fitted values are returned.
        decision_values, probability
            Whether to add each pair's decision values, and each class's probability.
        na_action
            What to do with incomplete rows.

        Returns
        -------
        pandas.Series or SvmPrediction
        """
        wants_decisions = flag(decision_values, "decision_values")
        wants_shares = flag(probability, "probability")
        if newdata is None:
            return self._fitted_method()
        points, rows = self._columns.points(newdata, na_action_name(na_action), all_columns=True)
        decisions = self._machine().decide(points)
        shares = self._shares(decisions) if wants_shares and self.type < ONE_CLASS else None
        predicted = self._predicted(decisions, shares, rows, pad=None)
        if not (wants_decisions or wants_shares):
            return predicted
        return SvmPrediction(
            predicted,
            rows.table(decisions, self._pair_names()) if wants_decisions else None,
            None if shares is None else rows.table(shares, self._class_names()),
        )

    def coef(self) -> pd.Series:
        """R's ``coef.svm``: the hyperplane of a linear machine, in scaled units.

        Returns
        -------
        pandas.Series
            The intercept, then a coefficient for each column.
        """
        if self.kernel != LINEAR or self.nclasses > 2:
            raise ArgumentError("coef() needs the linear kernel, and regression or two classes")
        normal = self._vectors.T @ self._machine().expansion.coefs[:, 0]
        names = self._columns.names or map(str, range(1, len(normal) + 1))
        return pd.Series(np.r_[-self.rho, normal], index=["(Intercept)", *names])

    def summary(self) -> SvmSummary:
        """R's ``summary.svm``.

        Returns
        -------
        SvmSummary
        """
        return SvmSummary(self)

    def plot(
        self,
        data: Any,
        formula: str | None = None,
        fill: bool = True,
        grid: int = 50,
        slice: Mapping[str, Any] | None = None,
        symbolPalette: Sequence[Any] | None = None,
        svSymbol: str | int = "x",
        dataSymbol: str | int = "o",
        *,
        color_palette: Any = None,
        ax: Axes | None = None,
        **graphics: Unpack[Graphics],
    ) -> Axes:
        """R's ``plot.svm``: the classes over two variables, given as ``"vertical ~ horizontal"``.

        Parameters
        ----------
        data
            The points to draw, usually those of the fit.
        formula
            The two axes; not needed with two predictors.
        fill, grid
            Whether to shade the classes' regions, and on how many points along each axis.
        slice
            The values of the other variables, which default to 0 or the first level.
        symbolPalette, svSymbol, dataSymbol
            The classes' colours, and the symbols of support vectors and of other points.
        color_palette
            The regions' colours, which ``col`` also sets.
        ax
            The axes to draw on; by default those of a new figure.
        **graphics
            R's graphical arguments, such as ``main`` and ``xlim``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        shades = graphics.get("col") if color_palette is None else color_palette
        look = Look(symbolPalette, shades, dataSymbol, svSymbol, Style("plot", graphics))
        return plot_regions(self, data, formula, fill, grid, slice, look, ax)

    def __str__(self) -> str:
        return svm_text(self).removesuffix("\n")

    def _machine(self) -> Machine:
        if self.coefs is None:
            raise FitError(EMPTY_MODEL)
        similarity = Similarity(
            int(self.kernel), float(self.gamma), float(self.coef0), int(self.degree)
        )
        starts = starts_of(self.nSV if self.type < ONE_CLASS else [self.tot_nSV, 0])
        coefs, rho = (np.ascontiguousarray(part, np.float64) for part in (self.coefs, self.rho))
        return Machine(self._vectors, Expansion(similarity, starts, coefs, rho))

    def _fitted_method(self) -> pd.Series | None:
        return self._fitted_values(pad=None)

    def _residuals_method(self) -> pd.Series | None:
        return self._residuals(pad=None)

    def _fitted_values(self, pad: bool | None) -> pd.Series | None:
        known = self._decided()
        if known is None or known.outcomes is None:
            return known and self._predicted(known.decisions, None, known.rows, pad)
        if self._levels is None:
            return known.rows.series(known.outcomes, pad)
        return known.rows.factor(known.outcomes.astype(np.int32), self._levels, pad)

    def _residuals(self, pad: bool | None) -> pd.Series | None:
        known, values = self._decided(), self.fitted
        if known is None or values is None or self._response is None or self.type < ONE_CLASS:
            return None
        has_response = np.isin(known.rows.kept, self._rows.kept)
        return self._rows.series(self._response - values.to_numpy()[has_response], pad)

    def _predicted(
        self, decisions: Any, shares: Floats | None, rows: Rows, pad: bool | None
    ) -> pd.Series:
        if self._levels is not None:
            places = winners(decisions, self.nclasses) if shares is None else shares.argmax(axis=1)
            return rows.factor(self.labels[places] - 1, self._levels, pad)
        if self.type != ONE_CLASS:
            return rows.series(unscaled(decisions[:, 0], self.y_scale), pad)
        inside = rows.series(decisions[:, 0] > 0, pad)
        return inside if inside.dtype == bool else inside.astype("boolean")

    def _shares(self, decisions: Floats) -> Floats | None:
        if self.probA is None or self.probB is None:
            warn("the machine was not trained with probability=True, so it has no probabilities")
            return None
        return approached_shares(sigmoid(decisions, self.probA, self.probB), self.nclasses)

    def _class_names(self) -> list[str]:
        return [self._levels.labels[code - 1] if self._levels else "" for code in self.labels]

    def _pair_names(self) -> list[str]:
        return list(map("/".join, combinations(self._class_names(), 2)))


@result
class SvmSummary(Printed):
    """R's ``summary.svm``: the model's fields, printed with its classes and cross-validation."""

    _model: SvmModel

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._model, name)

    def __str__(self) -> str:
        return svm_summary_text(self._model).removesuffix("\n")
