"""pROC's ``coords``: points of a curve, and the rates that follow from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, match_option, numeric_vector
from ...base._call import r_function
from ...base._errors import ArgumentError, warn
from ...base._labels import label
from ...base._types import Floats, Ints
from ._results import Roc
from ._subjects import existing_curve

_POINT = ("threshold", "specificity", "sensitivity")
_COLUMNS = (
    *_POINT,
    *"accuracy tn tp fn fp npv ppv fdr fpr tpr tnr fnr 1-specificity 1-sensitivity".split(),
    *"1-accuracy 1-npv 1-ppv precision recall lr_pos lr_neg youden closest.topleft".split(),
)
_ALIASES = {"topleft": "closest.topleft", "t": "threshold", "npe": "1-npv", "ppe": "1-ppv"}
#: The columns that can say where a point is, by their course as specificity rises.
_RISING = ("specificity", "tn", "fn", "tnr", "fnr", "1-sensitivity")
_FALLING = ("sensitivity", "tp", "fp", "tpr", "fpr", "1-specificity", "recall")


@r_function("pROC::coords")
def coords(
    roc: Roc,
    x: ArrayLike | str | None = None,
    input: str = "threshold",
    ret: str | Sequence[str] = _POINT,
    ignore_partial_auc: bool = False,
    as_list: bool = False,
    drop: bool = True,
    best_method: str = "youden",
    best_weights: Sequence[float] = (1, 0.5),
    transpose: bool = False,
    as_matrix: bool = False,
) -> pd.DataFrame | None:
    """pROC's ``coords``: points of a ROC curve.

    Parameters
    ----------
    roc
        The curve.
    x
        "all" (the default), "best", "local maximas", or values of ``input``.
    input
        "threshold", "specificity", "sensitivity", or a count or rate that follows one of these.
    ret
        The columns wanted, such as "accuracy", "ppv", "npv", "tp" or "youden"; or "all".
    ignore_partial_auc
        Whether to look beyond the limits of a partial area.
    as_list, drop, transpose, as_matrix
        Deprecated in R. ``transpose`` gives a column for each point; ``as_list`` is not built.
    best_method
        "youden" or "closest.topleft".
    best_weights
        The cost of a missed case relative to a false alarm, and the prevalence.

    Returns
    -------
    DataFrame
        A row for each point; None if a partial area holds none. A point between two of the curve's
        has no threshold.
    """
    if (curve := existing_curve(roc)) is None:
        raise ArgumentError(f"'roc' must be the result of roc(), not {type(roc).__name__}")
    if flag(as_list, "as_list"):
        raise NotImplementedError("'as_list' is not built; R has deprecated it")
    for given, name in ((as_matrix, "as.matrix"), (transpose, "transpose=TRUE")):
        if flag(given, name):
            warn(f"'{name}' is deprecated and will be removed in a future version.")
    wanted, source = _wanted(ret), _column(input, "input")
    if source not in ("threshold", *_RISING, *_FALLING):
        raise ArgumentError(f"Coordinate '{source}' is not monotone and cannot be used as input.")
    weight, whole = _weight(best_weights), flag(ignore_partial_auc, "ignore_partial_auc")
    columns: dict[str, Floats] = {}
    if x is None or isinstance(x, str):
        choice = match_option(x or "all", ("all", "local maximas", "best"), "x")
        method = match_option(best_method, ("youden", "closest.topleft", "topleft"), "best_method")
        columns = _chosen(curve, choice, whole, _ALIASES.get(method, method), weight)
        if not len(columns["threshold"]):
            warn(
                "No coordinates found, returning NULL. "
                "This is possibly cased by a too small partial AUC interval."
            )
            return None
    else:
        values = numeric_vector(x, "x", finite=False)
        if not len(values) or np.isnan(values).any():
            raise ArgumentError("'x' must hold at least one number, and no missing value")
        columns = dict(zip(_POINT, _located(curve, source, values, weight)))
    if not set(wanted) <= columns.keys():
        columns = _rates(curve, np.array([columns[name] for name in _POINT]), weight)
    table = pd.DataFrame(np.column_stack([columns[name] for name in wanted]), columns=wanted)
    if not transpose:
        return table
    return table.T.squeeze() if flag(drop, "drop") else table.T


def _column(name: Any, argument: str) -> str:
    return match_option(
        _ALIASES.get(name, name) if isinstance(name, str) else name, _COLUMNS, argument
    )


def _wanted(ret: Any) -> list[str]:
    names = list(ret) if np.iterable(ret) and not isinstance(ret, str) else [ret]
    if not names:
        raise ArgumentError("'ret' must name at least one column")
    return list(_COLUMNS) if names == ["all"] else [_column(name, "ret") for name in names]


def _weight(best_weights: Any) -> float:
    """Of specificity against sensitivity (Perkins and Schisterman 2006)."""
    cost, prevalence = numeric_vector(best_weights, "best_weights", length=2)
    if not (cost > 0 and 0 < prevalence < 1):
        raise ArgumentError("'best_weights' must be a positive cost and a prevalence within (0, 1)")
    return float((1 - prevalence) / (cost * prevalence))


def _points(curve: Roc) -> Floats:
    return np.array([curve.thresholds, curve.specificities, curve.sensitivities])


def _criterion(points: Floats, full: float, method: str, weight: float) -> Floats:
    _, specificity, sensitivity = points
    if method == "youden":
        return sensitivity + weight * specificity
    return np.square(full - sensitivity) + weight * np.square(full - specificity)


def _chosen(curve: Roc, choice: str, whole: bool, method: str, weight: float) -> dict[str, Floats]:
    points, area = _points(curve), curve._area
    if area is not None and area.limits and area.focus and not whole:
        (upper, lower), row = area.limits, _POINT.index(area.focus)
        points = points[:, (points[row] >= lower) & (points[row] <= upper)]
        for limit in area.limits if choice == "all" else ():
            if limit not in points[row]:
                edge = _located(curve, area.focus, np.array([limit]), weight)
                edge[row] = limit
                comes_first = (limit == upper) == (area.focus == "sensitivity")
                points = np.hstack([edge, points] if comes_first else [points, edge])
    if choice == "local maximas":
        points = points[:, _corners(points)]
    if choice != "best" or not points.size:
        return dict(zip(_POINT, points))
    scores = _criterion(points, curve._full, method, weight)
    best = scores == (scores.max() if method == "youden" else scores.min())
    return dict(zip(_POINT, points[:, best])) | {method: scores[best]}


def _corners(points: Floats) -> Ints:
    """The points that no neighbour beats in one rate at no cost in the other."""
    _, specificity, sensitivity = points
    beaten = np.zeros(len(specificity), np.bool_)
    beaten[:-1] = sensitivity[:-1] == sensitivity[1:]
    beaten[1:] &= sensitivity[1:] > 0  # pROC keeps the stretch along the axis
    beaten[1:] |= specificity[1:] == specificity[:-1]
    return np.flatnonzero(~beaten)


def _located(curve: Roc, source: str, values: Floats, weight: float) -> Floats:
    """The points at which a column has these values. Of several, the best; else between two."""
    points = _points(curve)
    if source == "threshold":
        sign = 1 if curve.direction == "<" else -1
        places = np.searchsorted(np.unique(sign * curve.predictor), sign * values)
        return np.vstack([values, points[1:, places]])
    if source not in _POINT:
        points[0] = np.nan
    course = _rates(curve, points, weight)[source]
    if (outside := (values < course.min()) | (values > course.max())).any():
        raise ArgumentError(
            f"Input {source} ({label(values[outside][0])}) not in range "
            f"({label(course.min())}-{label(course.max())})"
        )
    sign = 1 if source in _RISING else -1
    beyond = np.searchsorted(sign * course, sign * values, side="right")
    found = np.full((3, len(values)), np.nan)
    exact = course[beyond - 1] == values
    places = np.searchsorted(course, values) if source in _RISING else beyond - 1
    found[:, exact] = points[:, places[exact]]
    after = beyond[~exact]
    share = (values[~exact] - course[after]) / (course[after - 1] - course[after])
    found[1:, ~exact] = points[1:, after] + share * (points[1:, after - 1] - points[1:, after])
    return found


@np.errstate(invalid="ignore", divide="ignore")
def _rates(curve: Roc, points: Floats, weight: float) -> dict[str, Floats]:
    _, specificity, sensitivity = points
    cases, controls, full = len(curve.cases), len(curve.controls), curve._full
    tp, tn = sensitivity * cases / full, specificity * controls / full
    fn, fp = cases - tp, controls - tn
    rates = dict(zip(_POINT, points)) | {
        "accuracy": full * (tp + tn) / (cases + controls),
        "npv": full * tn / (tn + fn),
        "ppv": full * tp / (tp + fp),
    }
    return {
        **rates,
        **{f"1-{name}": full - values for name, values in rates.items()},
        "tn": tn,
        "tp": tp,
        "fn": fn,
        "fp": fp,
        "tpr": sensitivity,
        "recall": sensitivity,
        "tnr": specificity,
        "precision": rates["ppv"],
        "fpr": full - specificity,
        "fnr": full * fn / (tp + fn),
        "fdr": full * fp / (tp + fp),
        "lr_pos": (sensitivity / full) / (1 - specificity / full),
        "lr_neg": (1 - sensitivity / full) / (specificity / full),
        "youden": _criterion(points, full, "youden", weight),
        "closest.topleft": _criterion(points, full, "closest.topleft", weight) / full,
    }
