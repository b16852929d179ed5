"""A Python call, restated for `run_comparison` in compare.R."""

from collections.abc import Iterable, Mapping
from typing import Any

from rcompat.base._arguments import match_option
from rcompat.base._call import r_name
from rcompat.base._table import as_table

from .._r._nodes import Node, code, r_frame, r_list, to_r
from ._probes import Counterpart, Probe

_EXPRESSION_ARGUMENTS = {"subset", "weights", "offset", "etastart", "mustart"}
_LIST_ARGUMENTS = {"control", "parms", "contrasts", "ranges", "kpar"}
_NA_ACTIONS = ("na.omit", "na.fail", "na.pass", "na.exclude", "na.rpart", "na.roughfix")


def formula_code(text: str) -> Node:
    """A formula or expression as our parser reprints it, so that it holds only known functions."""
    from rcompat.formula import canonical_text

    return code(canonical_text(text))


def r_arguments(arguments: Mapping[str, Any], counterpart: Counterpart) -> list[dict[str, Any]]:
    """Each argument's name in R, the variable that holds it, and its value."""
    data = arguments.get("data")
    columns = () if data is None else as_table(data).names
    restated = []
    for name, value in arguments.items():
        name_in_r = counterpart.renamed.get(name, r_name(name))
        if name_in_r is None or (value is None and name not in counterpart.converters):
            continue
        convert = counterpart.converters.get(name)
        restated.append(
            {
                "name": name_in_r,
                # R looks for `weights` and the like among the data's columns first.
                "symbol": f".{name}" if name in columns and name in _EXPRESSION_ARGUMENTS else name,
                "value": to_r(convert(value)) if convert else r_argument(name, value),
            }
        )
    return restated


def r_argument(name: str, value: Any) -> Node:
    """The conversions that an argument's name implies in every family."""
    if isinstance(value, str) and (name == "formula" or name in _EXPRESSION_ARGUMENTS):
        return formula_code(value)
    if name == "na_action":
        action = value if isinstance(value, str) else value.__name__
        return code(match_option(r_name(action), _NA_ACTIONS, name))
    if name in ("data", "newdata") and isinstance(value, Mapping):
        return r_frame(value)
    if name in _LIST_ARGUMENTS and isinstance(value, Mapping):
        return r_list(value)
    return to_r(value)


def r_probes(probes: Iterable[Probe]) -> list[dict[str, Any]]:
    return [{"text": probe.r, "hides_call": probe.hides_call} for probe in probes]
