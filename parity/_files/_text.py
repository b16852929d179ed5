"""Delimited text as lines of cells, with the separator found from the text itself."""

import csv
import io
import re
from collections import Counter

from .._errors import InputError
from ._grid import Line, tidy

_SEPARATORS = (",", ";", "\t", "|")
_LINES_THAT_SHOW_THE_SEPARATOR = 200
_HEADER_OF_WRITE_TABLE = re.compile(r'\s*"[^"\n,;\t|][^"\n]*"( +"[^"\n]*")+ *\n')


def split_text(text: str, notes: list[str]) -> tuple[list[Line], str]:
    """The lines, and the separator that was between their cells."""
    if "\0" in text:
        raise InputError(
            "the file holds NUL characters; if it is UTF-16, pass --encoding utf-16-le"
        )
    separator = _separator(text)
    if separator == " ":  # R's write.table escapes a quote where CSV doubles it
        text = re.sub(r" +$", "", text.replace('\\"', '""'), flags=re.MULTILINE)
    source = io.StringIO(text).readlines()
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    lines, first = [], 1
    try:
        for cells in reader:
            if reader.line_num > first or (cells and cells[-1].endswith("\n")):
                _check_quotes(source[first - 1 : reader.line_num], first, cells, separator, notes)
            lines.append(Line(first, list(map(tidy, cells))))
            first = reader.line_num + 1
    except csv.Error:  # the only one left is that of an overlong cell
        if '"' in source[first - 1]:
            raise _open_quote(first) from None
        raise InputError(f"line {first} has a cell too long to be data") from None
    return lines, separator


def _separator(text: str) -> str:
    if _HEADER_OF_WRITE_TABLE.match(text):
        return " "
    start = [line for line in text.split("\n", _LINES_THAT_SHOW_THE_SEPARATOR) if line.strip()]
    start = start[:_LINES_THAT_SHOW_THE_SEPARATOR]

    def regularity(separator: str) -> tuple[int, int]:
        widths = Counter(_width(line, separator) for line in start)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(_SEPARATORS, key=regularity)
    # Cells hold spaces too, so spaces separate only if little else does.
    return " " if 2 * regularity(best)[0] < regularity(" ")[0] else best


def _width(line: str, separator: str) -> int:
    return len(next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), []))


def _check_quotes(
    source: list[str], first: int, cells: list[str], separator: str, notes: list[str]
) -> None:
    """A row of several lines is sound only if its quotes were meant to enclose them."""
    cell = rf' *+(?:"(?>(?:[^"]++|"")*)"[^\S\t\n]*?|(?!")[^{separator}\n]*+)'
    if not re.fullmatch(rf"{cell}(?:[{separator}]{cell})*\n?", "".join(source)):
        raise _open_quote(first)
    widths = {_width(line.replace('"', ""), separator) for line in source if line.strip()}
    if widths == {len(cells)} and len(source) > 1:  # each line is a whole row by itself
        raise _open_quote(first)
    if min(widths) >= len(cells):
        last = first + len(source) - 1
        notes.append(f"Lines {first} to {last} are one row, because quotes enclose them.")


def _open_quote(line: int) -> InputError:
    return InputError(
        f"line {line} opens a quote that its cell does not close, so the rows after it would be "
        "lost. Close the quote, or remove it."
    )
