"""Making each recorded call in Python, on the recorded data and from the recorded state."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import rcompat
from rcompat.base import r_name, r_text, using_settings

from .._compare._arguments import call_with as call_with
from .._compare._ask_python import observe
from .._compare._values import python_name
from ._judge_step import judge_step
from ._model import Earlier, Recording, Step
from ._outcome import StepOutcome
from ._values import within

#: R's functions write to these, and a recording must not make us do so.
_NEVER_PASSED = ("file",)


class _NotBuiltError(Exception):
    """The call needs something that rcompat does not offer."""


def replay(recording: Recording) -> list[StepOutcome]:
    """An outcome for each step. The caller's stream, settings and figures are left alone."""
    last_uses = {used.step: step.number for step in recording.steps for used in _models_in(step)}
    results: dict[int, Any] = {}
    outcomes: list[StepOutcome] = []
    with using_settings(recording.settings):
        for step in recording.steps:
            outcome, result = _replayed(recording, step, results)
            outcomes.append(_with_earlier_cause(outcome, outcomes))
            if result is not None and step.number in last_uses:
                results[step.number] = result
            for used in _models_in(step):
                if last_uses[used.step] == step.number:
                    results.pop(used.step, None)
    return outcomes


def _models_in(step: Step) -> list[Earlier]:
    return [item for item in within(dict(step.arguments)) if isinstance(item, Earlier)]


def _replayed(
    recording: Recording, step: Step, results: Mapping[int, Any]
) -> tuple[StepOutcome, Any]:
    if step.is_picture and not step.draws:
        reason = "a picture is not compared"
        return StepOutcome(step, "UNVERIFIED", reason=reason, is_picture=True), None
    absent = [used.step for used in _models_in(step) if used.step not in results]
    if step.obstacle or absent:
        places = (it.place for it in recording.steps if it.number in absent)
        reason = step.obstacle or f"its model, from {next(places, 'nowhere')}, was not refitted"
        return StepOutcome(step, "UNVERIFIED", reason=reason), None
    if step.error is not None:
        return StepOutcome(step, "UNVERIFIED", reason=f"it failed in R: {step.error}"), None
    try:
        given = {name: x for name, x in step.arguments.items() if name not in _NEVER_PASSED}
        arguments = _resolved(given, results)
        with rcompat.seeded(1):
            if step.state_before is not None:
                rcompat.set_random_seed(step.state_before)
            answer = observe(lambda: _called(step, arguments), passing=(_NotBuiltError,))
    except _NotBuiltError as error:
        # R's functions hand on what they do not know, until one of them ignores it.
        unknown = re.search(r"has no argument '(\w+)'", str(error))
        if unknown and unknown[1] in step.arguments:
            rest = {name: x for name, x in step.arguments.items() if name != unknown[1]}
            ignored = {**step.ignored, r_name(unknown[1]): str(r_text(step.arguments[unknown[1]]))}
            return _replayed(recording, replace(step, arguments=rest, ignored=ignored), results)
        return StepOutcome(step, "UNVERIFIED", reason=f"rcompat lacks this: {error}"), None
    outcome = judge_step(recording, step, answer, arguments)
    if outcome.verdict == "DIFFERENT" and step.ignored:
        reason = f"rcompat was not given R's {' and '.join(map(repr, step.ignored))}"
        outcome = replace(outcome, verdict="UNVERIFIED", reason=f"{reason}, and {outcome.reason}")
    return outcome, answer.value


def _resolved(value: Any, results: Mapping[int, Any]) -> Any:
    if isinstance(value, Earlier):
        model = results[value.step]
        if value.part is None:
            return model
        if value.part.startswith("_") or not hasattr(model, python_name(value.part)):
            raise _NotBuiltError(f"a {type(model).__name__} has no '{value.part}'")
        return getattr(model, python_name(value.part))
    if type(value) is dict:
        return {name: _resolved(item, results) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_resolved(item, results) for item in value)
    return value


def _called(step: Step, arguments: Mapping[str, Any]) -> Any:
    before = _open_figures()
    try:
        return call_with(getattr(rcompat, step.function), arguments)
    except (TypeError, NotImplementedError, rcompat.FormulaError) as error:
        raise _NotBuiltError(error) from None
    finally:
        for figure in _open_figures() - before:
            sys.modules["matplotlib.pyplot"].close(figure)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _with_earlier_cause(outcome: StepOutcome, earlier: list[StepOutcome]) -> StepOutcome:
    if outcome.verdict == "DIFFERENT":
        for source in (earlier[used.step - 1] for used in _models_in(outcome.step)):
            if source.verdict != "SAME":
                cause = f"Its model, from {source.step.place}, is not the same as R's."
                return replace(outcome, verdict=source.verdict, cause=cause)
    return outcome
