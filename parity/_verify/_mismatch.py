"""One way in which a port's call is not R's, and the words for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from rcompat.base import Floats

Cause = Literal[
    "rows",
    "columns",
    "values",
    "last bits",
    "type",
    "levels",
    "argument",
    "stream",
    "left out",
    "order",
    "extra call",
    "stopped",
    "result",
    "arithmetic",
]
_MOST_LISTED = 6
_LONGEST = 80


@dataclass(frozen=True)
class Mismatch:
    """One that is not ``certain`` may be another spelling of the same: the results decide.

    ``nearly`` holds the port's numbers if they are R's within the tolerance of a numerical result,
    and ``inherited`` says that they come from one.
    """

    cause: Cause
    detail: str
    remedy: str = ""
    certain: bool = True
    nearly: Floats | float | None = field(default=None, compare=False)
    inherited: bool = False


def doubtful(mismatches: Iterable[Mismatch]) -> list[Mismatch]:
    return [replace(mismatch, certain=False) for mismatch in mismatches]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str]) -> str:
    texts = [shortened(text) for text in items]
    rest = len(texts) - _MOST_LISTED
    return ", ".join(texts[:_MOST_LISTED]) + f" and {rest} more" * (rest > 0)


def shortened(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."
