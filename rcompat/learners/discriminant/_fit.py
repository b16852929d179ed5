"""R's ``lda`` and ``qda``: their arguments and checks."""

from typing import Any, Literal, TypedDict, Unpack, overload

import numpy as np

from ...base._arguments import flag, match_option, number
from ...base._call import r_function
from ...base._columns import Factor
from ...base._errors import RDefectWarning, warn
from ...base._types import Floats
from ...formula import NaAction
from . import _linear_posterior, _quadratic
from ._data import Training, training_data
from ._lda_model import LDAModel, LDAPrediction
from ._linear import discriminants, within_groups
from ._model import most_probable
from ._qda_model import QDAModel, QDAPrediction, check_leave_one_out


class _Options(TypedDict, total=False):
    """The keywords that have no bearing on the type of the result."""

    tol: float
    method: str
    nu: float
    formula: str | None
    data: Any
    subset: Any
    na_action: NaAction | None


# fmt: off
@overload
def lda(x: Any = ..., grouping: Any = ..., prior: Any = ..., *, CV: Literal[True],
        **options: Unpack[_Options]) -> LDAPrediction: ...
@overload
def lda(x: Any = ..., grouping: Any = ..., prior: Any = ..., *, CV: Literal[False] = ...,
        **options: Unpack[_Options]) -> LDAModel: ...
@overload
def lda(x: Any = ..., grouping: Any = ..., prior: Any = ..., tol: float = ..., method: str = ...,
        CV: bool = ..., nu: float = ..., *, formula: str | None = ..., data: Any = ...,
        subset: Any = ..., na_action: NaAction | None = ...) -> LDAModel | LDAPrediction: ...
# fmt: on
@r_function("MASS::lda")
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
) -> LDAModel | LDAPrediction:
    """Linear discriminant analysis: R's ``MASS::lda``.

    Parameters
    ----------
    x, grouping
        A matrix or table and each row's group; or a formula and its data.
    prior
        The groups' probabilities, by label or in the order of the levels; by default their shares.
    tol
        The least standard deviation within groups that a variable or direction must have.
    method
        "moment", "mle", or the robust "t".
    CV
        Whether to predict each row from all the others, in place of giving a model.
    nu
        The degrees of freedom of method "t".
    formula, data
        The formula and its data, by name.
    subset
        The rows to use.
    na_action
        What to do with incomplete rows. By default a formula drops them, and ``x`` refuses them.

    Returns
    -------
    LDAModel or LDAPrediction
        The prediction with ``CV=True``.
    """
    method, CV, nu = _checked_options(method, CV, nu)
    tol = number(tol, "tol", minimum=0)
    training = training_data(x, grouping, formula, data, subset, na_action)
    groups, prior = _without_empty_groups(training.classes, training.prior(prior))
    counts, n = groups.counts(), len(groups)
    within = within_groups(training.x, groups.codes, counts, training.names, method, nu, tol)
    if CV:
        freedom = n - (len(counts) if method == "moment" else 0)
        sphered = training.x @ within.sphering, within.means @ within.sphering
        with np.errstate(all="ignore"):
            densities = _linear_posterior.leave_one_out(
                *sphered, prior, groups.codes, counts, freedom
            )
            posterior = _linear_posterior.normalised(densities)
        chosen = most_probable(densities, groups.levels, training.classes.levels)
        return LDAPrediction(chosen, groups.levels.labels, posterior, training.rows.index, None)
    scaling, ratios = discriminants(within, prior, n, method, tol)
    return LDAModel(ratios, scaling, **_shared_fields(training, groups, prior, within.means))


# fmt: off
@overload
def qda(x: Any = ..., grouping: Any = ..., prior: Any = ..., *, CV: Literal[True],
        **options: Unpack[_Options]) -> QDAPrediction: ...
@overload
def qda(x: Any = ..., grouping: Any = ..., prior: Any = ..., *, CV: Literal[False] = ...,
        **options: Unpack[_Options]) -> QDAModel: ...
@overload
def qda(x: Any = ..., grouping: Any = ..., prior: Any = ..., method: str = ..., CV: bool = ...,
        nu: float = ..., *, formula: str | None = ..., data: Any = ..., subset: Any = ...,
        na_action: NaAction | None = ..., tol: float | None = ...) -> QDAModel | QDAPrediction: ...
# fmt: on
@r_function("MASS::qda")
def qda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    tol: float | None = None,
) -> QDAModel | QDAPrediction:
    """Quadratic discriminant analysis: R's ``MASS::qda``.

    Parameters
    ----------
    x, grouping
        A matrix or table and each row's group; or a formula and its data. Every group needs more
        rows than there are variables.
    prior
        The groups' probabilities, by label or in the order of the levels; by default their shares.
    method
        "moment", "mle", or the robust "t".
    CV
        Whether to predict each row from all the others, in place of giving a model.
    nu
        The degrees of freedom of method "t".
    formula, data
        The formula and its data, by name.
    subset
        The rows to use.
    na_action
        What to do with incomplete rows. By default a formula drops them, and ``x`` refuses them.
    tol
        `lda`'s argument. As in R it has no effect, so it draws a warning.

    Returns
    -------
    QDAModel or QDAPrediction
        The prediction with ``CV=True``.
    """
    method, CV, nu = _checked_options(method, CV, nu)
    if tol is not None:
        warn("as in R, 'tol' has no effect on qda; leave it out", RDefectWarning)
    training = training_data(x, grouping, formula, data, subset, na_action)
    groups, prior = training.classes, training.prior(prior)
    with np.errstate(all="ignore"):
        normals = _quadratic.fit_normals(training.x, groups, method, nu)
        if CV:
            posterior = _quadratic.leave_one_out(
                normals, training.x, groups.codes, groups.counts(), prior, method, one_scale=True
            )
            chosen = most_probable(posterior, groups.levels, groups.levels)
            return QDAPrediction(chosen, groups.levels.labels, posterior, training.rows.index)
    shared = _shared_fields(training, groups, prior, normals.means)
    return QDAModel(normals.ldet, normals.spherings, method, **shared)


def _checked_options(method: str, CV: bool, nu: float) -> tuple[str, bool, float]:
    method, CV = match_option(method, ("moment", "mle", "mve", "t"), "method"), flag(CV, "CV")
    if CV:
        check_leave_one_out(method)
    if method == "mve":
        raise NotImplementedError("method 'mve' is not built; 't' is also robust")
    return method, CV, number(nu, "nu", above=2) if method == "t" else nu


def _without_empty_groups(classes: Factor, prior: Floats) -> tuple[Factor, Floats]:
    counts = classes.counts()
    empty = [label for label, count in zip(classes.levels.labels, counts.tolist()) if not count]
    if not empty:
        return classes, prior
    warn(f"groups {' '.join(empty)} are empty" if empty[1:] else f"group {empty[0]} is empty")
    return classes.drop_unused(), prior[counts > 0]


def _shared_fields(
    training: Training, groups: Factor, prior: Floats, means: Floats
) -> dict[str, Any]:
    return {
        "N": len(groups),
        "_levels": training.classes.levels,
        "_groups": groups.levels,
        "_names": training.names,
        "_prior": prior,
        "_counts": groups.counts(),
        "_means": means,
        "_spec": training.spec,
        "_rows": training.rows,
        "_x": training.x,
        "_grouping": groups.codes,
    }
