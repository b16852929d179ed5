"""The search for each predictor's best split of a node."""

from typing import Any

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ._classes import best_class_cut, best_class_grouping
from ._even import even_by_classes, even_by_means, prepare_classes, prepare_cuts, prepare_means
from ._layout import ANOVA, GINI, Inputs, Rules, Scratch, Target
from ._numbers import best_number_cut, best_number_grouping
from ._order import is_constant, midpoint, select_usable
from ._screen import estimate_by_classes, estimate_by_means, prepare, sum_centred, sum_class_masses

#: An improvement this far below the fit's largest counts as rounding error.
NEGLIGIBLE = 1e-10
_LARGE_NODE = 1000


@inner
def find_primaries(
    inputs: Inputs,
    target: Target,
    rules: Rules,
    scratch: Scratch,
    order: Ints,
    start: int,
    node: Any,
    present: Ints,
) -> None:
    """Fill ``scratch.found``; ``improve`` is 0 for a predictor that cannot be among those kept."""
    stop, edge = start + node.size, max(rules.minbucket, 1)
    rows = order[0, start:stop]
    total, mass, margin, is_even = prepare(target, scratch, rows, node, rules.minbucket)
    screened, even_terms = margin < np.inf, (0.0, 0.0)
    if is_even:
        even_terms = _prepare_even(target, scratch, rows, present, (total, mass), node, edge)
    if len(present) > 2 and not even_terms[1]:
        sum_class_masses(rows, target, present, scratch.class_masses)
    # The first round estimates each numeric predictor; the second scores those that may be kept.
    bar = -np.inf
    for exactly in range(0 if screened and rules.skips_losers else 1, 2):
        for variable in range(len(order)):
            split, levels = scratch.found[variable], inputs.level_counts[variable]
            split.improve = 0.0
            if not exactly:
                scratch.estimates[variable] = -np.inf
            if levels and not exactly:
                continue
            if exactly and not levels and scratch.estimates[variable] < bar:
                continue
            if node.size > _LARGE_NODE:
                check_interrupt()
            entries = order[variable, start:stop]
            if inputs.incomplete[variable] or rules.some_weightless:
                usable = select_usable(entries, target.weight, 0.0, scratch.spare)
                entries = scratch.spare[:usable]
            # Without a least size, R scores even a factor of which only one level occurs.
            never_skipped = levels and rules.minbucket == 0 and len(entries)
            if not never_skipped and is_constant(entries, levels == 0):
                continue

            least_gain = -np.inf
            if screened and not levels and (not exactly or target.criterion == GINI):
                if even_terms[1] and len(entries) == node.size:
                    estimate = _estimate_even(target, scratch, entries, present, even_terms, edge)
                else:
                    estimate = _estimate(
                        target, scratch, entries, present, (total, mass), node, edge
                    )
                scratch.estimates[variable], least_gain = estimate, estimate - 2 * margin
            if exactly:
                improve = _search(
                    inputs, target, rules, scratch, entries, node, present, variable, least_gain
                )
                if improve > scratch.record[0]:
                    scratch.record[0] = improve
                if improve > scratch.record[0] * NEGLIGIBLE:
                    scratch.record[1] = min(scratch.record[1], improve)
                    split.improve = improve / inputs.cost[variable]
                    split.count, split.adj = len(entries), 0.0
        if not exactly:
            bar = _nth_largest(scratch.estimates, rules.maxcompete + 1) - 2 * margin
            # Near the negligible, a worse predictor may qualify where a better, later one does not.
            most_possible = 1.0 if target.criterion == ANOVA else mass
            if not bar > 2 * NEGLIGIBLE * max(scratch.record[0], most_possible):
                bar = -np.inf


@inlined
def _prepare_even(
    target: Target,
    scratch: Scratch,
    entries: Ints,
    present: Ints,
    totals: tuple[float, float],
    node: Any,
    edge: int,
) -> tuple[float, float]:
    """The total and the scale that `_even` takes. A scale of 0 means that it cannot serve."""
    prepare_cuts(scratch.even, len(entries), edge)
    each = totals[1] / len(entries)
    if len(present) > 2:
        return float(prepare_classes(scratch.even, entries, target.label, present)), each
    unit = prepare_means(scratch.even, entries, scratch.centred)
    scale = 1 / node.risk if target.criterion == ANOVA else 2.0
    return totals[0] / unit, unit * unit / each * scale if 1e-50 < each < 1e50 else 0.0


@inlined
def _estimate_even(
    target: Target,
    scratch: Scratch,
    entries: Ints,
    present: Ints,
    terms: tuple[float, float],
    edge: int,
) -> float:
    (total, scale), even, gains = terms, scratch.even, scratch.gains
    if len(present) > 2:
        return even_by_classes(even, entries, target.label, present, total, scale, edge, gains)
    return even_by_means(even, entries, total, scale, edge, gains)


@inlined
def _estimate(
    target: Target,
    scratch: Scratch,
    entries: Ints,
    present: Ints,
    totals: tuple[float, float],
    node: Any,
    edge: int,
) -> float:
    """A predictor's best gain. The node's totals serve unless some of its rows are left out."""
    if len(present) > 2:
        masses = scratch.class_masses
        if len(entries) < node.size:
            masses = scratch.high
            sum_class_masses(entries, target, present, masses)
        return estimate_by_classes(entries, target, scratch, present, masses, edge)
    if len(entries) < node.size:
        totals = sum_centred(entries, scratch.centred, target.mass)
    scale = 1 / node.risk if target.criterion == ANOVA else 2.0
    return estimate_by_means(
        entries, scratch.centred, target.mass, totals, scale, edge, scratch.gains
    )


@inlined
def _search(
    inputs: Inputs,
    target: Target,
    rules: Rules,
    scratch: Scratch,
    entries: Ints,
    node: Any,
    present: Ints,
    variable: int,
    least_gain: float,
) -> float:
    """Score one predictor by R's own formula, and note its best split in ``scratch.found``."""
    split, levels, edge = scratch.found[variable], inputs.level_counts[variable], rules.minbucket
    is_class = len(target.loss) > 0
    if levels:
        directions = scratch.found_directions[split.first_level : split.first_level + levels]
        if is_class:
            return best_class_grouping(target, scratch, entries, present, edge, directions)
        return best_number_grouping(target, scratch, entries, node.risk, edge, directions)
    if is_class:
        improve, place, side = best_class_cut(
            target, scratch, entries, present, max(edge, 1), least_gain
        )
    else:
        improve, place, side = best_number_cut(target, entries, node.risk, edge)
    split.ncat, split.cut = side, midpoint(inputs.x[variable], entries, place)
    return improve


@inlined
def _nth_largest(values: Floats, n: int) -> float:
    """The largest value that at least ``n`` values reach, or -inf."""
    ceiling, reached = np.inf, 0
    while reached < n and ceiling > -np.inf:
        largest, copies = -np.inf, 0
        for value in values:
            if largest <= value < ceiling:
                largest, copies = value, copies + 1 if value == largest else 1
        ceiling, reached = largest, reached + copies
    return ceiling
