"""What the terminal and the report both say of a verification."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .._compare._comparison import Check
from .._verify._mismatch import counted
from .._verify._verification import CheckedCall, Verification

_WORST_FIRST = ("DIFFERENT", "UNVERIFIED", "SAME")


@dataclass(frozen=True)
class Row:
    """The calls that one line makes with one verdict: a loop has one row."""

    calls: Sequence[CheckedCall]

    @property
    def first(self) -> CheckedCall:
        return self.calls[0]

    @property
    def verdict(self) -> str:
        return "picture" if self.first.is_picture else self.first.verdict

    @property
    def name(self) -> str:
        return self.first.function + f" x {len(self.calls):,}" * (len(self.calls) > 1)

    @property
    def difference(self) -> str:
        sizes = (call.largest_difference for call in self.calls)
        return size_text(max((size for size in sizes if size is not None), default=None))

    @property
    def checks(self) -> list[Check]:
        """For each thing that was compared, the round in which it agreed least."""
        worst: dict[str, Check] = {}
        for check in (check for call in self.calls for check in call.checks):
            known = worst.setdefault(check.field, check)
            if (not check.ok, check.difference.size) > (not known.ok, known.difference.size):
                worst[check.field] = check
        return list(worst.values())

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for call in self.calls for note in call.notes))[:5]

    @property
    def detail(self) -> str:
        call = self.first
        return call.divergence.detail if call.divergence else call.reason or ""


def rows_of(calls: Sequence[CheckedCall]) -> list[Row]:
    groups: dict[object, list[CheckedCall]] = {}
    for call in calls:
        key = call.function, call.r_place, call.port_place, call.r_code, call.verdict, call.reason
        groups.setdefault(key, []).append(call)
    return [Row(group) for group in groups.values()]


def size_text(size: float | None) -> str:
    return "" if size is None else "differs" if math.isinf(size) else f"{size:.2g}"


def headline(result: Verification) -> str:
    """The verdict, and the counts behind it."""
    own = [call for call in result.calls if call.r_place and not call.is_picture]
    counts: Counter[str] = Counter(call.verdict for call in own)
    if result.ok:
        each = "its one call" if len(own) == 1 else f"all {len(own):,} calls"
        if result.has_port:
            return f"SAME. The port has R's inputs and results in {each}."
        return f"SAME. On R's recorded inputs, rcompat gives R's results in {each}."
    words = {"DIFFERENT": "different", "UNVERIFIED": "not verified", "SAME": "the same"}
    parts = [f"{counts[verdict]:,} {words[verdict]}" for verdict in _WORST_FIRST if counts[verdict]]
    text = (
        f"{result.verdict}."
        + f" Of R's {counted(len(own), 'call')}: {', '.join(parts)}." * bool(own)
    )
    if lacking := sum(item.count for item in result.unchecked if item.matters):
        text += f" {counted(lacking, 'other call')} cannot be checked."
    return text


def not_checked(result: Verification) -> list[str]:
    """What R did that was not compared, and why."""
    found = [
        f"{item.what}{f' x {item.count:,}' * (item.count > 1)} ({item.place}): {item.reason}"
        for item in result.unchecked
    ]
    for row in rows_of([call for call in result.calls if call.reason]):
        found.append(f"{row.name} ({row.first.r_place}): {row.detail}")
    return found


def extra_calls(result: Verification) -> list[str]:
    return [f"{row.name} ({row.first.port_place})" for row in rows_of(result.extra_calls)]
