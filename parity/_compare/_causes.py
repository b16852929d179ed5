"""Why two sides differ, where the way in which a value was given or R's arithmetic explains it.

A cause that can be changed is stated only after a second comparison without it has agreed.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import declarations
from rcompat.base import blas_choice, is_table, labelled_values, named_arguments, using_settings

from .._arithmetic import arithmetic_of_live_r
from ._request import LIST_ARGUMENTS, PER_ROW_ARGUMENTS

#: Compares a function with these arguments and new rows, and says whether the two sides agree.
Agrees = Callable[[Callable[..., Any], Mapping[str, Any], Any], bool]
_TABLE_ARGUMENTS = PER_ROW_ARGUMENTS | {"data", "train", "test"}


def cause_of(
    function: Callable[..., Any], arguments: Mapping[str, Any], newdata: Any, agrees: Agrees
) -> str | None:
    unlabelled = _changed(arguments, _without_labels)
    if unlabelled:

        @functools.wraps(function)
        def by_position(*args: Any, **kwargs: Any) -> Any:
            return function(**named_arguments(function, args, kwargs) | unlabelled)

        if agrees(by_position, arguments, newdata):
            return (
                f"R ignores the names in {_listed(unlabelled)} and goes by position, while rcompat "
                "matches them by label. They agree if the values are in the order of the levels."
            )
    factors = _changed(arguments, _with_factors)
    if factors and agrees(function, {**arguments, **factors}, _with_factors("newdata", newdata)):
        return (
            f"R does not take the text in {_listed(factors)} as rcompat does. "
            "They agree if it is made a factor."
        )
    return _cause_in_arithmetic(function, lambda: agrees(function, arguments, newdata))


def _cause_in_arithmetic(function: Callable[..., Any], agrees: Callable[[], bool]) -> str | None:
    arithmetic = arithmetic_of_live_r()
    if (kind := arithmetic.blas_kind()) not in (None, blas_choice()):
        with using_settings({"blas": kind}):
            if agrees():
                return f"This R has another BLAS. They agree after rcompat.set_blas({kind!r})."
    declared = declarations.function_of(function)
    return arithmetic.cause(None if declared is None else declared.family.name)


def _changed(arguments: Mapping[str, Any], change: Callable[[str, Any], Any]) -> dict[str, Any]:
    changed = {name: change(name, value) for name, value in arguments.items()}
    return {name: value for name, value in changed.items() if value is not arguments[name]}


def _without_labels(name: str, value: Any) -> Any:
    if name in _TABLE_ARGUMENTS:
        return value
    if name in LIST_ARGUMENTS and isinstance(value, Mapping):
        parts = _changed(value, _without_labels)
        return {**value, **parts} if parts else value
    if isinstance(value, Mapping) and not all(map(np.isscalar, value.values())):
        return pd.DataFrame(value).to_numpy() if name == "loss" else value
    if isinstance(value, pd.DataFrame):
        return value.to_numpy()
    labelled = labelled_values(value)
    return value if labelled is None else labelled[1]


def _with_factors(name: str, value: Any) -> Any:
    if name not in _TABLE_ARGUMENTS:
        return value
    if isinstance(value, pd.DataFrame | dict):
        text = [key for key, column in value.items() if _is_text(column)]
        value = value.copy() if text else value
        for key in text:
            value[key] = rcompat.factor(value[key]).array
        return value
    return rcompat.factor(value) if not is_table(value) and _is_text(value) else value


def _is_text(values: Any) -> bool:
    is_vector = isinstance(values, list) or getattr(values, "ndim", None) == 1
    return is_vector and pd.api.types.infer_dtype(values) == "string"


def _listed(names: Mapping[str, Any]) -> str:
    return " and ".join(f"'{name}'" for name in names)
