import numpy as np
import pandas as pd

from parity._compare._probes import Probe, fields
from parity._compare._tolerances import BITS
from rcompat import datasets, gbm, gbm_fit, gbm_more, gbm_perf, pretty_gbm_tree, relative_influence
from tests.parity.support import Case


def with_indicator(name, response, level):
    data = datasets.load(name)
    return data.assign(**{response: (data[response] == level).astype(int)})


housing = datasets.load("BostonHousing")[::3]
air = datasets.load("airquality")
cars = datasets.load("Cars93")
births = datasets.load("birthwt")
cancer = with_indicator("BreastCancer", "Class", "malignant").drop(columns="Id")[::3]
votes = with_indicator("HouseVotes84", "Class", "democrat")[::3]
sonar = with_indicator("Sonar", "Class", "M")[::2]
birth_weights = 0.5 + np.arange(len(births)) % 4
neighbours = pd.DataFrame(
    {
        "x": np.tile([1.0, np.nextafter(1, 2), -np.inf, np.inf, 2.0], 12),
        "z": np.arange(60) % 7,
        "y": np.tile([0.0, 5, -3, 9, 1], 12) + np.sin(np.arange(60)),
    }
)
BIRTHS = "low ~ age + lwt + factor(race) + smoke + ptl"
BIRTHS_WITH_OFFSET = BIRTHS + " + offset(ht / 3 - age / 70)"


def boosting(formula, distribution, data, n_trees=12, **keywords):
    keywords.setdefault("newdata", data.iloc[::9])
    return Case(gbm, formula, distribution, data, n_trees=n_trees, **keywords)


def asking(r, python):
    return Probe(r, r, python, BITS)


def best(method):
    return asking(
        f'c(gbm.perf(fit, FALSE, method = "{method}"))',
        lambda fit, _: gbm_perf(fit, False, method=method),
    )


HELPERS = [
    *fields(
        "var.names response.name distribution$name num.classes data$x data$w data$offset", BITS
    ),
    asking("pretty.gbm.tree(fit, 3)", lambda fit, _: pretty_gbm_tree(fit, 3)),
    asking("relative.influence(fit)", lambda fit, _: relative_influence(fit)),
    asking(
        "relative.influence(fit, 4, TRUE, TRUE)",
        lambda fit, _: relative_influence(fit, 4, True, True),
    ),
    asking(
        "summary(fit, n.trees = 99, plotit = FALSE, order = FALSE, normalize = FALSE)",
        lambda fit, _: fit.summary(n_trees=99, plotit=False, order=False, normalize=False),
    ),
    asking("predict(fit, n.trees = 5)", lambda fit, _: fit.predict(n_trees=5)),
    asking("predict(fit, newdata, c(7, 0, 99))", lambda fit, new: fit.predict(new, [7, 0, 99])),
    asking(
        "predict(fit, newdata, c(4, 2), single.tree = TRUE)",
        lambda fit, new: fit.predict(new, [4, 2], single_tree=True),
    ),
    asking("c(gbm.perf(fit, FALSE))", lambda fit, _: gbm_perf(fit, False)),
    best("cv"),
]


def grid(r_arguments, *args, **keywords):
    return asking(
        f"do.call(data.frame, c(plot(fit, {r_arguments}, return.grid = TRUE), "
        "check.names = FALSE))",
        lambda fit, _: fit.plot(*args, return_grid=True, **keywords),
    )


iris, glass = datasets.load("iris"), datasets.load("Glass")
GRIDS = [
    grid("1", 1),
    grid("3, type = 'response'", 3, type="response"),
    grid("c('lwt', 'factor(race)'), 7, 6", ["lwt", "factor(race)"], 7, 6),
    grid("4:1, continuous.resolution = 3", [4, 3, 2, 1], continuous_resolution=3),
]
OF_CLASSES = [
    *fields("classes num.classes estimator data$y data$x data$w data$offset", BITS),
    asking("pretty.gbm.tree(fit, 14)", lambda fit, _: pretty_gbm_tree(fit, 14)),
    asking("relative.influence(fit, 4)", lambda fit, _: relative_influence(fit, 4)),
    grid("2:1, 5, 4, type = 'response'", [2, 1], 5, 4, type="response"),
]

