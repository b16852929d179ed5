"""A tree's predictors: one row of numbers each, with factors as their codes from 1."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._blocks import uncopied
from ...base._columns import Levels
from ...base._errors import DataError, FormulaError, RDefectWarning, warn
from ...base._storage import record
from ...base._types import Bools, Floats, Ints
from ...formula import DesignSpec, Frame, NaAction, Rows, design_matrix

_BACKTICKED = re.compile("^`(.*)`")
_FEWEST_ROWS_UNCOPIED = 20_000


@record("rpart_predictors")
class Predictors:
    """What training learned about the predictors."""

    spec: DesignSpec

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(_BACKTICKED.sub(r"\1", name) for name in self.spec.names[self._skipped :])

    @cached_property
    def levels(self) -> tuple[Levels | None, ...]:
        """Each predictor's levels, or None for a number or a logical."""
        terms, known = self.spec.terms, self.spec.frame.levels
        names = terms.names
        found = [known.get(names[terms.members[term - 1][0]]) for term in self.spec.assign.tolist()]
        kept = found[self._skipped :]
        return tuple(levels if levels and levels.kind != "logical" else None for levels in kept)

    @cached_property
    def ordered(self) -> Bools:
        return np.array([levels is not None and levels.ordered for levels in self.levels])

    @cached_property
    def any_ordered(self) -> bool:
        return bool(self.ordered.any())

    @cached_property
    def level_counts(self) -> Ints:
        return np.array([len(levels or ()) for levels in self.levels], dtype=np.int64)

    @cached_property
    def unordered_counts(self) -> Ints:
        """0 for the predictors that are cut rather than grouped."""
        return self.level_counts * ~self.ordered

    @property
    def _skipped(self) -> int:
        """R drops the model matrix's first column, even where that is not the intercept."""
        return int(not self.spec.intercept)

    def of_frame(self, frame: Frame) -> Floats:
        return self.spec.matrix_of(frame, "F").values.T[self._skipped :]

    def of_newdata(self, newdata: Any, na_action: NaAction = "na.pass") -> tuple[Floats, Rows]:
        design = self.spec.matrix_for(uncopied(newdata), na_action, "F")
        return design.values.T[self._skipped :], design.rows

    def plain_columns(self, newdata: Any) -> list[Any] | None:
        """`of_newdata` under na.pass, uncopied; None unless the columns are long and plain."""
        is_long = isinstance(newdata, pd.DataFrame) and len(newdata) >= _FEWEST_ROWS_UNCOPIED
        columns = self.spec.plain_columns_for(newdata) if is_long else None
        return None if columns is None else columns[self._skipped :]


def training_predictors(frame: Frame) -> tuple[Predictors, Floats]:
    """The predictors of a model frame, and their values."""
    if any(len(term) > 1 for term in frame.terms.members):
        raise FormulaError("trees cannot handle interaction terms")
    if len(frame) == 0:
        raise DataError("the data has no usable rows")
    if "tree predictors" not in frame.memo:
        design = design_matrix(frame, intercept_column=False, factors_as_codes=True, order="F")
        frame.memo["tree predictors"] = Predictors(design.spec)
    predictors = frame.memo["tree predictors"]
    x = predictors.of_frame(frame)
    if len(x) == 0:
        raise FormulaError("the formula has no predictors")
    if not frame.terms.intercept:
        warn(
            f"as in R, a formula without an intercept loses its first predictor, "
            f"{predictors.spec.names[0]}; remove the '- 1' or '0' to keep it",
            RDefectWarning,
        )
    return predictors, x
