"""An unordered factor's best set of levels, in classification.

There is no tie rule here: the first set with the top score wins. Sums are formed in R's order.
"""

from typing import NamedTuple

import numpy as np

from ....base._draws import unif_rand
from ....base._quicksort import key_item, key_rank, quicksort, quicksort_scratch, sort_key
from ....base._types import Floats, Ints, State, as_int
from ....jit._bits import trailing_zeros
from ....jit._compile import inlined, inner
from ....jit._simd import LANES, aligned_zeros, any_lane, load, select, splat, store
from ....jit._simd_scans import lane_bits, last_lane, running_maximum
from ._class_nodes import LEAST_WEIGHT, Node, class_and_weight
from ._gaps import falls_short
from ._growth import NO_SCORE
from ._ranks import MOST_LEVELS, four_cells, rank_by_counting

#: Every split of a factor with up to so many levels is tried.
MOST_ENUMERATED = 10
_MOST_SUBSETS = 2 ** (MOST_ENUMERATED - 1)
_RANDOM_SUBSETS = 512
_LEAST_LEFT_WEIGHT = 1e-8
_LEVELS_IN_LANES = 3


class Subsets(NamedTuple):
    levels: Ints  # those that the node holds, ascending
    of_level: Floats  # level after level, by class; all 0 between uses
    of_subset: Floats  # class after class, by subset
    in_lanes: Floats  # for each of the lowest bits of a lane's number, a vector of 0 and 1
    left: Floats  # by class
    level_weights: Floats
    shares: Floats
    sorted_shares: Floats
    share_ranks: Ints
    keys: Ints
    scratch: Ints


def subsets(classes: int) -> Subsets:
    return Subsets(
        np.empty(MOST_LEVELS, np.int32),
        np.zeros(MOST_LEVELS * classes),
        aligned_zeros(_MOST_SUBSETS * classes),
        (np.arange(LANES) >> np.arange(_LEVELS_IN_LANES)[:, None] & 1).astype(float).reshape(-1),
        np.empty(classes),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS, np.int32),
        np.empty(MOST_LEVELS, np.int64),
        quicksort_scratch(MOST_LEVELS),
    )


@inlined
def _sum_subsets(work: Subsets, classes: int, levels: Ints, free: int) -> None:
    """Each subset adds its highest level to an earlier one, which keeps the order of R's sums."""
    for k in range(classes):
        first, sums = k * _MOST_SUBSETS, splat(0.0)
        for bit in range(_LEVELS_IN_LANES):
            added = work.of_level[levels[min(bit, free - 1)] * classes + k] * (bit < free)
            sums += load(work.in_lanes, bit * LANES) * added
        store(work.of_subset, first, sums)
        for bit in range(_LEVELS_IN_LANES, free):
            added = work.of_level[levels[bit] * classes + k]
            for at in range(first, first + (1 << bit), LANES):
                store(work.of_subset, at + (1 << bit), load(work.of_subset, at) + added)


@inner
def try_all_subsets(
    work: Subsets, node: Node, levels: Ints, free: int, best: float
) -> tuple[int, float]:
    """The first subset of the ``free`` first levels with a top score above ``best``, or 0.

    With fewer than eight subsets, the later lanes repeat the first ones, and so cannot win.
    """
    _sum_subsets(work, node.classes, levels, free)
    chosen = 0
    for at in range(0, 1 << free, LANES):
        left_squares, left_weight, right_squares = splat(0.0), splat(0.0), splat(0.0)
        for k in range(node.classes):
            left = load(work.of_subset, k * _MOST_SUBSETS + at)
            right = node.totals[k] - left
            left_squares += left * left
            left_weight += left
            right_squares += right * right
        right_weight = node.weight - left_weight
        allowed = (left_weight > _LEAST_LEFT_WEIGHT) & (right_weight > LEAST_WEIGHT)
        squares, weights = (left_squares, right_squares), (left_weight, right_weight)
        if at and not any_lane(allowed & ~falls_short(squares, weights, splat(best))):
            continue
        scores = left_squares / left_weight + right_squares / right_weight
        scores = select(allowed & (scores > best), scores, best)
        top = last_lane(running_maximum(scores))
        chosen = at + trailing_zeros(lane_bits(scores == top)) if top[0] > best else chosen
        best = top[0]
    return chosen, best


