"""Model frames: a formula's variables, evaluated, after ``subset`` and the NA action."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..base._arguments import positions
from ..base._columns import Column, Factor, Levels, as_column, is_na
from ..base._errors import ArgumentError, DataError, FormulaError, RDefectWarning, warn
from ..base._storage import record
from ..base._table import Table, as_table
from ..base._types import Bools, Floats, Ints
from ._evaluate import data_column, evaluate
from ._missing import NaAction, handle_missing, na_action_name
from ._parser import parse_expression
from ._predvars import keeping_of
from ._rows import Rows
from ._syntax import Name
from ._terms import Terms, expand_terms
from ._values import (
    Block,
    Integers,
    Value,
    kind_of,
    missing_cells,
    repeated_to,
    to_factor,
    vector,
)

_NO_ROWS = np.empty(0, dtype=np.int64)


@record("frame_spec")
class FrameSpec:
    """What training learned about the variables, each under its name in the frame.

    A variable in neither ``levels`` nor ``blocks`` is a numeric vector. ``blocks`` holds the
    suffixes of a matrix variable's columns, and ``constants`` the arguments that a function
    keeps for new rows (see `Keeping`). ``offset_code`` is the ``offset``
    argument if that was an expression. ``unlabelled`` names the factors whose labels a model saved
    by R lacks: as in R, new rows' own codes stand for them.
    """

    terms: Terms
    levels: dict[str, Levels]
    blocks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    constants: dict[str, dict[str, Any]] = field(default_factory=dict)
    offset_code: str | None = None
    matrix_offset: bool = False
    unlabelled: tuple[str, ...] = ()

    @property
    def xlevels(self) -> dict[str, list[str]]:
        """R's ``xlevels``: the levels of factor and text variables other than the response."""
        return {
            name: list(levels.labels)
            for name, levels in self.levels.items()
            if levels.kind != "logical" and name != self.terms.response_name
            if name not in self.unlabelled
        }

    def frame_for(
        self,
        newdata: Any,
        na_action: NaAction | None = "na.pass",
        *,
        check_removed: bool = True,
    ) -> Frame:
        """The frame of new rows, without a response, recoded by label to the training levels.

        As in R, a variable that the formula removes (``. - Id``) must be there, and its NA count.
        With ``check_removed`` False, its type and levels do not matter.
        """
        table = as_table(newdata, "newdata")
        action = na_action_name(na_action, "na.pass")
        key = (self, action, check_removed)
        if key not in table.memo:
            variables = _variables(self.terms, table, self.constants, with_response=False)
            extras = _extras({"offset": self.offset_code}, table)
            variables, rows = _reduce(variables | extras, table, None, action, None)
            for name in self.terms.names if check_removed else self.terms.used_names:
                if name in variables:
                    variables[name] = self._conformed(name, variables[name])
            table.memo[key] = _assemble(self, variables, list(extras), rows)
        return table.memo[key]

    def _conformed(self, name: str, value: Value) -> Value:
        levels = self.levels.get(name)
        if name in self.unlabelled and isinstance(value, Factor):
            return self._by_code(name, value)
        if isinstance(value, Block):
            if len(self.blocks.get(name, ())) == value.values.shape[1]:
                return value
        elif levels is None:
            if not isinstance(value, Factor):
                return value
            if is_na(value).all():  # pandas cannot know the type of a column of nothing but NA
                return np.full(len(value), np.nan)
        elif isinstance(value, Factor) and (levels.kind == "logical") == (
            value.levels.kind == "logical"
        ):
            return value.recode(levels, name)
        elif is_na(value).all():
            return Factor(np.full(len(value), -1, dtype=np.int32), levels)
        fitted = levels.kind if levels else "matrix" if name in self.blocks else "numeric"
        raise DataError(
            f"variable '{name}' was fitted with type {fitted}, "
            f"but type {kind_of(value)} was supplied"
        )

    def _by_code(self, name: str, value: Factor) -> Value:
        levels = self.levels.get(name)
        if levels is None:
            if not value.levels.ordered:
                warn(
                    f"R did not save the levels of {name}, so as in R they are numbered by the new "
                    "data; give an ordered Categorical with all the levels of the training data",
                    RDefectWarning,
                )
            return value.numeric()
        if len(levels) != len(value.levels) and name in self.terms.used_names:
            raise DataError(
                f"R did not save the levels of {name}: give a Categorical with the "
                f"{len(levels)} levels of the training data, in their order"
            )
        unnamed = [label for label in value.levels.labels if label not in levels.labels]
        if len(unnamed) == levels.labels.count(""):  # all but the baseline are known after all
            value = value.recode(Levels(tuple(label or unnamed[0] for label in levels.labels)))
        return Factor(np.minimum(value.codes, len(levels) - 1), levels)


