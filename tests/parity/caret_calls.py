"""Drawn calls of `train`: data, a formula or x and y, a control and a grid."""

import numpy as np
import pandas as pd

from rcompat import expand_grid, mnLogLoss, rpart_control, trainControl, twoClassSummary
from tests.parity.strategies import _column, _response

ANY, CLASSES = ("binary", "classes", "numeric"), ("binary", "classes")
#: For each method: its responses, arguments that keep it small, and a grid of the user's.
METHODS = {
    "rf": (ANY, {"ntree": 15}, {"mtry": [2, 1]}),
    "rpart": (ANY, {}, {"cp": [0.05, 0, 0.2, 0.01]}),
    "rpart2": (ANY, {}, {"maxdepth": [2, 5, 1]}),
    "treebag": (ANY, {"nbagg": 4}, None),
    "gbm": (
        ANY,
        {"verbose": False, "bag_fraction": 0.9},
        {"n_trees": [9, 20, 4], "shrinkage": 0.2, "n_minobsinnode": 2, "interaction_depth": [2, 1]},
    ),
    "nnet": (ANY, {"maxit": 12, "trace": False}, {"decay": [0.1, 0], "size": [2, 1]}),
    "avNNet": (ANY, {"maxit": 8, "repeats": 2}, {"size": 2, "decay": 0.1, "bag": [True, False]}),
    "multinom": (CLASSES, {"maxit": 15}, {"decay": [0.5, 0]}),
    "svmRadial": (ANY, {}, {"C": [4, 1], "sigma": [0.1, 0.6]}),
    "svmLinear": (ANY, {}, {"C": [2, 0.1]}),
    "svmPoly": (ANY, {}, {"degree": [2, 1], "scale": 0.1, "C": 1}),
    "svmLinear2": (ANY, {}, {"cost": [1, 0.3]}),
    "lda": (CLASSES, {}, None),
    "qda": (CLASSES, {}, None),
    "glm": (("binary", "numeric"), {}, None),
    "glmStepAIC": (("binary", "numeric"), {"trace": 0}, None),
    "lm": (("numeric",), {}, {"intercept": [True, False]}),
    "knn": (ANY, {}, {"k": [4, 1, 2]}),
    "lvq": (CLASSES, {}, {"size": [12, 8], "k": 3}),
}
TAKE_FACTORS = ("rf", "rpart", "rpart2", "treebag", "gbm", "nnet", "multinom", "glm", "lm")
TAKE_WEIGHTS = ("rpart", "rpart2", "gbm", "nnet", "avNNet", "multinom", "glm", "glmStepAIC", "lm")
PRE_PROCESSING = (["center", "scale"], "range", ["zv", "scale"], ["YeoJohnson", "center"], "pca")


def drawn_call(method, seed):
    """The arguments, by position and by name."""
    rng = np.random.default_rng([seed, list(METHODS).index(method)])

    def pick(*options):
        return options[rng.integers(len(options))]

    def sometimes(chance):
        return rng.random() < chance

    responses, arguments, grid = METHODS[method]
    response, by_formula = pick(*responses), sometimes(0.6)
    control = _control(method, response, pick, sometimes)
    rows = int(rng.integers(30, 36) if control["method"] == "LOOCV" else rng.integers(50, 110))
    kinds = [
        "normal",
        pick("normal", "skewed"),
        *(pick("tied", "integer") for _ in range(pick(0, 1, 2))),
    ]
    if method != "qda" and (by_formula or method in TAKE_FACTORS):
        kinds += [pick("factor", "text", "logical") if by_formula else "factor"] * pick(0, 1)
    x = pd.DataFrame({f"x{at}": _column(kind, rows, rng, []) for at, kind in enumerate(kinds, 1)})
    y = pd.Series(_response(response, x.x1.to_numpy(), rng))
    if response != "numeric" and sometimes(0.3):  # unequal classes
        y[(rng.random(rows) < 0.25) & (np.arange(rows) % 2 == 0)] = y.cat.categories[-1]

    named = {"method": method, **arguments}
    if method in ("nnet", "avNNet") and response == "numeric":
        named["linout"] = True
    if method in ("rpart", "rpart2") and sometimes(0.5):
        named["control"] = rpart_control(minsplit=6)
    if method == "rf" and sometimes(0.3):
        named["importance"] = True
    if method == "treebag" and control["method"] == "oob":
        named |= {"keepX": True, "nbagg": 10}
    if method == "glmStepAIC":
        named["direction"] = pick("both", "forward", "backward")
    if method in TAKE_WEIGHTS and "sampling" not in control and sometimes(0.25):
        named["weights"] = rng.integers(1, 4, rows).astype(float)
    if sometimes(0.3):
        named["preProcess"] = pick(*PRE_PROCESSING)
    if grid and (sometimes(0.4) or (method == "gbm" and control["method"] == "LOOCV")):
        named["tuneGrid"] = expand_grid(grid).head(1 if control["method"] == "none" else 6)
    elif control["method"] != "none":
        named["tuneLength"] = pick(1, 2) if method == "svmPoly" else pick(1, 2, 2, 3)
        if method != "gbm" and sometimes(0.3):
            control["search"] = "random"
    if method == "gbm" and "tuneGrid" not in named and rows < 60:
        named["tuneGrid"] = expand_grid(grid).head(1)
    if control["method"] == "custom":
        control["index"] = [rng.permutation(rows)[: rows * 3 // 4] + 1 for _ in range(3)]
        control["seeds"] = [rng.integers(1, 999, 30) for _ in range(3)] + [[7]]
    if control.get("summaryFunction") is twoClassSummary:
        named["metric"] = pick("ROC", "Sens")
    elif "summaryFunction" not in control and control["method"] != "oob" and sometimes(0.3):
        named["metric"] = "MAE" if response == "numeric" else "Kappa"
    named["trControl"] = trainControl(**control)
    if not by_formula:
        return (x, y), named
    formula = pick("y ~ .", "y ~ .", "y ~ . + I(x1^2)", "y ~ x1 * x2")
    return (formula, x.assign(y=y)), named


def _control(method, response, pick, sometimes):
    kinds = ["cv", "cv", "boot", "repeatedcv", "LGOCV", "LOOCV", "none", "custom", "boot632"]
    kind = pick(*kinds, *["oob"] * 2 * (method in ("rf", "treebag")))
    control = {"method": kind, "number": pick(2, 3, 6), "p": pick(0.75, 0.667)}
    if kind == "repeatedcv":
        control |= {"number": 3, "repeats": 2}
    control["savePredictions"] = False if kind in ("oob", "none") else pick(False, True, "final")
    control["returnResamp"] = pick("final", "final", "all", "none")
    control["verboseIter"] = sometimes(0.2)
    if kind not in ("LOOCV", "oob"):
        control["selectionFunction"] = pick("best", "best", "oneSE", "tolerance")
    if response == "numeric":
        control["predictionBounds"] = pick((False, False), (True, True), (-0.5, None))
        return control
    if sometimes(0.25):
        control["sampling"] = pick("up", "down")
    if method != "lvq" and sometimes(0.5):
        control["classProbs"] = True
        if kind != "oob" and sometimes(0.6):
            control["summaryFunction"] = twoClassSummary if response == "binary" else mnLogLoss
    return control
