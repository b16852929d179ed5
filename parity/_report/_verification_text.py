"""A verification, for the terminal."""

from collections.abc import Sequence

from .._verify._mismatch import listed
from .._verify._verification import Verification
from ._verification_rows import extra_calls, headline, not_checked, rows_of

_MOST_ROWS = 40
_MOST_ITEMS = 12


def verification_text(result: Verification) -> str:
    notes = list(result.notes)
    if extras := extra_calls(result):
        notes.append(f"Calls that only the port makes: {listed(extras)}.")
    blocks = [
        _table(result),
        _section("Not checked:", not_checked(result)),
        [*notes, *result.written],
        _divergence(result),
        [*result.gaps, headline(result)],
    ]
    return "\n\n".join("\n".join(map(_inert, block)) for block in blocks if block)


def _table(result: Verification) -> list[str]:
    rows = rows_of(result.calls)
    if not rows:
        return []
    last = next((place for place, row in enumerate(rows) if row.first.divergence), 0)
    start = max(0, last + 5 - _MOST_ROWS)
    cells = [["call", "R", "port", "verdict", "largest difference"]]
    for row in rows[start : start + _MOST_ROWS]:
        places = (str(place or "") for place in (row.first.r_place, row.first.port_place))
        cells.append([row.name, *places, row.verdict, row.difference])
    if not result.has_port:
        cells = [line[:2] + line[3:] for line in cells]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    hidden = len(rows) - len(cells) + 1
    return lines + [f"... and {hidden:,} more lines, in the report"] * bool(hidden)


def _section(title: str, items: Sequence[str]) -> list[str]:
    rest = len(items) - _MOST_ITEMS
    shown = [*items[:_MOST_ITEMS], *[f"... and {rest:,} more, in the report"] * (rest > 0)]
    return [title, *(f"  {item}" for item in shown)] if items else []


def _divergence(result: Verification) -> list[str]:
    call = result.diverging_call
    if call is None or (found := call.divergence) is None:
        return []
    lines = [f"First divergence: {call.title}", f"  Cause ({found.cause}): {found.detail}"]
    lines += [f"  Also: {detail}" for detail in found.others]
    return lines + [f"  Remedy: {found.remedy}"] * bool(found.remedy)


def _inert(line: str) -> str:
    """A label or a message must not steer the terminal, or start a line of its own."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
