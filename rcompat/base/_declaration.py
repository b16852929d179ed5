"""R's generic functions, which are steps of an analysis, and its small helpers."""

from ..declarations import Family


def _in(package: str, names: str) -> tuple[str, ...]:
    return tuple(f"{package}::{name}" for name in names.split())


_GENERICS = (
    *_in("base", "summary plot"),
    *_in("stats", "predict coef fitted residuals vcov confint confint.default anova drop1"),
    *_in("stats", "AIC BIC logLik deviance nobs"),
    *_in("rpart", "prune"),
    *_in("broom", "tidy glance"),
)
_HELPERS = (*_in("base", "set.seed RNGkind factor mean colSums colMeans"), *_in("stats", "var sd"))

FAMILY = Family(
    "base",
    __package__,
    steps=tuple(generic.partition("::")[2].replace(".", "_") for generic in _GENERICS),
    unmarked=(*_GENERICS, *_HELPERS),
)
