"""Nodes and splits of regression trees: for means (anova) and for rates (poisson).

Sides are running totals, in R's order, since the last bit settles ties between splits.
"""

from typing import Any

import numpy as np

from ....base._types import Floats, Ints
from ....jit import libm
from ....jit._compile import inlined, inner
from ._layout import ANOVA, LEFT, RIGHT, ROW, Scratch, Target
from ._order import direct_ranked, rank_levels, rank_of


@inlined
def _terms(target: Target, row: int, mean: float) -> tuple[float, float]:
    """A row's part in a side's amount and exposure: response and weight, or events and time."""
    weight = target.weight[row]
    exposure = weight if target.criterion == ANOVA else target.time[row] * weight
    return (target.y[row] - mean) * weight, exposure


@inner
def totals(target: Target, entries: Ints) -> tuple[float, float]:
    amount, exposure = 0.0, 0.0
    for place in range(len(entries)):
        row_amount, row_exposure = _terms(target, entries[place] & ROW, 0.0)
        amount += row_amount
        exposure += row_exposure
    return amount, exposure


@inner
def summarise_numbers(
    target: Target, entries: Ints, node: Any, detail: Floats, prior: tuple[float, float]
) -> None:
    """Fill the node, and for rates ``detail`` with its events. ``prior`` is events and time."""
    amount, exposure = totals(target, entries)
    weight, risk = 0.0, 0.0
    if target.criterion == ANOVA:
        value = amount / exposure
        for place in range(len(entries)):
            row = entries[place] & ROW
            risk += (target.y[row] - value) * (target.y[row] - value) * target.weight[row]
        node.weight, node.value, node.risk = exposure, value, risk
        return
    value = (amount + prior[0]) / (exposure + prior[1])
    for place in range(len(entries)):
        row = entries[place] & ROW
        events, expected = target.y[row], value * target.time[row]
        weight += target.weight[row]
        risk -= (expected - events) * target.weight[row]
        if events > 0:
            risk += events * libm.log(expected / events) * target.weight[row]
    node.weight, node.value, node.risk, detail[0] = weight, value, -2 * risk, amount


@inlined
def _start_all_high(target: Target, entries: Ints) -> tuple[float, float, float, float]:
    """What responses are centred on, and the high side's amount, exposure and score."""
    amount, exposure = totals(target, entries)
    if target.criterion == ANOVA:
        return amount / exposure, 0.0, exposure, 0.0
    return 0.0, amount, exposure, amount * libm.log(amount / exposure)


@inlined
def _side_score(criterion: int, amount: float, exposure: float) -> float:
    if criterion == ANOVA:
        return amount * amount / exposure
    rate = amount / exposure
    return amount * libm.log(rate) if rate > 0 else 0.0


@inlined
def _improvement(criterion: int, best: float, baseline: float, risk: float) -> float:
    """NaN, which never qualifies, for rows without events."""
    return best / risk if criterion == ANOVA else -2 * (baseline - best)


@inner
def best_number_cut(
    target: Target, entries: Ints, risk: float, minbucket: int
) -> tuple[float, int, int]:
    """The improvement, the last low entry and the low side. The lower mean or rate is left."""
    criterion, edge = target.criterion, max(minbucket, 1)
    mean, high, high_exposure, baseline = _start_all_high(target, entries)
    low, low_exposure, best, best_place, goes_left = 0.0, 0.0, baseline, 0, True
    for place in range(len(entries) - edge):
        amount, exposure = _terms(target, entries[place] & ROW, mean)
        low, low_exposure = low + amount, low_exposure + exposure
        high, high_exposure = high - amount, high_exposure - exposure
        if place + 1 < edge or rank_of(entries[place]) == rank_of(entries[place + 1]):
            continue
        score = _side_score(criterion, low, low_exposure)
        score += _side_score(criterion, high, high_exposure)
        if score > best:
            best, best_place = score, place
            if criterion == ANOVA:
                goes_left = low < high
            else:
                goes_left = low / low_exposure < high / high_exposure
    if minbucket == 0 and criterion == ANOVA:
        # R also scores an empty high side. Rounding makes that infinite, which ends all growth.
        amount, exposure = _terms(target, entries[-1] & ROW, mean)
        if _side_score(criterion, high - amount, high_exposure - exposure) == np.inf:
            best = np.inf
    return _improvement(criterion, best, baseline, risk), best_place, LEFT if goes_left else RIGHT


@inner
def best_number_grouping(
    target: Target, scratch: Scratch, entries: Ints, risk: float, edge: int, directions: Ints
) -> float:
    """The improvement of the best division of a factor's levels, which goes to ``directions``.

    Levels move across by ascending mean, or by descending rate.
    """
    criterion, is_anova = target.criterion, target.criterion == ANOVA
    mean, high, high_exposure, baseline = _start_all_high(target, entries)
    rows, sums = scratch.level_rows[: len(directions)], scratch.level_sums
    for level in range(len(rows)):
        rows[level], sums[level, 0], sums[level, 1] = 0, 0.0, 0.0
    for place in range(len(entries)):
        level = rank_of(entries[place])
        amount, exposure = _terms(target, entries[place] & ROW, mean)
        rows[level] += 1
        sums[level, 0] += amount
        sums[level, 1] += exposure
    for level in range(len(rows)):
        scratch.level_keys[level] = (1.0 if is_anova else -1.0) * sums[level, 0] / sums[level, 1]
    count = rank_levels(scratch.level_keys, rows, scratch.ranked)

    low_rows, low, low_exposure, best, best_count, goes_left = 0, 0.0, 0.0, baseline, 0, True
    for place in range(count if is_anova else count - 1):
        level = scratch.ranked[place]
        low_rows += rows[level]
        low, low_exposure = low + sums[level, 0], low_exposure + sums[level, 1]
        high, high_exposure = high - sums[level, 0], high_exposure - sums[level, 1]
        if min(low_rows, len(entries) - low_rows) < edge:
            continue
        score = _side_score(criterion, low, low_exposure)
        score += _side_score(criterion, high, high_exposure)
        if score > best:
            best, best_count = score, place + 1
            low_mean, high_mean = low / low_exposure, high / high_exposure
            goes_left = not low_mean > high_mean if is_anova else low_mean < high_mean
    direct_ranked(scratch.ranked[:count], best_count, LEFT if goes_left else RIGHT, directions)
    return _improvement(criterion, best, baseline, risk)
