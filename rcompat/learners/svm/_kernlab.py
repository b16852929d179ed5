"""kernlab's kernel functions, and its estimate of the radial kernel's ``sigma``."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size, match_option, number, whole_number
from ...base._call import Printed, r_function
from ...base._errors import ArgumentError, DataError
from ...base._labels import label
from ...base._sample import sample_positions
from ...base._storage import result
from ...base._sums import r_mean, row_sums
from ...base._types import Floats
from ...formula import NaAction
from ...formula._numeric_functions import quantile
from ._inputs import read_inputs, scaled_points
from .kernels._similarity import LINEAR, POLYNOMIAL, RADIAL, Similarity, is_sparse

_NOT_BUILT = ("tanhdot", "laplacedot", "besseldot", "anovadot", "splinedot", "matrix")
_HEADINGS = {
    "rbfdot": "Gaussian Radial Basis kernel function. \n Hyperparameter : ",
    "polydot": "Polynomial kernel function. \n Hyperparameters : ",
    "vanilladot": "Linear (vanilla) kernel function. ",
}
_DEFAULT_FRACTION = 0.5


@result
class KernelFunction(Printed):
    """kernlab's class ``kernel``, as `rbfdot`, `polydot` and `vanilladot` make it."""

    _name: str
    kpar: dict[str, float]

    def __str__(self) -> str:
        settings = (f"{name} =  {label(float(value))} " for name, value in self.kpar.items())
        return _HEADINGS[self._name] + " ".join(settings)

    def _r_text(self) -> str:
        settings = (f"{name} = {label(value)}" for name, value in self.kpar.items())
        return f"{self._name}({', '.join(settings)})"

    def _similarity(self) -> Similarity:
        kpar = self.kpar
        if self._name == "polydot":
            return Similarity(POLYNOMIAL, kpar["scale"], kpar["offset"], int(kpar["degree"]))
        return Similarity(RADIAL if kpar else LINEAR, kpar.get("sigma", 0.0), 0.0, 1)


@r_function("kernlab::rbfdot")
def rbfdot(sigma: float = 1) -> KernelFunction:
    """kernlab's ``rbfdot``: exp(-sigma |a - b|^2).

    Parameters
    ----------
    sigma
        The inverse width.

    Returns
    -------
    KernelFunction
    """
    return KernelFunction("rbfdot", {"sigma": number(sigma, "sigma", minimum=0)})


@r_function("kernlab::polydot")
def polydot(degree: int = 1, scale: float = 1, offset: float = 1) -> KernelFunction:
    """kernlab's ``polydot``: (scale a . b + offset)^degree.

    Parameters
    ----------
    degree
        A whole number.
    scale, offset
        The factor of the inner product, and what is added to it.

    Returns
    -------
    KernelFunction
    """
    kpar = {
        "degree": whole_number(degree, "degree"),
        "scale": number(scale, "scale"),
        "offset": number(offset, "offset"),
    }
    return KernelFunction("polydot", kpar)


@r_function("kernlab::vanilladot")
def vanilladot() -> KernelFunction:
    """kernlab's ``vanilladot``: a . b.

    Returns
    -------
    KernelFunction
    """
    return KernelFunction("vanilladot", {})


_MAKERS: dict[str, Callable[..., KernelFunction]] = {
    "rbfdot": rbfdot,
    "polydot": polydot,
    "vanilladot": vanilladot,
}


@r_function("kernlab::sigest")
def sigest(
    x: Any = None,
    frac: Any = _DEFAULT_FRACTION,
    scaled: Any = True,
    na_action: NaAction = "na.omit",
    *,
    formula: str | None = None,
    data: Any = None,
) -> pd.Series:
    """kernlab's ``sigest``: a range for ``sigma``, from distances between random pairs of rows.

    After a formula, the second positional argument is the data.

    Parameters
    ----------
    x
        A numeric matrix, or a formula.
    frac
        The number of pairs, as a fraction of the rows.
    scaled
        Whether to standardise the columns first: one flag, or one for each.
    na_action
        What to do with incomplete rows.
    formula, data
        The formula method.

    Returns
    -------
    pandas.Series
        The inverses of the 90%, 50% and 10% quantiles of the squared distances.
    """
    if isinstance(x, str) and data is None and frac is not _DEFAULT_FRACTION:
        data, frac = frac, _DEFAULT_FRACTION
    if is_sparse(x):
        raise DataError("'x' is sparse; sigest needs a dense matrix")
    inputs = read_inputs(x, None, formula, data, None, na_action)
    points = scaled_points(inputs, scaled, "scaled")[0]
    sigmas = _sigma_range(points, number(frac, "frac", above=0))
    return pd.Series(sigmas, index=["90%", "50%", "10%"])


def kernel_function(kernel: Any, kpar: Any, x: Floats) -> KernelFunction:
    """What ``ksvm`` makes of its ``kernel`` and ``kpar``, for scaled points."""
    if isinstance(kernel, KernelFunction):
        return kernel
    name = match_option(getattr(kernel, "__name__", kernel), [*_MAKERS, *_NOT_BUILT], "kernel")
    if name in _NOT_BUILT:
        raise NotImplementedError(f"ksvm has the kernels {', '.join(_MAKERS)}, but not {name}")
    if isinstance(kpar, Mapping):
        return _MAKERS[name](**kpar)
    if not isinstance(kpar, str):
        raise ArgumentError(f"'kpar' must be a dict or 'automatic', not {kpar!r}")
    match_option(kpar, ["automatic"], "kpar")
    if name == "rbfdot":
        sigmas = _sigma_range(x, _DEFAULT_FRACTION)
        if np.isnan(sigmas).any():
            raise DataError("no sampled pair of rows differs; give 'sigma' in 'kpar'")
        return rbfdot(r_mean(sigmas[::2]))
    print(" Setting default kernel parameters  ")
    return _MAKERS[name]()


def _sigma_range(x: Floats, fraction: float) -> Floats:
    count = whole_number(fraction * len(x), "frac * rows", truncate=True)
    check_size("the pairs of rows", count, x.shape[1])
    first, second = (sample_positions(len(x), count, replace=True) for _ in range(2))
    distances = row_sums((x[first] - x[second]) ** 2)
    return 1 / quantile(distances[distances != 0], np.array([0.9, 0.5, 0.1]))
