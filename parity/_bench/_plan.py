"""A run's options, checked, and the tasks and manifest that follow from them."""

import difflib
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import rcompat
from rcompat.base import is_table, whole_number
from rcompat.declarations import response_kind

from .._errors import InputError
from . import _talk
from ._folds import Folds, drawn_folds, given_folds
from ._learners import LEARNERS, TALK_LEARNERS, expand_grid
from ._prepare import prepare
from ._tasks import Key, Problem, Task

_MOST_TASKS_OF_A_LEARNER = 100_000
# The functions whose arguments a grid may set, where they are not just the learner's namesake.
_TUNED_FUNCTIONS = {
    "lvq": ("lvqinit",),
    "rpart": ("rpart", "rpart_control"),
    "multinom": ("multinom", "nnet"),
}
_SET_BY_THE_PROTOCOL = {"x", "y", "formula", "data", "subset", "cl", "train", "test", "grouping"}


@dataclass(frozen=True)
class UserData:
    frame: Any
    formula: str
    notes: Sequence[str] = ()


@dataclass
class Plan:
    seed: int
    grids: dict[str, dict[str, list[Any]]]
    problems: list[tuple[Problem, Folds]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def learners_for(self, problem: Problem) -> list[str]:
        kind = response_kind(len(problem.classes))
        return [name for name in self.grids if kind in LEARNERS[name].applies_to]

    @property
    def packages(self) -> list[str]:
        used = {name for problem, _ in self.problems for name in self.learners_for(problem)}
        return sorted({LEARNERS[name].package for name in used})

    def tasks(self, engines: Sequence[str]) -> Iterator[Task]:
        """Learners vary fastest, so that workers which compile do not wait for each other."""
        points = {name: expand_grid(grid) for name, grid in self.grids.items()}
        for problem, folds in self.problems:
            for (repeat, fold), seed in np.ndenumerate(folds.seeds):
                test_rows = np.flatnonzero(folds.of_rows[repeat] == fold + 1)
                for engine in engines:
                    for learner in self.learners_for(problem):
                        key = Key(engine, problem.name, learner, repeat + 1, fold + 1)
                        yield Task(key, problem, points[learner], test_rows, int(seed))

    def describe_datasets(self) -> dict[str, Any]:
        return {
            problem.name: problem.description
            | {
                "classes": list(problem.classes),
                "learners": self.learners_for(problem),
                "repeats": folds.seeds.shape[0],
                "folds": folds.seeds.shape[1],
                "engine_formula": problem.formula,
                "data_md5": problem.digest,
                "folds_sha256": folds.digest,
            }
            for problem, folds in self.problems
        }


def make_plan(
    datasets: Any,
    learners: str | Iterable[str] | None,
    *,
    repeats: int,
    folds: Any,
    seed: int,
    formula: str | None = None,
    grids: Mapping[str, Mapping[str, Any]] | None = None,
    pima: str | Path | None = None,
) -> Plan:
    seed = whole_number(seed, "seed", minimum=-(2**31 - 1))
    repeats = whole_number(repeats, "repeats", minimum=1)
    plan = Plan(seed, _grids(learners, grids or {}))
    for name, source in _sources(datasets, formula).items():
        is_the_talks = source is None
        if source is None:
            try:
                source = UserData(
                    _talk.load(name, pima), _talk.FORMULAS[name], _talk.NOTES.get(name, ())
                )
            except _talk.PimaMissingError as reason:
                plan.notes.append(str(reason))
                continue
        problem, kept = prepare(name, source.frame, source.formula, source.notes)
        if is_the_talks:
            problem.description["talk"] = _talk.talk_figures(name)
        _note_unfit_learners(plan, problem, chosen=learners is not None)
        given = folds.get(name) if isinstance(folds, Mapping) else folds
        if given is None:
            raise InputError(f"'folds' has no entry for {name}")
        if np.isscalar(given):
            count = whole_number(given, "folds", minimum=2)
            if count * repeats > _MOST_TASKS_OF_A_LEARNER:
                raise InputError(
                    f"repeats times folds must be at most {_MOST_TASKS_OF_A_LEARNER:,}"
                )
            plan.problems.append((problem, drawn_folds(problem, count, repeats, seed)))
        else:
            plan.problems.append((problem, given_folds(problem, given, kept, seed)))
    if not plan.problems:
        raise InputError(" ".join(plan.notes) or "no data set was given")
    return plan


def _note_unfit_learners(plan: Plan, problem: Problem, chosen: bool) -> None:
    fit = plan.learners_for(problem)
    if unfit := [name for name in plan.grids if name not in fit]:
        reason = f"{', '.join(unfit)}: not for {response_kind(len(problem.classes))}"
        if chosen and not fit:
            raise InputError(f"{problem.name}: no learner applies ({reason})")
        problem.description["notes"].append(f"Left out: {reason}.")


def _known(names: str | Iterable[str], known: Iterable[str], what: str) -> list[str]:
    """Names in a list or separated by commas, each once."""
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)
    known = list(known)
    for name in listed:
        if name not in known:
            nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0.0)[0]
            raise InputError(
                f"there is no {what} {name!r}; did you mean {nearest}? Known: {', '.join(known)}"
            )
    if not listed:
        raise InputError(f"no {what} was given")
    return list(dict.fromkeys(listed))


def _sources(datasets: Any, formula: str | None) -> dict[str, UserData | None]:
    """None stands for one of the talk's data sets."""
    if is_table(datasets) and not isinstance(datasets, Mapping):
        datasets = {"data": datasets}
    if not isinstance(datasets, Mapping):
        if formula is not None:
            raise InputError("'formula' needs your own data")
        names = _talk.FORMULAS if datasets is None else datasets
        return dict.fromkeys(_known(names, _talk.FORMULAS, "data set"))
    sources: dict[str, UserData | None] = {}
    for name, source in datasets.items():
        if not isinstance(source, UserData):
            frame, its_formula = source if isinstance(source, tuple) else (source, formula)
            if its_formula is None:
                raise InputError(f"{name} needs a formula")
            source = UserData(frame, its_formula)
        sources[str(name)] = source
    return sources


def _grids(
    learners: str | Iterable[str] | None, given: Mapping[str, Mapping[str, Any]]
) -> dict[str, dict[str, list[Any]]]:
    names = _known(TALK_LEARNERS if learners is None else learners, LEARNERS, "learner")
    for name in given:
        _known([name], names, "learner in this run named")
        functions = [getattr(rcompat, f) for f in _TUNED_FUNCTIONS.get(name, (name,))]
        parameters = (p for f in functions for p in inspect.signature(f).parameters.values())
        settable = {p.name for p in parameters if p.kind != p.VAR_KEYWORD} - _SET_BY_THE_PROTOCOL
        for parameter in given[name]:
            _known([parameter], sorted(settable), f"argument of {name} named")
    return {
        name: {key: _values(key, v) for key, v in given.get(name, LEARNERS[name].grid).items()}
        for name in names
    }


def _values(parameter: str, given: Any) -> list[Any]:
    listed = [given] if np.isscalar(given) else list(given)
    values = [value.item() if isinstance(value, np.generic) else value for value in listed]
    if not values or not all(isinstance(value, str | int | float) for value in values):
        raise InputError(f"the grid of {parameter} must hold numbers, booleans or text")
    return values
