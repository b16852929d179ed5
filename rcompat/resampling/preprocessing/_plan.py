"""Which of `preProcess`'s methods applies to which columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...base._errors import ArgumentError, warn

#: For each method, its columns. The order of both shows in R's results.
Plan = dict[str, list[str]]

#: In the order in which caret meets them.
METHODS = (
    *("BoxCox", "YeoJohnson", "expoTrans", "invHyperbolicSine", "center", "scale", "range"),
    *("knnImpute", "bagImpute", "medianImpute", "pca", "ica", "spatialSign", "ignore", "keep"),
    *("remove", "zv", "nzv", "conditionalX", "corr"),
)
NOT_BUILT = ("expoTrans", "bagImpute", "ica", "conditionalX")
_GROUP_METHODS = {"pca": "PCA", "spatialSign": "Spatial sign"}


def plan_for(method: Any, columns: Sequence[str], numeric: Sequence[str]) -> Plan:
    """The user's methods, with those that they imply, on the numeric columns."""
    plan, is_numeric = _as_asked(method, columns), set(numeric)
    others = [name for step in METHODS for name in plan.get(step, ()) if name not in is_numeric]
    plan = {step: [name for name in names if name in is_numeric] for step, names in plan.items()}
    if others:
        plan["ignore"] = [*plan.get("ignore", ()), *others]
    for step, title in _GROUP_METHODS.items():
        if len(plan.get(step, ())) == 1:
            warn(
                f"{title} is a group transformation and only a single predictor is listed. "
                "This method is eliminated."
            )
            del plan[step]
    _check_conflicts(plan)
    scalings = ("range",) if "range" in plan else ("center", "scale")
    for step in (step for step in _GROUP_METHODS if step in plan):
        plan |= {scaling: [*plan.get(scaling, ()), *plan[step]] for scaling in scalings}
    if "knnImpute" in plan:
        plan |= {scaling: list(numeric) for scaling in scalings}
    if idle := [step for step, names in plan.items() if not names]:
        warn(f"The following pre-processing methods were eliminated: {_quoted(idle)}")
    plan = {step: names for step, names in plan.items() if names}
    plan["ignore"] = [*(it for it in columns if it not in is_numeric), *plan.get("ignore", ())]
    return {step: list(dict.fromkeys(names)) for step, names in plan.items()}


def _as_asked(method: Any, columns: Sequence[str]) -> Plan:
    if isinstance(method, Mapping):
        plan = {step: _texts(names) for step, names in method.items()}
    else:
        plan = {step: list(columns) for step in _texts(method)}
    if not plan:
        raise ArgumentError("'method' must name at least one method")
    if unknown := [step for step in plan if step not in METHODS]:
        built = [step for step in METHODS if step not in NOT_BUILT]
        raise ArgumentError(
            f"These pre-processing methods are unknown: {_quoted(unknown)}; "
            f"there are {_quoted(built)}"
        )
    named = dict.fromkeys(name for names in plan.values() for name in names)
    if lacking := [it for it in (*NOT_BUILT, "_PC_", "_IC_") if it in plan or it in named]:
        if lacking[0] not in columns:
            raise NotImplementedError(f"preProcess is not built for {_quoted(lacking)}")
    known = set(columns)
    if absent := [name for name in named if name not in known]:
        raise ArgumentError(f"These fields are not in the data: {_quoted(absent)}")
    return plan


def _texts(given: Any) -> list[str]:
    return [str(it) for it in (given if np.iterable(given) and type(given) is not str else [given])]


def _check_conflicts(plan: Plan) -> None:
    if twice := sorted(set(plan.get("knnImpute", ())) & set(plan.get("medianImpute", ()))):
        raise ArgumentError(f"Please pick a single imputation method for: {_quoted(twice)}")
    if "range" in plan and plan.keys() & {"center", "scale", "BoxCox"}:
        raise ArgumentError(
            "Centering, scaling and/or Box-Cox transformations are inconsistent with scaling to "
            "a range"
        )


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
