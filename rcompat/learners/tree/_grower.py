"""From predictors and a target to trees: work space, growth and cross-validation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...base._arguments import check_size
from ...base._errors import DataError
from ...base._types import Floats, Ints
from ._control import RpartControl
from ._predictors import Predictors
from ._tree import Tree
from .kernels._grow import PROGRESS, STEP, Growth, grow
from .kernels._layout import DEEPEST, NODE, POISSON, SPLIT, Inputs, Rules, Scratch, Target
from .kernels._order import arrange, encode, restrict
from .kernels._route import add_held_out_errors, route

#: With three classes or more, the divisions of a factor double with each level: here to 2**34.
MOST_LEVELS_FOR_MANY_CLASSES = 35
_FIRST_CAPACITY = 128


class Ranking:
    """Predictors made ready for any sample of their rows."""

    def __init__(self, predictors: Predictors, x: Floats) -> None:
        self.predictors = predictors
        self.level_counts = predictors.unordered_counts
        finite = np.isfinite(x)
        self.incomplete = ~finite.all(axis=1)
        # R fits as if infinite values were missing, but predicts from them as numbers.
        complete = not self.incomplete.any()
        self.x = x if complete else np.where(finite, x, np.nan)
        # Only ranks are taken from this order, so it may break ties in any way.
        self._entries = np.argsort(x if complete else np.where(finite, x, 0.0), axis=1)
        self._tied = encode(self.x, self.level_counts, self._entries)
        self._untied = np.zeros_like(self._tied)

    def order(self, rows: Ints, ties_matter: bool) -> Ints:
        """Each predictor's entries for these rows. Copies of a row are alike in any order."""
        tied = self._tied if ties_matter else self._untied
        return arrange(self._entries, self.level_counts, tied, rows)


def ties_matter(target: Target) -> bool:
    """Whether the order of equal values can change a sum: not if all terms are whole numbers."""
    unit_factors = (target.split_factor == 1).all() and (target.risk_factor == 1).all()
    return not (len(target.loss) and unit_factors and (target.weight == 1).all())


