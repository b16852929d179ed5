"""What a fitted glm stores, and R's fields, which are made from that when first read."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._columns import Column
from ...base._errors import ArgumentError
from ...base._storage import record, result
from ...base._types import Floats, Ints
from ...formula import DesignSpec, Frame, Rows, Terms, Value
from ...linear import Decomposition, RowSpace, decompose, log_likelihood, row_space
from ._control import GlmControl
from ._family import GlmFamily
from ._response import Response, prepare_response
from ._scoring import Problem, Solution


@result
class GlmQr:
    """R's ``qr`` object for the last weighted least-squares step, in LINPACK's layout."""

    qr: pd.DataFrame
    rank: int
    qraux: Floats
    pivot: Ints
    tol: float


@record("glm.source")
class FormulaSource:
    """What a fit by formula knows beyond its matrix.

    ``variables`` are the response, the other variables and the per-row arguments, if the model
    frame is kept. ``offset_vector`` is the ``offset`` argument, if that was no expression.
    """

    spec: DesignSpec
    variables: tuple[Value | None, dict[str, Value], dict[str, Column]] | None = None
    offset_vector: Floats | None = None
    shows_x: bool = False
    shows_y: bool = True


@dataclass(eq=False, repr=False)
class GlmFields:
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
    def coefficients(self) -> pd.Series:
        """NaN where a column is aliased."""
        return pd.Series(self._solution.coefficients, list(self._names), copy=True)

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

    @cached_property
    def x(self) -> pd.DataFrame | None:
        """The model matrix, if ``x=True`` asked for it."""
        if self._source is None or not self._source.shows_x:
            return None
        return self._rows.table(self._columns.T, self._names, pad=False)

    @cached_property
    def model(self) -> pd.DataFrame | None:
        """The model frame, unless ``model=False``."""
        if self._source is None or self._source.variables is None:
            return None
        response, columns, extras = self._source.variables
        spec = self._source.spec.frame
        return Frame(spec, response, columns, None, None, extras, self._rows).to_pandas()

    @cached_property
    def offset(self) -> Floats | None:
        return None if self._offset is None else self._offset.copy()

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
        data = self._y, self._solution.mu, self._prior, self._trials
        parameters = self.rank + math.isnan(self.family.dispersion)
        return 2 * parameters - 2 * log_likelihood(self.family.family, *data, self.deviance)

    @cached_property
    def qr(self) -> GlmQr | None:
        if not self._names:
            return None
        parts, used = self._decomposition, self._solution.weights > 0
        packed = pd.DataFrame(parts.packed[parts.pivot].T, self._rows.index[used], self._pivoted)
        tolerance = self.control._alias_tolerance
        return GlmQr(packed, self.rank, parts.leading.copy(), parts.pivot + 1, tolerance)

    @cached_property
    def R(self) -> pd.DataFrame | None:
        """The triangular factor, in pivoted order; completed by 1s if there are too few rows."""
        if not self._names:
            return None
        square, triangle = np.eye(len(self._names)), self._decomposition.triangle()
        square[: len(triangle)] = triangle
        return pd.DataFrame(square, self._pivoted, self._pivoted)

    @cached_property
    def effects(self) -> pd.Series | None:
        if not self._names:
            return None
        values = self._decomposition.effects
        names = self._pivoted[: self.rank] + [""] * (len(values) - self.rank)
        return pd.Series(values, names, copy=True)

    @property
    def terms(self) -> Terms | None:
        return None if self._source is None else self._source.spec.terms

    @property
    def formula(self) -> str | None:
        """The formula, with any ``.`` written out."""
        return None if self.terms is None else self.terms.formula

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._source is None else self._source.spec.frame.xlevels

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return None if self._source is None else self._source.spec.contrasts_for_users()

    @property
    def na_action(self) -> pd.Series | None:
        """The positions, from 1, of the rows that were dropped as incomplete."""
        return self._rows.na_action

    @property
    def _spec(self) -> DesignSpec:
        if self._source is None:
            raise ArgumentError("this needs the terms of a formula: fit with glm, not glm_fit")
        return self._source.spec

    @property
    def _n_weighted(self) -> int:
        return self._saved_weighted or int(np.count_nonzero(self._prior))

    @property
    def _pivoted(self) -> list[str]:
        return [self._names[column] for column in self._solution.pivot]

    @cached_property
    def _decomposition(self) -> Decomposition:
        """The last step again, by QR, with the columns that the fit has chosen."""
        last = self._solution
        return decompose(
            self._columns, last.weights, last.working_response, 0.0, last.pivot, last.rank
        )

    @cached_property
    def _inverse_factor(self) -> Floats:
        """The inverse of R, for the columns that are not aliased."""
        return np.linalg.inv(self._decomposition.triangle()[: self.rank, : self.rank])

    @cached_property
    def _row_space(self) -> RowSpace:
        return row_space(self._decomposition)

    def _by_row(self, values: Floats) -> pd.Series:
        return self._rows.series(values, pad=False)

    def _problem(self, response: Response | None = None) -> Problem:
        """The fit's problem. As in R, a refit starts from proportions and their weights."""
        response = response or prepare_response(self.family, self._y, self._prior)
        offset = np.zeros(len(self._y)) if self._offset is None else self._offset
        return Problem(self._columns, self._names, response, offset, self.family, self.control)
