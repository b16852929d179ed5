"""Saved ``gbm`` objects. Any of R's losses predicts, since the trees hold all that is needed."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._columns import Levels
from ...base._errors import ReadError
from ...base._types import Floats, Ints
from ...conversion._language import call_of, code_of
from ...conversion._r_code import call_object, tagged_call
from ...conversion._r_terms import row_labels, terms_object
from ...conversion._slimmed import Dispensable
from ...conversion._specs import SavedTerms
from ...conversion._to_r import labelled, labelled_like, named_list, to_r
from ...conversion._values import atomic_value, row_index
from ...formula import FrameSpec, Terms, all_rows
from ...robject import (
    NA_INTEGER,
    NUMERIC_KINDS,
    Fields,
    RObject,
    integers,
    levels_of,
    list_of,
    logicals,
    strings,
    symbol,
)
from ._data import Coding, Training, predictor_spec
from ._model import ERROR_NAMES, GBMModel
from .kernels._trees import LEFT_CHILD, SPLIT, VARIABLE, Trees

#: Where R's eight vectors of a tree go: to `Trees.links`, and to `Trees.values`.
_LINKS, _VALUES = (0, 2, 3, 4), (1, 5, 6, 7)
#: R sorts the kept rows of these losses, by time or by group.
_SORTING_LOSSES = ("coxph", "pairwise")
_USUAL_DF = 4.0


def read_gbm(saved: RObject) -> GBMModel:
    model = Fields.of(saved, "the gbm")
    spare, (loss, options) = Dispensable(model), _distribution(model)
    classes = levels_of(model.labels("classes")) if loss == "multinomial" else None
    per_round = model.integer("num.classes") if "num.classes" in model else 1
    model.check(per_round == (1 if classes is None else len(classes)) > 0, "num.classes")
    coding, terms = _coding(model)
    trees = _trees(model, coding.level_counts)
    rounds, rest = divmod(len(trees), per_round)
    model.check(rounds and not rest and rounds == model.integer("n.trees"), "n.trees")
    n_train, data = model.integer("nTrain"), _data(model, len(coding.names), classes, coding)
    count = model.get("fit").length // per_round if data is None else len(data.y)
    index = None
    if terms is not None and count >= n_train and loss not in _SORTING_LOSSES:
        named = data is not None and classes is None
        index = row_index(model["data"].get("y").names if named else None, count)
    scores = spare.read("fit", lambda: _by_class(model, "fit", count, classes))
    return GBMModel(
        call=call_of(model.get("call"), "gbm"),
        initF=model.number("initF"),
        interaction_depth=model.integer("interaction.depth"),
        n_minobsinnode=model.integer("n.minobsinnode"),
        shrinkage=model.number("shrinkage"),
        bag_fraction=model.number("bag.fraction"),
        nTrain=n_train,
        train_fraction=model.number("train.fraction"),
        var_monotone=model.integers("var.monotone", len(coding.names), low=-1, high=1),
        response_name=model.labels("response.name")[0] if terms is None else terms.names[0],
        verbose=model.flag("verbose"),
        Terms=terms,
        cv_folds=model.integer("cv.folds") if "cv.folds" in model else None,
        cv_error=model.optional_numbers("cv.error", None),
        _loss=loss,
        _loss_options=options,
        _coding=coding,
        _trees=trees,
        _history=_history(model, rounds),
        _scores=scores,
        _cv_scores=_by_class(model, "cv.fitted", n_train, classes)
        if model.get("cv.fitted").length == n_train * per_round > 0
        else None,
        _data=data,
        _index=index,
        _classes=classes,
        _row_order=None
        if classes is None
        else np.arange(count)
        if data is None
        else data.classes_first(),
    )


def _distribution(model: Fields) -> tuple[str, dict[str, Any]]:
    if model["distribution"].kind == "character":  # as in early versions
        return model.choice("distribution", list(ERROR_NAMES)), {}
    options = {
        name: atomic_value(value)
        for name, value in model["distribution"].items()
        if name in ("alpha", "df", "group", "metric", "max.rank")
    }
    given = model.part("distribution")
    given.check(all(np.ndim(options.get(x, 0)) == 0 for x in ("metric", "max.rank")), "metric")
    given.check(isinstance(options.get("max.rank", 0), int | float), "max.rank")
    return given.choice("name", list(ERROR_NAMES)), options


def _coding(model: Fields) -> tuple[Coding, Terms | None]:
    counts, kinds = model.integers("var.type", None), model["var.levels"]
    model.check(kinds.kind == "list" and kinds.length == len(counts) > 0, "var.levels")
    values: list[Levels | Floats] = []
    for count, kind in zip(counts.tolist(), kinds.value):
        own = Fields({"var.levels": kind}, model.owner)
        if kind.kind == "character":
            # Early versions keep unused levels. To R's trees, those past the count are missing.
            labels = own.labels("var.levels")
            own.check(len(labels) >= max(count, 1), "var.levels")
            values.append(levels_of(labels[: count or None], ordered=not count))
        else:
            own.check(not count, "var.levels")
            values.append(own.numbers("var.levels", 11))
    if "Terms" not in model:
        return Coding(model.labels("var.names", len(counts)), tuple(values)), None
    whole = SavedTerms(Fields({"terms": model["Terms"]}, model.owner)).frame_spec({})
    spec, names = predictor_spec(whole)
    model.check(len(names) == len(counts), "Terms")
    return Coding(names, tuple(values), replace(spec, scalars=whole.scalars)), whole.terms


def _trees(model: Fields, level_counts: Ints) -> Trees:
    saved = model["trees"]
    model.check(saved.kind == "list" and saved.length, "trees")
    model.check(all(tree.kind == "list" and tree.length == 8 for tree in saved.value), "trees")
    sizes = [tree.value[0].length for tree in saved.value]
    columns = []
    for vectors in zip(*(tree.value for tree in saved.value)):
        model.check(all(x.kind in NUMERIC_KINDS for x in vectors), "trees")
        model.check([x.length for x in vectors] == sizes and all(sizes), "trees")
        columns.append(np.concatenate([x.value for x in vectors]))
    starts, links = np.cumsum([0, *sizes]), np.column_stack([columns[at] for at in _LINKS])
    model.check(((links >= -1) & (links < 2**31)).all(), "trees")
    values = np.column_stack([columns[at] for at in _VALUES]).astype(np.float64)
    trees = Trees(starts, links.astype(np.int32), values, _directions(model, level_counts))
    model.check(_is_sound(trees, level_counts), "trees")
    return trees


def _directions(model: Fields, level_counts: Ints) -> Ints:
    splits = [split for _, split in model.get("c.splits").items()]
    widest = int(level_counts.max())
    model.check(len(splits) * widest < 2**31, "c.splits")
    directions = np.zeros((len(splits), widest), np.int8)
    for row, split in zip(directions, splits):
        is_sound = split.kind in NUMERIC_KINDS and split.length <= widest
        model.check(is_sound and (abs(split.value) == 1).all(), "c.splits")
        row[: split.length] = split.value
    return directions


def _is_sound(trees: Trees, level_counts: Ints) -> bool:
    """Each child follows its parent within its tree, and a factor's split covers its levels."""
    nodes = np.flatnonzero(trees.links[:, VARIABLE] >= 0)
    tree_of = np.searchsorted(trees.starts, nodes, side="right") - 1
    children = trees.links[nodes, LEFT_CHILD:] + trees.starts[tree_of, None]
    variables = trees.links[nodes, VARIABLE]
    is_within = (children > nodes[:, None]) & (children < trees.starts[tree_of + 1, None])
    if not is_within.all() or (variables >= len(level_counts)).any():
        return False
    counts = level_counts[variables]
    rows = trees.values[nodes[counts > 0], SPLIT]
    if not ((rows >= 0) & (rows < len(trees.directions))).all():
        return False
    widths = np.count_nonzero(trees.directions, axis=1)
    return bool((widths[rows.astype(np.int64)] == counts[counts > 0]).all())


