"""Models that differ from a fit by one term each, as ``drop1`` and ``add1`` compare them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base._call import Model
from ..base._errors import ArgumentError, DataError, RDefectWarning, warn
from ..base._types import Bools, Floats
from ..formula import Design, Frame, Terms, build_frame, design_matrix, expand_terms, update_formula
from ._update import kept_arguments

#: A formula, in which ``.`` stands for the fit's terms, a model that has one, or labels of terms.
Scope: TypeAlias = str | Sequence[str] | Terms | Model | None


class TermOptions(NamedTuple):
    """``by_mass`` asks for the tables of MASS's ``dropterm`` and ``addterm``."""

    scale: float = 0.0
    k: float = 2.0
    test: str = "none"
    trace: int = 0
    by_mass: bool = False
    tries_aliased: bool = True


class TermTable(NamedTuple):
    """Each column begins with the fit's own figure. A plain table is no ``anova`` in R."""

    labels: list[str]
    columns: dict[str, Floats]
    is_plain: bool = False


def scope_terms(terms: Terms, scope: Any) -> Terms | None:
    """The terms of a scope that is a formula or has one; None for any other."""
    formula = getattr(scope, "terms", None) if isinstance(scope, Model) else scope
    if not (isinstance(formula, Terms) or (isinstance(formula, str) and "~" in formula)):
        return None
    return expand_terms(update_formula(terms.formula, str(formula)))


def variable_sets(terms: Terms) -> dict[frozenset[str], str]:
    """Each term's label by its variables, so that ``a:b`` finds ``b:a``."""
    names = terms.variable_labels
    return {
        frozenset(names[variable] for variable in term): label
        for term, label in zip(terms.members, terms.labels)
    }


def droppable(terms: Terms, lower: Terms | None = None) -> list[str]:
    """The terms beyond ``lower`` that no other such term contains."""
    present, fixed = variable_sets(terms), {} if lower is None else variable_sets(lower)
    if present and (absent := [label for term, label in fixed.items() if term not in present]):
        raise ArgumentError(f"the lower scope has terms that the model lacks: {', '.join(absent)}")
    free = [term for term in present if term not in fixed]
    interactions = [term for term in free if len(term) > 1]
    return [present[term] for term in free if not any(term < other for other in interactions)]


def addable(terms: Terms, upper: Terms | None) -> list[str]:
    """The terms of ``upper`` that the model lacks, unless they contain another that it lacks."""
    present, allowed = variable_sets(terms), {} if upper is None else variable_sets(upper)
    if allowed and (beyond := [label for term, label in present.items() if term not in allowed]):
        raise ArgumentError(f"the model has terms that the upper scope lacks: {', '.join(beyond)}")
    new = [term for term in allowed if term not in present]
    return [allowed[t] for t in new if len(t) == 1 or not any(other < t for other in new)]


def terms_to_drop(terms: Terms, scope: Scope) -> list[str]:
    """The labels that a scope names; by default, those of the terms that no other contains."""
    if scope is None:
        return droppable(terms)
    named = scope_terms(terms, scope)
    labels = _labels(scope) if named is None else list(named.labels)
    if unknown := [term for term in labels if term not in terms.labels]:
        raise ArgumentError(f"'scope' is not a subset of the term labels: it has {unknown[0]!r}")
    return labels


def terms_to_add(terms: Terms, scope: Scope) -> list[str]:
    upper = scope_terms(terms, scope)
    labels = _labels(() if scope is None else scope) if upper is None else addable(terms, upper)
    if not labels:
        raise ArgumentError("no terms in 'scope' for adding to the model")
    return labels


def _labels(scope: Any) -> list[str]:
    labels = [scope] if isinstance(scope, str) or not np.iterable(scope) else list(scope)
    if not all(isinstance(label, str) for label in labels):
        raise ArgumentError("'scope' must be a formula or the labels of terms")
    return labels


def check_rows_unchanged(before: int, after: int) -> None:
    if before != after:
        raise DataError(
            f"number of rows in use has changed from {before} to {after}: remove missing values?"
        )


def without_each(terms: Terms, assign: Any, labels: Sequence[str]) -> Bools:
    """For the fit, and then for the fit without each term, a mask of its columns."""
    numbers = {label: number for number, label in enumerate(terms.labels, start=1)}
    return assign != np.array([-1, *map(numbers.get, labels)])[:, None]


def with_each(fit: Model, terms: Terms, labels: Sequence[str]) -> tuple[Frame, Design, Bools]:
    """The data for all the terms together, and masks as `without_each` gives them.

    As in R, every model thus has the rows that are complete for all of them.
    """
    arguments = kept_arguments(fit)
    frame = build_frame(
        update_formula(terms.formula, f"~ . + {' + '.join(labels)}"),
        arguments.get("data"),
        drop_unused_levels=True,
        subset=arguments.get("subset"),
        weights=arguments.get("weights"),
        offset=arguments.get("offset"),
        na_action=arguments.get("na_action"),
    )
    if not len(frame):
        raise DataError("no row is complete for all the terms of the scope")
    contrasts = getattr(fit, "contrasts", None) if arguments.get("contrasts") else None
    design = design_matrix(frame, contrasts=contrasts, order="F")
    numbers = {label: number for number, label in enumerate(frame.terms.labels, start=1)}
    if lost := [label for label in terms.labels if label not in numbers]:
        warn(
            f"as in R, terms are added to a model without {', '.join(lost)}, whose variables have "
            "changed places; write main effects before their interactions",
            RDefectWarning,
        )
    is_own = np.zeros(len(numbers) + 1, np.bool_)
    is_own[[0, *(numbers[label] for label in terms.labels if label in numbers)]] = True
    added = [numbers.get(label) or numbers[_spelling(frame.terms, label)] for label in labels]
    return frame, design, is_own[design.assign] | (design.assign == np.array([-1, *added])[:, None])


def _spelling(terms: Terms, label: str) -> str:
    named = list(variable_sets(expand_terms(f"~ {label}")))
    if len(named) != 1:
        raise ArgumentError(f"{label!r} is not the label of one term; give 'scope' as a formula")
    return variable_sets(terms)[named[0]]


def warn_if_fewer_rows(fitted: int, combined: int) -> None:
    if combined < fitted:
        warn(f"using the {combined}/{fitted} row{'s' * (combined != 1)} from a combined fit")


def after_none(values: Floats) -> Floats:
    """A change from the fit, which the fit's own row does not have."""
    changes = np.array(values, dtype=np.float64)
    changes[0] = np.nan
    return changes
