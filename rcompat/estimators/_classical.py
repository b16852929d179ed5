"""Discriminant analyses, naive Bayes and glm. A parameter that is None has R's default."""

from dataclasses import dataclass
from typing import Any

from ._base import ProbabilisticClassifier, Regressor, Seeded, Weighted


@dataclass(eq=False, repr=False, kw_only=True)
class _Discriminant(ProbabilisticClassifier, Seeded):
    prior: Any = None
    method: str = "moment"
    nu: float = 5


@dataclass(eq=False, repr=False, kw_only=True)
class LdaClassifier(_Discriminant):
    """R's ``MASS::lda``.

    Parameters
    ----------
    prior
        By class label, or in the order of R's levels.
    tol, method, nu
        As for `rcompat.lda`.
    random_state
        R's seed; None draws from the shared stream.
    """

    _learner_name = "lda"

    tol: float = 1e-4


class QdaClassifier(_Discriminant):
    """R's ``MASS::qda``.

    Parameters
    ----------
    prior
        By class label, or in the order of R's levels.
    method, nu
        As for `rcompat.qda`.
    random_state
        R's seed; None draws from the shared stream.
    """

    _learner_name = "qda"


@dataclass(eq=False, repr=False, kw_only=True)
class NaiveBayesClassifier(ProbabilisticClassifier, Seeded):
    """R's ``e1071::naiveBayes``.

    Parameters
    ----------
    laplace
        As for `rcompat.naiveBayes`.
    random_state
        R's seed; this learner draws nothing.
    """

    _learner_name = "naiveBayes"

    laplace: float = 0


@dataclass(eq=False, repr=False, kw_only=True)
class _Glm(Seeded, Weighted):
    _learner_name = "glm"

    start: Any = None
    epsilon: float = 1e-8
    maxit: int = 25
    contrasts: Any = None


@dataclass(eq=False, repr=False, kw_only=True)
class GlmClassifier(ProbabilisticClassifier, _Glm):
    """R's binomial ``stats::glm``: the second level where its probability is above one half.

    Parameters
    ----------
    family, start, contrasts
        As for `rcompat.glm`.
    epsilon, maxit
        As for `rcompat.glm_control`.
    random_state
        R's seed; None draws from the shared stream.
    """

    family: Any = "binomial"


@dataclass(eq=False, repr=False, kw_only=True)
class GlmRegressor(Regressor, _Glm):
    """R's ``stats::glm``. It predicts on the scale of the response.

    Parameters
    ----------
    family, start, contrasts
        As for `rcompat.glm`.
    epsilon, maxit
        As for `rcompat.glm_control`.
    random_state
        R's seed; None draws from the shared stream.
    """

    family: Any = "gaussian"
