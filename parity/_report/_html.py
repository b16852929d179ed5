"""report.html: one page that needs no other file. Jinja escapes all that is put into it."""

import math
from typing import Any

import pandas as pd

from .._bench._result import Benchmark
from .._bench._tasks import DONE, RECORDED
from ._ranking import CONFIDENCE, ranking
from ._sheets import (
    ENGINE_NAMES,
    Sheet,
    agreement_sheet,
    data_line,
    error_sheet,
    error_text,
    measure,
    seconds_sheet,
)
from ._templates import TEMPLATES


def summary_fragment(result: Benchmark) -> str:
    """The verdict and the main tables, for a notebook."""
    sheets = [error_sheet(result, engine, "mean") for engine in result.engines]
    sheets += [agreement_sheet(result)] if result.compares else []
    datasets = result.manifest["datasets"].items()
    lines = [" ".join([data_line(name, data), *data["notes"]]) for name, data in datasets]
    template = TEMPLATES.get_template("fragment.html")
    return template.render(result=result, sheets=sheets, lines=lines + result.manifest["notes"])


def report_page(result: Benchmark) -> str:
    engines = result.engines
    return TEMPLATES.get_template("report.html").render(
        result=result,
        manifest=result.manifest,
        mood="good" if result.ok else "bad" if result.status else "plain",
        errors=[
            [error_sheet(result, engine, statistic) for engine in engines]
            for statistic in ("mean", "median")
        ],
        agreement=agreement_sheet(result) if result.compares else None,
        speed=[seconds_sheet(result, engine) for engine in engines if engine != RECORDED],
        datasets=[_dataset(result, *item) for item in result.manifest["datasets"].items()],
        mismatches=result.mismatches.astype({"row": object}).fillna("").to_dict("records"),
        failures=result.tasks[result.tasks["status"] != DONE].to_dict("records"),
        engine_names=ENGINE_NAMES,
        confidence=f"{CONFIDENCE:.0%}",
    )


def _dataset(result: Benchmark, name: str, data: dict[str, Any]) -> dict[str, Any]:
    from ._plots import fold_errors_image

    tasks = result.tasks[result.tasks["dataset"] == name]
    errors = {
        engine: tasks[tasks["engine"] == engine]
        .pivot(index=["repeat", "fold"], columns="learner", values="error")[data["learners"]]
        .astype(float)
        for engine in result.engines
    }
    first = result.engines[0]
    return data | {
        "name": name,
        "line": data_line(name, data),
        "image": fold_errors_image(errors, measure(data)),
        "ranking": _ranking_sheet(errors[first], data, first),
    }


def _ranking_sheet(errors: pd.DataFrame, data: dict[str, Any], engine: str) -> Sheet:
    rows = []
    for place, row in enumerate(ranking(errors, data["folds"]).itertuples()):
        mean, difference, low, high = (error_text(value, data) for value in row[2:])
        interval = "" if math.isnan(row.low) else f"{low} to {high}"
        rows.append([row.learner, mean, *((difference, interval) if place else ("best", ""))])
    header = ["", f"mean {measure(data)}", "behind the best", f"{CONFIDENCE:.0%} interval"]
    return Sheet(f"Ranking ({ENGINE_NAMES[engine]})", header, rows, [])
