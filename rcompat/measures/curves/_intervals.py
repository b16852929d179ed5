"""pROC's ``ci.auc``."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import check_keywords, r_function
from ...base._errors import ArgumentError, DataError, warn
from ...base._types import Floats
from ...formula._numeric_functions import quantile
from ._area import AREA_KEYWORDS, Area
from ._results import CiAuc, Roc
from ._subjects import SUBJECT_KEYWORDS, one_curve, picked
from ._variation import covariance, placements, replicates

#: The arguments of `ci_auc` that `roc` passes on to it.
INTERVAL_KEYWORDS = ("conf_level", "boot_n", "boot_stratified", "progress", "parallel")


@r_function("pROC::ci.auc")
def ci_auc(
    response: Roc | ArrayLike | str | None = None,
    predictor: ArrayLike | float | None = None,
    *,
    conf_level: float = 0.95,
    method: str | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    reuse_auc: bool = True,
    progress: str | None = None,
    parallel: bool = False,
    formula: str | None = None,
    data: Any = None,
    roc: Roc | None = None,
    **further: Any,
) -> CiAuc:
    """pROC's ``ci.auc``: a confidence interval for the area under a ROC curve.

    Parameters
    ----------
    response, predictor
        A curve or its area, and perhaps ``conf_level``; or what `roc` takes.
    conf_level
        The level of the interval.
    method
        "delong" or "bootstrap"; by default the first, unless the area is partial.
    boot_n, boot_stratified
        The number of bootstrap samples, and whether each keeps the sizes of the classes.
    reuse_auc
        Whether the area is the curve's own. If not, ``partial_auc`` and the like say which.
    progress, parallel
        Have no effect, as in R.
    formula, data, roc
        The first arguments, by name.
    **further
        The arguments of `roc` and `auc`.

    Returns
    -------
    CiAuc
        The lower limit, the middle and the upper limit.
    """
    known = (*SUBJECT_KEYWORDS, *AREA_KEYWORDS, *INTERVAL_KEYWORDS, "method", "reuse_auc")
    check_keywords("ci_auc", further, frozenset(known))
    if isinstance(response, Roc | float) and isinstance(predictor, float):
        conf_level, predictor = predictor, None
    curve = one_curve(response if roc is None else roc, predictor, formula, data, further)
    curve = with_area(curve, reuse_auc, picked(further, AREA_KEYWORDS))
    return interval_of(curve, conf_level, method, boot_n, boot_stratified, progress, parallel)


def with_area(curve: Roc, reuse: bool, specification: dict[str, Any]) -> Roc:
    if curve._area is None or not flag(reuse, "reuse_auc"):
        return curve._measured(**specification)
    if specification:
        name = next(iter(specification))
        warn(f"'{name}' has no effect on a curve's own area, as in R; add reuse_auc=False")
    return curve


def warn_of_progress(progress: Any) -> None:
    if progress is not None:
        warn("Progress bars are deprecated in pROC 1.19. Ignoring 'progress' argument")


def interval_of(
    curve: Roc,
    conf_level: float = 0.95,
    method: str | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    progress: Any = None,
    parallel: bool = False,
) -> CiAuc:
    """For a curve that has an area."""
    area = curve._area
    assert area is not None
    level = number(conf_level, "conf_level", minimum=0, maximum=1)
    count = whole_number(boot_n, "boot_n", minimum=1)
    stratified = flag(boot_stratified, "boot_stratified")
    if method is None:
        method = "delong" if area.limits is None else "bootstrap"
    method = match_option(method, ("delong", "bootstrap"), "method")
    if method == "delong" and area.limits is not None:
        raise ArgumentError('DeLong method is not supported for partial AUC. Use "bootstrap".')
    if curve._is_perfect():
        warn("ci.auc() of a ROC curve with AUC == 1 is always 1-1 and can be misleading.")
    warn_of_progress(progress)
    shares = np.array([(1 - level) / 2, 0.5, 1 - (1 - level) / 2])
    if method == "delong":
        values = _by_delong(curve, shares)
    else:
        values = _by_bootstrap(curve, area.as_fraction(), shares, count, stratified)
    return CiAuc(values * area.full, level, method, count, stratified, replace(curve, ci=None))


def _by_delong(curve: Roc, shares: Floats) -> Floats:
    from scipy.special import ndtri

    placed = placements(curve)
    error = np.sqrt(covariance(placed, placed))
    normal = ndtri(shares)
    return np.clip(placed.area + np.where(np.isinf(normal), 1, error) * normal, 0, 1)


def _by_bootstrap(curve: Roc, area: Area, shares: Floats, count: int, stratified: bool) -> Floats:
    # R's sample would read such a value as a range, and resample the numbers up to it.
    if stratified and any(len(it) == 1 and it[0] >= 1 for it in (curve.controls, curve.cases)):
        raise DataError("a class has a single row, which is too few for the bootstrap")
    areas = area.corrected(replicates([curve], [area.reading], count, stratified, False)[0])
    if np.isnan(areas).any():
        warn("NA value(s) produced during bootstrap were ignored.")
    return quantile(areas[~np.isnan(areas)], shares)
