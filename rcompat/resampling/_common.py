"""What `tune` and `errorest` share: taking rows, checking functions, reading predictions."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..base._columns import Column, as_column
from ..base._errors import ArgumentError, DataError
from ..base._table import as_table, is_table
from ..base._types import Ints
from ..declarations import function_of

_Control = TypeVar("_Control")


def may_run_ahead(learner: Any, arguments: Mapping[str, Any]) -> bool:
    """Whether a learner is one of ours and will not print, so that nobody can tell when it runs."""
    declared = function_of(learner)
    if declared is None or learner is not declared.function:
        return False
    own = [each for each in declared.family.learners if each.function is declared.function]
    switches = {name: True for each in own for name in each.for_silence} | dict(arguments)
    control = arguments.get("control")
    switches |= control if isinstance(control, Mapping) else getattr(control, "__dict__", {})
    prints = any(switches.get(name) for name in ("trace", "do_trace", "verbose"))
    calls_back = any(inspect.isroutine(x) and not function_of(x) for x in arguments.values())
    return bool(own) and not prints and not calls_back


def with_rows(data: Any, name: str) -> Any:
    """The user's table, matrix or vector in a form that `take` can index."""
    if isinstance(data, pd.DataFrame | pd.Series | pd.Categorical):
        return data
    if is_table(data):
        return as_table(data, name).to_frame()
    if hasattr(data, "tocsr"):
        return data.tocsr()
    if isinstance(data, list | tuple) and not any(map(np.iterable, data[:1])):
        return pd.Series(data)
    array = data.to_pandas() if hasattr(data, "to_pandas") else np.asanyarray(data)
    if array.ndim == 0:
        raise DataError(f"'{name}' must be a table, a matrix or a vector, not {data!r}")
    return array


def take(data: Any, rows: Ints) -> Any:
    return data.iloc[rows] if isinstance(data, pd.DataFrame | pd.Series) else data[rows]


def other_rows(rows: Ints, n: int) -> Ints:
    """The positions below ``n`` that are not among ``rows``, in order."""
    return np.flatnonzero(np.bincount(rows, minlength=n) == 0)


def function(value: Any, name: str) -> Callable[..., Any]:
    if not callable(value):
        raise ArgumentError(f"'{name}' must be a function, not {value!r}")
    return value


def control(value: Any, kind: type[_Control], make: Callable[..., _Control], name: str) -> _Control:
    """Settings from what ``make`` returned, from a dict of its arguments, or by default."""
    given = vars(value) if isinstance(value, kind) else {} if value is None else value
    if not isinstance(given, Mapping):
        raise ArgumentError(f"'{name}' must come from {make.__name__}(), or be a dict")
    return make(**given)


def prediction_column(predicted: Any, rows: int, predictor: str) -> Column:
    """A prediction as one label or number for each row."""
    shape = getattr(predicted, "shape", None) or np.shape(predicted)
    if len(shape) == 0 or shape[1:] not in ((), (1,)):
        raise DataError(
            f"a prediction must be one class or number a row, not a {type(predicted).__name__} of "
            f"shape {shape}; pass a '{predictor}' that picks these out"
        )
    if shape[0] != rows:
        raise DataError(
            f"there are {shape[0]} predictions for {rows} rows; if the data has missing values, "
            "drop the incomplete rows first"
        )
    return as_column(predicted, "the prediction")