@dataclass(frozen=True, eq=False)
class Frame:
    """A model frame. Frames are shared between fits, so nothing may modify their arrays.

    ``columns`` holds every variable but the response, in the formula's order, offsets and removed
    variables included; ``spec.terms.used_names`` names those that terms hold. A variable is a
    vector of doubles, a `Factor` (also for text and logicals) or, if it has several columns, a
    `Block`. ``offset`` is the sum of the argument and all ``offset()`` terms.
    """

    spec: FrameSpec
    response: Value | None
    columns: dict[str, Value]
    weights: Floats | None
    offset: Floats | None
    extras: dict[str, Column]
    rows: Rows
    response_is_integer: bool = False
    memo: dict[Any, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def terms(self) -> Terms:
        return self.spec.terms

    def response_factor(self) -> Factor:
        """R's ``as.factor`` of the response."""
        response = vector(self.response)
        whole = self.response_is_integer
        return to_factor(np.asarray(response).view(Integers) if whole else response)

    def to_pandas(self) -> pd.DataFrame:
        """R's model frame. A matrix variable is spread over columns, named as R prints them."""
        response = {} if self.response is None else {self.terms.names[0]: self.response}
        extras = {f"({name})": value for name, value in self.extras.items()}
        pairs: list[tuple[str, Any]] = []
        for name, value in (response | self.columns | extras).items():
            if isinstance(value, Block):
                pairs.extend(zip((f"{name}.{end}" for end in value.suffixes), value.values.T))
            elif isinstance(value, Factor):
                coded = value.series().array
                pairs.append((name, coded if kind_of(value) == "factor" else np.asarray(coded)))
            else:
                pairs.append((name, value))
        table = pd.DataFrame(dict(enumerate(values for _, values in pairs)), index=self.rows.index)
        return table.set_axis([name for name, _ in pairs], axis="columns")


def build_frame(
    formula: str,
    data: Any,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: NaAction | None = None,
    drop_unused_levels: bool = False,
    extras: Mapping[str, Any] | None = None,
    needs_response: bool = True,
    matrix_offset: bool = False,
) -> Frame:
    """R's ``model.frame``. The NA action is na.omit unless one is given.

    ``subset``, ``weights``, ``offset`` and the values of ``extras`` (further per-row arguments,
    such as ``etastart``) are vectors, expressions as text, or None. Given the same `Table` and no
    vectors, it returns the same frame again. No rows being left is not an error here. With
    ``matrix_offset``, as for multinom, an ``offset()`` term and so the sum may be a matrix.
    """
    if data is None:
        raise ArgumentError("a formula needs 'data'")
    table = as_table(data)
    terms = expand_terms(formula, table.names)
    if needs_response and not terms.has_response:
        raise FormulaError(f"the formula {formula!r} has no response")
    action = na_action_name(na_action)
    per_row = {"weights": weights, "offset": offset, **(extras or {})}
    options = (action, drop_unused_levels, matrix_offset)
    if not all(value is None or isinstance(value, str) for value in (subset, *per_row.values())):
        return _fit_frame(terms, table, subset, per_row, *options)
    key = ("frame", formula, subset, *per_row.items(), options)
    if key not in table.memo:
        table.memo[key] = _fit_frame(terms, table, subset, per_row, *options)
    return table.memo[key]


def _fit_frame(
    terms: Terms,
    table: Table,
    subset: Any,
    per_row: dict[str, Any],
    action: str,
    drop_unused: bool,
    matrix_offset: bool,
) -> Frame:
    constants: dict[str, dict[str, Any]] = {}
    variables = _variables(terms, table, constants, with_response=True)
    whole = terms.has_response and _response_is_integer(terms, table, variables)
    extras = _extras(per_row, table)
    variables, rows = _reduce(variables | extras, table, subset, action, terms.response_name)
    levels, blocks = {}, {}
    for name, value in variables.items():
        if isinstance(value, Factor):
            kind = value.levels.kind
            if kind == "character" or (drop_unused and kind == "factor"):
                value = variables[name] = value.drop_unused()
            levels[name] = value.levels
        elif isinstance(value, Block):
            blocks[name] = value.suffixes
    levels = {name: found for name, found in levels.items() if name not in extras}
    offset_code = per_row["offset"] if isinstance(per_row["offset"], str) else None
    spec = FrameSpec(terms, levels, blocks, constants, offset_code, matrix_offset)
    return _assemble(spec, variables, list(extras), rows, whole)


def _response_is_integer(terms: Terms, table: Table, variables: dict[str, Value]) -> bool:
    name = terms.names[0]
    return isinstance(variables[name], np.ndarray) and name in table and table.is_integer(name)


def _variables(
    terms: Terms, table: Table, constants: dict[str, dict[str, Any]], with_response: bool
) -> dict[str, Value]:
    """Evaluate on all rows, as R does. In training, ``constants`` is filled in."""
    first = 0 if with_response else int(terms.has_response)
    variables: dict[str, Value] = {}
    for name, node in zip(terms.names[first:], terms.expressions[first:]):
        if name in variables:
            raise FormulaError(f"two different variables are both named {name}")
        if type(node) is Name and name in table:
            variables[name] = data_column(table, name)
            continue
        value = evaluate(node, table, constants.get(name))
        if value is None or len(value) != len(table):
            found = "is NULL" if value is None else f"has {len(value)} values"
            raise FormulaError(f"{name} {found}, but the data has {len(table)} rows")
        if isinstance(value, Block):
            if with_response and value.constants and keeping_of(node):
                constants[name] = value.constants
            value = vector(value) if value.values.shape[1] == 1 else value
        variables[name] = _plain(value)
    return variables


def _plain(value: Value) -> Value:
    return np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value


def _per_row_value(given: Any, table: Table, name: str) -> Column | None:
    if not isinstance(given, str):
        return as_column([given] if np.isscalar(given) else given, name)
    value = evaluate(parse_expression(given), table)
    return None if value is None else vector(_plain(vector(value)))


def _extras(per_row: Mapping[str, Any], table: Table) -> dict[str, Value]:
    """Further per-row arguments, under names such as ``(weights)``."""
    extras: dict[str, Value] = {}
    for name, given in per_row.items():
        column = None if given is None else _per_row_value(given, table, name)
        if column is not None:
            if len(column) != len(table):
                raise ArgumentError(
                    f"'{name}' has {len(column)} values, but the data has {len(table)} rows"
                )
            extras[f"({name})"] = column
    return extras


def _selection(subset: Any, table: Table) -> tuple[Ints | None, Bools | None]:
    """The selected positions, and which of them an NA selects: R gives those rows only NA."""
    index = None if subset is None else _per_row_value(subset, table, "subset")
    if index is None:
        return None, None
    if isinstance(index, Factor) and index.levels.kind == "logical":
        if isinstance(subset, str) and 0 < len(index) < len(table):
            index = repeated_to(index, len(table))
        if len(index) == len(table) and is_na(index).any():
            selected = np.flatnonzero(index.codes)
            return selected, is_na(index)[selected]
    return positions(index, len(table), "subset"), None


def _blanked(value: Value, rows: Bools) -> Value:
    """Set rows to NA in a variable that is not shared yet."""
    if isinstance(value, Factor):
        value.codes[rows] = -1
    else:
        (value.values if isinstance(value, Block) else value)[rows] = np.nan
    return value


def _reduce(
    variables: dict[str, Value], table: Table, subset: Any, action: str, response: str | None
) -> tuple[dict[str, Value], Rows]:
    selected, unknown = _selection(subset, table)
    if selected is not None:
        variables = {name: value[selected] for name, value in variables.items()}
    if unknown is not None:
        variables = {name: _blanked(value, unknown) for name, value in variables.items()}
    variables, dropped = handle_missing(variables, action, response)
    if dropped is None:
        return variables, Rows(table.index, selected, _NO_ROWS)
    kept = np.flatnonzero(~dropped)
    rows = Rows(table.index, selected, np.flatnonzero(dropped), pads=action == "na.exclude")
    return {name: value[kept] for name, value in variables.items()}, rows


def _assemble(
    spec: FrameSpec,
    variables: dict[str, Value],
    extra_names: list[str],
    rows: Rows,
    response_is_integer: bool = False,
) -> Frame:
    terms = spec.terms
    response = variables.pop(terms.names[0], None) if terms.has_response else None
    extras = {name[1:-1]: vector(variables.pop(name)) for name in extra_names}
    weights = _numeric(extras["weights"], "weights") if "weights" in extras else None
    offset = _numeric(extras["offset"], "offset") if "offset" in extras else None
    for name in (terms.names[position] for position in terms.offsets):
        value = variables[name]
        part = (
            value.values
            if spec.matrix_offset and isinstance(value, Block)
            else _numeric(value, name)
        )
        if offset is not None and offset.ndim == part.ndim == 2 and offset.shape != part.shape:
            raise DataError(f"{name} has another number of columns than the offsets before it")
        offset = part if offset is None else np.ascontiguousarray((offset.T + part.T).T)
    return Frame(spec, response, variables, weights, offset, extras, rows, response_is_integer)


def _numeric(value: Value, name: str) -> Floats:
    if isinstance(value, np.ndarray):
        return value
    if missing_cells(value).all():
        return np.full(len(value), np.nan)
    raise DataError(f"'{name}' must be a numeric vector, not {kind_of(value)}")
