"""How a column that the port gave differs from R's, of the same length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcompat.base import Column, Factor, Floats, is_na

from .._compare._tolerances import NUMERICAL
from ._mismatch import Mismatch, counted, listed

#: Relative to the column's largest value: a few hundred units in the last place.
_LAST_BITS = 1e-13
#: Text that pandas' readers take for NA, and R's do not.
_NA_TO_PANDAS = {"", "None", "N/A", "n/a", "NULL", "null", "nan", "NaN", "<NA>", "#N/A", "NA"}
_MOST_LEVELS_SPELT = 12
READ_AS_R = "read the file with rcompat.read_csv, which keeps such text as R does"


def type_of(column: Column) -> str:
    if not isinstance(column, Factor):
        return "numeric"
    levels = column.levels
    if levels.kind == "logical":
        return "logical"
    if levels.from_text or levels.kind == "character":
        return "text"
    return "an ordered factor" if levels.ordered else "a factor"


def cells_of(column: Column) -> NDArray[Any]:
    """Numbers, or labels with None for NA."""
    if isinstance(column, Factor):
        return np.array([*column.levels.labels, None], dtype=object)[column.codes]
    return column


def unequal_cells(r: Column, port: Column) -> NDArray[np.bool_]:
    """For two columns of numbers, or two of labels."""
    if isinstance(r, Factor) and isinstance(port, Factor) and r.levels.labels == port.levels.labels:
        return r.codes != port.codes
    return (cells_of(r) != cells_of(port)) & ~(is_na(r) & is_na(port))


def is_recoding(r: Column, port: Column) -> bool:
    """Whether the rows are the same ones, and each value was mapped to another."""
    known = ~is_na(r) & ~is_na(port)
    if isinstance(r, Factor) and isinstance(port, Factor):
        pairs = np.unique([r.codes[known], port.codes[known]], axis=1)
        return all(len(np.unique(side)) == pairs.shape[1] for side in pairs)
    theirs, ours = cells_of(r)[known], cells_of(port)[known]
    with np.errstate(all="ignore"):
        steps = np.diff(ours[np.lexsort((ours, theirs))])
        is_monotone = (steps >= 0).all() or (np.diff(ours[np.argsort(theirs)]) <= 0).all()
    return bool(is_monotone) or _relative_gap(theirs, ours) <= _LAST_BITS


def read_as_missing(labels: Any) -> bool:
    return any(text in _NA_TO_PANDAS for text in labels)


def level_text(text: str) -> str:
    return text if text and text == text.strip() and text.isprintable() else repr(text)


def column_mismatch(name: str, r: Column, port: Column, is_new: bool) -> Mismatch | None:
    """``is_new`` marks rows to predict, whose levels are usually matched by label."""
    if is_na(r).all() and is_na(port).all():
        return None
    if found := type_mismatch(name, r, port):
        return found
    unequal = unequal_cells(r, port)
    if found := _missing_mismatch(name, r, port):
        return found
    if isinstance(r, Factor) and isinstance(port, Factor):
        if unequal.any():
            return _label_mismatch(name, r, port, unequal)
        return _level_mismatch(name, r, port, is_new)
    return _number_mismatch(name, cells_of(r), cells_of(port), unequal) if unequal.any() else None


def type_mismatch(name: str, r: Column, port: Column) -> Mismatch | None:
    """Numbers on one side only."""
    if isinstance(r, Factor) == isinstance(port, Factor):
        return None
    detail = f"{name} is {type_of(r)} in R, {type_of(port)} in the port"
    return Mismatch("type", detail, _conversion_to(r))


def _conversion_to(r: Column) -> str:
    if not isinstance(r, Factor):
        return "keep it as numbers; rcompat.read_csv gives each column the type that R gives it"
    if type_of(r) == "logical":
        return "make it boolean"
    if type_of(r) == "text":
        return "leave it as text; rcompat.read_csv gives each column the type that R gives it"
    labels = list(r.levels.labels)
    levels = f", levels={labels!r}" * (len(labels) <= _MOST_LEVELS_SPELT)
    return f"make it with rcompat.factor(...{levels}{', ordered=True' * r.levels.ordered})"


def _missing_mismatch(name: str, r: Column, port: Column) -> Mismatch | None:
    lost, gained = is_na(port) & ~is_na(r), is_na(r) & ~is_na(port)
    if lost.any():
        held, remedy = "values", "look at what made them missing, such as a join or a recoding"
        if isinstance(r, Factor):
            labels = list(dict.fromkeys(cells_of(r)[lost]))
            held = f"the level{'s' * (len(labels) > 1)} {listed(map(level_text, labels))}"
            remedy = READ_AS_R if read_as_missing(labels) else remedy
        return Mismatch("values", f"{name} has {lost.sum():,} NA where R has {held}", remedy)
    if gained.any():
        first = _shown(cells_of(port)[gained][0])
        detail = (
            f"{name} has {counted(int(gained.sum()), 'value')}, such as {first}, where R has NA"
        )
        return Mismatch("values", detail, "mark the same values as missing, and fill in none")
    return None


def _label_mismatch(name: str, r: Factor, port: Factor, unequal: NDArray[np.bool_]) -> Mismatch:
    theirs, ours = cells_of(r)[unequal], cells_of(port)[unequal]
    if is_recoding(r, port):
        pairs = (f"{_shown(b)} for R's {_shown(a)}" for a, b in dict(zip(theirs, ours)).items())
        detail = f"{name} has other labels: {listed(pairs)}"
        return Mismatch("levels", detail, "give the levels R's labels")
    detail = f"{name} differs in {_where(unequal, theirs[0], ours[0])}"
    return Mismatch("values", detail, "compare how the two scripts make it")


def _level_mismatch(name: str, r: Factor, port: Factor, is_new: bool) -> Mismatch | None:
    types = type_of(r), type_of(port)
    if r.levels.labels == port.levels.labels and types[0] == types[1]:
        return None
    remedy = _conversion_to(r)
    theirs, ours = (listed(map(level_text, side.levels.labels)) for side in (r, port))
    levels = f"the levels of {name} are {theirs} in R, but {ours} in the port"
    used = [side.drop_unused().levels.labels for side in (r, port)]
    if used[0] != used[1]:
        if used[0][0] != used[1][0]:
            levels += f", so the baseline is {level_text(used[1][0])}, not {level_text(used[0][0])}"
        return Mismatch("levels", levels, remedy, certain=not is_new)
    detail = f"{name} is {types[0]} in R, {types[1]} in the port"
    if r.levels.ordered != port.levels.ordered:
        return Mismatch("type", detail, remedy, certain=not is_new)
    if r.levels.labels != port.levels.labels:
        return Mismatch("levels", f"{levels}: unused levels differ", remedy, certain=False)
    return Mismatch("type", detail, remedy, certain=False)


def _number_mismatch(name: str, r: Floats, port: Floats, unequal: NDArray[np.bool_]) -> Mismatch:
    theirs, ours = r[unequal], port[unequal]
    where = _where(unequal, theirs[0], ours[0])
    gap = _relative_gap(r, port)
    if gap <= _LAST_BITS:
        return Mismatch(
            "last bits",
            f"{name} differs in the last bits only ({gap:.1g} of its largest value), in {where}",
            "read and compute it with rcompat's read_csv, scale, mean, sd, log and exp, which "
            "round as R does; a fit can magnify the difference",
            nearly=port,
        )
    remedy = "compare how the two scripts compute it"
    with np.errstate(all="ignore"):
        largest = np.abs(ours - theirs).max()
        ratios = ours / theirs
        if len(ours) > 1 and (theirs - ours == 1).all():
            remedy = "each is 1 less than R's: R's codes and positions count from 1"
        elif len(ours) > 1 and 1 < ratios[0] < 1.1 and np.allclose(ratios, ratios[0], rtol=1e-9):
            remedy = "if it is standardised, use rcompat.scale: R divides by n - 1, NumPy by n"
    detail = f"{name} differs by up to {largest:.3g}, in {where}"
    return Mismatch("values", detail, remedy, nearly=port if gap <= NUMERICAL.limit else None)


def _relative_gap(r: Floats, port: Floats) -> float:
    unequal = (r != port) & ~np.isnan(r)
    magnitude = np.abs(r[np.isfinite(r)]).max(initial=0.0) or 1.0
    with np.errstate(all="ignore"):
        return float(np.abs(r[unequal] - port[unequal]).max(initial=0.0) / magnitude)


def _where(unequal: NDArray[np.bool_], r: Any, port: Any) -> str:
    first = f"row {np.argmax(unequal) + 1}: {_shown(r)} in R, {_shown(port)} in the port"
    return f"{unequal.sum():,} of {counted(len(unequal), 'row')} ({first})"


def _shown(cell: Any) -> str:
    return level_text(cell) if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")
