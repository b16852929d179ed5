"""Contrast matrices: how a factor's levels become columns."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..base._arguments import check_size, flag, numeric_vector, whole_number
from ..base._call import r_function, r_name
from ..base._columns import Levels
from ..base._errors import ArgumentError, DataError, warn
from ..base._labels import label
from ..base._sums import column_sums, r_mean
from ..base._table import Matrix, numeric_matrix
from ..base._types import Floats
from ._blas import Blas, chosen_blas
from ._polynomials import orthogonal_powers
from ._values import Block

#: The name of one of R's functions, or a matrix with a row for each level.
Contrast: TypeAlias = str | Block
TREATMENT, _POLYNOMIAL = "contr.treatment", "contr.poly"
_MOST_POLYNOMIAL_LEVELS = 95


def choose_contrasts(levels: Mapping[str, Levels], given: Any) -> dict[str, Contrast]:
    """Each factor's contrast: the one that ``given`` names for it, or else R's default."""
    chosen: dict[str, Contrast] = {}
    for name, found in levels.items():
        if len(found) < 2:
            raise DataError(
                f"contrasts can be applied only to factors with 2 or more levels, but '{name}' "
                f"has {len(found)}"
            )
        chosen[name] = _POLYNOMIAL if found.ordered else TREATMENT
    for name, contrast in (given or {}).items():
        chosen[name] = _contrast(contrast, levels[name], name)
    return chosen


def applicable_contrasts(given: Any, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Check the keys of a ``contrasts`` argument against a frame's variables."""
    if not isinstance(given, Mapping):
        raise ArgumentError("'contrasts' must be a dict such as {'f': 'contr.sum'}")
    for name in given:
        if name not in variables:
            warn(f"variable '{name}' is absent, its contrast will be ignored")
        elif not hasattr(variables[name], "levels"):
            raise ArgumentError(f"contrasts apply only to factors, and '{name}' is numeric")
    return {name: value for name, value in given.items() if name in variables and value is not None}


def attached_contrast(own: Any, levels: Levels, name: str) -> Contrast | None:
    """A column's entry in ``attrs["contrasts"]``; None if its levels were since dropped or moved.

    It is anything that ``contrasts`` takes, or a saved matrix with the ``levels`` that it was for.
    """
    if not isinstance(own, Mapping):
        return _contrast(own, levels, name)
    then = tuple(own["levels"])
    moved = any(old != new and old in levels.labels for old, new in zip(then, levels.labels))
    if moved or len(then) != len(levels):
        return None
    values = numeric_matrix(own["values"], "contrasts").values
    return _contrast(Matrix(values, own.get("names") and tuple(own["names"])), levels, name)


def _contrast(given: Any, levels: Levels, name: str) -> Contrast:
    if isinstance(given, str):
        if r_name(given) not in (known := [*_BY_NAME, _POLYNOMIAL]):
            raise ArgumentError(f"the contrast of '{name}' should be a matrix or one of {known}")
        return r_name(given)
    matrix = numeric_matrix(given(list(levels.labels)) if callable(given) else given, "contrasts")
    if len(matrix.values) != len(levels) or not matrix.values.size:
        raise ArgumentError(f"the contrast matrix of '{name}' needs {len(levels)} rows")
    rows = () if matrix.index is None else tuple(map(label, matrix.index))
    if set(rows) == set(levels.labels):
        return Block(matrix.values[[rows.index(text) for text in levels.labels]], matrix.names)
    return Block(matrix.values, matrix.names)


def contrast_matrix(contrast: Contrast, labels: tuple[str, ...], blas: Blas) -> Block:
    if isinstance(contrast, Block):
        return contrast
    if contrast == _POLYNOMIAL:
        return _polynomial(tuple(range(1, len(labels) + 1)), blas)
    check_size("a contrast matrix", len(labels), len(labels))
    return _BY_NAME[contrast](labels)


def _treatment(labels: tuple[str, ...], base: int = 0) -> Block:
    return Block(np.delete(np.eye(len(labels)), base, axis=1), labels[:base] + labels[base + 1 :])


def _sum(labels: tuple[str, ...]) -> Block:
    return Block(np.vstack([np.eye(len(labels) - 1), np.full(len(labels) - 1, -1.0)]))


def _helmert(labels: tuple[str, ...]) -> Block:
    level, column = np.arange(len(labels))[:, None], np.arange(1, len(labels))
    return Block(np.select([level < column, level == column], [-1.0, column], 0.0))


@functools.lru_cache(maxsize=128)
def _polynomial(scores: tuple[float, ...], blas: Blas) -> Block:
    if len(scores) > _MOST_POLYNOMIAL_LEVELS:
        raise DataError(
            "orthogonal polynomials cannot be represented accurately enough for "
            f"{len(scores) - 1} degrees of freedom"
        )
    points = np.array(scores, dtype=np.float64)
    with np.errstate(all="ignore"):
        orthogonal, _ = orthogonal_powers(points - r_mean(points), len(points) - 1, blas)
        values = (orthogonal / np.sqrt(column_sums(orthogonal * orthogonal)))[:, 1:]
    names = (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, len(points))))
    return Block(np.ascontiguousarray(values), names[: len(points) - 1])


