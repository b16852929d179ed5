"""Quick estimates of each cut's improvement, so that R's slow formula is spent on few of them.

An estimate is algebraically R's improvement but rounds differently. `prepare` bounds the
difference by a *margin*; whatever is within twice that of the best is then scored exactly.
"""

import math
from typing import Any

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inner
from ._layout import ANOVA, GINI, ROW, Scratch, Target
from ._order import rank_of

_ROUNDING = 2.0**-53
#: Above this relative error in a side's running weight, first-order bounds are not trusted.
_LARGEST_DRIFT = 1e-3
_EVEN = 1e-12


@inner
def prepare(
    target: Target, scratch: Scratch, entries: Ints, node: Any, minbucket: int
) -> tuple[float, float, float, bool]:
    """Fill ``scratch.centred``. Returns its sum, the node's mass, the margin (inf for none), and
    whether the rows weigh alike.

    With two classes in a node, the Gini gain is twice the anova gain of an indicator of either.
    """
    is_anova = target.criterion == ANOVA
    if not (target.criterion == GINI or (is_anova and minbucket > 0)):
        return 0.0, 0.0, np.inf, False
    total, mass, lightest, magnitude = 0.0, 0.0, np.inf, 0.0
    first_mass, unevenness = target.mass[entries[0] & ROW], 0.0
    for place in range(len(entries)):
        row = entries[place] & ROW
        row_mass = target.mass[row]
        if is_anova:
            centred = (target.y[row] - node.value) * row_mass
            magnitude += abs(target.y[row]) * row_mass
        else:
            centred = (target.label[row] == scratch.present[0]) * row_mass
        scratch.centred[row] = centred
        total += centred
        mass += row_mass
        unevenness += abs(row_mass - first_mass)
        if target.weight[row] > 0:
            lightest = min(lightest, row_mass)

    sum_error = (len(entries) + len(target.loss) + 8) * _ROUNDING
    lightest_side = lightest * max(minbucket, 1)
    drift = sum_error * mass / lightest_side
    if not drift < _LARGEST_DRIFT:
        return total, mass, np.inf, False
    if not is_anova:
        # Class factors are often a rounding error apart. No gain moves four times as far as a mass.
        is_even = unevenness < _EVEN * mass
        return total, mass, 32 * drift * mass + 16 * unevenness * is_even, is_even
    # R centres on a mean of its own for each predictor, which shifts the root of a gain this much.
    shift = 16 * sum_error * magnitude * math.sqrt(2 / (lightest_side * node.risk))
    return total, mass, 2 * shift + shift * shift + 32 * drift, unevenness == 0


@inner
def sum_centred(entries: Ints, centred: Floats, mass: Floats) -> tuple[float, float]:
    total, total_mass = 0.0, 0.0
    for place in range(len(entries)):
        total += centred[entries[place] & ROW]
        total_mass += mass[entries[place] & ROW]
    return total, total_mass


@inner
def estimate_by_means(
    entries: Ints,
    centred: Floats,
    mass: Floats,
    totals: tuple[float, float],
    scale: float,
    edge: int,
    gains: Floats,
) -> float:
    """The between-sides sum of squares of the cut after each entry, times ``scale``; the best."""
    total, total_mass = totals
    mean, scale = total / total_mass, scale * total_mass
    low_sum, low_mass, best = 0.0, 0.0, 0.0
    for place in range(len(entries) - edge):
        entry = entries[place]
        low_sum += centred[entry & ROW]
        low_mass += mass[entry & ROW]
        excess = low_sum - mean * low_mass
        allowed = (rank_of(entry) != rank_of(entries[place + 1])) & (place + 1 >= edge)
        gain = excess * excess * (scale * allowed) / (low_mass * (total_mass - low_mass))
        gains[place] = gain
        best = gain if gain > best else best
    return best


@inner
def sum_class_masses(entries: Ints, target: Target, present: Ints, totals: Floats) -> None:
    for label in present:
        totals[label] = 0.0
    for place in range(len(entries)):
        row = entries[place] & ROW
        totals[target.label[row] & ROW] += target.mass[row]


@inner
def estimate_by_classes(
    entries: Ints, target: Target, scratch: Scratch, present: Ints, totals: Floats, edge: int
) -> float:
    """The Gini gain of the cut after each entry, from running sums of squares; the best."""
    low, gains = scratch.low, scratch.gains
    total_mass, total_squares = 0.0, 0.0
    for label in present:
        low[label] = 0.0
        total_mass += totals[label]
        total_squares += totals[label] * totals[label]

    baseline = total_squares / total_mass
    low_mass, low_squares, high_squares, best = 0.0, 0.0, total_squares, 0.0
    for place in range(len(entries) - edge):
        entry = entries[place]
        label, mass = target.label[entry & ROW] & ROW, target.mass[entry & ROW]
        growth = 2 * low[label] + mass
        low[label] += mass
        low_mass += mass
        low_squares += mass * growth
        high_squares += mass * (growth - 2 * totals[label])
        high_mass = total_mass - low_mass
        purity = (low_squares * high_mass + high_squares * low_mass) / (low_mass * high_mass)
        allowed = (rank_of(entry) != rank_of(entries[place + 1])) & (place + 1 >= edge)
        gain = (purity - baseline) * allowed
        gains[place] = gain
        best = gain if gain > best else best
    return best
