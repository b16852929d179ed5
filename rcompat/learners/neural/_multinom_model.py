"""The fitted multinomial model and its summary."""

from __future__ import annotations

import math
from dataclasses import field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import strict_keywords
from ...base._errors import DataError, RDefectWarning, warn
from ...base._storage import result
from ...base._sums import r_sum
from ...base._types import Floats
from ...formula import Design, Rows, Terms
from ...linear import (
    AnovaTable,
    LogLik,
    Scope,
    Selectable,
    TermOptions,
    TermTable,
    criterion,
    rank_of,
    terms_to_add,
    terms_to_drop,
    unless_selected,
)
from . import _inference
from ._hessian import fisher_information
from ._model import Nnet, rows_of
from ._text import multinom_summary_html, multinom_summary_text, multinom_text

#: Singular values below this share of the largest count as 0.
SINGULAR_BELOW = math.sqrt(np.finfo(np.float64).eps)


@result
class Multinom(Nnet, Selectable):
    """R's ``multinom`` object. ``deviance`` includes any decay penalty, as in R."""

    weights: Floats = field(kw_only=True)
    model: pd.DataFrame | None = None
    _counted: bool = False  # the response was a matrix
    _merged: bool = False
    _inputs: Floats | None = None  # the model matrix, for the rank and the information
    _rank: int | None = None

    @property
    def lev(self) -> list[str] | None:
        return None if self._counted else super().lev

    @property
    def lab(self) -> list[Any] | None:
        """The classes, unless they are the two levels of a factor."""
        if self._is_binomial or self._levels is None:
            return None
        return list((self._counted and self._levels.values) or self._levels.labels)

    @property
    def vcoefnames(self) -> list[str]:
        """The names of each class's coefficients."""
        assert self._design is not None
        return list(self._design.names)

    @property
    def coefnames(self) -> list[str]:
        """The names of the inputs: those of the coefficients, then any offsets'."""
        assert self._design is not None
        terms, blocks = self._design.terms, self._design.frame.blocks
        if not terms.offsets:
            return self.vcoefnames
        columns = blocks.get(terms.names[terms.offsets[0]], ("offset",))
        # The frame numbers the columns that R leaves without a name.
        return self.vcoefnames + ["" if name.isdigit() else name for name in columns]

    @property
    def deviance(self) -> float:
        return 2 * self.value

    @cached_property
    def rank(self) -> int:
        """The rank of the model matrix."""
        return rank_of(self._model_matrix()) if self._rank is None else self._rank

    @property
    def edf(self) -> int:
        """The number of coefficients that the data determine."""
        return max(1, int(self.n[2]) - 1) * self.rank

    @property
    def AIC(self) -> float:
        return self.deviance + 2 * self.edf

    @property
    def Hessian(self) -> pd.DataFrame | None:
        """The Fisher information, if ``Hess`` asked for it."""
        return None if self._hessian is None else self._by_coefficient(self._hessian)

    @strict_keywords
    def predict(self, newdata: Any = None, type: str = "class") -> pd.Series | pd.DataFrame:
        """R's ``predict.multinom``.

        Parameters
        ----------
        newdata : DataFrame or dict, optional
            By default, the training rows.
        type : {"class", "probs"}
            The classes, or their probabilities.

        Returns
        -------
        Series or DataFrame
            As in R, probabilities are a Series for two levels (the second's) or for a single row.
        """
        type = match_option(type, ("class", "probs"), "type")
        outputs, rows = self._outputs_for(newdata)
        if type == "class":
            return self._classes(outputs, rows)
        if self._is_binomial:
            return rows.series(outputs[:, 0])
        table = self._per_case(outputs, rows)
        if len(table) != 1:
            return table
        return table.iloc[0].rename(None) if isinstance(table, pd.DataFrame) else table[0]

    def coef(self) -> pd.Series | pd.DataFrame:
        """R's ``coef.multinom``: log odds against the first class, a row for each other class."""
        by_output = self._checked_weights().reshape(self.n[2], -1)
        return self._like_coef(by_output[1 - self._is_binomial :, 1 : 1 + len(self.vcoefnames)])

    def vcov(self) -> pd.DataFrame:
        """R's ``vcov.multinom``: the pseudo-inverse of the Fisher information."""
        information = self._information()
        if not np.isfinite(information).all():
            raise DataError("the information matrix has infinite or missing values")
        left, values, right = np.linalg.svd(information)
        kept = values > SINGULAR_BELOW * values[0]
        return self._by_coefficient(right[kept].T @ ((1 / values[kept])[:, None] * left.T[kept]))

    @strict_keywords
    def summary(
        self, correlation: bool = False, digits: int = 7, Wald_ratios: bool = False
    ) -> MultinomSummary:
        """R's ``summary.multinom``: the model with its coefficients' standard errors.

        Parameters
        ----------
        correlation, Wald_ratios : bool
            Whether to include the coefficients' correlations, and their ratios to their errors.
        digits : int
            Significant digits in the text.

        Returns
        -------
        MultinomSummary
            It prints as in R.
        """
        options = {
            "digits": whole_number(digits, "digits", minimum=1, maximum=22),
            "_with_ratios": flag(Wald_ratios, "Wald_ratios"),
            "_with_correlation": flag(correlation, "correlation"),
            "_covariance": self.vcov().to_numpy(),
        }
        return MultinomSummary(**self._fields() | options)

    def logLik(self) -> LogLik:
        """R's ``logLik``; its ``nobs`` is the sum of the case weights."""
        observations: Any = r_sum(self.weights)
        return LogLik(-0.5 * self.deviance, self.edf, observations)

    def _AIC_method(self, *others: Any, k: float = 2) -> Any:
        penalty = number(k, "k")
        return criterion("AIC", [self, *others], lambda _: penalty)

    def BIC(self, *others: Any) -> float | pd.DataFrame:
        """R's ``BIC``.

        Parameters
        ----------
        *others : model
            Further fits, to compare.

        Returns
        -------
        float or DataFrame
            For several models, a row for each.
        """
        return criterion("BIC", [self, *others], _maths.log)

    @strict_keywords
    def confint(
        self, parm: Any = None, level: float = 0.95
    ) -> pd.DataFrame | dict[str, pd.DataFrame]:
        """R's ``confint.multinom``: Wald intervals.

        Parameters
        ----------
        parm : names or positions from 1, optional
            The coefficients; by default all.
        level : float
            The coverage.

        Returns
        -------
        DataFrame or dict
            The limits; for several classes, a table for each but the first.
        """
        return _inference.wald_intervals(self, parm, level)

    @unless_selected
    def anova(self, *others: Multinom, test: str = "Chisq") -> AnovaTable:
        """R's ``anova.multinom``: likelihood ratio tests between nested models.

        Parameters
        ----------
        *others : Multinom
            Further fits to the same rows.
        test : {"Chisq", "none"}
            Whether to give p-values.

        Returns
        -------
        AnovaTable
            A row for each model, the smallest first.
        """
        return _inference.likelihood_ratios([self, *others], test)

    @strict_keywords
    def drop1(self, scope: Scope = None, sorted: bool = False, trace: bool = False) -> pd.DataFrame:
        """R's ``drop1.multinom``: the AIC without each term in turn.

        Parameters
        ----------
        scope : str or sequence of str, optional
            A formula or the labels of terms; by default, the terms that no interaction contains.
        sorted : bool
            Whether the rows are sorted by AIC.
        trace : bool
            Whether each fit prints its progress.

        Returns
        -------
        DataFrame
            ``Df`` and ``AIC`` of the fit, and of the fit without each term.
        """
        labels = terms_to_drop(self._model_terms, scope)
        return _inference.term_table(self, labels, False, sorted, trace)

    def add1(self, scope: Scope, sorted: bool = False, trace: bool = False) -> pd.DataFrame:
        """R's ``add1.multinom``: the AIC with each further term in turn.

        Parameters
        ----------
        scope : str, model or sequence of str
            A larger formula, or the labels of terms.
        sorted, trace : bool
            As for `drop1`.

        Returns
        -------
        DataFrame
            ``Df`` and ``AIC`` of the fit, and of the fit with each term.
        """
        labels = terms_to_add(self._model_terms, scope)
        return _inference.term_table(self, labels, True, sorted, trace)

    def nobs(self) -> int:
        """The number of rows that were fitted."""
        return len(self._residuals)

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """As broom's ``tidy``.

        Parameters
        ----------
        conf_int : bool
            Whether to add Wald intervals.
        conf_level : float
            Their coverage.
        exponentiate : bool
            Whether estimates and limits are exponentiated, as for odds ratios.

        Returns
        -------
        DataFrame
            A row for each coefficient of each class, which is ``y.level``: "1" for two classes.
        """
        level = conf_level if flag(conf_int, "conf_int") else None
        return _inference.tidy_coefficients(self, level, flag(exponentiate, "exponentiate"))

    def glance(self) -> pd.DataFrame:
        """As broom's ``glance``: the whole fit in one row."""
        figures = {"edf": self.edf, "deviance": self.deviance, "AIC": self.AIC, "nobs": self.nobs()}
        return pd.DataFrame([figures])

    @property
    def _model_terms(self) -> Terms:
        assert self._design is not None
        return self._design.terms

    @property
    def _rows_in_use(self) -> int:
        return int(np.count_nonzero(self.weights))

    def _information_criterion(self, scale: float, k: float) -> tuple[float, float]:
        return self.edf, self.AIC + (k - 2) * self.edf

    def _try_terms(self, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
        if options.by_mass:
            return self._try_by_refitting(labels, adding, options)
        if options.k != 2:
            warn("as in R, step ranks a multinom's terms with k=2; use stepAIC", RDefectWarning)
        return _inference.single_terms(self, labels, adding, options.trace)

    def __str__(self) -> str:
        return multinom_text(self)

    @property
    def _is_binomial(self) -> bool:
        return bool(self.n[2] == 1)

    @property
    def _fitted_rows(self) -> Rows:
        return rows_of(None, len(self._fitted)) if self._merged else self._rows

    def _inputs_for(self, newdata: Any) -> tuple[Floats, Any, Rows]:
        assert self._design is not None
        design = self._design.matrix_for(newdata, "na.exclude")
        return with_offset(design.values, design.offset, self.n[2]), self.coefnames, design.rows

    def _model_matrix(self) -> Floats:
        if self._inputs is None:
            raise DataError(
                "this model holds neither its data nor a Hessian; fit it with Hess=TRUE"
            )
        return self._inputs

    def _model_matrix_method(self) -> Design:
        if self._inputs is None or self._design is None or self._merged:
            raise DataError("this model does not hold its rows; give the formula and the data")
        return Design(self._inputs, self._design, self._rows, None)

    def _information(self) -> Floats:
        if self._hessian is not None:
            return self._hessian
        chances = np.hstack([1 - self._fitted, self._fitted]) if self._is_binomial else self._fitted
        x = self._model_matrix()
        if not len(x) == len(chances) == len(self.weights):
            raise DataError(f"'weights' must have length {len(x)}")
        return fisher_information(x, chances, self.weights)

    @property
    def _later_classes(self) -> list[str]:
        assert self._levels is not None
        return list(self._levels.labels[1:])

    def _like_coef(self, values: Floats) -> Any:
        if self._is_binomial:
            return pd.Series(values.ravel(), self.vcoefnames)
        by_class = values.reshape(len(self._later_classes), -1)
        return pd.DataFrame(by_class, self._later_classes, self.vcoefnames)

    def _by_coefficient(self, square: Floats) -> pd.DataFrame:
        names = self.vcoefnames
        if not self._is_binomial:
            names = [f"{level}:{name}" for level in self._later_classes for name in names]
        return pd.DataFrame(square, names, names, copy=True)


@result
class MultinomSummary(Multinom):
    """R's ``summary.multinom``: the model, with standard errors shaped like its coefficients."""

    _covariance: Floats = field(kw_only=True)
    digits: int = 7
    _with_ratios: bool = False
    _with_correlation: bool = False

    @property
    def is_binomial(self) -> bool:
        return self._is_binomial

    @cached_property
    def coefficients(self) -> Any:
        return self.coef()

    @cached_property
    def standard_errors(self) -> Any:
        return self._like_coef(self._errors)

    @cached_property
    def Wald_ratios(self) -> Any:
        return self.coefficients / self.standard_errors if self._with_ratios else None

    @cached_property
    def correlation(self) -> pd.DataFrame | None:
        if not self._with_correlation:
            return None
        return self._by_coefficient(self._covariance) / np.outer(self._errors, self._errors)

    @property
    def _errors(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.sqrt(self._covariance.diagonal())

    def __str__(self) -> str:
        return multinom_summary_text(self)

    def _repr_html_(self) -> str:
        return multinom_summary_html(self)


def with_offset(x: Floats, offset: Floats | None, outputs: int) -> Floats:
    """The network's inputs: the model matrix, then an offset for each output."""
    if offset is None:
        return x
    inputs = np.column_stack([x, offset])
    if inputs.shape[1] != x.shape[1] + outputs:
        raise DataError(f"the offset must have a column for each of the model's {outputs} outputs")
    return inputs
