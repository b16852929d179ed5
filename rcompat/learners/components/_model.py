"""Principal components, their summary, and the scores of new rows."""

from __future__ import annotations

from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from ...base._call import Model
from ...base._errors import DataError
from ...base._storage import result
from ...base._sums import r_cumsum, r_sum
from ...base._table import Table, as_table, is_table, numeric_matrix
from ...base._types import Floats
from ...base.text import as_nan, print_matrix, print_vector, r_round
from ...formula import Rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_IMPORTANCE = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]


@result
class Prcomp(Model):
    """R's class ``prcomp``. ``sdev`` holds the standard deviations of all components."""

    sdev: Floats
    _rotation: Floats
    _names: tuple[str, ...] | None
    _centres: Floats | None
    _spreads: Floats | None
    _scores: Floats | None
    _rows: Rows

    @cached_property
    def rotation(self) -> pd.DataFrame:
        """The loadings: a row for each variable, and a column for each component that is kept."""
        return pd.DataFrame(self._rotation, self._variables, self._components, copy=True)

    @property
    def center(self) -> pd.Series | Literal[False]:
        """What was subtracted from each variable."""
        return self._by_variable(self._centres)

    @property
    def scale(self) -> pd.Series | Literal[False]:
        """What each variable was divided by."""
        return self._by_variable(self._spreads)

    @cached_property
    def x(self) -> pd.DataFrame | None:
        """The scores of the training rows."""
        return None if self._scores is None else self._rows.table(self._scores, self._components)

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    @property
    def _variables(self) -> list[str] | None:
        return None if self._names is None else list(self._names)

    @property
    def _components(self) -> list[str]:
        return [f"PC{place + 1}" for place in range(self._rotation.shape[1])]

    def _by_variable(self, values: Floats | None) -> pd.Series | Literal[False]:
        return False if values is None else pd.Series(values, self._variables, copy=True)

    def __str__(self) -> str:
        loadings = self.rotation.to_numpy()
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n{print_vector(self.sdev)}\n"
            f"Rotation (n x k) = ({loadings.shape[0]} x {loadings.shape[1]}):\n"
            + print_matrix(loadings, self._names, self._components).removesuffix("\n")
        )

    def summary(self) -> PrcompSummary:
        """R's ``summary.prcomp``.

        Returns
        -------
        PrcompSummary
        """
        return PrcompSummary(**{part.name: getattr(self, part.name) for part in fields(Prcomp)})

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        """R's ``predict.prcomp``.

        Parameters
        ----------
        newdata
            The rows to score; by default the training rows. Columns go by name if the fit's had
            names. As in R, a formula's expressions are not worked out for them.

        Returns
        -------
        DataFrame
            A column for each component. A row with an NA has NA.
        """
        if newdata is None:
            if self.x is None:
                raise DataError("no scores are available: refit with 'retx=True'")
            return self.x.copy()
        if not is_table(newdata) and np.ndim(newdata) != 2:
            raise DataError("'newdata' must be a matrix or data frame")
        matrix = numeric_matrix(self._named_columns(newdata) if self._names else newdata, "newdata")
        values = matrix.values
        if values.shape[1] != len(self._rotation):
            raise DataError(f"'newdata' has {values.shape[1]} columns, not {len(self._rotation)}")
        with np.errstate(all="ignore"):
            values = values if self._centres is None else values - self._centres
            values = values if self._spreads is None else values / self._spreads
            return pd.DataFrame(values @ self._rotation, matrix.index, self._components)

    def _named_columns(self, newdata: Any) -> Table:
        names, table = (
            self._names or (),
            as_table(newdata, "newdata") if is_table(newdata) else None,
        )
        absent = [name for name in names if table is None or name not in table]
        if table is None or absent:
            raise DataError(f"'newdata' does not have the named columns {', '.join(absent[:10])}")
        return Table(names, table.index, lambda place: table.given(names[place]))

    def plot(self, *, ax: Axes | None = None, **arguments: Any) -> Axes:
        """R's ``plot.prcomp``, which is `screeplot`.

        Parameters
        ----------
        ax
            The axes to draw on.
        **arguments
            Those of `screeplot`.

        Returns
        -------
        Axes
        """
        from ._plots import screeplot

        return screeplot(self, ax=ax, **arguments)


@result
class PrcompSummary(Prcomp):
    """R's class ``summary.prcomp``: the fit, with each component's ``importance``."""

    @cached_property
    def importance(self) -> pd.DataFrame:
        """Standard deviations, and shares of the variance. A component not kept has no name."""
        with np.errstate(invalid="ignore"):
            shares = self.sdev**2 / r_sum(self.sdev**2)
        names = self._components + [""] * (len(self.sdev) - len(self._components))
        rows = [self.sdev, r_round(shares, 5), r_round(r_cumsum(shares), 5)]
        return pd.DataFrame(np.array(rows), _IMPORTANCE, names)

    def __str__(self) -> str:
        kept, count = len(self._components), len(self.sdev)
        which = f"first k={kept} (out of {count}) " if kept < count else ""
        shown = as_nan(self.importance.to_numpy()[:, :kept])
        table = print_matrix(shown, _IMPORTANCE, self._components, digits=4)
        return f"Importance of {which}components:\n{table}".removesuffix("\n")

    def _repr_html_(self) -> str:
        return self.importance.iloc[:, : len(self._components)].to_html()
