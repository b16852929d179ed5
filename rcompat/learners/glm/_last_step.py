"""What a fit was solved from, for whoever must judge how much rounding error it can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ...base._types import Floats
    from ._model import Glm


class LastStep(NamedTuple):
    """``columns`` is the transposed model matrix. The arrays are the fit's own: do not modify."""

    columns: Floats
    y: Floats
    working_response: Floats


def last_step(fit: Glm) -> LastStep:
    """The inputs of the last least-squares step, whatever ``x`` and ``y`` said to keep."""
    return LastStep(fit._columns, fit._y, fit._solution.working_response)
