import numpy as np
import pandas as pd

from parity._compare._probes import PRINT, printed
from rcompat import (
    MAE,
    R2,
    RMSE,
    confusionMatrix,
    datasets,
    defaultSummary,
    factor,
    mnLogLoss,
    postResample,
    sensitivity,
    specificity,
    twoClassSummary,
)
from tests.parity.support import Case

iris = datasets.load("iris")
species, length, width = iris.Species, iris["Sepal.Length"], iris["Petal.Width"]
names = list(species.cat.categories)
guessed = factor(np.array(names)[np.digitize(length, [5.4, 6.3])], names)
never_last = factor(np.array(names)[np.digitize(length, [5.4])], names)
wide = factor(np.where(width > 1.4, "yes", "no"))
long = factor(np.where(length > 6, "yes", "no"))
always_no = factor(["no"] * 150, ["no", "yes"])
gaps = np.arange(150) % 7 > 0
counts = pd.crosstab(guessed.rename("guess"), species)
chance = (length - 4.3) / 3.6
binary = pd.DataFrame({"obs": wide, "pred": long, "no": 1 - chance, "yes": chance})
shares = iris.iloc[:, :3].div(iris.iloc[:, :3].sum(axis=1), axis=0).set_axis(names, axis=1)
other_text = printed(
    "print, 2 digits",
    'print(fit, mode = "everything", digits = 2)',
    lambda fit, _: fit.to_string("everything", 2),
)

CASES = {
    "two classes": Case(confusionMatrix, long, wide, probes=[other_text]),
    "positive class": Case(confusionMatrix, long, wide, "yes", ["a", "b"], 0.1, "everything"),
    "three classes": Case(confusionMatrix, guessed, species, probes=[other_text]),
    "prevalences": Case(
        confusionMatrix,
        guessed,
        species,
        prevalence={"virginica": 0.7, "setosa": 0.1, "versicolor": 0.2},
        mode="prec_recall",
    ),
    "a class never predicted": Case(confusionMatrix, never_last, species, mode="everything"),
    "a class never seen": Case(confusionMatrix, species, never_last, mode="everything"),
    "one prediction": Case(confusionMatrix, always_no, wide, mode="everything"),
    "one class": Case(confusionMatrix, always_no, always_no, mode="everything"),
    "all right": Case(confusionMatrix, wide, wide),
    "all wrong": Case(
        confusionMatrix, factor(wide.map({"no": "yes", "yes": "no"}), ["no", "yes"]), wide
    ),
    "missing predictions": Case(confusionMatrix, long.where(gaps), wide),
    "levels in another order": Case(confusionMatrix, factor(long, ["yes", "no"]), wide),
    "fewer levels": Case(confusionMatrix, factor(always_no), wide),
    "more levels": Case(confusionMatrix, wide, factor(always_no), fails=True),
    "numbers": Case(confusionMatrix, length, width, fails=True),
    "table": Case(confusionMatrix, counts, probes=[PRINT]),
    "table and class": Case(confusionMatrix, pd.crosstab(long, wide), "yes"),
    "matrix": Case(confusionMatrix, np.array([[30, 4], [4, 11]]), probes=[PRINT]),
    "table of shares": Case(confusionMatrix, counts / 7),
    "accuracy": Case(postResample, guessed.where(gaps), species),
    "accuracy of one class": Case(postResample, always_no, always_no),
    "errors": Case(postResample, width.where(gaps), length),
    "errors of a constant": Case(postResample, np.ones(150), length),
    "errors with missing observations": Case(postResample, width, length.where(gaps)),
    "default": Case(defaultSummary, binary),
    "default of text": Case(defaultSummary, binary.astype({"obs": str}), ["no", "yes"]),
    "area": Case(twoClassSummary, binary, ["no", "yes"]),
    "area of one class": Case(twoClassSummary, binary.assign(obs=always_no), ["no", "yes"]),
    "log loss": Case(mnLogLoss, binary.assign(pred=long.where(gaps)), ["no", "yes"]),
    "log loss of three": Case(mnLogLoss, shares.assign(obs=guessed), names),
    "sensitivity": Case(sensitivity, long.where(gaps), wide, "yes", na_rm=False),
    "sensitivity of a table": Case(sensitivity, counts, names[1:]),
    "specificity": Case(specificity, long.where(gaps), wide),
    "specificity of a table": Case(specificity, counts, names[:2]),
    "RMSE": Case(RMSE, width.where(gaps), length, na_rm=True),
    "MAE": Case(MAE, 5.5, length),
    "R2": Case(R2, width, length),
    "traditional R2": Case(R2, width, length, formula="traditional"),
}
