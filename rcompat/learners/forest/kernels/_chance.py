"""Every kind of draw that a forest makes: rows, variables, ties and permutations."""

from typing import NamedTuple

import numpy as np

from ....base._draws import scaled_draw, skip_draws, unif_rand
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import onward
from ....jit._simd import LANES
from ....jit._simd_filter import SPARE_ITEMS, keep_up_to


class Sampler(NamedTuple):
    """How each tree's rows are drawn. Without strata, all rows form one stratum."""

    members: Ints  # the rows, stratum after stratum
    starts: Ints  # where each stratum begins in `members`, and where the last ends
    sizes: Ints  # how many to draw from each
    strata: int
    stratified: bool
    size: int
    replace: bool
    weighted: bool
    weights: Floats  # in the order of `members`
    remaining_weights: Floats
    bounds: Floats
    pool: Ints
    drawn: Ints  # the latest sample, in the order of its draws
    times: Ints  # how often it holds each row
    out_of_bag: Ints  # the rows that it lacks, ascending
    numbers: Ints  # of all rows


class VariablePool(NamedTuple):
    """The variables that a node has not tried yet, and the places that picks have disturbed."""

    variables: Ints
    disturbed: Ints
    size: int
    tries: int


class Contest(NamedTuple):
    """The candidates that reached the running best. Each costs R one draw."""

    scores: Floats
    places: Ints


def sampler(
    rows: int, sizes: Ints, replace: bool, strata: Ints | None, weights: Floats | None
) -> Sampler:
    stratified = strata is not None
    strata = np.zeros(rows, np.int32) if strata is None else strata
    members = np.argsort(strata, kind="stable").astype(np.int32)
    ordered_weights = np.empty(0) if weights is None else weights[members]
    size = int(sizes.sum())
    return Sampler(
        members,
        np.append(0, np.bincount(strata).cumsum()),
        sizes.astype(np.int64),
        len(sizes),
        stratified,
        size,
        replace,
        weights is not None,
        ordered_weights,
        np.empty_like(ordered_weights),
        np.empty_like(ordered_weights),
        np.empty(rows, np.int32),
        np.empty(size, np.int32),
        np.zeros(rows + SPARE_ITEMS, np.int32),
        np.empty(rows + SPARE_ITEMS, np.int32),
        np.arange(rows + SPARE_ITEMS, dtype=np.int32) % rows,
    )


def variable_pool(size: int, tries: int) -> VariablePool:
    return VariablePool(np.arange(size, dtype=np.int32), np.empty(tries, np.int32), size, tries)


def contest(candidates: int) -> Contest:
    return Contest(np.empty(candidates + LANES), np.empty(candidates + 1, np.int32))


@inner
def _draw_by_weight(
    state: State, plan: Sampler, first: int, count: int, drawn: Ints, size: int
) -> None:
    """Each draw picks the row whose stretch of the cumulative weights holds it."""
    weights, remaining, bounds = onward(plan.weights, first), plan.remaining_weights, plan.bounds
    divisor = 0.0
    for member in range(count):
        divisor += weights[member]
    for member in range(count):
        if plan.stratified:  # normalised again for every tree, which can change the last bits
            weights[member] /= divisor
        remaining[member] = weights[member]
    divisor = 1.0
    for draw in range(size):
        if draw == 0 or not plan.replace:
            check_interrupt()
            total = 0.0
            for member in range(count):
                remaining[member] /= divisor
                bounds[member] = total
                total += remaining[member]
        target, low, high = unif_rand(state), 0, count
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if bounds[middle] <= target else (low, middle)
        drawn[draw] = plan.members[first + low]
        divisor, remaining[low] = 1.0 - remaining[low], 0.0


@inner
def draw_sample(state: State, plan: Sampler, rows: int) -> int:
    """Draw a tree's rows, and return the number left out of the bag."""
    drawn = plan.drawn
    for stratum in range(plan.strata):
        first, size = plan.starts[stratum], plan.sizes[stratum]
        count = plan.starts[stratum + 1] - first
        if plan.weighted:
            _draw_by_weight(state, plan, first, count, drawn, size)
        elif plan.replace:
            for draw in range(size):
                drawn[draw] = plan.members[first + scaled_draw(state, count)]
        else:
            for member in range(count):
                plan.pool[member] = plan.members[first + member]
            for draw in range(size):
                place = scaled_draw(state, count - draw)
                drawn[draw], plan.pool[place] = plan.pool[place], plan.pool[count - draw - 1]
        drawn = onward(drawn, size)

    for row in range(rows):
        plan.times[row] = 0
    for draw in range(plan.size):
        plan.times[plan.drawn[draw]] += 1
    return keep_up_to(plan.out_of_bag, plan.numbers, plan.times, rows, as_int(0))


@inlined
def pick_variable(state: State, pool: VariablePool, picked: int) -> int:
    """A node's next variable, after it has tried ``picked`` others."""
    place = scaled_draw(state, pool.size - picked)
    variable = as_int(pool.variables[place])
    pool.variables[place], pool.disturbed[picked] = pool.variables[pool.size - picked - 1], place
    return variable


@inlined
def refill(pool: VariablePool) -> None:
    for picked in range(pool.tries):
        pool.variables[pool.disturbed[picked]] = pool.disturbed[picked]


@inlined
def enter(race: Contest, entered: int, best: float, score: float, place: int) -> tuple[int, float]:
    """Meet one candidate. Returns the new number of entries and the new best score."""
    race.scores[entered], race.places[entered] = score, place
    return entered + (score >= best), score if score > best else best


@inlined
def has_sole_winner(race: Contest, entered: int) -> bool:
    """Whether the last of at least one entry is ahead of all others."""
    return (entered == 1) | (race.scores[entered - 1] > race.scores[max(entered - 2, 0)])


@inlined
def wins_tie(state: State, contenders: int, single: bool) -> bool:
    """R's Fortran code holds the chance in ``single`` precision, its C code in double."""
    chance = 1.0 / contenders
    return unif_rand(state) < (np.float64(np.float32(chance)) if single else chance)


@inlined
def settle(state: State, race: Contest, entered: int, to_beat: float, single: bool) -> int:
    """R's tie rule: the place of the winner, or -1 if what held the score ``to_beat`` stays.

    A record wins and wastes a draw. The first tie with it wins with chance 1/3, the next with 1/4;
    ties with ``to_beat`` start at 1/2. So only the draws of ties for the top score need values.
    """
    if entered == 0:
        return -1
    top, first_tie = race.scores[entered - 1], entered - 1
    while first_tie > 0 and race.scores[first_tie - 1] == top:
        first_tie -= 1
    winner, contenders = -1, 1
    if top > to_beat:
        winner, contenders = race.places[first_tie], 2
        first_tie += 1
        skip_draws(state, first_tie)
    for entry in range(first_tie, entered):
        contenders += 1
        winner = race.places[entry] if wins_tie(state, contenders, single) else winner
    return winner


@inner
def shuffle_cells(state: State, column: Floats, rows: Ints, count: int) -> None:
    for last in range(count - 1, -1, -1):
        row, other = rows[last], rows[scaled_draw(state, last + 1)]
        column[row], column[other] = column[other], column[row]


@kernel
def redraw_synthetic_rows(state: State, values: Floats, ranks: Ints, rows: int) -> None:
    """Fill the second half of each column with draws from its first half, row by row."""
    for row in range(rows // 2, rows):
        for start in range(0, len(values), rows):
            source = start + scaled_draw(state, rows // 2)
            values[start + row], ranks[start + row] = values[source], ranks[source]
