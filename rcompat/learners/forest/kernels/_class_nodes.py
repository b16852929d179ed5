"""A node of a classification tree: its distinct rows, each with a *tag*.

A tag holds the row's class and, in the bits below, how often the sample holds the row. That is all
that a search needs to know of it, so the tag is what gets sorted.
"""

from typing import NamedTuple

from ....base._types import Floats, Ints
from ....jit._compile import inlined

#: R tries no split that leaves a side with so little weight.
LEAST_WEIGHT = 1e-5


class Node(NamedTuple):
    rows: Ints
    tags: Ints  # followed by some that are 0, and so weigh nothing
    size: int
    count_bits: int
    largest_tag: int
    weight_of_tag: Floats
    classes: int
    totals: Floats  # by class
    weight: float
    squares: float  # the sum of the squared totals


@inlined
def class_and_weight(node: Node, tag: int) -> tuple[int, float]:
    return tag >> node.count_bits, node.weight_of_tag[tag]
