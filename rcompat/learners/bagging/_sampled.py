"""The training data of an ensemble, and the trees of samples from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from ...base._call import Call
from ...base._columns import Factor
from ...base._storage import record
from ...base._threads import in_parts, side_by_side
from ...base._types import Floats, Ints
from ...formula import Rows
from ..tree._control import RpartControl
from ..tree._grower import NANOSECONDS_PER_CELL, Grower, Ranking, ties_matter
from ..tree._methods import class_parms, class_target, target_of
from ..tree._model import Rpart
from ..tree._predictors import Predictors
from ..tree._training import train
from ..tree._tree import Tree


@record("bagging_training_set")
class TrainingSet:
    """A *sample* holds positions among the ``usable`` rows: those with a response and a predictor.

    ``integers`` names the predictors that R holds as integers.
    """

    predictors: Predictors
    x: Floats
    y: Factor | Floats
    rows: Rows
    usable: Ints
    control: RpartControl
    integers: tuple[str, ...] = ()

    @property
    def has_predictors(self) -> bool:
        return len(self.x) > 0

    @property
    def _expects_gaps(self) -> bool:
        """Where the data had incomplete rows, new rows are likely to have gaps too."""
        return self.rows.n_dropped > 0

    def without_predictors(self) -> TrainingSet:
        return replace(self, x=np.empty((0, 0)))

    def rows_of(self, sample: Ints) -> Rows:
        return Rows(self.rows.source, self.rows.kept[self.usable[sample]], np.empty(0, np.int64))

    def tree(self, sample: Ints) -> Rpart:
        """The sample's rpart fit, with copies of a row as rows of their own."""
        chosen = self.usable[sample]
        method = "class" if isinstance(self.y, Factor) else "anova"
        x, y, weight = self.x.take(chosen, axis=1), self.y[chosen], np.ones(len(chosen))
        fit = train(method, self.predictors, x, y, weight, self.rows_of(sample), self.control)
        fit.call = Call("rpart", {"formula": "y ~ .", "control": self.control})
        fit._x = None
        return fit

    def trees(self, samples: Sequence[Ints]) -> tuple[Rpart, ...]:
        """`tree` for each sample. Only for a control without ``xval``, whose folds are drawn."""
        return tuple(side_by_side(self.tree, samples, self._effort(samples)))

    def outlines(self, samples: Sequence[Ints]) -> tuple[Tree, ...]:
        """For each sample, just enough of `tree` to predict the rows that are to be expected."""
        ranking = Ranking(self.predictors, self.x)
        parts = in_parts(
            lambda part: self._outlines(ranking, samples[part]), len(samples), self._effort(samples)
        )
        return tuple(chain.from_iterable(parts))

    def _effort(self, samples: Sequence[Ints]) -> float:
        return sum(map(len, samples)) * len(self.x) * NANOSECONDS_PER_CELL

    def _outlines(self, ranking: Ranking, samples: Sequence[Ints]) -> list[Tree]:
        y, weight = self.y, np.ones(len(self.y))
        grower = Grower(ranking, self.control, len(y.levels) if isinstance(y, Factor) else 0)
        trees = []
        for sample in samples:
            rows = self.usable[sample]
            if isinstance(y, Factor):
                counts = np.bincount(y.codes[rows]).astype(np.float64)
                parms = class_parms(None, y, counts)
                target = class_target(y.codes, weight, parms, counts / len(rows))
            else:
                target = target_of(y, weight, None)
            order = ranking.order(rows, ties_matter(target))
            trees.append(grower.tree(target, order, rows, False, self._expects_gaps))
        return trees

    def outlines_serve(self, x: Floats) -> bool:
        """Whether the outlines have all the surrogates that these rows can need."""
        if self._expects_gaps:
            return True
        lacking = np.isnan(x).any(axis=1)
        return not (lacking.any() and np.isfinite(self.x[lacking]).all(axis=1).any())

    def table(self) -> pd.DataFrame:
        """The predictors, with their own types."""
        columns = {}
        for name, values in zip(self.predictors.names, self.x):
            levels = self.predictors.spec.frame.levels.get(name)
            if levels is not None:
                first = 0 if levels.kind == "logical" else 1
                coded = levels.series(np.nan_to_num(values - first, nan=-1).astype(np.int32)).array
                columns[name] = coded.astype("boolean") if levels.kind == "logical" else coded
            elif name in self.integers and not np.isnan(values).any():
                columns[name] = values.astype(np.int64)
            else:
                columns[name] = values
        return pd.DataFrame(columns, index=self.rows.index)
