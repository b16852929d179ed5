"""A call's arguments by name, and the call that such a mapping stands for."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rcompat.base import Call, is_table, named_arguments

#: Holds the further positional arguments of a function such as ``anova(a, b)``.
FURTHER = "*"


def all_arguments(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """`named_arguments`, with those that have no name as a tuple under `FURTHER`."""
    named = named_arguments(function, tuple(args), kwargs)
    further = tuple(args[len(positional_names(function)) :])
    if further and (method := method_for(function, type(args[0]))):
        names = positional_names(method)[1:]
        named, further = named | dict(zip(names, further)), further[len(names) :]
    return named | {FURTHER: further} if further else named


def method_for(function: Callable[..., Any], kind: type) -> Callable[..., Any] | None:
    """The method that a generic such as ``predict`` calls, if it is a generic and there is one."""
    if positional_names(function) != ["object"]:
        return None
    found = (getattr(kind, x, None) for x in (f"_{function.__name__}_method", function.__name__))
    return next(filter(inspect.isfunction, found), None)


def positional_names(function: Callable[..., Any]) -> list[str]:
    code = inspect.unwrap(function).__code__
    return list(code.co_varnames[: code.co_argcount])


def call_with(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    """The inverse of `all_arguments`."""
    named = dict(arguments)
    if FURTHER not in named:
        return function(**named)
    further = named.pop(FURTHER)
    leading = [named.pop(name) for name in positional_names(function)]
    return function(*leading, *further, **named)


def call_of(value: Any) -> Call | None:
    """The call that made a model; None for any other value."""
    call = None if is_table(value) else getattr(value, "call", None)
    return call if isinstance(call, Call) else None


def values_in(arguments: Mapping[str, Any]) -> list[Any]:
    return [x for name, given in arguments.items() for x in (given if name == FURTHER else [given])]


def with_those_of_its_fit(arguments: Mapping[str, Any], result: Any) -> dict[str, Any]:
    """A model that was made from another is probed as if its own call had been given."""
    call = call_of(result)
    is_derived = call is not None and any(map(call_of, values_in(arguments)))
    return {**call.arguments, **arguments} if call and is_derived else dict(arguments)
