"""B-splines and their derivatives, by the recurrences of de Boor (1978, chapter 10).

Distances to the knots are formed first and then added, which is what gives R's last bits.
"""

import numpy as np

from ..base._types import Floats, Ints


def _next_knots(x: Floats, sequence: Floats, order: int) -> Ints:
    """The position of the knot after each point. The last interval is closed on the right."""
    return np.minimum(np.searchsorted(sequence, x, side="right"), len(sequence) - order)


@np.errstate(invalid="ignore", divide="ignore")
def basis_at(x: Floats, sequence: Floats, order: int) -> Floats:
    """A row for each point within the knots, and a column for each B-spline."""
    after = _next_knots(x, sequence, order)
    ahead = [sequence[after + step] - x for step in range(order - 1)]
    behind = [x - sequence[after - 1 - step] for step in range(order - 1)]
    pieces = [np.ones(len(x))]
    for degree in range(1, order):
        raised = [np.zeros(len(x))]
        for piece, right, left in zip(pieces, ahead, behind[degree - 1 :: -1]):
            has_width = right + left != 0
            share = np.where(has_width, piece / (right + left), 0.0)
            # On a knot that is repeated to the full order, the first function keeps its 1.
            is_stuck = ~has_width & (right == 0) & (len(raised) == 1)
            raised[-1] = np.where(is_stuck, piece, raised[-1] + right * share)
            raised.append(left * share)
        pieces = raised
    basis = np.zeros((len(x), len(sequence) - order))
    for step, piece in enumerate(pieces):
        basis[np.arange(len(x)), after - order + step] = piece
    return basis


@np.errstate(invalid="ignore", divide="ignore")
def derivatives_at(x: float, sequence: Floats, order: int, count: int) -> Floats:
    """Row k holds the k-th derivative of each B-spline at one point, for k below ``count``."""
    after = int(_next_knots(np.array([x]), sequence, order)[0])
    rows = np.zeros((count, len(sequence) - order))
    rows[0] = basis_at(np.array([x]), sequence, order)[0]
    coefficients = np.eye(order)  # a column for each function that is not 0 here
    for taken in range(1, count):
        span = order - taken
        widths = sequence[after : after + span] - sequence[after - span : after]
        coefficients = span * np.diff(coefficients, axis=0) / widths[:, None]
        rows[taken, after - order : after] = _blended(coefficients, x, sequence, after)
    return rows


def _blended(coefficients: Floats, x: float, sequence: Floats, after: int) -> Floats:
    """The value of splines at a point, by repeated weighted means of their coefficients."""
    for span in range(len(coefficients) - 1, 0, -1):
        ahead = (sequence[after : after + span] - x)[:, None]
        behind = (x - sequence[after - span : after])[:, None]
        coefficients = (coefficients[1:] * behind + coefficients[:-1] * ahead) / (ahead + behind)
    return coefficients[0]