@inlined
def _subset_score(node: Node, left: Floats) -> float:
    left_squares, left_weight, right_squares = 0.0, 0.0, 0.0
    for k in range(node.classes):
        right = node.totals[k] - left[k]
        left_squares += left[k] * left[k]
        left_weight += left[k]
        right_squares += right * right
    right_weight = node.weight - left_weight
    if left_weight <= _LEAST_LEFT_WEIGHT or right_weight <= LEAST_WEIGHT:
        return NO_SCORE
    return left_squares / left_weight + right_squares / right_weight


@inner
def _try_random_subsets(
    state: State, work: Subsets, node: Node, levels: Ints, present: int, declared: int, best: float
) -> tuple[int, float]:
    chosen = 0
    for _ in range(_RANDOM_SUBSETS):
        bits = 0
        for level in range(declared):
            bits |= as_int(unif_rand(state) > 0.5) << level
        for k in range(node.classes):
            total = 0.0
            for i in range(present):
                total += work.of_level[levels[i] * node.classes + k] * ((bits >> levels[i]) & 1)
            work.left[k] = total
        score = _subset_score(node, work.left)
        if score > best:
            chosen, best = bits, score
    return chosen, best


@inner
def _try_cuts_by_share(work: Subsets, node: Node, declared: int, best: float) -> tuple[int, float]:
    """With two classes, the best split cuts the levels ordered by their share of the first."""
    table, shares, keys = work.of_level, work.shares, work.keys
    for level in range(declared):
        weight = work.level_weights[level] = table[2 * level] + table[2 * level + 1]
        shares[level] = table[2 * level] / weight if weight != 0.0 else 0.0
    rank_by_counting(shares, declared, work.share_ranks, work.sorted_shares)
    for level in range(declared):
        keys[level] = sort_key(work.share_ranks[level], level)
    quicksort(keys, declared, declared, work.scratch)

    left_first, left_second, left_weight, cut = 0.0, 0.0, 0.0, 0.0
    right_first, right_second, right_weight = node.totals[0], node.totals[1], node.weight
    for gap in range(declared - 1):
        level = key_item(keys[gap])
        left_first += table[2 * level]
        left_second += table[2 * level + 1]
        left_weight += work.level_weights[level]
        right_first -= table[2 * level]
        right_second -= table[2 * level + 1]
        right_weight -= work.level_weights[level]
        low, high = shares[level], work.sorted_shares[key_rank(keys[gap + 1])]
        if low < high and min(left_weight, right_weight) > LEAST_WEIGHT:
            score = (left_first * left_first + left_second * left_second) / left_weight
            score += (right_first * right_first + right_second * right_second) / right_weight
            if score > best:
                best, cut = score, 0.5 * (low + high)
    bits = 0
    for level in range(declared):
        bits |= as_int(shares[level] < cut) << level
    return bits, best


@inlined
def try_factor(
    state: State, work: Subsets, node: Node, codes: Ints, declared: int, best: float
) -> tuple[int, float]:
    """The bits of the levels that go left, which count only if the best score has risen."""
    for at in range(0, node.size, 4):
        cells = four_cells(codes, node.rows, at)
        for i in range(4):
            k, weight = class_and_weight(node, node.tags[at + i])
            work.of_level[cells[i] * node.classes + k] += weight
    levels, present = work.levels, 0
    for level in range(declared):
        levels[present], is_held = level, False
        for k in range(node.classes):
            is_held |= work.of_level[level * node.classes + k] != 0.0
        present += is_held
    bits = 0
    if present > 1:
        if declared <= MOST_ENUMERATED:
            free = present - (levels[present - 1] == declared - 1)  # the last level goes right
            chosen, best = try_all_subsets(work, node, levels, free, best)
            for bit in range(free):
                bits |= ((chosen >> bit) & 1) << levels[bit]
        elif node.classes == 2:
            bits, best = _try_cuts_by_share(work, node, declared, best)
        else:
            bits, best = _try_random_subsets(state, work, node, levels, present, declared, best)
    for cell in range(declared * node.classes):
        work.of_level[cell] = 0.0
    return bits, best
