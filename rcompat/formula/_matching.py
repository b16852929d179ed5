"""R's matching of a call's arguments to a function's parameters."""

import functools
import inspect
import itertools
from collections.abc import Sequence

from ..base._call import r_name
from ..base._errors import FormulaError
from ._functions import function_named
from ._syntax import Apply
from ._traits import traits_of
from ._values import Value

_Parameter = inspect.Parameter


def row_arguments(node: Apply) -> list[bool]:
    """For each argument, whether it holds a value for each row."""
    traits = traits_of(function_named(node.function))
    count = traits.row_arguments
    named = [
        r_name(name)
        for place, (name, parameter) in enumerate(_signature(node.function).parameters.items())
        if place < count and parameter.kind is not _Parameter.KEYWORD_ONLY
    ]
    places = itertools.count(sum(keyword in named for keyword in node.keywords))
    return [
        next(places) < count if keyword is None else keyword in named or traits.sees_labels
        for keyword in node.keywords
    ]


def without_options(node: Apply) -> Apply:
    first = next(iter(_signature(node.function).parameters))
    at = node.keywords.index(first if first in node.keywords else None)
    return Apply(node.function, node.arguments[at : at + 1], (None,))


@functools.cache
def _signature(function: str) -> inspect.Signature:
    return inspect.signature(function_named(function))


def match_arguments(node: Apply, values: Sequence[Value | None]) -> inspect.BoundArguments:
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
