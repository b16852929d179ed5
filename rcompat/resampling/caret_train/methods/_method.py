"""What every method has."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ....base import _maths
from ....base._columns import Column, Factor, Levels, as_factor
from ....base._distributions import runif
from ....base._sample import sample_positions
from ....base._table import Table
from ....base._types import Floats, Ints
from ....declarations import REGRESSION, Learner, learner_named
from .._cases import OUTCOME, Cases, is_finite

#: A value for each tuning parameter, under R's names.
Point = dict[str, Any]
#: A column for each tuning parameter.
Grid = Mapping[str, Any]

EVERY_PREDICTOR = f"{OUTCOME} ~ ."
_DATA_ARGUMENTS = frozenset(("x", "y", "formula", "data", "weights", "subset", "na_action"))


@dataclass(frozen=True)
class Request:
    """What a fit is for. ``arguments`` are the user's, for the learner.

    A model that is not ``kept`` serves for predictions only, so it may leave out what they do not
    need, as long as it draws the same. ``only_numbers`` says that all the rows that it will see are
    finite numbers.
    """

    arguments: Mapping[str, Any]
    probabilities: bool
    is_final: bool = False
    kept: bool = False
    only_numbers: bool = False


class Method:
    """The defaults suit a learner that takes ``x, y`` and has the tuning parameters as arguments.

    ``parameters`` holds each one's label. ``simplest_first`` names the columns that order the
    results from the simplest model up, with a minus for a descending one.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    learner_name: ClassVar[str]
    parameters: ClassVar[dict[str, str]] = {"parameter": "parameter"}
    simplest_first: ClassVar[tuple[str, ...]] = ()
    has_out_of_bag: ClassVar[bool] = False
    uses_weights: ClassVar[bool] = False
    has_own_importance: ClassVar[bool] = False

    def learner(self, levels: Levels | None) -> Learner:
        return learner_named(self.learner_name)

    def fits(self, levels: Levels | None) -> bool:
        responses = self.learner(levels).responses
        return REGRESSION in responses if levels is None else responses != (REGRESSION,)

    def gives_probabilities(self, levels: Levels | None) -> bool:
        return levels is not None and self.learner(levels).predict_probabilities is not None

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        """The arguments that a user may pass on."""
        return keywords_of(self.learner(levels).function)

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"parameter": ["none"]}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return self.grid(cases, length)

    def share_fits(self, points: list[Point]) -> list[list[Point]]:
        """Groups of points, of which the first is fitted and the others are its sub-models."""
        return [[point] for point in points]

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        tuned = {name: value for name, value in point.items() if name != "parameter"}
        return self.learner(cases.levels).fit(cases.table, cases.y, **tuned, **request.arguments)

    def submodels(self, model: Any, points: Sequence[Point]) -> list[Any]:
        """What predicts for each point of a group, given the fit to its first."""
        return [model]

    def predict(self, model: Any, x: Table, levels: Levels | None) -> Column:
        """A class or number for each row, or NA. The rows of ``x`` have distinct labels."""
        learner = self.learner(levels)
        if learner.predict_column and is_finite(x):
            column = learner.predict_column(model, x, levels is not None)
            return column if levels is None else column.recode(levels)
        if levels is None:
            assert learner.predict_numbers is not None
            return _numbers(learner.predict_numbers(model, x), x).ravel()
        labels = learner.labels(model, x, levels.labels)
        if len(labels) < len(x):
            labels = labels.reindex(x.index)
        return _classes(labels, levels)

    def probabilities(self, model: Any, x: Table, levels: Levels) -> Floats:
        if is_finite(x):
            return self.learner(levels).shares(model, x, levels.labels)
        return _numbers(self.learner(levels).probabilities(model, x, levels.labels), x)

    def class_order(self, model: Any, levels: Levels) -> list[str]:
        """The order of the probabilities among caret's held-out predictions."""
        return list(levels.labels)

    def out_of_bag(self, model: Any) -> dict[str, float]:
        raise NotImplementedError


def keywords_of(function: Any) -> frozenset[str]:
    parameters = inspect.signature(function).parameters.values()
    named = (each.name for each in parameters if each.kind != each.VAR_KEYWORD)
    return frozenset(named) - _DATA_ARGUMENTS


def _numbers(predicted: Any, x: Table) -> Floats:
    if len(predicted) < len(x):
        predicted = predicted.reindex(x.index)
    return np.array(getattr(predicted, "values", predicted), dtype=np.float64)


def _classes(labels: pd.Series, levels: Levels) -> Factor:
    if labels.dtype is levels.dtype:
        return Factor(labels.array.codes.astype(np.int32), levels)
    return as_factor(labels, "the predictions").recode(levels)


def classes_from(codes: Ints, shares: Floats, levels: Levels) -> Factor:
    """These codes, but NA where the probabilities that they come from are missing."""
    missing = np.isnan(shares) if shares.ndim == 1 else np.isnan(shares).any(axis=1)
    return Factor(np.where(missing, -1, codes).astype(np.int32), levels)


def crossed(**columns: Any) -> Grid:
    """Every combination; the first column varies fastest, as in R's ``expand.grid``."""
    combined = np.meshgrid(*map(np.atleast_1d, columns.values()), indexing="ij")
    return {name: values.ravel("F") for name, values in zip(columns, combined)}


def drawn_from(values: Any, count: int) -> Any:
    """R's ``sample`` with replacement, for which a lone number stands for 1 to that number."""
    values = np.asarray(values)
    if len(values) == 1 and values[0] >= 1:
        values = np.arange(1, int(values[0]) + 1)
    return values[sample_positions(len(values), count, replace=True)]


def drawn_powers(base: float, low: float, high: float, count: int) -> Floats:
    return _maths.pow(base, runif(count, low, high))


def from_to(first: int, last: int) -> Ints:
    return np.arange(first, last + 1)
