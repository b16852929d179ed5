"""R's random variates. Parameters are recycled; an invalid one gives NaN and R's warning."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..jit._compile import kernel
from ..jit._interrupt import check_interrupt
from ._arguments import LARGEST_COUNT, check_size, numeric_vector, whole_number
from ._call import r_function
from ._errors import ArgumentError, RDefectWarning, warn
from ._labels import label
from ._random import stream
from ._types import Floats, Ints, Labelled, State
from .kernels import _continuous, _counts

_UNUSED = np.zeros(1)
_BETWEEN_INTERRUPTS = 1 << 16
#: Up to here a binomial hardly ever tries a count whose squared distance overflows in R.
_SAFE_VARIANCE = 3e7


def _filler(variate: Any) -> Callable[[State, Floats, Floats, Floats], int]:
    """A kernel for one distribution, so that only those in use are compiled."""

    def fill(state: State, values: Floats, first: Floats, second: Floats) -> int:
        at_first = at_second = invalid = 0
        for at in range(len(values)):
            if at % _BETWEEN_INTERRUPTS == 0:
                check_interrupt()
            values[at] = value = variate(state, first[at_first], second[at_second])
            invalid += value != value
            at_first = at_first + 1 if at_first + 1 < len(first) else 0
            at_second = at_second + 1 if at_second + 1 < len(second) else 0
        return invalid

    fill.__qualname__ = f"fill_{variate.__name__}"  # compiled code is stored by name
    return kernel(fill)


_uniform, _normal = _filler(_continuous.uniform), _filler(_continuous.normal)
_log_normal, _weibull = _filler(_continuous.log_normal), _filler(_continuous.weibull)
_exponential, _gamma = _filler(_continuous.exponential), _filler(_continuous.gamma)
_chi_squared, _student = _filler(_continuous.chi_squared), _filler(_continuous.student)
_beta, _noncentral = _filler(_continuous.beta), _filler(_counts.noncentral_chi_squared)
_binomial, _poisson = _filler(_counts.binomial), _filler(_counts.poisson)
_negative_by_prob = _filler(_counts.negative_binomial_by_prob)
_negative_by_mean = _filler(_counts.negative_binomial_by_mean)


def _parameter(value: Any, name: str) -> Floats:
    if type(value) in (int, float):
        return np.array([value], np.float64)
    if getattr(value, "ndim", 1) != 1:  # a matrix is the vector of its columns
        value = np.ravel(value, "F")
    vector = numeric_vector(value, name, finite=False)
    if len(vector) == 0:
        raise ArgumentError(f"'{name}' is empty")
    return vector


def _reciprocal(rates: Floats) -> Floats:
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / rates


def _draw(fill: Callable[..., int], n: Any, first: Floats, second: Floats = _UNUSED) -> Floats:
    given = np.ravel(n).tolist() if np.size(n) == 1 else None
    values = np.empty(whole_number(given[0], "n", truncate=True) if given else len(n))
    if fill(stream(), values, first, second):
        warn("NAs produced")
    return values


def _check_trials(sizes: NDArray[Any], chances: Floats) -> None:
    largest = sizes.max(initial=0, where=np.isfinite(sizes))
    if largest >= LARGEST_COUNT:
        raise ArgumentError(f"'size' must be below {LARGEST_COUNT}")
    if largest > _SAFE_VARIANCE and (largest * chances * (1 - chances) > _SAFE_VARIANCE).any():
        warn(
            "as in R, draws of so large a 'size' have too heavy tails; add up smaller ones",
            RDefectWarning,
        )


def _as_counts(values: Floats) -> NDArray[Any]:
    return values.astype(np.int64) if (values <= LARGEST_COUNT).all() else values


@r_function("stats::runif")
def runif(n: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
    """R's ``runif``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    min, max
        The limits, which are recycled.

    Returns
    -------
    ndarray
        Uniform draws from the stream.
    """
    return _draw(_uniform, n, _parameter(min, "min"), _parameter(max, "max"))


@r_function("stats::rnorm")
def rnorm(n: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Floats:
    """R's ``rnorm``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    mean, sd
        The means and standard deviations, which are recycled.

    Returns
    -------
    ndarray
        Normal draws from the stream.
    """
    return _draw(_normal, n, _parameter(mean, "mean"), _parameter(sd, "sd"))


@r_function("stats::rlnorm")
def rlnorm(n: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1) -> Floats:
    """R's ``rlnorm``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    meanlog, sdlog
        The means and standard deviations of the logarithm.

    Returns
    -------
    ndarray
        Log-normal draws.
    """
    return _draw(_log_normal, n, _parameter(meanlog, "meanlog"), _parameter(sdlog, "sdlog"))


@r_function("stats::rexp")
def rexp(n: ArrayLike, rate: ArrayLike = 1) -> Floats:
    """R's ``rexp``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    rate
        One over the mean.

    Returns
    -------
    ndarray
        Exponential draws.
    """
    return _draw(_exponential, n, _reciprocal(_parameter(rate, "rate")))


@r_function("stats::rweibull")
def rweibull(n: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1) -> Floats:
    """R's ``rweibull``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    shape, scale
        The shapes and scales.

    Returns
    -------
    ndarray
        Weibull draws.
    """
    return _draw(_weibull, n, _parameter(shape, "shape"), _parameter(scale, "scale"))


@r_function("stats::rgamma")
def rgamma(
    n: ArrayLike, shape: ArrayLike, rate: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Floats:
    """R's ``rgamma``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    shape
        The shapes.
    rate, scale
        Either one; the rate is one over the scale. Without them, both are 1.

    Returns
    -------
    ndarray
        Gamma draws.
    """
    rates = _parameter(1 if rate is None else rate, "rate")
    scales = _reciprocal(rates) if scale is None else _parameter(scale, "scale")
    if rate is not None and scale is not None:
        message = "specify 'rate' or 'scale' but not both"
        if len(rates) * len(scales) > 1 or not abs(rates.item() * scales.item() - 1) < 1e-15:
            raise ArgumentError(message)
        warn(message)
    return _draw(_gamma, n, _parameter(shape, "shape"), scales)


@r_function("stats::rchisq")
def rchisq(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None) -> Floats:
    """R's ``rchisq``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    df
        The degrees of freedom.
    ncp
        The non-centrality.

    Returns
    -------
    ndarray
        Chi-squared draws.
    """
    if ncp is None:
        return _draw(_chi_squared, n, _parameter(df, "df"))
    return _draw(_noncentral, n, _parameter(df, "df"), _parameter(ncp, "ncp"))


@r_function("stats::rt")
def rt(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None) -> Floats:
    """R's ``rt``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    df
        The degrees of freedom.
    ncp
        The non-centrality. As in R, to give 0 is not the same as to give none.

    Returns
    -------
    ndarray
        Draws of Student's t.
    """
    freedom = _parameter(df, "df")
    if ncp is None:
        return _draw(_student, n, freedom)
    deviates, squares = rnorm(n, _parameter(ncp, "ncp")), rchisq(n, freedom)
    with np.errstate(all="ignore"):
        return deviates / np.sqrt(squares / np.resize(freedom, len(squares)))


@r_function("stats::rbeta")
def rbeta(
    n: ArrayLike, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike | None = None
) -> Floats:
    """R's ``rbeta``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    shape1, shape2
        The shapes.
    ncp
        The non-centrality. As in R, to give 0 is not the same as to give none.

    Returns
    -------
    ndarray
        Beta draws.
    """
    first, second = _parameter(shape1, "shape1"), _parameter(shape2, "shape2")
    if ncp is None:
        return _draw(_beta, n, first, second)
    part = rchisq(n, 2 * first, ncp)
    with np.errstate(all="ignore"):
        return part / (part + rchisq(n, 2 * second))


@r_function("stats::rbinom")
def rbinom(n: ArrayLike, size: ArrayLike, prob: ArrayLike) -> NDArray[Any]:
    """R's ``rbinom``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    size, prob
        The numbers of trials, below 2^31 - 1, and the chances of a success.

    Returns
    -------
    ndarray
        Integers, or doubles if any is NaN or beyond R's integers.
    """
    sizes, chances = _parameter(size, "size"), _parameter(prob, "prob")
    _check_trials(sizes, chances)
    return _as_counts(_draw(_binomial, n, sizes, chances))


@r_function("stats::rpois")
def rpois(n: ArrayLike, lambda_: ArrayLike) -> NDArray[Any]:
    """R's ``rpois``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    lambda_
        The means.

    Returns
    -------
    ndarray
        Integers, or doubles if any is NaN or beyond R's integers.
    """
    return _as_counts(_draw(_poisson, n, _parameter(lambda_, "lambda")))


@r_function("stats::rnbinom")
def rnbinom(
    n: ArrayLike, size: ArrayLike, prob: ArrayLike | None = None, mu: ArrayLike | None = None
) -> NDArray[Any]:
    """R's ``rnbinom``.

    Parameters
    ----------
    n
        How many values to draw, or a vector of that length.
    size
        The numbers of successes to wait for, which `glm_nb` calls theta.
    prob, mu
        Either the chances of a success or the means.

    Returns
    -------
    ndarray
        Integers, or doubles if any is NaN or beyond R's integers.
    """
    if (prob is None) == (mu is None):
        raise ArgumentError("give either 'prob' or 'mu'")
    if mu is None:
        return _as_counts(
            _draw(_negative_by_prob, n, _parameter(size, "size"), _parameter(prob, "prob"))
        )
    return _as_counts(_draw(_negative_by_mean, n, _parameter(size, "size"), _parameter(mu, "mu")))


@r_function("stats::rmultinom")
def rmultinom(n: int, size: int, prob: Labelled) -> Ints | pd.DataFrame:
    """R's ``rmultinom``.

    Parameters
    ----------
    n
        How many vectors to draw.
    size
        How many items each vector shares out.
    prob
        A weight for each cell.

    Returns
    -------
    ndarray or DataFrame
        A row for each cell and a column for each draw. If ``prob`` is a dict or a Series with
        labels, a DataFrame with those.
    """
    n, size = whole_number(n, "n", truncate=True), whole_number(size, "size", truncate=True)
    weights = numeric_vector(prob, "prob", minimum=0)
    with np.errstate(over="ignore"):
        total = np.cumsum(np.append(0, weights))[-1]  # R adds these in plain doubles, in order
    if not 0 < total < np.inf:
        raise ArgumentError("'prob' has no positive probabilities, or too large ones")
    _check_trials(np.array([size]), weights / total)
    check_size("the counts", n, len(weights))
    counts = _counts.multinomials(stream(), n, size, weights / total).T
    if isinstance(prob, Mapping):
        return pd.DataFrame(counts, [label(name) for name in prob])
    if isinstance(prob, pd.Series) and not isinstance(prob.index, pd.RangeIndex):
        return pd.DataFrame(counts, prob.index)
    return counts
