"""Text cells as numbers, logicals or factors, typed as R's ``read.csv`` would type them."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from rcompat import factor

from .._errors import InputError

_ALWAYS_MISSING = {"", "NA"}
_LOGICALS = dict.fromkeys(("TRUE", "True", "true", "T"), True) | dict.fromkeys(
    ("FALSE", "False", "false", "F"), False
)
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?((\d+\{mark}?\d*|\{mark}\d+)([eE][-+]?\d+)?|Inf|inf)|NaN|nan", re.ASCII
    )
    for mark in ".,"
}
_COULD_GROUP_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_FORMATTED_NUMBER = re.compile(r"[-+−(']?[$€£]? ?-?\d[\d.,' \u202f]*[%$€£]?[-)]?")
_USUAL_MISSING_MARKS = {"?", "-", ".", "n/a", "#n/a", "null", "nan", "na", "<na>"}


def decimal_mark(columns: Mapping[str, Sequence[str]], separator: str | None) -> str:
    """The mark that the file's fractions use. ``1,234`` alone cannot tell."""
    fractions = {
        mark: [
            (name, cell)
            for name, cells in columns.items()
            for cell in dict.fromkeys(cells)
            if mark in cell and pattern.fullmatch(cell)
        ]
        for mark, pattern in _NUMBER.items()
    }
    usual, other = (",", ".") if separator == ";" else (".", ",")
    for mark in (usual, other):
        if any(not _COULD_GROUP_THOUSANDS.fullmatch(cell) for _, cell in fractions[mark]):
            return mark
    if fractions[other] and not fractions[usual]:
        name, cell = fractions[other][0]
        raise InputError(
            f"{cell!r} in column {name} may have a decimal mark or a thousands separator. Pass "
            f"--decimal '{other}', or save the numbers without separators."
        )
    return usual


def typed_column(
    name: str,
    cells: Sequence[str],
    lines: Sequence[int],
    missing: Set[str],
    mark: str,
    is_factor: bool,
    notes: list[str],
    parse: Callable[[str], float],
) -> Any:
    missing = _ALWAYS_MISSING | missing
    present = [cell for cell in dict.fromkeys(cells) if cell not in missing]
    numbers = {
        cell: parse(cell.replace(mark, ".").replace("−", "-"))
        for cell in present
        if _NUMBER[mark].fullmatch(cell)
    }
    if len(numbers) == len(present):
        values = np.array([numbers.get(cell, np.nan) for cell in cells])
        return factor(values) if is_factor else values
    if not is_factor:
        if all(cell in _LOGICALS for cell in present):
            return pd.array([_LOGICALS.get(cell) for cell in cells], dtype="boolean")
        _refuse_stray_text(name, cells, lines, missing, numbers)
    _note_doubtful_levels(name, present, notes)
    return factor(np.array([None if cell in missing else cell for cell in cells], dtype=object))


def _refuse_stray_text(
    name: str,
    cells: Sequence[str],
    lines: Sequence[int],
    missing: Set[str],
    numbers: Mapping[str, float],
) -> None:
    given = [(line, cell) for line, cell in zip(lines, cells) if cell not in missing]
    like_numbers = [cell in numbers or bool(_FORMATTED_NUMBER.fullmatch(cell)) for _, cell in given]
    texts = {cell for (_, cell), like in zip(given, like_numbers) if not like}
    if 2 * sum(like_numbers) > len(given) or len(numbers) > 2 * len(texts):
        line, cell = next((line, cell) for line, cell in given if cell not in numbers)
        raise InputError(
            f"column {name} holds numbers, but line {line} has {cell!r}. Correct it; or pass "
            f"--na {cell!r} if it means missing; or --factor {name!r} if the column is categorical."
        )


def _note_doubtful_levels(name: str, levels: Sequence[str], notes: list[str]) -> None:
    spelling: dict[str, str] = {}
    for level in levels:
        if level.lower() in _USUAL_MISSING_MARKS:
            notes.append(f"{name} has a level {level!r}. If it means missing, pass --na {level!r}.")
        if (first := spelling.setdefault(_gist(level), level)) != level:
            notes.append(f"{name} has both {first!r} and {level!r}, which are two levels.")


def _gist(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().rstrip(".")
