"""Model matrices: a frame's terms as numeric columns."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..base._arguments import check_size
from ..base._columns import Factor
from ..base._errors import warn
from ..base._storage import record
from ..base._table import as_table
from ..base._types import Bools, Floats, Ints
from ._blas import chosen_blas
from ._contrasts import Contrast, applicable_contrasts, choose_contrasts, labelled_contrast
from ._frame import Frame, FrameSpec
from ._layout import Layout, Part, plan_columns
from ._missing import NaAction, na_action_name
from ._rows import Rows, all_rows
from ._terms import Terms
from ._values import Block, Value
from ._wide import WideColumns, wide_columns

Order = Literal["C", "F"]


@record("design_spec")
class DesignSpec:
    """All that is needed to build the same columns for new data.

    ``contrasts`` is R's attribute of that name, or None if factors stand as their codes.
    ``intercept`` says whether factors are coded as beside an intercept, and ``intercept_column``
    whether the matrix holds it.
    """

    frame: FrameSpec
    contrasts: dict[str, Contrast] | None
    intercept: bool
    intercept_column: bool

    @property
    def terms(self) -> Terms:
        return self.frame.terms

    @cached_property
    def names(self) -> tuple[str, ...]:
        return ("(Intercept)",) * self.intercept_column + self._layout.names

    @cached_property
    def assign(self) -> Ints:
        """R's ``assign``: each column's term, from 1, with 0 for the intercept."""
        widths = (self.intercept_column, *self._layout.widths)
        return np.arange(len(widths)).repeat(widths)

    def contrasts_for_users(self) -> dict[str, Any] | None:
        """R's ``contrasts`` field: for each factor, a function's name or a matrix."""
        return {
            name: contrast
            if isinstance(contrast, str)
            else labelled_contrast(contrast, self.frame.levels[name].labels)
            for name, contrast in (self.contrasts or {}).items()
        } or None

    def matrix_for(
        self, newdata: Any, na_action: NaAction | None = "na.pass", order: Order = "C"
    ) -> Design:
        """The model matrix of new rows. Under na.pass, an NA variable gives NaN in its columns."""
        if (design := self.wide_matrix_for(newdata, order)) is not None:
            na_action_name(na_action, "na.pass")
            return design
        return self.matrix_of(self.frame.frame_for(newdata, na_action), order)

    def wide_matrix_for(self, newdata: Any, order: Order = "C") -> Design | None:
        """The same at once, if these are a few complete rows of plain columns; else None."""
        if not self._wide_columns or (numbers := self._wide_columns.of(newdata)) is None:
            return None
        return Design(self._with_intercept(numbers, order), self, all_rows(newdata.index), None)

    def plain_columns_for(self, newdata: Any) -> list[Floats | float] | None:
        """The columns of `matrix_for` under na.pass, uncopied; the intercept's is the number 1.

        None unless each term is a numeric or categorical column of this DataFrame, as it stands;
        and None where `wide_matrix_for` is quicker.
        """
        if not isinstance(newdata, pd.DataFrame) or not self._has_only_plain_terms:
            return None
        if self._wide_columns and self._wide_columns.suits(newdata):
            return None
        table = as_table(newdata, "newdata")
        columns: list[Floats | float] = [1.0] * self.intercept_column
        for (part,) in self._layout.parts:
            given = table.given(part.name) if part.name in table else None
            if part.name in self.frame.levels and isinstance(given, pd.Categorical):
                factor = self.frame._conformed(part.name, table.column(part.name))
                columns.extend(self._columns(part, factor).T)
            elif part.name in self.frame.levels or type(given) is not np.ndarray:
                return None
            elif given.dtype.char in "dlq":
                columns.append(given)
            else:
                return None
        return columns

    @cached_property
    def _has_only_plain_terms(self) -> bool:
        frame = self.frame
        is_special = frame.blocks or frame.units or frame.unlabelled or frame.offset_code
        return self.terms.are_bare_names and not is_special

    def matrix_of(self, frame: Frame, order: Order = "C") -> Design:
        """The same, for a frame that this spec's ``frame`` has built."""
        key = (self, order)
        if key not in frame.memo:
            frame.memo[key] = Design(self._fill(frame, order), self, frame.rows, frame.offset)
        return frame.memo[key]

    @cached_property
    def _wide_columns(self) -> WideColumns | None:
        terms = self.terms
        return wide_columns(self.frame, terms.bare_names) if terms.are_bare_names else None

    @cached_property
    def _layout(self) -> Layout:
        levels, contrasts = self.frame.levels, self.contrasts or {}
        factors = tuple((name, levels[name].labels, how) for name, how in contrasts.items())
        blocks = tuple(self.frame.blocks.items())
        return plan_columns(self.terms, factors, blocks, self.intercept, chosen_blas())

    def _fill(self, frame: Frame, order: Order) -> Floats:
        n, end = len(frame), int(self.intercept_column)
        check_size("the model matrix", n, len(self.names))
        if self.terms.are_bare_names and frame.numbers.names == self.terms.bare_names != ():
            return self._with_intercept(frame.numbers.values.T, order)
        values = np.empty((n, len(self.names)), order=order)
        values[:, :end] = 1.0
        variables = frame.columns
        if frame.response is not None:
            variables = variables | {self.terms.names[0]: frame.response}
        for parts, width in zip(self._layout.parts, self._layout.widths):
            start, end = end, end + width
            if len(parts) == 1 and type(value := variables[parts[0].name]) is np.ndarray:
                values[:, start] = value
            elif len(parts) == 1:
                values[:, start:end] = self._columns(parts[0], value)
            elif parts:
                blocks = [self._columns(part, variables[part.name]) for part in parts]
                values[:, start:end] = functools.reduce(_products, blocks)
        return values

    def _with_intercept(self, numbers: Floats, order: Order) -> Floats:
        if not self.intercept_column:
            return np.asarray(numbers, order=order)
        values = np.empty((len(numbers), len(self.names)), order=order)
        values[:, 0], values[:, 1:] = 1.0, numbers
        return values

    def _columns(self, part: Part, value: Value) -> Floats:
        if not isinstance(value, Factor):
            return value.values if isinstance(value, Block) else value[:, None]
        if part.coding is not None:
            return part.coding.take(value.codes, axis=0)
        if self.contrasts is None:
            return value.numeric()[:, None]
        indicated = np.arange(len(value.levels))[-len(part.labels) :]
        return np.where(value.codes[:, None] < 0, np.nan, value.codes[:, None] == indicated)


