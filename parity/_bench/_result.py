"""A finished run: its tables, and the verdict that follows from them."""

from dataclasses import asdict, fields
from functools import cached_property
from typing import Any

import pandas as pd

from ._agreement import ALTERED, BOTH_FAILED, DIFFERENT, SAME, UNVERIFIED, TaskAgreement, agreements
from ._tables import altered_tasks, outcomes_in
from ._tasks import DONE, FAILED, LOST, PYTHON, RECORDED, Key, Outcome, R

_CELL = ["dataset", "learner"]


class Benchmark:
    """The result of `parity.benchmark`.

    ``predictions``, ``tasks`` and ``summary`` are the DataFrames of the run folder's files, and
    ``manifest`` is its manifest.
    """

    def __init__(
        self, manifest: dict[str, Any], predictions: pd.DataFrame, tasks: pd.DataFrame
    ) -> None:
        self.manifest = manifest
        self.predictions = predictions
        self.tasks = tasks

    @property
    def ok(self) -> bool:
        """Whether two engines ran, each learner succeeded somewhere, and every task agrees."""
        return self.compares and self.status == 0

    @property
    def status(self) -> int:
        """The command line's exit status."""
        return self._judgement[0]

    @property
    def verdict(self) -> str:
        return self._judgement[1]

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """For each task: its state, the count of identical labels, and the first other row."""
        found = agreements(self._outcomes, self.tasks, self._altered) if self.compares else ()
        columns = [field.name for field in fields(TaskAgreement)]
        return pd.DataFrame(map(asdict, found), columns=columns).astype({"row": "Int64"})

    @property
    def mismatches(self) -> pd.DataFrame:
        """The rows of `agreement` for the tasks that differ or are unverified."""
        unsettled = self.agreement["state"].isin([DIFFERENT, UNVERIFIED])
        return self.agreement[unsettled | self._never_fitted]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each engine, data set and learner: errors, counts, time and the identical share."""
        status = self.tasks["status"]
        counted = self.tasks.assign(failed=status == FAILED, lost=status == LOST)
        groups = counted.groupby(["engine", *_CELL], sort=False)
        summary = groups.agg(
            mean_error=("error", "mean"),
            median_error=("error", "median"),
            tasks=("status", "size"),
            failed=("failed", "sum"),
            lost=("lost", "sum"),
        ).assign(seconds=groups["seconds"].sum(min_count=1).round(6))
        labels = self.agreement.groupby(_CELL)[["identical", "labels"]].sum().astype(float)
        shares = (100 * labels["identical"] / labels["labels"]).rename("identical_percent")
        return summary.reset_index().join(shares, on=_CELL)

    def __repr__(self) -> str:
        from .._report._terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from .._report._html import summary_fragment

        return summary_fragment(self)

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return list(outcomes_in(self.predictions, self.tasks))

    @cached_property
    def _altered(self) -> set[Key]:
        return altered_tasks(self._outcomes, self.tasks)

    @cached_property
    def _never_fitted(self) -> pd.Series:
        """Marks the tasks of each learner that failed on every fold of a data set."""
        tasks = self.agreement.assign(failed=self.agreement["state"] == BOTH_FAILED)
        return tasks.groupby(_CELL)["failed"].transform("all").astype(bool)

    @property
    def engines(self) -> list[str]:
        """Which of "python", "r" and "recorded" gave results."""
        return self.manifest["options"]["engines"]

    @property
    def compares(self) -> bool:
        """Whether there are two engines."""
        return len(self.engines) > 1

    @property
    def speed_ratio(self) -> float | None:
        """R's CPU time over Python's, on the tasks that both finished."""
        if set(self.engines) != {PYTHON, R}:
            return None
        seconds = self.tasks.pivot(index=[*_CELL, "repeat", "fold"], columns="engine")["seconds"]
        total = seconds.astype(float).dropna().sum()
        return total[R] / total[PYTHON] if total[PYTHON] else None

    @cached_property
    def _judgement(self) -> tuple[int, str]:
        states, total = self.agreement["state"].value_counts(), len(self.agreement)
        if DIFFERENT in states:
            count = f"{states[DIFFERENT]} of {total} tasks"
            more = self._rounding() + self._unfitted()
            return 1, f"DIFFERENT: {count} differ. {self._first(DIFFERENT)}{more}"
        if UNVERIFIED in states:
            count = f"{states[UNVERIFIED]} of {total} tasks"
            first = self._first(UNVERIFIED)
            return 1, f"UNVERIFIED: {count} could not be compared. {first}{self._unfitted()}"
        if self._altered:
            where = "{1}, {2}, repeat {3}, fold {4}".format(*min(self._altered))
            return 1, f"UNVERIFIED: {where}: {ALTERED}."
        status = self.tasks["status"]
        if not (status == DONE).any():
            cause = self._unfitted() or f" {self.tasks['failure'].iloc[0]}"
            return 2, f"NOTHING VERIFIED: no task succeeded.{cause}"
        if unfitted := self._unfitted():
            return 1, f"UNVERIFIED:{unfitted} The other {states.get(SAME, 0):,} tasks agree."
        if not self.compares:
            lost = self.tasks.loc[status == LOST, "failure"]
            if len(lost):
                return (
                    1,
                    f"INCOMPLETE: {len(lost)} of {len(status)} tasks were lost. {lost.iloc[0]}",
                )
            return 0, f"One engine ran ({self.engines[0]}), so nothing was compared."
        return 0, self._agreed(states[SAME], states.get(BOTH_FAILED, 0))

    def _rounding(self) -> str:
        """What in this R's arithmetic can account for the differences."""
        if (rounding := self.manifest.get("r_rounding")) is None:
            return ""
        differing = self.agreement[self.agreement["state"] == DIFFERENT]
        said = ""
        if reached := [x for x in differing["learner"].unique() if x in rounding["causes"]]:
            cause = max((rounding["causes"][name] for name in reached), key=len)
            said += (
                f" Both engines had the same data, folds and seeds. {', '.join(reached)}: {cause}"
            )
        datasets = (self.manifest["datasets"][name] for name in differing["dataset"].unique())
        kinds = (kind for data in datasets for kind in data["columns"].values())
        if rounding["blas"] != self.manifest["options"]["blas"]:
            if any(kind.startswith("ordered") for kind in kinds):
                said += " That R's BLAS gives the contrasts of ordered factors other last bits"
                said += f"; try --blas {rounding['blas'] or 'installed'}."
        return said

    def _unfitted(self) -> str:
        firsts = self.agreement[self._never_fitted].drop_duplicates(_CELL)
        sentence = " {learner} failed in all its tasks on {dataset}, in both engines ({detail})."
        return "".join(map(sentence.format_map, firsts.to_dict("records")))

    def _first(self, state: str) -> str:
        task = self.agreement[self.agreement["state"] == state].iloc[0].to_dict()
        row = "" if pd.isna(task["row"]) else f", row {task['row']}"
        where = "{dataset}, {learner}, repeat {repeat}, fold {fold}".format_map(task)
        return f"First: {where}{row} ({task['detail']})."

    def _agreed(self, same: int, both_failed: int) -> str:
        regresses = any(not data["classes"] for data in self.manifest["datasets"].values())
        what = "predictions" if regresses else "labels"
        how = "agree to within rounding" if regresses else "are identical"
        other = "R's recorded results" if RECORDED in self.engines else "R"
        failures = f" {both_failed} more failed in both." if both_failed else ""
        return (
            f"SAME: all {self.agreement['labels'].sum():,} {what} of {same:,} tasks {how} "
            f"in Python and {other}.{failures}"
        )
