"""The fields that lm and glm share, which are made from the stored fit when first read."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from ..base._arguments import flag, numeric_vector
from ..base._columns import Column
from ..base._errors import ArgumentError
from ..base._storage import record, result
from ..base._types import Floats, Ints
from ..formula import Design, DesignSpec, Frame, Rows, Terms, Value
from ._estimable import RowSpace, row_space
from ._least_squares import Decomposition, condensed, decompose, decompose_condensed


@result
class LmQr:
    """R's ``qr`` object for the weighted model matrix, in LINPACK's layout."""

    qr: pd.DataFrame
    rank: int
    qraux: Floats
    pivot: Ints
    tol: float


_Qr = TypeVar("_Qr", bound=LmQr)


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


def formula_source(
    frame: Frame, design: Design, offset: Any, model: bool, x: bool, y: bool
) -> FormulaSource:
    """From the arguments of the fit that have these names."""
    is_vector = offset is not None and not isinstance(offset, str)
    return FormulaSource(
        design.spec,
        (frame.response, frame.columns, frame.extras) if flag(model, "model") else None,
        numeric_vector(offset, "offset", finite=False) if is_vector else None,
        flag(x, "x"),
        flag(y, "y"),
    )


class LinearFields:
    """A fit that ends in a weighted least-squares problem.

    ``_columns`` is the model matrix, transposed, and ``_last_step`` holds that problem's weights
    and target. ``_estimates`` are NaN for the aliased columns, which come last in ``_pivot``.
    """

    _names: tuple[str, ...]
    _columns: Floats
    _offset: Floats | None
    _intercept: bool
    _rows: Rows
    _source: FormulaSource | None

    if TYPE_CHECKING:

        @property
        def rank(self) -> int: ...
        @property
        def df_residual(self) -> int: ...
        @property
        def _estimates(self) -> Floats: ...
        @property
        def _pivot(self) -> Ints: ...
        @property
        def _last_step(self) -> tuple[Floats, Floats]: ...

    @cached_property
    def coefficients(self) -> pd.Series:
        """NaN where a column is aliased."""
        return pd.Series(self._estimates, list(self._names), copy=True)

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
    def _pivoted(self) -> list[str]:
        return [self._names[column] for column in self._pivot]

    @cached_property
    def _decomposition(self) -> Decomposition:
        """R's own decomposition, as large as the data, with the columns that the fit has chosen."""
        return decompose(self._columns, *self._last_step, 0.0, self._pivot, self.rank)

    @cached_property
    def _condensed(self) -> Floats:
        return condensed(self._columns, *self._last_step)

    @cached_property
    def _factor(self) -> Decomposition:
        """The same triangle and leading effects as `_decomposition`, but for their signs."""
        return decompose_condensed(self._condensed, 0.0, self._pivot, self.rank)

    @cached_property
    def _inverse_factor(self) -> Floats:
        """The inverse of R, for the columns that are not aliased."""
        return np.linalg.inv(self._factor.triangle()[: self.rank, : self.rank])

    @cached_property
    def _row_space(self) -> RowSpace:
        return row_space(self._factor)

    def _qr(self, kind: type[_Qr], tolerance: float) -> _Qr | None:
        if not self._names:
            return None
        parts, used = self._decomposition, self._last_step[0] > 0
        packed = pd.DataFrame(parts.packed[parts.pivot].T, self._rows.index[used], self._pivoted)
        return kind(packed, self.rank, parts.leading.copy(), parts.pivot + 1, tolerance)

    def _by_row(self, values: Floats) -> pd.Series:
        return self._rows.series(values, pad=False)

    def _model_matrix_method(self) -> Design:
        return Design(self._columns.T, self._spec, self._rows, self._offset)
