"""Stepwise selection by AIC (Hastie and Pregibon 1992; Venables and Ripley 2002, 6.8)."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ..base._arguments import flag, match_option, number, whole_number
from ..base._call import Model, r_function
from ..base._errors import ArgumentError, FitError, RDefectWarning, warn
from ..base._generics import deviance
from ..base._table import as_table
from ..base.text import format_number, r_round
from ..formula import Terms, formula_lines
from ._selectable import Selectable, Selection
from ._single_terms import (
    TermOptions,
    TermTable,
    addable,
    check_rows_unchanged,
    droppable,
    scope_terms,
)
from ._tables import anova_table, falls
from ._update import kept_arguments, update

_Fit = TypeVar("_Fit", bound=Selectable)
Keep = Callable[[Any, float], Any]

#: A step that raises the criterion by this much ends the search.
_RISE = 1e-7
#: MASS doubts a term without degrees of freedom if the criterion changes by more without it.
_DOUBTFUL_CHANGE = 0.01


@r_function("stats::step")
def step(
    object: _Fit,
    scope: str | Mapping[str, str | Model | None] | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
) -> _Fit:
    """R's ``step``: drop or add one term at a time, for as long as that lowers the AIC.

    Parameters
    ----------
    object : Lm, Glm or Multinom
        The model to start from.
    scope : str or dict, optional
        The largest model's formula, in which ``.`` stands for the starting one's terms; or
        ``lower`` and ``upper``, each a formula or a model. By default, the starting model.
    scale : float
        A known error variance, which for an lm makes the criterion Mallows' Cp.
    direction : {"both", "backward", "forward"}, optional
        By default "both" with a ``scope``, and "backward" without.
    trace : int
        Whether each step's table is printed.
    keep : function, optional
        Takes each model on the path and its AIC; the result's ``keep`` has what it returned.
    steps : int
        The most steps.
    k : float
        The penalty for each parameter: ``log(n)`` gives the BIC.
    test : str
        A test to show in the printed tables, as for `drop1`.

    Returns
    -------
    Lm, Glm or Multinom
        The chosen model. Its field ``anova`` is the path.
    """
    return _search(object, scope, direction, scale, k, test, trace, False).run(object, steps, keep)


@r_function("MASS::stepAIC")
def stepAIC(
    object: _Fit,
    scope: str | Mapping[str, str | Model | None] | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
) -> _Fit:
    """MASS's ``stepAIC``. Unlike `step`, it estimates theta afresh for each candidate of a
    `glm_nb` fit, and applies ``k`` to those of a `multinom` fit.

    Parameters
    ----------
    object : Lm, Glm or Multinom
        The model to start from.
    scope, scale, direction, keep, steps, k
        As for `step`.
    trace : int
        Whether each step's table is printed. Above 1, each candidate is named as it is fitted.
    use_start : bool
        Without effect, as in R.
    test : {"none", "Chisq", "F"}
        A test to show in the printed tables.

    Returns
    -------
    Lm, Glm or Multinom
        The chosen model. Its field ``anova`` is the path.
    """
    if flag(use_start, "use_start"):
        warn("'use.start' cannot be used with R's version of 'glm'")
    test = match_option(test, ("none", "Chisq", "F"), "test")
    return _search(object, scope, direction, scale, k, test, trace, True).run(object, steps, keep)


def _search(
    fit: Any,
    scope: Any,
    direction: str | None,
    scale: float,
    k: float,
    test: str,
    trace: int,
    by_mass: bool,
) -> _Search:
    if not isinstance(fit, Selectable):
        raise ArgumentError(f"selection needs an lm, glm or multinom, not {type(fit).__name__}")
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = match_option(direction, ("both", "backward", "forward"), "direction")
    trace = whole_number(trace, "trace")
    options = fit._term_options(scale, test, k)._replace(
        trace=max(trace - by_mass, 0), by_mass=by_mass
    )
    return _Search(*_limits(fit._model_terms, scope), direction, options, trace > 0)


def _limits(terms: Terms, scope: Any) -> tuple[Terms | None, Terms | None]:
    """The smallest and the largest model."""
    if scope is None:
        return None, terms
    if isinstance(scope, Model):
        advice = "to add its terms, give scope={'upper': model}"
        warn(f"as in R, a model as 'scope' sets no limits at all; {advice}", RDefectWarning)
        return None, None
    given = scope if isinstance(scope, Mapping) else {"upper": scope}
    if unknown := given.keys() - {"lower", "upper"}:
        raise ArgumentError(f"'scope' takes 'lower' and 'upper', not {unknown.pop()!r}")
    lower, upper = (_limit(terms, given.get(name)) for name in ("lower", "upper"))
    return lower, upper


def _limit(terms: Terms, given: Any) -> Terms | None:
    limit = None if given is None else scope_terms(terms, given)
    if limit is None and given is not None:
        raise ArgumentError(
            "'scope' must be a formula such as '~ a + b', or a dict with one as 'lower' or 'upper'"
        )
    return limit


class _Visit(NamedTuple):
    change: str
    deviance: float
    size: float
    criterion: float


@dataclass
class _Search:
    lower: Terms | None
    upper: Terms | None
    direction: str
    options: TermOptions
    prints: bool
    criterion_name: str = "AIC"

    def run(self, start: _Fit, steps: int, keep: Keep | None) -> _Fit:
        steps = int(min(number(steps, "steps", minimum=0, finite=False), 2**31))
        if keep is not None and not callable(keep):
            raise ArgumentError("'keep' must be a function of a model and its AIC")
        data = kept_arguments(start).get("data")
        table = as_table(data)  # so that each column is converted once
        fit = _with_arguments(start, formula=start._model_terms.formula, data=table)
        path = [self._visit(fit, "")]
        kept = [keep(_with_arguments(fit, data=data), path[0].criterion)] if keep else []
        for _ in range(steps):
            if (change := self._best_change(fit)) is None:
                break
            if table is not data:
                table.memo.clear()  # or every step's model matrix would stay
            fit = update(fit, f"~ . {change}")
            check_rows_unchanged(start._rows_in_use, fit._rows_in_use)
            visit = self._visit(fit, change)
            if visit.criterion >= path[-1].criterion + _RISE:
                break  # R keeps this model, though it is not on the path
            path.append(visit)
            if keep:
                kept.append(keep(_with_arguments(fit, data=data), visit.criterion))
        fit = _with_arguments(fit, data=data)
        fit._selection = self._record(start, fit, path, kept)
        return fit

    def _visit(self, fit: Selectable, change: str) -> _Visit:
        size, criterion = fit._information_criterion(self.options.scale, self.options.k)
        if not change and (math.isnan(criterion) or criterion == -math.inf):
            fault = "not defined" if math.isnan(criterion) else "-infinity"
            raise FitError(f"AIC is {fault} for this model, so selection cannot proceed")
        if self.prints:
            title = "\nStep:" if change else "Start:"
            print(f"{title}  AIC={format_number(r_round(criterion, 2))}")
            print(*formula_lines(fit._model_terms.formula), "", sep="\n")
        return _Visit(change, deviance(fit), size, criterion)

    def _best_change(self, fit: Selectable) -> str | None:
        terms, tables = fit._model_terms, []
        drops, adds = droppable(terms, self.lower), addable(terms, self.upper)
        if drops and self.direction != "forward":
            tables.append(self._tried(fit, drops, "-"))
            if (redundant := self._redundant(tables[0])) is not None:
                return redundant
        if adds and self.direction != "backward":
            tables.append(self._tried(fit, adds, "+"))
        if not tables:
            return None
        labels, columns = ["<none>", *tables[0].labels], tables[0].columns
        for more in tables[1:]:
            labels += more.labels
            columns = {name: np.append(x, more.columns[name][1:]) for name, x in columns.items()}
        rows = np.flatnonzero(columns["Df"] != 0)
        rows = rows[np.argsort(columns[self.criterion_name][rows], kind="stable")]
        if self.prints:
            ranked = {name: values[rows] for name, values in columns.items()}
            r_class: Any = "data.frame" if tables[0].is_plain else "anova"
            print(anova_table(ranked, [labels[row] for row in rows], (), r_class))
        return labels[rows[0]] if len(rows) and rows[0] else None

    def _tried(self, fit: Selectable, labels: list[str], sign: str) -> TermTable:
        table = fit._try_terms(labels, sign == "+", self.options)
        self.criterion_name = "Cp" if "Cp" in table.columns else "AIC"
        return table._replace(labels=[f"{sign} {label}" for label in table.labels])

    def _redundant(self, deletions: TermTable) -> str | None:
        """The last term without degrees of freedom, which goes before any is compared."""
        is_free = deletions.columns["Df"] == 0
        if self.options.by_mass and is_free.any():
            criteria = deletions.columns[self.criterion_name]
            matters = np.abs(criteria - criteria[0]) > _DOUBTFUL_CHANGE
            if (is_free & matters).any():
                warn("0 df terms are changing AIC")
                is_free &= ~matters
        found = np.flatnonzero(is_free[1:])
        return deletions.labels[found[-1]] if len(found) else None

    def _record(
        self, start: Selectable, end: Selectable, path: list[_Visit], kept: list[Any]
    ) -> Selection:
        changes, *figures = zip(*path)
        deviances, sizes, criteria = np.array(figures, dtype=np.float64)
        columns = {
            "Step": list(changes),
            "Df": np.abs(falls(sizes)) if self.options.by_mass else falls(sizes),
            "Deviance": np.abs(falls(deviances)),
            "Resid. Df": start._rows_in_use - sizes,
            "Resid. Dev": deviances,
            self.criterion_name: criteria,
        }
        first, last = (formula_lines(fit._model_terms.formula) for fit in (start, end))
        title = "Stepwise Model Path \nAnalysis of Deviance Table"
        heading = (title, "\nInitial Model:", *first, "\nFinal Model:", *last, "\n")
        r_class: Any = "Anova" if self.options.by_mass else "data.frame"
        return Selection(columns, heading, r_class, _kept_table(kept) if kept else None)


def _with_arguments(fit: _Fit, **changes: Any) -> _Fit:
    """The same model, as if its call had had these arguments."""
    assert fit.call is not None
    same = object.__new__(type(fit))  # copy.copy would go through the stored form
    vars(same).update(vars(fit))
    same._record_call(fit.call.function, fit.call.arguments | changes)
    return same


def _kept_table(kept: list[Any]) -> pd.DataFrame:
    """A row for each item that the function returned, and a column for each model, from 1."""
    first = kept[0]
    is_named = isinstance(first, Mapping | pd.Series)
    if is_named:
        rows = [[value for _, value in each.items()] for each in kept]
    else:
        rows = [list(x) if isinstance(x, list | tuple | np.ndarray) else [x] for x in kept]
    cells = np.full((max(map(len, rows)), len(rows)), None, dtype=object)
    for column, values in enumerate(rows):
        for row, value in enumerate(values):
            cells[row, column] = value
    names = list(first.keys()) if is_named and len(first) == len(cells) else None
    return pd.DataFrame(cells, names, pd.RangeIndex(1, len(rows) + 1), dtype=object)
