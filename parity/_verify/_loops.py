"""Finding the loops in a sequence of calls."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from .._recording._model import Step

_LONGEST_BODY = 100


@dataclass(frozen=True, eq=False)
class Statement:
    """One call as it is written, and the steps that it makes."""

    shape: int
    steps: tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Loop:
    shape: int
    rounds: int
    body: tuple["Statement | Loop", ...]


Node = Statement | Loop


def collapsed(steps: Sequence[Step], keys: Sequence[Hashable]) -> list[Node]:
    """Runs of steps whose keys repeat become loops, the innermost first."""
    shapes: dict[Hashable, int] = {}
    nodes: list[Node] = [
        Statement(shapes.setdefault(key, len(shapes)), (step,)) for step, key in zip(steps, keys)
    ]
    period = 1
    while period <= min(_LONGEST_BODY, len(nodes) // 2):
        shorter = list(_with_loops(nodes, period, shapes))
        period = 1 if len(shorter) < len(nodes) else period + 1
        nodes = shorter
    return nodes


def statements_in(nodes: Sequence[Node]) -> Iterator[Statement]:
    for node in nodes:
        yield from statements_in(node.body) if isinstance(node, Loop) else [node]


def length_of(nodes: Sequence[Node]) -> int:
    """The steps of one pass."""
    return sum(it.rounds * length_of(it.body) if isinstance(it, Loop) else 1 for it in nodes)


def _with_loops(nodes: list[Node], period: int, shapes: dict[Hashable, int]) -> Iterator[Node]:
    own, start = [node.shape for node in nodes], 0
    while start < len(nodes):
        body, end = own[start : start + period], start + period
        while own[end : end + period] == body:
            end += period
        rounds = (end - start) // period
        if rounds < 2:
            yield nodes[start]
            start += 1
        else:
            shape = shapes.setdefault((rounds, *body), len(shapes))
            columns = (nodes[start + place : end : period] for place in range(period))
            yield Loop(shape, rounds, tuple(map(_merged, columns)))
            start = end


def _merged(alike: Sequence[Node]) -> Node:
    first = alike[0]
    if isinstance(first, Loop):
        bodies = (node.body for node in alike if isinstance(node, Loop))
        return Loop(first.shape, first.rounds, tuple(map(_merged, zip(*bodies))))
    return Statement(first.shape, tuple(step for it in statements_in(alike) for step in it.steps))
