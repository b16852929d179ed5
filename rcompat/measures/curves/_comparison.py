"""pROC's ``roc.test``."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import check_keywords, r_function
from ...base._errors import ArgumentError, DataError, FormulaError, warn
from ...base._labels import label
from ...base._sums import r_var
from ...base._table import as_table
from ...base.text import as_nan
from ._area import AREA_KEYWORDS, Area
from ._building import CURVE_KEYWORDS, FORMULA_KEYWORDS, as_vector, curve_of_vectors
from ._intervals import INTERVAL_KEYWORDS, warn_of_progress, with_area
from ._pairing import are_paired, on_shared_rows, warn_if_alike
from ._results import Roc
from ._subjects import existing_curve, new_curves, picked, refuse_curve_settings
from ._test_result import ALTERNATIVES, RocTest
from ._variation import covariance, placements, replicates
from .kernels._areas import HEIGHT, Reading, read_curve

_METHODS = ("delong", "bootstrap", "venkatraman", "sensitivity", "specificity")
_OTHER_RATE = {"sensitivity": "specificity", "specificity": "sensitivity"}
_PASSED_ON = (*CURVE_KEYWORDS, *FORMULA_KEYWORDS, *AREA_KEYWORDS)


@r_function("pROC::roc.test")
def roc_test(
    roc1: Roc | ArrayLike | str | None = None,
    roc2: Roc | ArrayLike | None = None,
    predictor2: ArrayLike | str | None = None,
    *,
    method: str | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    alternative: str = "two.sided",
    paired: bool | None = None,
    reuse_auc: bool = True,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    ties_method: str = "first",
    progress: str | None = None,
    parallel: bool = False,
    conf_level: float = 0.95,
    response: ArrayLike | None = None,
    predictor1: ArrayLike | None = None,
    formula: str | None = None,
    data: Any = None,
    **further: Any,
) -> RocTest:
    """pROC's ``roc.test``: do two ROC curves differ?

    Parameters
    ----------
    roc1, roc2, predictor2
        Two curves or areas, and perhaps ``method``; or a response and two predictors, which may be
        the columns of one table; or a formula with two predictors, and its data.
    method
        "delong" or "bootstrap" to compare the areas; by default the first, unless the areas are
        partial or the directions differ. "sensitivity" and "specificity" compare one point.
    sensitivity, specificity
        Where that point is.
    alternative
        "two.sided", or whether the first is "less" or "greater".
    paired
        Whether both are from the same rows; by default, whether their responses are identical.
    reuse_auc
        Whether the areas are the curves' own. If not, ``partial_auc`` and the like say which.
    boot_n, boot_stratified
        The number of bootstrap samples, and whether each keeps the sizes of the classes.
    ties_method, progress, parallel
        Have no effect.
    conf_level
        The level of the interval that DeLong's paired test gives.
    response, predictor1, formula, data
        The first arguments, by name.
    **further
        The arguments of `roc` and `auc`.

    Returns
    -------
    RocTest
    """
    own = (*INTERVAL_KEYWORDS, "method", "alternative", "paired", "reuse_auc", *_OTHER_RATE)
    check_keywords("roc_test", further, frozenset((*_PASSED_ON, *own)))
    alternative = match_option(alternative, ALTERNATIVES, "alternative")
    level = number(conf_level, "conf_level", minimum=0, maximum=1)
    count = whole_number(boot_n, "boot_n", minimum=1)
    stratified = flag(boot_stratified, "boot_stratified")
    if isinstance(predictor2, str) and method is None:
        method, predictor2 = predictor2, None
    leading = (roc1 if response is None else response, roc2 if predictor1 is None else predictor1)
    first, second, names = _curves(*leading, predictor2, formula, data, further)
    if first._is_perfect() and second._is_perfect():
        warn(
            "roc.test() of two ROC curves with AUC == 1 has always p.value = 1 "
            "and can be misleading."
        )
    warn_of_progress(progress)
    if is_paired := _pairing(first, second, paired):
        first, second = on_shared_rows(first, second)
    specification = picked(further, AREA_KEYWORDS)
    curves = [with_area(curve, reuse_auc, specification) for curve in (first, second)]
    areas = [curve._area for curve in curves if curve._area is not None]
    method = _method(method, curves, areas)
    if method == "delong":
        found = _paired_delong(curves, level) if is_paired else _unpaired_delong(curves)
    else:
        point = {"sensitivity": sensitivity, "specificity": specificity}.get(method)
        found = _bootstrap(curves, areas, method, point, count, stratified, is_paired)
    title = "DeLong's" if method == "delong" else method.capitalize()
    return RocTest(
        method=f"{title} test for two {'correlated ' * is_paired}ROC curves",
        alternative=alternative,
        data_names=names,
        p_value=_p_value(found, alternative),
        estimate=pd.Series({_title(area, n): area.value for n, area in enumerate(areas, start=1)}),
        roc1=curves[0],
        roc2=curves[1],
        **{"null_value": pd.Series({"difference in AUC": 0.0})} | found,
    )


def _curves(
    one: Any, two: Any, three: Any, formula: str | None, data: Any, keywords: dict[str, Any]
) -> tuple[Roc, Roc, str]:
    """The curves, and what the text calls them."""
    first, second = existing_curve(one), existing_curve(two)
    if first is not None or second is not None:
        if first is None or second is None or three is not None:
            raise ArgumentError("give two curves, or a response and two predictors")
        refuse_curve_settings(keywords)
        return first, second, "roc1 and roc2"
    if isinstance(one, str) or formula is not None:
        curves = list(new_curves(one, two, formula, data, keywords).values())
        if len(curves) != 2:
            raise FormulaError("the formula must have exactly 2 predictors")
    else:
        curves = _curves_of_vectors(one, two, three, picked(keywords, CURVE_KEYWORDS))
    first, second = curves
    (outcome, name), (_, other) = first._names(), second._names()
    classes = ", ".join(map(label, first.levels))
    return first, second, f"{name} and {other} by {outcome} ({classes})"


def _curves_of_vectors(response: Any, one: Any, two: Any, settings: dict[str, Any]) -> list[Roc]:
    if response is None or one is None:
        raise ArgumentError("give two curves, or a response and two predictors")
    outcome = as_vector(response, "response")
    if two is None:
        if len(getattr(one, "shape", ())) != 2 or one.shape[1] != 2:
            raise ArgumentError("'predictor2' is needed, unless the first has two columns")
        table = as_table(one)
        columns = [as_vector(table.given(at), "predictor") for at in (0, 1)]
        predictors = [column.rename(name) for column, name in zip(columns, table.names)]
    else:
        predictors = [as_vector(one, "predictor"), as_vector(two, "predictor")]
        if any(len(predictor) != len(outcome) for predictor in predictors):
            raise DataError("the response and the predictors must have the same length")
        if flag(settings.get("na_rm", True), "na_rm"):
            complete = np.all([it.notna() for it in (outcome, *predictors)], axis=0)
            outcome, predictors = outcome[complete], [it[complete] for it in predictors]
    return [
        replace(curve_of_vectors(outcome, it, **settings), predictor_name=_name(it, number))
        for number, it in enumerate(predictors, start=1)
    ]


def _name(predictor: pd.Series, number: int) -> str:
    return predictor.name if isinstance(predictor.name, str) else f"predictor{number}"


def _pairing(first: Roc, second: Roc, asked: bool | None) -> bool:
    found = are_paired(first, second)
    if asked is None:
        if not found:
            warn_if_alike(first, second)
        return found
    if flag(asked, "paired") and not found:
        raise DataError(
            "The paired ROC test cannot be applied to unpaired curves: both need the same "
            "response and levels, given in the same way"
        )
    if found and not asked:
        warn("The ROC curves seem to be paired. Consider performing a paired roc.test.")
    return bool(asked)


def _method(asked: str | None, curves: list[Roc], areas: list[Area]) -> str:
    if areas[0].specification != areas[1].specification:
        warn(
            "Different AUC specifications in the ROC curves. "
            "Enforcing the inconsistency, but unexpected results may be produced."
        )
    same_direction = curves[0].direction == curves[1].direction
    if asked is None:
        asked = "delong" if same_direction and areas[0].limits is None else "bootstrap"
    method = match_option(asked, _METHODS, "method")
    if method == "venkatraman":
        raise NotImplementedError("Venkatraman's test is not built")
    if method == "delong" and any(area.limits for area in areas):
        raise ArgumentError('DeLong\'s test is not supported for partial AUC. Use "bootstrap".')
    if method == "delong" and not same_direction:
        warn("DeLong's test should not be applied to ROC curves with a different direction.")
    return method


def _title(area: Area, number: int) -> str:
    if area.limits is None:
        return f"AUC of roc{number}"
    span = "-".join(map(label, area.limits))
    return f"{'Corrected ' * bool(area.correct)}pAUC ({span} {area.focus}) of roc{number}"


@np.errstate(invalid="ignore", divide="ignore")
def _paired_delong(curves: list[Roc], level: float) -> dict[str, Any]:
    from scipy.special import ndtri

    first, second = map(placements, curves)
    shared = covariance(first, second)
    error = np.sqrt((covariance(first, first) - shared) - (shared - covariance(second, second)))
    difference = first.area - second.area
    margin = ndtri(1 - (1 - level) / 2) * error
    return {
        "statistic": _named("Z", 0.0 if difference == error == 0 else difference / error),
        "conf_int": as_nan(np.array([difference - margin, difference + margin])),
        "conf_level": level,
    }


@np.errstate(invalid="ignore", divide="ignore")
def _unpaired_delong(curves: list[Roc]) -> dict[str, Any]:
    """A t test with Welch's degrees of freedom."""
    first, second = map(placements, curves)
    variances = covariance(first, first), covariance(second, second)
    total = variances[0] + variances[1]
    spread = sum(it * it / (len(curve.predictor) - 1) for it, curve in zip(variances, curves))
    return {
        "statistic": _named("D", (first.area - second.area) / np.sqrt(total)),
        "parameter": _named("df", total * total / spread),
    }


