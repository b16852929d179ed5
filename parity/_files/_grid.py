"""Where the table lies among the lines of a text file or a sheet."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from .._errors import InputError

# What R's write.csv and pandas' to_csv leave above the row names, as written and once read back.
_ROW_NAME_HEADERS = ("", "Unnamed: 0", "...1")
_INVISIBLE = re.compile("[\u200b\ufeff\x1a]")


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def tidy(text: str) -> str:
    """Without padding, and with accents in one form, so that equal-looking labels are equal."""
    return text.strip() if text.isascii() and "\x1a" not in text else _tidy_unicode(text)


def _tidy_unicode(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ").strip()


def find_table(lines: list[Line], notes: list[str]) -> tuple[list[str], list[Line]]:
    """The column names and the lines of data, without titles, margins and row names."""
    lines = [line for line in lines if line.filled]
    if not lines:
        raise InputError("the file is empty")
    fullest = max(line.filled for line in lines)
    if fullest < 2:
        raise InputError(
            "the table has one column; separate columns by comma, semicolon, tab or space"
        )
    start = next(place for place, line in enumerate(lines) if line.filled > 1)
    header, body = lines[start], lines[start + 1 :]
    if start:
        notes.append(f"The header is line {header.number}; the title above it is skipped.")
    if not body:
        raise InputError("the file has a header but no rows")

    names = list(header.cells)
    widths = Counter(len(line.cells) for line in body)
    if set(widths) == {len(names) + 1} and all(line.cells[0] for line in body):
        if any(line.cells[-1] for line in body):
            names.insert(0, "")  # R's write.table gives the row names no header cell
    for line in body:
        if line.cells == header.cells:
            raise InputError(f"line {line.number} repeats the header; remove it")
        if len(line.cells) < len(names) - _trailing_blanks(names) or any(line.cells[len(names) :]):
            raise InputError(
                f"line {line.number} has {len(line.cells)} cells, but the header (line "
                f"{header.number}) has {len(names)}. Remove any title or footer, and quote cells "
                "that hold the separator."
            )
    body = [Line(line.number, line.cells + [""] * (len(names) - len(line.cells))) for line in body]
    kept = _data_columns(names, header.number, body, notes)
    rows = [Line(line.number, [line.cells[place] for place in kept]) for line in body]
    return [names[place] for place in kept], rows


def _trailing_blanks(names: list[str]) -> int:
    return next(count for count, name in enumerate(reversed(names)) if name)


def _data_columns(names: list[str], header: int, body: list[Line], notes: list[str]) -> list[int]:
    kept = [i for i, name in enumerate(names) if name or any(line.cells[i] for line in body)]
    first = [line.cells[kept[0]] for line in body]
    if names[kept[0]] in _ROW_NAME_HEADERS and len(set(first)) == len(first):
        notes.append("The first column holds row names and is left out.")
        kept = kept[1:]
    for place in kept:
        if not names[place]:
            raise InputError(
                f"column {place + 1} has no name in the header (line {header}). Name it or, if "
                "that line is a title, remove the line."
            )
    return kept
