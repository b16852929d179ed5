"""Saved ensembles of ``bagging``, whose members are ``rpart`` objects."""

from collections.abc import Sequence

import numpy as np

from ...base._columns import Factor, is_na
from ...base._errors import ReadError
from ...base._labels import sorted_labels
from ...base._types import Floats
from ...conversion._frames import data_frame
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._specs import SavedTerms
from ...conversion._to_r import named_list, to_r
from ...conversion._values import row_index
from ...formula import all_rows
from ...robject import Fields, RObject, strings, with_attributes, with_names
from ..tree._model import Rpart
from ..tree._r_form import Labels, levels_of_tree, predictors_of, rpart_of, write_rpart
from ._model import Bagging
from ._sampled import TrainingSet


def read_bagging(saved: RObject) -> Bagging:
    model = Fields.of(saved, "the bagging")
    if model.flag("comb"):
        raise ReadError("bagging with 'comb', which bundles other models into trees, is not built")
    model.check(model["mtrees"].kind == "list" and model["mtrees"].length, "mtrees")
    members = [Fields.of(member, "a bagged tree") for member in model["mtrees"].value]
    terms = SavedTerms(Fields.of(members[0]["btree"], "a bagged tree"))
    predictors = predictors_of(terms, _shared_levels([x["btree"] for x in members], terms))
    trees = tuple(rpart_of(member["btree"], terms, predictors) for member in members)
    y = model.factor("y") if "classbagg" in saved.classes else model.numbers("y", None)
    labels = y.levels.labels if isinstance(y, Factor) else None
    model.check(all((x._classes and x._classes.labels) == labels for x in trees), "mtrees")
    training = _training_set(model, y, trees[0])
    samples = tuple(
        member.integers("bindx", _size(member), low=1, high=len(training.usable)) - 1
        for member in members
    )
    return Bagging(
        call=call_of(model.get("call"), "bagging"),
        OOB=model.flag("OOB"),
        err=model.number("err") if model.flag("OOB") else None,
        _training=training,
        _samples=samples,
        _trees=trees,
    )


def _size(member: Fields) -> int | None:
    return member["btree"].get("where").length or None


def _shared_levels(trees: Sequence[RObject], terms: SavedTerms) -> Labels:
    """Of a text column, each tree knows only the values in its own sample."""
    by_tree = [levels_of_tree(tree, terms) for tree in trees]
    return {
        name: sorted_labels({label for known in by_tree for label in known[name]})
        if terms.classes[name] == "character"
        else labels
        for name, labels in by_tree[0].items()
    }


def _training_set(model: Fields, y: Factor | Floats, tree: Rpart) -> TrainingSet:
    predictors, usable = tree._predictors, ~is_na(y)
    x, index = np.empty((0, 0)), row_index(model["y"].names, len(y))
    integers: tuple[str, ...] = ()
    if model.get("X").length:
        saved = model["X"]
        table = data_frame(saved)
        model.check(len(table) == len(y), "X")
        x, index = predictors.of_newdata(table)[0], table.index
        usable &= ~np.isnan(x).all(axis=0)
        integers = tuple(
            name
            for name, column in zip(saved.names or (), saved.value)
            if column.kind == "integer" and not column.classes
        )
    rows = all_rows(index)
    return TrainingSet(predictors, x, y, rows, np.flatnonzero(usable), tree.control, integers)


def write_bagging(fit: Bagging) -> RObject:
    has_classes = isinstance(fit._training.y, Factor)
    member = {"class": with_names(strings("sclass" if has_classes else "sreg"), ["class"])}
    fields = {
        "y": fit.y.array,
        "X": None if fit.X is None else fit.X.reset_index(drop=True),
        "mtrees": [
            with_attributes(to_r({"bindx": tree.bindx, "btree": write_rpart(tree.btree)}), member)
            for tree in fit.mtrees
        ],
        "OOB": fit.OOB,
        "comb": False,
        "err": fit.err,
        "call": call_object(fit.call, "bagging"),
    }
    return named_list(fields, "classbagg" if has_classes else "regbagg")
