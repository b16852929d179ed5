import numpy as np
import pandas as pd

from rcompat import auc, ci_auc, coords, datasets, factor, roc, roc_test
from tests.parity.support import Case

iris = datasets.load("iris")
flowers = iris.iloc[50:].reset_index(drop=True)
flowers["Species"] = factor(flowers.Species)
y, length, width = flowers.Species, flowers["Sepal.Length"], flowers["Sepal.Width"]
ones = (y == "virginica").astype(int)
holed = length.where(np.arange(100) % 9 > 0)
grades = pd.cut(length, 4, labels=["low", "mild", "high", "top"])
rare = (np.arange(100) % 50 == 3).astype(int)
touching = np.array([1, 1 + 2**-52, 1 + 2**-51, 1 + 3 * 2**-52, 1e308, 1.5e308])


def curve(predictor, response=y, **settings):
    return roc(response, predictor, quiet=True, **settings)


first, second = curve(length), curve(width)
falling = curve(-width, percent=True)
apart = curve(width[20:90], y[20:90])
partial = curve(length, partial_auc=[1, 0.77], partial_auc_correct=True)
upright = curve(width, partial_auc=[0.55, 0.91], partial_auc_focus="se")
BOOT = {"method": "bootstrap", "boot_n": 50}

CASES = {
    "vectors": Case(roc, y, length),
    "0 and 1, falling": Case(roc, ones, -holed, percent=True, ci=True),
    "logicals": Case(roc, ones == 1, width, direction=">", auc=False),
    "levels": Case(roc, iris.Species, iris["Sepal.Width"], levels=["virginica", "setosa"]),
    "three levels": Case(roc, iris.Species.astype(str), iris["Sepal.Width"]),
    "ordered predictor": Case(roc, y, grades),
    "ordered numbers": Case(roc, y, factor(length, ordered=True)),
    "groups": Case(roc, controls=holed[:50], cases=length[50:]),
    "formula": Case(roc, "Species ~ log(Sepal.Length)", flowers, subset="Petal.Width < 2.2"),
    "several predictors": Case(roc, "Species ~ Sepal.Length + Petal.Width", flowers),
    "with a bootstrap": Case(roc, y, width, ci=True, partial_auc=[0.9, 0.6], boot_n=30),
    "neighbouring doubles": Case(roc, [0, 1] * 3, touching, direction="<"),
    "neighbouring doubles, falling": Case(roc, [0, 1] * 3, touching, direction=">"),
    "unordered predictor": Case(roc, y, y, fails=True),
    "no controls": Case(roc, iris.Species[50:], length, fails=True),
    "area": Case(auc, first),
    "area of vectors": Case(auc, y, width, percent=True),
    "area of a formula": Case(auc, "Species ~ Petal.Length", flowers),
    "partial area": Case(auc, falling, partial_auc=[61, 95], partial_auc_correct=True),
    "area by sensitivity": Case(auc, first, partial_auc=[1, 0.55], partial_auc_focus="sens"),
    "area between two points": Case(auc, curve(length // 1), partial_auc=[0.6, 0.65]),
    "area below the diagonal": Case(
        auc, y, length, direction=">", partial_auc=[0.5, 0.9], partial_auc_correct=True
    ),
    "interval": Case(ci_auc, first),
    "interval at a level": Case(ci_auc, falling, 0.8),
    "interval of an area": Case(ci_auc, upright.auc, boot_n=40),
    "interval of a perfect curve": Case(ci_auc, y, ones),
    "bootstrap interval": Case(ci_auc, y, holed, **BOOT),
    "bootstrap, old sampler": Case(ci_auc, falling, **BOOT, sample_kind="Rounding"),
    "unstratified interval": Case(ci_auc, partial, boot_stratified=False, **BOOT),
    "samples without a case": Case(ci_auc, rare, length, boot_stratified=False, **BOOT),
    "paired": Case(roc_test, first, second),
    "paired on fewer rows": Case(roc_test, curve(holed), second, alternative="greater"),
    "paired with itself": Case(roc_test, first, first),
    "unpaired": Case(roc_test, first, apart, alternative="less"),
    "unpaired by request": Case(roc_test, first, second, paired=False),
    "formula against vectors": Case(
        roc_test, roc("Species ~ Sepal.Length", flowers, quiet=True), second
    ),
    "not paired": Case(roc_test, first, apart, paired=True, fails=True),
    "test of vectors": Case(roc_test, y, holed, width, conf_level=0.9),
    "test of a formula": Case(roc_test, "Species ~ Sepal.Length + Sepal.Width", flowers),
    "test of areas": Case(roc_test, first.auc, second.auc, "delong"),
    "paired bootstrap": Case(roc_test, first, second, **BOOT),
    "unpaired bootstrap": Case(roc_test, first, apart, **BOOT),
    "unstratified bootstrap": Case(roc_test, apart, first, boot_stratified=False, **BOOT),
    "bootstrap without cases": Case(roc_test, rare, length, width, boot_stratified=False, **BOOT),
    "other directions": Case(roc_test, curve(length, percent=True), falling, boot_n=30),
    "partial areas": Case(roc_test, first, second, reuse_auc=False, partial_auc=[1, 0.8], **BOOT),
    "unlike areas": Case(roc_test, partial, upright, boot_n=30),
    "at a specificity": Case(
        roc_test, first, second, method="specificity", specificity=0.9, boot_n=30
    ),
    "at a sensitivity": Case(
        roc_test, first, apart, method="sensitivity", sensitivity=0.8, boot_n=30
    ),
    "columns of a table": Case(roc, flowers, "Species", "Sepal.Length"),
    "all points": Case(coords, falling, "all", ret="all"),
    "points of a partial area": Case(coords, partial),
    "points by sensitivity": Case(coords, upright, "all"),
    "best": Case(coords, first, "best", ret=["t", "youden", "ppv"], best_weights=[2, 0.3]),
    "closest": Case(coords, falling, "b", ret=["threshold", "topleft"], best_method="closest"),
    "corners": Case(coords, first, "local maximas"),
    "corners of a poor curve": Case(coords, curve(length, direction=">"), "local maximas"),
    "corners of a partial area": Case(coords, upright, "l"),
    "at thresholds": Case(coords, falling, [-3, -np.inf, 0, -2.85], ret=["acc", "tp"]),
    "at specificities": Case(coords, first, [0, 0.5, 0.9, 0.33, 1], "specificity"),
    "at sensitivities": Case(coords, first, [0, 0.98, 0.9, 0.33, 1], "se"),
    "at counts": Case(coords, second, [3, 20], "fp"),
    "transposed": Case(coords, first, "best", transpose=True),
}
