"""Judging Python's answers against R's, wherever those came from."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rcompat.robject import NULL

from ._answers import Answer
from ._ask_python import FIT, PythonRun
from ._comparison import Check, Comparison
from ._probes import Probe
from ._values import Difference, difference, python_name, text_difference

# kernlab prints a gradient that is all but zero; the last bits of R's BLAS decide its digits.
_LAST_GRADIENT = re.compile(r"(?<=maximum number of iterations reached)( -?\d[\d.]*(e-\d+)?){2}")


def judge(
    title: str, run: PythonRun, theirs: Sequence[Answer | None], *, has_newdata: bool = False
) -> Comparison:
    """``theirs`` has R's answer for each of ``run.steps``, or None where there is none.

    ``has_newdata`` says that the user gave new rows, which must then have been predicted.
    """
    theirs = [*theirs, *[None] * (len(run.steps) - len(theirs))]
    checks, unverified, unmatched_warnings = [], [], []
    predictions: dict[str, bool] = {}
    same_inputs, streams_agree, fitted = True, True, False
    for probe, python, r in zip(run.steps, run.answers, theirs):
        if r is None:
            unverified.append(probe.name)
            continue
        check = check_of(probe, python, r, run.fit, same_inputs)
        fitted = fitted or probe is FIT
        if not fitted and check.difference.size:
            same_inputs = False
            check = replace(check, note="rounding differs, which some fits magnify: see set_blas")
        if probe.by_field and python.error is None and r.error is None:
            by_field = list(_field_checks(probe, python, r, run.fit, same_inputs))
            checks += by_field
            unverified += [probe.name] * all(check.refused for check in by_field)
        elif probe is FIT or not fitted or not _is_blank(python, r):
            checks.append(check)
        if fitted and r.warnings and not python.warnings and python.error is None:
            unmatched_warnings.append(f"{probe.name}: {r.warnings[0]}")
        if probe is FIT and (python.error is not None or r.error is not None):
            error = python.error if check.refused else None
            return Comparison(title, checks, run.fit, error, unmatched_warnings, ["fit"] * check.ok)
        if probe.predicts:
            predictions[probe.name] = not check.refused
        if streams_agree and python.stream != r.stream:
            streams_agree = False
            checks.append(Check(f"stream after {probe.name}", _stream_difference(python, r)))

    if not any(predictions.values()):
        unverified += predictions or ["newdata"] * has_newdata
    if all(check.refused for check in checks[len(run.inputs) + 1 :]) and not unverified:
        unverified.append("result")
    checks += [Check("stream position", Difference())] * streams_agree
    answers = [step for step in zip(run.steps, run.answers, theirs) if step[2] is not None]
    return Comparison(title, checks, run.fit, None, unmatched_warnings, unverified, answers)


def check_of(probe: Probe, python: Answer, r: Answer, fit: Any, same_inputs: bool = True) -> Check:
    """One probe's two answers, apart from the stream."""
    tolerance = probe.tolerance(fit) if callable(probe.tolerance) else probe.tolerance
    limit = tolerance.given(same_inputs)
    if python.crashed:
        found = Difference(math.inf, f"Python crashes: {python.error}")
    elif python.error is not None and r.error is not None:
        return Check(probe.name, Difference(), limit, f"both fail: {python.error}", refused=True)
    elif python.error is not None or r.error is not None:
        side = "R" if python.error is None else "Python"
        found = Difference(math.inf, f"only {side} fails: {python.error or r.error}")
    else:
        floor = probe.floor(fit) if callable(probe.floor) else probe.floor
        found = difference(python.value, r.value, limit, floor)
        text = text_difference(*(_LAST_GRADIENT.sub("", side.output) for side in (python, r)))
        if found.size <= limit and text.size:
            found = text
    return Check(probe.name, found, limit)


def _field_checks(
    probe: Probe, python: Answer, r: Answer, fit: Any, same_inputs: bool
) -> Iterator[Check]:
    for name, theirs in r.value.items():
        ours = getattr(python.value, python_name(name), NotImplemented)
        if theirs is NULL and (ours is None or ours is NotImplemented):
            continue
        if ours is NotImplemented or callable(ours):
            yield Check(name, Difference(), note="rcompat has no such field", refused=True)
        else:
            sides = replace(python, value=ours), replace(r, value=theirs)
            tolerance, floor = probe.field_limits.get(name, (probe.tolerance, probe.floor))
            own = replace(probe, name=name, tolerance=tolerance, floor=floor)
            yield check_of(own, *sides, fit, same_inputs)


def _is_blank(python: Answer, r: Answer) -> bool:
    """A field that this kind of model lacks on both sides is no evidence, and gets no row."""
    is_silent = all(side.error is None and not side.output for side in (python, r))
    return is_silent and python.value is None and r.value is NULL


def _stream_difference(python: Answer, r: Answer) -> Difference:
    if not r.stream:
        return Difference(math.inf, "R has no random state")
    where = f"Python is at word {python.stream[0]}, R at word {r.stream[0]}"
    return Difference(math.inf, where + " of another block" * (python.stream[1:] != r.stream[1:]))
