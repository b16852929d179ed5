"""Compiled nearest-neighbour votes, with R's rules for ties and the draws that they cost."""

import math
from typing import NamedTuple

import numpy as np

from ....base._draws import unif_index, unif_rand
from ....base._types import Floats, Ints, State
from ....jit._bits import trailing_zeros
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, any_lane, load
from ....jit._simd_estimates import lanes_reaching, load_singles, singles
from ....jit._simd_single import SINGLE_LANES
from ._blocks import fill_distances
from ._screen import (
    BATCH,
    UNDERFLOW,
    Singles,
    fill_batch,
    fill_centre,
    fill_scores,
    fill_table,
    rounding_allowance,
    score_reached_by,
    unit_scale,
)

#: The most neighbours, ties included, that R has room for.
MOST_NEIGHBOURS = 998

_TIE = 1e-4  # squared distances this close, relatively, count as equal
_ABOVE_ALL_SCORES = 1e30  # but below the infinite score of a row that takes no part


@inner
def _class_count(classes: Ints) -> int:
    """Classes beyond the last one that occurs take no part, and so cost no draws."""
    count = 0
    for code in classes:
        if code >= count:
            count = code + 1
    return count


@inner
def _elect(state: State, votes: Ints, leader: int, to_beat: int, quorum: int) -> tuple[int, int]:
    """Let the classes after ``leader`` challenge it in turn. Gives the winner and its votes."""
    tied = 1
    for challenger in range(leader + 1, len(votes)):
        if votes[challenger] > to_beat:
            leader, to_beat, tied = challenger, votes[challenger], 1
        elif votes[challenger] == to_beat and to_beat >= quorum:
            tied += 1
            if tied * unif_rand(state) < 1.0:
                leader = challenger
    return leader, to_beat


@inner
def _count(voters: Ints, count: int, votes: Ints) -> None:
    for code in range(len(votes)):
        votes[code] = 0
    for voter in range(count):
        votes[voters[voter]] += 1


@kernel
def vote_of_nearest(
    state: State, blocks: Floats, classes: Ints, queries: Floats, may_draw: bool
) -> Ints:
    """The class of the point nearest to each query; points that tie for nearest vote.

    Unless it ``may_draw``, a query that needs such a vote gets -1.
    """
    winners = np.empty(len(queries), np.int64)
    distances = np.empty(len(blocks) * LANES)
    voters, votes = np.empty(len(classes), np.int64), np.empty(_class_count(classes), np.int64)
    for query in range(len(queries)):
        check_interrupt()
        fill_distances(blocks, queries, query, distances)
        # Each tie becomes the new reference, which can therefore creep upwards.
        reference, count = math.inf, 0
        for start in range(0, len(classes), LANES):
            if not any_lane(load(distances, start) <= reference * (1 + _TIE)):
                continue
            for point in range(start, start + LANES):  # an unused lane is infinitely far
                if distances[point] <= reference * (1 + _TIE):
                    if distances[point] < reference * (1 - _TIE):
                        count = 0
                    reference = distances[point]
                    voters[count] = classes[point]
                    count += 1
        winners[query] = voters[0] if count == 1 else -1
        if count > 1 and may_draw:
            _count(voters, count, votes)
            winners[query] = _elect(state, votes, 0, votes[0], 0)[0]
    return winners


@inlined
def _squared_distance(train: Floats, row: int, query: Floats) -> float:
    total = 0.0
    for column in range(len(query)):
        gap = query[column] - train[row, column]
        total += gap * gap
    return total


