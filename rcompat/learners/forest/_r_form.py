"""Saved ``randomForest`` objects."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...base._columns import Levels
from ...base._errors import ReadError
from ...base._types import Ints
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import by_row, na_action_object, row_labels, terms_object
from ...conversion._slimmed import Dispensable
from ...conversion._specs import SavedTerms
from ...conversion._to_r import is_default, labelled, labelled_like, named_list, to_r
from ...conversion._values import fitted_rows
from ...formula import Rows
from ...robject import (
    NULL,
    Fields,
    RObject,
    labels_of,
    levels_of,
    list_of,
    strings,
    with_attributes,
)
from ._model import Assessed, ForestTest, RandomForest
from ._predictors import Predictors
from ._trees import Forest, Trees
from .kernels._ranks import MOST_LEVELS
from .kernels._saved import BAD_CHILD, BAD_CLASS, BAD_VARIABLE, pack_trees

#: Of R's arrays, few enough that the work on them stays in the processor's cache.
_NODES_AT_ONCE = 1 << 15
_CLASSIFICATION_FIELDS = (
    "ndbigtree nodestatus bestvar treemap nodepred xbestsplit pid cutoff ncat maxcat nrnodes ntree "
    "nclass"
)
_REGRESSION_FIELDS = (
    "ndbigtree nodestatus leftDaughter rightDaughter nodepred bestvar xbestsplit ncat nrnodes ntree"
)


def read_forest(saved: RObject) -> RandomForest:
    model = Fields.of(saved, "the randomForest")
    kind = model.choice("type", ("classification", "regression", "unsupervised"))
    levels, predictors = _classes(model, kind), _predictors(model)
    fields, spare = _assessment(model, levels), Dispensable(model)
    count, variables = len(fields["_rows"]), len(predictors.names)
    measures = 2 if levels is None else len(levels) + 2
    importance = model.numbers("importance", variables, None)
    model.check(importance.shape[1] in (1, measures), "importance")
    fit = RandomForest(
        **fields,
        call=call_of(model.get("call"), "randomForest", separator=" "),
        type=kind,
        ntree=model.integer("ntree", low=1),
        mtry=model.integer("mtry"),
        oob_times=spare.read("oob.times", lambda: model.integers("oob.times", None)[:count]),
        inbag=model.integers("inbag", None, None) if "inbag" in spare else None,
        coefs=model.optional_numbers("coefs", 2),
        _predictors=predictors,
        _proximity=model.optional_numbers("proximity", count, count),
        _importance=importance,
        _importance_sd=model.optional_numbers("importanceSD", variables, measures - 1),
        _local_importance=model.optional_numbers("localImportance", variables, count),
    )
    if ("y" in spare or "err.rate" in spare) and kind != "unsupervised":
        fit._y = spare.read("y", lambda: _outcomes(model, "y", levels, count))
        model.check(levels is None or "y" not in spare or (fit._y >= 0).all(), "y")
    if "forest" in model:
        fit.forest = _forest(model.part("forest"), predictors, levels)
    if model.get("test").length:
        fit.test = _test(model.part("test"), levels, fit._rows)
    return fit


def _classes(model: Fields, kind: str) -> Levels | None:
    if kind == "regression":
        return None
    if kind == "unsupervised":
        return Levels(("1", "2"))
    levels = levels_of(model.labels("classes"), "ordered" in model.get("y").classes)
    model.check(len(levels) > 1, "classes")
    return levels


def _predictors(model: Fields) -> Predictors:
    importance, forest = model["importance"], model.part("forest")
    names = importance.dimnames(0) or importance.names or ()
    model.check(names, "importance")
    levels: list[Levels | None] = [None] * len(names)
    if "forest" in model:
        counts = forest.integers("ncat", len(names), low=1, high=MOST_LEVELS).tolist()
        xlevels = forest.get("xlevels")
        if xlevels is NULL and max(counts) == 1:  # as in early versions
            xlevels = list_of([NULL] * len(names))
        elif xlevels is NULL:
            raise ReadError("this version of randomForest did not save the levels of its factors")
        forest.check(xlevels.kind == "list" and xlevels.length == len(names), "xlevels")
        for position, (labels, count) in enumerate(zip(map(labels_of, xlevels.value), counts)):
            forest.check(count in (1, len(labels or ())), "xlevels")
            levels[position] = levels_of(labels, ordered=count < len(labels)) if labels else None
    if "terms" not in model:
        unnamed = all(name == str(number) for number, name in enumerate(names, start=1))
        return Predictors(names, tuple(levels), unnamed, saved_by_r=True)
    saved = SavedTerms(model)
    names = saved.terms.used_names
    model.check(len(names) == len(levels) and saved.terms.response_name not in names, "terms")
    labels_by_name = {name: known.labels for name, known in zip(names, levels) if known}
    # The formula method turns ordered factors into their codes, and keeps no labels.
    unlabelled = tuple(name for name in saved.factors if name not in labels_by_name)
    spec = replace(saved.frame_spec(labels_by_name), unlabelled=unlabelled)
    return Predictors(names, tuple(levels), spec=spec, saved_by_r=True)


def _assessment(part: Fields, levels: Levels | None) -> dict[str, Any]:
    """The fields that the out-of-bag rows and a test set have in common."""
    spare = Dispensable(part)
    names, count = spare.rows("votes", "predicted", "y", "proximity")
    if levels is None:
        errors, rsq = part.optional_numbers("mse", None), part.optional_numbers("rsq", None)
        part.check(all(x is None or len(x) for x in (errors, rsq)), "mse")
        fields = {"_errors": errors, "rsq": rsq}
    else:
        votes = spare.numbers("votes", count, len(levels))
        errors = part.optional_numbers("err.rate", None, len(levels) + 1)
        part.check(errors is None or len(errors), "err.rate")
        fields = {"_errors": errors, "_votes": votes}
    predicted = spare.read("predicted", lambda: _outcomes(part, "predicted", levels, count))
    if "predicted" not in spare and errors is None and "votes" in spare:  # as when unsupervised
        predicted = None
    rows = fitted_rows(part, names, count)
    return fields | {"_rows": rows, "_levels": levels, "_predicted": predicted}


def _outcomes(part: Fields, name: str, levels: Levels | None, count: int | None) -> Any:
    if levels is None:
        return part.numbers(name, count)
    return part.factor(name, count).recode(levels).codes


def _test(part: Fields, levels: Levels | None, training: Rows) -> ForestTest:
    test = ForestTest(**_assessment(part, levels), _training_rows=training)
    count = len(test._rows)
    test._proximity = part.optional_numbers("proximity", count, count + len(training))
    if levels is not None and test._errors is not None:
        test._y = _classes_with_confusion(part, test._predicted, len(levels))
    return test


def _classes_with_confusion(part: Fields, predicted: Ints, classes: int) -> Ints:
    """R keeps the test set's confusion matrix but not ``ytest``; these classes give the same."""
    table = part.numbers("confusion", classes, classes + 1)[:, :-1]
    part.check((predicted >= 0).all(), "predicted")
    totals = np.bincount(predicted, minlength=classes)
    is_counts = (table >= 0).all() and (table == np.floor(table)).all()
    part.check(is_counts and np.array_equal(table.sum(axis=0), totals), "confusion")
    truths = np.empty_like(predicted)
    in_order = np.tile(np.arange(classes), classes).repeat(table.T.ravel().astype(np.int64))
    truths[predicted.argsort(kind="stable")] = in_order
    return truths


