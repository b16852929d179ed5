"""The matrices and labels that distance-based learners accept."""

from typing import Any

from ...base._arguments import check_finite
from ...base._columns import Factor, as_column, as_factor
from ...base._errors import DataError, RDefectWarning, warn
from ...base._table import Matrix, Table, is_table, numeric_matrix

#: Beyond this a squared distance can overflow, and R then finds no neighbour at all.
LARGEST_COORDINATE = 1e140


def points(x: Any, name: str) -> Matrix:
    """A matrix, possibly without rows, between whose rows distances can be taken."""
    if isinstance(x, Table) and "points" in x.memo:
        return x.memo["points"]
    matrix = numeric_matrix(x, name)
    values = matrix.values
    if values.shape[1] == 0:
        raise DataError(f"'{name}' has no columns")
    if len(values) and not max(values.max(), -values.min()) < LARGEST_COORDINATE:
        check_finite(values, name, matrix.names)
        raise DataError(f"'{name}' has values beyond {LARGEST_COORDINATE:g}; rescale it")
    if isinstance(x, Table):
        x.memo["points"] = matrix
    return matrix


def training_points(x: Any, name: str) -> Matrix:
    """`points` with at least one row."""
    matrix = points(x, name)
    if len(matrix.values) == 0:
        raise DataError(f"'{name}' has no rows")
    return matrix


def query_points(test: Any, reference: Matrix, reference_name: str, name: str = "test") -> Matrix:
    """The rows to classify. As in R, a plain vector is one row."""
    matrix = points(test, name)
    if _is_vector(test):
        matrix = Matrix(matrix.values.reshape(1, -1))
    check_same_columns(matrix, name, reference, reference_name)
    return matrix


def _is_vector(x: Any) -> bool:
    if is_table(x) or isinstance(x, Matrix):
        return False
    if hasattr(x, "shape"):
        return len(x.shape) == 1
    return not any(hasattr(item, "__len__") for item in x)


def check_same_columns(first: Matrix, first_name: str, second: Matrix, second_name: str) -> None:
    """Columns are paired by position, as in R, so their numbers must agree."""
    widths = first.values.shape[1], second.values.shape[1]
    if widths[0] != widths[1]:
        raise DataError(
            f"'{first_name}' has {widths[0]} columns, but '{second_name}' has {widths[1]}"
        )
    pairs = zip(first.names or (), second.names or ())
    if first.names != second.names and any(a != b and a in (second.names or ()) for a, b in pairs):
        warn(
            f"'{first_name}' and '{second_name}' have the same columns in different orders; as in "
            "R they are paired by position, so put them in one order",
            RDefectWarning,
        )


def declares_levels(cl: Any, name: str) -> bool:
    """Whether a part of these classes keeps all their levels in R. Text and numbers do not."""
    column = as_column(cl, name)
    return (
        isinstance(column, Factor)
        and column.levels.kind == "factor"
        and not column.levels.from_text
    )


def class_labels(cl: Any, name: str, rows: Matrix, rows_name: str) -> Factor:
    """One class for each row."""
    classes = as_factor(cl, name)
    if len(classes) != len(rows.values):
        raise DataError(
            f"'{rows_name}' has {len(rows.values)} rows, but '{name}' has {len(classes)} values"
        )
    if len(classes) and classes.codes.min() < 0:
        raise DataError(f"'{name}' has missing values")
    return classes
