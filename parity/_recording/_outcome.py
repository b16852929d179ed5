"""What came of holding Python to one recorded step, and the verdict on all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .._compare._comparison import Check
from ._model import Recording, Step

Verdict = Literal["SAME", "DIFFERENT", "UNVERIFIED"]


@dataclass(frozen=True)
class Figure:
    """A key number of a result, such as a coefficient or an error rate, from both sides."""

    name: str
    r: float
    python: float


@dataclass(frozen=True)
class StepOutcome:
    """``reason`` is the first divergence, or why the step is unverified; ``cause`` explains it."""

    step: Step
    verdict: Verdict
    checks: tuple[Check, ...] = ()
    reason: str | None = None
    cause: str | None = None
    figures: tuple[Figure, ...] = ()
    #: Remarks that leave the verdict alone, such as an argument that R ignored.
    notes: tuple[str, ...] = ()
    #: Whether the call only draws a picture. Such a step is UNVERIFIED, and does not count.
    is_picture: bool = False

    @property
    def largest_difference(self) -> float:
        return max((check.difference.size for check in self.checks), default=0.0)


def verdict_of(recording: Recording, outcomes: Sequence[StepOutcome]) -> Verdict:
    """SAME only if the script ran to its end, and all that it did was compared and agrees."""
    verdicts = {outcome.verdict for outcome in outcomes if not outcome.is_picture}
    if "DIFFERENT" in verdicts:
        return "DIFFERENT"
    is_whole = recording.incomplete is None and len(outcomes) == len(recording.steps)
    has_gaps = any(item.matters for item in recording.unchecked)
    return "SAME" if verdicts == {"SAME"} and is_whole and not has_gaps else "UNVERIFIED"
