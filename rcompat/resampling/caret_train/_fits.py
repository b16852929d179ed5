"""The fits of one resample. Each has its own seed, so none depends on another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...base._columns import Column, Factor
from ...base._errors import DataError, RCompatError, warn
from ...base._random import seeded, set_seed
from ...base._table import Table
from ...base._types import Ints
from ._cases import Cases, Preparation, is_finite, rows_of, table_of, transformed, unlabelled
from ._measuring import HeldOut, Measurer
from .methods import Method, Point, Request


class Resample(NamedTuple):
    """Rows count from 0. Out of bag, none are held out."""

    name: str
    training: Ints
    held_out: Ints | None
    seeds: Ints


class Part(NamedTuple):
    """A worker's task: some of a resample's fits, by their places in `Plan.groups`."""

    resample: Resample
    fits: range


class Outcome(NamedTuple):
    """How one grid point did in one resample."""

    resample: str
    point: Point
    measures: dict[str, float]
    held_out: HeldOut | None
    cells: Ints | None = None


class _Ready(NamedTuple):
    """A resample's rows as the learner sees them. ``new`` is an error if they cannot be made."""

    training: Cases
    new: Table | RCompatError
    request: Request


@dataclass(frozen=True)
class Plan:
    """What all the fits have in common.

    ``groups`` holds the points that each fit serves, and ``titles`` its settings as text. Without
    a ``measurer``, the predictions or their cells are measured later, all together.
    """

    method: Method
    cases: Cases
    preparation: Preparation
    request: Request
    groups: list[list[Point]]
    titles: list[str]
    measurer: Measurer | None
    keeps_predictions: bool
    counts_cells: bool
    is_verbose: bool

    def run(self, part: Part, goes_on: Callable[[], bool]) -> list[Outcome]:
        """``goes_on`` is asked after each fit."""
        resample, outcomes = part.resample, []
        shared: _Ready | None = None
        training = self.cases.take(resample.training)
        with seeded(0):
            for place in part.fits:
                self._say(f"+ {resample.name}: {self.titles[place]}")
                set_seed(resample.seeds.item(place))
                if resample.held_out is None:
                    outcomes.append(self._out_of_bag(training, self.groups[place][0]))
                else:
                    reused = None if self.preparation.sampling else shared
                    shared, held_out = self._validate(resample, place, training, reused)
                    pairs = zip(self.groups[place], held_out)
                    outcomes += [self._outcome(resample.name, *pair) for pair in pairs]
                self._say(f"- {resample.name}: {self.titles[place]}")
                if not goes_on():
                    break
        return outcomes

    def _out_of_bag(self, training: Cases, point: Point) -> Outcome:
        model = self.method.fit(
            self.preparation(training)[0], point, replace(self.request, kept=True)
        )
        return Outcome("", point, self.method.out_of_bag(model), None)

    def _validate(
        self, resample: Resample, place: int, training: Cases, ready: _Ready | None
    ) -> tuple[_Ready | None, list[HeldOut]]:
        """As in caret, a fit or prediction that fails warns, and its rows are NA."""
        assert resample.held_out is not None
        points, rows, levels = self.groups[place], resample.held_out, self.cases.levels
        weights = None if self.cases.weights is None else self.cases.weights[rows]
        known = (self.cases.y[rows], rows + 1, weights)
        stage, shown = "model fit", []
        try:
            ready = ready or self._ready(training, rows)
            model = self.method.fit(ready.training, points[0], ready.request)
            stage = "predictions"
            if isinstance(new := ready.new, RCompatError):
                raise new
            models = self.method.submodels(model, points)
            predicted = [self.method.predict(each, new, levels) for each in models]
            shares: list[Any] = [None] * len(models)
            if self.request.probabilities and levels is not None:
                shares = [self.method.probabilities(each, new, levels) for each in models]
                shown = self.method.class_order(model, levels)
        except RCompatError as error:
            message = f"{stage} failed for {resample.name}: {self.titles[place]} ({error})"
            self._say(message)
            warn(message)
            pred, probabilities = self._missing(len(rows))
            predicted, shares = [pred] * len(points), [probabilities] * len(points)
        return ready, [HeldOut(pred, *known, each, shown) for pred, each in zip(predicted, shares)]

    def _ready(self, training: Cases, rows: Ints) -> _Ready:
        training, transformation = self.preparation(training)
        try:
            if not len(rows):
                raise DataError("no row is held out")
            new = table_of(transformed(transformation, unlabelled(rows_of(self.cases.x, rows))))
        except RCompatError as error:
            return _Ready(training, error, self.request)
        only_numbers = is_finite(training.table) and is_finite(new)
        return _Ready(training, new, replace(self.request, only_numbers=only_numbers))

    def _missing(self, count: int) -> tuple[Column, Any]:
        if (levels := self.cases.levels) is None:
            return np.full(count, np.nan), None
        shares = np.full((count, len(levels)), np.nan) if self.request.probabilities else None
        return Factor(np.full(count, -1, np.int32), levels), shares

    def _outcome(self, resample: str, point: Point, held_out: HeldOut) -> Outcome:
        cells = held_out.cells() if self.counts_cells else None
        measures = self.measurer(held_out) if self.measurer else {}
        return Outcome(
            resample, point, measures, held_out if self.keeps_predictions else None, cells
        )

    def _say(self, line: str) -> None:
        if self.is_verbose:
            print(line, "")
