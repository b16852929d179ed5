"""The measures of one set of held-out predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._columns import Column, Factor, for_pandas
from ...base._distributions import runif
from ...base._errors import ArgumentError
from ...base._sample import sample_positions
from ...base._sums import row_sums
from ...base._types import Floats, Ints
from ...declarations import public
from ...measures import class_summary, cross_counts, number_summary, two_class_summary
from ._cases import Cases

_TRIAL_ROWS = 10


@dataclass(frozen=True)
class HeldOut:
    """What one model made of the rows that it did not see. ``rows`` count from 1.

    ``probabilities`` are in the order of the levels, and ``shown`` is their order in a frame.
    """

    pred: Column
    obs: Column
    rows: Ints
    weights: Floats | None = None
    probabilities: Floats | None = None
    shown: Sequence[str] = ()

    def to_frame(self, rows_first: bool = False) -> pd.DataFrame:
        """caret puts ``rowIndex`` before the probabilities if a fit has sub-models."""
        columns = {"pred": for_pandas(self.pred), "obs": for_pandas(self.obs)}
        if self.weights is not None:
            columns["weights"] = self.weights
        if rows_first:
            columns["rowIndex"] = self.rows
        if self.probabilities is not None and isinstance(self.obs, Factor):
            if taken := {*columns, "rowIndex"} & set(self.obs.levels.labels):
                raise ArgumentError(f"with probabilities, no class may be named '{taken.pop()}'")
            by_class = dict(zip(self.obs.levels.labels, self.probabilities.T))
            columns |= {name: by_class[name] for name in self.shown} | by_class
        return pd.DataFrame(columns | {"rowIndex": self.rows}, pd.RangeIndex(1, len(self.rows) + 1))

    def cells(self) -> Ints:
        """The confusion matrix, column by column, with the predictions as its rows."""
        assert isinstance(self.pred, Factor) and isinstance(self.obs, Factor)
        return cross_counts(self.obs, self.pred).ravel()


def joined(parts: list[HeldOut]) -> HeldOut:
    def join(name: str) -> Any:
        pieces = [getattr(part, name) for part in parts]
        if isinstance(pieces[0], Factor):
            return Factor(np.concatenate([piece.codes for piece in pieces]), pieces[0].levels)
        return None if pieces[0] is None else np.concatenate(pieces)

    names = ("pred", "obs", "rows", "weights", "probabilities")
    return HeldOut(**{name: join(name) for name in names}, shown=parts[0].shown)


@dataclass(frozen=True)
class Measurer:
    """A ``summaryFunction``. The usual ones are spared the frame, which costs more than they do."""

    function: Any
    method: str

    @cached_property
    def _usual(self) -> str | None:
        names = ("defaultSummary", "twoClassSummary")
        return next((name for name in names if self.function is public(name)), None)

    @property
    def follows_from_cells(self) -> bool:
        """Whether a confusion matrix is all that it needs of classes."""
        return self._usual == "defaultSummary"

    def __call__(self, held_out: HeldOut) -> dict[str, float]:
        pred: Any = held_out.pred
        obs: Any = held_out.obs
        levels = list(obs.levels.labels) if isinstance(obs, Factor) else None
        if self._usual == "defaultSummary":
            return class_summary(pred, obs) if levels else number_summary(pred, obs)
        shares = held_out.probabilities
        if self._usual == "twoClassSummary" and shares is not None and len(shares.T) == 2:
            return two_class_summary(pred, obs, np.ascontiguousarray(shares[:, 0]))
        measures = self.function(held_out.to_frame(), levels, self.method)
        if not isinstance(measures, Mapping | pd.Series) or not len(measures):
            raise ArgumentError("'summaryFunction' must return a dict or Series of named numbers")
        return {str(name): _as_number(value, name) for name, value in measures.items()}

    def names(self, cases: Cases, probabilities: bool) -> list[str]:
        """The measures' names. As in caret, a trial on drawn rows finds them."""
        n, levels = len(cases), cases.levels
        size = min(n, _TRIAL_ROWS)
        source = cases.y
        if levels is not None:
            source = Factor(np.arange(size, dtype=np.int32) % len(levels), levels)
        pred, obs = (source[sample_positions(len(source), size)] for _ in range(2))
        shares = None
        if probabilities and levels is not None:
            shares = runif(size * len(levels)).reshape(-1, size).T.copy()
            shares /= row_sums(shares)[:, None]
        weights = None if cases.weights is None else cases.weights[sample_positions(n, size)]
        return list(self(HeldOut(pred, obs, sample_positions(n, size) + 1, weights, shares)))


def _as_number(value: Any, name: Any) -> float:
    try:
        return np.nan if value is None or value is pd.NA else float(np.asarray(value).item())
    except (TypeError, ValueError):
        raise ArgumentError(
            f"the measure '{name}' of 'summaryFunction' is not one number"
        ) from None
