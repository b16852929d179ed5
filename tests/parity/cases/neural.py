"""nnet, multinom and their helpers."""

import numpy as np
import pandas as pd

from parity._compare._probes import SUMMARY, Probe, fields, printed
from parity._compare._tolerances import BITS, NUMERICAL
from rcompat import (
    anova,
    class_ind,
    confint,
    datasets,
    drop1,
    multinom,
    nnet,
    nnetHess,
    residuals,
    update,
    which_is_max,
)
from tests.parity.support import Case


def thinned(name, step):
    """Every step-th row, which keeps the recording small."""
    return datasets.load(name).iloc[::step].reset_index(drop=True)


iris = thinned("iris", 3)
flowers, species = iris.iloc[:, :4], class_ind(iris["Species"])
virginica = (iris["Species"] == "virginica").to_numpy(float)
birthwt = thinned("birthwt", 2).astype({"low": "category", "race": "category"})
mtcars = datasets.load("mtcars")
air = thinned("airquality", 3)
votes = thinned("HouseVotes84", 6)
warpbreaks = datasets.load("warpbreaks")
menarche = datasets.load("menarche")
# R's BLAS decides the last bits of polynomial contrasts, which a network magnifies.
cancer = thinned("BreastCancer", 4)
TREATMENT = dict.fromkeys(cancer.columns[1:6], "contr.treatment")

case_weights = np.arange(len(iris)) % 4 / 2
possible = species.assign(versicolor=species["versicolor"] + np.arange(len(iris)) % 2).clip(upper=1)
counts = pd.DataFrame(
    {"dose": [0.0, 1, 2, 3, 4], "a": [9, 7, 4, 2, 0], "b": [2, 3, 6, 4, 3], "c": [0, 1, 3, 6, 9]}
)
gappy = iris.assign(**{"Sepal.Width": iris["Sepal.Width"].mask(iris.index % 7 == 3)})
shuffled = gappy.iloc[::-1].set_axis([f"plant {number}" for number in range(len(iris))])

RESIDUALS = Probe("residuals()", "residuals(fit)", lambda fit, _: residuals(fit), BITS)
SPEC = fields("xlevels contrasts")
ONE_ROW = Probe(
    "a vector is a row",
    "predict(fit, c(5, 3, 4, 1))",
    lambda fit, _: fit.predict([5, 3, 4, 1]),
    BITS,
)
HESSIAN = Probe(
    "nnetHess",
    "nnetHess(fit, x[1:20, ], y[1:20, ], 1:20)",
    lambda fit, _: nnetHess(fit, flowers[:20], species[:20], np.arange(1, 21)),
    NUMERICAL,
)
CORRELATION = printed(
    "summary with correlation",
    "print(summary(fit, correlation = TRUE, digits = 3))",
    lambda fit, _: fit.summary(correlation=True, digits=3),
)
# R's drop1 looks for `trace` among the caller's variables.
DROP1 = Probe(
    "drop1",
    "trace <- FALSE; drop1(fit, sorted = TRUE)",
    lambda fit, _: drop1(fit, sorted=True),
    BITS,
)
INTERVALS = Probe("confint", "confint(fit)", lambda fit, _: confint(fit), NUMERICAL)
INTERVALS_BY_CLASS = Probe(
    "confint",
    'confint(fit, c("breaks", "woolB"), 0.9)[, , "H"]',
    lambda fit, _: confint(fit, ["breaks", "woolB"], 0.9)["H"],
    NUMERICAL,
)
ANOVA = Probe(
    "anova",
    "anova(fit, update(fit, . ~ 1), update(fit, . ~ wool))",
    lambda fit, _: anova(fit, update(fit, ". ~ 1"), update(fit, ". ~ wool")),
    NUMERICAL,
)


def by_formula(formula, data, **arguments):
    return Case(nnet, formula, data, **{"size": 2} | arguments)


def by_matrix(y, **arguments):
    return Case(nnet, flowers, y, **{"size": 2} | arguments)


