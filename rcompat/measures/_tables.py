"""Predicted against observed classes, from two vectors or from the user's own table."""

from typing import Any

import numpy as np
import pandas as pd

from ..base._arguments import check_size
from ..base._collation import sorted_labels
from ..base._columns import Factor, Levels, as_column, is_text
from ..base._errors import ArgumentError, DataError, warn
from ..base._labels import label
from ..base._table import numeric_matrix
from ._scores import cross_counts


def is_cross_table(data: Any) -> bool:
    shape: Any = np.shape(data) if isinstance(data, list | tuple) else getattr(data, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def given_table(data: Any) -> pd.DataFrame:
    """A square table of counts, with its labels as text. A bare matrix has A, B, ..."""
    counts = numeric_matrix(data, "data").values
    if isinstance(data, pd.DataFrame):
        rows, columns = ([*map(label, axis)] for axis in data.axes)
        titles: list[str | None] = [label(axis.name or "") for axis in data.axes]
    else:
        rows, columns = ([_letter(at) for at in range(size)] for size in counts.shape)
        titles = [None, None]
    if rows != columns or len(set(rows)) < len(rows):
        raise DataError(
            "the table must have the same classes in the same order, but has the rows "
            f"{rows[:10]} and the columns {columns[:10]}"
        )
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise DataError("the table must hold counts")
    is_whole = (counts == np.rint(counts)).all() and counts.max() < 2**31
    return labelled(counts.astype(np.int64) if is_whole else counts, rows, titles)


def labelled(counts: Any, classes: Any, titles: Any) -> pd.DataFrame:
    return pd.DataFrame(counts, *(pd.Index(list(classes), name=title) for title in titles))


def class_vectors(data: Any, reference: Any) -> tuple[Factor, Factor]:
    """Text declares no levels, and so has those of the other side too."""
    if reference is None:
        raise ArgumentError("'reference' is needed, unless 'data' is a table of counts")
    predicted, observed = _classes(data, "data"), _classes(reference, "reference")
    if len(predicted) != len(observed):
        raise DataError(f"'data' has {len(predicted)} values, but 'reference' has {len(observed)}")
    guessed, seen = predicted.levels.labels, observed.levels.labels
    if is_text(observed) and set(guessed) & set(seen):
        is_declared = not is_text(predicted) and set(seen) <= set(guessed)
        levels = guessed if is_declared else tuple(sorted_labels({*guessed, *seen}))
        observed = observed.recode(Levels(levels))
    if is_text(predicted) and set(guessed) <= set(observed.levels.labels):
        predicted = predicted.recode(observed.levels)
    return predicted, observed


def table_of_vectors(data: Any, reference: Any, titles: list[str]) -> pd.DataFrame:
    """The predictions take the levels of the reference, with caret's warnings."""
    predicted, observed = class_vectors(data, reference)
    classes = observed.levels.labels
    if len(predicted.levels) > len(classes):
        raise DataError("the data cannot have more levels than the reference")
    foreign = np.array([text not in classes for text in predicted.levels.labels], np.bool_)
    if foreign.all() or predicted.counts()[foreign].any():
        raise DataError(
            f"the data has the levels {list(predicted.levels.labels[:10])}, "
            f"but the reference has {list(classes[:10])}"
        )
    if foreign.any():
        warn(
            "The data contains levels not found in the data, "
            "but they are empty and will be dropped."
        )
    if predicted.levels.labels != classes:
        warn("Levels are not in the same order for reference and data. Refactoring data to match.")
    check_size("the table", len(classes), len(classes))
    return labelled(cross_counts(predicted.recode(observed.levels), observed), classes, titles)


def class_position(classes: list[str], wanted: Any, name: str) -> int:
    if label(wanted) not in classes:
        raise ArgumentError(f"'{name}' must be one of the classes {classes[:10]}, not {wanted!r}")
    return classes.index(label(wanted))


def _classes(values: Any, name: str) -> Factor:
    column = as_column(values, name)
    if not isinstance(column, Factor) or column.levels.kind == "logical":
        raise DataError(
            f"'data' and 'reference' should be factors with the same levels; use factor({name})"
        )
    return column


def _letter(position: int) -> str:
    rounds, letter = divmod(position, 26)
    return chr(ord("A") + letter) + (str(rounds) if rounds else "")
