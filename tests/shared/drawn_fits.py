"""Drawn data, formulas and options for any declared learner, as a fit here and as R's code."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import rcompat as rc
from rcompat.base._call import r_name
from rcompat.declarations import REGRESSION, function_of
from tests.rds.both_ways import quiet

#: What to draw besides the defaults. A learner without a line is fitted with its defaults.
OPTIONS = {
    "bagging": {"coob": [True], "keepX": [False], "ns": [40]},
    "gbm": {
        "interaction_depth": [2, 4],
        "train_fraction": [0.8],
        "keep_data": [False],
        "shrinkage": [0.02],
        "bag_fraction": [0.8],
    },
    "glm": {"x": [True], "model": [False], "na_action": ["na.exclude"]},
    "knn3": {"k": [1, 4]},
    "knnreg": {"k": [1, 4]},
    "ksvm": {
        "kernel": ["polydot", "vanilladot"],
        "C": [0.3, 4],
        "scaled": [False],
        "cross": [3],
        "fit": [False],
    },
    "lda": {"method": ["mle"], "tol": [1e-3]},
    "lm": {"x": [True], "y": [True], "na_action": ["na.exclude"]},
    "lvq": {"size": [9], "k": [3]},
    "multinom": {"Hess": [True], "decay": [0.1], "maxit": [7]},
    "naiveBayes": {"laplace": [1]},
    "nnet": {"skip": [True], "Hess": [True], "maxit": [7], "size": [1, 3]},
    "qda": {"method": ["mle"]},
    "randomForest": {
        "importance": [True],
        "localImp": [True],
        "proximity": [True],
        "keep_inbag": [True],
        "maxnodes": [5],
        "replace": [False],
    },
    "rpart": {"minsplit": [5], "xval": [0], "x": [True], "y": [False], "model": [True]},
    "svm": {
        "kernel": ["linear", "polynomial", "sigmoid"],
        "cost": [0.3, 4],
        "scale": [False],
        "cross": [3],
        "fitted": [False],
    },
}
#: R's code, where the fit is not one call of the learner's function.
R_FITS = {"lvq": "lvq1(x, y, lvqinit(x, y{options}))"}
#: One of these at most, since together they are collinear and rounding decides the fit.
BASES = ["b", "poly(b, 2)", "scale(b)", "ns(b, 2)", "bs(b, 3)", "log(b)"]
OTHER_TERMS = ["I(a^2)", "a:b", "a:f"]
_ATTEMPTS = 30


@dataclass
class DrawnFit:
    code: str
    variables: dict[str, Any]
    model: Any


def drawn_fit(trial, seed):
    """Draws again where rcompat refuses, as a forest does a matrix term."""
    random = np.random.default_rng([seed, *f"{trial.learner.name}{trial.kind}".encode()])
    for _ in range(_ATTEMPTS):
        with contextlib.suppress(rc.RCompatError):
            return _attempt(trial, random)
    return _attempt(trial, random)


def _attempt(trial, random):
    learner, table = trial.learner, _table(trial, random)
    arguments = trial.arguments | {
        name: values[random.integers(len(values))]
        for name, values in OPTIONS.get(learner.name, {}).items()
        if random.random() < 0.4
    }
    options = "".join(f", {r_name(name)} = {_r_code(x)}" for name, x in arguments.items())
    function, new = function_of(learner.function).r_name, table.iloc[::-3].drop(columns="y")
    if learner.takes_formula and not (_takes_matrix(learner) and random.random() < 0.25):
        formula = _formula(learner, table, random)
        if random.random() < 0.4:
            table.iloc[random.integers(len(table), size=3), 0] = np.nan
        code, given = f"{function}({formula}, data = data{options})", (formula, table)
        variables = {"data": table, "new": new}
    else:
        x, y, new = table[["a", "b", "k"]].to_numpy(), table.y, new[["a", "b", "k"]].to_numpy()
        code = R_FITS.get(learner.name, function + "(x, y{options})").format(options=options)
        given = (x, y.reset_index(drop=True))
        variables = {"x": x, "y": given[1], "new": new}
    with quiet(1):
        model = learner.fit(*given, **arguments)
    return DrawnFit(code, variables, model)


def _takes_matrix(learner):
    """Beside a formula, that is. nnet's response is then a matrix of indicators."""
    return learner.name in ("lda", "qda", "svm", "ksvm", "randomForest", "knn3", "knnreg")


def _r_code(value):
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return value if value.startswith("na.") else f'"{value}"'
    return repr(value)


def _table(trial, random):
    n = int(random.integers(70, 110))
    codes = random.permutation(n) % 3
    table = pd.DataFrame(
        {
            "a": random.normal(size=n).round(2),
            "b": random.uniform(1, 5, n).round(3),
            "k": random.integers(1, 9, n),
            "f": pd.Categorical.from_codes(codes, ["west", "east", "süd 1"]),
        }
    )
    others = {
        "o": pd.Categorical.from_codes(random.permutation(codes), ["low", "mid", "high"], True),
        "l": random.random(n) < 0.5,
        "g": pd.Categorical.from_codes(random.permutation(n) % 2, ["on", "off"]),
        "a b": random.normal(size=n).round(1),
    }
    if trial.learner.name == "randomForest":  # whose formulas take no backticks in R
        del others["a b"]
    table = table.assign(**{name: x for name, x in others.items() if random.random() < 0.35})
    y = table.a + (codes == 1) + random.normal(size=n)
    if trial.kind != REGRESSION:
        y = pd.Categorical.from_codes(pd.qcut(y, len(trial.levels)).cat.codes, trial.levels)
        y = y.codes.astype(int) if trial.learner.needs_numbers else y
    elif "nb" in trial.learner.name:
        y = random.negative_binomial(2, 1 / (1 + np.exp(y / 2)))
    table["y"] = y
    if random.random() < 0.3:
        table.index = [f"case {number}" for number in random.permutation(n)]
    return table


def _formula(learner, table, random):
    if random.random() < 0.3:
        return random.choice(["y ~ .", "y ~ . - k"]).item()
    names = [f"`{name}`" if " " in name else name for name in table.columns[2:-1]]
    terms = ["a", *(name for name in names if random.random() < 0.7)]
    # After a function in the formula, R's bagging cannot predict.
    terms.append("b" if learner.name == "bagging" else random.choice(BASES))
    if learner.name == "gbm" and "scale(b)" in terms:  # which R computes afresh for new rows
        terms[-1] = "b"
    terms += [term for term in OTHER_TERMS[learner.name == "bagging" :] if random.random() < 0.2]
    return f"y ~ {' + '.join(terms)}"