def _history(model: Fields, rounds: int) -> Floats:
    """An error that was not saved is NaN."""
    names = ("train.error", "valid.error", "oobag.improve")
    errors = [model.optional_numbers(name, rounds) for name in names]
    return np.column_stack([np.full(rounds, np.nan) if x is None else x for x in errors])


def _by_class(model: Fields, name: str, rows: int, classes: Levels | None) -> Floats:
    if classes is None:
        return model.numbers(name, rows)
    return model.numbers(name, rows * len(classes)).reshape(len(classes), rows)


def _data(model: Fields, width: int, classes: Levels | None, coding: Coding) -> Training | None:
    kept = model.part("data")
    if not kept.get("x").length or not kept.get("y").length:
        return None
    count = kept["x"].length // width
    columns = kept.numbers("x", width * count).reshape(width, count)
    limits = np.where(coding.level_counts, coding.level_counts, np.nan)[:, None]
    kept.check(not ((columns >= limits) | (columns < 0 * limits)).any(), "x")
    kept.check(model.integer("nTrain", low=1) <= count, "x")
    y = _by_class(kept, "y", count, classes)
    offset = kept.optional_numbers("offset", None)
    has_offset = offset is not None and not np.isnan(offset).all()
    return Training(
        columns,
        y if classes is None else y.argmax(axis=0).astype(np.float64),
        kept.numbers("offset", count) if has_offset else np.zeros(count),
        kept.numbers("w", count),
        classes,
    )


