"""R's prcomp.

The linear algebra chooses each component's sign, and the directions of components whose standard
deviations are all but equal, or zero. So both sides turn each column the same way, and blank those
that the data do not determine.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from rcompat.base.text import zapsmall

from .._compare._probes import Counterpart, Probe, fields, printed, when
from .._compare._tolerances import NUMERICAL

#: A gap of this share of the first standard deviation fixes a direction to about 1e-11.
_LEAST_GAP = 1e-5
_SIGNS = f"""sizes <- c(fit$sdev, if (length(fit$sdev) < nrow(fit$rotation)) 0)
is_apart <- -diff(c(Inf, sizes, -Inf)) > {_LEAST_GAP} * sizes[1]
kept <- seq_len(ncol(fit$rotation))
toward <- 1 / sqrt(pi + seq_len(nrow(fit$rotation)))
signs <- sign(colSums(fit$rotation * toward)) * (is_apart[kept] & is_apart[kept + 1])
turned <- function(columns) if (!is.null(columns)) sweep(columns, 2, signs, "*")
"""
_TO_PRINT = f"""{_SIGNS}fit$sdev <- zapsmall(fit$sdev, 10)
fit$rotation <- zapsmall(turned(fit$rotation), 5)
"""


def _turned(fit: Any, columns: Any) -> Any:
    variables, kept = fit.rotation.shape
    sizes = [*fit.sdev, *[0.0] * (len(fit.sdev) < variables)]
    is_apart = -np.diff([np.inf, *sizes, -np.inf]) > _LEAST_GAP * sizes[0]
    toward = 1 / np.sqrt(np.pi + np.arange(1, variables + 1))
    signs = np.sign(toward @ fit.rotation.to_numpy()) * (is_apart[:kept] & is_apart[1 : kept + 1])
    return None if columns is None else columns * signs


def _to_print(fit: Any, _: Any = None) -> Any:
    """Print shows seven digits of every cell, also of one that is zero but for rounding."""
    shown = replace(fit, sdev=zapsmall(fit.sdev, 10))
    shown.rotation.iloc[:] = zapsmall(_turned(fit, fit.rotation).to_numpy(), 5)
    return shown


def _up_to_sign(name: str, r: str, python: Any) -> Probe:
    def turned(fit: Any, newdata: Any) -> Any:
        return _turned(fit, python(fit, newdata))

    return Probe(name, f"{_SIGNS}turned({r})", turned, NUMERICAL)


def _used(fit: Any) -> tuple[str, ...]:
    return tuple(name for name in ("center", "scale") if getattr(fit, name) is not False)


def _with_constants(*used: str) -> list[Probe]:
    """R also keeps constants that it did not use, if an earlier ``scale`` left them on the matrix.

    Those are set aside. ``sdev`` shows whether R used them.
    """
    unused = "".join(f"fit${name} <- FALSE; " for name in ("center", "scale") if name not in used)
    prediction = f"{{ {unused}predict(fit, newdata) }}"
    return when(
        lambda fit, _: _used(fit) == used,
        *fields(" ".join(used), NUMERICAL),
        _up_to_sign("predict", prediction, lambda fit, new: fit.predict(new)),
    )


_PROBES = [
    *fields("sdev", NUMERICAL),
    _up_to_sign("rotation", "fit$rotation", lambda fit, _: fit.rotation),
    _up_to_sign("x", 'fit[["x"]]', lambda fit, _: fit.x),
    *_with_constants(),
    *_with_constants("center"),
    *_with_constants("scale"),
    *_with_constants("center", "scale"),
    Probe(
        "importance", "summary(fit)$importance", lambda fit, _: fit.summary().importance, NUMERICAL
    ),
    printed("print", f"{_TO_PRINT}print(fit)", _to_print),
    printed("summary", f"{_TO_PRINT}print(summary(fit))", lambda fit, _: _to_print(fit).summary()),
]

COUNTERPARTS = {
    "prcomp": Counterpart(_PROBES, formals=("stats:::prcomp.default", "stats:::prcomp.formula")),
    "Prcomp": Counterpart(_PROBES),
    "screeplot": Counterpart([], formals=("stats:::screeplot.default",)),
    "biplot": Counterpart([], formals=("stats:::biplot.prcomp",)),
}
