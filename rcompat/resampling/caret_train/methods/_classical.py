"""Linear models, discriminants, neighbours and codebooks."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from ....base._arguments import whole_number
from ....base._columns import Column, Levels
from ....base._errors import DataError, RDefectWarning, warn
from ....base._sequences import seq
from ....base._table import Table
from ....declarations import Learner, learner_named, public
from ....formula import quote_name
from .._cases import OUTCOME, Cases
from ._method import (
    EVERY_PREDICTOR,
    Grid,
    Method,
    Point,
    Request,
    classes_from,
    crossed,
    drawn_from,
    from_to,
    keywords_of,
)


class _Discriminant(Method):
    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return super().keywords(levels) - {"CV"}  # which gives no model


class LinearDiscriminant(_Discriminant):
    name, label, learner_name = "lda", "Linear Discriminant Analysis", "lda"


class QuadraticDiscriminant(_Discriminant):
    name, label, learner_name = "qda", "Quadratic Discriminant Analysis", "qda"


class Generalised(Method):
    name: ClassVar[str] = "glm"
    label: ClassVar[str] = "Generalized Linear Model"
    learner_name = "glm"
    uses_weights = has_own_importance = True

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        return self._glm(EVERY_PREDICTOR, cases, **request.arguments)

    def _glm(self, formula: str, cases: Cases, **arguments: Any) -> Any:
        if cases.levels and len(cases.levels) > 2:
            raise DataError("glm models can only use 2-class outcomes")
        arguments.setdefault("family", "binomial" if cases.levels else "gaussian")
        learner = self.learner(cases.levels)
        return learner.fit(formula, cases.with_outcome, weights=cases.weights, **arguments)

    def predict(self, model: Any, x: Table, levels: Levels | None) -> Column:
        means: Any = super().predict(model, x, None)
        return means if levels is None else classes_from(means >= 0.5, means, levels)


class Stepwise(Generalised):
    name, label = "glmStepAIC", "Generalized Linear Model with Stepwise Feature Selection"
    has_own_importance = False

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return keywords_of(public("stepAIC")) - {"object"} | {"family"}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        search, start = dict(request.arguments), EVERY_PREDICTOR
        family = {"family": search.pop("family")} if "family" in search else {}
        if search.get("direction") == "forward":
            start = f"{OUTCOME} ~ 1"
            everything = f"{OUTCOME} ~ {' + '.join(map(quote_name, cases.table.names))}"
            search.setdefault("scope", {"lower": start, "upper": everything})
        return public("stepAIC")(self._glm(start, cases, **family), **search)


class LeastSquares(Method):
    name, label, learner_name = "lm", "Linear Regression", "lm"
    parameters: ClassVar = {"intercept": "intercept"}
    uses_weights = has_own_importance = True

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"intercept": [True]}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        formula = EVERY_PREDICTOR if point["intercept"] else f"{OUTCOME} ~ 0 + ."
        return self.learner(None).fit(
            formula, cases.with_outcome, weights=cases.weights, **request.arguments
        )


class Neighbours(Method):
    name, label = "knn", "k-Nearest Neighbors"
    parameters: ClassVar = {"k": "#Neighbors"}
    simplest_first = ("-k",)

    def learner(self, levels: Levels | None) -> Learner:
        return learner_named("knnreg" if levels is None else "knn3")

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return frozenset(() if levels is None else ("l", "use_all", "prob"))

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"k": 3 + 2 * from_to(1, length)}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        step = len(cases.levels) if cases.levels else 1
        return {"k": drawn_from(np.arange(1.0, max(len(cases) // 3, 1) + 1, step), length)}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        if not request.kept and (earlier := cases.table.memo.get(self)):
            return replace(earlier, k=whole_number(point["k"], "k", minimum=1))
        if "l" in request.arguments and not request.is_final:
            # R takes this for an abbreviation of one of caret's own arguments.
            warn("as in caret, only the final model gets 'l', and no resample", RDefectWarning)
            request = replace(request, arguments={**request.arguments, "l": 0})
        if cases.skips_a_class:
            raise DataError("caret's knn cannot predict when a class has no training rows")
        model = super().fit(cases, point, request)
        cases.table.memo[self] = replace(model, call=None)  # the call holds the table
        return model


class Quantisation(Method):
    name, label, learner_name = "lvq", "Learning Vector Quantization", "lvq"
    parameters: ClassVar = {"size": "Codebook Size", "k": "#Prototypes"}
    simplest_first = ("-k", "-size")

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return keywords_of(public("lvq3")) - {"cl", "codebk"}

    def grid(self, cases: Cases, length: int) -> Grid:
        fewest = _usual_codes(cases)
        sizes = np.floor(seq(fewest, 2 * fewest, length_out=length)).astype(np.float64)
        return _feasible(crossed(size=sizes, k=from_to(1, length) * 5.0 - 4), len(cases))

    def random_grid(self, cases: Cases, length: int) -> Grid:
        fewest = _usual_codes(cases)
        sizes = drawn_from(from_to(fewest, 2 * fewest), length)
        neighbours = drawn_from(from_to(1, max(len(cases) - 2, 1)), length)
        return _feasible({"size": sizes, "k": neighbours}, len(cases))

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        k = min(point["k"], len(cases) - len(cases.levels or ()))
        start = public("lvqinit")(cases.table, cases.y, size=point["size"], k=k)
        return public("lvq3")(cases.table, cases.y, start, **request.arguments)


def _usual_codes(cases: Cases) -> int:
    classes, width = len(cases.levels or ()), len(cases.table.names)
    return min(round(0.4 * classes * (classes - 1 + width / 2)), len(cases))


def _feasible(grid: Grid, rows: int) -> Grid:
    kept = (grid["size"] < rows) & (grid["k"] < rows)
    return {name: values[kept] for name, values in grid.items()}


METHODS = (
    LinearDiscriminant(),
    QuadraticDiscriminant(),
    Generalised(),
    Stepwise(),
    LeastSquares(),
    Neighbours(),
    Quantisation(),
)
