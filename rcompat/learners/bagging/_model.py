"""The fitted ensemble: R's fields, and the aggregation of its trees' predictions."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option
from ...base._blocks import in_blocks
from ...base._call import Model, Printed
from ...base._columns import Factor
from ...base._errors import ArgumentError
from ...base._random import stream
from ...base._storage import result
from ...base._sums import grouped_sums, row_sums
from ...base._types import Floats, Ints
from ..tree._model import Rpart, checked_digits, unordered
from ..tree._tree import Tree
from . import _text
from ._sampled import TrainingSet
from .kernels._votes import add_contributions, draw_among_ties, find_largest

_FEWEST_TREES_OUT_OF_BAG = 10


@result
class BaggedTree(Printed):
    """One of ``mtrees``: the sample's rows, from 1, and its tree."""

    bindx: Ints
    btree: Rpart

    def __str__(self) -> str:
        return _text.member_text(self)


@result
class Bagging(Model):
    """An ensemble from `bagging` or `ipredbagg`: R's ``classbagg`` or ``regbagg``."""

    OOB: bool
    _training: TrainingSet
    err: float | None = None
    _samples: tuple[Ints, ...] = ()
    # Outlines are twice as quick to grow. The whole trees are then grown only if they are needed.
    _outlines: tuple[Tree, ...] = ()
    _trees: tuple[Rpart, ...] = ()

    def __str__(self) -> str:
        return _text.ensemble_text(self)

    @cached_property
    def y(self) -> pd.Series:
        y, rows = self._training.y, self._training.rows
        if isinstance(y, Factor):
            return rows.factor(y.codes, y.levels, pad=False)
        return rows.series(y, pad=False)

    @cached_property
    def X(self) -> pd.DataFrame | None:
        return self._training.table() if self._training.has_predictors else None

    @cached_property
    def mtrees(self) -> list[BaggedTree]:
        trees = self._trees or self._training.trees(self._samples)
        return [BaggedTree(sample + 1, tree) for sample, tree in zip(self._samples, trees)]

    @property
    def comb(self) -> bool:
        return False

    def predict(
        self, newdata: Any = None, type: str | None = None, aggregation: str | None = None
    ) -> pd.Series | pd.DataFrame:
        """R's ``predict.classbagg`` and ``predict.regbagg``; out of bag without ``newdata``.

        Parameters
        ----------
        newdata
            The rows to predict.
        type
            For classes, "class" (the default) or "prob". Ties are drawn from the random stream.
        aggregation
            "majority", the default for classes; "average", that for numbers; or "weighted".

        Returns
        -------
        Series or DataFrame
        """
        training, y = self._training, self._training.y
        if not isinstance(y, Factor) and type is not None:
            raise ArgumentError(
                "'type' applies only to classification; did you mean 'aggregation'?"
            )
        type = match_option(type or "class", ("class", "prob"), "type")
        choices = ("majority", "average", "weighted")[0 if isinstance(y, Factor) else 1 :]
        aggregation = match_option(aggregation or choices[0], choices, "aggregation")
        if newdata is None:
            self._check_out_of_bag(len(self._samples), training.has_predictors)
            x, rows = training.x, training.rows
        else:
            x, rows = training.predictors.of_newdata(newdata)

        totals, counts = self._totals(x, aggregation, out_of_bag=newdata is None)
        if isinstance(y, Factor) and type == "class":
            return rows.factor(_largest(totals), unordered(y.levels), pad=False)
        with np.errstate(invalid="ignore"):
            if isinstance(y, Factor):
                divisors = counts if aggregation == "average" else row_sums(totals)
                return rows.table(totals / divisors[:, None], y.levels.labels, pad=False)
            divisors = counts if aggregation == "average" else totals[:, 1]
            return rows.series(totals[:, 0] / divisors, pad=False)

    def prune(self, cp: float = 0.01) -> Bagging:
        """R's ``prune.classbagg``: prunes each tree. As in R, ``err`` stays as it was.

        Parameters
        ----------
        cp
            The complexity to prune at.

        Returns
        -------
        Bagging
        """
        trees = tuple(member.btree.prune(cp) for member in self.mtrees)
        return replace(self, _outlines=(), _trees=trees)

    def summary(self, digits: int = 4) -> BaggingSummary:
        """R's ``summary``: all fields and trees for classes, an inventory for numbers.

        Parameters
        ----------
        digits
            The significant digits.

        Returns
        -------
        BaggingSummary
        """
        return BaggingSummary(self, checked_digits(digits))

    @staticmethod
    def _check_out_of_bag(trees: int, has_predictors: bool) -> None:
        if trees < _FEWEST_TREES_OUT_OF_BAG:
            raise ArgumentError(
                f"out-of-bag predictions need 'nbagg' of at least {_FEWEST_TREES_OUT_OF_BAG}"
            )
        if not has_predictors:
            raise ArgumentError("out-of-bag predictions need keepX=True")

    def _totals(self, x: Floats, aggregation: str, out_of_bag: bool) -> tuple[Floats, Ints]:
        """Each row's sum, in tree order, of what its nodes contribute, and its number of trees."""
        training = self._training
        by_probabilities = isinstance(training.y, Factor) and aggregation == "average"
        trees = self._outlines
        if not trees or by_probabilities or not training.outlines_serve(x):
            trees = tuple(member.btree._tree for member in self.mtrees)
        if by_probabilities:
            by_node = [member.btree._probabilities for member in self.mtrees]
        else:
            by_node = [
                _contributions(tree, training.y, training.usable[sample], aggregation)
                for tree, sample in zip(trees, self._samples)
            ]
        rows, usesurrogate = x.shape[1], training.control.usesurrogate
        totals = np.zeros((rows, by_node[0].shape[1]))
        counted = np.ones((len(trees) if out_of_bag else 1, rows), bool)
        for own, sample in zip(counted, self._samples if out_of_bag else ()):
            own[training.usable[sample]] = False

        def add_trees(block: Floats, place: slice) -> None:
            for tree, contributions, own in zip(trees, by_node, cycle(counted)):
                reached = tree.route(block, usesurrogate)
                add_contributions(contributions, reached, own[place], totals[place])

        in_blocks(add_trees, x, rows * len(trees) * trees[0].nanoseconds_per_row)
        return totals, counted.sum(axis=0) if out_of_bag else np.full(rows, len(trees))


@result
class BaggingSummary(Printed):
    """What `summary` gives for an ensemble. Its ``str`` is R's text."""

    _fit: Bagging
    _digits: int

    def __str__(self) -> str:
        return _text.summary_text(self._fit, self._digits)


def _contributions(tree: Tree, y: Factor | Floats, chosen: Ints, aggregation: str) -> Floats:
    """For each node: a vote, its mean, or its rows' class counts, or their sum and number."""
    count = len(tree.nodes)
    if isinstance(y, Factor):
        by_class = np.zeros((count, len(y.levels)))
        if aggregation == "majority":
            by_class[np.arange(count), tree.codes()] = 1.0
        else:
            np.add.at(by_class, (tree.where, y.codes[chosen]), 1.0)
        return by_class
    if aggregation == "average":
        return tree.nodes["value"][:, None].copy()
    sizes = np.bincount(tree.where, minlength=count)
    return np.column_stack([grouped_sums(y[chosen], tree.where, count), sizes])


def _largest(totals: Floats) -> Ints:
    """Each row's largest column. Row by row, a tie draws one of the tied columns."""
    winners, ties = np.empty((2, len(totals)), np.int64)
    find_largest(totals, winners, ties)
    if (ties > 1).any():
        draw_among_ties(stream(), totals, winners, ties)
    return winners
