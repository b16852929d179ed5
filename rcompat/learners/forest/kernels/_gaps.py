"""R's tie rule for the gaps of a sorted node, eight at a time.

What the rule draws depends only on how many gaps reach the running best score, and on which of
them hold the top score. So a scan counts the former in vectors, and then looks for the latter.
"""

import numpy as np

from ....base._draws import skip_draws
from ....base._types import State
from ....jit._bits import trailing_zeros
from ....jit._compile import inlined
from ....jit._simd import LANES, Vector, any_lane, load, maximum, select, splat, store
from ....jit._simd_scans import count_lanes, lane_bits, last_lane, running_maximum
from ._chance import Contest, settle

_NEARLY = 1 - 1e-9
_UNDERFLOW = 1e-290
#: With fewer rows, a division costs less than guessing wrongly whether it is needed.
_FEWEST_TO_SCREEN = 48


@inlined
def falls_short(
    squares: tuple[Vector, Vector], weights: tuple[Vector, Vector], best: Vector
) -> Vector:
    """Most scores are so far below the best one that no division is needed to tell."""
    numerator = squares[0] * weights[1] + squares[1] * weights[0]
    return numerator < (best * _NEARLY - _UNDERFLOW) * (weights[0] * weights[1])


@inlined
def meet_gaps(
    race: Contest,
    at: int,
    size: int,
    allowed: Vector,
    squares: tuple[Vector, Vector],
    weights: tuple[Vector, Vector],
    baseline: float,
    best: Vector,
) -> tuple[int, Vector]:
    """Score the gaps from ``at`` on: each side's squares over its weight, less the baseline.

    Returns how many reach the running best, and the new best, which fills every lane.
    """
    (left_squares, right_squares), (left_weight, right_weight) = squares, weights
    if size >= _FEWEST_TO_SCREEN:
        if not any_lane(allowed & ~falls_short(squares, weights, best + baseline)):
            store(race.scores, at, splat(-np.inf))
            return 0, best
    scores = left_squares / left_weight + right_squares / right_weight - baseline
    scores = select(allowed & (scores >= best), scores, -np.inf)
    store(race.scores, at, scores)
    best = maximum(running_maximum(scores), best)
    return count_lanes(scores == best), last_lane(best)


@inlined
def settle_gaps(
    state: State, race: Contest, size: int, entered: int, top: float, to_beat: float, single: bool
) -> int:
    """`settle` for the gaps that `meet_gaps` has met."""
    if entered == 0:
        return -1
    ties = 0
    for at in range(0, size - 1, LANES):
        lanes = lane_bits(load(race.scores, at) == top)
        while lanes:
            race.scores[ties], race.places[ties] = top, at + trailing_zeros(lanes)
            lanes &= lanes - 1
            ties += 1
    skip_draws(state, entered - ties)
    return settle(state, race, ties, to_beat, single)
