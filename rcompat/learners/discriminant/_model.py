"""The fitted discriminants, and predictions from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option, number, vector_by_name, whole_number
from ...base._call import Model, Printed
from ...base._columns import Factor, Levels
from ...base._errors import ArgumentError, DataError, warn
from ...base._max_col import largest_columns
from ...base._storage import result
from ...base._table import is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import DesignSpec, Rows, Terms
from . import _posterior
from ._text import model_text, prediction_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def checked_prior(prior: Any, labels: Sequence[str]) -> Floats:
    values = vector_by_name(prior, labels, "prior", minimum=0)
    if round(values.sum(), 5) != 1:
        raise ArgumentError(f"invalid 'prior': it sums to {values.sum():g}, not to 1")
    return values


def most_probable(densities: Floats, groups: Levels, levels: Levels) -> Factor:
    """Each row's likeliest group, among all levels. Near ties draw from the stream."""
    return Factor(np.asarray(largest_columns(densities), np.int32), groups).recode(levels)


def _axis_names(count: int) -> list[str]:
    return [f"LD{axis}" for axis in range(1, count + 1)]


@result
class LDAPrediction(Printed):
    """What R's ``predict.lda`` and ``lda(CV = TRUE)`` give: ``class_``, ``posterior`` and ``x``."""

    _classes: Factor
    _groups: tuple[str, ...]
    _posterior: Floats
    _scores: Floats | None
    _index: pd.Index | None

    @cached_property
    def class_(self) -> pd.Series:
        """The most probable group of each row."""
        return self._classes.series(self._index)

    @cached_property
    def posterior(self) -> pd.DataFrame:
        """Each group's posterior probability."""
        return pd.DataFrame(self._posterior, self._index, list(self._groups))

    @cached_property
    def x(self) -> pd.DataFrame | None:
        """The scores on the discriminants; None after cross-validation."""
        if self._scores is None:
            return None
        return pd.DataFrame(self._scores, self._index, _axis_names(self._scores.shape[1]))

    def __str__(self) -> str:
        return prediction_text(self)


