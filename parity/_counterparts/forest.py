"""randomForest and its helpers."""

from dataclasses import replace
from typing import Any

import pandas as pd

import rcompat
from rcompat.robject import RObject

from .._compare._probes import PRINT, Counterpart, Probe, fields, value_probe, when
from .._compare._request import formula_code, per_row
from .._compare._reshaping import reshaped, without_row_labels
from .._compare._tolerances import BITS, NUMERICAL
from .._r._conversion import code

# R's predict refuses or miscodes a factor whose levels are not exactly those of training.
_BY_LABEL = """local({{
  known <- lapply(Filter(is.factor, as.list(if (is.data.frame({0})) {0})), function(x) x[0])
  for (name in intersect(names(known), names(newdata))) {{
    if (all(newdata[[name]] %in% c(levels(known[[name]]), NA))) {{
      like <- known[[name]]
      newdata[[name]] <- factor(newdata[[name]], levels(like), ordered = is.ordered(like))
    }}
  }}
  newdata
}})"""


def _with_rows_as_columns(name: str) -> Probe:
    """Such columns carry the input's index in Python, and its row names in R."""
    (probe,) = fields(name, BITS)
    return replace(probe, r=f"unname({probe.r})")


def _prediction(newdata: str, kind: str) -> Probe:
    return Probe(
        f"predict {kind}",
        f'predict(fit, {newdata}, type = "{kind}", norm.votes = FALSE)',
        lambda fit, newdata: fit.predict(newdata, type=kind, norm_votes=False),
        BITS,
    )


def _from_the_data(value: Any) -> RObject:
    """R's formula method looks for ``weights`` outside the data only."""
    if isinstance(value, str):
        return code(f"with(data, {formula_code(value).value})")
    return per_row(value)


def _predictions(training: str) -> list[Probe]:
    """``training`` names the argument that holds the predictors."""
    newdata = _BY_LABEL.format(training)
    return when(
        lambda fit, arguments: (
            fit.type != "unsupervised" and ("formula" in arguments) == (training == "data")
        ),
        _prediction(newdata, "response"),
        *when(
            lambda fit, _: fit.type != "regression",
            _prediction(newdata, "prob"),
            _prediction(newdata, "vote"),
            guard='fit$type != "regression"',
        ),
        guard="!is.null(fit$terms)" if training == "data" else "is.null(fit$terms)",
    )


_FOREST = [
    *fields("type ntree mtry classes oob.times inbag votes err.rate confusion"),
    *fields("y predicted mse rsq coefs", BITS),
    *fields("importance importanceSD", BITS),
    *map(_with_rows_as_columns, ("localImportance", "proximity")),
    Probe("importance()", "importance(fit)", lambda fit, _: rcompat.importance(fit), BITS),
    *when(
        lambda fit, _: fit.test is not None,
        *fields("test$votes test$err.rate test$confusion"),
        *fields("test$predicted test$mse test$rsq", BITS),
        _with_rows_as_columns("test$proximity"),
    ),
    *when(
        lambda fit, _: fit.forest is not None,
        *fields("forest$ndbigtree forest$nrnodes forest$ncat forest$nodestatus"),
        *fields("forest$bestvar forest$treemap forest$leftDaughter forest$rightDaughter"),
        *fields("forest$xbestsplit forest$nodepred forest$pid forest$cutoff", BITS),
        *_predictions("data"),
        *_predictions("x"),
    ),
    PRINT,
]
# R leaves the trees' sizes as a matrix if the forests had equally many.
_COMBINED = [
    replace(probe, r=f"c({probe.r})") if probe.name == "forest$ndbigtree" else probe
    for probe in _FOREST
]
_TUNED = [
    *when(lambda _, arguments: arguments.get("doBest"), *_FOREST, guard="is.list(fit)"),
    *when(
        lambda _, arguments: not arguments.get("doBest"), *value_probe(BITS), guard="!is.list(fit)"
    ),
]
# R names the response after the expression that it was given as.
_IMPUTED = [
    *when(
        lambda result, _: hasattr(result, "columns"),
        Probe("response", "fit[[1]]", lambda fit, _: fit.iloc[:, 0]),
        Probe("predictors", "fit[-1]", lambda fit, _: fit.iloc[:, 1:], NUMERICAL),
    ),
    *when(lambda result, _: not hasattr(result, "columns"), *value_probe(NUMERICAL)),
]


def _later(probe: Probe, fit: Any, function: str, _: Any) -> Probe:
    """R loses the name of a row whose class it cannot predict."""

    def as_in_r(classes: Any) -> Any:
        has_gaps = isinstance(classes, pd.Series) and classes.hasnans
        return without_row_labels(classes) if has_gaps else classes

    return reshaped(probe, as_in_r) if function == "predict" else probe


def _method(*names: str, **exceptions: str) -> Counterpart:
    formals = tuple(f"randomForest:::{name}" for name in names)
    return Counterpart(value_probe(BITS), formals=formals, exceptions=exceptions)


_AXES = "The Matplotlib axes to draw on."
_FORMULA = "R's formula method calls it x."

COUNTERPARTS = {
    "randomForest": Counterpart(
        _FOREST,
        {"weights": _from_the_data},
        formals=("randomForest:::randomForest.default", "randomForest:::randomForest.formula"),
        later=_later,
    ),
    "rfImpute": Counterpart(
        _IMPUTED,
        formals=("randomForest:::rfImpute.default", "randomForest:::rfImpute.formula"),
        exceptions={"formula": _FORMULA},
    ),
    "tuneRF": Counterpart(_TUNED, renamed={"ax": None}, exceptions={"ax": _AXES}),
    "rfcv": Counterpart(value_probe(BITS)),
    "na_roughfix": Counterpart(value_probe(BITS)),
    "classCenter": Counterpart(value_probe(BITS)),
    "outlier": _method("outlier.default"),
    "margin": _method("margin.default"),
    "importance": _method("importance.randomForest"),
    "grow": Counterpart(_COMBINED, formals=("randomForest:::grow.randomForest",)),
    "combine": Counterpart(_COMBINED),
    "partialPlot": _method("partialPlot.randomForest", ax=_AXES),
    "varImpPlot": _method("varImpPlot", ax=_AXES),
    "MDSplot": _method("MDSplot", ax=_AXES, plot="False gives what R returns invisibly."),
}
