"""Which rows each task tests, and its seed."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from rcompat import seeded
from rcompat.base import Factor, Ints, as_factor, using_settings
from rcompat.resampling import benchmark_folds, draw_task_seeds

from .._errors import InputError
from ._tasks import Problem, protocol_settings

_FEWEST_TRAINING_ROWS = 3  # a third of them validates


@dataclass(frozen=True, eq=False)
class Folds:
    """``of_rows`` is repeats x rows, counting folds from 1; ``seeds`` is repeats x folds."""

    of_rows: Ints
    seeds: Ints

    @property
    def digest(self) -> str:
        numbers = np.hstack([self.of_rows, self.seeds]).astype("<i8")
        return hashlib.sha256(numbers.tobytes()).hexdigest()


def drawn_folds(problem: Problem, folds: int, repeats: int, seed: int) -> Folds:
    rows = len(problem.response)
    if folds > rows:
        raise InputError(f"{problem.name}: {rows} complete rows are too few for {folds} folds")
    return _checked(problem, Folds(*benchmark_folds(rows, folds, repeats, seed)))


def given_folds(problem: Problem, given: Any, kept: Ints, seed: int) -> Folds:
    """The user's fold for each input row: one vector, or one for each repeat."""
    input_rows = len(kept) + problem.description["dropped_rows"]
    labels = np.atleast_2d(np.asarray(given, dtype=object))
    if labels.shape[-1] != input_rows:
        labels = labels.T
    if labels.ndim != 2 or labels.shape[1] != input_rows:
        raise InputError(f"{problem.name}: 'folds' must give a fold for each of {input_rows} rows")
    coded = [as_factor(repeat[kept], "folds") for repeat in labels]
    counts = {len(repeat.levels) for repeat in coded}
    if len(counts) > 1 or min(counts) < 2 or any((repeat.codes < 0).any() for repeat in coded):
        raise InputError(
            f"{problem.name}: 'folds' needs two or more folds, as many in each repeat, and no NA"
        )
    with using_settings(protocol_settings()), seeded(seed):
        seeds = np.array([draw_task_seeds(len(repeat.levels)) for repeat in coded])
    return _checked(problem, Folds(np.array([repeat.codes + 1 for repeat in coded]), seeds))


def _checked(problem: Problem, folds: Folds) -> Folds:
    response = problem.response
    for repeat, of_rows in enumerate(folds.of_rows, start=1):
        if len(of_rows) - np.bincount(of_rows).max() < _FEWEST_TRAINING_ROWS:
            raise InputError(
                f"{problem.name}: {len(of_rows)} complete rows are too few to train on"
            )
        if not isinstance(response, Factor):
            continue
        for code, name in enumerate(problem.classes):
            holding = of_rows[response.codes == code]
            if (holding == holding[0]).all():
                raise InputError(
                    f"{problem.name}: class {name!r} is too rare for the folds: it has "
                    f"{len(holding)} row{'s' * (len(holding) > 1)}, and fold {holding[0]} of "
                    f"repeat {repeat} leaves none to train on. Merge it with another, or remove it."
                )
    return folds
