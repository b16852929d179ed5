"""R's text for a tree: ``print``, ``printcp`` and ``summary``."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ...base import _maths
from ...base._labels import sorted_labels
from ...base._sums import r_sum
from ...base.text import (
    as_nan,
    display_width,
    format_c,
    format_number,
    format_numbers,
    format_strings,
    print_matrix,
    print_vector,
    r_round,
    signif,
)
from ._abbreviate import short_labels
from ._tables import LEAF, level_sides, primary_names
from .kernels._layout import LEFT, RIGHT

if TYPE_CHECKING:
    from ._model import Rpart

_DIGITS = 7
_TITLES = {
    "anova": "Regression",
    "class": "Classification",
    "poisson": "Rates regression",
    "exp": "Survival regression",
}
_FEWEST_CLASSES_SHOWN_BRIEFLY = 5
_WIDEST_ALIGNED_CUT = 24
#: R's guard against rounding, which indents the rightmost of very deep nodes once too often.
_DEPTH_ALLOWANCE = 1e-7


def tree_text(
    fit: Rpart, minlength: int = 0, spaces: int = 2, digits: int = _DIGITS, nsmall: int = _DIGITS
) -> str:
    nodes = fit._tree.nodes
    numbers = nodes["number"]
    columns = (
        [
            f"{' ' * spaces * int(depth)}{shown})"
            for depth, shown in zip(
                _maths.log2(numbers) + _DEPTH_ALLOWANCE, format_numbers(numbers.astype(float))
            )
        ],
        branch_labels(fit, digits, minlength),
        map(str, nodes["size"].tolist()),
        _significant(nodes["risk"], digits),
        _significant(nodes["value"], digits)
        if fit._classes is None
        else _class_values(fit, digits, nsmall),
        [" " if inner else "*" for inner in fit._tree.is_inner],
    )
    legend = "loss, yval, (yprob)" if fit.method == "class" else "deviance, yval"
    head = f"{_size_line(fit)}\n\nnode), split, n, {legend}\n      * denotes terminal node\n\n"
    return head + "\n".join(map(" ".join, zip(*columns)))


def cp_text(fit: Rpart, digits: int) -> str:
    root = fit._tree.nodes[0]
    used = sorted_labels(set(primary_names(fit._tree, fit._predictors)) - {LEAF})
    risk, share = (format_number(as_nan(root["risk"] / n), digits) for n in (1, root["size"]))
    return (
        f"\n{_TITLES[fit.method]} tree:\n"
        + ("" if fit.call is None else f"{fit.call}\n\n")
        + "Variables actually used in tree construction:\n"
        + print_vector(np.array(used, dtype=str), quote=False)
        + f"\nRoot node error: {risk}/{root['size']} = {share}\n\n{_size_line(fit)}\n\n"
        + _cp_table(fit, digits).removesuffix("\n")
    )


def summary_text(fit: Rpart, cp: float, digits: int) -> str:
    tree = fit._tree
    parts = [] if fit.call is None else [f"Call:\n{fit.call}\n"]
    parts += [f"  {_size_line(fit)}\n\n", _cp_table(fit, digits)]
    if (importance := fit.variable_importance) is not None:
        percentages = (100 * importance / r_sum(importance.to_numpy())).round()
        if (percentages > 0).any():
            parts += ["\nVariable importance\n", print_vector(percentages[percentages > 0])]

    shown = np.flatnonzero(tree.nodes["complexity"][tree.parents()] > cp)
    shown = shown[np.argsort(tree.nodes["number"][shown])] if len(shown) else np.array([0])
    cuts = _cut_texts(fit, digits)
    for index, description in zip(shown.tolist(), _node_descriptions(fit, shown, digits)):
        node = tree.nodes[index]
        parts.append(f"\nNode number {node['number']}: {node['size']} observations")
        if node["right"] and node["complexity"] >= cp:
            parts.append(f",    complexity param={_significant([node['complexity']], digits)[0]}")
        parts.append(f"\n{description} \n")
        if node["right"] and node["complexity"] > cp:
            parts.extend(f"{line}\n" for line in _split_lines(fit, index, cuts, digits))
    return "".join(parts)


def branch_labels(fit: Rpart, digits: int, minlength: int = 0) -> list[str]:
    """The condition that leads to each node, as in R's ``labels``."""
    tree, predictors = fit._tree, fit._predictors
    labels = ["root"] * len(tree.nodes)
    for index in np.flatnonzero(tree.is_inner):
        node = tree.nodes[index]
        split = tree.splits[node["first_split"]]
        name, levels = predictors.names[split["variable"]], predictors.levels[split["variable"]]
        for child, side in ((index + 1, LEFT), (node["right"], RIGHT)):
            if levels is None:
                relation = "< " if split["ncat"] == side else ">="
                labels[child] = name + relation + general(split["cut"], digits)
            else:
                chosen = level_sides(tree, predictors, node["first_split"]) == side
                shown = np.array(short_labels(levels.labels, minlength), dtype=object)[chosen]
                labels[child] = f"{name}={('' if minlength == 1 else ',').join(shown)}"
    return labels


