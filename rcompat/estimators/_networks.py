"""Networks and codebooks. A parameter that is None has R's default."""

from dataclasses import dataclass
from typing import Any

from ._base import Classifier, ProbabilisticClassifier, Regressor, Seeded, Weighted


@dataclass(eq=False, repr=False, kw_only=True)
class _Nnet(Seeded, Weighted):
    _learner_name = "nnet"

    size: int | None = None
    Wts: Any = None
    mask: Any = None
    skip: bool = False
    rang: float = 0.7
    decay: Any = 0
    maxit: int = 100
    trace: bool = True
    MaxNWts: int = 1000
    abstol: float = 1e-4
    reltol: float = 1e-8


class NnetClassifier(ProbabilisticClassifier, _Nnet):
    """R's ``nnet::nnet`` for classes.

    Parameters
    ----------
    size
        The number of hidden units, which is required.
    Wts, mask, skip, rang, decay, maxit, trace, MaxNWts, abstol, reltol
        As for `rcompat.nnet`.
    random_state
        R's seed; None draws from the shared stream.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class NnetRegressor(Regressor, _Nnet):
    """R's ``nnet::nnet`` for numbers.

    Parameters
    ----------
    size
        The number of hidden units, which is required.
    linout
        True here, since R's default keeps the outputs within 0 and 1.
    Wts, mask, skip, rang, decay, maxit, trace, MaxNWts, abstol, reltol
        As for `rcompat.nnet`.
    random_state
        R's seed; None draws from the shared stream.
    """

    linout: bool = True


@dataclass(eq=False, repr=False, kw_only=True)
class LvqClassifier(Classifier, Seeded):
    """R's ``class::lvqinit``, ``lvq1`` and ``lvqtest``, on the model matrix without intercept.

    Parameters
    ----------
    size, prior, k
        As for `rcompat.lvqinit`.
    niter, alpha
        As for `rcompat.lvq1`.
    random_state
        R's seed; None draws from the shared stream.
    """

    _learner_name = "lvq"

    size: int | None = None
    prior: Any = None
    k: int = 5
    niter: int | None = None
    alpha: float = 0.03
