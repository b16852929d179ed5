"""What one side did at one step, and how R's answers are read."""

from dataclasses import dataclass
from typing import Any

from rcompat.robject import NULL, Fields, RObject


@dataclass(frozen=True)
class Answer:
    """``value`` is any Python value or, from R, an `RObject` as `plain` in probes.R leaves it.

    ``stream`` is ``.Random.seed[2:4]`` afterwards: the position and two words of its block.
    ``crashed`` says that Python's ``error`` is none of rcompat's own classes.
    """

    value: Any
    error: str | None
    warnings: tuple[str, ...]
    output: str
    stream: tuple[int, ...]
    crashed: bool = False


def answer_in(observed: RObject) -> Answer:
    """One result of `observe` in probes.R."""
    parts = Fields.of(observed, "an answer of R")
    return Answer(
        parts.get("value"),
        parts.labels("error", 1)[0] if "error" in parts else None,
        parts.labels("warnings"),
        parts.labels("output", 1)[0],
        tuple(parts["stream"].value.tolist()) if "stream" in parts else (),
    )


def answers_in(observed: RObject) -> list[Answer | None]:
    """A list of results of `observe`, with None where R did not ask."""
    return [None if item is NULL else answer_in(item) for item in observed.value]


def stored_answers(observed: RObject) -> dict[str, Answer | None]:
    """The result of `answer_each` in probes.R, by `key_of` each probe."""
    return dict(zip(observed.names or (), answers_in(observed)))
