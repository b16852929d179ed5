import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parity._compare._probes import Probe, printed
from parity._compare._tolerances import BITS
from parity._counterparts.tree import R_TREE_PARTS, tree_parts
from rcompat import (
    datasets,
    path_rpart,
    printcp,
    rpart,
    rpart_control,
    rsq_rpart,
    snip_rpart,
    xpred_rpart,
)
from tests.parity.support import Case

load = datasets.load
kyphosis, iris, cars, stagec = map(load, ("kyphosis", "iris", "cu.summary", "stagec"))
air, insurance, mtcars = map(load, ("airquality", "Insurance", "mtcars"))
boston, glass, votes = load("BostonHousing")[::3], load("Glass"), load("HouseVotes84")[:150]
cancer = load("BreastCancer").drop(columns="Id")[:300]
FRACTIONS = (np.arange(len(glass)) % 7 + 1) / 7
SURVIVAL = "Surv(pgtime, pgstat) ~ age + eet + g2 + grade + gleason + ploidy"

XPRED = [
    Probe(
        f"xpred {return_all}",
        # R mislabels a lone column.
        f"p <- xpred.rpart(fit, 3, return.all={return_all:d}); if (ncol(p) == 1) unname(p) else p",
        lambda fit, _, return_all=return_all: xpred_rpart(fit, 3, return_all=return_all),
        BITS,
    )
    for return_all in (False, True)
]
OPTIONS_OF_TEXT = [
    printed(
        "brief summary", "summary(fit, cp = 0.05, digits = 3)", lambda f, _: f.summary(0.05, 3)
    ),
    printed(
        "brief printcp", "printcp(fit, 2)", lambda fit, _: printcp(fit, 2).pipe(lambda _: None)
    ),
    printed("pruned", "print(prune(fit, 0.05))", lambda fit, _: fit.prune(0.05)),
    printed("pruned to the root", "summary(prune(fit, 1))", lambda fit, _: fit.prune(1).summary()),
]


def snipped(*nodes):
    return Probe(
        f"snip {nodes}",
        f"({R_TREE_PARTS})(snip.rpart(fit, c({', '.join(map(str, nodes))})))",
        lambda fit, _: tree_parts(snip_rpart(fit, nodes)),
        BITS,
    )


def paths(*nodes, pretty=0):
    as_r = "NULL" if pretty is None else str(pretty).upper()
    return Probe(
        f"paths {nodes}, {pretty}",
        f"path.rpart(fit, c({', '.join(map(str, nodes))}), {as_r})",
        lambda fit, _: path_rpart(fit, nodes, pretty),
    )


def shown(**options):
    as_r = ", ".join(f"{name} = {value}" for name, value in options.items())
    return printed(f"print {as_r}", f"print(fit, {as_r})", lambda fit, _: fit.print(**options))


BRANCHES = [
    snipped(3),
    snipped(2, 4, 7, 99),
    snipped(1),
    printed("snipped", "summary(snip.rpart(fit, 2))", lambda f, _: snip_rpart(f, 2).summary()),
    *(paths(7, 1, 99, 4, pretty=pretty) for pretty in (0, True, None)),
    paths(99),
    shown(cp=0.05),
    shown(digits=3),
    shown(digits=12, spaces=1, minlength=1),
    shown(minlength=3, nsmall=1, digits=2),
    printed(
        "rsq",
        "pdf(NULL); rsq.rpart(fit); dev.off()",
        lambda fit, _: rsq_rpart(fit, ax=Figure().subplots(2)) and None,
    ),
]
RATE_RESIDUALS = [
    Probe(kind, f'residuals(fit, "{kind}")', lambda fit, _, kind=kind: fit.residuals(kind), BITS)
    for kind in ("pearson", "deviance")
]
COMPLETE_ROWS = Probe(
    "predict na.omit",
    "predict(fit, newdata, na.action = na.omit)",
    lambda fit, newdata: fit.predict(newdata, na_action="na.omit"),
    BITS,
)


def with_gaps(frame, every):
    cells = np.arange(frame.size).reshape(frame.shape)
    return frame.mask(cells % every == 0)


