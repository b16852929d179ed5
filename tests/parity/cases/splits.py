import numpy as np
import pandas as pd

from rcompat import (
    createDataPartition,
    createFolds,
    createMultiFolds,
    createResample,
    datasets,
    downSample,
    sample_split,
    upSample,
)
from tests.parity.support import Case

iris = datasets.load("iris")
uneven = iris.iloc[np.r_[0:7, 50:80, 100:112]].reset_index(drop=True)
x, y = uneven.iloc[:, :4], uneven.Species
length = iris["Sepal.Length"]
unsorted = y.cat.reorder_categories(["virginica", "setosa", "versicolor"])
with_empty = unsorted.cat.add_categories("none")
with_missing = y.where(np.arange(len(y)) % 5 > 0)
rare = pd.Series(["b"] * 9 + ["A"] + ["a"] * 3)
ones = (length > 6).astype(int)

CASES = {
    "partition": Case(createDataPartition, iris.Species, p=0.7, list=False),
    "partition of numbers": Case(createDataPartition, length, 11, 0.8, groups=8),
    "partition of 0 and 1": Case(createDataPartition, ones, p=0.75),
    "partition of logicals": Case(createDataPartition, length > 6, 2, list=False),
    "partition in level order": Case(createDataPartition, unsorted),
    "partition with an empty class": Case(createDataPartition, with_empty),
    "partition with a single record": Case(createDataPartition, rare),
    "partition with missing classes": Case(createDataPartition, with_missing),
    "partition of a constant": Case(createDataPartition, np.full(9, 3.0)),
    "partition of zeros": Case(createDataPartition, np.zeros(9), fails=True),
    "partition, old sampler": Case(createDataPartition, y, sample_kind="Rounding"),
    "folds": Case(createFolds, unsorted),
    "folds of numbers": Case(createFolds, length * 2 - 11, 5, returnTrain=True),
    "folds by row": Case(createFolds, length * 1000, 3, list=False),
    "folds that stay empty": Case(createFolds, rare, 12),
    "folds of one row": Case(createFolds, rare, 13),
    "folds with missing classes": Case(createFolds, with_missing, 3),
    "repeated folds": Case(createMultiFolds, y, 3, 10),
    "bootstrap": Case(createResample, y),
    "bootstrap as a matrix": Case(createResample, length, 2, list=False),
    "up": Case(upSample, x, unsorted, yname="Species"),
    "up, apart": Case(upSample, x.to_numpy(), with_empty, list=True),
    "up with missing classes": Case(upSample, x, with_missing),
    "up of numbers": Case(upSample, x, x.iloc[:, 0]),
    "up by a column named y": Case(upSample, x.assign(y=np.arange(len(x)) % 2), y),
    "down": Case(downSample, x, y),
    "down of a vector": Case(downSample, x.iloc[:, 0], unsorted),
    "down with its response": Case(downSample, x.assign(y=y), y, list=True),
    "split": Case(sample_split, ones, 0.75),
    "split of distinct values": Case(sample_split, np.arange(31.0), 0.7),
    "split to a count": Case(sample_split, y, 20),
    "split with groups": Case(sample_split, y, 0.5, np.arange(len(y)) % 6),
    "split with missing classes": Case(sample_split, with_missing, 0.04),
    "split of a table": Case(sample_split, iris, 0.8),
}
