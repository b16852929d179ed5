"""Models that differ from a fit by one term each, as ``drop1`` compares them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..base._errors import ArgumentError, DataError
from ..base._types import Floats
from ..formula import Terms, expand_terms, update_formula

#: A formula, in which ``.`` stands for the fit's terms, or the labels of terms.
Scope: TypeAlias = str | Sequence[str] | None


class Candidate(NamedTuple):
    """A model's figures. ``size`` counts the coefficients that its data determine."""

    size: int
    deviance: float
    n_rows: int
    score: float = math.nan


class Changes(NamedTuple):
    """The figures of a fit, under the label ``<none>``, and then of each changed model."""

    labels: list[str]
    sizes: Floats
    deviances: Floats
    scores: Floats


def terms_to_drop(terms: Terms, scope: Scope) -> list[str]:
    """The labels that a scope names; by default, those of the terms that no other contains."""
    if scope is None:
        return [terms.labels[position] for position in terms.droppable()]
    if isinstance(scope, str):
        is_formula = "~" in scope
        scope = expand_terms(update_formula(terms.formula, scope)).labels if is_formula else [scope]
    if not np.iterable(scope):
        raise ArgumentError("'scope' must be a formula or the labels of terms")
    labels = list(scope)
    if unknown := [term for term in labels if term not in terms.labels]:
        raise ArgumentError(f"'scope' is not a subset of the term labels: it has {unknown[0]!r}")
    return labels


def single_changes(
    fit: Candidate, labels: Sequence[str], changed: Callable[[str], Candidate]
) -> Changes:
    """``changed`` fits the model with the term of that label dropped, or added."""
    models = [fit]
    for label in labels:
        models.append(changed(label))
        if models[-1].n_rows != fit.n_rows:
            raise DataError("number of rows in use has changed: remove missing values?")
    sizes, deviances, _, scores = np.array(models, dtype=np.float64).T
    return Changes(["<none>", *labels], sizes, deviances, scores)
