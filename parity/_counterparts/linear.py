"""Functions that apply to a model of any family."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rcompat import Glm, Lm, coef
from rcompat.robject import RObject

from .._compare._probes import PRINT, Counterpart, Probe, printed, value_probe, when
from .._compare._request import formula_code
from .._compare._tolerances import NUMERICAL, Tolerance
from .._r._conversion import r_call, to_r
from . import glm, lm


def scope_code(scope: Any) -> RObject:
    """A formula, a list of them, or the labels of terms. A model stands for its formula."""
    if isinstance(scope, Mapping):
        return r_call("list", **{name: scope_code(x) for name, x in scope.items() if x is not None})
    text = getattr(scope, "terms", scope)
    is_formula = not isinstance(text, list | tuple) and "~" in str(text)
    return formula_code(str(text)) if is_formula else to_r(scope)


def _tolerance(fit: Any) -> Tolerance:
    if isinstance(fit, Lm):
        return lm.tolerance_for(fit)
    return glm.tolerance_for(fit) if isinstance(fit, Glm) else NUMERICAL


def _prints_alike(fit: Any, _: Any) -> bool:
    if isinstance(fit, Lm):
        return not lm.prints_rounding_error(fit)
    return not (isinstance(fit, Glm) and glm.prints_rounding_error(fit))


def _path_prints_alike(fit: Any, _: Any) -> bool:
    """A term without degrees of freedom changes the deviance by rounding error."""
    return _tolerance(fit) is NUMERICAL and not (fit.anova["Df"] == 0).any()


def _path_figures(fit: Any, _: Any) -> Any:
    return fit.anova.iloc[:, 2:].drop(columns="Resid. Df").to_numpy(np.float64).T.ravel()


_SELECTED = [
    Probe("path", "as.character(fit$anova$Step)", lambda fit, _: list(fit.anova["Step"])),
    Probe(
        "formula", 'gsub(" +", " ", deparse1(formula(terms(fit))))', lambda fit, _: str(fit.terms)
    ),
    Probe("path, columns", "names(fit$anova)", lambda fit, _: list(fit.anova.columns)),
    Probe("path, Df", "fit$anova$Df", lambda fit, _: fit.anova["Df"].to_numpy()),
    Probe("path, Resid. Df", "fit$anova[[4]]", lambda fit, _: fit.anova["Resid. Df"].to_numpy()),
    Probe("path, figures", "unname(unlist(fit$anova[c(3, 5, 6)]))", _path_figures, _tolerance),
    Probe("coefficients", "coef(fit)", lambda fit, _: coef(fit), _tolerance),
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), _tolerance),
    *when(_path_prints_alike, printed("print path", "print(fit$anova)", lambda f, _: f.anova)),
    *when(_prints_alike, PRINT),
]
_SELECTION = Counterpart(
    _SELECTED,
    {"scope": scope_code},
    exceptions={"test": "R passes it through `...` to the tables of single terms."},
    training_rows=lambda arguments: arguments["object"].call.arguments.get("data"),
)

COUNTERPARTS = {
    "add1": Counterpart(value_probe(NUMERICAL), {"scope": scope_code}),
    "step": _SELECTION,
    "stepAIC": _SELECTION,
    "update": Counterpart(
        value_probe(),
        {"object": formula_code, "formula_": formula_code},
        renamed={"formula_": "formula."},
        formals=("stats::update.default",),
        exceptions={"evaluate": "A call is not an object that Python could evaluate later."},
    ),
}
