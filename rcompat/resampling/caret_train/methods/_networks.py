"""The package nnet's models."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from ....base import _maths
from ....base._columns import Levels
from ....base._errors import warn
from ....base._sequences import seq
from ....base._types import Floats
from ....declarations import Learner
from .._averaged import AVERAGED, fit_averaged
from .._cases import Cases
from ._method import (
    EVERY_PREDICTOR,
    Grid,
    Method,
    Point,
    Request,
    crossed,
    drawn_from,
    drawn_powers,
    from_to,
    keywords_of,
)


def _decays(length: int) -> Floats:
    return np.append(0.0, _maths.pow(10, seq(-1, -4, length_out=length - 1)))


class Multinomial(Method):
    name: ClassVar[str] = "multinom"
    label: ClassVar[str] = "Penalized Multinomial Regression"
    learner_name: ClassVar[str] = "multinom"
    parameters: ClassVar = {"decay": "Weight Decay"}
    simplest_first: ClassVar[tuple[str, ...]] = ("-decay",)
    uses_weights = has_own_importance = True

    def grid(self, cases: Cases, length: int) -> Grid:
        return {"decay": _decays(length)}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"decay": drawn_powers(10, -5, 1, length)}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        return self.learner(cases.levels).fit(
            EVERY_PREDICTOR, cases.with_outcome, weights=cases.weights, **point, **request.arguments
        )


class Network(Multinomial):
    name, label, learner_name = "nnet", "Neural Network", "nnet"
    parameters: ClassVar = {"size": "#Hidden Units", "decay": "Weight Decay"}
    simplest_first = ("size", "-decay")

    def grid(self, cases: Cases, length: int) -> Grid:
        return crossed(size=from_to(1, length) * 2.0 - 1, decay=_decays(length))

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"size": drawn_from(from_to(1, 20), length), **super().random_grid(cases, length)}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        if self.name == "nnet" and cases.skips_a_class:
            warn(
                "a class has no training rows in a resample; R's nnet then mislabels the later "
                "classes, so caret's measures differ from these"
            )
        return super().fit(cases, point, request)

    def class_order(self, model: Any, levels: Levels) -> list[str]:
        has_one_output = self.name == "nnet" and len(levels) == 2
        return list(levels.labels[:: -1 if has_one_output else 1])


class AveragedNetworks(Network):
    name, label = "avNNet", "Model Averaged Neural Network"
    parameters: ClassVar = Network.parameters | {"bag": "Bagging"}
    has_own_importance = False

    def learner(self, levels: Levels | None) -> Learner:
        return AVERAGED

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return Network().keywords(levels) | keywords_of(fit_averaged)

    def grid(self, cases: Cases, length: int) -> Grid:
        return {**super().grid(cases, length), "bag": np.zeros(length * length, dtype=bool)}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {**super().random_grid(cases, length), "bag": drawn_from([True, False], length)}


METHODS = (Network(), AveragedNetworks(), Multinomial())