class Grower:
    """Grows trees on one set of predictors, in work space that they share."""

    def __init__(
        self, ranking: Ranking, control: RpartControl, classes: int, cost: Floats | None = None
    ) -> None:
        variables, rows = ranking.x.shape
        self.control = control
        self._predictors = ranking.predictors
        self._inputs = Inputs(
            ranking.x,
            ranking.level_counts,
            ranking.incomplete,
            np.ones(variables) if cost is None else cost,
        )
        self._equal_costs = cost is None or bool((cost == cost[0]).all())
        self._scratch = _scratch(ranking.level_counts, rows, classes)
        room = self._scratch.found_directions
        self._growth = Growth(
            nodes=np.empty(_FIRST_CAPACITY, NODE),
            details=np.empty((_FIRST_CAPACITY, classes + 1)),
            splits=np.empty(4 * _FIRST_CAPACITY + 2 * variables, SPLIT),
            directions=np.empty(4 * _FIRST_CAPACITY + 2 * len(room), np.int8),
            where=np.empty(rows, np.int64),
            path=np.empty(DEEPEST + 1, STEP),
            progress=np.empty(1, PROGRESS),
        )

    def tree(
        self,
        target: Target,
        order: Ints,
        rows: Ints,
        competitors: bool = True,
        all_surrogates: bool = True,
    ) -> Tree:
        """Grow on ``rows``, using up ``order``. Complexities are not yet scaled.

        Competitors never change a prediction. Nor, for rows that are as complete as the data, do
        the surrogates that are left out without ``all_surrogates``.
        """
        if len(target.loss) > 2:
            self._check_level_counts(rows)
        if len(rows) > len(self._scratch.spare):
            size = len(rows)
            self._scratch = self._scratch._replace(
                spare=np.empty(size, np.int64), gains=np.empty(size)
            )
        self._scratch.record[0] = 0.0
        self._grow(target, self._rules(target, competitors, all_surrogates), order, rows, np.nan)
        growth = self._growth
        node_count, split_count, level_count = growth.progress[0].item()[:3]
        width = len(target.loss) + 1 if len(target.loss) else int(target.criterion == POISSON)
        splits = _copy(growth.splits[:split_count])
        if self._predictors.any_ordered:
            # R stores a set of levels, so a code that equals the cut turns from high to low.
            ordered, cuts = self._predictors.ordered[splits["variable"]], splits["cut"]
            cuts[ordered] = np.floor(cuts[ordered]) + 0.5
        return Tree(
            _copy(growth.nodes[:node_count]),
            growth.details[:node_count, :width].copy(),
            splits,
            growth.directions[:level_count].copy(),
            growth.where[rows],
        )

    def cross_validate(
        self, target: Target, order: Ints, folds: Folds, alpha: float, steps: Floats
    ) -> tuple[Floats, Floats]:
        """The held-out risk of the tree at each step of its pruning, and its standard error."""
        with np.errstate(invalid="ignore"):
            thresholds = np.append(10 * steps[0], np.sqrt(steps[:-1] * steps[1:]))
            sums, usesurrogate = np.zeros((3, len(steps))), self.control.usesurrogate
            for tree, held_out in self._fold_trees(target, order, folds, alpha, thresholds):
                add_held_out_errors(
                    tree, self._inputs.x, target, held_out, usesurrogate, thresholds, sums
                )
            return sums[0], np.sqrt(sums[1] - sums[0] * sums[0] / target.weight.cumsum()[-1])

    def cross_predict(
        self, target: Target, order: Ints, folds: Folds, root_risk: float, cp: Floats, width: int
    ) -> Floats:
        """The first ``width`` responses of the node that each held-out row reaches, for each cp."""
        check_size("the predictions", len(target.weight), len(cp), width)
        predictions = np.full((len(target.weight), len(cp), width), np.nan)
        # A row never climbs back, so a threshold above an earlier one acts as that one.
        thresholds = np.fmin.accumulate(cp) * root_risk
        alpha = self.control.cp * root_risk
        for tree, held_out in self._fold_trees(target, order, folds, alpha, thresholds):
            x = self._inputs.x.take(held_out, axis=1)
            for step, threshold in enumerate(thresholds):
                reached = route(tree, x, self.control.usesurrogate, True, threshold)
                predictions[held_out, step, 0] = tree[0]["value"][reached]
                predictions[held_out, step, 1:] = self._growth.details[reached, : width - 1]
        return predictions

    def _fold_trees(
        self, target: Target, order: Ints, folds: Folds, alpha: float, thresholds: Floats
    ) -> Iterator[tuple[Any, Ints]]:
        """Each fold's tree and held-out rows. ``thresholds`` follow the fold's weight, in place."""
        rules = self._rules(target, competitors=False, all_surrogates=False)
        restricted = np.empty_like(order)
        last_weight = target.weight.cumsum()[-1]
        for fold in range(1, folds[1] + 1):
            training = folds[0] != fold
            rows = training.nonzero()[0]
            weight = target.weight[rows].cumsum()[-1] if len(rows) else 0.0
            # Rescaled from the last fold's values, whose rounding errors thus stay.
            ratio, last_weight = weight / last_weight, weight
            thresholds *= ratio
            alpha *= ratio
            restrict(order, training, restricted)
            self._grow(target, rules, restricted, rows, alpha)
            growth = self._growth
            yield (growth.nodes, growth.splits, growth.directions), (~training).nonzero()[0]

    def _grow(self, target: Target, rules: Rules, order: Ints, rows: Ints, alpha: float) -> None:
        self._growth.progress[0] = (0, 0, 0, 0, 0.0, 0.0)
        cp = self.control.cp
        while not grow(
            self._inputs, target, rules, self._scratch, self._growth, order, rows, cp, alpha
        ):
            self._enlarge()

    def _enlarge(self) -> None:
        """Double the output arrays that are over half full."""
        growth = self._growth
        nodes, splits, levels = growth.progress[0].item()[:3]
        needed = {
            "nodes": nodes,
            "details": nodes,
            "splits": splits + 2 * len(self._inputs.x),
            "directions": levels + 2 * len(self._scratch.found_directions),
        }
        for name, length in needed.items():
            old = getattr(growth, name)
            if 2 * length > len(old):
                larger = np.empty((2 * len(old), *old.shape[1:]), old.dtype)
                larger[: len(old)].view(np.uint8)[...] = old.view(np.uint8)
                self._growth = self._growth._replace(**{name: larger})

    def _rules(self, target: Target, competitors: bool, all_surrogates: bool) -> Rules:
        control, unit_weights = self.control, bool((target.weight == 1).all())
        maxcompete = control.maxcompete if competitors else 0
        return Rules(
            minsplit=control.minsplit,
            minbucket=control.minbucket,
            maxdepth=control.maxdepth,
            maxcompete=maxcompete,
            maxsurrogate=control.maxsurrogate,
            usesurrogate=control.usesurrogate,
            surrogatestyle=control.surrogatestyle,
            all_surrogates=all_surrogates,
            # With one competitor, losers decide whether R forgets it.
            skips_losers=self._equal_costs and maxcompete != 1,
            unit_weights=unit_weights,
            some_weightless=not (unit_weights or target.weight.all()),
        )

    def _check_level_counts(self, rows: Ints) -> None:
        for variable in np.flatnonzero(self._inputs.level_counts > MOST_LEVELS_FOR_MANY_CLASSES):
            codes = self._inputs.x[variable, rows]
            count = len(np.unique(codes[~np.isnan(codes)]))
            if count > MOST_LEVELS_FOR_MANY_CLASSES:
                raise DataError(
                    f"factor {self._predictors.names[variable]} has {count} levels; with more "
                    f"than two classes all of its 2**{count - 1} divisions would be tried. "
                    "Merge levels, order them, or leave it out"
                )


#: Each row's fold from 1, and the number of folds.
Folds = tuple[Ints, int]


def _copy(records: Any) -> Any:
    """NumPy copies records field by field, which is many times slower than copying their bytes."""
    return records.view(np.uint8).copy().view(records.dtype)


def _scratch(level_counts: Ints, rows: int, classes: int) -> Scratch:
    ends = level_counts.cumsum()
    found = np.zeros(len(level_counts), SPLIT)
    found["variable"] = np.arange(len(found))
    found["ncat"], found["first_level"] = level_counts, ends - level_counts
    most_levels = int(level_counts.max())
    check_size("the table of levels and classes", most_levels, classes)
    return Scratch(
        spare=np.empty(rows, np.int64),
        gains=np.empty(rows),
        side=np.empty(rows, np.int8),
        centred=np.empty(rows),
        left_weight=np.empty(rows),
        right_weight=np.empty(rows),
        estimates=np.empty(len(found)),
        found=found,
        found_directions=np.empty(ends[-1], np.int8),
        present=np.empty(classes, np.int64),
        class_masses=np.empty(classes),
        low=np.empty(classes),
        high=np.empty(classes),
        ranked=np.empty(most_levels, np.int64),
        level_rows=np.empty(most_levels, np.int64),
        level_keys=np.empty(most_levels),
        level_sums=np.empty((most_levels, max(classes + 1, 2))),
        record=np.zeros(1),
    )
