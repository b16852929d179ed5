"""The matrix that a multinomial model's covariance is the inverse of."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...base._types import Floats
    from ._multinom_model import Multinom


def information_matrix(fit: Multinom) -> Floats:
    """Fisher's information: the ``Hessian``, also of a fit that was not asked to keep it."""
    return fit._information()
