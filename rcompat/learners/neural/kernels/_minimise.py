"""The variable-metric (BFGS) method of Nash (1990, algorithm 21), with R's rules for stopping.

Each pass searches back along the direction -B g until the objective has fallen enough, then
takes the gradient g there and updates B. A pass without progress resets B, or ends the fit if
B had just been reset.

The objective's value only steers these decisions. Where a rough value, which is much cheaper,
settles a decision beyond its rounding error, the exact one is not computed.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner, kernel
from ._backward import find_slopes
from ._curvature import Correction, correct_and_multiply, multiply, reset_to_identity
from ._forward import objective
from ._layout import Backward, Criterion, Network

RUNNING, CONVERGED, OUT_OF_ITERATIONS, DIVERGED = range(4)
REPORT_EVERY = 10

_SHRINK = 0.2
_SUFFICIENT_DECREASE = 1e-4
# A move that vanishes when this is added is no move.
_NEGLIGIBLE_BESIDE = 10.0
# Numba would compile a routine once for each of Python's own True and False.
_ROUGH: Any = np.True_
_EXACT: Any = np.False_


class Rules(NamedTuple):
    maxit: int
    abstol: float
    reltol: float
    pause_to_report: bool
    rough_error: float  # 0 if there is no rough objective
    losses_only_grow: bool  # then a trial can be rejected before all cases are seen


class Search(NamedTuple):
    """The optimiser's arrays. Those after ``tiles`` have a place for each free weight, padded."""

    weights: Floats
    origin: Floats  # the weights where the line search began
    free: Ints
    tiles: Floats
    gradient: Floats
    ascent: Floats  # B times the gradient
    step: Floats
    scaled_step: Floats
    change: Floats  # of the gradient
    image: Floats  # B times the change


class Progress(NamedTuple):
    """Where a fit stands. ``iteration`` counts gradients, and is 0 before the first."""

    status: int
    iteration: int
    last_reset: int
    recorded: float  # the objective that a trial has to beat
    latest: float  # the objective at the last trial


@kernel
def minimise(
    network: Network,
    criterion: Criterion,
    work: Backward,
    search: Search,
    rules: Rules,
    progress: Progress,
) -> tuple[int, int, int, float, float]:
    """Go on from ``progress`` to the end or the next report, and give the new progress."""
    status, iteration, last_reset, recorded, latest = progress
    if iteration == 0:
        recorded = latest = objective(network, criterion, search.weights, math.inf, _EXACT)
        if rules.maxit == 0 or not math.isfinite(recorded):
            return CONVERGED, iteration, last_reset, recorded, latest
        _take_gradient(network, criterion, work, search)
        iteration = last_reset = 1
        if rules.pause_to_report:
            return status, iteration, last_reset, recorded, latest

    rough = _EXACT
    while status == RUNNING:
        if last_reset == iteration:
            reset_to_identity(search.tiles, len(search.free))
            multiply(search.tiles, search.gradient, search.ascent)
        slope = -_dot(search.ascent, search.gradient, len(search.free))
        length = 0.0
        if slope < 0.0:
            length, recorded, latest, rough = _search_line(
                network, criterion, search, rules, slope, recorded, latest, rough
            )
        if length > 0.0:
            iteration += 1
            _take_gradient(network, criterion, work, search)
            if not _update_curvature(search, length):
                last_reset = iteration
        elif length != 0.0:
            status = DIVERGED
        elif last_reset == iteration:
            status = CONVERGED
        else:
            last_reset = iteration  # the old gradient stays, although the weights may have moved
        if iteration >= rules.maxit and status != DIVERGED:
            status = OUT_OF_ITERATIONS
        if iteration - last_reset > 2 * len(search.free):
            last_reset = iteration
        if rules.pause_to_report and iteration % REPORT_EVERY == 0:
            break
    if rough:
        recorded = latest = objective(network, criterion, search.weights, math.inf, _EXACT)
    return status, iteration, last_reset, recorded, latest


