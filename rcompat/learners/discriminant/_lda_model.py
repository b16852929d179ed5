"""The fitted linear discriminants, and predictions from them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ...base._arguments import match_option, whole_number
from ...base._columns import Factor
from ...base._storage import result
from ...base._types import Floats
from ...graphics._style import Graphics
from . import _linear_posterior
from ._model import GroupModel, GroupPrediction, most_probable, warn_of_gaps
from ._text import lda_text, prediction_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _axis_names(count: int) -> list[str]:
    return [f"LD{axis}" for axis in range(1, count + 1)]


@result
class LDAPrediction(GroupPrediction):
    """What R's ``predict.lda`` and ``lda(CV = TRUE)`` give: ``class_``, ``posterior`` and ``x``."""

    _scores: Floats | None

    @cached_property
    def x(self) -> pd.DataFrame | None:
        """The scores on the discriminants; None after cross-validation."""
        if self._scores is None:
            return None
        return pd.DataFrame(self._scores, self._index, _axis_names(self._scores.shape[1]))

    def __str__(self) -> str:
        return prediction_text(self, self.x)


@result
class LDAModel(GroupModel):
    """R's class ``lda``.

    ``svd`` holds the ratios of between- to within-group standard deviation on the discriminants,
    and ``N`` is the number of rows used.
    """

    svd: Floats
    _scaling: Floats

    @cached_property
    def scaling(self) -> pd.DataFrame:
        """The discriminants' coefficients, scaled to unit variance within groups."""
        names = self._names and list(self._names)
        return pd.DataFrame(self._scaling, names, _axis_names(len(self.svd)), copy=True)

    def __str__(self) -> str:
        return lda_text(self)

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
        """R's ``predict.lda``. As in R, near ties among the posteriors draw from the random stream.

        Parameters
        ----------
        newdata
            The rows to predict; by default the training rows. A row with an NA gets NA.
        prior
            Other prior probabilities than the fit's, by label or in the order of the groups.
        dimen
            How many of the leading discriminants to use.
        method
            "plug-in", "predictive" or "debiased".

        Returns
        -------
        LDAPrediction
        """
        method = match_option(method, ("plug-in", "predictive", "debiased"), "method")
        prior, kept, counts = self._prior_or(prior), self._leading(dimen), self._counts
        x, index = self._rows_of(newdata)
        origin = prior @ self._means
        with np.errstate(all="ignore"):
            scores, centres = (x - origin) @ self._scaling, (self._means - origin) @ self._scaling
            leading = scores[:, kept], centres[:, kept]
            if method == "plug-in":
                posterior = _linear_posterior.plug_in(*leading, prior)
            elif method == "debiased":
                posterior = _linear_posterior.debiased(*leading, prior, counts)
            else:  # R uses every discriminant here, whatever `dimen` says
                posterior = _linear_posterior.predictive(scores, centres, prior, counts, x.shape[1])
        classes = most_probable(posterior, self._groups, self._levels)
        if method != "predictive":
            warn_of_gaps(classes)
        return LDAPrediction(classes, self._groups.labels, posterior, index, scores[:, kept])

    def plot(
        self,
        panel: None = None,
        *,
        dimen: int | None = None,
        abbrev: bool = False,
        nbins: int = 25,
        sep: bool | None = None,
        ax: Axes | None = None,
        **graphics: Unpack[Graphics],
    ) -> Axes:
        """R's ``plot.lda``: the training rows on the discriminants.

        One discriminant gives a histogram for each group, two a scatter of the groups' names, and
        more a matrix of such scatters.

        Parameters
        ----------
        panel, abbrev
            Not built.
        dimen
            How many of the leading discriminants to show.
        nbins, sep
            For one discriminant: the number of bins, and whether each group has its own panel.
        ax
            The Matplotlib axes to draw on.
        **graphics
            R's graphical arguments. ``col`` has a colour for each row or for each group. For one
            discriminant, ``type`` is "histogram", "density" or "both".

        Returns
        -------
        matplotlib.axes.Axes
        """
        from ._plot import plot_scores

        if panel is not None or abbrev:
            raise NotImplementedError("'panel' and 'abbrev' of lda's plot are not built")
        x, _ = self._training_rows()
        scores = (x - self._means.mean(axis=0)) @ self._scaling[:, self._leading(dimen)]
        groups = Factor(np.asarray(self._grouping), self._groups)
        return plot_scores(scores, groups, nbins, sep, ax, dict(graphics))

    def _leading(self, dimen: int | None) -> slice:
        return slice(None if dimen is None else whole_number(dimen, "dimen", minimum=1))
