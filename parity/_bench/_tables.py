"""Outcomes as the tables `predictions` and `tasks`, and back."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ._recording import labels_digest
from ._tasks import DONE, RECORDED, Key, Outcome

KEYS = list(Key._fields)
TASK_COLUMNS = [*KEYS, "seed", "parameters", "error", "seconds", "failure", "status", "digest"]


def prediction_table(outcomes: list[Outcome]) -> pd.DataFrame:
    keys = pd.DataFrame([outcome.key for outcome in outcomes], columns=KEYS)
    table = keys.loc[keys.index.repeat([len(outcome.rows) for outcome in outcomes])]
    return table.reset_index(drop=True).assign(
        row=[row for outcome in outcomes for row in outcome.rows],
        truth=_values(value for outcome in outcomes for value in outcome.truth),
        prediction=_values(value for outcome in outcomes for value in outcome.predictions),
    )


def _values(values: Iterable[Any]) -> pd.Series:
    """Doubles if no task classifies; else objects, with None for a missing prediction."""
    listed = list(values)
    return pd.Series(listed, dtype=object if any(isinstance(v, str) for v in listed) else float)


def task_row(outcome: Outcome) -> dict[str, Any]:
    done = outcome.status == DONE
    return outcome.key._asdict() | {
        "seed": outcome.seed,
        "parameters": outcome.parameters,
        "error": _error(outcome) if done else math.nan,
        "seconds": outcome.seconds,
        "failure": outcome.failure,
        "status": outcome.status,
        "digest": labels_digest(outcome.rows, outcome.predictions) if done else "",
    }


def _error(outcome: Outcome) -> float:
    """The percentage of wrong labels, or the root mean squared error."""
    if isinstance(outcome.truth[0], str):
        wrong = sum(truth != label for truth, label in zip(outcome.truth, outcome.predictions))
        return 100 * wrong / len(outcome.truth)
    return math.sqrt(np.mean((np.array(outcome.predictions, dtype=float) - outcome.truth) ** 2))


def altered_tasks(outcomes: Iterable[Outcome], tasks: pd.DataFrame) -> set[Key]:
    """The tasks whose predictions and truths no longer give their stored digest and error."""
    stored = {Key(*row[:-2]): row[-2:] for row in tasks[[*KEYS, "digest", "error"]].to_numpy()}
    return {outcome.key for outcome in outcomes if not _is_intact(outcome, *stored[outcome.key])}


def _is_intact(outcome: Outcome, digest: str, error: float) -> bool:
    if not outcome.rows or None in outcome.truth:
        return False
    if outcome.status != DONE:
        return not digest and not any(value is not None for value in outcome.predictions)
    found = _error(outcome)
    same_error = math.isclose(found, error) or (math.isnan(found) and math.isnan(error))
    return same_error and labels_digest(outcome.rows, outcome.predictions) == digest


def outcomes_in(predictions: pd.DataFrame, tasks: pd.DataFrame) -> Iterator[Outcome]:
    """The outcome of each task that an engine ran."""
    positions = predictions.groupby(KEYS, sort=False).indices
    rows, truth, predicted = (
        predictions[name].astype(object).where(predictions[name].notna(), None).to_numpy()
        for name in ("row", "truth", "prediction")
    )
    for task in tasks[tasks["engine"] != RECORDED].to_dict("records"):
        key = Key(*(task[name] for name in KEYS))
        own = positions.get(key, [])
        details = {
            name: task[name] for name in ("seed", "status", "failure", "parameters", "seconds")
        }
        known, values = truth[own].tolist(), predicted[own].tolist()
        if task["status"] == DONE and known and not isinstance(known[0], str):
            values = [math.nan if value is None else value for value in values]
        yield Outcome(key, **details, rows=rows[own].tolist(), truth=known, predictions=values)
