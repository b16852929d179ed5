"""pROC's ``roc`` and ``auc``."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, match_option
from ...base._call import Call, check_keywords, r_function
from ...base._errors import warn
from ...base._table import as_table, is_table
from ...conversion import RList
from ...formula import NaAction
from ._area import AREA_KEYWORDS
from ._intervals import INTERVAL_KEYWORDS, interval_of
from ._results import Auc, Roc
from ._subjects import SUBJECT_KEYWORDS, new_curves, one_curve, picked

_INTERVALS = ("auc", "thresholds", "sp", "se", "coords")


@r_function("pROC::roc")
def roc(
    response: ArrayLike | str | None = None,
    predictor: ArrayLike | str | None = None,
    controls: ArrayLike | str | None = None,
    cases: ArrayLike | None = None,
    density_controls: None = None,
    density_cases: None = None,
    levels: Sequence[Any] | None = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: str = "auto",
    algorithm: int = 2,
    quiet: bool = False,
    smooth: bool = False,
    auc: bool = True,
    ci: bool = False,
    plot: bool = False,
    smooth_method: str = "binormal",
    smooth_n: int = 512,
    ci_method: str | None = None,
    density: None = None,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: ArrayLike | str | None = None,
    na_action: NaAction | None = None,
    **further: Any,
) -> Roc | RList:
    """pROC's ``roc``: the curve of sensitivity against specificity.

    Parameters
    ----------
    response, predictor
        The classes and the scores, row for row; or a formula and its data; or a table, followed
        by the names of two of its columns.
    controls, cases
        Instead, the scores in each class.
    levels
        The response of a control and that of a case; by default the first two levels.
    percent
        Whether rates and areas are percentages.
    na_rm
        Whether to leave out incomplete rows.
    direction
        "<" if cases have the higher scores, ">" if the lower. "auto" goes by the medians, and so
        flatters a poor predictor.
    algorithm
        Has no effect, as in R.
    quiet
        Whether to keep silent about the levels and the direction that were chosen.
    auc, ci, plot
        Whether to find the area, to find its interval by ``ci_method``, and to draw the curve.
    smooth, smooth_method, smooth_n, density, density_controls, density_cases
        Smoothed curves are not built.
    formula, data, subset, na_action
        ``"response ~ predictor"``, its variables, and the rows to use.
    **further
        The arguments of `auc`, of `ci_auc` and of the plot.

    Returns
    -------
    Roc
        Or an RList of them, by name, if the formula has several predictors.
    """
    densities = (density, density_controls, density_cases)
    if flag(smooth, "smooth") or any(given is not None for given in densities):
        raise NotImplementedError("smoothed ROC curves are not built")
    if algorithm != 2:
        warn(f"Ignoring algorithm={algorithm} argument: only algorithm 2 is available.")
    passed_on = frozenset((*AREA_KEYWORDS, *INTERVAL_KEYWORDS, "of"))
    drawing = {name: value for name, value in further.items() if name not in passed_on}
    if not flag(plot, "plot"):
        check_keywords("roc", drawing, passed_on | {*SUBJECT_KEYWORDS, "ci", "auc", "plot"})
    if match_option(further.get("of", "auc"), _INTERVALS, "of") != "auc":
        raise NotImplementedError("only the area's confidence interval is built")
    if is_table(response) and isinstance(predictor, str) and isinstance(controls, str):
        response, predictor = (_column(response, name) for name in (predictor, controls))
        controls = None
    settings = {"levels": levels, "percent": percent, "na_rm": na_rm, "direction": direction}
    others = {"controls": controls, "cases": cases, "subset": subset, "na_action": na_action}
    curves = new_curves(response, predictor, formula, data, settings | others | {"quiet": quiet})
    specification, has_area = picked(further, AREA_KEYWORDS), flag(auc, "auc")
    for name, bare in curves.items():
        measured = bare._measured(**specification)
        curve = measured if has_area else bare
        if flag(ci, "ci"):
            found = interval_of(measured, method=ci_method, **picked(further, INTERVAL_KEYWORDS))
            curve = replace(curve, ci=found)
        if len(curves) > 1:
            curve.call = Call("roc", {"formula": f"{curve.response_name} ~ {name}", "data": data})
        if plot:
            curve.plot(**drawing)
        curves[name] = curve
    return RList(curves) if len(curves) > 1 else curve


def _column(data: Any, name: str) -> pd.Series:
    table = as_table(data)
    return pd.Series(table.given(name), table.index, name=name)


@r_function("pROC::auc")
def auc(
    response: Roc | ArrayLike | str | None = None,
    predictor: ArrayLike | None = None,
    *,
    partial_auc: Sequence[float] | bool = False,
    partial_auc_focus: str = "specificity",
    partial_auc_correct: bool = False,
    allow_invalid_partial_auc_correct: bool = False,
    formula: str | None = None,
    data: Any = None,
    roc: Roc | None = None,
    **of_roc: Any,
) -> Auc:
    """pROC's ``auc``: the area under a ROC curve, by trapezoids.

    Parameters
    ----------
    response, predictor
        A curve; or the vectors, or the formula and data, that `roc` takes.
    partial_auc
        Two limits, for the area between them.
    partial_auc_focus
        Whether the limits are of "specificity" or of "sensitivity".
    partial_auc_correct
        Whether to rescale a partial area so that the diagonal has 0.5 and the best curve 1.
    allow_invalid_partial_auc_correct
        Whether to do so even for a curve below the diagonal.
    formula, data, roc
        The first arguments, by name.
    **of_roc
        ``levels``, ``direction``, ``quiet`` and the like, for `roc`.

    Returns
    -------
    Auc
        A float.
    """
    check_keywords("auc", of_roc, frozenset((*SUBJECT_KEYWORDS, *AREA_KEYWORDS)))
    curve = one_curve(response if roc is None else roc, predictor, formula, data, of_roc)
    area = curve._measured(
        partial_auc=partial_auc,
        partial_auc_focus=partial_auc_focus,
        partial_auc_correct=partial_auc_correct,
        allow_invalid_partial_auc_correct=allow_invalid_partial_auc_correct,
    ).auc
    assert area is not None
    return area
