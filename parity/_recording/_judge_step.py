"""Holding a Python result to a recorded step, by compare's probes and tolerances."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import declarations
from rcompat.robject import NULL, RObject

from .._compare._answers import Answer
from .._compare._arguments import call_of, values_in, with_those_of_its_fit
from .._compare._ask_python import PythonRun, answer_probes
from .._compare._finding import counterpart_of
from .._compare._judge import judge
from .._compare._probes import Counterpart, Later, Probe
from .._compare._request import key_of
from .._compare._tolerances import NUMERICAL, Tolerance
from ._figures import figures_of
from ._model import Recording, Step
from ._outcome import StepOutcome
from ._resamples import first_resample

#: Outside UTF-8, as in the C locale, R prints straight quotation marks.
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_BRIEF = "R kept the fields of this result, with checksums for the long ones, but not its text"
_PREDICTING = ("predict", "fitted")


def judge_step(
    recording: Recording, step: Step, answer: Answer, arguments: Mapping[str, Any]
) -> StepOutcome:
    """``answer`` has Python's result or error, and the stream after its call with ``arguments``.

    The caller's stream is left alone.
    """
    notes = [f"R's argument {name} = {code} was left out" for name, code in step.ignored.items()]
    if step.is_picture and step.error is None and answer.error is None:
        return StepOutcome(step, "UNVERIFIED", reason="a picture is not compared", is_picture=True)
    has_stream = step.state_after is not None
    stream = tuple(step.state_after[1:4].tolist()) if step.state_after is not None else ()
    probes: list[Probe] = []
    ours: list[Answer] = []
    if step.error is None and answer.error is None:
        counterpart = _counterpart(step)
        if step.is_brief:
            counterpart = _narrowed(counterpart, lambda probe: _is_answered(probe, step))
            notes.append(_BRIEF)
        arguments = with_those_of_its_fit(arguments, answer.value)
        wanted = _for_its_model(counterpart.probes_for(answer.value, arguments), step, arguments)
        rows = _new_rows(counterpart, step, arguments)
        probes = [
            it for it in wanted if _is_answered(it, step) and (rows is not None or not it.predicts)
        ]
        if len(probes) < len(wanted):
            asked = set(map(id, probes))
            unasked = dict.fromkeys(probe.name for probe in wanted if id(probe) not in asked)
            notes.append(f"The recording has no answer for: {', '.join(unasked)}")
        with rcompat.seeded(1):
            if step.state_after is not None:
                rcompat.set_random_seed(step.state_after)
            ours = answer_probes(probes, answer.value, rows, independent=True)
    ours = [replace(answer, value=None, output=""), *ours]
    theirs = [Answer(NULL, step.error, (), "", stream), *(step.answers[key_of(x)] for x in probes)]
    if _has_workspace(arguments):
        theirs = [replace(it, value=_without_row_numbers(it.value)) for it in theirs]
    ours, theirs = (
        [replace(x, output=x.output.translate(_PLAIN_QUOTES)) if x.output else x for x in side]
        for side in (ours, theirs)
    )
    if not has_stream:
        ours, theirs = ([replace(it, stream=()) for it in side] for side in (ours, theirs))
    comparison = judge(step.code, PythonRun(answer.value, [], probes, ours), theirs)
    reason = comparison.first_divergence
    if reason is not None:
        answered = list(zip(probes, ours[1:], theirs[1:]))
        reason = first_resample(answer.value, answered, comparison.checks) or reason
    elif comparison.error is not None:
        reason = f"the call fails on both sides: {step.error}"
    elif comparison.verdict == "UNVERIFIED":
        reason = f"nothing of its {' or '.join(comparison.unverified)} could be compared"
    return StepOutcome(
        step,
        comparison.verdict,
        comparison.checks,
        reason,
        _cause(recording, step, arguments) if comparison.verdict == "DIFFERENT" else None,
        figures_of(probes, ours[1:], theirs[1:]),
        tuple(notes),
    )


def _has_workspace(arguments: Mapping[str, Any]) -> bool:
    calls = filter(None, map(call_of, values_in(arguments)))
    return any(type(it.get("data")) is dict for it in (arguments, *(x.arguments for x in calls)))


def _without_row_numbers(value: RObject) -> RObject:
    """R numbers the rows of ``d$y ~ d$x``, while rcompat gives them the labels that ``d`` has."""
    if value.kind == "list":
        return RObject("list", list(map(_without_row_numbers, value.value)), value.attributes)
    is_numbered = all(map(str.isdecimal, value.labels("names") or ("",)))
    kept = {name: x for name, x in value.attributes.items() if name != "names"}
    return RObject(value.kind, value.value, kept) if is_numbered else value


def _counterpart(step: Step) -> Counterpart:
    classes = (result for result in declarations.classes() if result.name == step.subject)
    is_own = step.subject in (None, step.function)
    return counterpart_of((not is_own and next(classes, None)) or getattr(rcompat, step.function))


def _narrowed(counterpart: Counterpart, is_wanted: Callable[[Probe], bool]) -> Counterpart:
    """Spares the conditions of the other probes, some of which cost more than a small fit."""
    return replace(counterpart, probes=list(filter(is_wanted, counterpart.probes)))


def _is_answered(probe: Probe, step: Step) -> bool:
    """That R fails on a question of ours says nothing about the script."""
    answer = step.answers.get(key_of(probe))
    return answer is not None and answer.error is None


def _new_rows(counterpart: Counterpart, step: Step, arguments: Mapping[str, Any]) -> Any:
    """R's own rows where it has them, since a port may hold its data in another form."""
    if not step.new_rows:
        return None
    table = counterpart.training_rows({**arguments, **step.arguments})
    rows = np.array(step.new_rows)
    if hasattr(table, "take") and not isinstance(table, np.ndarray):
        return table.take(rows) if rows.max() < getattr(table, "shape", rows + 1)[0] else None
    return table[rows] if isinstance(table, np.ndarray) and rows.max() < len(table) else None


