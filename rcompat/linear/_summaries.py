"""What the summaries of lm and glm share: their coefficients, covariances and correlations."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..base._arguments import flag
from ..base._call import Printed
from ..base.text import Cells, coefmat_cells, format_numbers, r_round
from ._display import Parts, as_html, as_text

_DIGITS = 4
_CORRELATION_CUTS = (0.3, 0.6, 0.8, 0.9, 0.95)
_CORRELATION_MARKS = np.array(list(" .,+*B"), dtype=object)
_CORRELATION_LEGEND = "0 ‘ ’ 0.3 ‘.’ 0.6 ‘,’ 0.8 ‘+’ 0.9 ‘*’ 0.95 ‘B’ 1"


class CoefficientSummary(Printed):
    """It prints as in R, and shows its tables as such in a notebook."""

    coefficients: pd.DataFrame
    aliased: pd.Series
    correlation: pd.DataFrame | None
    symbolic_cor: bool | None

    if TYPE_CHECKING:

        def _parts(self) -> Parts: ...
        def _covariance(self) -> pd.DataFrame: ...

    def coef(self) -> pd.DataFrame:
        """The table of coefficients."""
        return self.coefficients

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """The covariance of the coefficients; with ``complete``, NaN for aliased ones."""
        if not flag(complete, "complete"):
            return self._covariance().copy()
        kept, names = np.flatnonzero(~self.aliased.to_numpy()), self.aliased.index
        covariance = np.full((len(names), len(names)), np.nan)
        covariance[np.ix_(kept, kept)] = self._covariance()
        return pd.DataFrame(covariance, names, names)

    def __str__(self) -> str:
        return as_text(self._parts())

    def _repr_html_(self) -> str:
        return as_html(self._parts())

    def _coefficient_parts(self) -> Parts:
        aliased = self.aliased
        if aliased.empty:
            return ["No Coefficients\n"]
        note = f" ({aliased.sum()} not defined because of singularities)" if aliased.any() else ""
        values = np.full((len(aliased), 4), np.nan)
        values[~aliased.to_numpy()] = self.coefficients
        table = pd.DataFrame(values, aliased.index, self.coefficients.columns)
        return [f"Coefficients:{note}\n", coefmat_cells(table, digits=_DIGITS)]

    def _correlation_parts(self) -> Parts:
        if self.correlation is None or len(self.correlation) < 2:
            return []
        values, names = self.correlation.to_numpy(), self.correlation.index
        if self.symbolic_cor:
            marks = _CORRELATION_MARKS[np.searchsorted(_CORRELATION_CUTS, np.abs(values))]
            marks[np.abs(values - 1) <= 1e-5] = "1"
            marks[np.triu_indices(len(names), 1)] = ""
            legend = f'attr(,"legend")\n[1] {_CORRELATION_LEGEND}\n'
            cells = Cells(marks, names, [""] * len(names), legend, right=False)
        else:
            texts = np.array(format_numbers(r_round(values, 2), _DIGITS, nsmall=2), dtype=object)
            texts = texts.reshape(values.shape)
            texts[np.triu_indices(len(names))] = ""
            cells = Cells(texts[1:, :-1], names[1:], names[:-1], right=False)
        return ["\nCorrelation of Coefficients:\n", cells]


def dropped_line(message: str) -> str:
    """The line that tells of incomplete rows."""
    return f"  ({message})\n" if message else ""
