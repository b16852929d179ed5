"""Orthogonal polynomials from a Householder QR of powers, with R's rounding.

From 23 points on, R's QR takes some powers for dependent and sets them aside. Its "polynomials" are
then no longer polynomials, and neither are these.
"""

import math

import numpy as np

from ..base._types import Floats
from ._blas import Blas
from ._operators import power

_TOLERANCE = 1e-7


def orthogonal_powers(centred: Floats, degree: int, blas: Blas) -> tuple[Floats, int]:
    """Powers 0 to ``degree``, each less its projection on the lower ones; and their rank."""
    matrix = power(centred[:, None], np.arange(degree + 1.0))
    reflectors, rank = triangulate(matrix, blas)
    orthogonal = np.zeros_like(matrix)
    np.fill_diagonal(orthogonal, matrix.diagonal())
    for step, reflector in reversed(reflectors.items()):
        if step < rank:
            blas.reflect(orthogonal[step:], reflector)
    return orthogonal, rank


def triangulate(matrix: Floats, blas: Blas) -> tuple[dict[int, Floats], int]:
    """QR in place, in the given column order, except that a spent column moves to the end."""
    n_rows, rank = matrix.shape
    remaining = np.array([blas.norm(column) for column in matrix.T])
    negligible = np.where(remaining == 0, 1.0, remaining) * _TOLERANCE
    reflectors = {}
    for step in range(min(n_rows, matrix.shape[1])):
        while step < rank and remaining[step] < negligible[step]:
            for by_column in (matrix, remaining, negligible):
                by_column[..., step:] = np.roll(by_column[..., step:], -1, axis=-1)
            rank -= 1
        column = matrix[step:, step]
        norm = blas.norm(column)
        if step == n_rows - 1 or norm == 0:
            continue
        norm = -norm if column[0] < 0 else norm
        reflectors[step] = column * (1.0 / norm)
        reflectors[step][0] += 1.0
        matrix[step, step] = -norm
        blas.reflect(matrix[step:, step + 1 :], reflectors[step])
        _downdate(remaining[step + 1 :], matrix[step:, step + 1 :], blas)
    return reflectors, min(rank, n_rows)


def _downdate(norms: Floats, columns: Floats, blas: Blas) -> None:
    """Take the first row out of the norms; measure afresh where too little would be left."""
    for j in np.flatnonzero(norms):
        share = columns[0, j] / norms[j]
        left = max(1.0 - share * share, 0.0)
        norms[j] = blas.norm(columns[1:, j]) if left < 1e-6 else norms[j] * math.sqrt(left)