@result
class LDAModel(Model):
    """R's class ``lda``.

    ``svd`` holds the ratios of between- to within-group standard deviation on the discriminants,
    and ``N`` is the number of rows used.
    """

    svd: Floats
    N: int
    _levels: Levels
    _groups: Levels  # the levels that are not empty
    _names: tuple[str, ...] | None
    _prior: Floats
    _counts: Ints
    _means: Floats
    _scaling: Floats
    _spec: DesignSpec | None = None
    # R finds the training data again through the call, so a model saved by R has none.
    _rows: Rows | None = None
    _x: Floats | None = None
    _grouping: Ints | None = None

    @cached_property
    def prior(self) -> pd.Series:
        return pd.Series(self._prior, list(self._groups.labels), copy=True)

    @cached_property
    def counts(self) -> pd.Series:
        return pd.Series(self._counts, list(self._groups.labels), copy=True)

    @cached_property
    def means(self) -> pd.DataFrame:
        """The group means."""
        return pd.DataFrame(self._means, list(self._groups.labels), self._columns, copy=True)

    @cached_property
    def scaling(self) -> pd.DataFrame:
        """The discriminants' coefficients, scaled to unit variance within groups."""
        names = self._names and list(self._names)
        return pd.DataFrame(self._scaling, names, _axis_names(len(self.svd)), copy=True)

    @property
    def lev(self) -> np.ndarray:
        """All levels of the grouping, empty ones too."""
        return np.array(self._levels.labels, dtype=object)

    @property
    def terms(self) -> Terms | None:
        return None if self._spec is None else self._spec.terms

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._spec is None else self._spec.frame.xlevels

    @property
    def contrasts(self) -> dict[str, Any] | None:
        """None, as in R, which loses them with the intercept's column, unless there is none."""
        spec = self._spec
        return None if spec is None or spec.intercept else spec.contrasts_for_users()

    @property
    def na_action(self) -> pd.Series | None:
        return None if self._spec is None or self._rows is None else self._rows.na_action

    @property
    def _columns(self) -> list[str]:
        return list(self._names or map(str, range(1, len(self._scaling) + 1)))

    def __str__(self) -> str:
        return model_text(self)

    def coef(self) -> pd.DataFrame:
        """R's ``coef.lda``: the field ``scaling``."""
        return self.scaling

    def predict(
        self,
        newdata: Any = None,
        prior: Any = None,
        dimen: int | None = None,
        method: str = "plug-in",
    ) -> LDAPrediction:
        """R's ``predict.lda``, by default of the training rows. A row with an NA gets NA.

        ``dimen`` keeps only the leading discriminants. ``method`` is "plug-in", "predictive" or
        "debiased". As in R, near ties among the posteriors draw from the random stream.
        """
        method = match_option(method, ("plug-in", "predictive", "debiased"), "method")
        prior = self._prior if prior is None else checked_prior(prior, self._groups.labels)
        kept = self._leading(dimen)
        x, index = self._training_rows() if newdata is None else self._new_rows(newdata)
        origin = prior @ self._means
        with np.errstate(all="ignore"):
            scores, centres = (x - origin) @ self._scaling, (self._means - origin) @ self._scaling
            if method == "plug-in":
                posterior = _posterior.plug_in(scores[:, kept], centres[:, kept], prior)
            elif method == "debiased":
                posterior = _posterior.debiased(
                    scores[:, kept], centres[:, kept], prior, self._counts
                )
            else:  # R uses every discriminant here, whatever `dimen` says
                posterior = _posterior.predictive(scores, centres, prior, self._counts, x.shape[1])
        classes = most_probable(posterior, self._groups, self._levels)
        if method != "predictive" and classes.codes.min(initial=0) < 0:
            warn("rows with missing values are predicted as NA")
        return LDAPrediction(classes, self._groups.labels, posterior, scores[:, kept], index)

    def plot(
        self,
        panel: Any = None,
        *,
        cex: float = 0.7,
        dimen: int | None = None,
        abbrev: bool = False,
        xlab: str = "LD1",
        ylab: str = "LD2",
        ax: Axes | None = None,
    ) -> Axes:
        """R's ``plot.lda``: the training rows on the discriminants.

        One discriminant gives a histogram for each group, two a scatter of the groups' names, and
        more a matrix of such scatters.
        """
        from ._plot import plot_scores

        if panel is not None or abbrev:
            raise NotImplementedError("'panel' and 'abbrev' of lda's plot are not built")
        x, _ = self._training_rows()
        scores = (x - self._means.mean(axis=0)) @ self._scaling[:, self._leading(dimen)]
        groups = Factor(np.asarray(self._grouping), self._groups)
        return plot_scores(scores, groups, number(cex, "cex", above=0), (xlab, ylab), ax)

    def _leading(self, dimen: int | None) -> slice:
        return slice(None if dimen is None else whole_number(dimen, "dimen", minimum=1))

    def _training_rows(self) -> tuple[Floats, pd.Index]:
        if self._x is None or self._rows is None:
            raise DataError("this model does not hold its training data")
        return self._x, self._rows.index

    def _new_rows(self, newdata: Any) -> tuple[Floats, pd.Index | None]:
        if self._spec is not None:
            design = self._spec.matrix_for(newdata)
            return design.values, design.rows.index
        matrix = numeric_matrix(newdata, "newdata")
        x, index = matrix.values, matrix.index
        if not is_table(newdata) and len(getattr(newdata, "shape", np.shape(newdata))) < 2:
            x, index = x.T, None  # a vector is one row
        if x.shape[1] != len(self._scaling):
            raise DataError(
                f"wrong number of variables: 'newdata' has {x.shape[1]}, not {len(self._scaling)}"
            )
        if matrix.names is not None and list(matrix.names) != self._columns:
            warn("variable names in 'newdata' do not match those in 'object'")
        return x, index
