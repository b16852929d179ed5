"""Saved ``rpart`` objects."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._columns import Factor, Levels, as_column
from ...base._types import Floats, Ints
from ...conversion._frames import data_frame, row_names
from ...conversion._language import call_of
from ...conversion._r_code import call_object, forwarder, tagged_call
from ...conversion._r_terms import (
    by_row,
    model_frame_object,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._slimmed import Dispensable
from ...conversion._specs import SavedTerms
from ...conversion._to_r import labelled, labelled_like, named_list, to_r
from ...conversion._values import fitted_rows
from ...formula import Block, DesignSpec, Value
from ...robject import (
    NULL,
    Fields,
    RObject,
    doubles,
    factor_of,
    integers,
    levels_of,
    require,
    strings,
    with_attributes,
)
from ._control import SETTINGS, RpartControl, rpart_control
from ._methods import RpartClassParms
from ._model import Rpart
from ._predictors import Predictors
from ._tables import LEAF
from ._tree import Tree
from .kernels._layout import NODE, SPLIT, Records

Labels = Mapping[str, Sequence[str]]
_NODE_FIGURES = {"weight": "wt", "risk": "dev", "complexity": "complexity", "value": "yval"}
#: What ``csplit`` holds for a level that a node has not met; left is one less and right one more.
_UNMET = 2


def read_rpart(saved: RObject) -> Rpart:
    terms = SavedTerms(Fields.of(saved, "the rpart"))
    return rpart_of(saved, terms, predictors_of(terms, levels_of_tree(saved, terms)))


def levels_of_tree(saved: RObject, terms: SavedTerms) -> Labels:
    return terms.levels_in(Fields(saved.attributes, "the rpart").part("xlevels"))


def predictors_of(terms: SavedTerms, labels: Labels) -> Predictors:
    require(all(len(term) == 1 for term in terms.terms.members), "a tree has an interaction")
    predictors = Predictors(
        DesignSpec(terms.frame_spec(labels), None, terms.terms.intercept, False)
    )
    require(predictors.names, "a tree has no predictors")
    return predictors


def rpart_of(saved: RObject, terms: SavedTerms, predictors: Predictors) -> Rpart:
    model = Fields.of(saved, "the rpart")
    method = model.choice("method", ("anova", "class", "poisson", "exp"))
    classes = None
    if method == "class":
        labels = Fields(saved.attributes, "the rpart").labels("ylevels")
        classes = levels_of(labels, terms.response_class == "ordered")
    parms = _parms(model, method, classes)
    nodes, details = _nodes(model, parms)
    splits, directions, csplit_rows = _splits(
        model, nodes, predictors, levels_of_tree(saved, terms)
    )
    spare = Dispensable(model)
    names, count = spare.rows("where", "y")
    where = spare.read("where", lambda: model.integers("where", None, low=1, high=len(nodes)) - 1)
    cptable = spare.numbers("cptable", None, None)
    model.check("cptable" not in spare or cptable.shape[1] in (3, 5), "cptable")
    has_rows = "where" in spare and "wt" in spare
    x = model.optional_numbers("x", count, len(predictors.names)) if has_rows else None
    # Pruning leaves the rows of `csplit` in the order of the splits.
    in_order = len(csplit_rows) and (np.diff(csplit_rows) > 0).all()
    return Rpart(
        call=call_of(model.get("call"), "rpart", plain=True),
        method=method,
        control=_control(model.part("control")),
        _parms=parms,
        _tree=Tree(nodes, details, splits, directions, where),
        _cptable=cptable,
        _predictors=predictors,
        _rows=fitted_rows(model, names, count),
        _classes=classes,
        _y=_response(model, method, classes, parms, count),
        _x=None if x is None else x.T.copy(),
        _weight=None if x is None else model.numbers("wt", count),
        _model=data_frame(model["model"]) if "model" in spare else None,
        _kept=tuple(
            name for name in ("x", "y", "model") if name in spare and (name != "x" or has_rows)
        ),
        _csplit_width=model["csplit"].shape[-1] if in_order else None,
        _kept_importance=_importance(model),
    )


def _importance(model: Fields) -> pd.Series | None:
    """After ``snip.rpart`` it is the uncut tree's, so it cannot be computed from the splits."""
    if not (names := model.get("variable.importance").names):
        return None
    return pd.Series(model.numbers("variable.importance", None), list(names))


def _control(settings: Fields) -> RpartControl:
    """Of all the settings, predictions need only ``usesurrogate``."""
    spare, given = Dispensable(settings), {"usesurrogate", *filter(settings.__contains__, SETTINGS)}
    control = rpart_control(**{name: _setting(settings, name) for name in given})
    return replace(control, **{name: spare.missing(name) for name in SETTINGS - given})


def _setting(settings: Fields, name: str) -> Any:
    is_folds = name == "xval" and settings[name].length > 1
    return settings.numbers(name, None) if is_folds else settings.number(name)


