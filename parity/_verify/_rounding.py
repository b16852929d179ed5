"""Rounding that a step's inputs inherit from earlier results.

A glm's predictions agree with R's within a tolerance, not to the bit. A later step that takes them
cannot have R's very inputs, however true the port.
"""

import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rcompat import declarations
from rcompat.base import Floats

from .._compare._tolerances import NUMERICAL
from .._recording._model import Step
from .._recording._outcome import StepOutcome
from ._mismatch import Mismatch

_MOST_KEPT = 50
#: A model's fields that have a value for each row.
_PER_ROW_FIELDS = ("fitted_values", "linear_predictors", "residuals", "x", "posterior")
_NOTE = (
    "Its inputs carry the rounding of an earlier result, so its numbers are held to "
    f"{NUMERICAL.limit:g}, not to the bit"
)
_REMEDY = (
    "the port is not at fault: these numbers come from an earlier result, which agrees with R's "
    "only within its tolerance, and this call magnifies that; round them in both scripts"
)


class Rounding:
    """The latest results that agreed with R's, but not to the bit."""

    def __init__(self) -> None:
        self._results: deque[Any] = deque(maxlen=_MOST_KEPT)

    def note(self, result: Any) -> None:
        self._results.append(result)

    def excused(self, step: Step, mismatch: Mismatch) -> Mismatch:
        """One that such a result explains is left for the step's own result to decide."""
        if mismatch.nearly is None or not self._results or not self._explains(step, mismatch):
            return mismatch
        return replace(mismatch, cause="last bits", remedy=_REMEDY, certain=False, inherited=True)

    def _explains(self, step: Step, mismatch: Mismatch) -> bool:
        values = np.asarray(mismatch.nearly)
        if values.ndim == 0 or not _takes_raw_data(step):
            return True
        found = [pair for result in self._results for pair in _numbers_in(result)]
        if np.isin(
            values[~np.isnan(values)], np.concatenate([[], *(x.ravel() for x, _ in found)])
        ).all():
            return True
        # Or it was computed from them, row by row, as weights are from a propensity score.
        is_weight = any(name in mismatch.detail for name in ("`(weights)`", "`(offset)`"))
        return any(len(x) == len(values) and (is_weight or not is_field) for x, is_field in found)


def within_rounding(outcome: StepOutcome) -> StepOutcome:
    """Judged again as compare judges a fit whose model matrix is not R's to the bit."""
    checks = tuple(
        replace(check, tolerance=max(check.tolerance, NUMERICAL.limit))
        if 0 < check.difference.size < np.inf
        else check
        for check in outcome.checks
    )
    if outcome.verdict != "DIFFERENT" or not all(check.ok for check in checks):
        return outcome
    notes = (*outcome.notes, _NOTE)
    return replace(outcome, verdict="SAME", checks=checks, reason=None, cause=None, notes=notes)


def _takes_raw_data(step: Step) -> bool:
    """As a fit or a prediction does, and a measure of predictions does not."""
    declared = declarations.function_of(step.function)
    return declared is None or not declared.family.home.startswith("rcompat.measures")


def _numbers_in(result: Any) -> Iterator[tuple[Floats, bool]]:
    """Each array of doubles, and whether it is a field of a model."""
    is_array = isinstance(result, np.ndarray | pd.Series | pd.DataFrame)
    is_model = not is_array and hasattr(result, "call")
    names = () if is_array else _PER_ROW_FIELDS if is_model else getattr(result, "__dict__", ())
    for part in [result] if is_array else [getattr(result, name, None) for name in names]:
        if isinstance(part, pd.DataFrame):
            part = part.select_dtypes("number")
        if isinstance(part, np.ndarray | pd.Series | pd.DataFrame) and part.ndim:
            with contextlib.suppress(TypeError, ValueError):
                yield np.asarray(part, dtype=float), is_model
