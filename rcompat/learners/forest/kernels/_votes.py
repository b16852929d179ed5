"""Votes, and the winners that R draws from them."""

from typing import NamedTuple

import numpy as np

from ....base._draws import skip_draws
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._pointers import bare, onward
from ....jit._simd_filter import SPARE_ITEMS, keep_up_to
from ._chance import Contest, contest, enter, settle
from ._routing import Nodes


class Tally(NamedTuple):
    """The running vote on some rows.

    R decides every row afresh after every tree. A row's number of draws changes only with its
    votes, and their values matter only in a tie for first place, so it is kept from tree to tree.
    """

    rows: int
    classes: int
    cutoff: Floats
    even: bool  # whether the cutoffs are equal, so that plain votes can be compared
    truth: Ints
    votes: Floats  # row after row
    times: Floats
    winner: Ints
    draws: Ints  # 0 for a row without votes; negative for a tie
    reopened: Ints  # rows that have to be looked at again
    numbers: Ints  # of all rows
    errors: Floats  # for each tree: overall, then by class
    voters: Ints  # by class: rows with any votes
    mistakes: Ints  # by class
    race: Contest


def tally(truth: Ints, cutoff: Floats, trees: int) -> Tally:
    rows, classes = len(truth), len(cutoff)
    truth = np.array(truth, np.int32)
    return Tally(
        rows,
        classes,
        cutoff,
        bool((cutoff == cutoff[0]).all()),
        truth,
        np.zeros(rows * classes),
        np.zeros(rows),
        truth.copy(),  # no mistake is counted before a row's first vote
        np.zeros(rows + SPARE_ITEMS, np.int32),
        np.empty(rows + SPARE_ITEMS, np.int32),
        np.arange(rows + SPARE_ITEMS, dtype=np.int32),
        np.empty(trees * (classes + 1)),
        np.zeros(classes, np.int64),
        np.zeros(classes, np.int64),
        contest(classes),
    )


@inlined
def _score(count: Tally, row: int, k: int) -> float:
    votes = count.votes[row * count.classes + k]
    return votes if count.even else (votes / count.times[row]) / count.cutoff[k]


@inlined
def _elect(count: Tally, row: int, winner: int) -> None:
    truth = count.truth[row]
    count.mistakes[truth] += as_int(winner != truth) - (count.winner[row] != truth)
    count.winner[row] = winner


@inlined
def _draw_winner(state: State, count: Tally, row: int) -> int:
    entered, best = 0, 0.0
    for k in range(count.classes):
        entered, best = enter(count.race, entered, best, _score(count, row, k), k)
    return settle(state, count.race, entered, 0.0, False)


@inlined
def _waste_draws(state: State, count: Tally, first: int, stop: int) -> None:
    """Those of a range of rows without ties."""
    wasted = 0
    for row in range(first, stop):
        wasted += count.draws[row]
    skip_draws(state, wasted)


@inner
def add_votes(
    state: State, count: Tally, number: int, tree: Nodes, leaf_of: Ints, rows: Ints, voting: int
) -> None:
    """Let tree ``number`` vote on some rows, then decide all rows and note the error rates."""
    reopened = 0
    for i in range(voting):
        row = as_int(rows[i])
        k = int(tree.number[leaf_of[row]])
        count.votes[row * count.classes + k] += 1.0
        count.times[row] += 1.0
        # One more vote for a sole winner changes nothing.
        count.reopened[reopened] = row
        reopened += (k != count.winner[row]) | (count.draws[row] <= 0) | (not count.even)
    for i in range(reopened):
        row = as_int(count.reopened[i])
        if count.times[row] == 1.0:
            count.voters[count.truth[row]] += 1
        entered, best, winner, tied = 0, 0.0, 0, False
        for k in range(count.classes):
            score = _score(count, row, k)
            entered += score >= best
            tied = (score == best) | (tied & (score < best))
            winner, best = max(winner, k * (score >= best)), max(score, best)
        count.draws[row] = -1 if tied else entered
        _elect(count, row, winner)

    first = as_int(0)
    for i in range(keep_up_to(count.reopened, count.numbers, count.draws, count.rows, as_int(-1))):
        tied_row = as_int(count.reopened[i])
        _waste_draws(state, count, first, tied_row)
        _elect(count, tied_row, _draw_winner(state, count, tied_row))
        first = tied_row + 1
    _waste_draws(state, count, first, count.rows)

    errors = onward(count.errors, number * (count.classes + 1))
    mistakes, voters = 0, 0
    for k in range(count.classes):
        errors[k + 1] = count.mistakes[k] / count.voters[k]
        mistakes += count.mistakes[k]
        voters += count.voters[k]
    errors[0] = mistakes / voters


def draw_winners(state: State, votes: Floats, cutoff: Floats) -> Ints:
    """The class that R's ``predict`` makes of each row of a matrix of votes."""
    count = tally(np.zeros(len(votes), np.int32), cutoff, 0)
    _draw_winners(state, count._replace(votes=votes.reshape(-1), times=votes.sum(axis=1)))
    return count.winner


@kernel
def _draw_winners(state: State, count: Tally) -> None:
    for row in range(count.rows):
        count.winner[row] = _draw_winner(bare(state), bare(count), row)
