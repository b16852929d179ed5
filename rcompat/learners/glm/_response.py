"""What each family makes of a response: its checks, and the means to start from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base._arguments import check_finite, numeric_vector
from ...base._columns import Factor
from ...base._errors import DataError, warn
from ...base._types import Floats
from ...formula import Block, Frame
from ...linear import is_fractional
from ._family import GlmFamily
from .kernels import _pointwise

_WHOLE_COUNT_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Response:
    """A numeric response. ``trials`` is given if it came as successes and failures."""

    y: Floats
    prior: Floats
    start_means: Floats
    trials: Floats | None = None


def response_of(family: GlmFamily, frame: Frame) -> Response:
    values: Any = frame.response.values if isinstance(frame.response, Block) else frame.response
    prior = prior_weights(frame.weights, len(frame))
    return prepare_response(family, values, prior, frame.terms.names[0])


def prior_weights(weights: Any, n: int) -> Floats:
    return (
        np.ones(n) if weights is None else numeric_vector(weights, "weights", length=n, minimum=0)
    )


def prepare_response(
    family: GlmFamily, values: Floats | Factor, prior: Floats, name: str = "y"
) -> Response:
    is_binomial = family.family in ("binomial", "quasibinomial")
    if isinstance(values, Factor):
        values = _outcomes(values, is_binomial, name)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 2 and not (is_binomial and values.shape[1] == 2):
        raise DataError(
            f"the response '{name}' has {values.shape[1]} columns; only the binomial families take "
            "more than one: successes and failures"
        )
    if is_binomial and values.ndim == 1 and not prior.all():
        values = np.where(prior == 0, 0.0, values)
    check_finite(values, name)
    if is_binomial:
        prepare = _from_proportions if values.ndim == 1 else _from_counts
        return prepare(values, prior, name, family.family == "binomial")
    y = np.ascontiguousarray(values)
    return Response(y, prior, _start_means(family, y, name))


def _outcomes(values: Factor, is_binomial: bool, name: str) -> Floats:
    """0 for a factor's first level and 1 for every other."""
    if not is_binomial and values.levels.kind != "logical":
        raise DataError(
            f"the response '{name}' is {'a factor' if values.levels.kind == 'factor' else 'text'}, "
            "which needs family='binomial' or 'quasibinomial'"
        )
    return np.where(values.codes < 0, np.nan, values.codes > 0)


def _are_whole(counts: Floats) -> bool:
    return bool(np.abs(counts - np.rint(counts)).max() <= _WHOLE_COUNT_TOLERANCE)


def _from_proportions(y: Floats, prior: Floats, name: str, expects_counts: bool) -> Response:
    if y.min() < 0 or y.max() > 1:
        raise DataError(f"y values must be 0 <= y <= 1, but '{name}' has others")
    successes = prior * y
    if expects_counts and not _are_whole(successes):
        warn("non-integer #successes in a binomial glm!")
    return Response(np.ascontiguousarray(y), prior, (successes + 0.5) / (prior + 1))


def _from_counts(counts: Floats, prior: Floats, name: str, expects_counts: bool) -> Response:
    if counts.min() < 0:
        raise DataError(f"the response '{name}' has negative numbers of successes or failures")
    if expects_counts and not _are_whole(counts):
        warn("non-integer counts in a binomial glm!")
    trials = counts[:, 0] + counts[:, 1]
    y = counts[:, 0] / np.where(trials == 0, 1.0, trials)
    return Response(y, prior * trials, (trials * y + 0.5) / (trials + 1), trials)


def _start_means(family: GlmFamily, y: Floats, name: str) -> Floats:
    variance = family._variance_code
    if variance == _pointwise.CONSTANT:
        return y
    if variance == _pointwise.BINOMIAL:
        return np.clip(y, 0.001, 0.999)
    if family.family == "quasi":
        return y + 0.1 * (y == 0)
    is_count = variance in (_pointwise.POISSON, _pointwise.NEGATIVE_BINOMIAL)
    if y.min() < 0 or (y.min() == 0 and not is_count):
        raise DataError(
            f"{'negative' if is_count else 'non-positive'} values of '{name}' are not allowed for "
            f"the '{family.family}' family"
        )
    if family.family == "poisson" and (fractions := y[is_fractional(y)]).size:
        warn(f"non-integer x = {fractions[0]:f}: the Poisson likelihood is 0 and the AIC infinite")
    if variance == _pointwise.NEGATIVE_BINOMIAL:
        return y + (y == 0) / 6
    return y + 0.1 if is_count else y
