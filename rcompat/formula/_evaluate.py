"""Evaluates an expression on the columns of a table."""

import difflib
import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..base._arguments import LARGEST_COUNT
from ..base._call import r_name
from ..base._columns import Column, Factor, Levels
from ..base._errors import FormulaError, RCompatError
from ..base._table import Table
from ._functions import function_named
from ._limits import MAX_COLUMNS, check_limit
from ._matrix_functions import argument_labels
from ._numeric_functions import combine
from ._operators import BINARY, UNARY
from ._syntax import Apply, Chain, Constant, Name, Node, Number, Parentheses, Text, Unary, deparse
from ._traits import traits_of
from ._values import Integers, Value, logical, text_vector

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
_Parameter = inspect.Parameter


def evaluate(node: Node, table: Table, constants: Mapping[str, Any] | None = None) -> Value | None:
    """The value of ``node``. ``constants`` replace arguments of its outermost call."""
    try:
        with np.errstate(all="ignore"):
            if constants and isinstance(node, Apply):
                return _call(node, table, constants)
            return _evaluate(node, table)
    except RCompatError as error:
        if isinstance(node, Name):
            raise
        raise type(error)(f"in {deparse(node)[:200]}: {error}") from None


def data_column(table: Table, name: str) -> Column:
    """A column of the data. Text is what ``factor()`` makes of it, before any row is dropped."""
    column = table.column(name)
    if isinstance(column, Factor) and column.levels.kind == "character":
        return Factor(column.codes, Levels(column.levels.labels))
    return column


def _evaluate(node: Node, table: Table) -> Value | None:
    match node:
        case Name(name):
            return _look_up(name, table)
        case Number(value):
            return np.array([value]).view(Integers if node.integer else np.ndarray)
        case Text(text):
            return text_vector([text])
        case Constant(word):
            return _CONSTANTS[word]()
        case Parentheses(inner):
            return _evaluate(inner, table)
        case Unary(operator, operand):
            return UNARY[operator](_evaluate(operand, table))
        case Chain(operands, operators):
            result = _evaluate(operands[0], table)
            for operator, operand in zip(operators, operands[1:]):
                result = _bounded(BINARY[operator](result, _evaluate(operand, table)), table)
            return result
    return _bounded(_call(node, table, {}), table)


def _bounded(value: Value | None, table: Table) -> Value | None:
    """A vector far longer than the data is a mistake, and every further step on it is slow."""
    if value is not None:
        check_limit(len(value), max(len(table), MAX_COLUMNS), "values for this data")
    return value


def _look_up(name: str, table: Table) -> Value | None:
    if name in table:
        column = data_column(table, name)
        if isinstance(column, Factor) or not table.is_integer(name):
            return column
        return column if (abs(column) > LARGEST_COUNT).any() else column.view(Integers)
    if name in _BUILT_IN_NAMES:
        return _BUILT_IN_NAMES[name]()
    nearest = difflib.get_close_matches(name, table.names, n=1)
    hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
    raise FormulaError(f"object '{name}' not found in the data{hint}")


def _call(node: Apply, table: Table, constants: Mapping[str, Any]) -> Value | None:
    function = function_named(node.function)
    values = [_evaluate(argument, table) for argument in node.arguments]
    if traits_of(function).sees_labels:
        return function(values, argument_labels(node))
    if function is combine:  # the names of elements play no part in a model
        return function(*values)
    bound = _match_arguments(node, values)
    bound.arguments.update(constants)
    return function(*bound.args, **bound.kwargs)


@functools.cache
def _signature(function: str) -> inspect.Signature:
    return inspect.signature(function_named(function))


def _match_arguments(node: Apply, values: Sequence[Value | None]) -> inspect.BoundArguments:
    """R's rule: keywords, which may be abbreviated, come first; the others fill the gaps."""
    signature = _signature(node.function)
    bound = signature.bind_partial()
    unnamed = [value for keyword, value in zip(node.keywords, values) if keyword is None]
    for keyword, value in zip(node.keywords, values):
        if keyword is not None:
            name = _parameter_for(keyword, node.function)
            if name in bound.arguments:
                raise FormulaError(f"{node.function}() is given '{keyword}' twice")
            bound.arguments[name] = value
    for name, parameter in signature.parameters.items():
        if parameter.kind is _Parameter.VAR_POSITIONAL:
            bound.arguments[name], unnamed = tuple(v for v in unnamed if v is not None), []
            continue
        if name not in bound.arguments and unnamed and parameter.kind != _Parameter.KEYWORD_ONLY:
            bound.arguments[name] = unnamed.pop(0)
        if bound.arguments.get(name) is None and parameter.default is _Parameter.empty:
            raise FormulaError(f"{node.function}() needs its argument '{r_name(name)}'")
    if unnamed:
        raise FormulaError(f"{node.function}() has too many unnamed arguments")
    return bound


def _parameter_for(keyword: str, function: str) -> str:
    parameters = _signature(function).parameters
    wanted = keyword.replace("_", ".")
    matches = [
        name
        for name, parameter in parameters.items()
        if r_name(name) == wanted and parameter.kind is not _Parameter.VAR_POSITIONAL
    ] or [
        name
        for name, parameter in parameters.items()
        if r_name(name).startswith(wanted) and parameter.kind is _Parameter.POSITIONAL_OR_KEYWORD
    ]
    if len(matches) != 1:
        raise FormulaError(f"{function}() has no argument '{keyword}' here")
    return matches[0]