def _for_its_model(probes: list[Probe], step: Step, arguments: Mapping[str, Any]) -> list[Probe]:
    """What is computed from a model is known no better than the model, as for a separated glm."""
    models = [value for value in values_in(arguments) if declarations.class_of(value)]
    if not models or step.subject != step.function:
        return probes
    tolerances: list[Tolerance] = []
    for model in models:
        counterpart = counterpart_of(declarations.class_of(model))
        if not any(probe.hides_call for probe in probes):
            counterpart = _narrowed(counterpart, lambda probe: not probe.hides_call)
        for later in filter(None, (counterpart.later, _later_of_its_maker(step))):
            probes = [later(probe, model, step.function, arguments) for probe in probes]
        call = call_of(model)
        counted = counterpart.probes_for(model, call.arguments if call else {})
        has_text = [any(x.name == "summary" for x in it) for it in (counterpart.probes, counted)]
        if has_text == [True, False]:  # its digits would be rounding error
            probes = [probe for probe in probes if not probe.hides_call]
        is_prediction = step.function in _PREDICTING
        rules = {x.tolerance for x in counted if not is_prediction or "predict" in x.r}
        tolerances += [rule(model) if callable(rule) else rule for rule in rules]
        tolerances += [NUMERICAL] * (not rules or step.function != "predict")
    loosest = max(tolerances, key=lambda tolerance: tolerance.limit)
    return [replace(x, tolerance=loosest) if x.tolerance is NUMERICAL else x for x in probes]


def _later_of_its_maker(step: Step) -> Later | None:
    """What caret does to its final model shows in calls on that alone, too."""
    is_final = getattr(step.arguments.get("object"), "part", None) == "finalModel"
    return counterpart_of(declarations.class_named_in_r("train")).later if is_final else None


def _cause(recording: Recording, step: Step, arguments: Mapping[str, Any]) -> str | None:
    calls = filter(None, map(call_of, values_in(arguments)))
    declared = declarations.function_of(next((call.function for call in calls), step.function))
    if cause := recording.arithmetic.cause(declared.family.name if declared else None):
        return cause
    data = arguments.get("data")
    columns = (
        [data[x] for x in step.variables if x in data] if isinstance(data, pd.DataFrame) else []
    )
    has_polynomials = "poly(" in str(arguments.get("formula")) or any(
        getattr(getattr(column, "dtype", None), "ordered", False) for column in columns
    )
    if has_polynomials and "blas" not in recording.settings:
        return (
            "That R's BLAS is none that set_blas offers, so its polynomials and the contrasts of "
            "ordered factors have other last bits, which a fit can magnify."
        )
    return None
