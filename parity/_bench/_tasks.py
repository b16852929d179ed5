"""The units of work: a problem, one of its tasks, and what an engine made of it."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rcompat.base import Column, Factor, Ints, current_settings

PYTHON, R, RECORDED = "python", "r", "recorded"
#: A learner's error is a result, on which engines can agree. A lost task proves nothing.
DONE, FAILED, LOST = "done", "failed", "lost"

#: R's errors that tell of the machine and not of the task, which is then lost.
R_RAN_OUT = re.compile(
    "cannot allocate|could not (?:re-)?allocate|memory (?:exhausted|limit)|out of memory|bad_alloc"
    "|C stack usage|stack overflow|nested too deeply|No space left on device"
)

Point = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Problem:
    """Prepared data, as both engines get it: complete, with syntactic names, the response first."""

    name: str
    formula: str
    columns: dict[str, Column]
    description: dict[str, Any] = field(default_factory=dict)

    @property
    def response(self) -> Column:
        return next(iter(self.columns.values()))

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for regression."""
        return self.response.levels.labels if isinstance(self.response, Factor) else ()

    @cached_property
    def digest(self) -> str:
        """Of names, levels and bits. `data_digest` in engine.R takes it from R's own copy."""
        digest = hashlib.md5(usedforsecurity=False)  # the only hash that every R has
        for name, column in self.columns.items():
            texts = [name]
            if isinstance(column, Factor):
                kind = "ordered" if column.levels.ordered else column.levels.kind
                texts += [kind, *column.levels.labels]
                column = column.numeric()
            digest.update("".join(f"{text}\0" for text in texts).encode())
            digest.update(column.astype("<f8").tobytes())
        return digest.hexdigest()

    def labels(self, values: Any) -> list[Any]:
        """Class codes from 0 as their labels; numbers as they are."""
        if not self.classes:
            return np.asarray(values, dtype=float).tolist()
        return [self.classes[int(code)] if code >= 0 else None for code in values]

    def truth(self, rows: Ints) -> list[Any]:
        known = self.response[rows]
        return self.labels(known.codes if isinstance(known, Factor) else known)


class Key(NamedTuple):
    engine: str
    dataset: str
    learner: str
    repeat: int
    fold: int


def protocol_settings() -> dict[str, str]:
    """The user's settings, which a task takes to its worker. The stream is always R's default."""
    settings = current_settings() | {"rng_kind": "Mersenne-Twister", "sample_kind": "Rejection"}
    del settings["threads"]  # they change no result, and a task has one, as in R
    return settings


@dataclass(frozen=True, eq=False)
class Task:
    key: Key
    problem: Problem
    grid: list[Point]
    test_rows: Ints  # from 0
    seed: int
    settings: dict[str, str] = field(default_factory=protocol_settings)


@dataclass(frozen=True)
class Outcome:
    """``rows`` count from 1. ``predictions`` holds None throughout unless the task is done."""

    key: Key
    seed: int
    status: str
    failure: str
    parameters: str
    seconds: float
    rows: list[int]
    truth: list[Any]
    predictions: list[Any]


def outcome_of(
    task: Task,
    status: str,
    seconds: float,
    *,
    chosen: int = 0,
    predicted: Any = None,
    failure: str = "",
) -> Outcome:
    done, rows = status == DONE, task.test_rows
    point = task.grid[chosen] if done and task.grid else {}
    return Outcome(
        task.key,
        task.seed,
        status,
        " ".join(failure.split()),
        ", ".join(f"{name}={value}" for name, value in point.items()),
        round(seconds, 6),
        (rows + 1).tolist(),
        task.problem.truth(rows),
        task.problem.labels(predicted) if done else [None] * len(rows),
    )
