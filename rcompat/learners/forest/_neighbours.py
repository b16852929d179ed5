"""What proximities tell: outliers, prototypes and a map of the rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, flag, whole_number
from ...base._call import r_function
from ...base._columns import Factor, as_factor, is_na
from ...base._errors import ArgumentError, DataError
from ...base._max_col import largest_columns
from ...base._storage import result
from ...base._sums import row_sums
from ...base._table import numeric_matrix
from ...base._types import Floats
from ...formula._numeric_functions import median
from ...graphics._style import Style
from ._model import RandomForest, checked_forest
from ._plot import plot_scaling

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAD_TO_SD = 1.4826


@r_function("randomForest::outlier")
def outlier(x: Any, cls: Any = None) -> pd.Series:
    """R's ``randomForest::outlier``: how far each row is from the others of its class.

    Parameters
    ----------
    x
        A forest with proximities, or a matrix of those.
    cls
        The classes of a matrix's rows.

    Returns
    -------
    Series
    """
    if isinstance(x, RandomForest):
        if x.type == "regression":
            raise ArgumentError("there is no outlier measure for regression")
        if cls is not None:
            raise TypeError("'cls' goes with a matrix of proximities, not with a forest")
        x, cls = _proximity_of(x), x.y
    proximity = _square(x, "x")
    rows = len(proximity)
    classes = _classes(np.zeros(rows) if cls is None else cls, rows, "cls")
    scores = np.empty(rows)
    for code in np.unique(classes.codes):
        members = np.flatnonzero(classes.codes == code)
        closeness = row_sums(proximity[np.ix_(members, members)] ** 2)
        distance = rows / np.where(closeness == 0, 1.0, closeness)
        distance -= median(distance)
        with np.errstate(invalid="ignore", divide="ignore"):
            scores[members] = distance / (_MAD_TO_SD * median(np.abs(distance)))
    return pd.Series(scores, x.index if isinstance(x, pd.DataFrame) else None)


@r_function("randomForest::classCenter")
def classCenter(x: Any, label: Any, prox: Any, nNbr: int | None = None) -> pd.DataFrame:
    """R's ``randomForest::classCenter``: a prototype for each class.

    It is the median of the class's rows among the ``nNbr`` nearest to the row with most of them.

    Parameters
    ----------
    x, label, prox
        The rows' values, their classes and their proximities.
    nNbr
        The number of neighbours; by default one less than the smallest class has rows.

    Returns
    -------
    DataFrame
        A row for each class.
    """
    data, proximity = numeric_matrix(x), _square(prox, "prox")
    rows = len(proximity)
    if len(data.values) != rows:
        raise DataError(f"'x' has {len(data.values)} rows, but 'prox' has {rows}")
    classes = _classes(label, rows, "label")
    count = classes.counts().min() - 1 if nNbr is None else nNbr
    count = whole_number(count, "nNbr", minimum=1, maximum=rows, truncate=True)
    nearest = np.argsort(-proximity, axis=1, kind="stable")[:, :count]
    codes = pd.unique(classes.codes)
    alike = [classes.codes[nearest] == code for code in codes]
    modes = largest_columns(np.array([found.sum(axis=1) for found in alike]))
    centres = [
        [median(column) for column in data.values[nearest[mode][found[mode]]].T]
        for mode, found in zip(modes, alike)
    ]
    return pd.DataFrame(centres, [classes.levels.labels[code] for code in codes], data.names)


@result
class ProximityScaling:
    """What R's ``MDSplot`` returns: the rows' coordinates, and all eigenvalues."""

    points: pd.DataFrame
    eig: Floats


@r_function("randomForest::MDSplot")
def MDSplot(
    rf: RandomForest,
    fac: Any,
    k: int = 2,
    palette: Any = None,
    pch: Any = 20,
    *,
    plot: bool = True,
    ax: Axes | None = None,
    **graphics: Any,
) -> Axes | ProximityScaling:
    """R's ``randomForest::MDSplot``: classical scaling of 1 - proximity, coloured by ``fac``.

    Parameters
    ----------
    rf, fac
        A forest with proximities, and a class for each row.
    k
        The number of dimensions.
    palette, pch
        A colour for each class, and R's symbols or Matplotlib's markers, recycled over the rows.
    plot
        With False, give the coordinates and draw nothing.
    ax, **graphics
        Where to draw, and R's graphical arguments.

    Returns
    -------
    Axes or ProximityScaling
    """
    proximity, style = _proximity_of(checked_forest(rf)), Style("MDSplot", graphics, pch=pch)
    k = whole_number(k, "k", minimum=1, maximum=len(proximity) - 1)
    classes = _classes(fac, len(proximity), "fac")
    squares = (1 - proximity.to_numpy()) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(-squares / 2)
    values, vectors = values[::-1], vectors[:, ::-1]
    coordinates = vectors[:, :k] * np.sqrt(np.maximum(values[:k], 0))
    points = pd.DataFrame(coordinates, proximity.index, [f"Dim {i + 1}" for i in range(k)])
    if not flag(plot, "plot"):
        return ProximityScaling(points, values)
    return plot_scaling(points, classes, palette, style, ax)


def _proximity_of(fit: RandomForest) -> pd.DataFrame:
    if fit.proximity is None:
        raise ArgumentError("the forest has no proximities; fit with proximity=True")
    return fit.proximity


def _square(matrix: Any, name: str) -> Floats:
    values = numeric_matrix(matrix, name).values
    if values.shape[0] != values.shape[1] or values.size == 0:
        raise DataError(f"'{name}' must be a square matrix of proximities")
    check_finite(values, name)
    return values


def _classes(labels: Any, rows: int, name: str) -> Factor:
    classes = as_factor(labels, name)
    if len(classes) != rows or is_na(classes).any():
        raise DataError(f"'{name}' must have {rows} values, none of them missing")
    return classes
