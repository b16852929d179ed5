"""Saved ensembles of ``bagging``, whose members are ``rpart`` objects."""

from typing import Any

import numpy as np

from ...base._columns import Factor, is_na
from ...base._errors import ReadError
from ...base._types import Floats
from ...conversion._frames import data_frame
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import row_labels
from ...conversion._to_r import named_list, to_r
from ...conversion._values import row_index
from ...formula import all_rows
from ...robject import NULL, Fields, RObject, strings, with_attributes, with_names
from ..tree.saved_trees import Predictors, read_trees
from ._model import Bagging
from ._sampled import TrainingSet


def read_bagging(saved: RObject) -> Bagging:
    model = Fields.of(saved, "the bagging")
    if model.flag("comb"):
        raise ReadError("bagging with 'comb', which bundles other models into trees, is not built")
    model.check(model["mtrees"].kind == "list" and model["mtrees"].length, "mtrees")
    members = [Fields.of(member, "a bagged tree") for member in model["mtrees"].value]
    predictors, trees = read_trees([member["btree"] for member in members])
    y = model.factor("y") if "classbagg" in saved.classes else model.numbers("y", None)
    labels = list(y.levels.labels) if isinstance(y, Factor) else None
    model.check(all(tree.ylevels == labels for tree in trees), "mtrees")
    training = _training_set(model, y, predictors, trees[0].control)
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


def _training_set(
    model: Fields, y: Factor | Floats, predictors: Predictors, control: Any
) -> TrainingSet:
    usable = ~is_na(y)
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
    return TrainingSet(predictors, x, y, rows, np.flatnonzero(usable), control, integers)


def write_bagging(fit: Bagging) -> RObject:
    has_classes = isinstance(fit._training.y, Factor)
    member = {"class": with_names(strings("sclass" if has_classes else "sreg"), ["class"])}
    fields = {
        "y": fit.y.array,
        "X": NULL if fit.X is None else fit.X.set_axis(row_labels(fit._training.rows)),
        "mtrees": [
            with_attributes(to_r({"bindx": tree.bindx, "btree": tree.btree}), member)
            for tree in fit.mtrees
        ],
        "OOB": fit.OOB,
        "comb": False,
        "err": fit.err,
        "call": call_object(fit.call, "bagging"),
    }
    return named_list(fields, "classbagg" if has_classes else "regbagg")
