"""A few rows of many columns, read at once, give what they give column by column."""

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.base import as_table

DATA = pd.DataFrame(np.random.RandomState(1).normal(size=(60, 120))).add_prefix("x")
DATA = DATA.assign(y=DATA.x3 + DATA.x100)
FITS = {
    "rpart": lambda: rc.rpart("y ~ .", DATA),
    "forest": lambda: rc.randomForest("y ~ .", DATA, ntree=5),
    "forest by x and y": lambda: rc.randomForest(DATA.drop(columns="y"), DATA.y, ntree=5),
    "gbm": lambda: rc.gbm("y ~ .", "gaussian", DATA, n_trees=9),
    "svm": lambda: rc.svm("y ~ .", DATA),
}


@pytest.mark.parametrize("name", FITS)
def test_as_column_by_column(name):
    fit, rows = FITS[name](), DATA.iloc[7:12]
    mixed = rows.iloc[:, ::-1].astype({"x3": np.int64}).copy().assign(note="a")
    for new in (rows, mixed, rows.assign(y=[1, np.nan, 1, 1, 1])):
        pd.testing.assert_series_equal(
            fit.predict(new), fit.predict(as_table(new)), check_exact=True
        )
    with pytest.raises(rc.DataError):
        fit.predict(rows.astype({"x100": "category"}))