def _products(fast: Floats, slow: Floats) -> Floats:
    """Each column of one matrix times each of the other."""
    with np.errstate(invalid="ignore", over="ignore"):
        products = slow[:, :, None] * fast[:, None, :]
    return products.reshape(len(fast), slow.shape[1] * fast.shape[1])


@dataclass(frozen=True, eq=False)
class Design:
    """A model matrix. It is shared between fits, so nothing may modify ``values``."""

    values: Floats
    spec: DesignSpec
    rows: Rows
    offset: Floats | None

    @property
    def names(self) -> tuple[str, ...]:
        return self.spec.names

    @property
    def assign(self) -> Ints:
        return self.spec.assign

    def columns_of(self, terms: Iterable[int]) -> Bools:
        """A mask of the columns of these terms, numbered as in ``assign``: for sub-models."""
        return np.isin(self.assign, list(terms))

    def to_pandas(self) -> pd.DataFrame:
        return self.rows.table(self.values, self.names, pad=False)


def design_matrix(
    frame: Frame,
    *,
    contrasts: Any = None,
    intercept: bool | None = None,
    intercept_column: bool = True,
    factors_as_codes: bool = False,
    order: Order = "C",
) -> Design:
    """R's ``model.matrix``. Given the same frame and no ``contrasts``, it returns the same one.

    ``intercept`` overrules the formula's, which changes the coding of factors too. With
    ``intercept_column`` False the coding stays, and only the column is left out. With
    ``factors_as_codes``, as for rpart, a factor is one column of its codes from 1, and a logical
    one of 0 and 1. ``order`` is the memory layout of the values.
    """
    has_intercept = frame.terms.intercept if intercept is None else intercept
    has_column = has_intercept and intercept_column
    key = ("spec", has_intercept, has_column, factors_as_codes)
    spec = frame.memo.get(key) if contrasts is None else None
    if spec is None:
        chosen = None if factors_as_codes else _contrasts_of(frame, contrasts)
        spec = DesignSpec(frame.spec, chosen, has_intercept, has_column)
        if frame.terms.has_response and (0,) in frame.terms.members:
            warn("the response appeared on the right-hand side and was dropped")
        if contrasts is not None:
            return Design(spec._fill(frame, order), spec, frame.rows, frame.offset)
        frame.memo[key] = spec
    return spec.matrix_of(frame, order)


def _contrasts_of(frame: Frame, given: Any) -> dict[str, Contrast]:
    terms, levels = frame.terms, dict(frame.spec.levels)
    if terms.has_response and not any(len(term) > 1 and term[0] == 0 for term in terms.members):
        levels.pop(terms.names[0], None)
    applicable = {} if given is None else applicable_contrasts(given, frame.columns)
    own = {
        name: how for name, how in frame.own_contrasts.items() if name in levels.keys() - applicable
    }
    return choose_contrasts(levels, applicable) | own
