"""Votes, and the winners that R draws from them."""

from typing import NamedTuple

import numpy as np

from ....base._draws import skip_draws
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._pointers import bare, onward
from ._chance import Contest, contest, enter, has_sole_winner, settle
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
        np.zeros(rows, np.int32),
        np.empty(trees * (classes + 1)),
        np.zeros(classes, np.int64),
        np.zeros(classes, np.int64),
        contest(classes),
    )


@inlined
def _enter_classes(count: Tally, row: int) -> int:
    votes = onward(count.votes, row * count.classes)
    entered, best = 0, 0.0
    for k in range(count.classes):
        score = votes[k] if count.even else (votes[k] / count.times[row]) / count.cutoff[k]
        entered, best = enter(count.race, entered, best, score, k)
    return entered


@inlined
def _elect(count: Tally, row: int, winner: int) -> None:
    truth = count.truth[row]
    count.mistakes[truth] += as_int(winner != truth) - (count.winner[row] != truth)
    count.winner[row] = winner


@inlined
def _draw_winner(state: State, count: Tally, row: int) -> int:
    return settle(state, count.race, _enter_classes(count, row), 0.0, False)


@inner
def add_votes(
    state: State, count: Tally, number: int, tree: Nodes, leaf_of: Ints, rows: Ints, voting: int
) -> None:
    """Let tree ``number`` vote on some rows, then decide all rows and note the error rates."""
    for i in range(voting):
        row = as_int(rows[i])
        count.votes[row * count.classes + int(tree.number[leaf_of[row]])] += 1.0
        if count.times[row] == 0.0:
            count.voters[count.truth[row]] += 1
        count.times[row] += 1.0
        entered = _enter_classes(count, row)
        count.draws[row] = entered if has_sole_winner(count.race, entered) else -1
        _elect(count, row, as_int(count.race.places[entered - 1]))

    wasted = 0
    for row in range(count.rows):
        if count.draws[row] < 0:
            skip_draws(state, wasted)
            wasted = 0
            _elect(count, row, _draw_winner(state, count, row))
        else:
            wasted += count.draws[row]
    skip_draws(state, wasted)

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
