"""The fits' outcomes as caret's tables. Their rows are numbered from 1, as R names them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._collation import sorted_labels
from ...base._errors import warn
from ...base._labels import label
from ...base._sums import column_means, r_var
from ...base._types import Bools, Floats, Ints
from ...measures import agreements
from ._fits import Outcome
from ._measuring import Measurer, joined
from .methods import Grid

#: The resample of "boot632" that trains and tests on every row.
APPARENT = "AllData"


def numbered_frame(columns: dict[str, Any]) -> pd.DataFrame:
    count = len(next(iter(columns.values())))
    return pd.DataFrame(columns, pd.RangeIndex(1, count + 1))


def _points(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {name: np.array([each.point[name] for each in outcomes]) for name in outcomes[0].point}


def _measures(outcomes: Sequence[Outcome]) -> dict[str, Floats]:
    names = dict.fromkeys(name for each in outcomes for name in each.measures)
    return {
        name: np.array([each.measures.get(name, np.nan) for each in outcomes], dtype=np.float64)
        for name in names
    }


def _by_point(outcomes: Sequence[Outcome], names: Sequence[str]) -> list[list[Outcome]]:
    groups = defaultdict(list)
    for each in outcomes:
        groups[tuple(each.point[name] for name in names)].append(each)
    return [groups[key] for key in sorted(groups)]


def by_resample(outcomes: Sequence[Outcome], points_first: bool) -> pd.DataFrame:
    points, measures = _points(outcomes), _measures(outcomes)
    columns = points | measures if points_first else measures | points
    return numbered_frame(columns | {"Resample": [each.resample for each in outcomes]})


def by_resample_at(outcomes: Sequence[Outcome], point: Grid) -> pd.DataFrame:
    """The measures at one point, in the order of `rows_at`."""
    points = _points(outcomes)
    rows = _merge_order(np.logical_and.reduce([points[name] == point[name] for name in point]))
    columns = {name: values[rows] for name, values in _measures(outcomes).items()}
    return numbered_frame(columns | {"Resample": [outcomes[row].resample for row in rows]})


def measured_from_cells(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """With ``defaultSummary``'s measures, which cost no more for all than for one."""
    cells = np.array([each.cells for each in outcomes])
    classes = math.isqrt(cells.shape[1])
    measures = agreements(cells.reshape(-1, classes, classes))
    rows = zip(*(values.tolist() for values in measures.values()))
    return [each._replace(measures=dict(zip(measures, row))) for each, row in zip(outcomes, rows)]


def cells_by_resample(outcomes: Sequence[Outcome], points_first: bool) -> pd.DataFrame | None:
    if outcomes[0].cells is None:
        return None
    counts = np.array([each.cells for each in outcomes], dtype=np.float64)
    cells = {f"cell{place}": column for place, column in enumerate(counts.T, start=1)}
    columns = _points(outcomes) | cells if points_first else cells | _points(outcomes)
    return numbered_frame(columns | {"Resample": [each.resample for each in outcomes]})


def predictions(outcomes: Sequence[Outcome], rows_first: bool, named: bool) -> pd.DataFrame:
    parts: list[Any] = [each.held_out for each in outcomes]
    columns = _points(outcomes)
    if named:
        columns["Resample"] = np.array([each.resample for each in outcomes], dtype=object)
    lengths = [len(part.rows) for part in parts]
    repeated = {name: values.repeat(lengths) for name, values in columns.items()}
    return pd.concat([joined(parts).to_frame(rows_first), numbered_frame(repeated)], axis=1)


def averages(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """For each point, the mean and standard deviation of the measures that are not NA."""
    groups = _by_point(outcomes, list(outcomes[0].point))
    names = list(_measures(outcomes))
    tables = [
        np.array([[each.measures.get(name, np.nan) for name in names] for each in group])
        for group in groups
    ]
    if any(np.isnan(table).any() for table in tables):
        warn("There were missing values in resampled performance measures.")
    means = np.array([column_means(table, na_rm=True) for table in tables])
    spreads = np.array([[_spread(column) for column in table.T] for table in tables])
    return numbered_frame(
        _points([group[0] for group in groups])
        | dict(zip(names, means.T))
        | {f"{name}SD": column for name, column in zip(names, spreads.T)}
    )


def _spread(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return np.sqrt(r_var(known)) if len(known) > 1 else np.nan


def with_632_rule(table: pd.DataFrame, apparent: Sequence[Outcome]) -> pd.DataFrame:
    """Blend the bootstrap's pessimism with the optimism of the training rows (Efron 1983)."""
    names = list(apparent[0].point)
    share = 1 - _maths.exp(-1)
    for name, values in _measures([group[0] for group in _by_point(apparent, names)]).items():
        table[f"{name}Apparent"] = values
        table[name] = share * table[name] + (1 - share) * values
    if len(names) > 1:  # R joins the two tables on their settings as text
        keys = ["\r".join(map(label, row)) for row in table[names].itertuples(index=False)]
        table = table.iloc[[keys.index(key) for key in sorted_labels(keys)]]
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def pooled(outcomes: Sequence[Outcome], names: Sequence[str], measurer: Measurer) -> pd.DataFrame:
    """For each point, the measures of all its held-out predictions together."""
    measured = [
        group[0]._replace(measures=measurer(joined([each.held_out for each in group])))  # type: ignore[misc]
        for group in _by_point(outcomes, names)
    ]
    points = _points(measured)
    return numbered_frame({name: points[name] for name in names} | _measures(measured))


def out_of_bag(outcomes: Sequence[Outcome], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(_measures(outcomes) | _points(outcomes), index)


def ordered_by(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A stable sort; a minus before a name makes it descend."""
    keys = [
        -table[name[1:]].to_numpy() if name.startswith("-") else table[name].to_numpy()
        for name in reversed(names)
    ]
    numeric = [key if key.dtype != object else pd.factorize(key, sort=True)[0] for key in keys]
    order = np.lexsort(numeric) if keys else np.arange(len(table))
    return table.take(order) if (order[1:] < order[:-1]).any() else table


def is_at(table: pd.DataFrame, point: pd.DataFrame) -> Bools:
    names = [name for name in point if name in table]
    matches = [table[name].to_numpy() == point[name].to_numpy()[0] for name in names]
    return np.logical_and.reduce([np.ones(len(table), dtype=bool), *matches])


def rows_at(table: pd.DataFrame, point: pd.DataFrame) -> pd.DataFrame:
    """R's ``merge(point, table)``: the point's columns, then the others, in R's order of rows."""
    columns = [*point, *(name for name in table if name not in point)]
    found = table.take(_merge_order(is_at(table, point)))[columns]
    return found.set_axis(pd.RangeIndex(1, len(found) + 1))


def _merge_order(matches: Bools) -> Ints:
    """R moves the matches to the end by a Shell sort (Knuth's gaps), which also shuffles them."""
    count = len(matches)
    order, gap = np.arange(count), 1
    while gap <= count // 9:
        gap = 3 * gap + 1
    keys = np.append(matches, True)  # the padding of the chains stays at their ends
    while gap:
        chains = np.append(order, np.full(-count % gap, count)).reshape(-1, gap)
        sorting = np.argsort(keys[chains], axis=0, kind="stable")
        order, gap = np.take_along_axis(chains, sorting, axis=0).ravel()[:count], gap // 3
    return order[matches[order]]