def many_deaths():
    rows = np.arange(1100)
    return pd.DataFrame({"x": rows % 9, "time": 1 + rows * 37 % 1103 / 7 + rows % 9 * 40.01})


neighbours = pd.DataFrame({"x": np.tile([1.0, np.nextafter(1, 2)], 20), "y": np.tile([0.0, 1], 20)})
infinite = mtcars.assign(wt=mtcars.wt.mask(mtcars.wt > 4, np.inf).mask(mtcars.wt < 2, -np.inf))

CASES = {
    "branches of a regression": Case(rpart, "Price ~ .", cars, cp=0.003, probes=BRANCHES),
    "branches with classes": Case(
        rpart, "AirBags ~ DriveTrain + Type + Price", load("Cars93"), minsplit=8, probes=BRANCHES
    ),
    "prior and cost by label": Case(
        rpart,
        "Kyphosis ~ .",
        kyphosis,
        parms={
            "prior": pd.Series({"absent": 0.7, "present": 0.3}),
            "loss": [[0, 1], [4, 0]],
        },
        cost={"Age": 1, "Number": 3, "Start": 2},
    ),
    "two classes": Case(rpart, "Kyphosis ~ .", kyphosis, probes=XPRED + OPTIONS_OF_TEXT),
    "three classes": Case(rpart, "Species ~ .", iris, x=True, sample_kind="Rounding"),
    "six classes, fully grown": Case(rpart, "Type ~ .", glass, minsplit=2, cp=0, maxcompete=1),
    "nineteen classes on factors": Case(rpart, "Class ~ .", load("Soybean")[::3], xval=3),
    "ordered factors and gaps": Case(rpart, "Class ~ .", cancer, cp=0.001, minsplit=8),
    "logical predictors": Case(rpart, "type ~ .", load("Zoo"), minbucket=2),
    "mixed predictors": Case(rpart, "Type ~ .", cars, probes=XPRED),
    "ordered response": Case(rpart, "Reliability ~ .", cars),
    "fractional weights": Case(rpart, "Type ~ .", glass, weights=FRACTIONS, cp=0.005),
    "zero weights": Case(rpart, "Price ~ .", cars, weights=np.arange(len(cars)) % 3),
    "weights and subset as text": Case(rpart, "mpg ~ . - wt", mtcars, "wt", "hp > 60", minsplit=5),
    "prior": Case(rpart, "Kyphosis ~ .", kyphosis, parms={"prior": [0.65, 0.35]}),
    "zero prior": Case(rpart, "Species ~ .", iris, parms={"prior": [0.5, 0, 0.5]}),
    "information": Case(rpart, "Type ~ .", cars, parms={"split": "info"}, minsplit=10),
    "loss": Case(rpart, "Kyphosis ~ .", kyphosis, parms={"loss": [[0, 1], [4, 0]]}),
    "loss by columns": Case(rpart, "Kyphosis ~ .", kyphosis, parms={"loss": [0, 1, 4, 0]}),
    "cost": Case(rpart, "Species ~ .", iris, cost=[1, 0.5, 4, 3], probes=XPRED),
    "numbers as classes": Case(rpart, "cyl ~ .", mtcars, method="class", minsplit=4),
    "logical response is anova": Case(rpart, "am == 1 ~ .", mtcars, minsplit=4),
    "last level unused": Case(rpart, "Species ~ .", iris[:100]),
    "first level unused": Case(rpart, "Species ~ .", iris[50:]),
    "anova": Case(rpart, "medv ~ .", boston, probes=XPRED + OPTIONS_OF_TEXT),
    "anova, fully grown": Case(rpart, "medv ~ .", boston[:70], minsplit=2, cp=0, maxsurrogate=1),
    "anova on factors": Case(rpart, "Class ~ .", load("Servo"), cp=0.002),
    "anova with an offset": Case(rpart, "mpg ~ wt + poly(hp, 2) + offset(qsec)", mtcars[::-1]),
    "constant response": Case(rpart, "y ~ x", neighbours.assign(y=2.0)),
    "negative cp": Case(rpart, "Kyphosis ~ .", kyphosis, cp=-1, maxdepth=4),
    "minbucket 0 stops a regression": Case(rpart, "mpg ~ .", mtcars, minsplit=1),
    "minbucket 0 with classes": Case(rpart, "Species ~ .", iris, minsplit=1, cp=0),
    "no intercept loses a predictor": Case(rpart, "mpg ~ wt + hp - 1", mtcars),
    "neighbouring doubles": Case(rpart, "y ~ x", neighbours, cp=-1, xval=0),
    "infinite predictors": Case(rpart, "mpg ~ wt + hp", infinite, minsplit=6),
    "missing response": Case(rpart, "Ozone ~ .", air, probes=[COMPLETE_ROWS]),
    "na.exclude": Case(rpart, "Ozone ~ .", air, na_action="na.exclude"),
    "gaps only in new data": Case(rpart, "Species ~ .", iris, newdata=with_gaps(iris, 3)),
    "no surrogates used": Case(rpart, "Class ~ .", votes, usesurrogate=0, cp=0, probes=XPRED),
    "no last resort": Case(rpart, "medv ~ rm + lstat", with_gaps(boston, 3), usesurrogate=1),
    "no surrogates kept": Case(rpart, "Ozone ~ .", with_gaps(air, 5), maxsurrogate=0),
    "two surrogates": Case(rpart, "medv ~ .", with_gaps(boston, 5), maxsurrogate=2),
    "surrogate style": Case(rpart, "Ozone ~ .", with_gaps(air, 5), surrogatestyle=1),
    "folds given": Case(rpart, "Ozone ~ .", air, xval=np.arange(len(air)) % 4 + 1),
    "folds from 0": Case(rpart, "mpg ~ .", mtcars, xval=np.arange(32) % 4),
    "one fold still draws": Case(rpart, "mpg ~ .", mtcars, xval=1, y=False),
    "more folds than rows": Case(rpart, "mpg ~ .", mtcars, xval=50, model=True),
    "control": Case(rpart, "mpg ~ .", mtcars, control=rpart_control(6, 2, maxdepth=2, xval=0)),
    "control hides settings": Case(
        rpart,
        "mpg ~ .",
        mtcars,
        control={"minsplit": 3},
        cp=0.5,
        needs_r="4.5",
        older_r={
            "control": "minbucket",
            "prune": "only R fails",
            "tree|predict (vector|matrix)|fitted|residuals usual|print|printcp|summary": " in R",
        },
    ),
    "settings out of range": Case(rpart, "mpg ~ .", mtcars, usesurrogate=3, maxcompete=-1, xval=-2),
    "poisson counts": Case(rpart, "breaks ~ .", load("warpbreaks"), method="poisson"),
    "poisson times": Case(
        rpart, "cbind(Holders, Claims) ~ .", insurance, minsplit=6, probes=XPRED + RATE_RESIDUALS
    ),
    "poisson offset, sqrt": Case(
        rpart,
        "Claims ~ District + Group + Age + offset(log(Holders))",
        insurance,
        method="poisson",
        parms={"method": "sqrt"},
    ),
    "survival": Case(rpart, SURVIVAL, stagec, probes=XPRED + OPTIONS_OF_TEXT),
    "survival, shrunk and weighted": Case(rpart, SURVIVAL, stagec, "age", parms={"shrink": 0.3}),
    "over 1000 death times": Case(rpart, "Surv(time) ~ x", many_deaths(), newdata={"x": [1, 5]}),
    "one class": Case(rpart, "Species ~ .", iris[:50], fails=True),
    "interaction": Case(rpart, "mpg ~ wt * hp", mtcars, fails=True),
    "negative weights": Case(rpart, "mpg ~ wt", mtcars, weights="am - 1", fails=True),
    "prior not summing to 1": Case(
        rpart, "Species ~ .", iris, parms={"prior": [1] * 3}, fails=True
    ),
    "start and stop times": Case(
        rpart, "Surv(pgtime / 2, pgtime, pgstat) ~ age", stagec, fails=True
    ),
    "settings from minbucket": Case(rpart_control, minbucket=4),
    "settings from both": Case(rpart_control, 20, 4),
}
