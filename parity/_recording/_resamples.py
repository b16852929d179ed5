"""For caret's ``train``: the first resample and grid point at which the two sides part."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rcompat.base import label
from rcompat.robject import RObject

from .._compare._answers import Answer
from .._compare._comparison import Check
from .._compare._probes import Probe
from .._compare._values import difference

#: Tables with a row for a resample and a grid point, the most detailed first. The last has only
#: grid points.
_TABLES = ("pred", "resampledCM", "resample", "results")
_ROWS = "control$index"


def first_resample(
    fit: Any, answers: Sequence[tuple[Probe, Answer, Answer]], checks: Sequence[Check]
) -> str | None:
    """None for any other result, or if the resamples and their results agree."""
    limits = {check.field: check.tolerance for check in checks if not check.ok}
    sides = {
        probe.name: (ours.value, r.value) for probe, ours, r in answers if probe.name in limits
    }
    if not isinstance(getattr(fit, "bestTune", None), pd.DataFrame):
        return None
    if _ROWS in sides:
        ours, theirs = sides[_ROWS]
        for (name, rows), r_rows in zip(
            ours.items(), theirs.value if theirs.kind == "list" else ()
        ):
            if difference(rows, r_rows, 0.0).size:
                return f"resample {name} is the first with other rows"
    for name in _TABLES:
        table, theirs = sides.get(name, (None, None))
        if isinstance(table, pd.DataFrame) and theirs.kind == "list":
            if found := _first_row(fit, name, table, theirs, limits[name]):
                return found
    return None


def _first_row(fit: Any, name: str, table: pd.DataFrame, r: RObject, limit: float) -> str | None:
    unequal = {
        column: _unequal(table[column], values, limit)
        for column, values in r.items()
        if column in table and values.length == len(table)
    }
    rows = np.flatnonzero(np.any([*unequal.values(), np.zeros(len(table), bool)], axis=0)).tolist()
    if not rows:
        return None
    places = []
    if "Resample" in table:  # the table need not be in the order in which they were fitted
        order = {key: place for place, key in enumerate(fit.control.index or ())}
        rows = sorted(rows, key=lambda row: order.get(table["Resample"].iloc[row], 0))
        places.append(f"resample {table['Resample'].iloc[rows[0]]}")
    row = rows[0]
    point = (
        (key, table[key].iloc[row] if key in table else fit.bestTune[key].iloc[0])
        for key in fit.bestTune
        if key != "parameter"  # of a method with nothing to tune
    )
    if settings := ", ".join(f"{key} = {label(value)}" for key, value in point):
        places.append(f"grid point {settings}")
    column = next(column for column, cells in unequal.items() if cells[row])
    values = label(table[column].iloc[row]), label(_cells(r.get(column))[row])
    where = f"first in {' at '.join(places)}: " * bool(places)
    return f"{where}{name}${column} is {values[0]} in Python, {values[1]} in R"


def _cells(r: RObject) -> Any:
    if (levels := r.labels("levels")) is not None:
        return [None if code != code else levels[int(code) - 1] for code in r.doubles()]
    return r.value if r.kind == "character" else r.doubles()


def _unequal(ours: pd.Series, r: RObject, limit: float) -> Any:
    theirs = _cells(r)
    if not isinstance(theirs, np.ndarray) or not pd.api.types.is_numeric_dtype(ours):
        return np.array([(None if pd.isna(x) else label(x)) != y for x, y in zip(ours, theirs)])
    magnitude = np.abs(theirs[np.isfinite(theirs)]).max(initial=0.0)
    return ~np.isclose(ours.to_numpy(float), theirs, 0.0, limit * magnitude, equal_nan=True)
