"""What a fitted glm stores, and R's fields, which are made from that when first read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...base._storage import result
from ...base._types import Floats, Ints
from ...formula import Rows
from ...linear import FormulaSource, LinearModel, LmQr, log_likelihood
from ._control import GlmControl
from ._family import GlmFamily
from ._response import Response, prepare_response
from ._scoring import Problem, Solution
from ._theta import Counts


@result
class GlmQr(LmQr):
    """R's ``qr`` object for the last weighted least-squares step, in LINPACK's layout."""


@dataclass(eq=False, repr=False)
class GlmFields(LinearModel):
    """``_columns`` is the model matrix, transposed; R keeps as much, in its QR decomposition."""

    family: GlmFamily
    control: GlmControl
    _names: tuple[str, ...]
    _columns: Floats
    _y: Floats
    _prior: Floats
    _trials: Floats | None
    _offset: Floats | None
    _intercept: bool
    _solution: Solution
    _rows: Rows
    _source: FormulaSource | None = None
    _fitted_null_deviance: float | None = None
    _saved_aic: float | None = None  # R's own, since it may not have kept the numbers of trials
    _saved_weighted: int | None = None  # of a model that R saved without its prior weights

    method = "glm.fit"

    @cached_property
    def residuals(self) -> pd.Series:
        """The working residuals. The function `residuals` gives the other types."""
        return self._by_row(self._solution.residuals)

    @cached_property
    def fitted_values(self) -> pd.Series:
        return self._by_row(self._solution.mu)

    @cached_property
    def linear_predictors(self) -> pd.Series:
        return self._by_row(self._solution.eta)

    @cached_property
    def weights(self) -> pd.Series:
        """The working weights of the last step."""
        return self._by_row(self._solution.weights)

    @cached_property
    def prior_weights(self) -> pd.Series:
        return self._by_row(self._prior)

    @cached_property
    def y(self) -> pd.Series | None:
        return self._by_row(self._y) if self._source is None or self._source.shows_y else None

    @property
    def rank(self) -> int:
        return self._solution.rank

    @property
    def deviance(self) -> float:
        return self._solution.deviance

    @property
    def iter(self) -> int:
        return self._solution.iterations

    @property
    def converged(self) -> bool:
        return self._solution.converged

    @property
    def boundary(self) -> bool:
        return self._solution.boundary

    @property
    def df_residual(self) -> int:
        return self._n_weighted - self.rank

    @property
    def df_null(self) -> int:
        return self._n_weighted - self._intercept

    @cached_property
    def null_deviance(self) -> float:
        if self._fitted_null_deviance is not None:
            return self._fitted_null_deviance
        return self._problem(Response(self._y, self._prior, self._y)).null_deviance(self._intercept)

    @cached_property
    def aic(self) -> float:
        """NaN in a quasi family. An estimated dispersion counts as a parameter."""
        if self._saved_aic is not None:
            return self._saved_aic
        if (theta := self.family._theta) is not None:
            counts = Counts.of(self._y, self._prior)
            return 2 * self.rank - 2 * counts.log_likelihood(self._solution.mu, theta)
        data = self._y, self._solution.mu, self._prior, self._trials
        parameters = self.rank + self.family._counts_dispersion
        return 2 * parameters - 2 * log_likelihood(self.family.family, *data, self.deviance)

    @cached_property
    def R(self) -> pd.DataFrame | None:
        """The triangular factor, in pivoted order; completed by 1s if there are too few rows."""
        if not self._names:
            return None
        square, triangle = np.eye(len(self._names)), self._decomposition.triangle()
        square[: len(triangle)] = triangle
        return pd.DataFrame(square, self._pivoted, self._pivoted)

    @property
    def _n_weighted(self) -> int:
        return self._saved_weighted or int(np.count_nonzero(self._prior))

    @cached_property
    def qr(self) -> GlmQr | None:
        return self._qr(GlmQr, self.control._alias_tolerance)

    @property
    def _estimates(self) -> Floats:
        return self._solution.coefficients

    @property
    def _pivot(self) -> Ints:
        return self._solution.pivot

    @property
    def _last_step(self) -> tuple[Floats, Floats]:
        return self._solution.weights, self._solution.working_response

    @property
    def _known_dispersion(self) -> float:
        """NaN if it is estimated."""
        return self.family.dispersion

    def _problem(self, response: Response | None = None) -> Problem:
        """The fit's problem. As in R, a refit starts from proportions and their weights."""
        response = response or prepare_response(self.family, self._y, np.asarray(self._prior))
        offset = np.zeros(len(self._y)) if self._offset is None else np.asarray(self._offset)
        return Problem(self._columns, self._names, response, offset, self.family, self.control)
