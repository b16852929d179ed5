"""Evaluates an expression on the columns of a table."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..base._columns import Factor
from ..base._errors import FormulaError, RCompatError
from ..base._times import Times, counting
from ._functions import function_named
from ._limits import MAX_COLUMNS, check_limit
from ._matching import match_arguments, row_arguments, without_options
from ._matrix_functions import argument_labels
from ._numeric_functions import combine
from ._operators import BINARY, UNARY
from ._scope import Scope
from ._selection import chosen_columns, select_cells, select_rows
from ._syntax import (
    Apply,
    Chain,
    Constant,
    Name,
    Node,
    Number,
    Parentheses,
    Select,
    Text,
    Unary,
    deparse,
)
from ._time_functions import in_one_unit, time_operation
from ._traits import traits_of
from ._values import Block, Integers, Value, logical, numbers, text_vector

_CONSTANTS: dict[str, Callable[[], Value | None]] = {
    "TRUE": lambda: logical(np.array([True])),
    "FALSE": lambda: logical(np.array([False])),
    "NULL": lambda: None,
    "Inf": lambda: np.array([math.inf]),
    "NaN": lambda: np.array([math.nan]),
    "NA": lambda: logical(np.array([False]), missing=True),
    "NA_real_": lambda: np.array([math.nan]),
    "NA_integer_": lambda: np.array([math.nan]).view(Integers),
    "NA_character_": lambda: text_vector([None]),
}
#: What R's base package defines, unless a column has the same name.
_BUILT_IN_NAMES = {
    "T": _CONSTANTS["TRUE"],
    "F": _CONSTANTS["FALSE"],
    "pi": lambda: np.array([math.pi]),
}


def evaluate(node: Node, scope: Scope, constants: Mapping[str, Any] | None = None) -> Value | None:
    """The value of ``node``. ``constants`` replace arguments of its outermost call."""
    try:
        with np.errstate(all="ignore"):
            if constants and isinstance(node, Apply):
                return _call(node, scope, True, constants)
            return _evaluate(node, scope, True)
    except RCompatError as error:
        if isinstance(node, Name):
            raise
        raise type(error)(f"in {deparse(node)[:200]}: {error}") from None


def own_contrast(node: Node, scope: Scope) -> Any:
    """The ``contrasts`` attribute of the column that a variable hands on unchanged, if any."""
    match node:
        case Name(name):
            return scope.table.attrs.get("contrasts", {}).get(name)
        case Parentheses(inner):
            return own_contrast(inner, scope)
        case Apply(function, (inner, *_), _) if traits_of(function_named(function)).keeps_contrasts:
            return own_contrast(inner, scope)
        case Select(Name(name), bracket, _) if (frame := scope.frame(name)) is not None:
            column = chosen_columns(frame.names, bracket, _indices(node, scope))[0]
            return frame.attrs.get("contrasts", {}).get(column)
    return None


def _evaluate(node: Node, scope: Scope, for_each_row: bool) -> Value | None:
    """``for_each_row`` is False within an option, where a dict's single value stays single."""
    match node:
        case Name(name):
            if name in _BUILT_IN_NAMES and name not in scope:
                return _BUILT_IN_NAMES[name]()
            return scope.value(name, for_each_row)
        case Number(value):
            return np.array([value]).view(Integers if node.integer else np.ndarray)
        case Text(text):
            return text_vector([text])
        case Constant(word):
            return _CONSTANTS[word]()
        case Parentheses(inner):
            return _evaluate(inner, scope, for_each_row)
        case Unary(operator, operand):
            return _by_cell(UNARY[operator], [_evaluate(operand, scope, for_each_row)])
        case Chain():
            result = _chain(node, scope, for_each_row and node.operators[0] != ":")
        case Select():
            result = _select(node, scope)
        case Apply():
            result = _bounded(_call(node, scope, for_each_row, {}), scope)
    # R would choose a difference's unit afresh for new rows, and so miscode them.
    return scope.in_training_unit(deparse(node), result) if isinstance(result, Times) else result


