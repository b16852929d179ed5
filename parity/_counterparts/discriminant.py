"""MASS's lda and qda.

The sign of a column of ``scaling`` is the linear algebra's choice, and can differ between R's own
builds. So both sides turn each column the same way before they are compared.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from rcompat.base.text import zapsmall

from .._compare._probes import Counterpart, Probe, fields, printed, when
from .._compare._tolerances import NUMERICAL

_METHODS = ("plug-in", "predictive", "debiased")
_SIGNS = "signs <- sign(colSums(fit$scaling / sqrt(pi + seq_len(nrow(fit$scaling)))))\n"
_TURNED = f"{_SIGNS}fit$scaling <- sweep(fit$scaling, 2, signs, '*')\n"
_TRIANGLES = "unname(c(apply(fit$scaling, 3, function(s) t(t(s) * sign(diag(as.matrix(s)))))))"


def _signs(fit: Any) -> Any:
    """Toward one arbitrary direction."""
    return np.sign(1 / np.sqrt(np.pi + np.arange(1, len(fit.scaling) + 1)) @ fit.scaling.to_numpy())


def _triangles(fit: Any, _: Any) -> Any:
    """With a positive diagonal."""
    return (fit.scaling * np.sign(np.diagonal(fit.scaling)).T).ravel("F")


def _to_print(fit: Any, **tables: tuple[Any, int]) -> Any:
    """Print shows seven digits of every cell, also of one that is zero but for rounding."""
    shown = replace(fit, call=None)
    for name, (table, digits) in tables.items():
        getattr(shown, name).iloc[:] = zapsmall(table.to_numpy(), digits)
    return shown


def _lda_prediction(method: str) -> Probe:
    def predict(fit: Any, newdata: Any) -> dict[str, Any]:
        it = fit.predict(newdata, method=method)
        return {"class": it.class_, "posterior": it.posterior, "x": it.x * _signs(fit)}

    code = f'{_TURNED}predict(fit, newdata, method = "{method}")'
    return Probe(f"predict, {method}", code, predict, NUMERICAL)


def _qda_prediction(method: str) -> Probe:
    return Probe(
        f"predict, {method}",
        f'predict(fit, newdata, method = "{method}")',
        lambda fit, newdata: fit.predict(newdata, method=method),
        NUMERICAL,
    )


_LEAVE_ONE_OUT = [
    Probe("class", "fit$class", lambda fit, _: fit.class_),
    *fields("posterior", NUMERICAL),
]
_LDA = [
    *fields("N lev counts prior"),
    *fields("means svd", NUMERICAL),
    Probe("scaling", f"{_TURNED}fit$scaling", lambda fit, _: fit.scaling * _signs(fit), NUMERICAL),
    *map(_lda_prediction, _METHODS),
    printed(
        "print",
        f"{_TURNED}fit$means <- zapsmall(fit$means, 7)\n"
        "fit$scaling <- zapsmall(fit$scaling, 5)\n"
        "fit$call <- NULL\nprint(fit)",
        lambda fit, _: _to_print(fit, means=(fit.means, 7), scaling=(fit.scaling * _signs(fit), 5)),
    ),
]
_QDA = [
    *fields("N lev counts prior"),
    *fields("means", NUMERICAL),
    *fields("ldet", NUMERICAL, floor=1.0),
    Probe("scaling", _TRIANGLES, _triangles, NUMERICAL),
    *map(_qda_prediction, _METHODS),
    printed(
        "print",
        "fit$means <- zapsmall(fit$means, 7)\nfit$call <- NULL\nprint(fit)",
        lambda fit, _: _to_print(fit, means=(fit.means, 7)),
    ),
]


def _counterpart(name: str, of_model: list[Probe], **more: Any) -> Counterpart:
    return Counterpart(
        [
            *when(lambda _, arguments: arguments.get("CV"), *_LEAVE_ONE_OUT),
            *when(lambda _, arguments: not arguments.get("CV"), *of_model),
        ],
        formals=(f"MASS:::{name}.default", f"MASS:::{name}.formula"),
        **more,
    )


COUNTERPARTS = {
    "lda": _counterpart("lda", _LDA),
    "qda": _counterpart(
        "qda", _QDA, exceptions={"tol": "R takes it through `...`, and ignores it."}
    ),
}
