"""One table from a file of any supported format."""

import bz2
import gzip
import lzma
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rcompat import FormulaError, factor
from rcompat.base import label, read_number

from .._bench._prepare import columns_in_use
from .._errors import InputError
from ._cells import decimal_mark, typed_column
from ._grid import Line, find_table, tidy
from ._text import split_text
from ._typed import SPSS_AND_SAS_SUFFIXES, InUse, choose, r_frame, spss_or_sas_frame, stata_frame

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat")


@dataclass(frozen=True)
class FileTable:
    name: str
    frame: pd.DataFrame
    notes: list[str]


def read_table(
    path: Path,
    formula: str,
    *,
    factors: Sequence[str] = (),
    na: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> FileTable:
    """The columns that the formula uses are typed and checked; the others only keep their place."""
    notes: list[str] = []
    content = _content(path, sheet, encoding, lambda names: columns_in_use(formula, names), notes)
    missing, title = {tidy(text) for text in na}, _unpacked_name(path).stem
    if isinstance(content, pd.DataFrame):
        names = list(map(str, content.columns))
        used, factors = _used(names, formula, factors)
        frame = content.set_axis(names, axis="columns").reset_index(drop=True)
        for name in used:
            if missing:
                frame[name] = frame[name].mask(
                    frame[name].map(_cell_text).isin(missing).astype(bool)
                )
            if name in factors:
                frame[name] = factor(frame[name])
        return FileTable(title, frame, notes)

    lines, separator = content
    names, body = find_table(lines, notes)
    used, factors = _used(names, formula, factors)
    numbers = [line.number for line in body]
    cells = {name: [line.cells[place] for line in body] for place, name in enumerate(names)}
    mark = decimal or decimal_mark(
        {name: cells[name] for name in used if name not in factors}, separator
    )
    columns: dict[str, Any] = dict(cells)
    parse: Callable[[str], float] = read_number if separator else float  # a sheet holds doubles
    for name in used:
        columns[name] = typed_column(
            name, cells[name], numbers, missing, mark, name in factors, notes, parse
        )
    return FileTable(title, pd.DataFrame(columns), notes)


def _used(names: list[str], formula: str, factors: Sequence[str]) -> tuple[list[str], list[str]]:
    """The columns that the formula uses, and those that --factor names."""
    factors = [
        n for given in factors for n in ([given] if given in names else map(tidy, given.split(",")))
    ]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"duplicate column name {repeated[0]!r}; give each column its own name")
    for name in factors:
        if name not in names:
            raise InputError(f"--factor names {name!r}, but the columns are: {', '.join(names)}")
    return columns_in_use(formula, names), factors


def _content(
    path: Path, sheet: str | None, encoding: str | None, in_use: InUse, notes: list[str]
) -> pd.DataFrame | tuple[list[Line], str | None]:
    """A typed frame, or lines of text cells with the separator that was between them."""
    suffix = "." + path.name.rpartition(".")[2].lower()  # R's workspace is just ".RData"
    try:
        if path.stat().st_size == 0:
            raise InputError(f"{path} is empty")
        if _unpacked_name(path).suffix.lower() in _TEXT_SUFFIXES:
            with _OPENERS.get(suffix, open)(path, "rt", encoding=encoding or "utf-8") as file:
                return split_text(file.read().removeprefix("\ufeff"), notes)
        if suffix in (".xlsx", ".xlsm"):
            sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
            rows = choose({k: v for k, v in sheets.items() if v.size}, sheet, "sheet").to_numpy()
            return [Line(n, list(map(_cell_text, row))) for n, row in enumerate(rows, 1)], None
        if suffix in (".parquet", ".pq"):
            return pd.read_parquet(path)
        if suffix in (".rds", ".rdata", ".rda"):
            return r_frame(path, sheet, encoding, notes)
        if suffix == ".dta":
            return stata_frame(path, in_use, notes)
        if suffix in SPSS_AND_SAS_SUFFIXES:
            return spss_or_sas_frame(path, encoding, in_use, notes)
    except (InputError, FormulaError):
        raise
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding or 'UTF-8'} text; name its encoding, as in --encoding cp1252 "
            "(Excel's CSV on Windows) or --encoding utf-16"
        ) from None
    except Exception as error:  # each format's library has its own ways to refuse a file
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
    raise InputError(
        f"{path} must end in .csv, .tsv, .txt or .dat (then perhaps .gz, .bz2 or .xz), or in "
        ".xlsx, .parquet, .rds, .RData, .dta, .sav, .sas7bdat or .xpt"
    )


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    return tidy(label(value))
