"""Single branches of a tree, by their node numbers: cutting them off, and the way to them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...base._arguments import flag, number, numeric_vector
from ...base._call import r_function
from ...base._errors import ArgumentError, warn
from ...base._labels import label
from ._model import Rpart, as_rpart
from ._text import branch_labels

_PATH_DIGITS = 4
_PRETTY_LENGTH = 4


@r_function("rpart::snip.rpart")
def snip_rpart(x: Rpart, toss: Any) -> Rpart:
    """R's ``snip.rpart``: a copy of the tree in which some nodes are leaves.

    Parameters
    ----------
    x
        A tree.
    toss
        Node numbers, as in the index of ``x.frame``. Those not in the tree give a warning.

    Returns
    -------
    Rpart
        The smaller tree. As in R, it keeps the ``cptable`` and importances of the whole.
    """
    fit = as_rpart(x)
    cut = np.zeros(len(fit._tree.nodes), bool)
    cut[_positions(fit, toss, "toss")] = True
    return replace(fit._snipped(cut), _kept_importance=fit.variable_importance)


@r_function("rpart::path.rpart")
def path_rpart(
    tree: Rpart, nodes: Any, pretty: int | bool | None = 0, print_it: bool = True
) -> dict[str, list[str]] | None:
    """R's ``path.rpart``: the conditions that lead from the root to some nodes.

    Parameters
    ----------
    tree
        A tree.
    nodes
        Node numbers, as in the index of ``tree.frame``. Those not in the tree give a warning.
    pretty
        Levels are written out for a number or False, abbreviated for True, and letters for None.
    print_it
        Whether to print the paths too.

    Returns
    -------
    dict or None
        The conditions under each node's number, as text; None if no node is in the tree.
    """
    fit, print_it = as_rpart(tree), flag(print_it, "print_it")
    if pretty is None:
        length = 1
    elif isinstance(pretty, bool | np.bool_):
        length = _PRETTY_LENGTH if pretty else 0
    else:
        number(pretty, "pretty")
        length = 0
    conditions, parents = branch_labels(fit, _PATH_DIGITS, length), fit._tree.parents()
    paths = {}
    for position in _positions(fit, nodes, "nodes"):
        way = [position]
        while way[-1]:
            way.append(parents[way[-1]])
        name = str(fit._tree.nodes["number"][position])
        paths[name] = [conditions[step] for step in reversed(way)]
        if print_it:
            print(f"\n node number: {name} ", *(f"   {step}" for step in paths[name]), sep="\n")
    return paths or None


def _positions(fit: Rpart, nodes: Any, name: str) -> list[int]:
    asked = [] if nodes is None else numeric_vector(nodes, name).tolist()
    if not asked:
        raise ArgumentError(f"'{name}' must hold node numbers; R's choice by mouse is not built")
    position_of = {node: at for at, node in enumerate(fit._tree.nodes["number"].tolist())}
    if absent := [label(node) for node in asked if node not in position_of]:
        warn(f"nodes {', '.join(absent)} are not in this tree")
    return [position_of[node] for node in asked if node in position_of]
