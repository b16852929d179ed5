"""The tables that the terminal and the page both show, as text: learners by data sets."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._bench._result import Benchmark
from .._bench._tasks import PYTHON, RECORDED, R

ENGINE_NAMES = {PYTHON: "Python", R: "R", RECORDED: "R (recorded)"}


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[str]
    rows: list[list[str]]
    footnotes: list[str]


def measure(data: dict[str, Any]) -> str:
    return "error in percent" if data["classes"] else "RMSE"


def error_text(value: float, data: dict[str, Any]) -> str:
    if math.isnan(value):
        return "none"
    return f"{value:.2f}" if data["classes"] else f"{value:#.5g}".rstrip(".")


def error_sheet(result: Benchmark, engine: str, statistic: str) -> Sheet:
    """``statistic`` is "mean" or "median". The talk's figures, which are means, go in brackets."""
    datasets, cells = result.manifest["datasets"], _cells(result, engine)

    def text(dataset: str, learner: str) -> str:
        cell, data = cells[dataset, learner], datasets[dataset]
        talk = data.get("talk", {}).get(learner) if statistic == "mean" else None
        star = "*" if cell["failed"] or cell["lost"] else ""
        beside = "" if talk is None else f" ({talk:.2f})"
        return error_text(cell[f"{statistic}_error"], data) + star + beside

    footnotes = [
        f"* {dataset}, {learner}: {cell[kind]} of {cell['tasks']} tasks {verb} (not counted)."
        for (dataset, learner), cell in cells.items()
        for kind, verb in (("failed", "failed"), ("lost", "lost"))
        if cell[kind]
    ]
    measures = " or ".join(dict.fromkeys(map(measure, datasets.values())))
    has_talk = statistic == "mean" and any("talk" in data for data in datasets.values())
    title = f"{ENGINE_NAMES[engine]}: {statistic} {measures}{' (in the talk)' * has_talk}"
    return _sheet(result, title, text, footnotes)


def agreement_sheet(result: Benchmark) -> Sheet:
    """The share of identical labels and, if R ran here, how many times faster Python was."""
    python, r = _cells(result, PYTHON), _cells(result, R)

    def text(dataset: str, learner: str) -> str:
        share = python[dataset, learner]["identical_percent"]
        if math.isnan(share):
            return "none"
        shown = "100%" if share == 100 else f"{min(share, 99.99):.2f}%"
        if not r or r[dataset, learner]["lost"] or not python[dataset, learner]["seconds"] > 0:
            return shown
        return (
            f"{shown} {r[dataset, learner]['seconds'] / python[dataset, learner]['seconds']:5.1f}x"
        )

    ratio = result.speed_ratio
    footnotes = [] if ratio is None else [f"In all, R took {ratio:.1f} times Python's CPU time."]
    title = "Identical labels" + (", and R's CPU time over Python's" if r else " (R recorded)")
    return _sheet(result, title, text, footnotes)


def seconds_sheet(result: Benchmark, engine: str) -> Sheet:
    cells = _cells(result, engine)
    title = f"{ENGINE_NAMES[engine]}: CPU seconds"
    return _sheet(result, title, lambda *cell: f"{cells[cell]['seconds']:.2f}", [])


def data_line(name: str, data: dict[str, Any]) -> str:
    kind = f"{len(data['classes'])} classes" if data["classes"] else "regression"
    return (
        f"{name}: {data['rows']} rows ({data['dropped_rows']} incomplete rows dropped), "
        f"{len(data['columns']) - 1} predictors, {kind}, {data['repeats']} x {data['folds']} folds."
    )


def _cells(result: Benchmark, engine: str) -> dict[tuple[str, str], dict[Any, Any]]:
    rows = result.summary[result.summary["engine"] == engine].to_dict("records")
    return {(row["dataset"], row["learner"]): row for row in rows}


def _sheet(
    result: Benchmark, title: str, text: Callable[[str, str], str], footnotes: list[str]
) -> Sheet:
    datasets = result.manifest["datasets"]
    rows = [
        [learner]
        + [
            text(name, learner) if learner in data["learners"] else ""
            for name, data in datasets.items()
        ]
        for learner in result.manifest["options"]["grids"]
    ]
    return Sheet(title, ["", *datasets], [row for row in rows if any(row[1:])], footnotes)