_BY_NAME: dict[str, Callable[[tuple[str, ...]], Block]] = {
    TREATMENT: _treatment,
    "contr.sum": _sum,
    "contr.helmert": _helmert,
    "contr.SAS": lambda labels: _treatment(labels, len(labels) - 1),
}


def _level_labels(n: Any, sparse: bool) -> tuple[str, ...]:
    if flag(sparse, "sparse"):
        raise NotImplementedError("sparse contrast matrices are not built")
    counted = np.ndim(n) == 0
    count = whole_number(n, "n", minimum=2) if counted else len(n)
    if count < 2:
        raise ArgumentError("'n' must hold at least 2 levels")
    check_size("a contrast matrix", count, count)
    return tuple(map(label, range(1, count + 1) if counted else n))


def labelled_contrast(block: Block, labels: tuple[str, ...]) -> Floats | pd.DataFrame:
    """A copy for users: a DataFrame if R names the columns."""
    if block.names is None:
        return block.values.copy()
    return pd.DataFrame(block.values, index=list(labels), columns=list(block.names), copy=True)


def _for_users(block: Block, labels: tuple[str, ...], contrasts: bool) -> Floats | pd.DataFrame:
    chosen = block if flag(contrasts, "contrasts") else Block(np.eye(len(labels)), labels)
    return labelled_contrast(chosen, labels)


@r_function("stats::contr.treatment")
def contr_treatment(
    n: int | Sequence[Any], base: int = 1, contrasts: bool = True, sparse: bool = False
) -> Floats | pd.DataFrame:
    """R's ``contr.treatment``: each level against one.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or their labels.
    base : int
        The reference level, from 1.
    contrasts : bool
        With False, the matrix has a column for every level.
    sparse : bool
        Must be False.

    Returns
    -------
    ndarray or DataFrame
        A row for each level; a DataFrame where R's matrix has names.
    """
    labels = _level_labels(n, sparse)
    first = whole_number(base, "base", minimum=1, maximum=len(labels))
    return _for_users(_treatment(labels, first - 1), labels, contrasts)


@r_function("stats::contr.SAS")
def contr_SAS(
    n: int | Sequence[Any], contrasts: bool = True, sparse: bool = False
) -> Floats | pd.DataFrame:
    """R's ``contr.SAS``: each level against the last.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or their labels.
    contrasts : bool
        With False, the matrix has a column for every level.
    sparse : bool
        Must be False.

    Returns
    -------
    ndarray or DataFrame
        A row for each level; a DataFrame where R's matrix has names.
    """
    return contr_treatment(n, len(_level_labels(n, sparse)), contrasts)


@r_function("stats::contr.sum")
def contr_sum(
    n: int | Sequence[Any], contrasts: bool = True, sparse: bool = False
) -> Floats | pd.DataFrame:
    """R's ``contr.sum``: each level but the last against the mean of all.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or their labels.
    contrasts : bool
        With False, the matrix has a column for every level.
    sparse : bool
        Must be False.

    Returns
    -------
    ndarray or DataFrame
        A row for each level; a DataFrame where R's matrix has names.
    """
    labels = _level_labels(n, sparse)
    return _for_users(_sum(labels), labels, contrasts)


@r_function("stats::contr.helmert")
def contr_helmert(
    n: int | Sequence[Any], contrasts: bool = True, sparse: bool = False
) -> Floats | pd.DataFrame:
    """R's ``contr.helmert``: each level against the mean of those before it.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or their labels.
    contrasts : bool
        With False, the matrix has a column for every level.
    sparse : bool
        Must be False.

    Returns
    -------
    ndarray or DataFrame
        A row for each level; a DataFrame where R's matrix has names.
    """
    labels = _level_labels(n, sparse)
    return _for_users(_helmert(labels), labels, contrasts)


@r_function("stats::contr.poly")
def contr_poly(
    n: int | Sequence[Any], scores: Any = None, contrasts: bool = True, sparse: bool = False
) -> pd.DataFrame:
    """R's ``contr.poly``: orthonormal polynomials in the ``scores``, by default 1 to n.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or their labels.
    scores : vector, optional
        A different number for each level.
    contrasts : bool
        With False, the matrix has a column for every level.
    sparse : bool
        Must be False.

    Returns
    -------
    DataFrame
        A row for each level, and a column for each degree.
    """
    count = len(_level_labels(n, sparse))
    points = numeric_vector(
        range(1, count + 1) if scores is None else scores, "scores", length=count
    )
    if len(np.unique(points)) < count:
        raise ArgumentError("'scores' must all be different numbers")
    block = _polynomial(tuple(points.tolist()), chosen_blas())
    if flag(contrasts, "contrasts"):
        return pd.DataFrame(block.values, columns=list(block.suffixes), copy=True)
    values = np.column_stack([np.ones(count), block.values])
    return pd.DataFrame(values, columns=[f"^{degree}" for degree in range(count)])
