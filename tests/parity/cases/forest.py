"""randomForest and its helpers."""

import numpy as np
import pandas as pd

import rcompat as rc
from parity._compare._probes import Probe
from parity._compare._tolerances import BITS, NUMERICAL
from rcompat import datasets, randomForest
from tests.parity.support import Case

iris = datasets.load("iris")
flowers, species = iris.iloc[::3, :4], iris["Species"][::3]
unseen, unseen_species = iris.iloc[1::10, :4], iris["Species"][1::10]
cancer = datasets.load("BreastCancer")
cars = datasets.load("mtcars")
air = datasets.load("airquality")
boston = datasets.load("BostonHousing").iloc[::3]
models = datasets.load("Cars93")[
    ["Manufacturer", "Type", "Price", "AirBags", "Cylinders", "Horsepower", "Origin"]
]
births = datasets.load("birthwt").iloc[::2]
births = births.assign(
    low=rc.factor(births["low"].map({0: "no", 1: "Yes"})),
    smoke=births["smoke"] == 1,
    race=births["race"].map({1: "white", 2: "black", 3: "Other"}),
    site=pd.Categorical(["only"] * len(births)),
).drop(columns="bwt")
uneven = np.arange(1, len(flowers) + 1) ** 1.5
holed = flowers.mask(np.arange(flowers.size).reshape(flowers.shape) % 17 == 0)
holed_models = models.drop(columns="Manufacturer").mask(
    (np.arange(93 * 6).reshape(93, 6) % 23 == 0) & (np.arange(6) < 5)
)


def ask(r, python, tolerance=BITS):
    return Probe(r, r, python, tolerance)


def of_fit(r, python):
    return ask(r, lambda fit, _: python(fit))


def classify(**arguments):
    return Case(randomForest, flowers, species, **{"ntree": 6, "newdata": unseen} | arguments)


def regress(**arguments):
    return Case(randomForest, "mpg ~ .", data=cars, **{"ntree": 6} | arguments)


# R's grow, which itself would look for the data in the global environment.
GROWN = "combine(fit, update(fit, ntree = 3))"


def combined(names):
    """Probes of the fit with three more trees. Each grows its own."""
    return [
        of_fit(f"unname({GROWN}${name})", lambda fit, name=name: field(rc.grow(fit, 3), name))
        for name in names.split()
    ]


def field(fit, path):
    for name in path.split("$"):
        fit = getattr(fit, name.replace(".", "_"))
    return fit


def print_grown(fit, _):
    print(str(rc.grow(fit, 3)).partition("Type")[2])


GROWN_TEXT = Probe(
    "print grown",
    f'cat(sub("^.*Type", "", paste(capture.output({GROWN}), collapse = "\\n"))); NULL',
    print_grown,
)
TREE_HELPERS = [
    of_fit("getTree(fit, 2)", lambda fit: rc.getTree(fit, 2)),
    of_fit("getTree(fit, 3, TRUE)", lambda fit: rc.getTree(fit, 3, labelVar=True)),
    of_fit("getTree(fit, 99)", lambda fit: rc.getTree(fit, 99)),
    of_fit("treesize(fit)", rc.treesize),
    of_fit("treesize(fit, FALSE)", lambda fit: rc.treesize(fit, terminal=False)),
    of_fit("varUsed(fit)", rc.varUsed),
    of_fit("varUsed(fit, TRUE)", lambda fit: rc.varUsed(fit, by_tree=True)),
    of_fit("varUsed(fit, count = FALSE)", lambda fit: rc.varUsed(fit, count=False)),
    of_fit("varUsed(fit, TRUE, FALSE)", lambda fit: rc.varUsed(fit, True, False)),
    of_fit("importance(fit, 1)", lambda fit: rc.importance(fit, 1)),
    of_fit("importance(fit, 2)", lambda fit: rc.importance(fit, 2)),
    of_fit("importance(fit, scale = FALSE)", lambda fit: rc.importance(fit, scale=False)),
    of_fit("fit$forest$xlevels", lambda fit: fit.forest.xlevels),
    of_fit("predict(fit)", rc.predict),
]
PREDICTION_EXTRAS = [
    ask(
        "predict(fit, newdata, predict.all = TRUE)",
        lambda fit, new: fit.predict(new, predict_all=True),
    ),
    ask(
        'attr(predict(fit, newdata, nodes = TRUE), "nodes")',
        lambda fit, new: fit.predict(new, nodes=True).nodes,
    ),
]
NEW_PROXIMITY = ask(
    "lapply(predict(fit, newdata, proximity = TRUE), unname)",
    lambda fit, new: fit.predict(new, proximity=True),
)
OUT_OF_BAG = [
    of_fit("predict(fit)", rc.predict),
    of_fit('predict(fit, type = "prob")', lambda fit: fit.predict(type="prob")),
    of_fit(
        'predict(fit, type = "v", norm.votes = FALSE)',
        lambda fit: fit.predict(type="v", norm_votes=False),
    ),
    of_fit("c(fit$na.action)", lambda fit: fit.na_action),
]
AGAIN = ask("predict(fit, newdata)", rc.predict)


