"""R's own functions."""

import re
from typing import Any

import numpy as np

from .._compare._finding import DEFAULT
from .._compare._probes import PRINT, Counterpart, Probe, printed, value_probe, when
from .._compare._tolerances import NUMERICAL
from .._r._conversion import r_matrix, to_r
from .linear import scope_code

# What R attaches to a prediction, rcompat holds beside it.
_WITH_ATTACHMENTS = """attached <- c("probabilities", "decision.values", "nodes")
attached <- attributes(fit)[intersect(attached, names(attributes(fit)))]
if (is.list(fit)) {
  names(fit)[names(fit) == "aggregate"] <- "predicted"
  fit
} else if (length(attached)) {
  c(list(predicted = fit), attached)
} else {
  fit
}"""
# rpart's summary prints, and returns the tree. Before 4.3, a glm's began with its residuals.
_SUMMARY_TEXT = r"""text <- capture.output(if (inherits(fit, "rpart")) {
  do.call(summary, c(list(fit), .arguments[intersect(names(.arguments), c("cp", "digits"))]))
} else {
  print(fit)
})
text <- paste0(text, "\n", collapse = "")
cat(sub("(?s)Deviance Residuals: \n.*?\n\n", "", text, perl = TRUE))"""


def _has_text(summary: Any, _: Any) -> bool:
    return type(summary).__module__ == "rcompat"


def _summary_text(summary: Any, _: Any) -> Any:
    """rpart's does not offer its call for blanking out."""
    if type(summary).__name__ != "RpartSummary":
        return summary
    return re.sub(r"(?s)\ACall:\n.*?\n(?=  n=)", "Call:\nCALL\n", str(summary))


_SUMMARY = [
    *when(
        lambda summary, _: not _has_text(summary, _),
        *value_probe(NUMERICAL),
        guard="!is.list(fit) || is.data.frame(fit)",
    ),
    *when(
        lambda summary, _: type(summary).__name__ not in ("RpartSummary", "BaggingSummary"),
        *(probe for probe in DEFAULT.probes if probe.by_field),
        guard='!inherits(fit, "rpart")',
    ),
    *when(_has_text, printed(PRINT.name, _SUMMARY_TEXT, _summary_text)),
]
_DRAWS = """runif rnorm rlnorm rexp rweibull rgamma rchisq rt rbeta rbinom rpois rnbinom rmultinom
sample sample_int"""


def _as_integers(seed: Any) -> Any:
    return to_r(np.asarray(seed, np.int32))


NEEDS_MATHS = True
COUNTERPARTS = {
    "drop1": Counterpart(value_probe(NUMERICAL), {"scope": scope_code}),
    "predict": Counterpart([Probe("predictions", _WITH_ATTACHMENTS, lambda x, _: x, NUMERICAL)]),
    "summary": Counterpart(_SUMMARY),
    **dict.fromkeys(_DRAWS.split(), Counterpart(value_probe())),
    "nextRNGStream": Counterpart(value_probe(), {"seed": _as_integers}),
    "nextRNGSubStream": Counterpart(value_probe(), {"seed": _as_integers}),
    "scale": Counterpart(value_probe(), {"x": r_matrix}),
    "max_col": Counterpart(value_probe(), {"m": r_matrix}),
}
