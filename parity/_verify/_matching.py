"""Pairing the port's calls with R's steps, in order.

A call that is R's next step is paired at once, and that alone can lead to SAME. Any other is held:
it is an extra one if a later call turns out to be that step. Otherwise, at the end, the held calls
show what went wrong.
"""

import copy
import itertools
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._recording._model import Recording, Step
from .._recording._outcome import Verdict
from ._diagnosis import ported_call, unmatched_call
from ._mismatch import Cause, counted, shortened
from ._rounding import Rounding
from ._streams import draws_ahead
from ._trial import Origin, PortCall, Trial
from ._verification import CheckedCall, Divergence

#: Each held call keeps its data and its result alive.
_MOST_HELD = 200
#: How many calls and steps ahead a partner is looked for.
_WINDOW = 20
#: Beyond so many, differences are only consequences of the first.
_MOST_EXPLAINED = 12


class Matcher:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._waiting = deque(recording.steps)
        self._seeds: list[int | None] = [None]  # the last one set before each step, by its number
        for step in recording.steps:
            self._seeds.append(step.seeding.seed if step.seeding else self._seeds[-1])
        self._held: deque[PortCall] = deque()
        self._overflow: list[tuple[Origin, bool]] = []
        self._passed: deque[PortCall] = deque(maxlen=_WINDOW)
        self._differences = 0
        self._rounding = Rounding()
        self.calls: list[CheckedCall] = []
        self.extra_calls: list[CheckedCall] = []

    @property
    def has_differences(self) -> bool:
        return self._differences > 0

    def take(self, call: PortCall) -> None:
        for skipped, step in enumerate(self._waiting):
            if (trial := self._trial(step, call)) and trial.fits():
                if not (trial.of_stream and trial.of_stream.certain):
                    self._pass_over(len(self._held))
                    self._pass_overflow()
                    for _ in range(skipped):
                        self._skip_picture()
                    self._pair(trial)
                    return
            if not _is_optional(step):
                break
        if len(self._held) < _MOST_HELD:
            call.arguments = {name: _frozen(value) for name, value in call.arguments.items()}
            call.value = _frozen(call.value)
            self._held.append(call)
        else:
            self._overflow.append((call.origin, call.moves_stream))

    def finish(self, has_failed: bool) -> None:
        while self._waiting and self._differences < _MOST_EXPLAINED:
            step = self._waiting[0]
            if _is_optional(step):
                self._skip_picture()
            elif (place := self._partner(step)) is not None:
                self._pass_over(place)
                self._pair(self._held.popleft().trials[step.number])
            elif self._overflow and len(self._held) < _WINDOW and self._differences:
                break
            elif early := next((call for call in self._passed if self._fits(step, call)), None):
                self._pair_early(early)
            elif self._has_later_partner():
                self._leave_out("left out", _absence(step), "make it at this point")
            else:
                self._stop(has_failed)
                break
        if self._waiting:
            reason = "not checked, after the differences above"
            if self.calls and self.calls[-1].port_place is None:
                reason = "the port has no call for it"
            self.calls += [unmatched_call(it, reason, it.is_picture) for it in self._waiting]
        else:
            self._pass_over(len(self._held))
            self._pass_overflow()

    def _trial(self, step: Step, call: PortCall) -> Trial | None:
        if step.function != call.origin.function:
            return None
        if step.number not in call.trials:
            seed = self._seeds[step.number]
            call.trials[step.number] = Trial(self._recording, step, call, seed, self._rounding)
        return call.trials[step.number]

    def _fits(self, step: Step, call: PortCall, with_stream: bool = True) -> bool:
        trial = self._trial(step, call)
        return trial is not None and trial.fits(with_stream)

    def _partner(self, step: Step) -> int | None:
        """The held call that was meant for this step. It precedes those meant for later ones."""
        calls = list(itertools.islice(self._held, _WINDOW))
        later = list(itertools.islice(self._waiting, 1, _WINDOW))
        end = len(calls)
        for with_stream in (True, False):
            for place, call in enumerate(calls[:end]):
                if self._fits(step, call, with_stream):
                    return place
                if self._is_needed(call, later, calls[place + 1 :], with_stream):
                    end = place
                    break
        if end == len(calls):  # a long run of extra calls may lie between
            calls = list(self._held)
            end = len(calls)
        return next((i for i, call in enumerate(calls[:end]) if self._trial(step, call)), None)

    def _is_needed(
        self, call: PortCall, steps: Sequence[Step], rest: Sequence[PortCall], with_stream: bool
    ) -> bool:
        """Whether these steps need the call: they have it more often than the calls after it."""
        own = [step for step in steps if self._fits(step, call, with_stream)]
        return len(own) > sum(self._fits(own[0], it, with_stream) for it in rest) if own else False

    def _has_later_partner(self) -> bool:
        names = {call.origin.function for call in self._held}
        return any(step.function in names for step in self._waiting)

    def _pair(self, trial: Trial) -> None:
        self._waiting.popleft()
        checked = ported_call(trial, is_first=not self._differences)
        origin = trial.call.origin
        origin.step, origin.differs = trial.step.number, checked.verdict == "DIFFERENT"
        origin.inherits_rounding = trial.inherits_rounding
        if checked.verdict == "SAME" and checked.largest_difference:
            self._rounding.note(_frozen(trial.call.value))
        trial.call.trials.clear()
        self._add(checked)

    def _pair_early(self, call: PortCall) -> None:
        step, origin = self._waiting.popleft(), call.origin
        self._passed.remove(call)
        self.extra_calls.remove(CheckedCall(origin.function, "UNVERIFIED", None, origin.place))
        origin.step = step.number
        detail = f"the port makes this call before {self.calls[-1].title}, and R after it"
        divergence = Divergence("order", detail, "make the calls in R's order")
        checked = replace(unmatched_call(step, ""), port_place=origin.place, reason=None)
        self._add(replace(checked, verdict="DIFFERENT", divergence=divergence))

    def _add(self, checked: CheckedCall) -> None:
        self._differences += checked.divergence is not None
        self.calls.append(checked)

    def _skip_picture(self) -> None:
        self._add(unmatched_call(self._waiting.popleft(), "it only draws a picture", True))

    def _leave_out(self, cause: Cause, detail: str, remedy: str) -> None:
        call = unmatched_call(self._waiting.popleft(), "")
        verdict: Verdict = "UNVERIFIED" if cause == "stopped" else "DIFFERENT"
        divergence = Divergence(cause, detail, remedy)
        self._add(replace(call, verdict=verdict, reason=None, divergence=divergence))

    def _stop(self, has_failed: bool) -> None:
        step = self._waiting[0]
        made = sum(call.port_place is not None for call in self.calls)
        progress = f"after {made:,} of R's {counted(len(self._recording.steps), 'call')}"
        if has_failed:
            self._leave_out("stopped", f"the port failed before this call, {progress}", "")
        elif not (made or self._held):
            remedy = "port the script, starting from calls.py"
            self._leave_out("stopped", "the port called none of rcompat's steps", remedy)
        else:
            detail = f"{_absence(step)}, and stops {progress}"
            self._leave_out("left out", detail, "port the rest of the script")

    def _pass_over(self, count: int) -> None:
        for call in [self._held.popleft() for _ in range(count)]:
            self._extra(call.origin, call.moves_stream, call)

    def _pass_overflow(self) -> None:
        for origin, moves_stream in self._overflow:
            self._extra(origin, moves_stream, None)
        self._overflow.clear()

    def _extra(self, origin: Origin, moves_stream: bool, call: PortCall | None) -> None:
        checked = CheckedCall(origin.function, "UNVERIFIED", None, origin.place)
        coming = itertools.islice(self._waiting, 1, _WINDOW)
        is_harmless = not moves_stream or self._differences
        if is_harmless or (call and any(self._fits(step, call) for step in coming)):
            self.extra_calls.append(checked)
            self._passed.extend(filter(None, [call]))
            return
        count = call and draws_ahead(call.before.tobytes(), call.after.tobytes())
        effect = f"puts the stream {counted(count, 'draw')} ahead" if count else "moves the stream"
        divergence = Divergence(
            "extra call",
            f"R makes no such call here, and it {effect}",
            "remove it, or give it a stream of its own: with rcompat.seeded(1): ...",
        )
        self._add(replace(checked, verdict="DIFFERENT", divergence=divergence))


def _is_optional(step: Step) -> bool:
    return step.is_picture and not step.draws


def _absence(step: Step) -> str:
    return f"the port leaves out this call, {shortened(' '.join(step.code.split()))}"


def _frozen(value: Any) -> Any:
    """A copy of what the port may go on to change in place."""
    if type(value) is dict:
        return {key: _frozen(item) for key, item in value.items()}
    is_mutable = isinstance(value, pd.DataFrame | pd.Series | np.ndarray | list)
    return copy.copy(value) if is_mutable else value
