"""e1071's svm, and kernlab's ksvm with its kernels and sigest.

Column names are not compared: kernlab and older versions of e1071 pass them through make.names.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

import rcompat
from rcompat.base._labels import sorted_labels
from rcompat.base._table import is_table

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields, printed, value_probe
from .._compare._tolerances import BITS, IDENTICAL, NUMERICAL
from .._r._nodes import Node, r_call, r_matrix, to_r

# A machine's margin is 1, whatever is left of a value after its terms have cancelled.
_MARGIN = 1.0
_SHOW = printed("print", "show(fit)", lambda fit, _: fit)
_FORMULA_ARGUMENTS = {"formula": "kernlab calls it `x`, which rcompat accepts too."}


@to_r.register
def _kernel_function(kernel: rcompat.KernelFunction) -> Node:
    return r_call(f"kernlab::{kernel._name}", **kernel.kpar)


def _scaling_probes(name: str, r: str, read: Any) -> Iterator[Probe]:
    for part in ("center", "scale"):
        yield Probe(
            f"{name} {part}",
            f'unname({r}[["scaled:{part}"]])',
            lambda fit, _, part=part: getattr(read(fit), f"scaled_{part}", None),  # type: ignore[misc]
            BITS,
            _MARGIN,
        )


# SparseM's own `as.matrix` draws from the stream.
_DENSE_VECTORS = """v <- fit$SV
if (isS4(v)) {
  cells <- cbind(rep(seq_len(v@dimension[1]), diff(v@ia)), v@ja)
  replace(array(0, v@dimension), cells, v@ra)
} else unname(as.matrix(v))"""


def _svm_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from fields("type kernel cost degree gamma coef0 nu epsilon sparse scaled compprob")
    yield from _scaling_probes("x.scale", "fit$x.scale", lambda fit: fit.x_scale)
    yield from _scaling_probes("y.scale", "fit$y.scale", lambda fit: fit.y_scale)
    yield from fields("nclasses labels tot.nSV nSV")
    if fit.terms is not None or arguments.get("y") is not None:  # else R keeps no record
        yield from fields("na.action")
    yield from fields("levels rho coefs", BITS, _MARGIN)
    yield from fields("probA probB sigma MSE scorrcoeff", NUMERICAL, _MARGIN)
    yield Probe("tot.MSE", "c(fit$tot.MSE)", lambda fit, _: fit.tot_MSE, NUMERICAL, _MARGIN)
    yield from fields("accuracies tot.accuracy")
    yield from (PRINT, SUMMARY)
    if fit.tot_nSV:
        yield from fields("index")
        yield Probe("SV", _DENSE_VECTORS, lambda fit, _: fit.SV, BITS)
        yield from _svm_fitted_probes(fit)
        yield from _svm_prediction_probes(fit)


def _svm_fitted_probes(fit: Any) -> Iterator[Probe]:
    yield from fields("fitted", NUMERICAL, _MARGIN)
    if not (fit._rows.pads and fit.na_action is not None):  # there R loses them
        yield from fields("decision.values", NUMERICAL, _MARGIN)
    # By `x, y`, R shifts its residuals and padding against the rows once a row has been dropped.
    if fit.terms is not None or fit.na_action is None:
        yield Probe("fitted()", "fitted(fit)", lambda fit, _: fit.predict(), NUMERICAL, _MARGIN)
        if fit.residuals is not None:
            residuals = lambda fit, _: rcompat.residuals(fit)  # noqa: E731
            yield Probe("residuals()", "c(residuals(fit))", residuals, NUMERICAL, _MARGIN)


def _svm_prediction_probes(fit: Any) -> Iterator[Probe]:
    yield Probe(
        "predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), NUMERICAL, _MARGIN
    )
    yield Probe(
        "predict decision values",
        "attr(predict(fit, newdata, decision.values = TRUE), 'decision.values')",
        lambda fit, new: fit.predict(new, decision_values=True).decision_values,
        NUMERICAL,
        _MARGIN,
    )
    if fit.compprob and fit._levels is not None:
        yield Probe(
            "predict probabilities",
            "p <- predict(fit, newdata, probability = TRUE)\n"
            "list(predicted = p, probabilities = attr(p, 'probabilities'))",
            lambda fit, new: fit.predict(new, probability=True),
            NUMERICAL,
        )
    if fit.kernel == 0 and fit.nclasses == 2:
        # R's BLAS sums terms that may nearly cancel, so its rounding is relative to their size.
        terms = float((abs(fit._vectors).T @ np.abs(fit.coefs)).max(initial=_MARGIN))
        # R names the columns by terms, which goes wrong after a factor.
        yield Probe("coef", "unname(coef(fit))", lambda fit, _: fit.coef(), NUMERICAL, terms)


def _ksvm_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    def accessor(name: str, tolerance: Any = IDENTICAL, r: str = "{}(fit)") -> Probe:
        return Probe(name, r.format(name), lambda fit, _: getattr(fit, name), tolerance, _MARGIN)

    classifies = fit.type == "C-svc"
    yield Probe("kpar", "kpar(kernelf(fit))", lambda fit, _: fit.kernelf.kpar, BITS)
    yield from map(accessor, ["type", "param", "nSV", "SVindex", "alphaindex"])
    yield accessor("nclass", r="fit@{}")
    yield from (accessor(name, BITS) for name in ("lev", "ymatrix", "alpha", "coef", "b", "obj"))
    yield accessor("xmatrix", BITS, "lapply({}(fit), unname)" if classifies else "unname({}(fit))")
    yield from _scaling_probes(
        "x.scale", "scaling(fit)$x.scale", lambda f: f.scaling and f.scaling.x_scale
    )
    yield from _scaling_probes(
        "y.scale", "scaling(fit)$y.scale", lambda fit: fit.scaling and fit.scaling.y_scale
    )
    # With class weights, R's folds number the levels alphabetically, and so may confuse them.
    confuses_folds = (
        classifies
        and fit.cross != -1
        and arguments.get("class_weights") is not None
        and list(fit._levels.labels) != sorted_labels(fit._levels.labels)
    )
    if not confuses_folds:
        yield accessor("cross", NUMERICAL)
    if classifies:
        yield accessor("prior")
        for kind, tolerance in (("decision", NUMERICAL), ("votes", IDENTICAL)):
            yield Probe(
                f"predict {kind}",
                f"predict(fit, newdata, type = '{kind}')",
                lambda fit, new, kind=kind: fit.predict(new, type=kind),  # type: ignore[misc]
                tolerance,
                _MARGIN,
            )
    # R mislabels its predictions if a level without rows comes before one that has some.
    if classifies and not np.array_equal(fit._classes, np.arange(fit.nclass)):
        return
    yield Probe(
        "predict", "c(predict(fit, newdata))", lambda fit, new: fit.predict(new), NUMERICAL, _MARGIN
    )
    if fit._fitted is not None:
        yield from (accessor("fitted", NUMERICAL, "c({}(fit))"), accessor("error", NUMERICAL))
    if not confuses_folds:
        yield _SHOW


def _kernel_probes(*_: Any) -> list[Probe]:
    return [Probe("kpar", "kpar(fit)", lambda fit, _: fit.kpar), _SHOW]


def _as_matrix(x: Any) -> Any:
    return r_matrix(x) if is_table(x) else x


def _kernlab_method(generic: str, signature: str) -> str:
    """An S4 method's own arguments are those of the function that it wraps."""
    return f"eval(body(methods::getMethod(kernlab::{generic}, '{signature}'))[[2]][[3]])"


COUNTERPARTS = {
    "svm": Counterpart(_svm_probes, formals=("e1071:::svm.default", "e1071:::svm.formula")),
    "ksvm": Counterpart(
        _ksvm_probes,
        converters={"x": _as_matrix},
        formals=(_kernlab_method("ksvm", "matrix"), _kernlab_method("ksvm", "formula")),
        exceptions=_FORMULA_ARGUMENTS,
    ),
    "sigest": Counterpart(
        value_probe(BITS),
        converters={"x": _as_matrix},
        formals=(_kernlab_method("sigest", "matrix"), _kernlab_method("sigest", "formula")),
        exceptions=_FORMULA_ARGUMENTS,
    ),
    **dict.fromkeys(["rbfdot", "polydot", "vanilladot"], Counterpart(_kernel_probes)),
}
