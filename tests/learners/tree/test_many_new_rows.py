"""Many new rows are read in place and walk side by side; a few go one by one, as recorded."""

import numpy as np
import pytest

import rcompat as rc


@pytest.mark.parametrize(
    "formula", ["pgtime ~ age + g2 + grade + gleason", "pgtime ~ age + g2 + ploidy"]
)
def test_they_get_what_a_few_get(formula):
    stagec = rc.datasets.load("stagec")
    fit = rc.rpart(formula, data=stagec, cp=0, xval=0, minsplit=4)
    new = stagec.assign(ploidy=stagec.ploidy.mask(stagec.age % 7 == 0))
    few = np.concatenate([fit.predict(new.iloc[at : at + 7]) for at in range(0, len(new), 7)])
    rows = np.random.RandomState(1).randint(len(new), size=20_483)
    many = fit.predict(new.iloc[rows])
    assert (many.to_numpy() == few[rows]).all() and many.index.equals(new.index[rows])
