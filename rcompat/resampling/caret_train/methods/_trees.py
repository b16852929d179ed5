"""Trees, and their ensembles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from ....base import _maths
from ....base._columns import Column, Factor, Levels, as_column, as_factor
from ....base._distributions import runif
from ....base._errors import ArgumentError, FitError
from ....base._sample import sample_positions
from ....base._sequences import seq
from ....base._sums import r_mean, r_var
from ....base._table import Table
from ....base._types import Floats
from ....declarations import public
from ....measures import class_summary, number_summary
from .._cases import Cases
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

_MANY_PREDICTORS = 500
_DEEPEST = 30


class Forest(Method):
    name, label, learner_name = "rf", "Random Forest", "randomForest"
    parameters: ClassVar = {"mtry": "#Randomly Selected Predictors"}
    simplest_first = ("mtry",)
    has_out_of_bag = has_own_importance = True

    def grid(self, cases: Cases, length: int) -> Grid:
        width = len(cases.table.names)
        if length == 1:
            return {"mtry": [float(math.isqrt(width) if cases.levels else max(width // 3, 1))]}
        if width < _MANY_PREDICTORS or width <= length:
            spaced = seq(2, width, length_out=min(width, length))
        else:
            spaced = _maths.pow(2, seq(1, _maths.log2(width), length_out=length))
        distinct = pd.unique(np.floor(spaced).astype(np.float64))
        if (count := len(distinct)) < len(spaced):
            print(
                f"note: only {count} unique complexity parameters in default grid. "
                f"Truncating the grid to {count} .\n"
            )
        return {"mtry": distinct}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"mtry": pd.unique(drawn_from(from_to(1, len(cases.table.names)), length))}

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        with nullcontext() if request.kept else self.learner(cases.levels).only_predicting():
            return super().fit(cases, point, request)

    def out_of_bag(self, model: Any) -> dict[str, float]:
        if model.type == "regression":
            return {"RMSE": math.sqrt(max(model.mse[-1], 0)), "Rsquared": model.rsq[-1]}
        agreement = class_summary(as_factor(model.predicted, "y"), as_factor(model.y, "y"))
        return {"Accuracy": 1 - model.err_rate.iat[-1, 0], "Kappa": agreement["Kappa"]}


class _Tree(Method):
    label, learner_name = "CART", "rpart"
    uses_weights = has_own_importance = True

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return super().keywords(levels) | keywords_of(public("rpart_control"))

    def _steps(self, cases: Cases) -> pd.DataFrame:
        """A full tree's ``cptable``. Of caret's cross-validation, only the draw counts."""
        tree = public("rpart")(EVERY_PREDICTOR, cases.with_outcome, cp=0, xval=0)
        sample_positions(len(tree.where))
        return tree.cptable

    def _grow(self, cases: Cases, request: Request, **settings: Any) -> Any:
        arguments = dict(request.arguments)
        given = arguments.pop("control", None) or {}
        control = {**(given if isinstance(given, Mapping) else vars(given)), **settings, "xval": 0}
        if not request.kept and request.only_numbers:
            control |= {"maxcompete": 0, "maxsurrogate": 0}
        return self.learner(cases.levels).fit(
            EVERY_PREDICTOR, cases.with_outcome, weights=cases.weights, control=control, **arguments
        )


class TreeByComplexity(_Tree):
    name = "rpart"
    parameters: ClassVar = {"cp": "Complexity Parameter"}
    simplest_first = ("-cp",)

    def grid(self, cases: Cases, length: int) -> Grid:
        steps = self._steps(cases)["CP"].to_numpy()
        if len(steps) < length:
            return {"cp": seq(steps.min(), steps.max(), length_out=length).astype(np.float64)}
        return {"cp": steps[:length]}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"cp": pd.unique(drawn_from(self._steps(cases)["CP"], length))}

    def share_fits(self, points: list[Point]) -> list[list[Point]]:
        return [sorted(points, key=itemgetter("cp"))]

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        if request.is_final:
            return self._grow(cases, request, cp=0).prune(point["cp"])
        return self._grow(cases, request, cp=point["cp"])

    def submodels(self, model: Any, points: Sequence[Point]) -> list[Any]:
        return [model, *(model._predicting_as_pruned(point["cp"]) for point in points[1:])]


class TreeByDepth(_Tree):
    name = "rpart2"
    parameters: ClassVar = {"maxdepth": "Max Tree Depth"}
    simplest_first = ("maxdepth",)

    def _depths(self, cases: Cases) -> Floats:
        splits = self._steps(cases)["nsplit"].to_numpy()
        if not len(depths := splits[(splits > 0) & (splits <= _DEEPEST)]):
            raise FitError("a tree finds no split in these data, so there is no depth to try")
        return depths

    def grid(self, cases: Cases, length: int) -> Grid:
        depths = self._depths(cases)
        if (count := len(depths)) < length:
            print(
                f"note: only {count} possible values of the max tree depth from the initial fit.\n"
                f" Truncating the grid to {count} .\n"
            )
        return {"maxdepth": depths[:length]}

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {"maxdepth": pd.unique(drawn_from(self._depths(cases), length))}

    def share_fits(self, points: list[Point]) -> list[list[Point]]:
        return [sorted(points, key=itemgetter("maxdepth"), reverse=True)]

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        return self._grow(cases, request, maxdepth=point["maxdepth"])

    def submodels(self, model: Any, points: Sequence[Point]) -> list[Any]:
        """As in caret, a sub-model's depth is taken for a number of splits."""
        steps = model.cptable.to_numpy()
        if len(points) > 1 and len(steps) < 2:
            raise FitError("the tree has no split, so it has no smaller trees")
        cuts = (_complexity_at(point["maxdepth"], steps[:, 1], steps[:, 0]) for point in points[1:])
        return [model, *map(model._predicting_as_pruned, cuts)]


