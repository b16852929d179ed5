"""The data that is timed: bundled sets, and seeded synthetic ones for the large sizes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from rcompat import datasets

_CLUSTERS_PER_CLASS = 3


@dataclass(frozen=True)
class Split:
    """Rows to fit and rows to predict. The response is the column ``y``."""

    train: pd.DataFrame
    test: pd.DataFrame

    @property
    def classes(self) -> int:
        """0 for regression."""
        response = self.train["y"]
        return len(response.cat.categories) if response.dtype == "category" else 0

    def coded(self) -> "Split":
        """With factors treatment-coded and all numbers standardised."""
        whole = pd.concat([self.train, self.test])
        coded = pd.get_dummies(whole.drop(columns="y"), drop_first=True, dtype=float)
        coded = coded.loc[:, coded.iloc[: len(self.train)].nunique() > 1]
        coded.columns = [f"x{position}" for position in range(coded.shape[1])]
        coded = _standardise(coded).assign(y=whole.y if self.classes else _standardise(whole.y))
        return _cut(coded, len(self.train))


def _standardise(values: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    return (values - values.mean()) / values.std()


def _cut(frame: pd.DataFrame, training_rows: int) -> Split:
    return Split(frame.iloc[:training_rows].copy(), frame.iloc[training_rows:].copy())


def _bundled(name: str, response: str, without: tuple[str, ...] = ()) -> Split:
    """The complete rows, shuffled: two thirds to fit."""
    frame = datasets.load(name).drop(columns=list(without)).dropna()
    frame = frame.rename(columns={response: "y"})
    frame = frame.take(np.random.RandomState(1).permutation(len(frame))).reset_index(drop=True)
    return _cut(frame, 2 * len(frame) // 3)


def synthetic(training_rows: int, test_rows: int, columns: int, classes: int) -> Split:
    """Overlapping Gaussian clusters or, with no classes, Friedman's (1991) first function."""
    random = np.random.RandomState(1)
    rows = training_rows + test_rows
    if classes:
        centres = random.normal(size=(classes * _CLUSTERS_PER_CLASS, columns))
        cluster = random.randint(len(centres), size=rows)
        x = centres[cluster] * np.sqrt(10 / columns) + random.normal(size=(rows, columns))
        y = pd.Categorical.from_codes(cluster % classes, [f"c{k}" for k in range(classes)])
    else:
        x = random.uniform(size=(rows, columns))
        y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2
        y += 10 * x[:, 3] + 5 * x[:, 4] + random.normal(size=rows)
    frame = pd.DataFrame(x, columns=[f"x{position}" for position in range(columns)])
    return _cut(frame.assign(y=y), training_rows)


#: The numbers of classes that large data is timed with, by name.
RESPONSES = {"two classes": 2, "five classes": 5, "regression": 0}

# Small, medium and large; in each, two classes, more classes, and regression.
DATA_SETS: dict[str, Callable[[], Split]] = {
    "Sonar": partial(_bundled, "Sonar", "Class"),
    "Glass": partial(_bundled, "Glass", "Type"),
    "Servo": partial(_bundled, "Servo", "Class"),
    "BreastCancer": partial(_bundled, "BreastCancer", "Class", without=("Id",)),
    "Vehicle": partial(_bundled, "Vehicle", "Class"),
    "BostonHousing": partial(_bundled, "BostonHousing", "medv"),
    "clusters2": partial(synthetic, 4000, 2000, 20, classes=2),
    "clusters10": partial(synthetic, 4000, 2000, 20, classes=10),
    "friedman": partial(synthetic, 4000, 2000, 20, classes=0),
}
