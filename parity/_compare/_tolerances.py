"""The one table of tolerances. None may be widened to make a comparison pass.

A field's difference is its largest absolute difference, divided by its largest magnitude in R.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    """``limit`` holds when both sides had the same model matrix, bit for bit."""

    limit: float
    reason: str
    limit_if_inputs_differ: float | None = None

    def given(self, same_inputs: bool) -> float:
        if same_inputs or self.limit_if_inputs_differ is None:
            return self.limit
        return self.limit_if_inputs_differ


IDENTICAL = Tolerance(0.0, "Labels, votes, counts, structure and text involve no rounding.")
BITS = Tolerance(
    0.0,
    "The arithmetic is R's, in R's order. Only polynomial contrasts and poly() can differ "
    "beforehand, as R takes them from its BLAS.",
    limit_if_inputs_differ=1e-10,
)
NUMERICAL = Tolerance(
    1e-10, "R computes these with its BLAS and LAPACK, whose builds differ in the last digits."
)
QUASI_SEPARATED = Tolerance(
    1e-7, "A glm with some fitted probabilities at 0 or 1: R's own builds differ by 7e-11."
)
SEPARATED = Tolerance(
    1e-3, "A glm with no finite optimum stops at an arbitrary iterate: R's builds differ by 1e-5."
)
NEARLY_COLLINEAR = Tolerance(
    1e-7,
    "A glm whose columns, scaled to unit length, have a condition number above 1e5, such as a "
    "cubic in the calendar year: R's own builds differ by 4e-9.",
)
ROOT_OF_ROUNDING = Tolerance(
    1e-7,
    "Where a glm goes through a row, that row's deviance residual is the square root of rounding "
    "error: R's own builds differ by 4e-8. It applies only to such a fit's deviance residuals.",
)
PSEUDO_INVERSE = Tolerance(
    1e-6,
    "multinom's vcov inverts singular values down to 1.5e-8 of the largest, which magnifies the "
    "rounding of R's LAPACK as much. It applies only to condition numbers above 1e4.",
)
