"""Which rows and variables an ensemble covers, for whoever lines it up with R's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...base._types import Ints
    from ._model import Bagging


def usable_rows(fit: Bagging, newdata: Any = None) -> Ints:
    """The positions, from 0, of the rows that R's trees keep: in training, or of ``newdata``."""
    if newdata is None:
        return fit._training.usable
    return fit._training.predictors.of_newdata(newdata, "na.rpart")[1].kept


def has_matrix_variable(fit: Bagging) -> bool:
    """Whether a variable of the formula has several columns."""
    return bool(fit._training.predictors.spec.frame.blocks)