def write_gbm(fit: GBMModel) -> RObject:
    classes = fit.classes
    fields: dict[str, Any] = {
        "initF": float(fit.initF),
        "fit": _scores_object(fit._scores, classes),
        "train.error": _errors_object(fit.train_error),
        "valid.error": _errors_object(fit.valid_error),
        "oobag.improve": _errors_object(fit.oobag_improve),
        "trees": _trees_object(fit._trees),
        "c.splits": list_of([integers(split) for split in fit.c_splits]),
        "bag.fraction": float(fit.bag_fraction),
        "distribution": {"name": fit._loss, **(fit._loss_options or {})},
        "interaction.depth": float(fit.interaction_depth),
        "n.minobsinnode": float(fit.n_minobsinnode),
        "num.classes": 1.0 if classes is None else len(classes),
        "n.trees": float(fit.n_trees),
        "nTrain": float(fit.nTrain),
        "train.fraction": float(fit.train_fraction),
        "response.name": fit.response_name,
        "shrinkage": float(fit.shrinkage),
        "var.levels": [
            labelled_like(x) if isinstance(x, pd.Series) else strings(x) for x in fit.var_levels
        ],
        "var.monotone": fit.var_monotone.astype(np.float64),
        "var.names": strings(fit.var_names),
        "var.type": fit.var_type.astype(np.float64),
        "verbose": fit.verbose,
    }
    if classes is not None:
        fields["classes"] = strings(classes)
        fields["estimator"] = labelled(fit.estimator, None, classes) if fields["fit"] else None
    if fit._data is not None and fit._loss not in _SORTING_LOSSES:
        fields["data"] = _data_object(fit, fit._data)
    return named_list(fields | _formula_fields(fit), "gbm")


def _errors_object(errors: Floats) -> RObject:
    """The error of no rows is NaN in R, and not NA."""
    return RObject("double", np.where(np.isnan(errors), np.nan, errors))


def _scores_object(scores: Any, classes: list[str] | None) -> RObject | None:
    if not isinstance(scores, np.ndarray):
        return None
    return to_r(scores) if classes is None else labelled(scores.T, None, classes)


def _trees_object(trees: Trees) -> RObject:
    columns = dict(zip(_LINKS, trees.links.T.astype(np.int32))) | dict(zip(_VALUES, trees.values.T))
    kinds = [("integer" if at in _LINKS else "double", columns[at]) for at in range(8)]
    spans = zip(trees.starts.tolist(), trees.starts[1:].tolist())
    return list_of(
        [list_of([RObject(kind, x[start:stop]) for kind, x in kinds]) for start, stop in spans]
    )


def _data_object(fit: GBMModel, data: Training) -> RObject:
    shown, options = fit.data, fit._loss_options or {}
    assert shown is not None
    fitted = (data if fit._row_order is None else data.in_order(fit._row_order)).columns
    fitted = fitted[:, : fit.nTrain]
    order = np.lexsort((fitted, ~np.isnan(fitted)))  # R puts missing values first
    is_named = fit.Terms is not None and fit._index is not None and fit.classes is None
    no_offset = RObject("logical", np.full(np.size(shown.offset), NA_INTEGER, np.int32))
    parameter = {"quantile": options.get("alpha"), "tdist": options.get("df", _USUAL_DF)}
    return named_list(
        {
            "y": labelled(shown.y, row_labels(all_rows(fit._index))) if is_named else shown.y,
            "x": shown.x,
            "x.order": labelled(order.T, None, fit._coding.names),
            "offset": shown.offset if data.offset.any() else no_offset,
            "Misc": parameter.get(fit._loss, logicals([np.nan])),
            "w": shown.w,
        }
    )


def _formula_fields(fit: GBMModel) -> dict[str, Any]:
    own = fit._coding.spec
    if fit.Terms is None or own is None:
        return {}
    levels = {
        name: kind
        for name, kind in zip(own.terms.names, fit._coding.values)
        if isinstance(kind, Levels)
    }
    if fit._classes is not None:
        levels[fit.Terms.names[0]] = fit._classes
    blocks: dict[str, tuple[str, ...]] = (
        {fit.Terms.names[0]: ("time", "status")} if fit._loss == "coxph" else {}
    )
    terms = terms_object(FrameSpec(fit.Terms, levels, blocks, own.constants, scalars=own.scalars))
    made, response = call_object(fit.call, "gbm"), terms.value[1]
    if response.kind not in ("symbol", "language"):
        raise ReadError("the gbm's formula has no response")
    parts = response.value if response.kind == "language" else [response]
    given = {tag: x for tag, x in made.items() if tag in ("formula", "data", "weights")}
    given |= {"drop.unused.levels": logicals([True]), "na.action": symbol("na.pass")}
    return {
        "response.name": strings(x.value if x.kind == "symbol" else code_of(x) for x in parts),
        "Terms": terms,
        "cv.error": fit.cv_error,
        "cv.folds": float(fit.cv_folds or 0),
        "call": made,
        "m": tagged_call("model.frame", list(given.items())),
        "cv.fitted": None if fit._cv_scores is None else fit._cv_scores.T,
    }
