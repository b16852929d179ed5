"""The benchmark's rows. How each is called is up to each engine."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

BINARY, MULTICLASS, REGRESSION = "two classes", "more than two classes", "regression"
_CLASSES = (BINARY, MULTICLASS)
_ALL = (*_CLASSES, REGRESSION)


@dataclass(frozen=True)
class Learner:
    package: str
    grid: Mapping[str, Sequence[Any]]
    applies_to: tuple[str, ...] = _ALL


TALK_LEARNERS = {
    "nnet": Learner("nnet", {"size": (1, 3, 5), "decay": (0.1, 1)}),
    "lvq": Learner("class", {"size": (10, 20, 40)}, _CLASSES),
    "svm": Learner("e1071", {"cost": (0.25, 1, 4, 16), "gamma": (2**-7, 2**-5, 2**-3)}),
    "bagging": Learner("ipred", {}),
    "randomForest": Learner("randomForest", {"mtry": (2, 4, 8)}),
    "lda": Learner("MASS", {}, _CLASSES),
    "glm": Learner("stats", {}, (BINARY, REGRESSION)),
    "rpart": Learner("rpart", {"cp": (0.03, 0.01, 0.003)}),
}
LEARNERS = TALK_LEARNERS | {
    "knn": Learner("class", {"k": (1, 3, 5, 9)}, _CLASSES),
    "multinom": Learner("nnet", {"decay": (0.1, 1)}, _CLASSES),
    "gbm": Learner("gbm", {"interaction_depth": (1, 3)}, (BINARY, REGRESSION)),
    "adaboost": Learner("rpart", {}, (BINARY,)),
    "ksvm": Learner("kernlab", {"C": (0.25, 1, 4)}),
}


def problem_kind(classes: int) -> str:
    return {0: REGRESSION, 2: BINARY}.get(classes, MULTICLASS)


def expand_grid(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """R's ``expand.grid``: the first parameter varies fastest. No parameters give no points."""
    points = itertools.product(*reversed(list(grid.values()))) if grid else ()
    return [dict(zip(grid, reversed(point))) for point in points]