@inner
def _search_line(
    network: Network,
    criterion: Criterion,
    search: Search,
    rules: Rules,
    slope: float,
    recorded: float,
    latest: float,
    rough: bool,
) -> tuple[float, float, float, bool]:
    """Give the step's length (0 without progress, NaN on failure) and the last three arguments.

    ``rough`` says that ``recorded`` and ``latest`` are both the rough value at the present weights.
    The weights stay at the last trial, accepted or not.
    """
    weights = search.weights
    for index in range(len(weights)):
        search.origin[index] = weights[index]
    length, accepted, moves = 1.0, False, _moves(search, 1.0)
    while True:
        for index in range(len(search.free)):
            weights[search.free[index]] = _trial(search, index, length)
        # The value at the last trial of an abandoned search is used, so it must be whole and exact.
        next_moves = _moves(search, length * _SHRINK)
        decrease = slope * length * _SUFFICIENT_DECREASE
        rejected = False
        if moves and next_moves and rules.rough_error > 0.0:
            doubt = rules.rough_error * (1.0 + recorded)
            estimate = objective(network, criterion, weights, recorded + decrease + doubt, _ROUGH)
            enough = recorded + min(decrease, -_tolerance(rules, recorded))
            if rules.abstol + doubt < estimate < enough - doubt:
                return length, estimate, estimate, True
            rejected = estimate > recorded + decrease + doubt
        if not rejected:
            if rough:
                recorded = latest = objective(network, criterion, search.origin, math.inf, _EXACT)
                rough = _EXACT
            if not moves:
                break
            cutoff = recorded + decrease if next_moves and rules.losses_only_grow else math.inf
            latest = objective(network, criterion, weights, cutoff, _EXACT)
            accepted = math.isfinite(latest) and latest <= recorded + decrease
            if accepted:
                break
        if length == 0.0:  # only an infinite direction still moves; R loops for ever
            return math.nan, recorded, latest, False
        length, moves = length * _SHRINK, next_moves

    if not (latest > rules.abstol and abs(latest - recorded) > _tolerance(rules, recorded)):
        return 0.0, latest, latest, False
    return (length, latest, latest, False) if accepted else (0.0, recorded, latest, False)


@inlined
def _tolerance(rules: Rules, recorded: float) -> float:
    return rules.reltol * (abs(recorded) + rules.reltol)


@inlined
def _trial(search: Search, index: int, length: float) -> float:
    return search.origin[search.free[index]] + length * (0.0 - search.ascent[index])


@inner
def _moves(search: Search, length: float) -> bool:
    for index in range(len(search.free)):
        before = search.origin[search.free[index]]
        if _NEGLIGIBLE_BESIDE + before != _NEGLIGIBLE_BESIDE + _trial(search, index, length):
            return True
    return False


@inner
def _take_gradient(network: Network, criterion: Criterion, work: Backward, search: Search) -> None:
    find_slopes(network, criterion, work, search.weights)
    for index in range(len(search.free)):
        slope = work.slopes[work.places[search.free[index]]]
        search.change[index] = slope - search.gradient[index]
        search.gradient[index] = slope


@inner
def _update_curvature(search: Search, length: float) -> bool:
    """Update B and the direction, unless B would not stay positive definite."""
    size = len(search.free)
    for index in range(size):
        search.step[index] = length * (0.0 - search.ascent[index])
    curvature = _dot(search.step, search.change, size)
    if not curvature > 0.0:
        return False
    multiply(search.tiles, search.change, search.image)
    scale = 1.0 + _dot(search.image, search.change, size) / curvature
    for index in range(size):
        search.scaled_step[index] = scale * search.step[index]
    correction = Correction(search.step, search.scaled_step, search.image, curvature)
    correct_and_multiply(search.tiles, correction, search.gradient, search.ascent)
    return True


@inner
def _dot(first: Floats, second: Floats, size: int) -> float:
    total = 0.0
    for index in range(size):
        total += first[index] * second[index]
    return total
