"""Model frames: a formula's variables, evaluated, after ``subset`` and the NA action."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..base._columns import Column, Factor, Levels, is_na
from ..base._errors import ArgumentError, DataError, FormulaError, RDefectWarning, warn
from ..base._migrations import derived
from ..base._storage import record
from ..base._table import NO_NUMBERS, Numbers, Table, as_table
from ..base._types import Floats
from ._contrasts import Contrast, attached_contrast
from ._evaluate import own_contrast
from ._missing import NaAction, na_action_name
from ._rows import Rows
from ._scope import Scope, variable_names
from ._terms import Terms, expand_terms
from ._traits import Constants
from ._values import (
    Block,
    Integers,
    Value,
    kind_of,
    missing_cells,
    to_factor,
    vector,
)
from ._variables import evaluate_extras, evaluate_variables, plain_numbers, reduce_rows


@record("frame_spec")
class FrameSpec:
    """What training learned about the variables, each under its name in the frame.

    A variable in neither ``levels`` nor ``blocks`` is a numeric vector. ``blocks`` holds the
    suffixes of a matrix variable's columns, and ``constants`` the arguments that a function
    keeps for new rows (see `Keeping`). ``offset_code`` is the ``offset``
    argument if that was an expression. ``unlabelled`` names the factors whose labels a model saved
    by R lacks: as in R, new rows' own codes stand for them. ``units``, ``scalars`` and
    ``durations`` are those of `Scope`; a model saved by R may lack the units of its dates.
    """

    terms: Terms
    levels: dict[str, Levels]
    blocks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    constants: dict[str, dict[str, Any]] = field(default_factory=dict)
    offset_code: str | None = None
    matrix_offset: bool = False
    unlabelled: tuple[str, ...] = ()
    units: dict[str, str] = field(default_factory=dict)
    scalars: dict[str, Any] = field(default_factory=dict)
    knows_all_times: bool = False
    text_is_factor: bool = False
    durations: tuple[str, ...] = ()

    # Models of format 1 were fitted with a text column as a factor within expressions too.
    _migrations = (derived("text_is_factor", lambda _: True, since=2),)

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
            scope = Scope(table, self.units, self.scalars, False, self.text_is_factor)
            terms, numbers = self.terms, plain_numbers(self.terms, scope)
            as_fitted = set(numbers.names).difference(self.levels, self.blocks)
            variables = evaluate_variables(
                terms, scope, numbers, self.constants, self.knows_all_times
            )
            extras = evaluate_extras({"offset": self.offset_code}, scope)
            variables, numbers, rows = reduce_rows(
                variables | extras, scope, numbers, None, action, None
            )
            for name in terms.names if check_removed else terms.used_names:
                if name not in as_fitted and name in variables:
                    variables[name] = self._conformed(name, variables[name])
            numbers = numbers if len(as_fitted) == len(numbers.names) else NO_NUMBERS
            table.memo[key] = _assemble(self, variables, numbers, list(extras), rows)
        return table.memo[key]

    def _conformed(self, name: str, value: Value) -> Value:
        levels = self.levels.get(name)
        if name in self.unlabelled and isinstance(value, Factor):
            return self._by_code(name, value)
        if isinstance(value, Block):
            if len(suffixes := self.blocks.get(name, ())) == value.values.shape[1]:
                return _in_order(value, suffixes)
        elif levels is None:
            if not isinstance(value, Factor):
                return value
            if is_na(value).all():  # pandas cannot know the type of a column of nothing but NA
                return np.full(len(value), np.nan)
        elif isinstance(value, Factor) and (levels.kind == "logical") == (
            value.levels.kind == "logical"
        ):
            return _with_stored_spelling(value, levels).recode(levels, name)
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


def _with_stored_spelling(value: Factor, stored: Levels) -> Factor:
    """Early models hold ``cut``'s ``(30,Inf]`` as ``(30, Inf]``."""
    padded = {text.replace(", Inf", ",Inf"): text for text in stored.labels if ", Inf" in text}
    if not padded:
        return value
    labels = (
        text if text in stored.labels else padded.get(text, text) for text in value.levels.labels
    )
    return Factor(value.codes, Levels(tuple(labels)))