@np.errstate(invalid="ignore", divide="ignore")
def _bootstrap(
    curves: list[Roc],
    areas: list[Area],
    method: str,
    point: Any,
    count: int,
    stratified: bool,
    paired: bool,
) -> dict[str, Any]:
    found = {"parameter": pd.Series({"boot.n": float(count), "boot.stratified": float(stratified)})}
    if method == "bootstrap":
        drawn = replicates(curves, [area.reading for area in areas], count, stratified, paired)
        values = [area.corrected(row) for area, row in zip(areas, drawn)]
        difference = areas[0].value - areas[1].value
    else:
        at = number(point, method, minimum=0, maximum=min(area.full for area in areas))
        readings = [Reading(HEIGHT, it.full, at, 0.0, method == "sensitivity") for it in areas]
        values = list(replicates(curves, readings, count, stratified, paired))
        heights = [
            read_curve(curve.sensitivities.copy(), curve.specificities.copy(), reading)
            for curve, reading in zip(curves, readings)
        ]
        difference = heights[0] - heights[1]
        name = f"difference in {_OTHER_RATE[method]} at {label(at)} {method}"
        found["null_value"] = pd.Series({name: 0.0})
    differences = values[0] - values[1]
    if failed := np.count_nonzero(np.isnan(differences)):
        warn(f"{failed} NA value(s) produced during bootstrap were ignored.")
        differences = differences[~np.isnan(differences)]
    statistic = difference / np.sqrt(np.float64(r_var(differences)))
    if np.isnan(statistic) and not differences.any() and areas[0].value == areas[1].value:
        statistic = np.float64(0)
    is_na = np.isnan(difference) or len(differences) < 2
    return found | {"statistic": pd.Series({"D": statistic if is_na else as_nan(statistic)})}


def _named(name: str, value: Any) -> pd.Series:
    return pd.Series([as_nan(value)], [name])


def _p_value(found: dict[str, Any], alternative: str) -> float:
    from scipy.special import ndtr, stdtr

    value = found["statistic"].iloc[0]
    below = {"two.sided": -abs(value), "greater": -value, "less": value}[alternative]
    degrees = found.get("parameter", {}).get("df")
    tail = ndtr(below) if degrees is None else stdtr(degrees, below)
    return float(2 * tail if alternative == "two.sided" else tail)
