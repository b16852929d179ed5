"""R's ``prcomp``: its arguments and checks, and the decomposition."""

from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, flag, formula_method, number, whole_number
from ...base._call import check_keywords, r_function
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError, FitError, FormulaError
from ...base._table import Matrix, numeric_matrix
from ...base._types import Floats, Labelled
from ...base._vectors import constants_of
from ...formula import NaAction, Rows, all_rows, build_frame, design_matrix
from ._model import Prcomp

_KEYWORDS = frozenset("x retx center scale tol rank formula data subset na_action".split())


class _Abbreviations(TypedDict, total=False):
    scale: Labelled
    rank: int | None


@r_function("stats::prcomp")
def prcomp(
    x: Any = None,
    data: Any = None,
    *,
    retx: bool = True,
    center: Labelled = True,
    scale_: Labelled = False,
    tol: float | None = None,
    rank_: int | None = None,
    formula: str | None = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    **abbreviated: Unpack[_Abbreviations],
) -> Prcomp:
    """Principal components: R's ``stats::prcomp``. As there, a component's sign is arbitrary.

    Parameters
    ----------
    x, data
        A matrix or table of numbers; or a formula without a response, and its data.
    retx
        Whether to keep the rows' scores.
    center, scale_
        True, False, or a number for each column, as for `scale`.
    tol
        Components whose standard deviation is at most this share of the first's are left out.
    rank_
        The most components to keep.
    formula
        The formula, by name.
    subset
        The rows to use, with a formula.
    na_action
        What to do with incomplete rows, with a formula. By default they are dropped.
    **abbreviated
        ``scale`` and ``rank``, as R's users write ``scale.`` and ``rank.``.

    Returns
    -------
    Prcomp
    """
    check_keywords("prcomp", abbreviated, _KEYWORDS)
    scale, rank = abbreviated.get("scale", scale_), abbreviated.get("rank", rank_)
    retx = flag(retx, "retx")
    tol = None if tol is None else number(tol, "tol", minimum=0)
    rank = None if rank is None else whole_number(rank, "rank_", minimum=1, truncate=True)
    if given := formula_method(x, None, formula, data):
        matrix, rows = _by_formula(*given, subset, na_action)
    elif subset is not None or na_action is not None:
        raise ArgumentError("'subset' and 'na_action' need a formula")
    else:
        matrix = numeric_matrix(x)
        rows = all_rows(pd.RangeIndex(len(matrix.values)) if matrix.index is None else matrix.index)
    scaled, centres, spreads = _standardised(matrix, center, scale)
    try:
        sizes, directions = np.linalg.svd(scaled, full_matrices=False)[1:]
    except np.linalg.LinAlgError as error:
        raise FitError(f"the components could not be found: {error}") from None
    sdev = sizes / np.sqrt(max(1, len(scaled) - 1))
    count = len(sdev) if tol is None else np.count_nonzero(sdev > sdev[0] * tol)
    if not count:
        raise ArgumentError("'tol' leaves no component")
    rotation = directions[:count][:rank].T.copy()
    return Prcomp(
        sdev,
        rotation,
        matrix.names,
        None if _is_off(center) else centres,
        None if _is_off(scale) else spreads,
        scaled @ rotation if retx else None,
        rows,
    )


def _is_off(option: Any) -> bool:
    return isinstance(option, bool | np.bool_) and not option


def _by_formula(
    formula: str, data: Any, subset: Any, na_action: NaAction | None
) -> tuple[Matrix, Rows]:
    frame = build_frame(formula, data, subset=subset, na_action=na_action, needs_response=False)
    if frame.terms.has_response:
        raise FormulaError("response not allowed in formula")
    for name in frame.terms.used_names:
        if isinstance(frame.columns[name], Factor):
            raise DataError(f"PCA applies only to numerical variables, and {name} is not one")
    design = design_matrix(frame, intercept_column=False)
    return Matrix(design.values, design.names), frame.rows


def _standardised(matrix: Matrix, center: Any, scale: Any) -> tuple[Floats, Floats, Floats]:
    if not matrix.values.size:
        raise DataError(f"there are no {'columns' if len(matrix.values) else 'rows'}")
    check_finite(matrix.values, "x", matrix.names)
    with np.errstate(all="ignore"):
        centres, spreads = constants_of(matrix, center, scale)
        scaled = matrix.values - centres
        scaled /= spreads
    if not spreads.all():
        place = int(np.argmin(spreads != 0))
        name = repr(matrix.names[place]) if matrix.names else place + 1
        raise DataError(f"cannot rescale a constant/zero column to unit variance: column {name}")
    check_finite(scaled, "x, centred and scaled", matrix.names)
    return scaled, centres, spreads
