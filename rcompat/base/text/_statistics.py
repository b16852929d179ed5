"""R's tables of coefficients and of analysis of variance, with significance stars."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._maths import log10
from ._matrices import print_matrix
from ._numbers import format_numbers, format_pval
from ._rounding import is_true_nan, r_round, zapsmall
from ._strings import format_strings

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1.0, " "))
_LEGEND = "---\nSignif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1\n"


class Cells(NamedTuple):
    """A table's formatted cells, and the lines below it. ``str`` gives R's text."""

    texts: np.ndarray
    rows: Sequence[object]
    columns: Sequence[object]
    legend: str = ""
    right: bool = True

    def __str__(self) -> str:
        body = print_matrix(self.texts, self.rows, self.columns, quote=False, right=self.right)
        return body + self.legend


def print_coefmat(
    table: pd.DataFrame, *, digits: int = 5, signif_stars: bool = True, na_print: str = "NA"
) -> str:
    """R's `printCoefmat`: estimates and errors, a test statistic, and perhaps a "Pr(" column."""
    return str(coefmat_cells(table, digits=digits, signif_stars=signif_stars, na_print=na_print))


def coefmat_cells(
    table: pd.DataFrame, *, digits: int = 5, signif_stars: bool = True, na_print: str = "NA"
) -> Cells:
    values = table.to_numpy(dtype=np.float64, copy=True)
    has_p = values.shape[1] >= 4 and table.columns[-1].startswith(("Pr(", "p-v"))
    statistic = values.shape[1] - has_p - 1
    texts = np.empty(values.shape, dtype=object)
    texts[:, :statistic] = _estimates(values[:, :statistic], digits)
    texts[:, statistic] = _statistics(values[:, statistic], digits)
    _reveal_small(texts[:, :statistic], values[:, :statistic], digits)
    return _with_p_values(table, texts, has_p, digits, signif_stars, na_print)


def print_anova(
    table: pd.DataFrame, heading: Sequence[str] = (), *, digits: int = 5, signif_stars: bool = True
) -> str:
    """R's `print` of an anova table, under the lines of its "heading" attribute."""
    body = anova_cells(table, digits=digits, signif_stars=signif_stars)
    return "".join(f"{line}\n" for line in heading) + str(body)


def anova_cells(table: pd.DataFrame, *, digits: int = 5, signif_stars: bool = True) -> Cells:
    values = table.to_numpy(dtype=np.float64)
    has_p = table.columns[-1].startswith(("P(", "Pr("))
    texts = np.empty(values.shape, dtype=object)
    tests = np.array([name[1:7] == " value" or name in ("F", "Cp", "Chisq") for name in table])
    texts[:, tests] = _statistics(values[:, tests], digits)
    for position in np.flatnonzero(~tests[: len(tests) - has_p]):
        column = values[:, position]
        is_count = table.columns[position].endswith("Df")
        texts[:, position] = format_numbers(
            column if is_count else zapsmall(column, digits), digits
        )
    return _with_p_values(table, texts, has_p, digits, signif_stars, na_print="")


def _test_digits(digits: int) -> int:
    return min(max(digits - 1, 1), 5)


def _formatted(values: np.ndarray, digits: int) -> np.ndarray:
    return np.array(format_numbers(values, digits), dtype=object).reshape(values.shape)


def _statistics(values: np.ndarray, digits: int) -> np.ndarray:
    return _formatted(r_round(values, _test_digits(digits)), digits)


def _estimates(values: np.ndarray, digits: int) -> np.ndarray:
    """Estimates and errors share the decimals that the smallest of them needs."""
    finite = np.isfinite(values)
    if not finite.any():
        return np.full(values.shape, "", dtype=object)
    sizes = np.abs(values[finite & (values != 0)])
    leading = 1 + math.floor(log10(sizes.min())) if sizes.size else 1
    return _formatted(r_round(values, max(digits - leading, 1)), digits)


def _reveal_small(texts: np.ndarray, values: np.ndarray, digits: int) -> None:
    """Format again, in place, the values that would pass for zero."""
    reads_zero = np.vectorize(lambda text: not text.strip(" -0."), otypes=[bool])(texts)
    hidden = reads_zero & np.isfinite(values) & (values != 0)
    texts[hidden] = format_numbers(values[hidden], max(digits - 1, 1))


def _with_p_values(
    table: pd.DataFrame,
    texts: np.ndarray,
    has_p: bool,
    digits: int,
    signif_stars: bool,
    na_print: str,
) -> Cells:
    """Complete `texts` with the p-values, missing values and stars."""
    values = table.to_numpy(dtype=np.float64)
    headings, legend = list(table.columns), ""
    if has_p:
        texts[:, -1] = format_pval(values[:, -1], _test_digits(digits))
    texts[np.isnan(values)] = na_print
    texts[is_true_nan(values)] = "NaN"
    if has_p and signif_stars and (values[:, -1] < 0.1).any():
        stars = (next((mark for top, mark in _STARS if p <= top), "") for p in values[:, -1])
        texts = np.column_stack([texts, format_strings(stars)])
        headings, legend = [*headings, ""], _LEGEND
    return Cells(texts, table.index, headings, legend)
