"""Values that carry labels, and how those are matched to classes, levels or columns."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ._errors import ArgumentError
from ._labels import label
from ._table import as_table, is_table


def labelled_values(value: Any, names: Sequence[str] = ()) -> tuple[list[str], list[Any]] | None:
    """The labels and the values of what R would call a named vector; None if it has no labels.

    That is a dict, a named tuple, a Series, a table of one row or column, or a table of labels and
    values such as Polars' ``value_counts``. Labels are spelt as in ``names`` where they fit one.
    """
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        value = dict(zip(value._fields, value))
    if isinstance(value, Mapping):
        return _spelt_as(list(value), names), list(value.values())
    if is_table(value):
        value = _as_series(value if isinstance(value, pd.DataFrame) else as_table(value).to_frame())
    elif hasattr(value, "dims") and hasattr(value, "to_pandas"):  # xarray
        value = value.to_pandas()
    if not isinstance(value, pd.Series) or (labels := axis_labels(value.index, names)) is None:
        return None
    pairs = list(zip(labels, value.tolist()))
    if names and isinstance(value.index, pd.CategoricalIndex):
        # pandas counts unused categories too, which a learner may have dropped.
        pairs = [(text, item) for text, item in pairs if text in names or item != 0]
    return [text for text, _ in pairs], [item for _, item in pairs]


def axis_labels(axis: pd.Index, names: Sequence[str] = ()) -> list[str] | None:
    """An index as labels; None if it only numbers the rows.

    pandas' automatic numbering counts as labels only where it spells exactly ``names``.
    """
    labels = _spelt_as(axis.tolist(), names)
    automatic = isinstance(axis, pd.RangeIndex) and axis.step == 1 and axis.name is None
    return None if automatic and set(labels) != set(names) else labels


def label_order(labels: Sequence[str], names: Sequence[str], name: str) -> list[int]:
    """Where each of ``names`` is among the labels of the argument ``name``."""
    position_of = {text: position for position, text in enumerate(labels)}
    if len(position_of) < len(labels) or position_of.keys() != set(names):
        raise ArgumentError(
            f"the names of '{name}' must be {list(names)}, not {list(labels)}; "
            "to go by position, give a list"
        )
    return [position_of[text] for text in names]


def _as_series(frame: pd.DataFrame) -> pd.Series | None:
    rows, columns = frame.shape
    if columns == 1:
        return frame.iloc[:, 0]
    if rows == 1:
        return frame.iloc[0]
    return frame.set_index(frame.columns[0]).iloc[:, 0] if columns == 2 else None


def _spelt_as(keys: Sequence[Any], names: Sequence[str]) -> list[str]:
    known = set(names)
    spellings = map(_spellings, keys)
    return [next((text for text in texts if text in known), texts[0]) for texts in spellings]


def _spellings(key: Any) -> list[str]:
    """R's label first. A whole number may be a class of either type: 100000 or 1e+05."""
    if isinstance(key, tuple) and len(key) == 1:  # from a MultiIndex of one level
        key = key[0]
    texts = [label(key), str(key)]
    if isinstance(key, numbers.Real) and not isinstance(key, bool) and float(key).is_integer():
        texts += [label(float(key)), str(int(float(key)))]
    return texts
