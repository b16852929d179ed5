"""The two engines' results against each other, label by label."""

import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from .._compare._tolerances import NUMERICAL
from ._recording import labels_digest
from ._tables import KEYS
from ._tasks import DONE, FAILED, LOST, PYTHON, RECORDED, Key, Outcome, R

SAME, BOTH_FAILED, DIFFERENT, UNVERIFIED = "same", "both failed", "different", "unverified"
ALTERED = "its rows in predictions.csv or tasks.csv were changed after the run"


@dataclass(frozen=True)
class TaskAgreement:
    """``row`` is the first that differs, where that is known."""

    dataset: str
    learner: str
    repeat: int
    fold: int
    state: str
    labels: int = 0
    identical: int = 0
    row: int | None = None
    detail: str = ""


def agreements(
    outcomes: Iterable[Outcome], tasks: pd.DataFrame, altered: Set[Key]
) -> Iterator[TaskAgreement]:
    """One for each task, in the tables' order. An altered task never agrees."""
    doubtful = {key[1:] for key in altered}
    for found in _as_stored({outcome.key: outcome for outcome in outcomes}, tasks):
        if (found.dataset, found.learner, found.repeat, found.fold) not in doubtful:
            yield found
        elif found.state == DIFFERENT:
            yield replace(found, detail=f"{found.detail}; {ALTERED}")
        else:
            yield replace(found, state=UNVERIFIED, identical=0, detail=ALTERED)


def _as_stored(outcomes: dict[Key, Outcome], tasks: pd.DataFrame) -> Iterator[TaskAgreement]:
    recorded = {
        tuple(task[name] for name in KEYS[1:]): task
        for task in tasks[tasks["engine"] == RECORDED].to_dict("records")
    }
    for task in dict.fromkeys(key[1:] for key in outcomes):
        python, r = (outcomes.get(Key(engine, *task)) for engine in (PYTHON, R))
        if python is not None and task in recorded:
            yield _against_recording(python, recorded[task])
        elif python is None or r is None:
            yield TaskAgreement(*task, UNVERIFIED, detail="one engine has no result")
        else:
            yield _by_status(python, r.status, r.failure) or _by_row(python, r)


def _by_status(python: Outcome, r_status: str, r_failure: str) -> TaskAgreement | None:
    task, labels = python.key[1:], len(python.rows)
    if LOST in (python.status, r_status):
        cause = f"Python: {python.failure}" if python.status == LOST else r_failure
        return TaskAgreement(*task, UNVERIFIED, labels, detail=cause)
    if python.status == r_status == FAILED:
        return TaskAgreement(*task, BOTH_FAILED, detail=r_failure)
    if python.status == r_status == DONE:
        return None
    side, failure = ("R", r_failure) if python.status == DONE else ("Python", python.failure)
    return TaskAgreement(*task, DIFFERENT, labels, 0, None, f"only {side} failed: {failure}")


def _by_row(python: Outcome, r: Outcome) -> TaskAgreement:
    ours, theirs = dict(zip(python.rows, python.predictions)), dict(zip(r.rows, r.predictions))
    numbers = (abs(x) for x in r.predictions if isinstance(x, float) and math.isfinite(x))
    margin = NUMERICAL.limit * max(numbers, default=0.0)
    rows = sorted(ours.keys() | theirs.keys())
    unlike = [
        row
        for row in rows
        if row not in ours or row not in theirs or not _alike(ours[row], theirs[row], margin)
    ]
    if not unlike:
        return _by_settings(python, r.seed, r.parameters)
    said = (repr(side[unlike[0]]) if unlike[0] in side else "not tested" for side in (ours, theirs))
    detail = "Python: {}; R: {}".format(*said)
    return TaskAgreement(
        *python.key[1:], DIFFERENT, len(rows), len(rows) - len(unlike), unlike[0], detail
    )


def _alike(python: Any, r: Any, margin: float) -> bool:
    both_numbers = isinstance(python, float) and isinstance(r, float)
    if both_numbers and math.isnan(python):
        return math.isnan(r)
    return python == r or (both_numbers and abs(python - r) <= margin)


def _by_settings(python: Outcome, r_seed: int, r_parameters: str) -> TaskAgreement:
    """Equal labels from another seed or grid point are luck, not agreement."""
    detail = ""
    if python.seed != r_seed:
        detail = f"Python's seed was {python.seed}; R's was {r_seed}"
    elif python.parameters != r_parameters:
        detail = f"Python chose {python.parameters}; R chose {r_parameters}"
    labels = len(python.rows)
    if labels and not detail and pd.isna(python.predictions).all():
        return TaskAgreement(*python.key[1:], BOTH_FAILED, detail="every prediction is NA")
    state = DIFFERENT if detail or not labels else SAME
    return TaskAgreement(*python.key[1:], state, labels, labels, detail=detail)


def _against_recording(python: Outcome, recorded: dict[Any, Any]) -> TaskAgreement:
    if by_status := _by_status(python, recorded["status"], recorded["failure"]):
        return by_status
    if labels_digest(python.rows, python.predictions) == recorded["digest"]:
        return _by_settings(python, recorded["seed"], recorded["parameters"])
    detail = "the labels are not the recorded ones; only a live R can name the row"
    return TaskAgreement(*python.key[1:], DIFFERENT, len(python.rows), detail=detail)