def _chain(node: Chain, scope: Scope, for_each_row: bool) -> Value | None:
    result = _evaluate(node.operands[0], scope, for_each_row)
    for step, operator in enumerate(node.operators, start=1):
        following = _evaluate(node.operands[step], scope, for_each_row)
        sides = [scope.operand(result), scope.operand(following)]
        if any(isinstance(side, Times) for side in sides):
            done = deparse(Chain(node.operands[: step + 1], node.operators[:step]))
            result = scope.in_training_unit(done, time_operation(operator, *sides))
        else:
            result = _bounded(_by_cell(BINARY[operator], sides), scope)
    return result


def _bounded(value: Value | None, scope: Scope) -> Value | None:
    """A vector far longer than the data is a mistake, and every further step on it is slow."""
    if value is not None:
        check_limit(len(value), max(len(scope.table), MAX_COLUMNS), "values for this data")
    return value


def _by_cell(rule: Callable[..., Value], values: Sequence[Value | None]) -> Value:
    """Apply a rule for vectors. A matrix is its columns end to end, and keeps its shape."""
    wide = [x for x in values if isinstance(x, Block) and x.values.shape[1] > 1]
    if not wide:
        return rule(*values)
    shape = wide[0].values.shape
    if any(block.values.shape != shape for block in wide):
        raise FormulaError("non-conformable arrays")
    cells = rule(*(x.values.ravel("F") if isinstance(x, Block) else x for x in values))
    if isinstance(cells, Factor) or len(cells) != wide[0].values.size:
        raise FormulaError("only arithmetic applies to a variable of several columns")
    names = next((block.names for block in wide if block.names), None)
    return Block(numbers(cells).reshape(shape, order="F"), names)


def _indices(node: Select, scope: Scope) -> list[Value | None]:
    if node.bracket == "$" and isinstance(member := node.indices[0], Name):
        return [text_vector([member.name])]
    return [None if index is None else _evaluate(index, scope, False) for index in node.indices]


def _select(node: Select, scope: Scope) -> Value:
    name = node.whole.name if isinstance(node.whole, Name) else None
    if name is not None and name not in scope:
        raise FormulaError(
            f"object '{name}' not found in the data; name its columns alone, or give the data as "
            f"a dict that holds it: {{'{name}': {name}}}"
        )
    indices = _indices(node, scope)
    frame = None if name is None else scope.frame(name)
    if frame is None:
        return select_cells(_evaluate(node.whole, scope, False), node.bracket, indices)
    chosen = chosen_columns(frame.names, node.bracket, indices)
    columns = [scope.column(frame, column, f"{name}${column}") for column in chosen]
    if len(columns) > 1:
        columns = [Block(np.column_stack(list(map(numbers, columns))), tuple(chosen))]
    return select_rows(columns[0], indices[0] if len(indices) == 2 else None)


def _call(
    node: Apply, scope: Scope, for_each_row: bool, constants: Mapping[str, Any]
) -> Value | None:
    function = function_named(node.function)
    traits = traits_of(function)
    if constants and traits.keeping and traits.keeping.replaces_options:
        node = without_options(node)
    values = [
        scope.operand(_evaluate(argument, scope, for_each_row and holds_rows))
        for argument, holds_rows in zip(node.arguments, row_arguments(node))
    ]
    if traits.sees_labels:
        return function(values, argument_labels(node))
    values = in_one_unit(values) if traits.keeps_times else values

    def apply(*values: Value | None) -> Value:
        if function is combine:  # the names of elements play no part in a model
            return function(*values)
        bound = match_arguments(node, values)
        bound.arguments.update(constants)
        return function(*bound.args, **bound.kwargs)

    result = _by_cell(apply, values) if traits.cellwise else apply(*values)
    times = next((value for value in values if isinstance(value, Times)), None)
    if traits.keeps_times and times is not None:
        return counting(numbers(result), times.unit, times.is_duration)
    return result
