"""The methods that lm and glm share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from ..base import _maths
from ..base._arguments import flag, number
from ..base._types import Floats
from ..base.text import format_number, format_numbers
from ..formula import Terms, formula_lines
from ._coefficients import chosen_by_name, tails_of, tidy_table
from ._criteria import criterion
from ._fields import LinearFields
from ._influence import Influence, influence
from ._prediction import unit_errors
from ._selectable import Selectable
from ._single_terms import TermOptions
from ._tables import AnovaTable, anova_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..graphics._style import Graphics


class LinearModel(LinearFields, Selectable):
    """Base of `Lm` and `Glm`."""

    _is_generalised: ClassVar[bool] = False

    if TYPE_CHECKING:

        def summary(self) -> Any: ...
        def vcov(self, complete: bool = True) -> pd.DataFrame: ...
        def confint(self, parm: Any = None, level: float = 0.95) -> Any: ...
        def _measure_influence(self) -> Influence: ...

    def coef(self, complete: bool = True) -> pd.Series:
        """The coefficients.

        Parameters
        ----------
        complete : bool
            Whether aliased coefficients are included, as NaN.

        Returns
        -------
        Series
            Under the names of the model matrix's columns.
        """
        return (
            self.coefficients.copy() if flag(complete, "complete") else self.coefficients.dropna()
        )

    def confint_default(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals, from the normal distribution.

        Parameters
        ----------
        parm : names or positions from 1, optional
            The coefficients; by default all.
        level : float
            The coverage.

        Returns
        -------
        DataFrame
            The lower and upper limits.
        """
        return self._wald_limits(parm, level, None)

    def AIC(self, *others: Any, k: float = 2) -> float | pd.DataFrame:
        """Akaike's criterion.

        Parameters
        ----------
        *others : model
            Further fits, to compare.
        k : float
            The penalty for each parameter.

        Returns
        -------
        float or DataFrame
            For several models, a row for each.
        """
        penalty = number(k, "k")
        return criterion("AIC", [self, *others], lambda _: penalty)

    def BIC(self, *others: Any) -> float | pd.DataFrame:
        """Schwarz's criterion.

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

    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """As broom's ``tidy``.

        Parameters
        ----------
        conf_int : bool
            Whether to add the intervals of `confint`.
        conf_level : float
            Their coverage.
        exponentiate : bool
            Whether estimates and limits are exponentiated, as for odds ratios.

        Returns
        -------
        DataFrame
            A row for each coefficient.
        """
        tests = np.full((len(self._names), 4), np.nan)
        tests[~np.isnan(self._estimates)] = self.summary().coefficients
        limits = self.confint(level=conf_level) if flag(conf_int, "conf_int") else None
        return tidy_table(self._names, tests, limits, flag(exponentiate, "exponentiate"))

    def hatvalues(self) -> pd.Series:
        """Each row's leverage. As in R, a row that ``na.exclude`` left out has 0."""
        return self._by_weighted_row(self._influence.hat, 0.0)

    def cooks_distance(self) -> pd.Series:
        """How far the coefficients move without each row; NaN where the leverage is 1."""
        return self._by_weighted_row(self._scaled_influence.cooks_distances())

    def plot(
        self,
        which: int | Sequence[int] = (1, 2, 3, 5),
        caption: Sequence[str] | None = None,
        *,
        sub_caption: str | None = None,
        id_n: int = 3,
        labels_id: Sequence[Any] | None = None,
        cex_id: float = 0.75,
        qqline: bool = True,
        cook_levels: Sequence[float] = (0.5, 1),
        add_smooth: bool = True,
        iter_smooth: int | None = None,
        ask: bool = False,
        ax: Axes | Sequence[Axes] | None = None,
        **graphics: Unpack[Graphics],
    ) -> Any:
        """R's ``plot.lm``: diagnostic plots, as the panels of one figure.

        Parameters
        ----------
        which : int or sequence of int
            1: residuals against fitted values; 2: Q-Q; 3: scale and location; 4: Cook's distances;
            5: residuals against leverages; 6: Cook's distances against leverages.
        caption : sequence of str, optional
            The six titles.
        sub_caption : str, optional
            The line beneath a new figure; by default the formula.
        id_n, labels_id, cex_id
            How many extreme rows are labelled, each fitted row's label, and their size.
        qqline : bool
            Whether the Q-Q plot has a line through the quartiles.
        cook_levels : sequence of float
            The contours of Cook's distance.
        add_smooth, iter_smooth
            Whether to add a lowess curve, and its robust passes: by default 3, and 0 for a glm.
        ask : bool
            Without effect, as the panels share a figure.
        ax : Axes or sequence of Axes, optional
            One for each panel.
        **graphics
            R's graphical arguments, such as ``pch`` and ``main``.

        Returns
        -------
        Axes or array of Axes
            An array if there are several panels.
        """
        from ._diagnostic_plots import Options, plot_diagnostics

        options = Options(id_n, labels_id, cex_id, qqline, cook_levels, add_smooth, iter_smooth)
        return plot_diagnostics(self, which, caption, sub_caption, options, ax, graphics)

    @property
    def _model_terms(self) -> Terms:
        return self._spec.terms

    @cached_property
    def _influence(self) -> Influence:
        return self._measure_influence()

    @property
    def _scaled_influence(self) -> Influence:
        """With the dispersion, for a family that warns whenever that is estimated."""
        return self._influence

    def _influence_of(
        self, prior: Floats, residuals: Floats, pearson: Floats, dispersion: float
    ) -> Influence:
        hat = np.square(unit_errors(self, self._columns)) * self._last_step[0]
        return influence(prior != 0, hat, residuals, pearson, self.rank, dispersion)

    def _by_weighted_row(self, values: Floats, excluded: float = np.nan) -> pd.Series:
        """As in R, rows without weight are left out."""
        rows, used = self._rows, self._influence.used
        complete = np.zeros(len(used))
        complete[used] = values
        if not rows.pads:
            return rows.series(complete)[used]
        padded = pd.Series(rows.pad(complete, excluded), rows.selected_index)
        return padded[rows.pad(used, 1)]

    def _wald_limits(self, parm: Any, level: float, degrees: int | None) -> pd.DataFrame:
        from scipy.special import ndtri, stdtrit

        chosen, tails = chosen_by_name(parm, self._names, "parm"), tails_of(level)
        quantiles = ndtri(tails) if degrees is None else stdtrit(degrees, tails)
        errors = np.sqrt(np.diag(self.vcov(True)))[chosen]
        limits = self._estimates[chosen, None] + np.outer(errors, quantiles)
        percents = format_numbers(100 * tails, 3, scientific=False, trim=True)
        return pd.DataFrame(limits, self.coefficients.index[chosen], [f"{p} %" for p in percents])

    def _term_table(self, labels: list[str], adding: bool, options: TermOptions) -> AnovaTable:
        heading = [f"Single term {'additions' if adding else 'deletions'}", "\nModel:"]
        heading += formula_lines(self._spec.terms.formula)
        if options.scale:
            heading.append(f"\nscale:  {format_number(options.scale)} \n")
        table = self._try_terms(labels, adding, options)
        return anova_table(table.columns, ["<none>", *table.labels], heading)
