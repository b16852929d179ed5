"""Nodes and splits of classification trees.

Every sum and product is in R's order, since its last bit settles ties between splits. Classes that
a node lacks would add only zeros, so loops run over those ``present``.
"""

from typing import Any

from ....base._types import Floats, Ints
from ....jit import libm
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ._layout import INFORMATION, LEFT, RIGHT, ROW, UNDIRECTED, Scratch, Target
from ._order import direct_ranked, rank_levels, rank_of

_STEPS_BETWEEN_CHECKS = 1 << 12


@inner
def summarise_classes(
    target: Target, entries: Ints, node: Any, detail: Floats, present: Ints
) -> int:
    """Fill the node, and ``detail`` with class weights and prior mass. Returns the classes met."""
    classes = len(target.loss)
    for label in range(classes):
        detail[label] = 0.0
    weight, prior_mass = 0.0, 0.0
    for place in range(len(entries)):
        row = entries[place] & ROW
        label = target.label[row] & ROW
        detail[label] += target.weight[row]
        weight += target.weight[row]
        prior_mass += target.weight[row] * target.risk_factor[label]
    node.weight, detail[classes] = weight, prior_mass

    count = 0
    for label in range(classes):
        present[count] = label
        count += detail[label] > 0
    for predicted in range(classes):
        risk = 0.0
        for label in present[:count]:
            risk += detail[label] * target.loss[label, predicted] * target.risk_factor[label]
        if predicted == 0 or risk < node.risk:
            node.risk, node.value = risk, predicted + 1
    return count


@inlined
def _impurity(share: float, criterion: int) -> float:
    if criterion != INFORMATION:
        return share * (1.0 - share)
    return 0.0 if share == 0 else -share * libm.log(share)


@inlined
def _start_all_high(
    target: Target, scratch: Scratch, entries: Ints, present: Ints, levels: int
) -> tuple[float, float]:
    """Put every entry on the high side. Returns its mass and its score.

    For a factor, also add up each level's rows, and its class weights followed by its mass.
    """
    rows, sums, mass_column = scratch.level_rows, scratch.level_sums, len(target.loss)
    for label in present:
        scratch.low[label] = scratch.high[label] = 0.0
    for level in range(levels):
        rows[level] = 0
        sums[level, 0] = sums[level, mass_column] = 0.0
        for label in present:
            sums[level, label] = 0.0
    mass = 0.0
    for place in range(len(entries)):
        row = entries[place] & ROW
        label, row_weight, row_mass = target.label[row] & ROW, target.weight[row], target.mass[row]
        mass += row_mass
        scratch.high[label] += row_weight
        if levels:
            level = rank_of(entries[place])
            rows[level] += 1
            sums[level, label] += row_weight
            sums[level, mass_column] += row_mass
    score = 0.0
    for label in present:
        share = target.split_factor[label] * scratch.high[label] / mass
        score += mass * _impurity(share, target.criterion)
    return mass, score


@inlined
def _score(
    target: Target, scratch: Scratch, present: Ints, low_mass: float, high_mass: float
) -> tuple[float, int]:
    """The impurity of both sides, and where the low one goes: earlier classes are on the left."""
    score, low_mean, high_mean = 0.0, 0.0, 0.0
    for place in range(len(present)):
        label = present[place] & ROW
        low_share = target.split_factor[label] * scratch.low[label] / low_mass
        high_share = target.split_factor[label] * scratch.high[label] / high_mass
        score += low_mass * _impurity(low_share, target.criterion)
        score += high_mass * _impurity(high_share, target.criterion)
        low_mean += low_share * label
        high_mean += high_share * label
    return score, LEFT if low_mean < high_mean else RIGHT


@inner
def best_class_cut(
    target: Target, scratch: Scratch, entries: Ints, present: Ints, edge: int, least_gain: float
) -> tuple[float, int, int]:
    """The improvement, last low entry and low side. Cuts estimated below ``least_gain`` are out."""
    high_mass, baseline = _start_all_high(target, scratch, entries, present, 0)
    stop = len(entries) - edge
    while stop > 0 and scratch.gains[stop - 1] < least_gain:
        stop -= 1
    low_mass, best, best_place, best_side = 0.0, baseline, 0, LEFT
    for place in range(stop):
        row = entries[place] & ROW
        label = target.label[row] & ROW
        low_mass += target.mass[row]
        high_mass -= target.mass[row]
        scratch.low[label] += target.weight[row]
        scratch.high[label] -= target.weight[row]
        if scratch.gains[place] < least_gain or place + 1 < edge:
            continue
        if rank_of(entries[place]) != rank_of(entries[place + 1]):
            score, side = _score(target, scratch, present, low_mass, high_mass)
            if score < best:
                best, best_place, best_side = score, place, side
    return baseline - best, best_place, best_side


@inner
def best_class_grouping(
    target: Target, scratch: Scratch, entries: Ints, present: Ints, edge: int, directions: Ints
) -> float:
    """The improvement of the best division of a factor's levels, which goes to ``directions``.

    Each step moves one level across: in order of the first class's share if there are two classes,
    else by a reflected Gray code in which the last declared level never moves.
    """
    high_mass, baseline = _start_all_high(target, scratch, entries, present, len(directions))
    classes, ranked = len(target.loss), scratch.ranked
    rows, sums = scratch.level_rows[: len(directions)], scratch.level_sums
    for level in range(len(rows)):
        share = sums[level, 0] / sums[level, classes]
        scratch.level_keys[level] = share if classes == 2 else 0.0
    count = rank_levels(scratch.level_keys, rows, ranked)
    steps = count if classes == 2 else (1 << (count - (rows[-1] > 0))) - 1

    low_rows, low_mass, best, best_step, best_side = 0, 0.0, baseline, 0, LEFT
    for step in range(1, steps + 1):
        if step % _STEPS_BETWEEN_CHECKS == 0:
            check_interrupt()
        place, sign = (step - 1, 1) if classes == 2 else _gray_move(step)
        level = ranked[place]
        low_rows += sign * rows[level]
        low_mass += sign * sums[level, classes]
        high_mass -= sign * sums[level, classes]
        for label in present:
            scratch.low[label] += sign * sums[level, label]
            scratch.high[label] -= sign * sums[level, label]
        if min(low_rows, len(entries) - low_rows) >= edge:
            score, side = _score(target, scratch, present, low_mass, high_mass)
            if score < best:
                best, best_step, best_side = score, step, side

    direct_ranked(ranked[:count], best_step if classes == 2 else 0, best_side, directions)
    for place in range(0 if classes == 2 else count):
        if (best_step ^ (best_step >> 1)) >> place & 1:
            directions[ranked[place]] = best_side
        elif sums[ranked[place], classes] == 0 and best_step >> place == 0:
            directions[ranked[place]] = UNDIRECTED  # without mass, and not yet moved
    return baseline - best


@inlined
def _gray_move(step: int) -> tuple[int, int]:
    """The bit that this step of the Gray code flips, and 1 if it is set or -1 if it is cleared."""
    bit = 0
    while not step >> bit & 1:
        bit += 1
    return bit, -1 if step >> (bit + 1) & 1 else 1
