import numpy as np
import pandas as pd

from rcompat import (
    datasets,
    dummyVars,
    factor,
    findCorrelation,
    nearZeroVar,
    preProcess,
    rnorm,
    seeded,
)
from tests.parity.support import Case

iris = datasets.load("iris").iloc[::3].reset_index(drop=True)
n, measures = len(iris), iris.iloc[:, :4]
row = np.arange(n)
holed = iris.assign(**{it: iris[it].where(row % m > 0) for it, m in zip(iris, (7, 9, 11))})
holed["Species"] = holed.Species.where(row != 4)
dull = iris.assign(flat=2.5, rare=(row == 3) * 1, twin=iris["Sepal.Width"] * 2 + row % 2 / 9)
whole = (measures * 10).round().astype(int)
coarse = (holed.iloc[:, :4] / 1.5).round()
with seeded(1):
    noise = pd.DataFrame(rnorm(n * 12).reshape(n, 12)).add_prefix("v")
signed = noise.iloc[:, :3].assign(skewed=noise.v3**2 * noise.v4.abs() - 0.5, few=row % 2)
skewed = (noise.abs() + 0.25) * (noise.abs() + row[:12] / 4)
mixed = pd.DataFrame(
    {
        "y": iris["Sepal.Width"],
        "kind": iris.Species,
        "size": pd.cut(iris["Sepal.Length"], 3, labels=["s", "m", "l"]),
        "side": factor(np.where(row % 2, "left", "right")).where(row != 5),
        "text": np.where(row % 3, "b", "a"),
        "flag": row % 4 == 0,
        "count": row % 3,
    }
)
# Rounded, so that the last bits of pandas' correlations do not matter.
related = dull.drop(columns=["Species", "flat"]).corr().round(6)
RANN = {"r_packages": ["RANN"]}

CASES = {
    "standardised": Case(preProcess, iris, newdata=holed),
    "integers": Case(preProcess, whole, "center", verbose=True),
    "constant column": Case(preProcess, dull, ["scale"]),
    "gaps that count": Case(preProcess, holed, na_remove=False),
    "range": Case(preProcess, dull, "range", rangeBounds=[-1, 2.5], verbose=True, newdata=dull[:3]),
    "range and centre": Case(preProcess, iris, ["range", "center"], fails=True),
    "filters": Case(preProcess, dull, ["corr", "center", "nzv", "zv"], verbose=True),
    "correlations with gaps": Case(preProcess, holed, "corr", cutoff=0.8),
    "correlations with a constant": Case(preProcess, dull, "corr", cutoff=0.9999),
    "medians": Case(preProcess, holed.assign(none=np.nan), ["medianImpute", "scale"], verbose=True),
    "neighbours": Case(preProcess, holed[1:], "knnImpute", **RANN),
    "tied neighbours": Case(preProcess, coarse, ["knnImpute", "range"], k=3, **RANN),
    "neighbours' median": Case(preProcess, coarse, "knnImpute", k=4, knnSummary="median", **RANN),
    "two imputations": Case(preProcess, holed, ["knnImpute", "medianImpute"], fails=True),
    "Box-Cox": Case(preProcess, holed.assign(v=noise.v1), ["BoxCox", "center"], verbose=True),
    "many Box-Cox": Case(preProcess, skewed, "BoxCox", fudge=0.05),
    "no Box-Cox": Case(preProcess, noise.iloc[:, :2], ["BoxCox", "scale"]),
    "Yeo-Johnson": Case(preProcess, signed, ["YeoJohnson", "scale"], verbose=True),
    "Yeo-Johnson with gaps": Case(preProcess, holed, "YeoJohnson"),
    "many Yeo-Johnson": Case(preProcess, skewed - 1, "YeoJohnson"),
    "components": Case(preProcess, iris, "pca", verbose=True),
    "a share of the variance": Case(preProcess, noise, ["pca", "range"], thresh=0.6),
    "one component": Case(preProcess, holed, ["medianImpute", "pca"], pcaComp=1),
    "components of one column": Case(preProcess, iris.iloc[:, 3:], ["pca", "center"]),
    "components of a constant": Case(preProcess, dull, "pca", fails=True),
    "spatial sign": Case(preProcess, holed, ["spatialSign", "invHyperbolicSine"]),
    "methods by column": Case(
        preProcess,
        dull,
        {
            "pca": ["Sepal.Length", "Petal.Length", "twin"],
            "keep": "twin",
            "BoxCox": ["Petal.Width", "Species"],
            "remove": "flat",
        },
    ),
    "nothing numeric": Case(preProcess, mixed[["kind", "flag"]]),
    "unknown method": Case(preProcess, iris, "centre", fails=True),
    "nearly constant": Case(nearZeroVar, dull),
    "by name": Case(nearZeroVar, dull, 1.2, 50, names=True),
    "none nearly constant": Case(nearZeroVar, measures),
    "metrics": Case(nearZeroVar, holed.assign(none=np.nan), saveMetrics=True),
    "metrics as printed": Case(nearZeroVar, mixed.assign(x=1 + row / 3e7), saveMetrics=True),
    "metrics of 15 digits": Case(nearZeroVar, (row * 0.1 + 0.3) - row * 0.1, saveMetrics=True),
    "correlated": Case(findCorrelation, related, 0.4, verbose=True),
    "correlated, by name": Case(findCorrelation, related, names=True),
    "correlated, quickly": Case(findCorrelation, related.to_numpy(), 0.4, True, exact=False),
    "none correlated": Case(findCorrelation, related, 0.9999),
    "dummies": Case(dummyVars, "~ .", mixed),
    "full rank": Case(dummyVars, "y ~ .", mixed, "_", fullRank=True),
    "interactions": Case(dummyVars, "~ kind * side + kind:count + log(y)", mixed, sep=None),
    "levels only": Case(dummyVars, "~ kind + side + factor(count) - 1", mixed, levelsOnly=True),
    "fewer levels in new rows": Case(dummyVars, "~ kind + factor(count)", mixed, newdata=mixed[:2]),
}
