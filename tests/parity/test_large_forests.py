"""Forests whose nodes are too large, or keys too long, to be sorted in vectors; and wide ones."""

import numpy as np
import pandas as pd
import pytest

import parity
import rcompat as rc
from rcompat.learners.forest._regression import only_predicting

pytestmark = pytest.mark.live


def table(rows, classes):
    """Columns with no ties, with some and with many."""
    random = np.random.RandomState(rows)
    x = random.normal(size=(rows, 3))
    signal = x.sum(axis=1) + random.normal(size=rows)
    data = pd.DataFrame({"a": x[:, 0], "b": x[:, 1].round(4), "c": x[:, 2].round(1)})
    return data.assign(y=pd.qcut(signal, classes, list("vwxyz"[:classes])) if classes else signal)


@pytest.mark.parametrize("classes", [2, 5, 0])
def test_many_rows(classes):
    data = table(8192, classes)
    result = parity.compare(rc.randomForest, "y ~ .", data=data, ntree=2, mtry=2, seed=1)
    assert result.ok, result


def test_a_row_that_is_drawn_thousands_of_times():
    data = table(8192, 2)
    weights = np.r_[8000.0, np.ones(8191)]
    x, y = data.drop(columns="y"), data.y
    result = parity.compare(rc.randomForest, x, y, weights=weights, ntree=2, seed=1)
    assert result.ok, result


@pytest.mark.parametrize(("rows", "classes"), [(256, 2), (351, 2), (300, 5)])
def test_many_variables_tried_in_each_node(rows, classes):
    """They are estimated sixteen at a time. Of 351 rows, a class's weight is a last bit off 1."""
    random = np.random.RandomState(rows)
    x = pd.DataFrame(random.normal(size=(rows, 20)).round(2)).add_prefix("x")
    signal = (x.x0 + x.x17 + random.normal(size=rows)).rank()
    y = pd.qcut(signal, [0, 126 / 351, 1] if classes == 2 else classes, list("vwxyz"[:classes]))
    x["x3"] = pd.cut(x.x3, 7, labels=list("abcdefg"))
    result = parity.compare(rc.randomForest, x, y, ntree=5, mtry=20, seed=1)
    assert result.ok, result


def test_regression_on_dummy_columns():
    """They are scored eight at a time, and often tie. Without the gains, the trees are the same."""
    servo = rc.datasets.load("Servo")
    x = pd.get_dummies(servo.drop(columns="Class"), dtype=float)
    result = parity.compare(rc.randomForest, x, servo.Class, ntree=5, mtry=12, seed=1)
    assert result.ok, result
    with rc.seeded(1):
        whole = rc.randomForest(x, servo.Class, ntree=5, mtry=12)
    with rc.seeded(1), only_predicting():
        quick = rc.randomForest(x, servo.Class, ntree=5, mtry=12)
    assert quick.predict(x).equals(whole.predict(x)) and quick.importance.isna().all(axis=None)
