"""Weighted least squares, with R's choice of aliased columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base._arguments import check_finite
from ..base._types import Bools, Floats, Ints
from .kernels import _algebra

#: A column with this share of the aliasing tolerance left is an exact combination of others, and
#: stays aliased under any weights.
_EXACTLY_ALIASED = 0.01


@dataclass(frozen=True)
class Decomposition:
    """A QR decomposition of the weighted rows. ``packed`` is laid out like the model's columns."""

    packed: Floats
    pivot: Ints
    rank: int
    leading: Floats

    @classmethod
    def of_triangle(cls, triangle: Floats, pivot: Ints, rank: int) -> "Decomposition":
        """From R alone, in pivoted order. The effects are not known."""
        packed = np.full((len(pivot) + 1, len(triangle)), np.nan)
        packed[pivot] = triangle.T
        return cls(packed, pivot, rank, np.zeros(len(pivot)))

    @property
    def effects(self) -> Floats:
        return self.packed[-1]

    def triangle(self) -> Floats:
        """R in pivoted order; it has fewer rows than columns if the data has."""
        return np.triu(self.packed[self.pivot, : len(self.pivot)].T)

    def solution(self) -> Floats:
        """The coefficients, with 0 where aliased."""
        solution = np.zeros(len(self.pivot))
        _algebra.back_substitute(self.packed, self.pivot, self.rank, solution)
        return solution


def decompose(
    columns: Floats, weights: Floats, target: Floats, tolerance: float, pivot: Ints, candidates: int
) -> Decomposition:
    """Decompose the rows that have weight, trying the first ``candidates`` of ``pivot``."""
    used = slice(None) if weights.all() else weights > 0
    roots = np.sqrt(weights[used])
    packed = np.empty((len(columns) + 1, len(roots)))
    with np.errstate(over="ignore"):
        np.multiply(columns[:, used], roots, out=packed[:-1])
        np.multiply(target[used], roots, out=packed[-1])
    pivot, leading = pivot.astype(np.int64), np.zeros(len(columns))
    rank = _algebra.householder(packed, tolerance, pivot, candidates, leading)
    return Decomposition(packed, pivot, rank, leading)


def condensed(columns: Floats, weights: Floats, target: Floats) -> Floats:
    """The columns and then the target, in few unweighted rows with the same cross products.

    Every regression among them has the same coefficients, aliasing and sums of squares.
    """
    columns, weights, target = map(np.asarray, (columns, weights, target))  # or says what is gone
    width = len(columns) + 1
    if np.count_nonzero(weights) > 2 * width:
        triangle = np.empty((width, width))
        _algebra.condense_rows(columns, weights, target, triangle)
        return triangle
    used = weights > 0
    rows = np.vstack([columns[:, used], target[used]]) * np.sqrt(weights[used])
    return np.ascontiguousarray(rows)


def decompose_condensed(
    rows: Floats, tolerance: float, pivot: Ints, candidates: int
) -> Decomposition:
    return decompose(rows[:-1], np.ones(rows.shape[1]), rows[-1], tolerance, pivot, candidates)


def subset_fits(rows: Floats, chosen: Bools, tolerance: float = 1e-7) -> tuple[Floats, Floats]:
    """The rank and residual sum of squares for each choice among `condensed` columns."""
    ranks, squares = np.empty(len(chosen)), np.empty(len(chosen))
    _algebra.fit_subsets(rows, np.ascontiguousarray(chosen), tolerance, ranks, squares)
    return ranks, squares


def rank_of(matrix: Floats, tolerance: float = 1e-7) -> int:
    """As R's ``qr`` finds it."""
    columns = np.ascontiguousarray(matrix.T)
    ones, order = np.ones(len(matrix)), np.arange(len(columns))
    return decompose(columns, ones, ones, tolerance, order, len(columns)).rank


def linear_predictor(columns: Floats, coefficients: Floats, offset: Floats) -> Floats:
    eta = np.empty(len(offset))
    _algebra.combine_columns(columns, coefficients, offset, eta)
    return eta


class Solver:
    """Solves one matrix under changing weights; ``pivot`` and ``rank`` are the last solve's."""

    def __init__(self, columns: Floats, names: Sequence[str], tolerance: float) -> None:
        self._columns, self._names, self._tolerance = columns, names, tolerance
        self._given_order: Ints = np.arange(len(columns), dtype=np.int64)
        self.pivot: Ints = self._given_order
        self.rank = len(columns)
        self._independent = columns
        self._is_first_solve = True

    def by_normal_equations(self, weights: Floats, target: Floats) -> Floats | None:
        """The solution, with 0 where aliased; None unless the rank is beyond doubt."""
        rank, n = self._independent.shape
        solution = np.empty(rank)
        if not 0 < rank <= n:
            return None
        if not _algebra.solve_normal_equations(self._independent, weights, target, solution):
            return None
        self.rank, self._is_first_solve = rank, False
        if rank == len(self._columns):
            self.pivot = self._given_order
            return solution
        complete = np.zeros(len(self._columns))
        complete[self.pivot[:rank]] = solution
        return complete

    def by_qr(self, weights: Floats, target: Floats) -> Floats:
        """The solution, with 0 where aliased, as R finds it."""
        p = len(self._columns)
        if self._is_first_solve:
            # Values that are not finite fail the normal equations, so good data is never scanned.
            check_finite(self._columns.T, "x", self._names)
        qr = decompose(self._columns, weights, target, self._tolerance, self._given_order, p)
        self.pivot, self.rank, self._independent = qr.pivot, qr.rank, self._columns
        if self._is_first_solve and qr.rank < p <= len(qr.effects) and self._is_exact(qr):
            self._independent = self._columns[qr.pivot[: qr.rank]]
        self._is_first_solve = False
        return qr.solution()

    def _is_exact(self, qr: Decomposition) -> bool:
        """Whether every aliased column is a combination of the kept columns before it."""
        sizes = np.abs(qr.triangle()[:, qr.rank :])
        kept_before = np.searchsorted(qr.pivot[: qr.rank], qr.pivot[qr.rank :])
        left = np.where(np.arange(len(sizes))[:, None] >= kept_before, sizes, 0.0).max(axis=0)
        return bool((left <= _EXACTLY_ALIASED * self._tolerance * sizes.max(axis=0)).all())
