"""A formula's variables and per-row arguments, evaluated and then cut to the rows in use."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base._arguments import positions
from ..base._columns import Column, Factor, as_column, is_na
from ..base._errors import ArgumentError, DataError, FormulaError, RDefectWarning, warn
from ..base._table import NO_NUMBERS, Numbers
from ..base._times import Times
from ..base._types import Bools, Ints
from ._evaluate import evaluate
from ._functions import FUNCTIONS, function_named
from ._missing import handle_missing
from ._parser import parse_expression
from ._predvars import keeping_of
from ._rows import Rows
from ._scope import Scope, variable_in
from ._syntax import Apply, Name, Node
from ._terms import Terms
from ._traits import Constants, traits_of
from ._values import Block, Value, repeated_to, vector

_NO_ROWS = np.empty(0, dtype=np.int64)


def plain_numbers(terms: Terms, scope: Scope) -> Numbers:
    """The variables that are numeric columns as they stand, and so need no evaluation."""
    return NO_NUMBERS if scope.units else scope.table.numbers(terms.bare_names)


def evaluate_variables(
    terms: Terms,
    scope: Scope,
    numbers: Numbers,
    constants: dict[str, Constants],
    strict_times: bool = False,
) -> dict[str, Value]:
    """Evaluate on all rows, as R does. In training, ``constants`` is filled in.

    With ``strict_times``, only a variable that was a date in training may be one.
    """
    table, first = scope.table, 0 if scope.is_training else int(terms.has_response)
    variables: dict[str, Value] = {}
    ready = dict(zip(numbers.names, numbers.values))
    for name, node in zip(terms.names[first:], terms.expressions[first:]):
        if name in ready:
            variables[name] = ready[name]
            continue
        if name in variables:
            raise FormulaError(f"two different variables are both named {name}")
        value: Value | None
        if type(node) is Name and name in table:
            value = variable_in(table, name)
        else:
            value = evaluate(node, scope, constants.get(name))
        if value is None or len(value) != len(table):
            found = "is NULL" if value is None else f"has {len(value)} values"
            raise FormulaError(f"{name} {found}, but the data has {len(table)} rows")
        if strict_times and isinstance(value, Times) and name not in scope.units:
            raise DataError(
                f"variable '{name}' is now a {value.kind}, which it was not in training"
            )
        value = scope.in_training_unit(name, value)
        if scope.is_training:
            _warn_of_prefix(node)
        if isinstance(value, Block):
            if scope.is_training and value.constants and keeping_of(node):
                constants[name] = value.constants
            value = vector(value) if value.values.shape[1] == 1 else value
        variables[name] = _plain(value)
    return variables


def _warn_of_prefix(node: Node) -> None:
    """R knows some functions only by their bare names."""
    if not isinstance(node, Apply) or "::" not in node.function:
        return
    function, advice = function_named(node.function), "leave out the package"
    if function is FUNCTIONS["offset"]:
        warn(f"as in R, {node.function}() is a predictor, not an offset; {advice}", RDefectWarning)
    elif traits_of(function).keeping and not keeping_of(node):
        warn(
            f"as in R, {node.function}() is computed afresh for new rows; {advice}", RDefectWarning
        )


def _plain(value: Value) -> Value:
    return np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value


def _per_row_value(given: Any, scope: Scope, name: str) -> Column | None:
    if not isinstance(given, str):
        return as_column([given] if np.isscalar(given) else given, name)
    value = evaluate(parse_expression(given), scope)
    return None if value is None else vector(_plain(vector(value)))


def evaluate_extras(per_row: Mapping[str, Any], scope: Scope) -> dict[str, Value]:
    """Further per-row arguments, under names such as ``(weights)``."""
    extras: dict[str, Value] = {}
    table = scope.table
    for name, given in per_row.items():
        column = None if given is None else _per_row_value(given, scope, name)
        if column is not None:
            if len(column) != len(table):
                raise ArgumentError(
                    f"'{name}' has {len(column)} values, but the data has {len(table)} rows"
                )
            extras[f"({name})"] = column
    return extras


def _selection(subset: Any, scope: Scope) -> tuple[Ints | None, Bools | None]:
    """The selected positions, and which of them an NA selects: R gives those rows only NA."""
    index = None if subset is None else _per_row_value(subset, scope, "subset")
    table = scope.table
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


def reduce_rows(
    variables: dict[str, Value],
    scope: Scope,
    numbers: Numbers,
    subset: Any,
    action: str,
    response: str | None,
) -> tuple[dict[str, Value], Numbers, Rows]:
    """The variables after ``subset`` and the NA action, and ``numbers`` if they still hold."""
    table = scope.table
    if subset is not None or (action != "na.pass" and not numbers.are_complete()):
        numbers = NO_NUMBERS
    selected, unknown = _selection(subset, scope)
    if selected is not None:
        variables = {name: value[selected] for name, value in variables.items()}
    if unknown is not None:
        variables = {name: _blanked(value, unknown) for name, value in variables.items()}
    variables, dropped = handle_missing(variables, action, response, numbers.names)
    if dropped is None:
        return variables, numbers, Rows(table.index, selected, _NO_ROWS)
    kept = np.flatnonzero(~dropped)
    rows = Rows(table.index, selected, np.flatnonzero(dropped), pads=action == "na.exclude")
    return {name: value[kept] for name, value in variables.items()}, NO_NUMBERS, rows
