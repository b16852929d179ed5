"""caret's ``dummyVars``."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size, flag
from ...base._call import Model, r_function
from ...base._columns import Factor, Levels, is_text
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._storage import result
from ...base._table import Table, as_table
from ...formula import (
    Block,
    DesignSpec,
    FrameSpec,
    NaAction,
    Terms,
    build_frame,
    canonical_text,
    formula_lines,
    names_in,
)
from ...formula._contrasts import choose_contrasts
from ...formula._parser import parse_formula


@result
class DummyVars(Model):
    """What `dummyVars` returns.

    Attributes
    ----------
    form : str
        The formula.
    vars : list of str
        Its variables.
    lvls : dict or None
        The levels of those that are factors, which ``facVars`` names.
    sep, levelsOnly, fullRank
        As given.
    """

    form: str
    vars: list[str]
    lvls: dict[str, list[str]] | None
    sep: str | None
    levelsOnly: bool
    fullRank: bool
    _spec: FrameSpec

    @property
    def facVars(self) -> list[str] | None:
        return None if self.lvls is None else list(self.lvls)

    @property
    def terms(self) -> Terms:
        return self._spec.terms

    def __str__(self) -> str:
        formula = "\n".join(formula_lines(self.form))
        lines = [
            "Dummy Variable Object\n",
            f"Formula: {'~' + formula[3:] if formula.startswith(' ~ ') else formula}",
            f"{len(self.vars)} variables, {len(self.lvls or ())} factors",
        ]
        if self.levelsOnly:
            lines.append("Factor variable names will be removed")
        elif self.sep is not None:
            lines.append(f"Variables and levels will be separated by '{self.sep}'")
        rank = "full" if self.fullRank else "less than full"
        return "\n".join([*lines, f"A {rank} rank encoding is used"])

    def predict(self, newdata: Any, na_action: NaAction = "na.pass") -> pd.DataFrame:
        """caret's ``predict.dummyVars``: the numeric columns of new rows.

        Parameters
        ----------
        newdata : DataFrame
            The formula's predictors.
        na_action
            What to do with incomplete rows; by default they have NaN.

        Returns
        -------
        DataFrame
            Under the index of ``newdata``, without an intercept.
        """
        table = as_table(newdata, "newdata")
        frame = replace(self._spec, levels=self._spec.levels | self._own_levels(table))
        levels = {name: it for name, it in frame.levels.items() if name != self.terms.response_name}
        contrasts = choose_contrasts(levels, None)
        for name, it in levels.items():
            if not self.fullRank and not it.ordered:
                check_size("the dummy columns", len(it), len(it))
                contrasts[name] = Block(np.eye(len(it)), it.labels)
        design = DesignSpec(frame, contrasts, self.terms.intercept, False).matrix_for(
            table, na_action
        )
        labels = (self.terms.labels[term - 1] for term in design.assign)
        names = list(map(self._column_name, design.names, labels))
        return design.to_pandas().set_axis(names, axis="columns")

    def _own_levels(self, table: Table) -> dict[str, Levels]:
        """R keeps the levels of factor columns only. Text and ``factor(x)`` get the new rows'."""
        code = dict(zip(self.terms.names, self.terms.variables))
        unkept = [
            name
            for name, levels in self._spec.levels.items()
            if levels.kind != "logical" and name not in (self.lvls or ())
            if name != self.terms.response_name
        ]
        if not unkept:
            return {}
        formula = "~ " + " + ".join(code[name] for name in unkept)
        options: dict[str, Any] = {"drop_unused_levels": False, "needs_response": False}
        found = build_frame(formula, table, na_action="na.pass", **options).spec.levels
        for name in unkept:
            known = self._spec.levels[name].labels
            if name not in found or len(found[name]) < 2:
                raise DataError(
                    f"'{name}' was no factor column in training, so as in R its levels come from "
                    "the new rows, which have fewer than 2; make it a factor before dummyVars"
                )
            if known and found[name].labels != known:
                warn(
                    f"'{name}' was no factor column in training, so as in R it gets columns for "
                    "the values in the new rows; make it a factor to keep the training columns",
                    RDefectWarning,
                )
        return {name: found[name] for name in unkept}

    def _column_name(self, name: str, term: str) -> str:
        level = name.removeprefix(term)
        if level not in (self.lvls or {}).get(term, ()):
            return name
        return level if self.levelsOnly else f"{term}{self.sep or ''}{level}"


@r_function("caret::dummyVars")
def dummyVars(
    formula: str, data: Any, sep: str | None = ".", levelsOnly: bool = False, fullRank: bool = False
) -> DummyVars:
    """caret's ``dummyVars``: learn a column for each level of each factor, for `predict` to fill.

    Parameters
    ----------
    formula
        Such as ``"~ ."``. A response is left out of the columns.
    data : DataFrame
        The training rows.
    sep
        What stands between a factor's name and its level.
    levelsOnly
        Whether a column is named by its level alone.
    fullRank
        Whether each factor's first level goes without a column.

    Returns
    -------
    DummyVars
    """
    if sep is not None and not isinstance(sep, str):
        raise ArgumentError(f"'sep' must be text or None, not {sep!r}")
    by_level, full_rank = flag(levelsOnly, "levelsOnly"), flag(fullRank, "fullRank")
    table = as_table(data)
    options: dict[str, Any] = {"drop_unused_levels": False, "needs_response": False}
    spec = build_frame(formula, table, na_action="na.pass", **options).spec
    parsed = parse_formula(formula)
    named = [it for side in (parsed.response, parsed.right) if side for it in names_in(side)]
    everything = table.names if "." in named else ()
    variables = list(dict.fromkeys(name for name in (*named, *everything) if name != "."))
    levels = {name: it for name in variables if (it := _declared_levels(table, name))}
    labels = pd.Series([text for texts in levels.values() for text in texts], dtype=object)
    if by_level and labels.duplicated().any():
        raise ArgumentError(
            "You requested levelsOnly=True but the following levels are not unique across "
            f"predictors: {', '.join(labels[labels.duplicated()].unique())}"
        )
    return DummyVars(
        canonical_text(formula), variables, levels or None, sep, by_level, full_rank, spec
    )


def _declared_levels(table: Table, name: str) -> list[str] | None:
    try:
        column = table.column(name)
    except DataError:  # a date or a matrix, which the formula has dealt with
        return None
    is_factor = isinstance(column, Factor) and column.levels.kind == "factor"
    return list(column.levels.labels) if is_factor and not is_text(column) else None  # type: ignore[union-attr]
