"""The boosted ensemble and its weighted vote."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option, whole_number
from ...base._call import Model
from ...base._columns import Factor
from ...base._storage import result
from ...base._sums import row_sums
from ...base._types import Floats, Ints
from ...formula import Rows
from ..tree._model import Rpart, unordered


@result
class AdaBoost(Model):
    """An ensemble from `adaboost`. Each round has one of ``trees``, ``votes`` and ``errors``."""

    trees: list[Rpart]
    votes: Floats
    errors: Floats
    resample: bool
    _weight: Floats
    _y: Factor
    _x: Floats
    _rows: Rows

    def __str__(self) -> str:
        wrong = self._totals(self._x, len(self.trees)).argmax(axis=1) != self._y.codes
        form = "resampled" if self.resample else "reweighted"
        trees = f"{len(self.trees)} {form} tree{'s' * (len(self.trees) > 1)}"
        call = "" if self.call is None else f"Call: {self.call}\n\n"
        return f"AdaBoost with {trees}\n\n{call}Training error: {wrong.sum()}/{len(wrong)}"

    @cached_property
    def weights(self) -> pd.Series:
        """The rows' weights after the last round."""
        return self._rows.series(self._weight, pad=False)

    def predict(
        self, newdata: Any = None, type: str = "class", n_rounds: int | None = None
    ) -> pd.Series | pd.DataFrame:
        """The class with the most votes, the earlier on a tie; or with "prob", each class's share.

        For two classes that is the sign of the weighted vote.

        Parameters
        ----------
        newdata
            The rows to predict; by default those of training.
        type
            "class" or "prob".
        n_rounds
            Use only the first trees.

        Returns
        -------
        Series or DataFrame
        """
        type = match_option(type, ("class", "prob"), "type")
        used = (
            len(self.trees) if n_rounds is None else whole_number(n_rounds, "n_rounds", minimum=1)
        )
        x, rows = self._x, self._rows
        if newdata is not None:
            x, rows = self.trees[0]._predictors.of_newdata(newdata)
        totals = self._totals(x, used)
        if type == "prob":
            return rows.table(totals / row_sums(totals)[:, None], self._y.levels.labels)
        winners: Ints = totals.argmax(axis=1)
        return rows.factor(winners, unordered(self._y.levels))

    def _totals(self, x: Floats, n_rounds: int) -> Floats:
        voters = list(zip(self.trees, self.votes))[:n_rounds]
        if voters[-1][1] == np.inf:
            voters = [(voters[-1][0], 1.0)]
        totals, rows = np.zeros((x.shape[1], len(self._y.levels))), np.arange(x.shape[1])
        for tree, vote in voters:
            totals[rows, tree._predicted_codes(x)] += vote
        return totals
