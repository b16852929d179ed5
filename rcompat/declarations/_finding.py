"""Declarations by function, by model and by R's class. Most give None if there is none."""

import importlib
import inspect
from functools import cache
from pathlib import Path
from typing import Any

from ._types import Family, Function, Learner, ResultClass, public, split_original

_ROOT = Path(__file__).parents[1]
_MODULE = "_declaration"


@cache
def _homes() -> tuple[str, ...]:
    found = (*_ROOT.glob(f"*/{_MODULE}.py"), *_ROOT.glob(f"*/*/{_MODULE}.py"))
    return tuple(sorted(".".join(path.parent.relative_to(_ROOT.parent).parts) for path in found))


@cache
def _family_in(home: str) -> Family:
    return importlib.import_module(f"{home}.{_MODULE}").FAMILY


@cache
def _family_around(module: str) -> Family | None:
    homes = [home for home in _homes() if module.startswith(f"{home}.")]
    return _family_in(homes[-1]) if homes else None


def families() -> list[Family]:
    return [_family_in(home) for home in _homes()]


def learners() -> list[Learner]:
    """Those of the families in ``rcompat/learners``; the other layers need not be imported."""
    homes = (home for home in _homes() if home.startswith("rcompat.learners."))
    return [learner for home in homes for learner in _family_in(home).learners]


def classes() -> list[ResultClass]:
    return [result for family in families() for result in family.results]


def functions() -> list[Function]:
    """Every function that mirrors one of R's. This imports the whole library."""
    return [found for name in public("__all__") if (found := function_of(public(name)))]


def function_of(function: Any) -> Function | None:
    """What is declared of one of rcompat's functions, given itself or by its name here or in R."""
    if isinstance(function, str):
        return _function_named(function)
    if not inspect.isfunction(function):
        return None
    family = _family_around(inspect.unwrap(function).__module__ or "")
    if family is None:
        return None
    name = function.__name__
    unmarked = (each for each in family.unmarked if _python_name(each) == name)
    if original := getattr(function, "_r_original", None) or next(unmarked, None):
        return Function(name, *split_original(original), family)
    return None


@cache
def learner_named(name: str) -> Learner:
    """The learner that is declared under this name; a KeyError if there is none."""
    return {learner.name: learner for learner in learners()}[name]


def learner_of(function: Any) -> Learner | None:
    """The learner that has this function or this name."""
    if declared := function_of(function):
        own = declared.family.learners
        return next((it for it in own if declared.name == (it.function_name or it.name)), None)
    if isinstance(function, str):
        return next((learner for learner in learners() if learner.name == function), None)
    return None


def learner_of_model(model: Any) -> Learner | None:
    """The learner whose models are of this one's class."""
    result = class_of(model)
    return next((it for it in learners() if result and it.result is result), None)


def class_of(value: Any) -> ResultClass | None:
    """The declared class of a model or other result."""
    by_name = _classes_by_name()
    own = (kind.__name__ for kind in type(value).__mro__ if kind.__module__ == "rcompat")
    return next((by_name[name] for name in own if name in by_name), None)


def class_named_in_r(r_class: str) -> ResultClass | None:
    """Our class for an R object whose first class is this."""
    return next((it for it in _classes_by_name().values() if r_class in it.r_classes), None)


@cache
def _classes_by_name() -> dict[str, ResultClass]:
    return {result.name: result for result in classes()}


def _function_named(text: str) -> Function | None:
    name = _python_name(text)
    found = function_of(public(name)) if name in public("__all__") else None
    return found if found and ("::" not in text or text == found.original) else None


def _python_name(original: str) -> str:
    return original.rpartition("::")[2].replace(".", "_")
