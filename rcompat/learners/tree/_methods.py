"""rpart's methods: from a response, weights and ``parms`` to what the kernels score."""

from typing import Any

import numpy as np

from ...base._arguments import match_option, matrix_by_name, number, numeric_vector, vector_by_name
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError
from ...base._storage import result
from ...base._sums import r_sum
from ...base._table import numeric_matrix
from ...base._types import Floats, Ints
from .kernels._layout import ANOVA, GINI, INFORMATION, POISSON, Target

_SPLIT_RULES = ("gini", "information")
_ERROR_RULES = ("deviance", "sqrt")

_NO_NUMBERS = np.empty(0)
_PLAIN_TARGET = Target(
    criterion=ANOVA,
    weight=_NO_NUMBERS,
    mass=_NO_NUMBERS,
    y=_NO_NUMBERS,
    time=_NO_NUMBERS,
    shrink=0.0,
    root_scale_errors=False,
    label=np.empty(0, np.int32),
    split_factor=_NO_NUMBERS,
    risk_factor=_NO_NUMBERS,
    loss=np.empty((0, 0)),
)


@result
class RpartClassParms:
    """A classification tree's ``parms``. ``split`` is 1 for Gini and 2 for information."""

    prior: Floats
    loss: Floats
    split: int

    def __repr__(self) -> str:
        prior, loss = self.prior.tolist(), self.loss.tolist()
        return f"RpartClassParms(prior={prior}, loss={loss}, split={self.split})"


def target_of(y: Factor | Floats, weight: Floats, parms: Any) -> Target:
    """``y`` holds classes, numbers, or a column of times and a column of events."""
    if isinstance(y, Factor):
        shares = np.bincount(y.codes, weight) / weight.cumsum()[-1]  # plain sums, unlike the priors
        return class_target(y.codes, weight, parms, shares)
    if y.ndim == 1:
        return _PLAIN_TARGET._replace(weight=weight, mass=weight, y=y)
    return _PLAIN_TARGET._replace(
        criterion=POISSON,
        weight=weight,
        mass=weight,
        y=y[:, 1].copy(),
        time=y[:, 0].copy(),
        shrink=parms["shrink"],
        root_scale_errors=parms["method"] == 2,
    )


def class_target(labels: Ints, weight: Floats, parms: RpartClassParms, shares: Floats) -> Target:
    """``shares`` are the classes' parts of the total weight.

    The factors are often a rounding error away from 1, and that error picks between equal splits.
    """
    weighted_loss = parms.loss * parms.prior[:, None]
    divisors = np.where(shares > 0, shares, 1.0)
    total_loss = weighted_loss.cumsum()[-1]
    split_factor = weighted_loss.cumsum(axis=1)[:, -1] / (total_loss * divisors)
    return _PLAIN_TARGET._replace(
        criterion=GINI if parms.split == 1 else INFORMATION,
        weight=weight,
        mass=split_factor.take(labels, mode="clip") * weight,
        label=labels,
        split_factor=split_factor,
        risk_factor=parms.prior / divisors,
        loss=np.ascontiguousarray(parms.loss),
    )


def class_parms(parms: Any, y: Factor, counts: Floats) -> RpartClassParms:
    """``counts`` are the weights of the classes, up to the last that occurs."""
    classes = len(counts)
    if classes < 2:
        raise DataError(f"the response has only one class, '{y.levels.labels[0]}'")
    given = _named(parms, ("prior", "loss", "split"))
    prior, loss, split = given.get("prior"), given.get("loss"), given.get("split")
    if prior is None:
        prior = counts / r_sum(counts)
    else:
        prior = vector_by_name(prior, y.levels.labels[:classes], "prior", minimum=0)
        if r_sum(prior) != 1:
            raise ArgumentError("'prior' must sum to 1")
    return RpartClassParms(
        prior,
        1 - np.eye(classes) if loss is None else _loss_matrix(loss, y.levels.labels[:classes]),
        1 if split is None else _rule_number(split, _SPLIT_RULES, "split"),
    )


def rate_parms(parms: Any) -> dict[str, float]:
    given = _named(parms, ("method", "shrink"))
    rule, shrink = given.get("method"), given.get("shrink")
    method = 1 if rule is None else _rule_number(rule, _ERROR_RULES, "method")
    shrink = 2 - method if shrink is None else number(shrink, "shrink", minimum=0)
    return {"shrink": float(shrink), "method": float(method)}


def _named(parms: Any, names: tuple[str, ...]) -> dict[str, Any]:
    if parms is None:
        return {}
    if isinstance(parms, RpartClassParms):
        parms = vars(parms)
    if not hasattr(parms, "items"):
        raise ArgumentError(f"'parms' must be a dict with some of the keys {', '.join(names)}")
    return {match_option(key, names, "parms"): value for key, value in parms.items()}


def _rule_number(rule: Any, rules: tuple[str, str], name: str) -> int:
    """A rule by its name, or by the number that a fitted tree's ``parms`` has for it."""
    if np.isscalar(rule) and rule in (1, 2):
        return 1 if rule == 1 else 2
    return rules.index(match_option(rule, rules, name)) + 1


def _loss_matrix(loss: Any, labels: tuple[str, ...]) -> Floats:
    loss, classes = matrix_by_name(loss, labels, "loss"), len(labels)
    cells = numeric_matrix(loss, "loss").values.ravel("F")  # a flat vector fills columns, as in R
    cells = numeric_vector(cells, "loss", length=classes**2, minimum=0)
    matrix = cells.reshape(classes, classes).T.copy()
    if matrix.diagonal().any():
        raise ArgumentError("'loss' must have zeros on its diagonal")
    if not matrix.any(axis=1).all():
        raise ArgumentError("'loss' has a row of zeros")
    return matrix
