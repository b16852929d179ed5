"""A learner and its data, as `errorest` fits and questions them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..base._ahead import ahead_of_turn
from ..base._columns import Column, Factor
from ..base._errors import DataError, warn
from ..base._generics import predict
from ..base._sums import r_mean
from ..base._types import Floats, Ints
from ._common import prediction_column


@dataclass(frozen=True)
class Experiment:
    """``fit`` takes a data frame. ``truth`` is the response in each row of ``data``."""

    fit: Callable[[pd.DataFrame], Any]
    predictor: Callable[[Any, pd.DataFrame], Any] | None
    data: pd.DataFrame
    truth: Column
    may_run_ahead: bool = False

    def __len__(self) -> int:
        return len(self.data)

    def reordered(self, rows: Ints) -> "Experiment":
        return replace(self, data=self.data.take(rows), truth=self.truth[rows])

    def trained_on(self, rows: Ints) -> Any:
        return self.fit(self.data.take(rows))

    def each_trained(self, rows_of: Callable[[Ints], Ints], parts: Sequence[Ints]) -> Iterator[Any]:
        """The models one by one, as if each were fitted when it is asked for."""
        each = ahead_of_turn if self.may_run_ahead else map
        return each(lambda part: self.trained_on(rows_of(part)), parts)

    def classes(self, model: Any, truth: Factor) -> Ints:
        """Codes under the response's levels. R asks for all rows, and pays their draws."""
        predicted = self._ask(model, self.data)
        if not isinstance(predicted, Factor):
            raise DataError("the response is a factor, so 'predict' must return classes")
        return predicted.recode(truth.levels).codes

    def numbers(self, model: Any, rows: Ints) -> Floats:
        predicted = self._ask(model, self.data.take(rows))
        if isinstance(predicted, Factor):
            raise DataError("the response is numeric, so 'predict' must return numbers")
        return predicted

    def _ask(self, model: Any, new: pd.DataFrame) -> Column:
        if callable(model) and self.predictor is not None:
            warn("'model' returns a function, which is used instead of 'predict'")
        predicted = model(new) if callable(model) else (self.predictor or predict)(model, new)
        return prediction_column(predicted, len(new), "predict")


def predicted_classes(codes: Ints, truth: Factor, index: pd.Index) -> pd.Series:
    return replace(truth.levels, ordered=False).series(codes, index)


def mistakes(codes: Ints, truth: Factor) -> Floats:
    """1 for a wrong class, 0 for the right one, and NaN where either is NA."""
    return np.where((codes < 0) | (truth.codes < 0), np.nan, codes != truth.codes)


def mean_of_known(values: Floats) -> float:
    return r_mean(values[~np.isnan(values)])
