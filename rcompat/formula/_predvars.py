"""A variable's constants and column names, to and from what R's ``terms`` holds of them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._functions import function_named
from ._syntax import Apply, Node
from ._traits import Constants, Keeping, SavedArgument, traits_of


class PredictionCall(NamedTuple):
    """How R rewrites a call: its first ``n_kept`` arguments stay, and ``arguments`` are set."""

    n_kept: int
    arguments: dict[str, Any]


def keeping_of(node: Node) -> Keeping | None:
    """As in R, only a variable's outermost call keeps anything."""
    keeping = traits_of(function_named(node.function)).keeping if isinstance(node, Apply) else None
    if keeping and isinstance(node, Apply) and keeping.lost_by_prefix and "::" in node.function:
        return None
    return keeping


def constants_in_predvars(node: Node, argument: SavedArgument) -> Constants:
    """What the variable ``node`` has learned, from the arguments of its call in ``predvars``."""
    keeping = keeping_of(node)
    return {} if keeping is None else keeping.read(argument)


def predvars_arguments(node: Node, constants: Constants) -> PredictionCall | None:
    """The variable's call in ``predvars``; None if that is the variable itself."""
    keeping = keeping_of(node)
    if keeping is None or not constants or not isinstance(node, Apply):
        return None
    n_kept = 1 if keeping.replaces_options else len(node.arguments)
    return PredictionCall(n_kept, keeping.write(constants))


def matrix_suffixes(node: Node, width: int, constants: Mapping[str, Any]) -> tuple[str, ...]:
    """The names of a matrix variable's columns, of which ``terms`` has only the number."""
    if isinstance(node, Apply) and (rule := traits_of(function_named(node.function)).suffixes):
        names = rule(node, width, constants)
        if not isinstance(names, Sequence):
            return matrix_suffixes(names, width, {})
        if len(names) == width and any(names):
            return tuple(names)
    return tuple(str(column + 1) for column in range(width))
