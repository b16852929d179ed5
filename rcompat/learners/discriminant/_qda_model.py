"""The fitted quadratic discriminants, and predictions from them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from ...base._arguments import match_option
from ...base._errors import ArgumentError
from ...base._storage import result
from ...base._types import Floats
from . import _quadratic
from ._model import GroupModel, GroupPrediction, most_probable, warn_of_gaps
from ._text import prediction_text, qda_text


def check_leave_one_out(method: str) -> None:
    if method not in ("moment", "mle"):
        raise ArgumentError(f"cannot use leave-one-out CV with method '{method}'")


@result
class QDAPrediction(GroupPrediction):
    """What R's ``predict.qda`` and ``qda(CV = TRUE)`` give: ``class_`` and ``posterior``."""

    def __str__(self) -> str:
        return prediction_text(self)


@result
class QDAModel(GroupModel):
    """R's class ``qda``.

    ``ldet`` holds the log determinant of each group's covariance, and ``N`` is the number of rows
    used.
    """

    ldet: Floats
    _spherings: Floats
    _method: str = "moment"

    @cached_property
    def scaling(self) -> Floats:
        """``scaling[:, :, k]`` is the upper triangle that makes group k's covariance spherical."""
        return self._spherings.transpose(1, 2, 0).copy()

    def __str__(self) -> str:
        return qda_text(self)

    def predict(
        self, newdata: Any = None, prior: Any = None, method: str = "plug-in"
    ) -> QDAPrediction:
        """R's ``predict.qda``. As in R, near ties among the posteriors draw from the random stream.

        Parameters
        ----------
        newdata
            The rows to predict; by default the training rows. A row with an NA gets NA.
        prior
            Other prior probabilities than the fit's, by label or in the order of the groups.
        method
            "plug-in", "predictive", "debiased", or "looCV" for each training row as predicted from
            all the others.

        Returns
        -------
        QDAPrediction
        """
        method = match_option(method, ("plug-in", "predictive", "debiased", "looCV"), "method")
        if method == "looCV":
            if newdata is not None:
                raise ArgumentError("cannot have leave-one-out CV with 'newdata'")
            check_leave_one_out(self._method)
        prior = self._prior_or(prior)
        x, index = self._rows_of(newdata)
        with np.errstate(all="ignore"):
            posterior = self._posterior(x, prior, method)
        classes = most_probable(posterior, self._groups, self._levels)
        if method in ("plug-in", "debiased"):
            warn_of_gaps(classes)
        return QDAPrediction(classes, self._groups.labels, posterior, index)

    def _posterior(self, x: Floats, prior: Floats, method: str) -> Floats:
        normals = _quadratic.Normals(self._means, self._spherings, self.ldet)
        if method == "looCV":
            groups = np.asarray(self._grouping)
            return _quadratic.leave_one_out(
                normals, x, groups, self._counts, prior, self._method, one_scale=False
            )
        if method == "plug-in":
            return _quadratic.plug_in(normals.distances(x), self.ldet, prior)
        corrected = _quadratic.debiased if method == "debiased" else _quadratic.predictive
        return corrected(normals.distances(x), self.ldet, prior, self._counts, x.shape[1])
