"""The terms of a sigmoid's likelihood, and class probabilities from those of pairs.

If class i beats class j with probability r_ij, then the class probabilities p should have
r_ji p_i = r_ij p_j. Wu, Lin and Weng (2004, "Probability estimates for multi-class classification
by pairwise coupling", second method) minimise the squared misfit p'Qp where p sums to 1. At the
minimum all elements of Qp are equal. kernlab solves those equations; e1071 approaches the solution
one class at a time and stops early, so equal bits dictate its stopping rule and its order of
operations, which are those of Chang and Lin's LIBSVM.
"""

from typing import Any

import numpy as np

from ....base._types import Floats
from ....jit import libm
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, any_lane, load, maximum, padded, select, splat, store

_LEAST_PROBABILITY = 1e-7
_IMBALANCE_ALLOWED = 0.005  # over all classes
_USUAL_SWEEP_LIMIT = 100


@kernel
def likelihood_terms(decisions: Floats, targets: Floats, slope: float, intercept: float) -> Floats:
    """A column for each point: its loss, and the derivatives by A, B, AA, AB and BB."""
    terms = np.empty((6, len(decisions)))
    for point, decision in enumerate(decisions):
        logit, target = decision * slope + intercept, targets[point]
        # The odds of the rarer outcome cannot overflow.
        odds = libm.exp(-abs(logit))
        rarer, likelier = odds / (1.0 + odds), 1.0 / (1.0 + odds)
        miss, variance = target - (rarer if logit >= 0 else likelier), rarer * likelier
        terms[0, point] = (target if logit >= 0 else target - 1) * logit + libm.log(1 + odds)
        terms[1, point], terms[2, point] = decision * miss, miss
        terms[3, point] = decision * decision * variance
        terms[4, point], terms[5, point] = decision * variance, variance
    return terms


@kernel
def running_totals(starts: Floats, terms: Floats) -> Floats:
    """Each row's sum in doubles, from its start and from left to right."""
    totals = np.empty(len(terms))
    for row, total in enumerate(starts):
        for point in range(terms.shape[1]):
            total += terms[row, point]
        totals[row] = total
    return totals


def approached_shares(pairwise: Floats, classes: int) -> Floats:
    """e1071's probabilities by class, from those of each pair's earlier class."""
    pairwise = pairwise.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    if classes == 2:
        return np.hstack([pairwise, 1 - pairwise])
    # Each lane is one point. Spare lanes hold even odds, which are balanced from the start.
    wins = np.full((padded(len(pairwise)), pairwise.shape[1]), 0.5)
    wins[: len(pairwise)] = pairwise
    blocks = wins.reshape(-1, LANES, wins.shape[1]).transpose(0, 2, 1).copy()
    shares = np.full((len(blocks), classes, LANES), 1 / classes)
    _balance(blocks, shares, np.zeros((classes, classes, LANES)), np.empty((classes, LANES)))
    return shares.transpose(0, 2, 1).reshape(-1, classes)[: len(pairwise)]


@inlined
def _cell(table: Floats, row: int, column: int) -> Any:
    return load(table, (row * len(table) + column) * LANES)


@kernel
def _balance(wins: Floats, shares: Floats, misfit: Floats, strains: Floats) -> None:
    """``misfit`` is room for Q, and ``strains`` for Qp."""
    classes = len(misfit)
    for block in range(len(wins)):
        check_interrupt()
        _pose(wins[block], misfit)
        for _ in range(max(_USUAL_SWEEP_LIMIT, classes)):
            mean, imbalance = _measure(misfit, shares[block], strains)
            moving = ~(imbalance < _IMBALANCE_ALLOWED / classes)
            if not any_lane(moving):
                break
            for own in range(classes):
                mean = _relieve(misfit, shares[block], strains, own, mean, moving)


