"""What `auc`, `ci_auc` and `roc_test` share: a curve, or the arguments that make one."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...base._arguments import formula_method
from ...base._errors import ArgumentError, FormulaError
from ._building import (
    CURVE_KEYWORDS,
    FORMULA_KEYWORDS,
    as_vector,
    curve_of_groups,
    curve_of_vectors,
    curves_of_formula,
)
from ._results import Auc, Roc

SUBJECT_KEYWORDS = (*CURVE_KEYWORDS, *FORMULA_KEYWORDS, "controls", "cases")


def picked(keywords: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: keywords[name] for name in names if name in keywords}


def existing_curve(value: Any) -> Roc | None:
    """An area stands for its curve."""
    return value.roc if isinstance(value, Auc) else value if isinstance(value, Roc) else None


def refuse_curve_settings(keywords: Mapping[str, Any]) -> None:
    if given := sorted(picked(keywords, SUBJECT_KEYWORDS).keys() - {"quiet"}):
        raise ArgumentError(f"'{given[0]}' cannot change a finished curve; give it to roc()")


def new_curves(
    response: Any, predictor: Any, formula: str | None, data: Any, keywords: Mapping[str, Any]
) -> dict[str, Roc]:
    """Curves without areas, by predictor. Only a formula gives more than one."""
    settings = picked(keywords, CURVE_KEYWORDS)
    groups = [keywords.get("controls"), keywords.get("cases")]
    if any(group is not None for group in groups):
        others = (response, predictor, formula, data)
        if any(group is None for group in groups) or any(it is not None for it in others):
            raise ArgumentError("give either 'response' and 'predictor', or 'controls' and 'cases'")
        return {"": curve_of_groups(*groups, **settings)}
    if response is None and formula is None:
        raise ArgumentError("give a formula, 'response' and 'predictor', or 'controls' and 'cases'")
    rows = {name: it for name, it in picked(keywords, FORMULA_KEYWORDS).items() if it is not None}
    if by_formula := formula_method(response, predictor, formula, data):
        return curves_of_formula(by_formula[0], by_formula[1], **rows, **settings)
    if predictor is None:
        raise ArgumentError("'predictor' is needed beside the response")
    if rows:
        raise ArgumentError(f"'{next(iter(rows))}' needs a formula")
    vectors = as_vector(response, "response"), as_vector(predictor, "predictor")
    return {"": curve_of_vectors(*vectors, **settings)}


def one_curve(
    response: Any, predictor: Any, formula: str | None, data: Any, keywords: Mapping[str, Any]
) -> Roc:
    if (curve := existing_curve(response)) is not None:
        if predictor is not None:
            raise ArgumentError("after a curve, give the other arguments by name")
        refuse_curve_settings(keywords)
        return curve
    first, *others = new_curves(response, predictor, formula, data, keywords).values()
    if others:
        raise FormulaError("the formula must have only one predictor")
    return first
