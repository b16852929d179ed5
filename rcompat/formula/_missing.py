"""R's NA actions: what each does to a model frame's variables, and its public function."""

import functools
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..base._call import r_function, r_name
from ..base._columns import Factor
from ..base._errors import ArgumentError, DataError
from ..base._types import Bools, Floats
from ._numeric_functions import median
from ._values import Block, Value, kind_of, missing_cells

#: A name such as "na.omit", or the function of that name.
NaAction: TypeAlias = str | Callable[..., Any]
_NAMES = ("na.omit", "na.exclude", "na.fail", "na.pass", "na.rpart", "na.roughfix")


def na_action_name(na_action: NaAction | None, default: str = "na.omit") -> str:
    """R's name for the action that a user gave."""
    if na_action is None:
        return default
    is_ours = getattr(na_action, "__module__", "").partition(".")[0] == "rcompat"
    given = getattr(na_action, "__name__", None) if is_ours else na_action
    if not isinstance(given, str) or r_name(given) not in _NAMES:
        raise ArgumentError(
            f"'na_action' should be one of {', '.join(map(repr, _NAMES))}, or rcompat's function "
            f"of that name, not {na_action!r}"
        )
    return r_name(given)


def handle_missing(
    variables: dict[str, Value], action: str, response: str | None, complete: Collection[str] = ()
) -> tuple[dict[str, Value], Bools | None]:
    """The variables after any filling in, and a mask of the rows to drop, or None for no row.

    The variables named in ``complete`` are known to have no NA.
    """
    if action == "na.roughfix":
        return {name: roughly_fixed(value, name) for name, value in variables.items()}, None
    if action == "na.pass":
        return variables, None
    doubtful = [variables[name] for name in variables.keys() - complete]
    if (incomplete := _incomplete_rows(doubtful)) is None:
        return variables, None
    if action in ("na.omit", "na.exclude"):
        return variables, incomplete
    cells = {name: missing_cells(value) for name, value in variables.items()}
    if action == "na.fail":
        name = next(name for name, missing in cells.items() if missing.any())
        raise DataError(f"missing values in '{name}'; na_action='na.omit' would drop their rows")
    no_response = cells.pop(response).any(axis=1) if response is not None else False
    no_predictor = np.hstack(list(cells.values())).all(axis=1) if cells else False
    dropped = np.asarray(no_response | no_predictor)
    return variables, dropped if dropped.any() else None


def _incomplete_rows(variables: list[Value]) -> Bools | None:
    numbers: list[Floats] = []
    codes = []
    for value in variables:
        if isinstance(value, Factor):
            codes.append(value.codes)
        elif isinstance(value, Block):
            numbers.extend(value.values.T)
        else:
            numbers.append(value)
    # A minimum keeps both kinds of NA, and costs one call a column.
    masks = [np.isnan(functools.reduce(np.minimum, numbers))] if numbers else []
    masks += [functools.reduce(np.minimum, codes) < 0] if codes else []
    masks = [mask for mask in masks if np.count_nonzero(mask)]
    return functools.reduce(np.logical_or, masks) if masks else None


def roughly_fixed(value: Value, name: str) -> Value:
    """randomForest's ``na.roughfix``: NA becomes the median, or the first most frequent level."""
    if isinstance(value, Block):
        return Block(_filled_by_median(value.values), value.names, value.is_survival)
    if not isinstance(value, Factor):
        return _filled_by_median(value)
    if value.levels.kind != "factor":
        raise DataError(f"na.roughfix needs numbers or factors, but '{name}' is {kind_of(value)}")
    commonest = value.counts().argmax() if len(value.levels) else -1
    return Factor(np.where(value.codes < 0, commonest, value.codes).astype(np.int32), value.levels)


def _filled_by_median(values: Floats) -> Floats:
    missing = np.isnan(values)
    return np.where(missing, median(values[~missing]), values) if missing.any() else values


def _incomplete(object: Any) -> Bools:
    missing = np.asarray(pd.isna(object))
    if missing.ndim not in (1, 2):
        raise DataError(f"a DataFrame, Series or array is needed, not {type(object).__name__}")
    return missing if missing.ndim == 1 else missing.any(axis=1)


@r_function("stats::na.omit")
def na_omit(object: Any) -> Any:
    """R's ``na.omit``: the complete rows of a DataFrame, Series or array.

    Parameters
    ----------
    object : DataFrame, Series or array
        The data. The function itself serves as a learner's ``na_action``.

    Returns
    -------
    DataFrame, Series or array
        Its complete rows.
    """
    complete = ~_incomplete(object)
    return (object if hasattr(object, "shape") else np.asarray(object))[complete]


@r_function("stats::na.exclude")
def na_exclude(object: Any) -> Any:
    """R's ``na.exclude``: like `na_omit`, but a fit pads its per-row results with NA.

    Parameters
    ----------
    object : DataFrame, Series or array
        The data. The function itself serves as a learner's ``na_action``.

    Returns
    -------
    DataFrame, Series or array
        Its complete rows.
    """
    return na_omit(object)


@r_function("stats::na.fail")
def na_fail(object: Any) -> Any:
    """R's ``na.fail``: the object itself, or an error if it holds an NA.

    Parameters
    ----------
    object : DataFrame, Series or array
        The data. The function itself serves as a learner's ``na_action``.

    Returns
    -------
    DataFrame, Series or array
        The object itself.
    """
    if _incomplete(object).any():
        raise DataError("missing values in object")
    return object


@r_function("stats::na.pass")
def na_pass(object: Any) -> Any:
    """R's ``na.pass``: the object itself.

    Parameters
    ----------
    object : DataFrame, Series or array
        The data. The function itself serves as a learner's ``na_action``.

    Returns
    -------
    DataFrame, Series or array
        The object itself.
    """
    return object
