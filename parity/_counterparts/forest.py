"""randomForest and its helpers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import rcompat

from .._compare._probes import PRINT, Counterpart, Probe, fields, value_probe
from .._compare._request import formula_code
from .._compare._tolerances import BITS, NUMERICAL
from .._r._nodes import Node, code, to_r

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


def _forest_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from fields("type ntree mtry classes oob.times inbag votes err.rate confusion")
    yield from fields("y predicted mse rsq coefs", BITS)
    yield from fields("importance importanceSD", BITS)
    yield from map(_with_rows_as_columns, ("localImportance", "proximity"))
    yield Probe("importance()", "importance(fit)", lambda fit, _: rcompat.importance(fit), BITS)
    if fit.test is not None:
        yield from fields("test$votes test$err.rate test$confusion")
        yield from fields("test$predicted test$mse test$rsq", BITS)
        yield _with_rows_as_columns("test$proximity")
    if fit.forest is not None:
        yield from fields("forest$ndbigtree forest$nrnodes forest$ncat forest$nodestatus")
        yield from fields("forest$bestvar forest$treemap forest$leftDaughter forest$rightDaughter")
        yield from fields("forest$xbestsplit forest$nodepred forest$pid forest$cutoff", BITS)
    if fit.forest is not None and fit.type != "unsupervised":
        newdata = _BY_LABEL.format("data" if "formula" in arguments else "x")
        for kind in ("response",) if fit.type == "regression" else ("response", "prob", "vote"):
            yield _prediction(newdata, kind)
    yield PRINT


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


def _from_the_data(value: Any) -> Node:
    """R's formula method looks for ``weights`` outside the data only."""
    if isinstance(value, str):
        return code(f"with(data, {formula_code(value)['text']})")
    return to_r(value)


def _tuning_probes(result: Any, arguments: Mapping[str, Any]) -> list[Probe]:
    if arguments.get("doBest"):
        return list(_forest_probes(result, arguments))
    return value_probe(BITS)(result, arguments)


def _imputed_probes(result: Any, arguments: Mapping[str, Any]) -> list[Probe]:
    """R names the response after the expression that it was given as."""
    if hasattr(result, "columns"):
        return [
            Probe("response", "fit[[1]]", lambda fit, _: fit.iloc[:, 0]),
            Probe("predictors", "fit[-1]", lambda fit, _: fit.iloc[:, 1:], NUMERICAL),
        ]
    return value_probe(NUMERICAL)(result, arguments)


def _method(*names: str, **exceptions: str) -> Counterpart:
    formals = tuple(f"randomForest:::{name}" for name in names)
    return Counterpart(value_probe(BITS), formals=formals, exceptions=exceptions)


_AXES = "The Matplotlib axes to draw on."
_FORMULA = "R's formula method calls it x."

COUNTERPARTS = {
    "randomForest": Counterpart(
        _forest_probes,
        {"weights": _from_the_data},
        formals=("randomForest:::randomForest.default", "randomForest:::randomForest.formula"),
    ),
    "rfImpute": Counterpart(
        _imputed_probes,
        formals=("randomForest:::rfImpute.default", "randomForest:::rfImpute.formula"),
        exceptions={"formula": _FORMULA},
    ),
    "tuneRF": Counterpart(_tuning_probes, renamed={"ax": None}, exceptions={"ax": _AXES}),
    "rfcv": Counterpart(value_probe(BITS)),
    "na_roughfix": Counterpart(value_probe(BITS)),
    "classCenter": Counterpart(value_probe(BITS)),
    "outlier": _method("outlier.default"),
    "margin": _method("margin.default"),
    "importance": _method("importance.randomForest"),
    "grow": _method("grow.randomForest"),
    "partialPlot": _method("partialPlot.randomForest", ax=_AXES),
    "varImpPlot": _method("varImpPlot", ax=_AXES),
    "MDSplot": _method("MDSplot", ax=_AXES, plot="False gives what R returns invisibly."),
}
