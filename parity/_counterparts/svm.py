"""e1071's svm, and kernlab's ksvm with its kernels and sigest.

Column names are not compared: kernlab and older versions of e1071 pass them through make.names.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

import rcompat
from rcompat.base import is_table, label, r_text, sorted_labels
from rcompat.robject import RObject

from .._compare._probes import (
    PRINT,
    SUMMARY,
    Counterpart,
    Probe,
    fields,
    printed,
    value_probe,
    when,
)
from .._compare._reshaping import as_one_column, reshaped
from .._compare._tolerances import BITS, IDENTICAL, NUMERICAL, Tolerance
from .._r._conversion import r_call, r_matrix, to_r

# A machine's margin is 1, whatever is left of a value after its terms have cancelled.
_MARGIN = 1.0
_SHOW = printed("print", "show(fit)", lambda fit, _: fit)
_FORMULA_ARGUMENTS = {"formula": "kernlab calls it `x`, which rcompat accepts too."}


@to_r.register
def _kernel_function(kernel: rcompat.KernelFunction) -> RObject:
    constructor = str(r_text(kernel)).partition("(")[0]
    return r_call(f"kernlab::{constructor}", **kernel.kpar)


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


def _r_loses_decisions(fit: Any, arguments: Mapping[str, Any]) -> bool:
    """It does when it pads the fitted values."""
    return fit.na_action is not None and "exclude" in str(arguments.get("na_action"))


def _size_of_terms(fit: Any) -> float:
    """R's BLAS sums terms that may nearly cancel, so its rounding is relative to their size."""
    return float(np.asarray(abs(fit.SV).T @ np.abs(fit.coefs)).max(initial=_MARGIN))


def _decided(name: str, r: str, python: Callable[[Any, Any], Any]) -> Probe:
    """A probe of what follows from decision values."""
    return Probe(name, r, python, NUMERICAL, _MARGIN)


