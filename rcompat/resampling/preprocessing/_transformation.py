"""The result of `preProcess`: its constants, and their use on new rows."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._call import Model
from ...base._errors import DataError
from ...base._storage import result
from ...base._sums import row_sums
from ...base._table import Matrix
from ...base._types import Floats
from ._columns import Columns, Numbers, read_columns, stacked
from ._imputation import Summary, from_neighbours
from ._powers import BoxCox, yeo_johnson
from ._text import steps_table, transformation_text

#: The methods that need nothing of their columns.
_PASSIVE = ("ignore", "keep", "remove")


def inverse_sinh(values: Floats) -> Floats:
    return _maths.log(values + np.sqrt(values * values + 1))


def rescaled(values: Floats, low: float, high: float, bounds: tuple[float, float]) -> Floats:
    return (values - low) / ((high - low) / (bounds[1] - bounds[0])) + bounds[0]


@result
class PreProcess(Model):
    """What `preProcess` returns. A field is None if its method was not used.

    Attributes
    ----------
    method : dict
        For each method, its columns; also those that are ignored or removed.
    dim : tuple of int
        The numbers of complete training rows and of columns.
    bc : dict or None
        For each column, its Box-Cox transformation, with ``lambda_``.
    yj, mean, std, median : Series or None
        Each column's Yeo-Johnson power, centre, divisor and value for gaps.
    ranges : DataFrame or None
        Each column's least and greatest value.
    rotation : DataFrame or None
        The loadings of the ``numComp`` principal components.
    data : DataFrame or None
        The complete training rows, from which neighbours come.
    thresh, pcaComp, k, knnSummary, rangeBounds
        As given; R's ``mean`` and ``median`` go by their names.
    """

    method: dict[str, list[str]]
    dim: tuple[int, int]
    thresh: float
    pcaComp: int | None
    k: int
    knnSummary: Summary | str | None
    rangeBounds: tuple[float, float]
    bc: dict[str, BoxCox] | None = None
    yj: pd.Series | None = None
    mean: pd.Series | None = None
    std: pd.Series | None = None
    ranges: pd.DataFrame | None = None
    median: pd.Series | None = None
    rotation: pd.DataFrame | None = None
    data: pd.DataFrame | None = None

    @property
    def numComp(self) -> int | None:
        return None if self.rotation is None else self.rotation.shape[1]

    def __str__(self) -> str:
        return transformation_text(self)

    def _repr_html_(self) -> str:
        return steps_table(self)

    def predict(self, newdata: Any) -> pd.DataFrame:
        """caret's ``predict.preProcess``: filter, transform and fill new rows.

        Parameters
        ----------
        newdata : DataFrame
            Its columns are matched by name. Those that no method is about stay as they are.

        Returns
        -------
        DataFrame
            Under the index of ``newdata``. Principal components come last.
        """
        columns = read_columns(newdata, "newdata", self._needed())
        names, numbers = self._transformed(columns)
        if columns.table is None:
            return pd.DataFrame(stacked(numbers, names), newdata.index, names)
        given = newdata if isinstance(newdata, pd.DataFrame) else columns.table.to_frame()
        own = dict(zip(columns.names, given.columns))  # the user's labels need not be text
        changed = {name for name in numbers if numbers[name] is not columns.numbers.get(name)}
        table = pd.DataFrame(
            {own.get(n, n): numbers[n] if n in changed else given[own[n]].array for n in names},
            given.index,
        )
        table.attrs = given.attrs
        return table

    def apply(self, x: Matrix) -> Matrix:
        """`predict` without pandas, for callers that repeat it.

        Parameters
        ----------
        x
            Numbers under column names.

        Returns
        -------
        Matrix
        """
        names, numbers = self._transformed(read_columns(x, "newdata", self._needed()))
        return Matrix(stacked(numbers, names), tuple(names), x.index)

    def _needed(self) -> list[str]:
        return [it for step, names in self.method.items() if step not in _PASSIVE for it in names]

    @np.errstate(all="ignore")
    def _transformed(self, columns: Columns) -> tuple[list[str], Numbers]:
        """The names of all the columns of the result, and those of them that are numeric."""
        removed = set(self.method.get("remove", ()))
        if not (names := [name for name in columns.names if name not in removed]):
            raise DataError("All predictors were removed as determined by preProcess")
        numbers = {name: columns.numbers[name] for name in names if name in columns.numbers}
        self._rescale(numbers)
        self._fill(numbers)
        if self.rotation is not None:
            names = self._rotate(names, numbers)
        if signed := self.method.get("spatialSign"):
            values = stacked(numbers, signed)
            lengths = np.sqrt(row_sums(np.where(np.isnan(values), 0, values * values)))[:, None]
            on_sphere = np.where(lengths > sys.float_info.epsilon, values / lengths, values * 0)
            numbers |= dict(zip(signed, on_sphere.T))
        return names, numbers

    def _rescale(self, numbers: Numbers) -> None:
        for name in self.method.get("invHyperbolicSine", ()):
            numbers[name] = inverse_sinh(numbers[name])
        for name, box_cox in (self.bc or {}).items():
            numbers[name] = box_cox.predict(numbers[name])
        for name, exponent in _items(self.yj):
            numbers[name] = yeo_johnson(numbers[name], exponent)
        if self.ranges is not None:
            for name, (low, high) in zip(self.ranges.columns, self.ranges.to_numpy().T):
                numbers[name] = rescaled(numbers[name], low, high, self.rangeBounds)
        for name, centre in _items(self.mean):
            numbers[name] = numbers[name] - centre
        for name, divisor in _items(self.std):
            numbers[name] = numbers[name] / divisor

    def _fill(self, numbers: Numbers) -> None:
        if self.data is not None and (names := self.method.get("knnImpute")):
            donors = self.data.to_numpy()
            filled = from_neighbours(stacked(numbers, names), donors, self.k, self.knnSummary)
            numbers |= dict(zip(names, filled.T))
        for name, middle in _items(self.median):
            if (missing := np.isnan(numbers[name])).any():
                numbers[name] = np.where(missing, middle, numbers[name])

    def _rotate(self, names: list[str], numbers: Numbers) -> list[str]:
        assert self.rotation is not None
        sources, components = self.method["pca"], list(self.rotation.columns)
        kept = set(self.method.get("keep", self.method.get("spatialSign", ())))
        spent = set(sources) - kept
        names = [name for name in names if name not in spent]
        if clash := sorted(set(names) & set(components)):
            raise DataError(f"the column '{clash[0]}' has the name of a principal component")
        scores = stacked(numbers, sources) @ self.rotation.to_numpy()
        numbers |= dict(zip(components, scores.T))
        return names + components


def _items(constants: pd.Series | None) -> list[tuple[str, float]]:
    return [] if constants is None else list(zip(constants.index.tolist(), constants.tolist()))