def _forest(saved: Fields, predictors: Predictors, levels: Levels | None) -> Forest:
    """R pads its arrays to the tallest tree, so only the nodes in use are copied and checked."""
    height, count = (*saved["nodestatus"].shape, 1)[:2]
    sizes = saved.integers("ndbigtree", count, low=1, high=height)
    saved.check(count, "ndbigtree")
    starts = np.append(0, sizes.cumsum())
    left, variable = np.empty((2, starts[-1]), np.int32)
    means = np.empty(starts[-1]) if levels is None else None
    trees = Trees(starts, left, variable, np.empty(starts[-1]), means)
    step = 1 + _NODES_AT_ONCE // height
    names = ("nodestatus", "bestvar", "nodepred", "xbestsplit")
    arrays = {name: saved.cells(name, height, count) for name in names}
    if levels is None:
        arrays |= {x: saved.cells(f"{x}Daughter", height, count) for x in ("left", "right")}
    else:
        arrays["left"], arrays["right"] = saved.cells("treemap", height, 2, count).swapaxes(0, 1)
    for first in range(0, count, step):
        _copy_trees(saved, arrays, trees, slice(first, first + step), len(predictors.names), levels)
    if levels is not None:
        cutoff = saved.numbers("cutoff", len(levels))
        return Forest(trees, predictors, saved.numbers("pid", len(levels)), cutoff)
    shortest = int(sizes.argmin())
    filling = saved.cells("nodepred", height, count)[shortest, sizes[shortest] :][:1].sum()
    return Forest(trees, predictors, _padding=((count, int(sizes.max()), float(filling)),))


