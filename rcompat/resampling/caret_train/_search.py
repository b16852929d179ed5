"""Trying every point in every resample, and choosing among them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...base._errors import FitError, Warnings, holding_warnings, warn
from . import _tables
from ._cases import Cases, Preparation, unlabelled
from ._control import TrainControl
from ._fits import Outcome, Plan, Resample
from ._grids import points_of, titles_of
from ._measuring import Measurer
from ._resampling import with_seeds
from ._selection import chosen_row
from ._workers import run_fits
from .methods import Grid, Method, Request

_LESS_IS_BETTER = ("RMSE", "logLoss", "MAE")
_MOST_CLASSES_COUNTED = 50


@dataclass
class Findings:
    """The fields of `Train` that resampling settles."""

    control: TrainControl
    results: pd.DataFrame
    bestTune: pd.DataFrame
    perfNames: list[str]
    metric: str
    maximize: bool
    resample: pd.DataFrame | None = None
    resampledCM: pd.DataFrame | None = None
    pred: pd.DataFrame | None = None


@dataclass(frozen=True)
class Search:
    """``control`` has its rows, and gets its seeds here."""

    method: Method
    cases: Cases
    preparation: Preparation
    request: Request
    control: TrainControl
    grid: pd.DataFrame

    def run(self, metric: str, maximize: bool | None) -> Findings:
        measurer = Measurer(self.control.summaryFunction, self.method.name)
        if self.control.method == "none":
            names = measurer.names(self.cases, self.request.probabilities)
            empty = self.grid.reindex(columns=[*names, *self.grid]).iloc[:0]
            return Findings(self.control, empty, self.grid, names, metric, _aim(metric, maximize))
        plan = self._plan(measurer)
        count = len(self.control.index or [None]) + (self.control.method == "boot632")
        is_out_of_bag = self.control.method == "oob"
        control = with_seeds(self.control, 1 if is_out_of_bag else count, len(plan.groups))
        if not is_out_of_bag:
            names = measurer.names(self.cases, self.request.probabilities)
            metric = _available(metric, names)
        warned: Warnings = []
        try:
            with holding_warnings(warned):
                outcomes = run_fits(plan, self._resamples(control), control.allowParallel)
        finally:
            for message, category in dict.fromkeys(warned):
                warn(message, category)
        if is_out_of_bag:
            names = list(outcomes[0].measures)
            metric = _available(metric, names)
        elif plan.measurer is None and plan.counts_cells:
            outcomes = _tables.measured_from_cells(outcomes)
        results = self._results(outcomes, measurer)
        self._say("Aggregating results")
        _check_measured(results, metric, warned)
        if len(results) > 1:
            self._say("Selecting tuning parameters")
        maximize, parameters = _aim(metric, maximize), list(self.method.parameters)
        row = chosen_row(
            control.selectionFunction, results, metric, maximize, len(control.index or ())
        )
        chosen = slice(row, row + 1)
        best = {name: results[name].to_numpy()[chosen] for name in parameters}
        best_tune = pd.DataFrame(best, results.index[chosen])
        results = _tables.ordered_by(results, parameters)
        findings = Findings(control, results, best_tune, names, metric, maximize)
        if not is_out_of_bag:
            self._add_details(findings, outcomes, best, has_submodels=len(plan.groups[0]) > 1)
        return findings

    def _plan(self, measurer: Measurer) -> Plan:
        groups = self.method.share_fits(points_of(self.grid))
        kind, levels = self.control.method, self.cases.levels
        digits = 7 if kind in ("LOOCV", "oob") else 4
        is_pooled = kind == "LOOCV"
        counts_cells = not is_pooled and 1 < len(levels or ()) <= _MOST_CLASSES_COUNTED
        is_later = is_pooled or (counts_cells and measurer.follows_from_cells)
        # Only the user's own sampler can tell that the rows have labels.
        needs_labels = callable((self.preparation.sampling or {}).get("func"))
        return Plan(
            self.method,
            self.cases if needs_labels else replace(self.cases, x=unlabelled(self.cases.x)),
            self.preparation,
            self.request,
            groups,
            titles=titles_of([group[0] for group in groups], digits),
            measurer=None if is_later else measurer,
            keeps_predictions=is_pooled or self.control.savePredictions != "none",
            counts_cells=counts_cells,
            is_verbose=self.control.verboseIter,
        )

    def _resamples(self, control: TrainControl) -> list[Resample]:
        assert control.seeds is not None
        every_row = np.arange(len(self.cases))
        if control.method == "oob":
            return [Resample("", every_row, None, control.seeds[0])]
        assert control.index is not None and control.indexOut is not None
        sets = [
            (name, kept - 1, held_out - 1)
            for (name, kept), held_out in zip(control.index.items(), control.indexOut.values())
        ]
        if control.method == "boot632":
            sets.insert(0, (_tables.APPARENT, every_row, every_row))
        return [Resample(*rows, seeds) for rows, seeds in zip(sets, control.seeds)]

    def _results(self, outcomes: list[Outcome], measurer: Measurer) -> pd.DataFrame:
        """A row for each point, from the simplest model up."""
        match self.control.method:
            case "oob":
                table = _tables.out_of_bag(outcomes, self.grid.index)
                # caret sorts a forest's results by their first column, which here is a measure.
                return _tables.ordered_by(table, list(table)[:1])
            case "LOOCV":
                table = _tables.pooled(outcomes, list(self.method.parameters), measurer)
            case "boot632":
                apparent, resampled = outcomes[: len(self.grid)], outcomes[len(self.grid) :]
                table = _tables.with_632_rule(_tables.averages(resampled), apparent)
            case _:
                table = _tables.averages(outcomes)
        return _tables.ordered_by(table, self.method.simplest_first)

    def _add_details(
        self, found: Findings, outcomes: list[Outcome], best: Grid, has_submodels: bool
    ) -> None:
        control = self.control
        is_pooled = control.method == "LOOCV"
        if control.method == "boot632":
            outcomes = outcomes[len(self.grid) :]
        if outcomes[0].held_out is not None:
            found.pred = _tables.predictions(outcomes, has_submodels, named=not is_pooled)
            if control.savePredictions == "final":
                found.pred = _tables.rows_at(found.pred, found.bestTune)
        if is_pooled:
            return
        found.resampledCM = _tables.cells_by_resample(outcomes, has_submodels)
        if control.returnResamp == "all":
            found.resample = _tables.by_resample(outcomes, has_submodels)
        elif control.returnResamp == "final":
            found.resample = _tables.by_resample_at(outcomes, best)

    def _say(self, line: str) -> None:
        if self.control.verboseIter:
            print(line)


def _aim(metric: str, maximize: bool | None) -> bool:
    return metric not in _LESS_IS_BETTER if maximize is None else maximize


def _available(metric: str, names: list[str]) -> str:
    if metric in names:
        return metric
    warn(f'The metric "{metric}" was not in the result set. {names[0]} will be used instead.')
    return names[0]


def _check_measured(results: pd.DataFrame, metric: str, warned: Warnings) -> None:
    missing = np.isnan(results[metric].to_numpy())
    if missing.all():
        failures = (f": {message}" for message, _ in warned if " failed for " in message)
        raise FitError(f"all the {metric} values are missing{next(failures, '')}")
    if missing.any():
        warn("missing values found in aggregated results")