@inner
def _gather(
    train: Floats,
    classes: Ints,
    query: Floats,
    scores: Singles,
    score_of: tuple[float, float],
    cutoff: float,
    k: int,
    room: int,
    distances: Floats,
    voters: Ints,
) -> int:
    """List the k nearest rows and those that tie with the k-th, by distance and then by row.

    Only rows that score at most ``cutoff`` are looked at; ``score_of`` holds the slope and the
    offset that turn a distance into the highest score it can have. As in R, the list has ``room``
    for so many: an exact tie with the k-th widens it, and a near tie that does not fit is lost.
    Gives the length of the list, or 0 if it outgrows R's.
    """
    held, reach = 0, math.inf
    for start in range(0, len(scores), SINGLE_LANES):
        candidates = lanes_reaching(singles(cutoff), load_singles(scores, start))
        while candidates:
            row = start + trailing_zeros(candidates)
            candidates &= candidates - 1
            if scores[row] > cutoff:
                continue
            distance = _squared_distance(train, row, query)
            if distance > reach:
                continue
            place = held
            while place > 0 and distances[place - 1] > distance:
                distances[place], voters[place] = distances[place - 1], voters[place - 1]
                place -= 1
            distances[place], voters[place] = distance, classes[row]
            held += 1
            if held < k:
                continue
            reach = distances[k - 1] * (1 + _TIE)
            tightened = reach * score_of[0] - score_of[1]
            cutoff = tightened if tightened < cutoff else cutoff
            while distances[held - 1] > reach:
                held -= 1
            if held > room:
                if distances[held - 1] <= distances[k - 1]:
                    room += 1
                held = room
                if room > MOST_NEIGHBOURS:
                    return 0
    return held


@inner
def _find_neighbours(
    train: Floats,
    classes: Ints,
    query: Floats,
    scores: Singles,
    score_of: tuple[float, float],
    k: int,
    distances: Floats,
    voters: Ints,
) -> int:
    """R's list of neighbours for one query, as `_gather` gives it."""
    room = 2 * k - 1
    # Rows that are displaced later matter only through the room that their ties add. Skip them,
    # unless there are enough to overflow R's list or a near tie turns out to need that room.
    guess = score_reached_by(scores, k) if len(train) <= MOST_NEIGHBOURS else math.inf
    if guess < _ABOVE_ALL_SCORES:
        slack = 8 * rounding_allowance(len(query)) + 2 * _TIE
        guess += slack * (abs(guess) + 2 * abs(score_of[1])) + 4 * UNDERFLOW
        held = _gather(
            train, classes, query, scores, score_of, guess, k, len(train), distances, voters
        )
        kth = distances[k - 1]
        complete = kth * (1 + _TIE) * score_of[0] - score_of[1] <= guess
        if complete and (held <= room or distances[held - 1] == kth):
            return held
    return _gather(
        train, classes, query, scores, score_of, _ABOVE_ALL_SCORES, k, room, distances, voters
    )


@inner
def _draw_tied_voters(state: State, distances: Floats, voters: Ints, held: int, k: int) -> None:
    """Let rows beyond the k-th that tie with it compete for the places of those before it."""
    clear = 0
    while distances[clear] < distances[k - 1] * (1 - _TIE):
        clear += 1
    seats = k - clear
    for rival in range(k, held if seats > 1 else k):
        if (rival - clear + 1) * unif_rand(state) < seats:
            # R adds the number of clear voters twice, so some winners find no seat.
            place = 2 * clear + int(unif_rand(state) * seats)
            if place < k:
                voters[place] = voters[rival]


class Search(NamedTuple):
    """Queries for their ``k`` nearest rows of ``train``, with the work space of `_screen`.

    After a query, ``distances`` and ``voters`` list its neighbours, the latter by their ``tags``.
    If the queries are rows of ``train`` that must not find themselves, ``left_out`` is the first.
    """

    train: Floats
    tags: Ints
    queries: Floats
    k: int
    left_out: int
    centre: Floats
    norms: Floats
    table: Singles
    factors: Singles
    scores: Singles
    distances: Floats
    voters: Ints


