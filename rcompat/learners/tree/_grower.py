"""From predictors and a target to trees: work space, growth and cross-validation."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...base._arguments import check_size
from ...base._errors import DataError
from ...base._threads import side_by_side, threads_for
from ...base._types import Floats, Ints
from ._control import RpartControl
from ._predictors import Predictors
from ._tree import Tree
from .kernels._grow import PROGRESS, STEP, Growth, grow
from .kernels._layout import DEEPEST, NODE, POISSON, SPLIT, Even, Inputs, Rules, Scratch, Target
from .kernels._order import arrange, encode, hold_out
from .kernels._primaries import NEGLIGIBLE
from .kernels._route import add_held_out_errors, route_held_out

#: With three classes or more, the divisions of a factor double with each level: here to 2**34.
MOST_LEVELS_FOR_MANY_CLASSES = 35
#: About how long a tree takes to grow, for each row and predictor.
NANOSECONDS_PER_CELL = 50
_FIRST_CAPACITY = 128
#: Held-out rows are scored at so many thresholds at a time, whose sums then stay in the cache.
_STEPS_AT_ONCE = 1024
_NANOSECONDS_PER_STEP = 0.3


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
        self.control = control
        self._predictors = ranking.predictors
        self._inputs = Inputs(
            ranking.x,
            ranking.level_counts,
            ranking.incomplete,
            np.ones(len(ranking.x)) if cost is None else cost,
        )
        self._equal_costs = cost is None or bool((cost == cost[0]).all())
        self._classes = classes
        self._allocate()

    def _allocate(self) -> None:
        (variables, rows), classes = self._inputs.x.shape, self._classes
        self._scratch = _scratch(self._inputs.level_counts, rows, classes)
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
            self._scratch = _scratch(self._inputs.level_counts, len(rows), self._classes)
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
            runs = [slice(at, at + _STEPS_AT_ONCE) for at in range(0, len(steps), _STEPS_AT_ONCE)]
            sums = [np.zeros((3, len(steps[run]))) for run in runs]
            x, usesurrogate = self._inputs.x, self.control.usesurrogate
            for tree, held_out, scaled in self._fold_trees(target, order, folds, alpha, thresholds):
                # A row never climbs back, so a threshold above an earlier one acts as that one.
                lowest = np.fmin.accumulate(scaled)
                add = partial(add_held_out_errors, _arrays(tree), x, target, held_out, usesurrogate)
                if len(runs) == 1:
                    add(lowest, sums[0])
                    continue
                calls = [partial(add, lowest[run], own) for run, own in zip(runs, sums)]
                effort = len(held_out) * len(steps) * _NANOSECONDS_PER_STEP
                side_by_side(operator.call, calls, effort)
            errors, squares, _ = np.concatenate(sums, axis=1)
            return errors, np.sqrt(squares - errors * errors / target.weight.cumsum()[-1])

    def cross_predict(
        self, target: Target, order: Ints, folds: Folds, root_risk: float, cp: Floats, width: int
    ) -> Floats:
        """The first ``width`` responses of the node that each held-out row reaches, for each cp."""
        check_size("the predictions", len(target.weight), len(cp), width)
        predictions = np.full((len(target.weight), len(cp), width), np.nan)
        # A row never climbs back, so a threshold above an earlier one acts as that one.
        thresholds = np.fmin.accumulate(cp) * root_risk
        alpha = self.control.cp * root_risk
        for tree, held_out, scaled in self._fold_trees(target, order, folds, alpha, thresholds):
            x = self._inputs.x.take(held_out, axis=1)
            for step, threshold in enumerate(scaled):
                reached = route_held_out(_arrays(tree), x, self.control.usesurrogate, threshold)
                predictions[held_out, step, 0] = tree.nodes["value"][reached]
                predictions[held_out, step, 1:] = tree.details[reached, : width - 1]
        return predictions

    def _fold_trees(
        self, target: Target, order: Ints, folds: Folds, alpha: float, thresholds: Floats
    ) -> Iterator[tuple[Growth, Ints, Floats]]:
        """Each fold's tree, its held-out rows, and the thresholds as they follow its weight.

        All that a fold inherits from those before is the record, which decides what counts as
        negligible. So several are grown at once, and one again only if the record would have told.
        """
        rules = self._rules(target, competitors=False, all_surrogates=False)
        threads = min(threads_for(order.size * folds[1] * NANOSECONDS_PER_CELL / 2), folds[1])
        hands = [_Hand.of(self._twin() if hand else self, order) for hand in range(threads)]
        labels, record = folds[0], self._scratch.record[0]
        last_weight = target.weight.cumsum()[-1]

        def grow_fold(job: tuple[_Hand, int, float]) -> None:
            (grower, restricted, rows), count, own_alpha = job
            grower._scratch.record[:] = record, np.inf
            grower._grow(target, rules, restricted, rows[:count], own_alpha)

        for first in range(1, folds[1] + 1, threads):
            jobs, ratios = [], []
            for hand, fold in zip(hands, range(first, folds[1] + 1)):
                count, weight = hold_out(order, labels, fold, target.weight, *hand[1:])
                # Rescaled from the last fold's values, whose rounding errors thus stay.
                ratio, last_weight = weight / last_weight, np.float64(weight)
                alpha *= ratio
                jobs.append((hand, count, alpha))
                ratios.append(ratio)
            side_by_side(grow_fold, jobs, np.inf if threads > 1 else 0)
            for fold, (job, ratio) in enumerate(zip(jobs, ratios), first):
                (grower, restricted, rows), count, _ = job
                if fold > first and not grower._scratch.record[1] > record * NEGLIGIBLE:
                    hold_out(order, labels, fold, target.weight, restricted, rows)
                    grow_fold(job)
                record, thresholds = max(record, grower._scratch.record[0]), thresholds * ratio
                yield grower._growth, rows[count:], thresholds

    def _twin(self) -> Grower:
        twin = copy.copy(self)
        twin._allocate()
        return twin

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


class _Hand(NamedTuple):
    """What one thread grows a fold's tree with."""

    grower: Grower
    restricted: Ints
    rows: Ints

    @classmethod
    def of(cls, grower: Grower, order: Ints) -> _Hand:
        return cls(grower, np.empty_like(order), np.empty(order.shape[1], np.int64))


def _arrays(growth: Growth) -> tuple[Any, Any, Ints]:
    return growth.nodes, growth.splits, growth.directions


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
        even=Even(
            amounts=np.empty(rows, np.int64),
            counts=np.empty(classes, np.int64),
            low_sums=np.empty(rows, np.int64),
            low_squares=np.empty(rows, np.int64),
            spreads=np.empty(rows),
        ),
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
        record=np.zeros(2),
    )
