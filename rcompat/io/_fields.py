"""A text table, cut by Arrow into lines and cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base._errors import RDefectWarning, ReadError, warn
from ..base._types import Ints
from ._quoting import EMPTY_CELL, OPEN_QUOTE, QUOTED_LINE_FEED, Dialect

_BLANKS = " \t"


class Fields:
    """The cells of a table's rows, the header among them. ``widths`` counts those of each row.

    At most ``most_rows`` rows are read, and faults after them do not matter.
    """

    def __init__(
        self,
        text: bytes,
        dialect: Dialect,
        *,
        skip: int,
        most_rows: int | None,
        strip_white: bool,
        skip_blank_lines: bool,
    ) -> None:
        self._dialect, self._skip = dialect, skip
        *skipped, text = text.split(b"\n", skip)
        plain = dialect.plain(text) if len(skipped) == skip else b""
        # Arrow's ASCII kernels take the bytes that stand in for quoted characters.
        whole = pa.array([plain], pa.large_binary()).view(pa.large_string())
        self._lines = lines = pc.split_pattern(whole, "\n").flatten()[:-1]
        if strip_white or not dialect.sep:
            lines = pc.ascii_trim(lines, _BLANKS.replace(dialect.sep.decode(), ""))
        blank = _numpy(pc.binary_length(lines)) == 0
        if EMPTY_CELL in plain:
            blank |= _numpy(pc.equal(_binary(lines), EMPTY_CELL))
        self._places = np.flatnonzero(~(blank & skip_blank_lines))[:most_rows]
        rows = lines if len(self._places) == len(lines) else lines.take(self._places)
        if OPEN_QUOTE in plain:
            self._refuse_open_quote(rows)

        if dialect.sep:
            cut = pc.split_pattern(rows, dialect.sep.decode())
        else:
            cut = pc.ascii_split_whitespace(rows)
        self._starts = _numpy(cut.offsets)
        self.widths: Ints = np.where(blank[self._places], 0, np.diff(self._starts))
        self._uncleaned = cells = cut.flatten()
        self._cells = self._restored(pc.ascii_trim(cells, _BLANKS) if strip_white else cells, plain)
        if QUOTED_LINE_FEED in plain:
            self._warn_of_swallowed_rows(rows)

    def header(self) -> list[str]:
        """The first row. R strips names whatever ``strip.white`` says."""
        cells = pc.ascii_trim(self._uncleaned[: self.widths[0]], _BLANKS)
        return self._restored(cells, EMPTY_CELL).to_pylist()

    def column(self, position: int, rows: slice) -> pa.Array:
        """A row that is too short gives an empty cell."""
        absent = self.widths[rows] <= position
        cells = self._cells.take(pa.array(self._starts[:-1][rows] + position, mask=absent))
        return cells.fill_null("") if cells.null_count else cells

    def line_number(self, row: int) -> int:
        """Of the file's line on which a row starts, counted from 1."""
        place = int(self._places[row])
        inside_cells = pc.count_substring(_binary(self._lines[:place]), QUOTED_LINE_FEED)
        return self._skip + place + int(_numpy(inside_cells).sum()) + 1

    def _restored(self, cells: pa.Array, plain: bytes) -> pa.Array:
        if plain.isascii():  # then nothing stands in
            return cells
        cells = _binary(cells)
        if EMPTY_CELL in plain:
            cells = pc.replace_substring(cells, EMPTY_CELL, b"")
        validity, bounds, content = cells.buffers()
        buffers = [validity, bounds, pa.py_buffer(self._dialect.restored(bytes(content or b"")))]
        return pa.Array.from_buffers(pa.large_string(), len(cells), buffers, offset=cells.offset)

    def _refuse_open_quote(self, rows: pa.Array) -> None:
        for row in _rows_holding(rows, OPEN_QUOTE)[:1]:
            before = _binary(rows)[row].as_py().partition(OPEN_QUOTE)[0]
            raise ReadError(
                f"line {self.line_number(row) + before.count(QUOTED_LINE_FEED)} opens a quote that "
                "its cell does not close, so the rows after it would be lost. Correct it or, if "
                "such characters are ordinary text in this file, set 'quote', as in quote=\"\""
            )

    def _warn_of_swallowed_rows(self, rows: pa.Array) -> None:
        """A cell of several lines is sound, unless each of them would be a whole row by itself."""
        for row in _rows_holding(rows, QUOTED_LINE_FEED):
            lines = self._dialect.restored(_binary(rows)[row].as_py()).split(b"\n")
            fewest = min(len(line.split(self._dialect.sep or None)) for line in lines if line)
            if fewest >= self.widths[row] > 1:
                first = self.line_number(row)
                message = (
                    f"lines {first} to {first + len(lines) - 1} are read as one row, as in R, "
                    "because quotes enclose them. If they are rows of their own, correct the quotes"
                )
                warn(message, RDefectWarning)
                return


def _rows_holding(rows: pa.Array, mark: bytes) -> list[int]:
    return np.flatnonzero(_numpy(pc.match_substring(_binary(rows), mark))).tolist()


def _binary(texts: pa.Array) -> pa.Array:
    return texts.view(pa.large_binary())


def _numpy(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)
