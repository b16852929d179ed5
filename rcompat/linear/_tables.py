"""Anova tables, and the columns that all of them have."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base._errors import DataError
from ..base._types import Floats
from ..base.text import Cells, anova_cells, format_numbers, print_data_frame
from ..formula import formula_lines
from ._display import as_html

RClass = Literal["anova", "Anova", "data.frame"]


class AnovaTable(pd.DataFrame):
    """R's ``anova`` data frame, which prints as in R under its ``heading``.

    Whatever is selected or computed from it is a plain DataFrame.

    Attributes
    ----------
    heading : sequence of str
        The lines above the table.
    r_class : {"anova", "Anova", "data.frame"}
        The second is MASS's class, which may hold text, and prints without significance stars.
        The third, which is that of `step`'s path, also prints without its heading.
    """

    __module__ = "rcompat"
    _metadata = ["heading", "r_class"]  # noqa: RUF012
    heading: Sequence[str] = ()
    r_class: RClass = "anova"

    def __repr__(self) -> str:
        heading = "".join(f"{line}\n" for line in self._shown_heading)
        if self.r_class == "anova":
            return (heading + str(anova_cells(self))).removesuffix("\n")
        return (heading + print_data_frame(self._as_texts())).removesuffix("\n")

    def _repr_html_(self) -> str:
        if self.r_class == "anova":
            cells = anova_cells(self)
        else:
            cells = Cells(self._as_texts().to_numpy(), self.index, self.columns)
        return as_html(["\n".join(self._shown_heading), cells])

    @property
    def _shown_heading(self) -> Sequence[str]:
        return () if self.r_class == "data.frame" else self.heading

    def _as_texts(self) -> pd.DataFrame:
        blank = self.r_class == "Anova"
        return pd.DataFrame({name: _texts(x, blank) for name, x in self.items()}, self.index)


def _texts(column: pd.Series, blanks_missing: bool) -> np.ndarray:
    is_numeric = pd.api.types.is_numeric_dtype(column)
    texts = np.array(format_numbers(column.to_numpy()) if is_numeric else column, dtype=object)
    return np.where(column.isna(), "", texts) if blanks_missing else texts


def anova_table(
    columns: Mapping[str, ArrayLike],
    rows: Sequence[str] | None,
    heading: Sequence[str],
    r_class: RClass = "anova",
) -> AnovaTable:
    """Without ``rows``, they are numbered from 1."""
    table = AnovaTable(columns, rows, dtype=np.float64 if r_class == "anova" else None)
    if rows is None:
        table.index = pd.RangeIndex(1, len(table) + 1)
    table.heading, table.r_class = tuple(heading), r_class
    return table


def models_heading(formulas: Sequence[str]) -> str:
    """The numbered formulas above a comparison of models."""
    width = len(str(len(formulas)))
    return "\n".join(
        f"Model {number:{width}}: " + "\n".join(formula_lines(formula))
        for number, formula in enumerate(formulas, start=1)
    )


def check_same_rows(counts: Iterable[int]) -> None:
    if len(set(counts)) > 1:
        raise DataError("models were not all fitted to the same size of dataset")


def falls(values: ArrayLike) -> Floats:
    """How far each value lies below the one before it; NaN for the first."""
    return np.concatenate([[np.nan], 0.0 - np.diff(values)])


def upper_tail(
    statistic: Floats, degrees: Floats, denominator: Floats | float | None = None
) -> Floats:
    """Of a chi-squared statistic; by the F distribution if its scale has degrees of freedom."""
    from scipy.special import chdtrc, fdtrc

    degrees = np.where(degrees > 0, degrees, np.nan)
    if denominator is None:
        return chdtrc(degrees, statistic)
    return fdtrc(degrees, denominator, statistic / degrees)
