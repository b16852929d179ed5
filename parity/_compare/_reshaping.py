"""For a `Counterpart`'s ``later``: Python's result in the form that R gives the same values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rcompat import LmTerms

from ._probes import Probe


@dataclass
class _WithField:
    """An object, but for the value of one field."""

    _whole: Any
    _name: str
    _value: Any

    def __getattr__(self, name: str) -> Any:
        return self._value if name == self._name else getattr(self._whole, name)


def reshaped(probe: Probe, change: Callable[[Any], Any], field: str | None = None) -> Probe:
    """The probe, with ``change`` made to Python's answer, or to its ``field`` if it has that."""

    def answer(fit: Any, newdata: Any) -> Any:
        value = probe.python(fit, newdata)
        if field is None:
            return change(value)
        if hasattr(value, field):
            return _WithField(value, field, change(getattr(value, field)))
        return value

    return replace(probe, python=answer)


def as_one_column(values: Any) -> Any:
    return np.reshape(np.asarray(values), (-1, 1))


def without_row_labels(values: Any) -> Any:
    return values.reset_index(drop=True) if isinstance(values, pd.Series) else values


def with_terms_as_matrix(probe: Probe) -> Probe:
    """For ``predict(type = "terms")``, with or without standard errors."""

    def as_matrix(value: Any) -> Any:
        return value.predicted if isinstance(value, LmTerms) else value

    return reshaped(reshaped(probe, as_matrix), as_matrix, "fit")
