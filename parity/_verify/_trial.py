"""One of the port's calls, held to one of R's: first the inputs, then the result."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

import rcompat
from rcompat.base import current_settings

from .._compare._answers import Answer
from .._recording._judge_step import judge_step
from .._recording._model import Earlier, Place, Recording, Step
from .._recording._outcome import StepOutcome
from ._arguments import argument_mismatches, earlier_results
from ._mismatch import Mismatch
from ._rounding import Rounding, within_rounding
from ._streams import State, stream_mismatch


@dataclass(eq=False)
class Origin:
    """The port's call that made a model, and R's step for it once they are paired."""

    function: str
    place: Place
    step: int | None = None
    differs: bool = False
    inherits_rounding: bool = False


@dataclass(eq=False)
class PortCall:
    """``moves_stream`` is False also for a call that draws from a stream of its own."""

    origin: Origin
    arguments: Mapping[str, Any]
    defaults: Mapping[str, Any]
    sources: Mapping[str, Origin]
    before: State
    after: State
    moves_stream: bool
    value: Any
    error: Exception | None
    settings: Mapping[str, str] = field(default_factory=current_settings)
    trials: dict[int, "Trial"] = field(default_factory=dict)


class Trial:
    """Each part is worked out when it is first needed, since most trials fail early."""

    def __init__(
        self, recording: Recording, step: Step, call: PortCall, seed: int | None, rounding: Rounding
    ) -> None:
        self.recording, self.step, self.call = recording, step, call
        self._seed, self._rounding = seed, rounding

    def fits(self, with_stream: bool = True) -> bool:
        """Whether it is R's call. A doubt about the inputs is settled by the results."""
        if with_stream and self.step.draws and not self.starts_alike:
            return False
        found = [*self.of_arguments, *self.of_models()]
        if any(mismatch.certain for mismatch in found):
            return False
        if not with_stream and self.step.draws:
            return not found
        return not found or self.outcome.verdict != "DIFFERENT"

    @property
    def starts_alike(self) -> bool:
        state = self.step.state_before
        return state is None or np.array_equal(state, self.call.before)

    @cached_property
    def of_arguments(self) -> list[Mismatch]:
        with warnings.catch_warnings(action="ignore"), rcompat.seeded(1):
            call = self.call
            steps = self.recording.steps
            found = argument_mismatches(self.step, call.arguments, call.defaults, steps)
            found = [self._rounding.excused(self.step, mismatch) for mismatch in found]
        return sorted(found, key=lambda mismatch: (not mismatch.certain, mismatch.inherited))

    @property
    def inherits_rounding(self) -> bool:
        by_model = any(source.inherits_rounding for source in self.call.sources.values())
        return by_model or any(mismatch.inherited for mismatch in self.of_arguments)

    @cached_property
    def of_stream(self) -> Mismatch | None:
        return stream_mismatch(self.step, self.call.before, self._seed)

    def of_models(self) -> list[Mismatch]:
        """Where R passes an earlier result, and the port's is not known to be that one."""
        found = []
        for name, value in earlier_results(self.step.arguments):
            if not isinstance(value, Earlier):
                continue
            ours, theirs = self.call.sources.get(name), self.recording.steps[value.step - 1]
            if ours is not None and ours.step == value.step:
                continue
            given = f"that of {ours.function} ({ours.place})" if ours else "another object"
            part = f"`{value.part}` of " * (value.part is not None)
            detail = f"R passes {part}the result of {theirs.function} ({theirs.place}), the port "
            found.append(Mismatch("argument", detail + given, "pass the same model", certain=False))
        return found

    @cached_property
    def outcome(self) -> StepOutcome:
        call, state = self.call, self.call.after
        is_idle = not self.step.draws and np.array_equal(call.before, call.after)
        if is_idle and self.step.state_after is not None:
            state = self.step.state_after  # R's answers to probes that draw started from there
        answer = Answer(call.value, None, (), "", tuple(state[1:4].tolist()))
        if call.error is not None:
            is_own = isinstance(call.error, rcompat.RCompatError)
            text = str(call.error) if is_own else f"{type(call.error).__name__}: {call.error}"
            answer = replace(answer, error=text, crashed=not is_own)
        with warnings.catch_warnings(action="ignore"), rcompat.seeded(1):
            rcompat.set_random_seed(state)
            outcome = judge_step(self.recording, self.step, answer, call.arguments)
        return within_rounding(outcome) if self.inherits_rounding else outcome
