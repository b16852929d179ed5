"""Support vector machines: kernlab's three, and e1071's linear one."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from ....base import _maths
from ....base._columns import Column, Factor, Levels
from ....base._distributions import runif
from ....base._errors import warn
from ....base._sums import r_mean, row_sums
from ....base._table import Table, numeric_matrix
from ....base._types import Floats
from ....declarations import public
from .._cases import Cases, is_finite
from ._method import (
    Grid,
    Method,
    Point,
    Request,
    classes_from,
    crossed,
    drawn_from,
    drawn_powers,
    from_to,
)

_TITLE = "Support Vector Machines with {} Kernel"


def _costs(length: int) -> Floats:
    return np.ldexp(1.0, from_to(1, length) - 3)


def _drawn_costs(length: int) -> Floats:
    return drawn_powers(2, -5, 10, length)


class _Kernlab(Method):
    """With a probability model, the predicted class is the likeliest, and not the most voted."""

    learner_name = "ksvm"

    def kernel(self, point: Point) -> Any:
        raise NotImplementedError

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return super().keywords(levels) - {"kernel", "kpar"}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        arguments = {"prob_model": request.probabilities, **request.arguments}
        return self.learner(cases.levels).fit(
            cases.table, cases.y, kernel=self.kernel(point), C=point["C"], **arguments
        )

    def predict(self, model: Any, x: Table, levels: Levels | None) -> Column:
        if levels is None:
            return super().predict(model, x, levels)
        if model.prob_model[0] is not None:
            shares = self._shares(model, x, levels)
            return classes_from(shares.argmax(axis=1), shares, levels)
        if _gives_up(_has_missing(x), "the new rows have missing values"):
            return Factor(np.full(len(x), -1, np.int32), levels)
        return super().predict(model, x, levels)

    def probabilities(self, model: Any, x: Table, levels: Levels) -> Floats:
        shares = self._shares(model, x, levels)
        if (shares < 0).any():
            shares = np.where(shares < 0, 0.0, shares)
            return shares / row_sums(shares)[:, None]
        return shares

    def _shares(self, model: Any, x: Table, levels: Levels) -> Floats:
        if _gives_up(model.nclass < len(levels), "a class has no training rows") or _gives_up(
            _has_missing(x), "the new rows have missing values"
        ):
            return np.full((len(x), len(levels)), np.nan)
        if model not in x.memo:
            x.memo[model] = super().probabilities(model, x, levels)
        return x.memo[model]


def _has_missing(x: Table) -> bool:
    return not is_finite(x) and bool(np.isnan(numeric_matrix(x, "newdata").values).any())


def _gives_up(condition: bool, reason: str) -> bool:
    if condition:
        warn(f"as in caret, all of kernlab's predictions are NA, because {reason}")
    return condition


class RadialMachine(_Kernlab):
    name, label = "svmRadial", _TITLE.format("Radial Basis Function")
    parameters: ClassVar = {"sigma": "Sigma", "C": "Cost"}
    simplest_first = ("C", "-sigma")

    def grid(self, cases: Cases, length: int) -> Grid:
        return crossed(sigma=r_mean(_sigmas(cases)[::2].copy()), C=_costs(length))

    def random_grid(self, cases: Cases, length: int) -> Grid:
        logs = _maths.log(_sigmas(cases))
        margin = 0.75 * (logs.max() - logs.min())
        sigmas = _maths.exp(runif(length, logs.min() - margin, logs.max() + margin))
        return {"sigma": sigmas, "C": _drawn_costs(length)}

    def kernel(self, point: Point) -> Any:
        return public("rbfdot")(point["sigma"])


def _sigmas(cases: Cases) -> Floats:
    return public("sigest")(cases.table).to_numpy()


class LinearMachine(_Kernlab):
    name, label = "svmLinear", _TITLE.format("Linear")
    parameters: ClassVar = {"C": "Cost"}
    simplest_first = ("C",)

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"C": [1.0]}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"C": _drawn_costs(length)}

    def kernel(self, point: Point) -> Any:
        return public("vanilladot")()


class PolynomialMachine(_Kernlab):
    name, label = "svmPoly", _TITLE.format("Polynomial")
    parameters: ClassVar = {"degree": "Polynomial Degree", "scale": "Scale", "C": "Cost"}
    simplest_first = ("degree", "C", "scale")

    def grid(self, cases: Cases, length: int) -> Grid:
        scales = _maths.pow(10, from_to(1, length) - 4)
        return crossed(degree=from_to(1, min(length, 3)), scale=scales, C=_costs(length))

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {
            "degree": drawn_from(from_to(1, 3), length),
            "scale": drawn_powers(10, -5, _maths.log10(2), length),
            "C": _drawn_costs(length),
        }

    def kernel(self, point: Point) -> Any:
        return public("polydot")(point["degree"], point["scale"], offset=1)


class LibsvmLinear(Method):
    name, label, learner_name = "svmLinear2", _TITLE.format("Linear"), "svm"
    parameters: ClassVar = {"cost": "Cost"}
    simplest_first = ("cost",)

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return super().keywords(levels) - {"kernel"}

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"cost": _costs(length)}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"cost": _drawn_costs(length)}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        arguments = {"probability": request.probabilities, **request.arguments}
        return self.learner(cases.levels).fit(
            cases.table, cases.y, kernel="linear", **point, **arguments
        )

    def class_order(self, model: Any, levels: Levels) -> list[str]:
        return [levels.labels[code - 1] for code in model.labels]


METHODS = (RadialMachine(), LinearMachine(), PolynomialMachine(), LibsvmLinear())
