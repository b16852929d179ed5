"""A column of text cells as R types it: by ``type.convert``, or as ``colClasses`` says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base._decimals import BLANK, INTEGER, LOSSY, TEXT, Numbers, read_number, read_numbers
from ..base._errors import RDefectWarning, ReadError, warn
from ..base._types import Bools
from ..base._vectors import factor

CLASSES = (
    *("logical", "integer", "numeric", "double", "real", "complex"),
    *("character", "factor", "Date", "POSIXct", "NULL"),
)

# The C library's blanks, which leave out the spaces that do not break.
_WIDE_BLANKS = "\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u2028\u2029"
_BLANKS = f" \t\n\v\f\r{_WIDE_BLANKS}\u205f\u3000"
_TRUE, _FALSE = ("T", "TRUE", "True", "true"), ("F", "FALSE", "False", "false")
_PART = r"(?:(?:\d+{0}?\d*|{0}\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?)|NaN|nan)"
_LIKE_A_NUMBER = r"^[-+−(]?[$€£]?(\d+|\d{1,3}([,. ]\d{3})+)([.,]\d+)?([eE][-+]?\d+)?[-)%]?$"
_CELLS_THAT_SHOW_NUMBERS, _SHARE_OF_NUMBERS = 1000, 0.9
_MOMENT = (
    r"^\s*(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"
    r"(?:\s+(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?(?:\.\d*)?))?)?"
)


@dataclass(frozen=True)
class Typing:
    """The arguments that hold for every column."""

    na_strings: Sequence[str]
    dec: str
    numerals: str
    try_logical: bool


class TextColumn:
    """``line_of`` gives the file's line for a row, to name it in a message."""

    def __init__(
        self, name: str, cells: pa.Array, typing: Typing, line_of: Callable[[int], int]
    ) -> None:
        self._name, self._typing, self._line_of = name, typing, line_of
        self._cells = _without(cells, typing.na_strings)

    def guessed(self, as_is: bool) -> Any:
        """The first of logical, integer, double and complex that holds every cell; else text."""
        cells, numerals = self._cells, self._typing.numerals
        numbers = self._numbers(cells)
        kind = numbers.kinds.max(initial=BLANK)
        if kind == TEXT and cells[len(numbers.kinds) - 1].as_py()[-1] in _BLANKS:
            numbers = self._numbers(pc.replace_substring_regex(cells, f"[{_BLANKS}]+$", " "))
            kind = numbers.kinds.max()
        if self._typing.try_logical and kind in (BLANK, TEXT):
            truths, missing, others = _logicals(cells, _TRUE[:2], _FALSE[:2])
            if not others.any():
                return _nullable(truths, missing, pd.arrays.BooleanArray)
        if kind <= INTEGER:
            return _integers(numbers)
        if kind == LOSSY and numerals == "warn.loss":
            first = cells[int(np.argmax(numbers.kinds))].as_py()
            warn(f'accuracy loss in conversion from "{first}" to numeric')
        if kind < LOSSY or (kind == LOSSY and numerals != "no.loss"):
            return numbers.values
        if kind == TEXT and cells[len(numbers.kinds) - 1].as_py().rstrip().endswith("i"):
            values = self._complex()
            if len(values) == len(cells):
                return values
        if kind == TEXT:
            self._warn_of_stray_text(len(numbers.kinds) - 1)
        return self.of_class("character" if as_is else "factor")

    def of_class(self, name: str) -> Any:
        if name == "character":
            return self._cells.to_pandas().array
        if name == "factor":
            return self._factor()
        cells = _without(pc.utf8_trim(self._cells, _BLANKS), [*self._typing.na_strings, ""])
        if name in ("Date", "POSIXct"):
            return self._moments(cells, with_time=name == "POSIXct")
        if name == "logical":
            truths, missing, others = _logicals(cells, _TRUE, _FALSE)
            self._refuse(others, "a logical")
            return _nullable(truths, missing, pd.arrays.BooleanArray)
        if name == "complex":
            values = self._complex()
            self._refuse(np.arange(len(cells)) == len(values), "a complex number")
            return values
        if name == "integer":
            numbers = self._numbers(cells)
            self._refuse(numbers.kinds > INTEGER, "an integer")
            return _integers(numbers)
        numbers = self._numbers(_without(cells, ["NA"]))
        self._refuse(numbers.kinds == TEXT, "a number")
        return numbers.values

    def _numbers(self, cells: pa.Array) -> Numbers:
        cells = cells.fill_null("") if cells.null_count else cells
        _, bounds, content = cells.buffers()
        bounds = np.frombuffer(bounds, np.int64)[cells.offset : cells.offset + len(cells) + 1]
        return read_numbers(np.frombuffer(content or b"", np.uint8), bounds, self._typing.dec)

    def _complex(self) -> np.ndarray:
        """As far as the cells are complex numbers."""
        mark = self._typing.dec
        part = _PART.format(re.escape(mark))
        pattern = re.compile(rf"\s*([-+]?{part}(?![\di]))??\s*(?:([-+]?{part})i)?\s*", re.ASCII)
        values = []
        for cell in self._cells:
            if not (found := pattern.fullmatch(cell.as_py() or "")):
                break
            parts = [read_number(text.replace(mark, ".")) for text in found.groups("0")]
            values.append(complex(*parts) if found.lastindex else complex(np.nan, np.nan))
        return np.array(values, complex)

    def _factor(self) -> pd.Categorical:
        coded = self._cells.dictionary_encode()
        if not len(coded.dictionary):
            return pd.Categorical([None] * len(coded), categories=[])
        distinct = factor(coded.dictionary.to_pylist()).array
        return distinct.take(coded.indices.fill_null(-1).to_numpy(), allow_fill=True)

    def _moments(self, cells: pa.Array, with_time: bool) -> Any:
        """R takes the most detailed form that every cell has, and ignores what follows it."""
        given = ~_flags(cells.is_null())
        parts = pd.Series(cells.to_pylist(), dtype=object).str.extract(_MOMENT).astype(float)
        days = pd.to_datetime(parts[["year", "month", "day"]], errors="coerce").dt.as_unit("us")
        unread = given & days.isna().to_numpy()
        if with_time or unread[given][:1].any():
            self._refuse(unread, "a date such as 2024-12-31")
        elif unread.any():
            warn(f"{self._about(unread)} is no date, and becomes NA as in R", RDefectWarning)
        for unit in ("hour", "minute", "second") if with_time else ():
            lacking = given & parts[unit].isna().to_numpy()
            if not lacking.any():
                days += pd.to_timedelta(parts[unit], unit).dt.round("us").dt.as_unit("us")
            elif parts[unit].any():
                message = f"{self._about(lacking)} has no {unit}s, so R drops those of every row"
                warn(message, RDefectWarning)
        return days.array

    def _warn_of_stray_text(self, first_text: int) -> None:
        """One such cell makes a learner take every number of the column for a level."""
        start = pc.utf8_trim(self._cells[:_CELLS_THAT_SHOW_NUMBERS], _BLANKS)
        start = _without(start, [""]).drop_null()
        like_numbers = _flags(pc.match_substring_regex(start, _LIKE_A_NUMBER))
        if len(start) and like_numbers.mean() >= _SHARE_OF_NUMBERS:
            warn(
                f"{self._about(np.arange(first_text + 1) == first_text)} is no number, so the "
                "whole column is text, as in R. Check 'na_strings', 'dec', 'header' and 'skip', "
                "or name its class in 'colClasses'",
                RDefectWarning,
            )

    def _about(self, faulty: Bools) -> str:
        row = int(np.argmax(faulty))
        return f"{self._cells[row].as_py()!r} in line {self._line_of(row)}, column {self._name},"

    def _refuse(self, faulty: Bools, expected: str) -> None:
        if faulty.any():
            raise ReadError(f"{self._about(faulty)} is not {expected}, which 'colClasses' asks for")


def _flags(values: pa.Array) -> Bools:
    return values.to_numpy(zero_copy_only=False)


def _among(cells: pa.Array, texts: Sequence[str | None]) -> Bools:
    return _flags(pc.is_in(cells, pa.array(texts, pa.large_string())))


def _without(cells: pa.Array, texts: Sequence[str]) -> pa.Array:
    """With NA in place of these texts."""
    missing = _among(cells, texts)
    return pc.if_else(missing, None, cells) if missing.any() else cells


def _logicals(
    cells: pa.Array, true: Sequence[str], false: Sequence[str]
) -> tuple[Bools, Bools, Bools]:
    """Which cells are true, which are missing, and which are no logical at all."""
    truths, missing = _among(cells, true), _among(pc.utf8_trim(cells, _BLANKS), ["", None])
    return truths, missing, ~(truths | missing | _among(cells, false))


def _integers(numbers: Numbers) -> Any:
    missing = numbers.kinds == BLANK
    whole = np.where(missing, 0, numbers.values).astype(np.int64)
    return _nullable(whole, missing, pd.arrays.IntegerArray)


def _nullable(values: np.ndarray, missing: Bools, masked: Callable[..., Any]) -> Any:
    return masked(values, missing) if missing.any() else values
