"""The result of ``ksvm``. What kernlab reads with accessor functions are its fields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ...base._arguments import match_option
from ...base._columns import Column, Factor, Levels
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._storage import result
from ...base._sums import r_sum
from ...base._types import Bools, Floats, Ints
from ...formula import Rows
from ._calibration import sigmoid
from ._fitted import FittedRows, MachineModel
from ._inputs import Columns, SvmScaling, list_text, unscaled
from ._kernlab import KernelFunction
from ._machine import Machine, count_votes
from ._text import ksvm_text
from .kernels._decision import Expansion
from .kernels._probability import solved_shares


def votes_of(decisions: Floats, classes: int) -> Ints:
    """In kernlab a negative value is a vote for the earlier class, and zero is no vote."""
    return count_votes(decisions < 0, decisions > 0, classes)


@result
class KsvmParameters:
    """kernlab's ``param``. A classifier has no ``epsilon``."""

    C: float
    epsilon: float | None

    def __repr__(self) -> str:
        return list_text(self)


@result
class KsvmScaling:
    """kernlab's ``scaling``: which columns were scaled, and by what."""

    scaled: Bools
    x_scale: SvmScaling | None
    y_scale: SvmScaling | None

    def __repr__(self) -> str:
        return list_text(self)


@result
class KsvmModel(MachineModel):
    """kernlab's class ``ksvm``.

    For a classifier, ``alpha``, ``coef``, ``alphaindex`` and ``xmatrix`` are lists with an item for
    each pair of classes. As in R, ``cross`` is -1 without cross-validation. ``prob_model`` lists
    each pair's ``A`` and ``B``, or holds a regression's Laplace width, or None.
    """

    type: str
    kernelf: KernelFunction
    param: KsvmParameters
    b: Floats
    obj: Floats
    cross: float
    _vectors: Floats
    _vector_rows: Ints
    _starts: Ints
    _coefs: Floats
    _columns: Columns
    _rows: Rows
    _response: Any
    _levels: Levels | None
    _numbered_classes: bool
    _y_scale: SvmScaling | None
    _fitted: FittedRows | None
    prob_model: list[Any] = field(default_factory=lambda: [None])
    # R saves the error, but not the decision values that it comes from.
    _saved_error: float | None = None

    @property
    def nSV(self) -> int:
        return len(self._vectors)

    @property
    def SVindex(self) -> Ints:
        return np.sort(self._vector_rows) + 1

    @cached_property
    def coef(self) -> list[Floats] | Floats:
        return self._by_pair(lambda _, weights: weights)

    @cached_property
    def alpha(self) -> list[Floats] | Floats:
        return self._by_pair(lambda _, weights: np.abs(weights) if self._levels else weights)

    @cached_property
    def alphaindex(self) -> list[Ints] | Ints:
        return self._by_pair(lambda vectors, _: self._vector_rows[vectors] + 1)

    @cached_property
    def xmatrix(self) -> list[Floats | pd.DataFrame] | Floats | pd.DataFrame:
        index = self._rows.index.take(self._vector_rows)
        return self._by_pair(lambda at, _: self._columns.labelled(self._vectors[at], index[at]))

    @property
    def ymatrix(self) -> Floats | Ints:
        """The response: scaled, or as its levels' numbers, or as the numbers that it was."""
        if self._levels is None:
            return self._response.copy()
        return self.lev[self._response] if self._numbered_classes else self._response + 1

    @property
    def lev(self) -> Any:
        if self._levels is None:
            return self._classes.copy()
        return (
            np.array(self._levels.values) if self._numbered_classes else list(self._levels.labels)
        )

    @property
    def nclass(self) -> int:
        return len(self._classes)

    @property
    def prior(self) -> list[dict[str, int]] | None:
        """For each pair, the number of rows of its later class and of its earlier one."""
        if self._levels is None:
            return None
        counts = np.bincount(self._response)[self._classes].tolist()
        return [{"prior1": later, "prior0": earlier} for earlier, later in combinations(counts, 2)]

    @property
    def scaling(self) -> KsvmScaling | None:
        x_scale = self._columns.scaling()
        if x_scale is None:
            return None
        return KsvmScaling(self._columns.scaled.copy(), x_scale, self._y_scale)

    @property
    def n_action(self) -> pd.Series | None:
        return self._rows.na_action

    @property
    def fitted(self) -> pd.Series | None:
        """As in R, a regression's fitted values, and its ``error``, are in scaled units."""
        if (outcomes := self._fitted_outcomes()) is None:
            return None
        if self._y_scale is not None:
            warn(
                "as in R, ksvm's fitted values are in scaled units; "
                "predict(fit, data) gives them in the response's own",
                RDefectWarning,
            )
        return self._labelled(outcomes, self._rows)

    @property
    def error(self) -> float | None:
        """The error rate, or the mean squared error, on the training rows."""
        known = self._decided()
        if known is None or known.decisions is None:
            return None if known is None else self._saved_error
        if self._levels is None:
            return r_sum((known.decisions[:, 0] - self._response) ** 2) / len(self._response)
        return float(1 - np.mean(self._winners(known.decisions) == self._response))

    @overload
    def predict(self, newdata: Any = None, type: Literal["response"] = "response") -> pd.Series: ...
    @overload
    def predict(self, newdata: Any, type: Literal["probabilities"]) -> pd.DataFrame: ...
    @overload
    def predict(self, newdata: Any, type: str) -> pd.Series | pd.DataFrame | Floats | Ints: ...
    def predict(
        self, newdata: Any = None, type: str = "response"
    ) -> pd.Series | pd.DataFrame | Floats | Ints | None:
        """kernlab's ``predict``.

        Parameters
        ----------
        newdata
            The rows to predict; those with an NA in a predictor are dropped. Without it,
            the fitted values are returned.
        type
            "response" or, for a classifier, "probabilities", "votes" or "decision".

        Returns
        -------
        pandas.Series, pandas.DataFrame or numpy.ndarray
            A Series of responses, a frame with a column for each class that has rows, or an
            array. As in R, votes have a row for each class.
        """
        type = match_option(type, ["response", "probabilities", "votes", "decision"], "type")
        names = self._classes_with_shares() if type == "probabilities" else []
        if newdata is None:
            if type != "response" or self._fitted is None:
                raise ArgumentError("'newdata' is needed, as the model does not hold these values")
            return self.fitted
        points, rows = self._columns.points(newdata, "na.omit", all_columns=False)
        decisions = self._machine().decide(points)
        if self._levels is None or type == "response":
            return self._labelled(unscaled(self._outcomes(decisions), self._y_scale), rows)
        if type == "probabilities":
            return rows.table(self._shares(decisions), names, pad=False)
        return decisions if type == "decision" else votes_of(decisions, self.nclass).T

    def __str__(self) -> str:
        return ksvm_text(self).removesuffix("\n")

    @cached_property
    def _classes(self) -> Any:
        if self._levels is not None and len(self._levels) == len(self._starts) - 1:
            return np.arange(len(self._levels))  # a slimmed model has no response
        return np.unique(self._response)

    def _column(self, newdata: Any, as_classes: bool) -> Column:
        points = self._columns.points(newdata, "na.omit", all_columns=False)[0]
        outcomes = unscaled(self._outcomes(self._machine().decide(points)), self._y_scale)
        if self._levels is None:
            return outcomes
        if self._numbered_classes:
            return self.lev[outcomes].astype(np.float64)
        return Factor(outcomes.astype(np.int32), self._levels)

    def _shares_by_class(self, newdata: Any) -> tuple[Floats, list[str]]:
        names = self._classes_with_shares()
        points = self._columns.points(newdata, "na.omit", all_columns=False)[0]
        return self._shares(self._machine().decide(points)), names

    def _classes_with_shares(self) -> list[str]:
        if self.prob_model[0] is None:
            raise ArgumentError("the model has no probability model; fit it with prob_model=True")
        if self._levels is None:
            raise ArgumentError("only a classifier predicts probabilities")
        return [self._levels.labels[code] for code in self._classes]

    def _machine(self) -> Machine:
        rho = np.ascontiguousarray(self.b, np.float64)
        expansion = Expansion(self.kernelf._similarity(), self._starts, self._coefs, rho)
        return Machine(self._vectors, expansion)

    def _shares(self, decisions: Floats) -> Floats:
        if len(self.prob_model) != decisions.shape[1]:
            raise DataError("'prob_model' must have an item for each pair of classes")
        if self.nclass > 3:
            warn(
                "as in R, ksvm mixes up the pairs when it combines the probabilities of four or "
                "more classes; svm(probability=True) does not",
                RDefectWarning,
            )
        slopes, intercepts = (np.array([pair[part] for pair in self.prob_model]) for part in "AB")
        return solved_shares(1 - sigmoid(decisions, slopes, intercepts), self.nclass)

    def _winners(self, decisions: Floats) -> Ints:
        if self.nclass == 2:
            return self._classes.take(decisions[:, 0] > 0)
        return self._classes[votes_of(decisions, self.nclass).argmax(axis=1)]

    def _outcomes(self, decisions: Floats) -> Any:
        """The classes' codes, or numbers in scaled units."""
        return decisions[:, 0] if self._levels is None else self._winners(decisions)

    def _fitted_outcomes(self) -> Any:
        if (known := self._decided()) is None:
            return None
        return known.outcomes if known.decisions is None else self._outcomes(known.decisions)

    def _labelled(self, outcomes: Any, rows: Rows) -> pd.Series:
        if self._levels is None:
            return rows.series(outcomes, pad=False)
        if self._numbered_classes:
            return rows.series(self.lev[outcomes], pad=False)
        return rows.factor(outcomes, self._levels, pad=False)

    def _by_pair(self, describe: Callable[[Ints, Floats], Any]) -> Any:
        """Describe each pair from the places and weights of its own vectors, in row order."""
        members = np.split(np.arange(self.nSV), self._starts[1:-1])
        described = []
        for earlier, later in combinations(range(len(members)), 2):
            weights = np.zeros(self.nSV)
            weights[members[earlier]] = self._coefs[members[earlier], later - 1]
            weights[members[later]] = self._coefs[members[later], earlier]
            vectors = np.flatnonzero(weights)
            vectors = vectors[np.argsort(self._vector_rows[vectors], kind="stable")]
            described.append(describe(vectors, weights[vectors]))
        return described if self._levels else described[0]
