"""R's padded arrays of nodes as packed trees. They come from a file, so every link is checked."""

from ....base._types import Floats, Ints
from ....jit._compile import kernel

SOUND, BAD_CHILD, BAD_VARIABLE, BAD_CLASS = range(4)
_LEAF = -1


@kernel
def pack_trees(
    links: tuple[Ints, Ints, Ints, Ints],
    figures: tuple[Floats, Floats],
    n_variables: int,
    n_classes: int,
    starts: Ints,
    packed: tuple[Ints, Ints, Floats, Floats],
) -> int:
    """Copy a row of each array for each tree, and give `SOUND` or the first fault.

    A regression has no classes, and only it fills in the nodes' means.
    """
    statuses, lefts, rights, variables = links
    predictions, splits = figures
    packed_left, packed_variable, packed_number, packed_mean = packed
    for tree in range(len(statuses)):
        start, size = starts[tree], starts[tree + 1] - starts[tree]
        for node in range(size):
            left, variable = lefts[tree, node], variables[tree, node]
            prediction = number = predictions[tree, node]
            if statuses[tree, node] == _LEAF:
                if n_classes and not 1 <= prediction <= n_classes:
                    return BAD_CLASS
                left, variable, number = 1, 1, prediction - (n_classes > 0)
            elif not node + 2 <= left < size or rights[tree, node] != left + 1:
                return BAD_CHILD  # children that come later make every path end at a leaf
            elif not 1 <= variable <= n_variables:
                return BAD_VARIABLE
            else:
                number = splits[tree, node]
            packed_left[start + node], packed_variable[start + node] = left - 1, variable - 1
            packed_number[start + node] = number
            if not n_classes:
                packed_mean[start + node] = prediction
    return SOUND
