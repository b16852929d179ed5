"""Model matrices: a frame's terms as numeric columns."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ..base._arguments import check_size
from ..base._columns import Factor
from ..base._errors import warn
from ..base._storage import record
from ..base._types import Bools, Floats, Ints
from ._contrasts import (
    TREATMENT,
    Contrast,
    applicable_contrasts,
    choose_contrasts,
    contrast_matrix,
)
from ._frame import Frame, FrameSpec
from ._limits import MAX_COLUMNS, check_limit
from ._missing import NaAction
from ._rows import Rows
from ._terms import Terms
from ._values import Block, Value

Order = Literal["C", "F"]
INTERCEPT = "(Intercept)"
#: Above this many levels, indicators come from comparing codes, not from a square table.
_MOST_TABULATED_LEVELS = 64


class _Part(NamedTuple):
    """One variable within a term. ``coding`` has a row for each level and one for NA."""

    name: str
    labels: list[str]
    coding: Floats | None = None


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
        """The columns' names. Within a term, the first variable varies fastest."""
        names = [INTERCEPT] * self.intercept_column
        for parts in self._parts:
            if len(parts) == 1:
                names += parts[0].labels
            elif parts:
                cells = itertools.product(*(part.labels for part in reversed(parts)))
                names += (":".join(reversed(cell)) for cell in cells)
        return tuple(names)

    @cached_property
    def assign(self) -> Ints:
        """R's ``assign``: each column's term, from 1, with 0 for the intercept."""
        return np.arange(len(self._widths) + 1).repeat([self.intercept_column, *self._widths])

    def contrasts_for_users(self) -> dict[str, Any] | None:
        """R's ``contrasts`` field: for each factor, a function's name or a matrix."""
        return {
            name: contrast
            if isinstance(contrast, str)
            else contrast.values.copy()
            if contrast.names is None
            else pd.DataFrame(
                contrast.values,
                list(self.frame.levels[name].labels),
                list(contrast.names),
                copy=True,
            )
            for name, contrast in (self.contrasts or {}).items()
        } or None

    def matrix_for(
        self, newdata: Any, na_action: NaAction | None = "na.pass", order: Order = "C"
    ) -> Design:
        """The model matrix of new rows. Under na.pass, an NA variable gives NaN in its columns."""
        return self.matrix_of(self.frame.frame_for(newdata, na_action), order)

    def matrix_of(self, frame: Frame, order: Order = "C") -> Design:
        """The same, for a frame that this spec's ``frame`` has built."""
        key = (self, order)
        if key not in frame.memo:
            frame.memo[key] = Design(self._fill(frame, order), self, frame.rows, frame.offset)
        return frame.memo[key]

    @cached_property
    def _parts(self) -> list[list[_Part]]:
        terms = self.terms
        names, labels = terms.names, terms.variable_labels
        factors = self.contrasts or {}
        owes_indicators = not self.intercept
        layout = []
        for members, margins in zip(terms.members, terms.has_margin):
            parts = []
            if not (terms.has_response and members == (0,)):
                for variable, has_margin in zip(members, margins):
                    name = names[variable]
                    if name in factors:
                        # Without an intercept, the first factor's indicators take its place.
                        contrast = factors[name] if has_margin and not owes_indicators else None
                        owes_indicators = False
                        parts.append(self._factor_part(name, labels[variable], contrast))
                    elif name in self.frame.blocks:
                        ends = self.frame.blocks[name]
                        parts.append(_Part(name, [labels[variable] + end for end in ends]))
                    else:
                        parts.append(_Part(name, [labels[variable]]))
            layout.append(parts)
        return layout

    def _factor_part(self, name: str, label: str, contrast: Contrast | None) -> _Part:
        levels = self.frame.levels[name].labels
        if contrast is None or contrast == TREATMENT:
            return _Part(
                name, [label + end for end in (levels if contrast is None else levels[1:])]
            )
        block = contrast_matrix(contrast, levels)
        coding = np.concatenate([block.values, np.full((1, block.values.shape[1]), np.nan)])
        return _Part(name, [label + end for end in block.suffixes], coding)

    @cached_property
    def _widths(self) -> list[int]:
        widths = [
            len(parts[0].labels)
            if len(parts) == 1
            else math.prod(len(part.labels) for part in parts) * bool(parts)
            for parts in self._parts
        ]
        check_limit(sum(widths), MAX_COLUMNS, "columns in the model matrix")
        return widths

    def _fill(self, frame: Frame, order: Order) -> Floats:
        n, end = len(frame), int(self.intercept_column)
        width = end + sum(self._widths)
        check_size("the model matrix", n, width)
        values = np.empty((n, width), order=order)
        values[:, :end] = 1.0
        variables = frame.columns
        if frame.response is not None:
            variables = variables | {self.terms.names[0]: frame.response}
        for parts, count in zip(self._parts, self._widths):
            start, end = end, end + count
            if len(parts) == 1 and type(value := variables[parts[0].name]) is np.ndarray:
                values[:, start] = value
            elif parts:
                first, *others = (self._columns(part, variables[part.name]) for part in parts)
                with np.errstate(invalid="ignore", over="ignore"):
                    for other in others:
                        product = other[:, :, None] * first[:, None, :]
                        first = product.reshape(n, other.shape[1] * first.shape[1])
                values[:, start:end] = first
        return values

    def _columns(self, part: _Part, value: Value) -> Floats:
        if not isinstance(value, Factor):
            return value.values if isinstance(value, Block) else value[:, None]
        if self.contrasts is None:
            return value.numeric()[:, None]
        if part.coding is not None:
            return part.coding.take(value.codes, axis=0)
        return _indicators(value, len(value.levels) - len(part.labels))


def _indicators(factor: Factor, skipped: int) -> Floats:
    """A column for each level but the first ``skipped``."""
    count = len(factor.levels)
    if count <= _MOST_TABULATED_LEVELS:
        table = np.eye(count + 1, count - skipped, -skipped)
        table[-1] = np.nan
        return table.take(factor.codes, axis=0)
    columns = (factor.codes[:, None] == np.arange(skipped, count)).astype(np.float64)
    columns[factor.codes < 0] = np.nan
    return columns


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
    applicable = None if given is None else applicable_contrasts(given, frame.columns)
    return choose_contrasts(levels, applicable)
