"""What a function of formulas says about itself, where it is defined.

A function that learns from the training rows puts what it learned into its `Block`'s
``constants``, under the names of its own parameters, and gets them back for new rows. R keeps the
same in the ``predvars`` of a model's terms, as arguments of the call; `Keeping` translates.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from ._syntax import Apply, Node

Constants: TypeAlias = dict[str, Any]
#: The value of a saved call's argument, by R's name: an array of doubles or booleans, a dict for
#: a list with names, a list for one without, or None if it is absent or is code.
SavedArgument: TypeAlias = Callable[[str], Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Keeping:
    """``read`` gives constants from a call in ``predvars``, and ``write`` that call's arguments.

    With ``replaces_options``, these stand in for every argument but the first. With
    ``lost_by_prefix``, R keeps nothing if the function is written with its package.
    """

    read: Callable[[SavedArgument], Constants]
    write: Callable[[Constants], dict[str, Any]]
    replaces_options: bool = False
    lost_by_prefix: bool = False


@dataclass(frozen=True)
class Traits:
    """``suffixes`` names the columns of a call's matrix without data, or gives the argument whose
    names they keep. ``row_arguments`` counts the leading arguments that hold a value for each row;
    the rest are options. A ``cellwise`` function keeps the shape of a matrix. One that
    ``keeps_contrasts`` hands on a factor's own, and one that ``keeps_times`` gives dates for dates.
    """

    keeping: Keeping | None = None
    suffixes: Callable[[Apply, int, Mapping[str, Any]], Sequence[str] | Node] | None = None
    row_arguments: float = 1
    cellwise: bool = False
    sees_labels: bool = False
    keeps_contrasts: bool = False
    keeps_times: bool = False

    def __call__(self, function: _Function) -> _Function:
        function.traits = self  # type: ignore[attr-defined]
        return function


def traits_of(function: Callable[..., Any]) -> Traits:
    return getattr(function, "traits", Traits())


def first_argument(call: Apply, _width: int, _constants: Mapping[str, Any]) -> Sequence[str] | Node:
    return call.arguments[0] if call.arguments else ()