def _complexity_at(size: float, sizes: Floats, complexities: Floats) -> float:
    if size > sizes[-1]:
        return complexities.min() * 0.99
    above = np.searchsorted(sizes, size)
    if sizes[above] == size:
        return complexities[above]
    share = (size - sizes[above - 1]) / (sizes[above] - sizes[above - 1])
    return complexities[above - 1] + (complexities[above] - complexities[above - 1]) * share


class BaggedTrees(Method):
    name, label, learner_name = "treebag", "Bagged CART", "bagging"
    has_out_of_bag = has_own_importance = True

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        # An ensemble that keeps its predictors grows quicker.
        arguments = {"keepX": not request.kept, **request.arguments}
        return public("ipredbagg")(cases.y_series(), cases.table, **arguments)

    def out_of_bag(self, model: Any) -> dict[str, float]:
        """The mean and spread of single trees' measures, each on the rows outside its sample."""
        if model.X is None:
            raise ArgumentError("out-of-bag estimates of 'treebag' need keepX=True")
        y, each = as_column(model.y, "y"), []
        for member in model.mtrees:
            rows = np.setdiff1d(np.arange(len(y)), member.bindx - 1)
            if isinstance(y, Factor):
                labels = as_factor(member.btree.predict(model.X.take(rows), type="class"), "y")
                each.append(class_summary(labels.recode(y.levels), y[rows]))
            else:
                numbers = member.btree.predict(model.X.take(rows)).to_numpy()
                each.append(number_summary(numbers, y[rows]))
        known = {name: values.dropna().to_numpy() for name, values in pd.DataFrame(each).items()}
        known.pop("MAE", None)
        means = {name: r_mean(values) for name, values in known.items()}
        return means | {f"{name}SD": math.sqrt(r_var(values)) for name, values in known.items()}


class _Stage(NamedTuple):
    """A boosted model after one of several numbers of trees, which are predicted in one pass."""

    model: Any
    counts: tuple[int, ...]
    place: int

    def means(self, x: Table) -> Floats:
        """The response's mean: a vector, or a column for each of more than two classes."""
        key = (self.model, self.counts)
        if key not in x.memo:
            x.memo[key] = np.asarray(self.model.predict(x, list(self.counts), type="response"))
        means = x.memo[key]
        return means if means.ndim == 1 else means[..., self.place]


class Boosting(Method):
    name, label, learner_name = "gbm", "Stochastic Gradient Boosting", "gbm"
    parameters: ClassVar = {
        "n.trees": "# Boosting Iterations",
        "interaction.depth": "Max Tree Depth",
        "shrinkage": "Shrinkage",
        "n.minobsinnode": "Min. Terminal Node Size",
    }
    simplest_first = ("n.trees", "interaction.depth", "shrinkage")
    uses_weights = has_own_importance = True
    _shape = ("shrinkage", "interaction.depth", "n.minobsinnode")

    def keywords(self, levels: Levels | None) -> frozenset[str]:
        return keywords_of(public("gbm_fit")) - {"w"}

    def grid(self, cases: Cases, length: int) -> Grid:
        steps = from_to(1, length)
        varied = {"interaction.depth": steps, "n.trees": steps * 50.0}
        return crossed(**varied, **{"shrinkage": 0.1, "n.minobsinnode": 10.0})

    def random_grid(self, cases: Cases, length: int) -> Grid:
        return {
            "n.trees": np.floor(runif(length, 1, 5000)),
            "interaction.depth": drawn_from(from_to(1, 10), length),
            "shrinkage": runif(length, 0.001, 0.6),
            "n.minobsinnode": drawn_from(from_to(5, 25), length),
        }

    def share_fits(self, points: list[Point]) -> list[list[Point]]:
        if len(points) == 1:
            return [points]
        shape, groups = itemgetter(*self._shape), []
        points = [{name: point[name] for name in (*self._shape, "n.trees")} for point in points]
        for _, alike in itertools.groupby(sorted(points, key=shape), shape):
            group = list(alike)
            largest = max(group, key=itemgetter("n.trees"))
            groups.append([largest, *(point for point in group if point is not largest)])
        return groups

    def fit(self, cases: Cases, point: Point, request: Request) -> Any:
        y, loss = cases.y, "gaussian"
        if isinstance(y, Factor) and len(y.levels) == 2:
            y, loss = np.where(y.codes < 0, np.nan, y.codes == 0), "bernoulli"
        elif isinstance(y, Factor):
            loss = "multinomial"
        tuned = {name.replace(".", "_"): value for name, value in point.items()}
        arguments = {"distribution": loss, "keep_data": request.kept, **request.arguments}
        return public("gbm_fit")(cases.table, y, w=cases.weights, **tuned, **arguments)

    def submodels(self, model: Any, points: Sequence[Point]) -> list[Any]:
        counts = tuple(int(point["n.trees"]) for point in points)
        return [_Stage(model, counts, place) for place in range(len(counts))]

    def predict(self, model: Any, x: Table, levels: Levels | None) -> Column:
        means = model.means(x)
        if levels is None:
            return means.copy()
        return classes_from(means < 0.5 if means.ndim == 1 else means.argmax(axis=1), means, levels)

    def probabilities(self, model: Any, x: Table, levels: Levels) -> Floats:
        means = model.means(x)
        if means.ndim == 1:
            return np.column_stack([means, 1 - means])
        by_class = pd.DataFrame(means, columns=model.model.classes)
        return by_class.reindex(columns=list(levels.labels), fill_value=0.0).to_numpy()


METHODS = (Forest(), TreeByComplexity(), TreeByDepth(), BaggedTrees(), Boosting())
