"""Which area under a curve is meant, and its value."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...base._arguments import flag, match_option, numeric_vector
from ...base._errors import ArgumentError, warn
from ...base._storage import record
from ...base._sums import r_sum
from ...base._types import Floats
from ...base.text import cat, signif
from .kernels._areas import PARTIAL, WHOLE, Reading, read_curve

#: The arguments of `auc` that other functions pass on to it.
AREA_KEYWORDS = (
    "partial_auc",
    "partial_auc_focus",
    "partial_auc_correct",
    "allow_invalid_partial_auc_correct",
)


@record("roc_area")
class Area:
    """``full`` is 1, or 100 for percentages. A partial area has ``limits``, the higher first."""

    full: float
    limits: tuple[float, float] | None = None
    focus: str | None = None
    correct: bool | None = None
    value: float = math.nan

    @property
    def specification(self) -> tuple[Any, ...]:
        return self.full, self.limits, self.focus, self.correct

    @property
    def unit(self) -> str:
        return "%" if self.full == 100 else ""

    @property
    def reading(self) -> Reading:
        if self.limits is None:
            return Reading(WHOLE, self.full)
        return Reading(PARTIAL, self.full, *self.limits, self.focus == "sensitivity")

    def as_fraction(self) -> Area:
        limits = self.limits and (self.limits[0] / self.full, self.limits[1] / self.full)
        return replace(self, full=1.0, limits=limits, value=self.value / self.full)

    def under(self, sensitivities: Floats, specificities: Floats, any_value: bool = False) -> Area:
        """With the value for a curve. One below the diagonal has no correction, unless allowed."""
        raw = read_curve(sensitivities.copy(), specificities.copy(), self.reading)
        if self.correct and not any_value and raw < self._chance_and_best()[0]:
            warn("Partial AUC correction not defined for ROC curves below the diagonal.")
            raw = math.nan
        return replace(self, value=float(self.corrected(np.array(raw))))

    @np.errstate(invalid="ignore", divide="ignore")
    def corrected(self, raw: Floats) -> Floats:
        """McClish's (1989) standardisation, by which the diagonal has one half."""
        if not self.correct:
            return raw
        chance, best = self._chance_and_best()
        return (self.full + (raw - chance) * self.full / (best - chance)) / 2

    def _chance_and_best(self) -> tuple[float, float]:
        assert self.limits is not None
        width = self.limits[0] - self.limits[1]
        return r_sum(self.full - np.array(self.limits)) * width / 2 / self.full, width

    def text(self, digits: int = 4) -> str:
        value = cat(signif(self.value, digits)) + self.unit
        if self.limits is None:
            return f"Area under the curve: {value}"
        span = "-".join(cat(limit) + self.unit for limit in self.limits)
        kind = "Corrected partial" if self.correct else "Partial"
        return f"{kind} area under the curve ({self.focus} {span}): {value}"


def measured_area(
    sensitivities: Floats,
    specificities: Floats,
    percent: bool,
    partial_auc: Any = False,
    partial_auc_focus: str = "specificity",
    partial_auc_correct: bool = False,
    allow_invalid_partial_auc_correct: bool = False,
) -> Area:
    """The area that the user's arguments ask for."""
    area = Area(100.0 if percent else 1.0)
    focus = match_option(partial_auc_focus, ("specificity", "sensitivity"), "partial_auc_focus")
    correct = flag(partial_auc_correct, "partial_auc_correct")
    if partial_auc is not False:
        lower, upper = sorted(numeric_vector(partial_auc, "partial_auc", length=2).tolist())
        if lower < 0 or upper > area.full:
            raise ArgumentError(f"'partial_auc' must lie between 0 and {area.full:g}")
        area = Area(area.full, (upper, lower), focus, correct)
    any_value = flag(allow_invalid_partial_auc_correct, "allow_invalid_partial_auc_correct")
    return area.under(sensitivities, specificities, any_value)