def _parms(model: Fields, method: str, classes: Levels | None) -> Any:
    if classes is not None:
        parms = model.part("parms")
        prior = parms.numbers("prior", None)
        parms.check(0 < len(prior) <= len(classes), "prior")
        loss = parms.numbers("loss", len(prior) ** 2).reshape(len(prior), -1).T.copy()
        return RpartClassParms(prior, loss, parms.integer("split", low=1, high=2))
    if method == "anova":
        return None
    if model["parms"].kind == "list":
        return {name: model.part("parms").number(name) for name in ("shrink", "method")}
    return dict(zip(("shrink", "method"), model.numbers("parms", 2).tolist()))


def _response(
    model: Fields, method: str, classes: Levels | None, parms: Any, rows: int | None
) -> Any:
    if not model.get("y").length:
        return None
    if classes is not None:
        codes = model.integers("y", rows, low=1, high=len(parms.prior)) - 1
        return Factor(codes.astype(np.int32), classes)
    return model.numbers("y", rows) if method == "anova" else model.numbers("y", rows, 2)


def _nodes(model: Fields, parms: Any) -> tuple[Records, Floats]:
    frame, variables = model.part("frame"), model.part("frame")["var"]
    if "factor" in variables.classes:  # in older versions of rpart
        inner = np.asarray(factor_of(variables).series()) != LEAF
    else:
        inner = np.array([name != LEAF for name in frame.labels("var")], dtype=bool)
    nodes = np.zeros(len(inner), NODE)
    nodes["number"] = _node_numbers(model, len(nodes))
    nodes["right"] = _right_children(nodes["number"].tolist(), inner.tolist())
    nodes["size"] = frame.integers("n", len(nodes))
    for ours, theirs in _NODE_FIGURES.items():
        nodes[ours] = frame.numbers(theirs, len(nodes))
    competitors = frame.integers("ncompete", len(nodes)) * inner
    surrogates = frame.integers("nsurrogate", len(nodes)) * inner
    nodes["competitors"], nodes["surrogates"] = competitors, surrogates
    counts = inner + competitors + surrogates
    nodes["first_split"] = counts.cumsum() - counts
    if parms is None:
        return nodes, np.empty((len(nodes), 0))
    width = 2
    if isinstance(parms, RpartClassParms):
        nodes["value"] = frame.integers("yval", len(nodes), low=1, high=len(parms.prior))
        width += 2 * len(parms.prior)
        if frame["yval2"].shape[1:] == (width - 1,):
            return nodes, _with_node_probabilities(frame.numbers("yval2", len(nodes), None), parms)
    return nodes, frame.numbers("yval2", len(nodes), width)[:, 1:].copy()


def _with_node_probabilities(responses: Floats, parms: RpartClassParms) -> Floats:
    """Before version 4, rpart's ``yval2`` lacked its last column."""
    counts = responses[:, 1 : 1 + len(parms.prior)]
    shares = np.nansum(counts * parms.prior / counts[0], axis=1)
    return np.column_stack([responses[:, 1:], np.minimum(shares, 1.0)])


def _node_numbers(model: Fields, count: int) -> list[int]:
    names, found = row_names(model["frame"])
    model.check(found == count > 0, "frame")
    model.check(all(name.isdecimal() and len(name) <= 10 for name in names or ()), "frame")
    return list(map(int, names or range(1, count + 1)))


def _right_children(numbers: list[int], inner: list[bool]) -> Ints:
    """Refuses all but one tree in preorder, so that every path through it runs forward and ends."""
    right, expected = np.zeros(len(numbers), np.int64), [(1, -1)]
    for position, (number, is_inner) in enumerate(zip(numbers, inner)):
        require(expected and expected[-1][0] == number, "the nodes do not form a tree")
        if (parent := expected.pop()[1]) >= 0:
            right[parent] = position
        if is_inner:
            expected += [(2 * number + 1, position), (2 * number, -1)]
    require(not expected, "the nodes do not form a tree")
    return right


def _splits(
    model: Fields, nodes: Records, predictors: Predictors, own_labels: Labels
) -> tuple[Records, Ints, Ints]:
    """The splits, the sides of their levels, and the rows of ``csplit`` that held those."""
    if len(nodes) == 1:
        return np.zeros(0, SPLIT), np.zeros(0, np.int8), np.zeros(0, np.int64)
    count = int(nodes["first_split"][-1])  # the last node is a leaf
    table, names = model.numbers("splits", count, 5), model["splits"].dimnames(0) or ()
    position_of = {name: position for position, name in enumerate(predictors.names)}
    model.check(names and set(names) <= position_of.keys(), "splits")
    model.check((abs(table[:, :2]) < 2**31).all(), "splits")
    splits = np.zeros(count, SPLIT)
    splits["variable"] = [position_of[name] for name in names]
    for field, column in zip(("count", "ncat", "improve", "cut", "adj"), table.T):
        splits[field] = column
    on_levels = abs(splits["ncat"]) != 1
    if not on_levels.any():
        return splits, np.zeros(0, np.int8), np.zeros(0, np.int64)

    sides = model.integers("csplit", None, None, low=_UNMET - 1, high=_UNMET + 1) - _UNMET
    rows, variables = splits["cut"][on_levels], splits["variable"][on_levels]
    model.check(((rows >= 1) & (rows <= len(sides))).all(), "splits")
    rows = rows.astype(np.int64) - 1
    sides = np.pad(sides, ((0, 0), (0, 1)))  # the last column serves for levels that it lacks
    columns = {
        variable: _level_columns(predictors, variable, own_labels, sides.shape[1] - 1)
        for variable in set(variables.tolist())
    }
    sizes = predictors.level_counts[variables]
    splits["ncat"][on_levels], splits["first_level"][on_levels] = sizes, sizes.cumsum() - sizes
    directions = [sides[row, columns[variable]] for row, variable in zip(rows, variables)]
    return splits, np.concatenate(directions).astype(np.int8), rows