def new_search(train: Floats, tags: Ints, queries: Floats, k: int, left_out: int = -1) -> Search:
    width, blocks = train.shape[1], -(-len(train) // SINGLE_LANES)
    return Search(
        train,
        tags,
        queries,
        k,
        left_out,
        np.empty(width),
        np.empty(BATCH),
        np.empty((blocks, width + 1, SINGLE_LANES), np.float32),
        np.empty((width + 1, BATCH), np.float32),
        np.empty((BATCH, blocks * SINGLE_LANES), np.float32),
        np.empty(MOST_NEIGHBOURS + 1),
        np.empty(MOST_NEIGHBOURS + 1, np.int64),
    )


@inner
def _begin(search: Search, extents: Floats) -> float:
    """Fill in the table of scores' terms. Gives the scale that it has."""
    fill_centre(search.train, search.centre)
    scale = unit_scale(search.train, search.queries, search.centre, extents)
    fill_table(search.train, search.centre, scale, search.table)
    return scale


@inner
def _answer(search: Search, scale: float, query: int) -> int:
    """The number of a query's neighbours, or 0 if R has no room. Queries must come in order."""
    train, tags, queries, k, left_out, centre, norms, table, factors, scores = search[:10]
    if 2 * k - 1 > MOST_NEIGHBOURS:
        return 0
    member = query % BATCH
    if member == 0:
        check_interrupt()
        fill_batch(queries, query, centre, scale, factors, norms)
        fill_scores(table, factors, scores)
    if left_out >= 0:
        scores[member, left_out + query] = math.inf
    score_of = (scale * scale, norms[member])
    return _find_neighbours(
        train, tags, queries[query], scores[member], score_of, k, search.distances, search.voters
    )


class Election(NamedTuple):
    """What each query comes to: its class (-1 for doubt), and that class's share of the vote.

    ``all_shares`` gets the shares of as many classes as it has columns.
    """

    k: int
    quorum: int
    winners: Ints
    shares: Floats
    all_shares: Floats


@inner
def _decide(state: State, election: Election, query: int, votes: Ints) -> None:
    k, quorum, winners, shares, all_shares = election
    held = 0
    for count in votes:
        held += count
    to_beat = quorum - 1 + held - k if quorum > 0 else 0
    winners[query], best = _elect(state, votes, -1, to_beat, quorum)
    shares[query] = best / held
    for code in range(all_shares.shape[1]):
        all_shares[query, code] = votes[code] / held


@kernel
def count_neighbours(search: Search, votes: Ints) -> bool:
    """The part of `vote_of_neighbours` that draws nothing, if all tied rows vote."""
    scale = _begin(search, np.empty(len(search.centre)))
    for query in range(len(search.queries)):
        held = _answer(search, scale, query)
        if held == 0:
            return False
        _count(search.voters, held, votes[query])
    return True


@kernel
def decide_all(state: State, election: Election, votes: Ints) -> None:
    """The rest of it."""
    for query in range(len(votes)):
        _decide(state, election, query, votes[query])


@kernel
def vote_of_neighbours(state: State, search: Search, use_all: bool, election: Election) -> bool:
    """Hold the election. The tags are the classes. False: too many ties."""
    k, voters = search.k, search.voters
    votes = np.empty(_class_count(search.tags), np.int64)
    scale = _begin(search, np.empty(len(search.centre)))
    for query in range(len(search.queries)):
        held = _answer(search, scale, query)
        if held == 0:
            return False
        if not use_all:
            _draw_tied_voters(state, search.distances, voters, held, k)
            held = k
        _count(voters, held, votes)
        _decide(state, election, query, votes)
    return True


@kernel
def mean_of_neighbours(search: Search, response: Floats, means: Floats) -> bool:
    """Fill in each query's mean, summed from the nearest on. The tags number the rows."""
    scale = _begin(search, np.empty(len(search.centre)))
    for query in range(len(search.queries)):
        held, total = _answer(search, scale, query), 0.0
        if held == 0:
            return False
        for neighbour in range(held):
            total += response[search.voters[neighbour]]
        means[query] = total / held
    return True


@kernel
def draw_leaders(state: State, shares: Floats) -> Ints:
    """Each row's largest column. Among several, one is drawn as by ``sample``."""
    winners, leaders = np.empty(len(shares), np.int32), np.empty(shares.shape[1], np.int32)
    for row in range(len(shares)):
        best, count = -1.0, 0
        for column in range(shares.shape[1]):
            if shares[row, column] > best:
                best, count = shares[row, column], 0
            if shares[row, column] == best:
                leaders[count] = column
                count += 1
        winners[row] = leaders[unif_index(state, count) if count > 1 else 0]
    return winners