CASES = {
    "three classes": by_formula("Species ~ .", iris),
    "two classes, factors": by_formula(
        "low ~ age + lwt + race", birthwt, decay=0.01, maxit=300, probes=SPEC
    ),
    "benchmark call": by_formula(
        "Class ~ . - Id", cancer, size=3, decay=0.1, trace=False, contrasts=TREATMENT
    ),
    "Sonar": by_formula("Class ~ .", thinned("Sonar", 2), size=1, decay=1, trace=False),
    "Glass": by_formula("Type ~ .", thinned("Glass", 4), size=9, decay=0.1, maxit=40),
    "Vehicle, saturated units": by_formula("Class ~ .", thinned("Vehicle", 9), size=6, seed=4),
    "Zoo, logicals": by_formula("type ~ .", thinned("Zoo", 3), trace=False),
    "incomplete votes": by_formula("Class ~ .", votes, seed=2),
    "na.exclude": by_formula("Species ~ .", shuffled, na_action="na.exclude", probes=[RESIDUALS]),
    "na.fail": by_formula("Species ~ .", gappy, na_action="na.fail", fails=True),
    "na.pass": by_formula("Species ~ .", gappy, na_action="na.pass", fails=True),
    "subset and weights": by_formula(
        "Species ~ .", iris, subset="Sepal.Width > 2.5", weights="Petal.Length"
    ),
    "empty class": by_formula("Species ~ .", iris, subset='Species != "setosa"'),
    "one of two classes": by_formula("low ~ age", birthwt, subset='low == "1"'),
    "one of three classes": by_formula("Species ~ .", iris[:10], fails=True),
    "factor of text": by_formula("factor(Species) ~ .", iris.astype({"Species": object})[17:]),
    "logical response": by_formula("I(am == 1) ~ wt + log(hp)", mtcars),
    "regression": by_formula("Ozone ~ .", air, linout=True, decay=0.1, na_action="na.exclude"),
    "two responses": by_formula("cbind(mpg, qsec) ~ wt * am", mtcars, linout=True, skip=True),
    "sum contrasts": by_formula("tension ~ .", warpbreaks, contrasts={"wool": "contr.sum"}),
    "no intercept": by_formula("tension ~ wool + breaks - 1", warpbreaks),
    "old sampler": by_formula("Species ~ .", iris, maxit=2, sample_kind="Rounding"),
    "tied outputs": by_formula("Species ~ .", iris, rang=0, maxit=0),
    "least squares": by_matrix(species, rang=0.1, decay=5e-4, Hess=True, probes=[ONE_ROW, HESSIAN]),
    "arrays": Case(nnet, flowers.to_numpy(), species.to_numpy(), size=1, softmax=True),
    "entropy": by_matrix(virginica, entropy=True, Hess=True),
    "entropy of three outputs": by_matrix(species, entropy=True, decay=0.01),
    "entropy of proportions": by_matrix(virginica / 2 + 0.2, entropy=True, weights=case_weights),
    "softmax of counts": by_matrix(possible * 3, softmax=True, skip=True, decay=0.1, Hess=True),
    "censored": by_matrix(possible, censored=True, weights=case_weights, Hess=True, decay=0.01),
    "linear": by_matrix(virginica * 10, linout=True, skip=True, Hess=True),
    "no hidden unit": by_matrix(species, size=0, skip=True, softmax=True, Hess=True),
    "mask and start": by_matrix(virginica, Wts=np.arange(13) / 20, mask=np.arange(13) % 3 > 0),
    "all masked": by_matrix(virginica, mask=np.zeros(13, bool)),
    "decay by weight": by_matrix(virginica, decay=np.arange(1, 14) / 100, Hess=True),
    "negative decay": by_matrix(virginica, entropy=True, decay=-1e-3, maxit=20),
    "one iteration": by_matrix(virginica, maxit=1),
    "tolerances": by_matrix(species, softmax=True, abstol=5, reltol=1e-3),
    "no tolerance": by_matrix(virginica, entropy=True, decay=0.5, abstol=0, reltol=0, maxit=500),
    "too many weights": by_matrix(species, size=5, MaxNWts=40, fails=True),
    "no weights": by_matrix(species, size=0, fails=True),
    "linear entropy": by_formula("low ~ age", birthwt, linout=True, fails=True),
    "entropy given twice": by_formula("low ~ age", birthwt, entropy=True, fails=True),
    "softmax of one output": by_matrix(virginica, softmax=True, fails=True),
    "negative case weight": by_matrix(virginica, weights=case_weights - 1, fails=True),
    "infinite criterion": by_matrix(virginica * 1e200, linout=True, fails=True),
    "multinom": Case(multinom, "Species ~ .", datasets.load("iris"), probes=[SUMMARY]),
    "multinom, inference": Case(
        multinom,
        "tension ~ wool + breaks",
        warpbreaks,
        probes=[SUMMARY, CORRELATION, DROP1, INTERVALS_BY_CLASS, ANOVA, *SPEC],
    ),
    "multinom, two classes": Case(
        multinom, "low ~ age + race", birthwt, Hess=True, probes=[SUMMARY, CORRELATION, INTERVALS]
    ),
    "multinom, two coefficients": Case(multinom, "am ~ wt", mtcars, probes=[CORRELATION]),
    "multinom, numbers as classes": Case(multinom, "gear ~ wt", mtcars, newdata=mtcars[:1]),
    "multinom, aliased": Case(multinom, "cyl ~ wt + I(2 * wt)", mtcars, decay=0.1, trace=False),
    "multinom, Glass": Case(multinom, "Type ~ .", thinned("Glass", 4), maxit=30),
    "multinom, incomplete": Case(multinom, "Species ~ .", shuffled, na_action="na.exclude"),
    "multinom, empty class": Case(multinom, "Species ~ .", iris, subset='Species != "setosa"'),
    "multinom, one class": Case(multinom, "Species ~ .", iris[:10], fails=True),
    "multinom, weights and contrasts": Case(
        multinom, "tension ~ wool", warpbreaks, "breaks", contrasts={"wool": "contr.helmert"}
    ),
    "multinom, counts": Case(multinom, "cbind(a, b, c) ~ dose", counts, probes=[SUMMARY]),
    "multinom, two counts": Case(multinom, "cbind(Total - Menarche, Menarche) ~ Age", menarche),
    "multinom, empty row": Case(multinom, "cbind(c, 2 * c) ~ dose", counts, fails=True),
    "multinom, censored": Case(
        multinom,
        "cbind(setosa, versicolor, virginica) ~ Sepal.Width",
        flowers.join(possible),
        censored=True,
    ),
    "multinom, offset": Case(multinom, "am ~ wt + offset(drat)", mtcars),
    "multinom, offsets": Case(multinom, "gear ~ wt + offset(cbind(0, drat, qsec / 9))", mtcars),
    "multinom, one offset for three": Case(multinom, "cyl ~ wt + offset(am)", mtcars, fails=True),
    "multinom, start and limits": Case(
        multinom, "am ~ wt", mtcars, Wts=[0, 1, -1], abstol=0, reltol=1e-12, MaxNWts=3, model=True
    ),
    **{
        f"multinom, summ {summ}": Case(multinom, "gear ~ am + vs", mtcars, summ=summ, Hess=True)
        for summ in (1, 2, 3)
    },
    "multinom, summ 1 with weights": Case(multinom, "am ~ vs", mtcars, "carb", summ=1),
    "multinom, summ 3 of equal rows": Case(multinom, "gear ~ 1", mtcars, summ=3, fails=True),
    "multinom, summ 2 of two classes": Case(multinom, "am ~ vs", mtcars, summ=2, fails=True),
    "class_ind": Case(class_ind, pd.Series(["b", "a", None, "B", "a"])),
    "class_ind of numbers": Case(class_ind, [3, 10, 3, 1]),
    "which_is_max": Case(which_is_max, [1, 5, 2]),
    "which_is_max with ties": Case(which_is_max, [5, 1, 5, 5, 2, 5], seed=4),
}