def _in_order(block: Block, suffixes: tuple[str, ...]) -> Block:
    """R takes a matrix's columns by position; the same names in another order are matched."""
    names = block.names or suffixes
    if names == suffixes or len(set(names)) < len(names) or set(names) != set(suffixes):
        return block
    return Block(block.values[:, [names.index(name) for name in suffixes]], suffixes)


@dataclass(frozen=True, eq=False)
class Frame:
    """A model frame. Frames are shared between fits, so nothing may modify their arrays.

    ``columns`` holds every variable but the response, in the formula's order, offsets and removed
    variables included; ``spec.terms.used_names`` names those that terms hold. A variable is a
    vector of doubles, a `Factor` (also for text and logicals) or, if it has several columns, a
    `Block`. ``offset`` is the sum of the argument and all ``offset()`` terms. ``own_contrasts``
    are those that hang on the data's factors. ``numbers`` has some of the columns again, together.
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
    own_contrasts: dict[str, Contrast] = field(default_factory=dict)
    numbers: Numbers = NO_NUMBERS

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
    terms = expand_terms(formula, variable_names(table))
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
    scope = Scope(table)
    constants: dict[str, Constants] = {}
    numbers = plain_numbers(terms, scope)
    variables = evaluate_variables(terms, scope, numbers, constants)
    whole = terms.has_response and _response_is_integer(terms, table, variables)
    contrasts = _own_contrasts(terms, scope, variables)
    extras = evaluate_extras(per_row, scope)
    variables, numbers, rows = reduce_rows(
        variables | extras, scope, numbers, subset, action, terms.response_name
    )
    levels, blocks = {}, {}
    for name, value in variables.items():
        if isinstance(value, Factor):
            found = value.levels
            # R makes a factor of text only after rows have been dropped.
            if (
                found.kind == "character"
                or found.from_text
                or (drop_unused and found.kind == "factor")
            ):
                value = variables[name] = value.drop_unused()
            if len(value.levels) < len(found) and contrasts.pop(name, None) is not None:
                warn(f"contrasts dropped from factor {name} due to missing levels")
            levels[name] = value.levels
        elif isinstance(value, Block):
            blocks[name] = value.suffixes
    levels = {name: found for name, found in levels.items() if name not in extras}
    spec = FrameSpec(
        terms,
        levels,
        blocks,
        constants,
        per_row["offset"] if isinstance(per_row["offset"], str) else None,
        matrix_offset,
        units=scope.units,
        scalars=scope.scalars,
        knows_all_times=True,
        durations=tuple(sorted(scope.durations)),
    )
    frame = _assemble(spec, variables, numbers, list(extras), rows, whole)
    return replace(frame, own_contrasts=contrasts) if contrasts else frame


def _own_contrasts(terms: Terms, scope: Scope, variables: dict[str, Value]) -> dict[str, Contrast]:
    found = {}
    for name, node in zip(terms.names, terms.expressions):
        if (
            isinstance(value := variables[name], Factor)
            and (own := own_contrast(node, scope)) is not None
        ):
            found[name] = attached_contrast(own, value.levels, name)
    return {name: contrast for name, contrast in found.items() if contrast is not None}


def _response_is_integer(terms: Terms, table: Table, variables: dict[str, Value]) -> bool:
    name = terms.names[0]
    return isinstance(variables[name], np.ndarray) and name in table and table.is_integer(name)


def _assemble(
    spec: FrameSpec,
    variables: dict[str, Value],
    numbers: Numbers,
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
    return Frame(
        spec,
        response,
        variables,
        weights,
        offset,
        extras,
        rows,
        response_is_integer,
        numbers=numbers,
    )


def _numeric(value: Value, name: str) -> Floats:
    if isinstance(value, np.ndarray):
        return value
    if missing_cells(value).all():
        return np.full(len(value), np.nan)
    raise DataError(f"'{name}' must be a numeric vector, not {kind_of(value)}")