def general(value: float, digits: int) -> str:
    """C's ``%g``, with R's spelling of what is not finite."""
    return format_c(as_nan([float(value)]), digits)[0].strip()


def _significant(values: Any, digits: int) -> list[str]:
    return format_numbers(signif(as_nan(np.array(values)), digits))


def _size_line(fit: Rpart) -> str:
    size, dropped = fit._tree.nodes["size"][0], fit._rows.naprint()
    return f"n={size} ({dropped})" if dropped else f"n= {size} "


def _cp_table(fit: Rpart, digits: int) -> str:
    return print_matrix(as_nan(fit._cptable), fit.cptable.index, fit.cptable.columns, digits=digits)


def _class_names(fit: Rpart) -> list[str]:
    names = fit.ylevels or []
    return [names[code] for code in fit._tree.codes()]


def _class_values(fit: Rpart, digits: int, nsmall: int) -> list[str]:
    classes = len(fit._parms.prior)
    probabilities = as_nan(fit._tree.details[:, classes : 2 * classes].ravel())
    if classes < _FEWEST_CLASSES_SHOWN_BRIEFLY:
        cells = format_numbers(probabilities, digits, nsmall=nsmall)
    else:
        cells = [general(probability, 2) for probability in probabilities]
    return [
        f"{name} ({' '.join(cells[index * classes : (index + 1) * classes])})"
        for index, name in enumerate(_class_names(fit))
    ]


def _node_descriptions(fit: Rpart, shown: Any, digits: int) -> list[str]:
    nodes, details = fit._tree.nodes[shown], fit._tree.details[shown]
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = nodes["weight"][0] * details[:, -1] if fit.method == "class" else nodes["weight"]
        risks = [general(risk, digits) for risk in nodes["risk"] / weights]
    values = [general(value, digits) for value in nodes["value"]]
    if fit.method == "anova":
        return [f"  mean={value}, MSE={risk}" for value, risk in zip(values, risks)]
    if fit.method != "class":
        return [
            f"  events={general(events, _DIGITS)},  estimated rate={value} , mean deviance={risk}"
            for events, value, risk in zip(details[:, 0], values, risks)
        ]
    classes, names = len(fit._parms.prior), _class_names(fit)
    return [
        f"  predicted class={name}  expected loss={risk}  P(node) ={general(row[-1], digits)}\n"
        f"    class counts: {' '.join(f'{count:5g}' for count in row[:classes])}\n"
        f"   probabilities: {' '.join(format_c(as_nan(row[classes:-1]), 3, width=5, format='f'))}"
        for name, risk, row in zip(format_strings(names[i] for i in shown), risks, details)
    ]


def _cut_texts(fit: Rpart, digits: int) -> list[str]:
    tree, predictors = fit._tree, fit._predictors
    on_factor = predictors.level_counts[tree.splits["variable"]] > 0
    numeric = iter(
        format_strings(
            f"< {_significant([cut], digits)[0]}" for cut in tree.splits["cut"][~on_factor]
        )
    )
    return [
        f"splits as  {''.join('L-R'[side + 1] for side in level_sides(tree, predictors, index))},"
        if on_factor[index]
        else next(numeric) + (" to the left, " if side == LEFT else " to the right,")
        for index, side in enumerate(tree.splits["ncat"])
    ]


def _split_lines(fit: Rpart, index: int, cuts: list[str], digits: int) -> Iterator[str]:
    nodes, splits = fit._tree.nodes, fit._tree.splits
    node, left, right = nodes[index], nodes[index + 1], nodes[nodes[index]["right"]]
    stuck = node["size"] - left["size"] - right["size"]
    remark = {0: "", 1: ", 1 observation remains"}.get(stuck, f", {stuck} observations remain")
    yield (
        f"  left son={left['number']} ({left['size']} obs) "
        f"right son={right['number']} ({right['size']} obs){remark}"
    )

    def openings(part: slice) -> list[str]:
        names = format_strings(fit._predictors.names[i] for i in splits["variable"][part])
        aligned = max(map(display_width, cuts[part])) <= _WIDEST_ALIGNED_CUT
        texts = format_strings(cuts[part]) if aligned else cuts[part]
        return [f"      {name} {text}" for name, text in zip(names, texts)]

    part = slice(node["first_split"], node["first_split"] + 1 + node["competitors"])
    yield "  Primary splits:"
    gains = _significant(splits["improve"][part], digits)
    for opening, gain, count in zip(openings(part), gains, splits["count"][part]):
        yield f"{opening} improve={gain}, ({node['size'] - count} missing)"
    if node["surrogates"]:
        part = slice(part.stop, part.stop + node["surrogates"])
        yield "  Surrogate splits:"
        figures = (format_numbers(r_round(splits[name][part], 3)) for name in ("improve", "adj"))
        for opening, agree, adj, count in zip(openings(part), *figures, splits["count"][part]):
            yield f"{opening} agree={agree}, adj={adj}, ({count} split)"
