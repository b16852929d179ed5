"""Which new rows a fit with aliased columns can predict, whichever columns it had kept."""

from typing import NamedTuple

import numpy as np

from ..base._types import Bools, Floats
from ._least_squares import Decomposition


class RowSpace(NamedTuple):
    """Orthonormal rows that span the training rows or, if that takes fewer, all that they miss."""

    basis: Floats
    is_complement: bool

    @np.errstate(invalid="ignore", over="ignore")
    def lacks(self, columns: Floats, tolerance: float) -> Bools:
        """Which rows of a transposed model matrix have this share of their length outside it."""
        whole, along = (np.square(part).sum(axis=0) for part in (columns, self.basis @ columns))
        return (along if self.is_complement else whole - along) >= tolerance**2 * whole


def row_space(qr: Decomposition) -> RowSpace:
    rank, width = qr.rank, len(qr.pivot)
    spanning = qr.triangle()[:rank]
    is_complement = 2 * rank > width
    if is_complement:  # each aliased column, less its combination of the kept ones
        combinations = np.linalg.solve(spanning[:, :rank], spanning[:, rank:])
        spanning = np.hstack([-combinations.T, np.eye(width - rank)])
    basis = np.empty(spanning.shape)
    basis[:, qr.pivot] = np.linalg.qr(spanning.T)[0].T
    return RowSpace(basis, is_complement)