def _level_columns(predictors: Predictors, variable: int, own: Labels, width: int) -> Ints:
    """For each level of a predictor, its column in this tree's ``csplit``."""
    levels, name = predictors.levels[variable], predictors.names[variable]
    labels = levels.labels if levels else ()
    fits = len(labels) > 1 and 0 < len(own.get(name, ())) <= width
    require(fits, f"a split on {name} does not match its levels")
    column_of = {label: column for column, label in enumerate(own[name])}
    return np.array([column_of.get(label, width) for label in labels])


def write_rpart(fit: Rpart) -> RObject:
    spec, rows, table, y = fit._predictors.spec.frame, fit._rows, fit.cptable, fit.y
    settings, terms = asdict(fit.control), terms_object(spec)
    if fit.model is not None and fit.call and "y" not in fit.call.arguments:
        y = None  # beside the model frame, R keeps it only on request
    fields = {
        "frame": _frame_object(fit),
        "where": by_row(fit.where, rows),
        "call": call_object(fit.call, "rpart"),
        "terms": terms,
        "cptable": labelled_like(table),
        "method": fit.method,
        "parms": to_r(vars(fit._parms) if fit.method == "class" else fit.parms),
        "control": {k: np.asarray(x) if np.ndim(x) else x for k, x in settings.items()},
        "functions": _functions_object(fit.method),
        "numresp": fit.numresp,
        "splits": None if fit.splits is None else labelled_like(fit.splits),
        "csplit": fit.csplit,
        "variable.importance": fit.variable_importance,
        "model": None if fit.model is None else _model_object(fit, fit.model, terms),
        "y": by_row(y, rows) if isinstance(y, pd.Series) else y,
        "x": None if fit.x is None else labelled(fit.x, row_labels(rows), fit._predictors.names),
        "wt": fit.wt,
        "ordered": fit.ordered,
        "na.action": _na_action_object(fit),
    }
    levels = {
        "xlevels": xlevels_object(spec),
        "ylevels": NULL if fit.ylevels is None else strings(fit.ylevels),
    }
    return with_attributes(named_list(fields, "rpart"), levels)


def _frame_object(fit: Rpart) -> RObject:
    table, tree = fit.frame, fit._tree
    columns = {name: to_r(table[name].array) for name in table if not name.startswith("yval2")}
    if tree.details.size:
        responses = np.column_stack([tree.nodes["value"], tree.details])
        names = [""] * tree.details.shape[1] + ["nodeprob"]
        is_class = fit.method == "class"
        columns["yval2"] = labelled(responses, None, names) if is_class else doubles(responses)
    return with_attributes(named_list(columns, "data.frame"), {"row.names": integers(table.index)})


def _model_object(fit: Rpart, table: pd.DataFrame, terms: RObject) -> RObject:
    """The table has a column for each of a matrix variable's, named ``variable.suffix``."""
    spec, variables = fit._predictors.spec.frame, dict[str, Value]()
    for name in (*spec.terms.names, *table.columns.intersection(["(weights)"])):
        if name in table:
            variables[name] = as_column(table[name], name)
        else:
            parts = [column for column in table if column.startswith(f"{name}.")]
            ends = tuple(part[len(name) + 1 :] for part in parts)
            is_survival = fit.method == "exp" and not variables
            variables[name] = Block(table[parts].to_numpy(np.float64), ends, is_survival)
    frame = model_frame_object(variables, terms, fit._rows, spec)
    return with_attributes(frame, {"na.action": _na_action_object(fit) or NULL})


def _functions_object(method: str) -> RObject:
    """rpart makes the functions that print a node while it sets up a method, here for two rows."""
    ones, kind = doubles([1, 1]), "poisson" if method == "exp" else method
    arguments = [("y", doubles([1, 2])), ("offset", NULL), ("wt", ones)]
    original = tagged_call(f"rpart:::rpart.{kind}", [*arguments])
    names = ("summary", "print", "text") if method == "class" else ("summary", "text")
    return named_list({name: forwarder(original, name) for name in names})


def _na_action_object(fit: Rpart) -> RObject | None:
    dropped = na_action_object(fit._rows)
    if dropped is None or fit._rows.pads:
        return dropped
    return with_attributes(dropped, {"class": strings(["na.rpart", "omit"])})
