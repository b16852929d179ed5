"""A small problem for each declared learner and each kind of response that it takes."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from rcompat import seeded
from rcompat.declarations import BINARY, MULTICLASS, REGRESSION, Learner

ROWS = 90
LEVELS = {BINARY: ("yes", "no"), MULTICLASS: ("mid", "low", "high"), REGRESSION: ()}

# A learner needs a line here only if it has no default for an argument, or is slow by default.
SMALL = {
    "nnet": {"size": 2, "decay": 0.1},
    "bagging": {"nbagg": 5},
    "randomForest": {"ntree": 15},
    "adaboost": {"n_rounds": 5},
}

# These take only counts.
COUNTED = ("glm_nb",)


@cache
def drawn_table(kind):
    """The rows have names, and no factor's levels are in sorted order."""
    rng = np.random.default_rng(1)
    dose, age = rng.normal(0, 3, ROWS), rng.integers(-3, 4, ROWS)
    site = pd.Categorical.from_codes(rng.permutation(ROWS) % 3, ["west", "east", "north"])
    y = dose + (site == "east") + rng.normal(0, 1, ROWS)
    if LEVELS[kind]:
        y = pd.Categorical.from_codes(pd.qcut(y, len(LEVELS[kind])).codes, LEVELS[kind])
    index = [f"case {number}" for number in rng.permutation(ROWS)]
    return pd.DataFrame({"dose": dose, "age": age, "site": site, "y": y}, index)


@dataclass(frozen=True, eq=False)
class Trial:
    """Calls a learner as its declaration says. Every call starts from the same seed."""

    learner: Learner
    kind: str

    @property
    def levels(self):
        return LEVELS[self.kind]

    @property
    def arguments(self):
        extra = self.learner.for_probabilities if self.levels else {}
        return {**self.learner.arguments(self.kind), **extra, **SMALL.get(self.learner.name, {})}

    def table(self):
        table = drawn_table(self.kind).copy()
        table["y"] = self.truth().copy()
        if self.learner.needs_numbers and self.levels:
            table["y"] = table.y.cat.codes.astype(int)
        return table if self.learner.takes_formula else table.drop(columns="site")

    def truth(self):
        y = drawn_table(self.kind).y
        return np.rint(9 * np.exp(y / 3)) if self.learner.name in COUNTED else y

    def new(self):
        return self.table().drop(columns="y")

    def fit(self, table=None, deliver=lambda table: table, formula="y ~ .", **arguments):
        table = self.table() if table is None else table
        if self.learner.takes_formula:
            return self.fit_to(formula, deliver(table), **arguments)
        return self.fit_to(deliver(table.drop(columns="y")), table.y, **arguments)

    def fit_to(self, x, y, **arguments):
        with seeded(1):
            return self.learner.fit(x, y, **self.arguments | arguments)

    def predict(self, model, new):
        """Labels, or numbers."""
        with seeded(1):
            if self.levels:
                return self.learner.labels(model, new, self.levels)
            return self.learner.numbers(model, new)

    def answers(self, model, new):
        """All that the model can say of each row, as a table without row names."""
        answers = {"predicted": np.asarray(self.predict(model, new))}
        if self.levels and self.learner.predict_probabilities:
            with seeded(1):
                shares = self.learner.probabilities(model, new, self.levels)
            answers |= dict(zip(self.levels, shares.to_numpy().T))
        return pd.DataFrame(answers)


def only(*conditions):
    """Run a test on the trials that meet all these conditions."""

    def mark(test):
        test.conditions = conditions
        return test

    return mark


def by_formula(trial):
    return trial.learner.takes_formula


def has_model(trial):
    return trial.learner.result is not None


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