_SVM_FITTED = [
    *fields("fitted", NUMERICAL, _MARGIN),
    *when(
        lambda fit, arguments: not _r_loses_decisions(fit, arguments),
        *fields("decision.values", NUMERICAL, _MARGIN),
    ),
    # By `x, y`, R shifts its residuals and padding against the rows once a row has been dropped.
    *when(
        lambda fit, _: fit.terms is not None or fit.na_action is None,
        _decided("fitted()", "fitted(fit)", lambda fit, _: fit.predict()),
        *when(
            lambda fit, _: fit.residuals is not None,
            _decided("residuals()", "c(residuals(fit))", lambda fit, _: rcompat.residuals(fit)),
        ),
    ),
]
_SVM_PREDICTIONS = [
    _decided("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new)),
    _decided(
        "predict decision values",
        "attr(predict(fit, newdata, decision.values = TRUE), 'decision.values')",
        lambda fit, new: fit.predict(new, decision_values=True).decision_values,
    ),
    *when(
        lambda fit, _: fit.compprob and isinstance(fit.levels, list),
        Probe(
            "predict probabilities",
            "p <- predict(fit, newdata, probability = TRUE)\n"
            "list(predicted = p, probabilities = attr(p, 'probabilities'))",
            lambda fit, new: fit.predict(new, probability=True),
            NUMERICAL,
        ),
        guard="fit$compprob",
    ),
    # R names the columns by terms, which goes wrong after a factor.
    *when(
        lambda fit, _: fit.kernel == 0 and fit.nclasses == 2,
        Probe("coef", "unname(coef(fit))", lambda fit, _: fit.coef(), NUMERICAL, _size_of_terms),
    ),
]
_SVM = [
    *fields("type kernel cost degree gamma coef0 nu epsilon sparse scaled compprob"),
    *_scaling_probes("x.scale", "fit$x.scale", lambda fit: fit.x_scale),
    *_scaling_probes("y.scale", "fit$y.scale", lambda fit: fit.y_scale),
    *fields("nclasses labels tot.nSV nSV"),
    *when(  # else R keeps no record
        lambda fit, arguments: fit.terms is not None or arguments.get("y") is not None,
        *fields("na.action"),
    ),
    *fields("levels rho coefs", BITS, _MARGIN),
    *fields("probA probB sigma MSE scorrcoeff", NUMERICAL, _MARGIN),
    _decided("tot.MSE", "c(fit$tot.MSE)", lambda fit, _: fit.tot_MSE),
    *fields("accuracies tot.accuracy"),
    PRINT,
    SUMMARY,
    *when(
        lambda fit, _: fit.tot_nSV,
        *fields("index"),
        Probe("SV", _DENSE_VECTORS, lambda fit, _: fit.SV, BITS),
        *_SVM_FITTED,
        *_SVM_PREDICTIONS,
        guard="fit$tot.nSV > 0",
    ),
]


def _accessor(name: str, tolerance: Tolerance = IDENTICAL, r: str = "{}(fit)") -> Probe:
    return Probe(name, r.format(name), lambda fit, _: getattr(fit, name), tolerance, _MARGIN)


def _ksvm_prediction(kind: str, tolerance: Tolerance) -> Probe:
    r = f"predict(fit, newdata, type = '{kind}')"
    return Probe(
        f"predict {kind}", r, lambda fit, new: fit.predict(new, type=kind), tolerance, _MARGIN
    )


def _classifies(fit: Any, _: Any = None) -> bool:
    return bool(fit.type == "C-svc")


def _r_folds_are_sound(fit: Any, arguments: Mapping[str, Any]) -> bool:
    """With class weights, R's folds number the levels alphabetically, and so may confuse them."""
    if not _classifies(fit) or fit.cross == -1 or arguments.get("class_weights") is None:
        return True
    labels = [label(level) for level in fit.lev]
    return labels == sorted_labels(labels)


def _r_labels_are_sound(fit: Any, _: Any) -> bool:
    """R mislabels its predictions if a level without rows comes before one that has some."""
    is_factor = _classifies(fit) and isinstance(fit.lev, list)
    return not is_factor or fit.ymatrix.max() == fit.nclass


_KSVM = [
    Probe("kpar", "kpar(kernelf(fit))", lambda fit, _: fit.kernelf.kpar, BITS),
    *map(_accessor, ["type", "param", "nSV", "SVindex", "alphaindex"]),
    _accessor("nclass", r="fit@{}"),
    *(_accessor(name, BITS) for name in ("lev", "ymatrix", "alpha", "coef", "b", "obj")),
    *when(
        _classifies,
        _accessor("xmatrix", BITS, "lapply({}(fit), unname)"),
        guard="is.list(xmatrix(fit))",
    ),
    *when(lambda fit, _: not _classifies(fit), _accessor("xmatrix", BITS, "unname({}(fit))")),
    *_scaling_probes("x.scale", "scaling(fit)$x.scale", lambda f: f.scaling and f.scaling.x_scale),
    *_scaling_probes("y.scale", "scaling(fit)$y.scale", lambda f: f.scaling and f.scaling.y_scale),
    *when(_r_folds_are_sound, _accessor("cross", NUMERICAL)),
    *when(
        _classifies,
        _accessor("prior"),
        _ksvm_prediction("decision", NUMERICAL),
        _ksvm_prediction("votes", IDENTICAL),
    ),
    *when(
        lambda fit, _: fit.prob_model[0] is not None,
        Probe("prob.model", "prob.model(fit)", lambda fit, _: fit.prob_model, NUMERICAL, _MARGIN),
        *when(_classifies, _ksvm_prediction("probabilities", NUMERICAL)),
    ),
    *when(
        _r_labels_are_sound,
        _decided("predict", "c(predict(fit, newdata))", lambda fit, new: fit.predict(new)),
        *when(
            lambda fit, _: fit.error is not None,
            _accessor("fitted", NUMERICAL, "c({}(fit))"),
            _accessor("error", NUMERICAL),
        ),
        *when(_r_folds_are_sound, _SHOW),
    ),
]
_KERNEL = [Probe("kpar", "kpar(fit)", lambda fit, _: fit.kpar), _SHOW]


def _later(probe: Probe, fit: Any, function: str, _: Any) -> Probe:
    """kernlab has a regression's values in a matrix."""
    is_column = function in ("predict", "fitted") and not _classifies(fit)
    return reshaped(probe, as_one_column) if is_column else probe


def _as_matrix(x: Any) -> Any:
    return r_matrix(x) if is_table(x) else x


def _kernlab_method(generic: str, signature: str) -> str:
    """An S4 method's own arguments are those of the function that it wraps."""
    return f"eval(body(methods::getMethod(kernlab::{generic}, '{signature}'))[[2]][[3]])"


NEEDS_MATHS = True
COUNTERPARTS = {
    "svm": Counterpart(_SVM, formals=("e1071:::svm.default", "e1071:::svm.formula")),
    "ksvm": Counterpart(
        _KSVM,
        converters={"x": _as_matrix},
        formals=(_kernlab_method("ksvm", "matrix"), _kernlab_method("ksvm", "formula")),
        exceptions=_FORMULA_ARGUMENTS,
        later=_later,
    ),
    "sigest": Counterpart(
        value_probe(BITS),
        converters={"x": _as_matrix},
        formals=(_kernlab_method("sigest", "matrix"), _kernlab_method("sigest", "formula")),
        exceptions=_FORMULA_ARGUMENTS,
    ),
    **dict.fromkeys(["rbfdot", "polydot", "vanilladot"], Counterpart(_KERNEL)),
}
