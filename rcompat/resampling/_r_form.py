"""Saved ``tune`` objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..base._call import r_name
from ..conversion import from_r, to_r
from ..conversion._frames import data_frame
from ..conversion._to_r import named_list
from ..robject import Fields, RObject, integers, list_of
from ._tuning import Tuning, TuningSummary


def read_tuning(saved: RObject) -> Tuning:
    tuning = Fields.of(saved, "the tune")
    sets = [rows for _, rows in tuning.get("train.ind").items()]
    best = tuning.get("best.model")
    tuning.check(best.classes[:1] not in (("tune",), ("summary.tune",)), "best.model")
    return (TuningSummary if "summary.tune" in saved.classes else Tuning)(
        best_parameters=_table(tuning, "best.parameters"),
        best_performance=tuning.number("best.performance"),
        method=tuning.labels("method")[-1] if tuning["method"].length else "",
        nparcomb=tuning.integer("nparcomb"),
        train_ind=[
            Fields({"train.ind": rows}, tuning.owner).integers("train.ind", None, low=1)
            for rows in sets
        ],
        sampling=tuning.labels("sampling", 1)[0],
        performances=_table(tuning, "performances") if "performances" in tuning else None,
        best_model=from_r(best, strict=False),
    )


def _table(tuning: Fields, name: str) -> pd.DataFrame:
    """The rows keep their numbers in the grid, from 1, and the columns get Python's spelling."""
    tuning.check("data.frame" in tuning[name].classes, name)
    table = data_frame(tuning[name], lambda cell: from_r(cell, strict=False))
    table = table.apply(lambda x: x.astype(object) if x.dtype == "category" else x)
    if isinstance(table.index, pd.RangeIndex):
        table.index += 1
    elif all(label.isascii() and label.isdigit() and len(label) < 10 for label in table.index):
        table.index = table.index.astype(np.int64)
    return table.rename(columns=lambda column: column.replace(".", "_"))


def write_tuning(tuning: Tuning) -> RObject:
    fields = {
        "best.parameters": _table_object(tuning.best_parameters, tuning.performances),
        "best.performance": tuning.best_performance,
        "method": tuning.method,
        "nparcomb": tuning.nparcomb,
        "train.ind": list_of([integers(rows) for rows in tuning.train_ind]),
        "sampling": tuning.sampling,
        "performances": to_r(_table_object(tuning.performances, None)),
        "best.model": to_r(tuning.best_model),
    }
    return named_list(fields, "summary.tune" if isinstance(tuning, TuningSummary) else "tune")


def _table_object(table: pd.DataFrame | None, grid: pd.DataFrame | None) -> pd.DataFrame | None:
    """As in R's ``expand.grid``, text is a factor whose levels are in the order given."""
    if table is None:
        return None
    grid = table if grid is None else grid
    columns = {r_name(name): _grid_column(table[name], grid[name]) for name in table.columns}
    return pd.DataFrame(columns, table.index)


def _grid_column(values: pd.Series, tried: pd.Series) -> pd.Series:
    if all(isinstance(value, str) for value in tried):
        return values.astype(pd.CategoricalDtype(tried.unique()))
    return values.map(_cell) if values.dtype == object else values


def _cell(value: Any) -> Any:
    """Class weights are a named vector in R."""
    return to_r(pd.Series(value)) if isinstance(value, Mapping) else value
