"""The verdict on one call and, if it differs, the one cause to name first."""

from dataclasses import replace

import numpy as np

from .._arithmetic import WAYS_OUT
from .._recording._model import Recording, Step
from .._recording._outcome import StepOutcome
from ._columns import READ_AS_R
from ._mismatch import Mismatch
from ._settings import setting_mismatches
from ._tables import FROM_ONE, SAME_ROWS
from ._trial import Trial
from ._verification import CheckedCall, Divergence

_MOST_OTHERS = 4
_OUR_FAULT = "nothing in the inputs explains this, so it is likely a fault of rcompat: report it"


def replayed_call(outcome: StepOutcome) -> CheckedCall:
    divergence = _in_result(outcome, has_stream=True) if outcome.verdict == "DIFFERENT" else None
    return replace(_checked(outcome), divergence=divergence)


def ported_call(trial: Trial, is_first: bool) -> CheckedCall:
    """``is_first`` says that no earlier call has differed."""
    step, outcome, stream = trial.step, trial.outcome, trial.of_stream
    if stream is not None and not (is_first or step.draws):
        stream = replace(stream, certain=False)  # it was lost earlier, and is not used here
    models = trial.of_models()
    found = [*models, *trial.of_arguments]
    certain = [mismatch for mismatch in found if mismatch.certain]
    if certain or outcome.verdict == "DIFFERENT":
        of_settings = setting_mismatches(step, trial.recording.settings, trial.call.settings)
        found = [*models, *of_settings, *trial.of_arguments]
        if certain and of_settings and certain[0].cause == of_settings[0].cause == "levels":
            remedy = f"{of_settings[0].remedy}, or {certain[0].remedy}"
            certain[0] = replace(certain[0], remedy=remedy)
    inputs = ["data and arguments"] * (not certain) + ["random state"] * (stream is None)
    call = replace(_checked(outcome), port_place=trial.call.origin.place, inputs=tuple(inputs))

    if certain:
        first = _with_draws(trial, certain[0], stream)
        is_unsaid = stream is not None and stream.certain and stream.detail not in first.detail
        others = [*certain[1:], *filter(None, [stream] * is_unsaid)]
    elif stream is not None and stream.certain:
        first, others = stream, []
    elif outcome.verdict != "DIFFERENT":
        doubts = [mismatch for mismatch in trial.of_arguments if not mismatch.inherited]
        doubts *= outcome.verdict == "SAME"
        notes = (f"{it.detail}; the results agree all the same" for it in doubts[:_MOST_OTHERS])
        return replace(call, notes=(*call.notes, *notes))
    elif source := next((it for it in trial.call.sources.values() if it.differs), None):
        detail = f"it takes the result of {source.function} ({source.place}), which differs"
        first, others = Mismatch("result", detail), []
    elif not found and (step.ignored or step.obstacle):
        why = step.obstacle or f"rcompat does not take R's {' and '.join(map(repr, step.ignored))}"
        return replace(call, verdict="UNVERIFIED", reason=f"{why}, and {outcome.reason}")
    elif found:
        first, *others = found
        first = replace(first, detail=f"{first.detail}, and the results differ ({outcome.reason})")
    else:
        return replace(call, divergence=_in_result(outcome, has_stream=stream is None))
    if first.cause == "last bits" and (arithmetic := trial.recording.arithmetic.cause()):
        first = replace(first, remedy=f"{first.remedy}. {arithmetic}")
    further = tuple(mismatch.detail for mismatch in others[:_MOST_OTHERS] if mismatch)
    divergence = Divergence(first.cause, first.detail, first.remedy, further)
    agreeing = () if first is not stream else call.inputs
    return replace(call, verdict="DIFFERENT", divergence=divergence, reason=None, inputs=agreeing)


def unmatched_call(step: Step, reason: str, is_picture: bool = False) -> CheckedCall:
    return replace(_checked(StepOutcome(step, "UNVERIFIED", reason=reason)), is_picture=is_picture)


def _checked(outcome: StepOutcome) -> CheckedCall:
    step = outcome.step
    return CheckedCall(
        step.function,
        outcome.verdict,
        step.place,
        r_code=step.code,
        checks=outcome.checks,
        figures=outcome.figures,
        reason=outcome.reason if outcome.verdict == "UNVERIFIED" else None,
        notes=outcome.notes,
        is_picture=outcome.is_picture,
    )


def _with_draws(trial: Trial, found: Mismatch, stream: Mismatch | None) -> Mismatch:
    """Data that R drew are explained by the stream: by its being lost, or by its being right."""
    if found.cause not in ("rows", "values") or found.remedy == READ_AS_R:
        return found
    if not _has_drawn(trial.recording, trial.step):
        return found
    if stream is None:
        if found.remedy != SAME_ROWS:
            return found
        return replace(found, remedy=f"the draws were R's; their {FROM_ONE}, or else {SAME_ROWS}")
    detail = f"{found.detail}; {stream.detail}"
    if found.detail.startswith("R saw"):  # other rows to draw from would move the stream too
        return replace(found, detail=detail, remedy=f"{found.remedy}; {stream.remedy}")
    return Mismatch("stream", detail, stream.remedy)


def _has_drawn(recording: Recording, last: Step) -> bool:
    """Whether the script itself, as opposed to its steps, drew before this one."""
    state = recording.start_state
    for step in recording.steps[: last.number]:
        if step.seeding is not None:
            if not step.seeding.is_direct:
                return True
        elif state is not None and not np.array_equal(state, step.state_before):  # type: ignore[arg-type]
            return True
        state = step.state_after
    return False


def _in_result(outcome: StepOutcome, has_stream: bool) -> Divergence:
    proved = "the data, the arguments and the random state are R's"
    if not has_stream:
        proved = "the data and the arguments are R's, and it draws nothing"
    detail = f"{proved}, but the result differs: {outcome.reason}"
    if outcome.cause is not None and WAYS_OUT in outcome.cause:
        return Divergence("arithmetic", detail, outcome.cause)
    return Divergence("result", detail, outcome.cause or _OUR_FAULT)
