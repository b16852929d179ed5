"""Single terms dropped from a glm, or added to it."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING

import numpy as np

from ...base import _maths
from ...base._errors import RDefectWarning, warn
from ...base._types import Bools, Floats
from ...base.text import as_nan
from ...linear import (
    TermOptions,
    TermTable,
    after_none,
    check_rows_unchanged,
    upper_tail,
    warn_if_fewer_rows,
    with_each,
    without_each,
)
from ._anova import score_statistic
from ._response import prepare_response, response_of
from ._scoring import Problem, Solution
from ._summary import dispersion_of

if TYPE_CHECKING:
    from ._model import Glm


def deletions(fit: Glm, labels: list[str], options: TermOptions) -> TermTable:
    problem, figures = fit._problem(), [(fit.rank, fit.deviance, math.nan)]
    for label, kept in zip(labels, without_each(fit._spec.terms, fit._spec.assign, labels)[1:]):
        smaller = _candidate(problem, kept, f"- {label}", options)[1]
        score = score_statistic(problem, smaller, True) if options.test == "Rao" else math.nan
        figures.append((smaller.rank, smaller.deviance, score))
    return TermTable(labels, _columns(fit, len(fit._y), np.transpose(figures), -1, options))


def additions(fit: Glm, labels: list[str], options: TermOptions) -> TermTable:
    frame, design, chosen = with_each(fit, fit._spec.terms, labels)
    n = len(frame)
    (check_rows_unchanged if options.by_mass else warn_if_fewer_rows)(len(fit._y), n)
    response = response_of(fit.family, frame)
    if response.trials is not None:  # as in R, a refit starts from proportions
        response = prepare_response(fit.family, response.y, response.prior)
    offset = np.zeros(n) if frame.offset is None else frame.offset
    problem = Problem(design.values.T, design.names, response, offset, fit.family, fit.control)
    if options.test == "Rao" and offset.any():
        advice = "anova(smaller, larger, test='Rao') is right"
        warn(f"as in R, this score test subtracts the offset twice; {advice}", RDefectWarning)
    base = problem.with_columns(np.flatnonzero(chosen[0])).solve()
    figures = [(base.rank, base.deviance, math.nan)]
    for label, kept in zip(labels, chosen[1:]):
        larger, solution = _candidate(problem, kept, f"+ {label}", options)
        score = math.nan
        if options.test == "Rao":
            score = score_statistic(larger, base, True, offset=offset)
        figures.append((solution.rank, solution.deviance, score))
    return TermTable(labels, _columns(fit, n, np.transpose(figures), 1, options))


def _candidate(
    problem: Problem, kept: Bools, change: str, options: TermOptions
) -> tuple[Problem, Solution]:
    if options.by_mass and options.trace:
        print(f"trying {change}", file=sys.stderr)
    changed = problem.with_columns(np.flatnonzero(kept))
    return changed, changed.solve()


@np.errstate(invalid="ignore", divide="ignore")
def _columns(
    fit: Glm, n: int, figures: Floats, growth: int, options: TermOptions
) -> dict[str, Floats]:
    """``growth`` is 1 for additions and -1 for deletions."""
    ranks, deviance, scores = figures
    dispersion = options.scale or dispersion_of(fit)
    is_profiled = fit.family.family == "gaussian" and not options.scale
    misfit = n * _maths.log(deviance / n) if is_profiled else deviance / dispersion
    excess, extra = misfit - misfit[0], ranks - ranks[0]
    criterion = fit._information_criterion(0, options.k)[1] + (excess + options.k * extra)
    degrees = after_none(growth * extra + 0.0)
    columns = {"Df": degrees, "Deviance": deviance}
    if not np.isnan(criterion).all():
        columns["AIC"] = criterion

    beyond = "" if options.by_mass else ">"
    if options.test == "F":
        if not math.isnan(fit.family.dispersion):
            warn(f"F test assumes 'quasi{fit.family.family}' family")
        left = fit.df_residual - degrees if growth > 0 else fit.df_residual
        larger = deviance if growth > 0 else deviance[0]
        scaled = np.maximum(growth * (deviance[0] - deviance), 0.0) / (larger / left)
        columns["F value"] = np.where(degrees > 0, as_nan(scaled / degrees), np.nan)
        columns[f"Pr({beyond}F)"] = upper_tail(scaled, degrees, left)
    elif options.test != "none":
        is_score = options.test == "Rao"
        names = ("Rao score", "scaled Rao sc.") if is_score else ("LRT", "scaled dev.")
        statistic = np.maximum(scores / dispersion if is_score else -growth * excess, 0.0)
        columns[names[dispersion != 1]] = after_none(statistic)
        columns[f"Pr({beyond}Chi)"] = upper_tail(statistic, degrees)
    return columns
