"""The benchmark's rows: which declared learners take part, and with what settings."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rcompat.declarations import BINARY, REGRESSION, Learner, learner_named

_MANY_WEIGHTS = {"MaxNWts": 10000}


@dataclass(frozen=True)
class Entry:
    """A point of the ``grid`` overrides the ``fixed`` arguments.

    ``built_on`` is the package of R's side, for a learner that R itself lacks. ``only_for`` leaves
    out kinds of response that the learner takes.
    """

    name: str
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    built_on: str | None = None
    only_for: tuple[str, ...] | None = None

    @property
    def learner(self) -> Learner:
        return learner_named(self.name)

    @property
    def package(self) -> str:
        return str(self.built_on or self.learner.package)

    @property
    def applies_to(self) -> tuple[str, ...]:
        return self.only_for or self.learner.responses


def _by_name(*entries: Entry) -> dict[str, Entry]:
    return {entry.name: entry for entry in entries}


TALK_LEARNERS = _by_name(
    Entry("nnet", {"size": (1, 3, 5), "decay": (0.1, 1)}, _MANY_WEIGHTS),
    Entry("lvq", {"size": (10, 20, 40)}),
    Entry("svm", {"cost": (0.25, 1, 4, 16), "gamma": (2**-7, 2**-5, 2**-3)}),
    Entry("bagging"),
    Entry("randomForest", {"mtry": (2, 4, 8)}),
    Entry("lda"),
    Entry("glm"),
    Entry("rpart", {"cp": (0.03, 0.01, 0.003)}, {"xval": 0}),
)
LEARNERS = TALK_LEARNERS | _by_name(
    Entry("knn", {"k": (1, 3, 5, 9)}),
    Entry("multinom", {"decay": (0.1, 1)}, _MANY_WEIGHTS),
    Entry("gbm", {"interaction_depth": (1, 3)}, only_for=(BINARY, REGRESSION)),
    Entry("adaboost", built_on="rpart", only_for=(BINARY,)),
    Entry("ksvm", {"C": (0.25, 1, 4)}),
)


def expand_grid(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """R's ``expand.grid``: the first parameter varies fastest. No parameters give no points."""
    points = itertools.product(*reversed(list(grid.values()))) if grid else ()
    return [dict(zip(grid, reversed(point))) for point in points]
