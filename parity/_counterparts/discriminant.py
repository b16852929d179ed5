"""MASS's lda.

A discriminant's sign is LAPACK's choice, and can differ between R's own builds. So both sides turn
each one toward the same arbitrary direction before they are compared.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rcompat.base.text import zapsmall

from .._compare._probes import Counterpart, Probe, fields, printed
from .._compare._tolerances import NUMERICAL

_SIGNS = "signs <- sign(colSums(fit$scaling / sqrt(pi + seq_len(nrow(fit$scaling)))))\n"
_TURNED = f"{_SIGNS}fit$scaling <- sweep(fit$scaling, 2, signs, '*')\n"


def _turned(fit: Any) -> Any:
    direction = 1 / np.sqrt(np.pi + np.arange(1, len(fit._scaling) + 1))
    return replace(fit, _scaling=fit._scaling * np.sign(direction @ fit._scaling))


def _without_noise(fit: Any) -> Any:
    """Print shows seven digits of every cell, also of one that is zero but for rounding."""
    return replace(fit, _means=zapsmall(fit._means, 7), _scaling=zapsmall(fit._scaling, 5))


def _prediction(method: str) -> Probe:
    return Probe(
        f"predict, {method}",
        f'{_TURNED}predict(fit, newdata, method = "{method}")',
        lambda fit, newdata: _turned(fit).predict(newdata, method=method),
        NUMERICAL,
    )


def _lda_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    if arguments.get("CV"):
        yield Probe("class", "fit$class", lambda fit, _: fit.class_)
        yield from fields("posterior", NUMERICAL)
        return
    yield from fields("N lev counts prior")
    yield from fields("means svd", NUMERICAL)
    yield Probe("scaling", f"{_TURNED}fit$scaling", lambda fit, _: _turned(fit).scaling, NUMERICAL)
    yield from map(_prediction, ("plug-in", "predictive", "debiased"))
    yield printed(
        "print",
        f"{_TURNED}fit$means <- zapsmall(fit$means, 7)\n"
        "fit$scaling <- zapsmall(fit$scaling, 5)\n"
        "fit$call <- NULL\nprint(fit)",
        lambda fit, _: replace(_without_noise(_turned(fit)), call=None),
    )


COUNTERPARTS = {
    "lda": Counterpart(_lda_probes, formals=("MASS:::lda.default", "MASS:::lda.formula")),
}
