"""What the models and the predictions of lda and qda have in common."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._call import Model, Printed
from ...base._columns import Factor, Levels
from ...base._errors import DataError, warn
from ...base._max_col import largest_columns
from ...base._table import is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import DesignSpec, Rows, Terms
from ._data import checked_prior


def most_probable(densities: Floats, groups: Levels, levels: Levels) -> Factor:
    """Each row's likeliest group, among all levels. Near ties draw from the stream."""
    return Factor(np.asarray(largest_columns(densities), np.int32), groups).recode(levels)


def warn_of_gaps(classes: Factor) -> None:
    if classes.codes.min(initial=0) < 0:
        warn("rows with missing values are predicted as NA")


@dataclass(eq=False, repr=False)
class GroupPrediction(Printed):
    _classes: Factor
    _groups: tuple[str, ...]
    _posterior: Floats
    _index: pd.Index | None

    @cached_property
    def class_(self) -> pd.Series:
        """The most probable group of each row."""
        return self._classes.series(self._index)

    @cached_property
    def posterior(self) -> pd.DataFrame:
        """Each group's posterior probability."""
        return pd.DataFrame(self._posterior, self._index, list(self._groups))


@dataclass(eq=False, repr=False, kw_only=True)
class GroupModel(Model):
    N: int
    _levels: Levels
    _groups: Levels  # the levels that are not empty
    _names: tuple[str, ...] | None
    _prior: Floats
    _counts: Ints
    _means: Floats
    _spec: DesignSpec | None = None
    # R finds the training data again through the call, so a model saved by R has none.
    _rows: Rows | None = None
    _x: Floats | None = None
    _grouping: Ints | None = None

    @cached_property
    def prior(self) -> pd.Series:
        """The prior probabilities of the groups."""
        return pd.Series(self._prior, list(self._groups.labels), copy=True)

    @cached_property
    def counts(self) -> pd.Series:
        """The number of rows in each group."""
        return pd.Series(self._counts, list(self._groups.labels), copy=True)

    @cached_property
    def means(self) -> pd.DataFrame:
        """The group means."""
        return pd.DataFrame(self._means, list(self._groups.labels), self._columns, copy=True)

    @property
    def lev(self) -> np.ndarray:
        """All levels of the grouping, empty ones too."""
        return np.array(self._levels.labels, dtype=object)

    @property
    def terms(self) -> Terms | None:
        return None if self._spec is None else self._spec.terms

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._spec is None else self._spec.frame.xlevels

    @property
    def contrasts(self) -> dict[str, Any] | None:
        """None, as in R, which loses them with the intercept's column, unless there is none."""
        spec = self._spec
        return None if spec is None or spec.intercept else spec.contrasts_for_users()

    @property
    def na_action(self) -> pd.Series | None:
        return None if self._spec is None or self._rows is None else self._rows.na_action

    @property
    def _columns(self) -> list[str]:
        return list(self._names or map(str, range(1, self._means.shape[1] + 1)))

    def _prior_or(self, given: Any) -> Floats:
        return self._prior if given is None else checked_prior(given, self._groups.labels)

    def _rows_of(self, newdata: Any) -> tuple[Floats, pd.Index | None]:
        return self._training_rows() if newdata is None else self._new_rows(newdata)

    def _training_rows(self) -> tuple[Floats, pd.Index]:
        if self._x is None or self._rows is None:
            raise DataError("this model does not hold its training data")
        return self._x, self._rows.index

    def _new_rows(self, newdata: Any) -> tuple[Floats, pd.Index | None]:
        if self._spec is not None:
            design = self._spec.matrix_for(newdata)
            return design.values, design.rows.index
        matrix = numeric_matrix(newdata, "newdata")
        x, index = matrix.values, matrix.index
        if not is_table(newdata) and len(getattr(newdata, "shape", np.shape(newdata))) < 2:
            x, index = x.T, None  # a vector is one row
        if x.shape[1] != self._means.shape[1]:
            raise DataError(
                f"wrong number of variables: 'newdata' has {x.shape[1]}, not {self._means.shape[1]}"
            )
        if matrix.names is not None and list(matrix.names) != self._columns:
            warn("variable names in 'newdata' do not match those in 'object'")
        return x, index