CASES = {
    "partial dependence": boosting(BIRTHS, "bernoulli", births, interaction_depth=4, probes=GRIDS),
    "partial dependence with gaps": boosting(
        "Class ~ .", "adaboost", cancer, interaction_depth=3, probes=[grid("c(2, 6)", [2, 6])]
    ),
    "a guessed multinomial": boosting("Species ~ .", None, iris, probes=OF_CLASSES),
    "multinomial as caret fits it": Case(
        gbm_fit,
        glass.drop(columns="Type"),
        glass.Type,
        distribution="multinomial",
        n_trees=25,
        interaction_depth=3,
        shrinkage=0.1,
        newdata=glass.drop(columns="Type")[::9],
    ),
    "multinomial of numbers, with weights and an offset": boosting(
        "race ~ age + lwt + factor(ftv) + offset(ht / 3)",
        "multinomial",
        births,
        weights=birth_weights,
        train_fraction=0.8,
        interaction_depth=2,
        probes=OF_CLASSES,
    ),
    "multinomial, cross-validated": boosting(
        "Type ~ Price + Luggage.room + Origin",
        "multinomial",
        cars,
        n_minobsinnode=2,
        cv_folds=3,
        n_cores=1,
    ),
    "multinomial until it overflows": boosting(
        "Species ~ .", "multinomial", iris, shrinkage=1, n_minobsinnode=0, interaction_depth=3
    ),
    "gaussian with R's defaults": Case(gbm, "medv ~ .", data=housing, newdata=housing[::9]),
    "helpers": boosting("medv ~ .", "gaussian", housing, interaction_depth=3, probes=HELPERS),
    "a guessed bernoulli": boosting("Class ~ .", None, sonar, interaction_depth=2),
    "ordered factors and gaps": boosting("Class ~ .", "bernoulli", cancer, interaction_depth=4),
    "adaboost on factors with gaps": boosting(
        "Class ~ .", "adaboost", votes, interaction_depth=3, n_minobsinnode=3
    ),
    "missing values are split further": boosting(
        "Temp ~ .", "gaussian", air, interaction_depth=8, n_minobsinnode=2, n_trees=5
    ),
    "many levels": boosting(
        "Price ~ Manufacturer + Type + Luggage.room",
        "gaussian",
        cars,
        interaction_depth=3,
        n_minobsinnode=2,
    ),
    "unseen levels count as missing": boosting(
        "Price ~ Manufacturer + Cylinders",
        "gaussian",
        cars[:60],
        n_minobsinnode=2,
        newdata=cars[55:],
    ),
    "no minimum of rows": boosting(
        "Temp ~ .", "gaussian", air, n_trees=2, interaction_depth=49, n_minobsinnode=0
    ),
    "infinite and adjacent values": boosting(
        "y ~ .", "gaussian", neighbours, interaction_depth=5, n_minobsinnode=2, n_trees=5
    ),
    "functions and an interaction": boosting(
        "Temp ~ log(Wind) * Month + I(Day^2)", "gaussian", air
    ),
    "no bagging": boosting(
        BIRTHS, "bernoulli", births, bag_fraction=1, shrinkage=0.5, probes=[best("OOB")]
    ),
    "held-out rows": boosting(
        "medv ~ .",
        "gaussian",
        housing,
        n_trees=60,
        train_fraction=0.7,
        bag_fraction=0.8,
        probes=[best("test")],
    ),
    "monotone": boosting(
        "medv ~ lstat + rm + age", "gaussian", housing, var_monotone=[-1, 1, 1], interaction_depth=3
    ),
    "adaboost reverses monotone": boosting(
        "low ~ age + lwt", "adaboost", births, var_monotone=[1, 0]
    ),
    "verbose": boosting(BIRTHS, "bernoulli", births, n_trees=45, verbose=True),
    "verbose with held-out rows": boosting(
        "Temp ~ .", "gaussian", air, verbose=True, train_fraction=0.8
    ),
    "zero weights": boosting(BIRTHS, "bernoulli", births, weights="ftv", interaction_depth=2),
    "a constant variable": boosting("Temp ~ .", "gaussian", air.assign(flat=1.0), n_trees=3),
    "a factor's codes as response": boosting("Type ~ Price", "gaussian", cars, n_trees=3),
    "cross-validation": boosting(
        "Temp ~ .", "gaussian", air, cv_folds=3, n_cores=2, probes=[best("cv")]
    ),
    "cross-validation in one process": boosting(
        "Class ~ .",
        "bernoulli",
        cancer,
        cv_folds=4,
        n_cores=1,
        class_stratify_cv=True,
        train_fraction=0.8,
    ),
    "cross-validation with weights": boosting(
        "low ~ age + lwt + offset(ht)",
        "adaboost",
        births,
        weights=birth_weights,
        cv_folds=2,
        n_cores=1,
    ),
    "more trees without kept data": boosting(
        "Temp ~ .",
        "gaussian",
        air,
        keep_data=False,
        probes=[asking("gbm.more(fit, 4, data)$fit", lambda fit, _: gbm_more(fit, 4, air).fit)],
    ),
    "gbm.fit": Case(gbm_fit, cancer.drop(columns="Class"), cancer.Class, n_trees=12, nTrain=200),
    "gbm.fit of a matrix": Case(
        gbm_fit,
        air[["Ozone", "Wind"]].to_numpy(float),
        air.Temp,
        offset=air.Month,
        distribution="gaussian",
        w=air.Day,
        n_trees=12,
        train_fraction=0.9,
        verbose=False,
        var_names=["ozone", "wind"],
    ),
    "a factor for bernoulli": Case(gbm, "sp ~ FL", "bernoulli", datasets.load("crabs"), fails=True),
    "too few rows": boosting("Temp ~ .", "gaussian", air[:42], fails=True),
    "a missing response": boosting("Ozone ~ .", "gaussian", air, fails=True),
    "a logical predictor": boosting("Temp ~ I(Wind > 9)", "gaussian", air, fails=True),
    "a negative weight": boosting("Temp ~ .", "gaussian", air, weights="Day - 3", fails=True),
    "too deep": boosting("Temp ~ .", "gaussian", air, interaction_depth=50, fails=True),
}
for loss in ("gaussian", "bernoulli", "adaboost"):
    CASES[f"{loss} with weights and an offset"] = boosting(
        BIRTHS_WITH_OFFSET,
        loss,
        births,
        weights=birth_weights,
        interaction_depth=2,
        train_fraction=0.9,
        needs_r="4.5" if loss == "bernoulli" else None,  # gbm 2.1 stops its Newton steps early
        older_r={
            "initF": "-0.75853",
            r"trees|fit|(train|valid)\.error|oobag\.improve|predict.*|summary|gbm\.more": " in R",
        },
    )