def _copy_trees(
    saved: Fields,
    arrays: dict[str, Any],
    trees: Trees,
    chosen: slice,
    variables: int,
    levels: Levels | None,
) -> None:
    def rows(dtype: type, *names: str) -> Any:
        return tuple(np.ascontiguousarray(arrays[name][chosen], dtype) for name in names)

    means = np.empty(0) if trees.means is None else trees.means
    fault = pack_trees(
        rows(np.int32, "nodestatus", "left", "right", "bestvar"),
        rows(np.float64, "nodepred", "xbestsplit"),
        variables,
        0 if levels is None else len(levels),
        trees.starts[chosen.start :],
        (trees.left, trees.variable, trees.number, means),
    )
    saved.check(fault != BAD_CHILD, "leftDaughter" if levels is None else "treemap")
    saved.check(fault != BAD_VARIABLE, "bestvar")
    saved.check(fault != BAD_CLASS, "nodepred")


def write_forest(fit: RandomForest) -> RObject:
    rows, spec = row_labels(fit._rows), fit._predictors.spec
    fields = {
        "call": call_object(fit.call, "randomForest"),
        "type": fit.type,
        **_assessed_fields(fit),
        "oob.times": fit.oob_times,
        "classes": None if fit.classes is None else strings(fit.classes),
        "importance": labelled_like(fit.importance),
        "importanceSD": labelled_like(fit.importanceSD),
        "localImportance": labelled(fit._local_importance, fit._predictors.names, rows),
        "proximity": labelled(fit._proximity, rows, rows),
        "ntree": float(fit.ntree),
        "mtry": float(fit.mtry),
        "forest": NULL if fit.forest is None else _forest_object(fit.forest),
        "coefs": to_r(fit.coefs) if fit.classes is None else None,
        "y": by_row(fit.y, fit._rows),
        "test": NULL if fit.test is None else _test_object(fit.test, rows),
        "inbag": to_r(fit.inbag),
    }
    if spec is None:
        if fit._predictors.unnamed and is_default(fit._rows.source):
            for name in ("predicted", "y"):
                if (values := to_r(fields[name])) is not NULL:
                    fields[name] = with_attributes(values, {"names": NULL})
        return named_list(fields, "randomForest")
    fields["terms"] = terms_object(spec, intercept=False)
    if dropped := na_action_object(fit._rows):
        fields["na.action"] = dropped
        for name in ("predicted", "y"):
            if (values := to_r(fields[name])) is not NULL:
                fields[name] = with_attributes(values, {"na.action": dropped})
    return named_list(fields, "randomForest.formula", "randomForest")


def _assessed_fields(part: Assessed) -> dict[str, Any]:
    predicted = by_row(part.predicted, part._rows)
    if part._levels is None:
        return {"predicted": predicted, "mse": to_r(part.mse), "rsq": to_r(part.rsq)}
    votes = labelled(part._votes, row_labels(part._rows), part._levels.labels)
    errors = part.err_rate
    return {
        "predicted": predicted,
        "err.rate": NULL if errors is None else labelled(errors, None, errors.columns),
        "confusion": labelled_like(part.confusion),
        "votes": with_attributes(votes, {"class": strings(["matrix", "array", "votes"])}),
    }


def _test_object(test: ForestTest, training_rows: list[str]) -> RObject:
    rows = row_labels(test._rows)
    proximity = labelled(test._proximity, rows, rows + training_rows)
    return named_list(_assessed_fields(test) | {"proximity": proximity})


def _forest_object(forest: Forest) -> RObject:
    names = _REGRESSION_FIELDS if forest.cutoff is None else _CLASSIFICATION_FIELDS
    known = forest.xlevels
    labels = [
        strings(x) if x else 0.0 for x in (known.values() if isinstance(known, dict) else known)
    ]
    return named_list(
        {name: getattr(forest, name) for name in names.split()}
        | {"xlevels": dict(zip(known, labels)) if isinstance(known, dict) else labels}
    )
