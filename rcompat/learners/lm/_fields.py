"""What a fitted lm stores, and R's fields, which are made from that when first read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...base._sums import r_sum
from ...base._types import Floats, Ints
from ...conversion._slimmed import first_missing
from ...formula import Rows
from ...linear import Decomposition, FormulaSource, LinearModel, LmQr


@dataclass(eq=False, repr=False)
class LmFields(LinearModel):
    """``_columns`` is the model matrix, transposed; R keeps as much, in its QR decomposition."""

    _names: tuple[str, ...]
    _columns: Floats
    _y: Floats
    _weights: Floats | None
    _offset: Floats | None
    _coefficients: Floats
    _order: Ints
    _rank: int
    _residuals: Floats
    _rows: Rows
    _source: FormulaSource
    _tolerance: float = 1e-7
    _shows_qr: bool = True
    _saved_df: int | None = None  # of a model from R, which may have been saved without its rows
    _saved_triangle: Floats | None = None  # likewise

    @cached_property
    def residuals(self) -> pd.Series:
        """The response less the fitted values. The function `residuals` gives the other types."""
        return self._by_row(self._residuals)

    @cached_property
    def fitted_values(self) -> pd.Series:
        return self._by_row(self._fitted)

    @cached_property
    def weights(self) -> pd.Series | None:
        return None if self._weights is None else self._by_row(self._weights)

    @cached_property
    def y(self) -> pd.Series | None:
        """The response, if ``y=True`` asked for it."""
        return self._by_row(self._y) if self._source.shows_y else None

    @cached_property
    def qr(self) -> LmQr | None:
        return self._qr(LmQr, self._tolerance) if self._shows_qr else None

    @property
    def assign(self) -> Ints | None:
        """Each column's term, from 1, with 0 for the intercept."""
        return self._spec.assign.copy() if self._names else None

    @property
    def rank(self) -> int:
        return self._rank

    @property
    def df_residual(self) -> int:
        return self._n_weighted - self._rank if self._saved_df is None else self._saved_df

    @property
    def _intercept(self) -> bool:  # type: ignore[override]
        return self._spec.intercept

    @property
    def _estimates(self) -> Floats:
        return self._coefficients

    @property
    def _pivot(self) -> Ints:
        return self._order

    @property
    def _prior(self) -> Floats:
        return np.ones(len(self._residuals)) if self._weights is None else self._weights

    @property
    def _last_step(self) -> tuple[Floats, Floats]:
        return self._prior, self._y if self._offset is None else self._y - self._offset

    @cached_property
    def _factor(self) -> Decomposition:
        by_row = self._columns, self._y, self._residuals, self._weights, self._offset
        if first_missing(*by_row) is not None and self._saved_triangle is not None:
            return Decomposition.of_triangle(self._saved_triangle, self._order, self._rank)
        return super()._factor

    @property
    def _fitted(self) -> Floats:
        return self._y - self._residuals

    @property
    def _weighted_residuals(self) -> Floats:
        return self._residuals * (1.0 if self._weights is None else np.sqrt(self._weights))

    @property
    def _n_weighted(self) -> int:
        weights = self._weights
        return len(self._residuals) if weights is None else int(np.count_nonzero(weights))

    @cached_property
    def _rss(self) -> float:
        return self._weighted_squares(self._residuals)

    @property
    def _variance(self) -> float:
        """NaN without residual degrees of freedom."""
        return self._rss / self.df_residual if self.df_residual else np.nan

    @cached_property
    def _is_nearly_exact(self) -> bool:
        """Whether R doubts the tests of this fit."""
        return self._rss < 1e-10 * self._weighted_squares(self._fitted)

    def _weighted_squares(self, values: Floats) -> float:
        squares = np.square(values)
        return r_sum(squares if self._weights is None else self._weights * squares)