@inner
def _pose(wins: Floats, misfit: Floats) -> None:
    """Q_ii is the sum of r_ji squared, and Q_ij is -r_ij r_ji."""
    classes = len(misfit)
    for own in range(classes):
        squares = splat(0.0)
        for other in range(classes):
            if other != own:
                earlier, later = min(own, other), max(own, other)
                pair = earlier * (2 * classes - earlier - 3) // 2 + later - 1
                won = load(wins, pair * LANES)
                beaten = won if other < own else 1.0 - won
                squares += beaten * beaten
                store(misfit, (own * classes + other) * LANES, -won * (1.0 - won))
        store(misfit, (own * classes + own) * LANES, squares)


@inlined
def _measure(misfit: Floats, shares: Floats, strains: Floats) -> tuple[Any, Any]:
    """Fill in Qp. Gives its mean under p, and its greatest distance from that mean."""
    mean = imbalance = splat(0.0)
    for own in range(len(misfit)):
        strain = splat(0.0)
        for other in range(len(misfit)):
            strain += _cell(misfit, own, other) * load(shares, other * LANES)
        store(strains, own * LANES, strain)
        mean += load(shares, own * LANES) * strain
    for own in range(len(misfit)):
        imbalance = maximum(abs(load(strains, own * LANES) - mean), imbalance)
    return mean, imbalance


@inlined
def _relieve(
    misfit: Floats, shares: Floats, strains: Floats, own: int, mean: Any, moving: Any
) -> Any:
    """Bring one class's strain to the mean, and the shares' sum back to 1. Gives the new mean."""
    strain, stiffness = load(strains, own * LANES), _cell(misfit, own, own)
    # Adding 0 and dividing by 1 leave a balanced point exactly where it is.
    gain = select(moving, (mean - strain) / stiffness, 0.0)
    total = 1.0 + gain
    store(shares, own * LANES, load(shares, own * LANES) + gain)
    for other in range(len(misfit)):
        at = other * LANES
        store(shares, at, load(shares, at) / total)
        store(strains, at, (load(strains, at) + gain * _cell(misfit, own, other)) / total)
    return (mean + gain * (gain * stiffness + 2.0 * strain)) / total / total


@kernel
def solved_shares(pairwise: Floats, classes: int) -> Floats:
    """kernlab's probabilities by class, from those of each pair's earlier class."""
    shares = np.empty((len(pairwise), classes))
    # The equations Qp + c = 0 and sum(p) = 1, with their right side as the last column.
    system = np.empty((classes + 1, classes + 2))
    for point in range(len(pairwise)):
        check_interrupt()
        _pose_as_kernlab(pairwise[point], system)
        _eliminate(system)
        total = 0.0
        for own in range(classes):
            total += system[own, -1]
        for own in range(classes):
            shares[point, own] = system[own, -1] / total
    return shares


@inner
def _pose_as_kernlab(wins: Floats, system: Floats) -> None:
    """kernlab fills both triangles by columns, which from four classes on mixes up the upper."""
    classes = len(system) - 1
    for own in range(classes):
        system[own, own], system[own, classes], system[own, -1] = 0.0, 1.0, 0.0
        system[classes, own] = 1.0
    system[classes, classes], system[classes, -1] = 0.0, 1.0
    above = below = 0
    for column in range(classes):
        for row in range(classes):
            if row == column:
                continue
            won = wins[above if row < column else below]
            above, below = above + (row < column), below + (row > column)
            beaten = won if row < column else 1 - won
            system[column, column] += beaten * beaten
            system[row, column] = -won * (1 - won)


@inner
def _eliminate(system: Floats) -> None:
    """Gauss and Jordan's elimination with row exchanges; the last column becomes the solution."""
    size = len(system)
    for step in range(size):
        largest = step
        for row in range(step + 1, size):
            if abs(system[row, step]) > abs(system[largest, step]):
                largest = row
        pivot = system[largest, step]
        for column in range(step, size + 1):
            lead = system[largest, column]
            system[largest, column] = system[step, column]
            system[step, column] = lead / pivot
        for row in range(size):
            if row != step:
                factor = system[row, step]
                for column in range(step, size + 1):
                    system[row, column] -= factor * system[step, column]
