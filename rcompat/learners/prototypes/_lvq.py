"""Learning vector quantisation (Kohonen 1990, 1995): choosing and training a codebook."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base._arguments import check_size, number, vector_by_name, whole_number
from ...base._call import r_function
from ...base._columns import Factor
from ...base._errors import ArgumentError, DataError
from ...base._sample import sample_positions
from ...base._sums import r_sum
from ...base._table import Matrix
from ...base._types import Floats, Ints
from ._codebook import Codebook, codebook_parts, make_codebook
from ._inputs import check_same_columns, class_labels, declares_levels, training_points
from ._knn import count_votes
from .kernels._blocks import from_blocks, to_blocks
from .kernels._codes import LVQ1, LVQ2, LVQ3, OLVQ1, train_codes

_STEPS_PER_CODE = {LVQ1: 100, OLVQ1: 40, LVQ2: 100, LVQ3: 100}


@r_function("class::lvqinit")
def lvqinit(x: Any, cl: Any, size: float | None = None, prior: Any = None, k: int = 5) -> Codebook:
    """R's ``class::lvqinit``: a codebook of about ``size`` rows drawn from ``x``.

    Each class gets its share ``prior`` (by default its share of the data), among those of its rows
    that their ``k`` nearest neighbours classify correctly.

    Parameters
    ----------
    x, cl
        A numeric matrix or table, and the class of each row.
    size
        The number of code vectors; by default it follows from the numbers of classes and
        columns.
    prior
        Shares that sum to 1: by label in a dict or Series, or in the order of the levels.
    k
        The number of neighbours that vote on a row.

    Returns
    -------
    Codebook
    """
    rows = training_points(x, "x")
    classes = class_labels(cl, "cl", rows, "x")
    n, width = rows.values.shape
    count = len(classes.levels)
    if size is None:
        size = min(round(0.4 * count * (count - 1 + width / 2)), n)
    quotas = np.rint(number(size, "size", minimum=0) * _class_shares(prior, classes))

    winners, _ = count_votes(rows, None, classes, k)
    typical = np.where(winners == classes.codes, winners, -1)
    chosen = np.concatenate(
        [_draw(np.flatnonzero(typical == code), quota) for code, quota in enumerate(quotas)]
    )
    index = None if rows.index is None else rows.index.take(chosen)
    return make_codebook(
        Matrix(rows.values[chosen], rows.names, index),
        # Text and numbers declare no levels, so R's codebook knows only those that it holds.
        classes[chosen] if declares_levels(cl, "cl") else classes[chosen].drop_unused(),
    )


def _class_shares(prior: Any, classes: Factor) -> Floats:
    if prior is None:
        return classes.counts() / len(classes)
    shares = vector_by_name(prior, classes.levels.labels, "prior", minimum=0)
    if round(r_sum(shares), 5) != 1:
        raise ArgumentError(f"'prior' must sum to 1, not {r_sum(shares):g}")
    return shares


def _draw(eligible: Ints, quota: float) -> Ints:
    if len(eligible) <= 1:  # R takes a lone row without a draw, whatever the quota
        return eligible
    return eligible[sample_positions(len(eligible), int(min(len(eligible), quota)))]


@r_function("class::lvq1")
def lvq1(
    x: Any,
    cl: Any,
    codebk: Codebook | Mapping[str, Any],
    niter: int | None = None,
    alpha: float = 0.03,
) -> Codebook:
    """R's ``class::lvq1``: the nearest code moves towards a row of its class, away from others.

    There are ``niter`` steps, by default 100 for each code; the rate falls from ``alpha`` to 0.

    Parameters
    ----------
    x, cl
        A numeric matrix or table, and the class of each row.
    codebk
        The codebook to start from, or a dict with ``x`` and ``cl``.
    niter
        The number of steps, each for a random row.
    alpha
        The rate at the start.

    Returns
    -------
    Codebook
    """
    return _train(LVQ1, x, cl, codebk, niter, alpha)


@r_function("class::olvq1")
def olvq1(
    x: Any,
    cl: Any,
    codebk: Codebook | Mapping[str, Any],
    niter: int | None = None,
    alpha: float = 0.3,
) -> Codebook:
    """R's ``class::olvq1``: `lvq1` with a rate for each code, and by default 40 steps for each.

    Parameters
    ----------
    x, cl
        A numeric matrix or table, and the class of each row.
    codebk
        The codebook to start from, or a dict with ``x`` and ``cl``.
    niter
        The number of steps, each for a random row.
    alpha
        The rate at the start.

    Returns
    -------
    Codebook
    """
    return _train(OLVQ1, x, cl, codebk, niter, alpha)


@r_function("class::lvq2")
def lvq2(
    x: Any,
    cl: Any,
    codebk: Codebook | Mapping[str, Any],
    niter: int | None = None,
    alpha: float = 0.03,
    win: float = 0.3,
) -> Codebook:
    """R's ``class::lvq2`` (LVQ2.1): the two nearest codes move if just one has the row's class.

    The row must lie in a window of relative width ``win`` about the border between them.

    Parameters
    ----------
    x, cl
        A numeric matrix or table, and the class of each row.
    codebk
        The codebook to start from, or a dict with ``x`` and ``cl``.
    niter
        The number of steps, each for a random row.
    alpha
        The rate at the start.
    win
        The window's relative width.

    Returns
    -------
    Codebook
    """
    return _train(LVQ2, x, cl, codebk, niter, alpha, win)


@r_function("class::lvq3")
def lvq3(
    x: Any,
    cl: Any,
    codebk: Codebook | Mapping[str, Any],
    niter: int | None = None,
    alpha: float = 0.03,
    win: float = 0.3,
    epsilon: float = 0.1,
) -> Codebook:
    """R's ``class::lvq3``: `lvq2`, and two codes of the row's class both approach it.

    They do so at ``epsilon`` times the rate.

    Parameters
    ----------
    x, cl
        A numeric matrix or table, and the class of each row.
    codebk
        The codebook to start from, or a dict with ``x`` and ``cl``.
    niter
        The number of steps, each for a random row.
    alpha
        The rate at the start.
    win
        The window's relative width.
    epsilon
        The factor of the rate when both codes have the row's class.

    Returns
    -------
    Codebook
    """
    return _train(LVQ3, x, cl, codebk, niter, alpha, win, epsilon)


def _train(
    rule: int,
    x: Any,
    cl: Any,
    codebk: Any,
    niter: int | None,
    alpha: float,
    win: float = 0.0,
    epsilon: float = 0.0,
) -> Codebook:
    rows = training_points(x, "x")
    vectors, code_classes = codebook_parts(codebk)
    check_same_columns(rows, "x", vectors, "codebk.x")
    classes = class_labels(cl, "cl", rows, "x").recode(code_classes.levels)
    rates = number(alpha, "alpha"), number(win, "win"), number(epsilon, "epsilon")
    if niter is None:
        niter = _STEPS_PER_CODE[rule] * len(code_classes)
    steps = whole_number(niter, "niter", truncate=True)
    check_size("'niter'", steps, 2)
    if steps and len(code_classes) == 0:
        raise DataError("'codebk' has no code vectors")
    if steps and classes.codes.max() < 0:
        raise DataError("'cl' and 'codebk.cl' have no class in common")

    visits = sample_positions(len(classes), steps, replace=True)
    blocks = to_blocks(vectors.values)
    train_codes(rule, rows.values, classes.codes, visits, blocks, code_classes.codes, *rates)
    moved = from_blocks(blocks, len(code_classes))
    return make_codebook(Matrix(moved, vectors.names, vectors.index), code_classes)
