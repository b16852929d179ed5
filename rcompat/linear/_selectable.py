"""Models whose terms can be selected, and the path that a selection leaves on its result."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

import numpy as np
import pandas as pd

from ..base._arguments import match_option, number
from ..base._call import Call, Model, strict_keywords
from ..base._errors import RCompatError
from ..base._storage import record
from ..base._types import Floats
from ..formula import Terms
from ._single_terms import TermOptions, TermTable, after_none, check_rows_unchanged
from ._tables import AnovaTable, RClass, anova_table, upper_tail
from ._update import update

_Method = TypeVar("_Method", bound=Callable[..., Any])


@record("selection")
class Selection:
    """The columns of R's ``anova`` component, and the ``keep`` component."""

    columns: dict[str, Any]
    heading: tuple[str, ...]
    r_class: RClass
    kept: pd.DataFrame | None = None

    def table(self) -> AnovaTable:
        return anova_table(self.columns, None, self.heading, self.r_class)


class _PathOrMethod:
    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = strict_keywords(method)

    def __set_name__(self, owner: type, name: str) -> None:
        setattr(owner, f"_{name}_method", self._method)

    def __get__(self, fit: Selectable | None, owner: type) -> Any:
        if fit is None or fit._selection is None:
            return self._method.__get__(fit, owner)
        return fit._selection.table()


def unless_selected(method: _Method) -> _Method:
    """For ``anova``: on a model from `step` the name is R's field, and the generic the method."""
    return cast(_Method, _PathOrMethod(method))


@dataclass(eq=False, repr=False)
class Selectable(Model):
    """What `step` needs of a model."""

    _selection: Selection | None = field(default=None, kw_only=True)

    _tests: ClassVar[tuple[str, ...]] = ("none", "Chisq")

    if TYPE_CHECKING:

        @property
        def _model_terms(self) -> Terms: ...
        def nobs(self) -> int: ...
        def _information_criterion(self, scale: float, k: float) -> tuple[float, float]: ...
        def _try_terms(
            self, labels: list[str], adding: bool, options: TermOptions
        ) -> TermTable: ...

    @property
    def keep(self) -> pd.DataFrame | None:
        """What the ``keep`` function of `step` gave: a column for each model on the path."""
        return None if self._selection is None else self._selection.kept

    def extractAIC(self, scale: float = 0, k: float = 2) -> Floats:
        """The criterion that `step` minimises.

        Parameters
        ----------
        scale : float
            For an lm, a known error variance, which makes the criterion Mallows' Cp.
        k : float
            The penalty for each parameter.

        Returns
        -------
        ndarray
            The number of parameters, and the criterion.
        """
        options = self._term_options(scale, "none", k)
        return np.array(self._information_criterion(options.scale, options.k), dtype=np.float64)

    @property
    def _rows_in_use(self) -> int:
        return self.nobs()

    @property
    def _restart(self) -> dict[str, Any]:
        """Arguments that R adds to the call, and which therefore reach `update`."""
        return {}

    def _record_call(self, function: str, given: dict[str, Any]) -> None:
        shown = repr(Call(function, given | self._restart)) if self._restart else None
        self.call = Call(function, given, shown)

    def _term_options(self, scale: float, test: str, k: float) -> TermOptions:
        test = match_option(test, self._tests, "test")
        return TermOptions(number(scale, "scale", minimum=0), number(k, "k"), test)

    def _try_by_refitting(self, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
        """MASS's way for a model that has no shorter one: each candidate is a call of its own."""
        sign, figures = "+" if adding else "-", [self.extractAIC(options.scale, options.k)]
        for label in labels:
            if options.trace:
                print(f"trying {sign} {label}", file=sys.stderr)
            try:
                changed = update(self, f"~ . {sign} {label}")
            except RCompatError:
                if not adding:
                    raise
                figures.append(np.full(2, np.nan))
            else:
                check_rows_unchanged(self._rows_in_use, changed._rows_in_use)
                figures.append(changed.extractAIC(options.scale, options.k))
        sizes, criteria = np.transpose(figures)
        growth = 1 if adding else -1
        columns = {"Df": after_none(growth * (sizes - sizes[0]) + 0.0), "AIC": criteria}
        if options.test == "Chisq":
            misfits = criteria - options.k * sizes
            ratios = after_none(growth * (misfits[0] - misfits))
            columns |= {"LRT": ratios, "Pr(Chi)": upper_tail(np.maximum(ratios, 0), columns["Df"])}
        return TermTable(labels, columns)