def dependence(variable, r_arguments="", **arguments):
    return ask(
        f'partialPlot(fit, newdata, "{variable}", plot = FALSE{r_arguments})',
        lambda fit, new: rc.partialPlot(fit, new, variable, plot=False, **arguments),
    )


def scaling(fit, _):
    found = rc.MDSplot(fit, species, plot=False)
    return np.append(found.points.abs().to_numpy().ravel("F"), found.eig)


CASES = {
    # Each way to split
    "two classes, factors and omitted rows": Case(
        randomForest, "Class ~ . - Id", data=cancer, ntree=5, na_action="na.omit"
    ),
    "two classes, a weight off by a bit": Case(
        randomForest, "Class ~ .", data=datasets.load("Ionosphere"), ntree=4
    ),
    "two classes, numbers": Case(randomForest, "Class ~ .", data=datasets.load("Sonar"), ntree=4),
    "six classes": Case(randomForest, "Type ~ .", data=datasets.load("Glass"), ntree=3),
    "fifteen classes, factors": Case(
        randomForest,
        "Class ~ .",
        data=datasets.load("Soybean").dropna().iloc[::5].apply(rc.factor),
        ntree=2,
    ),
    "many levels, two classes": Case(randomForest, "Origin ~ .", data=models, ntree=6),
    "many levels, many classes": Case(randomForest, "Type ~ .", data=models, ntree=3),
    "text, logical and one-level columns": Case(randomForest, "low ~ .", data=births, ntree=5),
    "regression with ties": Case(randomForest, "medv ~ .", data=boston, ntree=4),
    "regression on factors": Case(randomForest, "Price ~ .", data=models, ntree=5),
    "regression at zero gain": Case(
        randomForest, "ftv ~ age + lwt + race + ptl", data=births, ntree=8, mtry=3, nodesize=1
    ),
    "logical response": Case(randomForest, "smoke ~ age + lwt", data=births, ntree=3),
    "matrix": Case(randomForest, flowers.to_numpy(), species, ntree=4),
    "unsupervised": Case(
        randomForest, flowers, ntree=8, probes=[of_fit("outlier(fit)", rc.outlier)]
    ),
    "unsupervised by formula": Case(
        randomForest,
        "~ .",
        data=models.head(30),
        ntree=3,
        importance=True,
        keep_forest=True,
        keep_inbag=True,
        do_trace=True,
    ),
    "unsupervised strata": Case(randomForest, flowers, ntree=2, sampsize=[9, 9], proximity=False),
    # Formulas
    "subset, interaction and expression": Case(
        randomForest, "mpg ~ hp:cyl + wt + I(wt^2)", data=cars, subset="gear < 5", ntree=4
    ),
    "missing values fail": Case(randomForest, "Ozone ~ .", data=air, fails=True),
    "missing value in a removed column": Case(
        randomForest, "Temp ~ . - Ozone - Solar.R", data=air, fails=True
    ),
    "na.roughfix": Case(randomForest, "Ozone ~ .", data=air, na_action=rc.na_roughfix, ntree=2),
    "na.exclude": Case(
        randomForest,
        "Origin ~ .",
        data=holed_models,
        na_action="na.exclude",
        ntree=4,
        norm_votes=False,
        probes=OUT_OF_BAG + PREDICTION_EXTRAS,
    ),
    "incomplete new rows in regression": Case(
        randomForest,
        "Ozone ~ .",
        data=air.head(50),
        na_action="na.omit",
        ntree=3,
        probes=PREDICTION_EXTRAS,
    ),
    # Sampling
    "without replacement": classify(replace=False, keep_inbag=True),
    "small samples are redrawn": classify(sampsize=2, ntree=12),
    "unsplit roots are redrawn": Case(
        randomForest, flowers.assign(a=1.0, b=1.0, c=1.0, d=1.0), species, mtry=1, ntree=8
    ),
    "strata by class": classify(sampsize={"virginica": 9, "setosa": 3, "versicolor": 5}),
    "own strata": classify(strata=np.arange(50) % 2, sampsize=[20, 4], replace=False),
    "weights": classify(weights=uneven, keep_inbag=True),
    "weights without replacement": classify(weights=uneven, replace=False),
    "weights within strata": classify(weights=uneven, sampsize=[5, 6, 7], replace=False),
    "weights as an expression": regress(weights="wt^2", sampsize=20),
    # Other arguments
    "classwt": classify(classwt={"virginica": 5, "setosa": 1, "versicolor": 0.3}),
    "cutoff": classify(cutoff=[0.5, 0.25, 0.125], norm_votes=False, ntree=12),
    "nodesize and maxnodes": classify(nodesize=6, maxnodes=3),
    "maxnodes too large": regress(maxnodes=99),
    "one leaf": regress(maxnodes=1),
    "mtry too large": classify(mtry=9),
    "mtry rounds to even": classify(mtry=2.5),
    "local importance": classify(localImp=True),
    "local importance in regression": regress(localImp=True, nPerm=3),
    "proximity in bag too": classify(proximity=True, oob_prox=False),
    "proximity in regression": regress(proximity=True),
    "bias correction": regress(corr_bias=True, do_trace=3),
    "test set": classify(
        xtest=unseen, ytest=unseen_species, proximity=True, do_trace=2, unverified=["newdata"]
    ),
    "test set without labels": classify(xtest=unseen, keep_forest=True, norm_votes=False),
    "test set in regression": Case(
        randomForest,
        cars.iloc[:22, 1:],
        cars["mpg"][:22],
        cars.iloc[22:, 1:],
        cars["mpg"][22:],
        ntree=6,
        proximity=True,
        corr_bias=True,
        do_trace=True,
    ),
    "no row out of bag": classify(replace=False, sampsize=50, ntree=2, do_trace=1, importance=True),
    "no row out of bag in regression": regress(replace=False, sampsize=32, ntree=2, do_trace=1),
    "empty class": Case(randomForest, flowers[:30], species[:30], fails=True),
    "sample of one row": classify(sampsize=1, fails=True),
    "stratum too small": classify(sampsize=[30, 2, 2], fails=True),
    "cutoff above one": classify(cutoff=[0.5, 0.5, 0.5], fails=True),
    # Predictions and helpers
    "tied votes continue unsaved draws": classify(
        ntree=2,
        sampsize=6,
        newdata=flowers,
        probes=[AGAIN, AGAIN, of_fit("runif(1)", lambda _: rc.runif(1)), AGAIN],
    ),
    "helpers for classes": classify(
        ntree=25,
        importance=True,
        proximity=True,
        probes=[
            *TREE_HELPERS,
            *PREDICTION_EXTRAS,
            *OUT_OF_BAG,
            NEW_PROXIMITY,
            ask(
                "predict(fit, newdata, cutoff = c(0.01, 0.9, 0.09))",
                lambda fit, new: fit.predict(new, cutoff=[0.01, 0.9, 0.09]),
            ),
            of_fit(
                "lapply(predict(fit, proximity = TRUE), unname)",
                lambda fit: fit.predict(proximity=True),
            ),
            of_fit('importance(fit, 1, "setosa")', lambda fit: rc.importance(fit, 1, "setosa")),
            of_fit("margin(fit)", rc.margin),
            of_fit("outlier(fit)", rc.outlier),
            of_fit(
                "classCenter(x, y, fit$proximity)",
                lambda fit: rc.classCenter(flowers, species, fit.proximity),
            ),
            ask("with(MDSplot(fit, y, palette = 1:3), c(abs(points), eig))", scaling, NUMERICAL),
            dependence("Petal.Width"),
            dependence(
                "Petal.Length",
                ', "virg", 1:15, n.pt = 4',
                which_class="virg",
                w=range(1, 16),
                n_pt=4,
            ),
        ],
    ),
    "helpers for regression": Case(
        randomForest,
        "Price ~ . - Manufacturer",
        data=models.head(40),
        ntree=12,
        nodesize=14,
        importance=True,
        probes=[*TREE_HELPERS, NEW_PROXIMITY, dependence("AirBags"), dependence("Horsepower")],
    ),
    "dependence on an ordered factor": Case(
        randomForest,
        "ncases ~ .",
        data=datasets.load("esoph"),
        ntree=3,
        probes=[dependence("agegp"), TREE_HELPERS[-2]],
    ),
    "grow for classes": classify(
        localImp=True,
        keep_inbag=True,
        xtest=unseen,
        ytest=unseen_species,
        keep_forest=True,
        probes=[
            *combined("votes predicted oob.times importance importanceSD localImportance inbag"),
            *combined("forest$treemap forest$nodepred test$votes test$predicted test$confusion"),
            ask(f"predict({GROWN}, newdata)", lambda fit, new: rc.grow(fit, 3).predict(new)),
            GROWN_TEXT,
        ],
    ),
    "grow for regression": regress(
        proximity=True,
        probes=[
            *combined("predicted mse rsq importance proximity forest$nodepred forest$nodepred"),
            ask(f"predict({GROWN}, newdata)", lambda fit, new: rc.grow(fit, 3).predict(new)),
            GROWN_TEXT,
        ],
    ),
    "margin of counts": Case(
        rc.margin,
        pd.DataFrame({"b": [3.0, 1.0, 4.0], "a": [4.0, 6.0, 3.0]}),
        rc.factor(["a", "b", "b"]),
        needs_r="4.5",  # the older package does not register the method
        older_r={"fit": "no applicable method"},
    ),
    "na_roughfix of a frame": Case(rc.na_roughfix, holed_models),
    "na_roughfix of a matrix": Case(rc.na_roughfix, holed.to_numpy()),
    "na_roughfix of logicals": Case(rc.na_roughfix, births, fails=True),
    "rfImpute": Case(rc.rfImpute, holed, species, iter=2, ntree=30),
    "rfImpute of a matrix": Case(rc.rfImpute, holed.to_numpy(), species, iter=1, ntree=20),
    "rfImpute by formula": Case(rc.rfImpute, "Origin ~ .", data=holed_models, iter=2, ntree=30),
    "rfImpute without NA": Case(rc.rfImpute, flowers, species, fails=True),
    "values by label": Case(
        randomForest,
        flowers,
        species,
        ntree=8,
        cutoff=pd.Series({"virginica": 0.5, "setosa": 0.2, "versicolor": 0.3}),
        classwt=pd.Series({"versicolor": 3, "virginica": 1, "setosa": 2}),
        sampsize={"virginica": 4, "versicolor": 12, "setosa": 8},
    ),
    "tuneRF": Case(rc.tuneRF, births.iloc[:, 1:], births["low"], ntreeTry=9, plot=False),
    "tuneRF to the best": Case(
        rc.tuneRF,
        cars.iloc[:, 1:],
        cars["mpg"],
        ntreeTry=9,
        stepFactor=1.5,
        improve=1e-4,
        plot=False,
        doBest=True,
        maxnodes=2,
    ),
    "rfcv": Case(rc.rfcv, flowers, species, cv_fold=3, ntree=7),
    "rfcv in regression": Case(rc.rfcv, cars.iloc[:, 1:], cars["mpg"], ntree=7, recursive=True),
    "rfcv by steps": Case(rc.rfcv, flowers, species, scale="linear", step=-2, ntree=5),
}
