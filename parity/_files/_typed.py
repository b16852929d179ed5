"""Files whose columns have types of their own: R's, Stata's, SPSS's and SAS's."""

import importlib.util
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from rcompat.conversion import from_r
from rcompat.robject import read_file

from .._errors import InputError

#: From all the names of a table to those that the formula uses.
InUse = Callable[[list[str]], list[str]]

_Table = TypeVar("_Table")
_MOST_BYTES = 2**40  # the user's own file is limited by memory alone
_PYREADSTAT_READERS = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
SPSS_AND_SAS_SUFFIXES = tuple(_PYREADSTAT_READERS)


def choose(tables: Mapping[Any, _Table], name: str | None, what: str) -> _Table:
    if name in tables:
        return tables[name]
    if not tables:
        raise InputError(f"the file holds no {what} with data")
    if name is None and len(tables) == 1:
        return next(iter(tables.values()))
    raise InputError(f"choose a {what} with --sheet; the file has: {', '.join(tables)}")


def r_frame(path: Path, name: str | None, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    """Whatever else a workspace holds is left as it is, so it cannot get in the way."""
    saved = read_file(path, _MOST_BYTES, encoding).objects
    frames = {key: value for key, value in saved.items() if "data.frame" in value.classes}
    frame = from_r(choose(frames, name, "data frame"))
    for column in frame.attrs.pop("contrasts", ()):
        notes.append(f"{column} has contrasts of its own; the protocol uses R's default ones.")
    frame.attrs.pop("matrices", None)  # the protocol takes a matrix column by column
    return frame


def stata_frame(path: Path, in_use: InUse, notes: list[str]) -> pd.DataFrame:
    frame = pd.read_stata(path, convert_categoricals=False)
    used = in_use(list(frame.columns))
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on values without a label
        shown = pd.read_stata(path, columns=used, order_categoricals=False)
    labels = {
        name: {code: text for code, text in zip(frame[name], column) if isinstance(text, str)}
        for name, column in shown.items()
        if isinstance(column.dtype, pd.CategoricalDtype)
    }
    return _labelled(frame, used, labels, notes)


def spss_or_sas_frame(
    path: Path, encoding: str | None, in_use: InUse, notes: list[str]
) -> pd.DataFrame:
    """The values that an SPSS file declares missing are missing."""
    if importlib.util.find_spec("pyreadstat") is None:
        raise InputError("SPSS and SAS files need pyreadstat. Fix: pip install pyreadstat")
    import pyreadstat

    read = getattr(pyreadstat, _PYREADSTAT_READERS[path.suffix.lower()])
    options = {"encoding": encoding} if encoding and read is not pyreadstat.read_por else {}
    frame, about = read(str(path), dates_as_pandas_datetime=True, **options)
    return _labelled(frame, in_use(list(frame.columns)), about.variable_value_labels, notes)


def _labelled(
    frame: pd.DataFrame, used: list[str], labels: Mapping[Any, Mapping[Any, str]], notes: list[str]
) -> pd.DataFrame:
    """A column is a factor, in the order of its codes, if every value in it has a label."""
    for name in used:
        column = frame[name].mask(frame[name].eq(""))  # these programs' missing text
        codes, texts = sorted(column.dropna().unique()), labels.get(name, {})
        named = [code for code in codes if code in texts]
        if named and named == codes:
            levels = list(dict.fromkeys(texts[code] for code in codes))
            column = column.map(texts).astype(pd.CategoricalDtype(levels))
        elif named:
            notes.append(
                f"{name} keeps its codes, as only some have labels, such as {texts[named[-1]]!r} "
                f"for {named[-1]}. If one means missing, pass it with --na."
            )
        frame[name] = column
    return frame
