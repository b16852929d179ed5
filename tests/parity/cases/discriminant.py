from dataclasses import replace

import numpy as np
import pandas as pd

from parity._compare._probes import Probe, fields, printed
from parity._compare._tolerances import NUMERICAL
from rcompat import coef, datasets, errorest, lda, qda, tune
from tests.parity.cases.resampling import lda_classes
from tests.parity.support import Case

iris = datasets.load("iris")
measurements, species = iris.iloc[:, :4], iris.Species
crabs = datasets.load("crabs")
cancer = datasets.load("BreastCancer")
ionosphere = datasets.load("Ionosphere")
births = datasets.load("birthwt")
incomplete = iris.assign(**{"Sepal.Width": iris["Sepal.Width"].mask(iris.index % 11 == 3)})
mirrored = pd.DataFrame({"x": [-3.0, -2, -1, 1, 2, 3], "y": list("aaabbb")})

# R's very signs and text, which `parity.compare` does not insist on.
AS_PRINTED = [
    printed("text", "fit$call <- NULL; print(fit)", lambda fit, _: replace(fit, call=None)),
    Probe("coef", "coef(fit)", lambda fit, _: coef(fit), NUMERICAL),
]


def predicting(r_arguments, **keywords):
    return Probe(
        f"predict({r_arguments})",
        f"predict(fit, {r_arguments})",
        lambda fit, new: fit.predict(**({"newdata": new} | keywords)),
        NUMERICAL,
    )


TRAINING_ROWS = predicting("", newdata=None)


def on_some_rows(formula, data, probes=AS_PRINTED, **keywords):
    newdata = data.iloc[:: len(data) // 12]
    return Case(lda, formula, data, newdata=newdata, probes=probes, **keywords)


CASES = {
    "iris": Case(lda, "Species ~ .", iris, probes=AS_PRINTED),
    "x and grouping": Case(
        lda, measurements, species, newdata=measurements[::9], probes=AS_PRINTED
    ),
    "a matrix without names": Case(
        lda,
        measurements.to_numpy(),
        species,
        newdata=measurements.to_numpy()[::9],
        probes=[*AS_PRINTED, predicting("c(5, 3, 4, 1)", newdata=[5, 3, 4, 1])],
    ),
    "other names in new data": Case(
        lda, measurements, species, newdata=measurements[::30].set_axis(list("abcd"), axis=1)
    ),
    "a factor in x stands as its codes": Case(
        lda,
        crabs[["sex", "FL", "RW"]],
        crabs.sp,
        unverified=["predict, plug-in", "predict, predictive", "predict, debiased"],
    ),
    "x with a subset": Case(
        lda, measurements, species, subset=np.arange(30, 140), newdata=measurements[::30]
    ),
    "a subset of numeric groups": Case(
        lda, measurements, species.cat.codes, subset=np.arange(51, 151), newdata=measurements[::30]
    ),
    "prior": on_some_rows("Species ~ .", iris, prior=[0.2, 0.7, 0.1]),
    "a zero prior": on_some_rows("Species ~ .", iris, prior=[0.5, 0.0, 0.5]),
    "mle": on_some_rows("Species ~ .", iris, method="mle"),
    "t": on_some_rows("Species ~ .", iris, method="t"),
    "t with nu": on_some_rows("sp ~ FL + RW + CL + CW + BD", crabs, method="t", nu=3),
    "a large tol drops a discriminant": on_some_rows("Species ~ .", iris, tol=0.11),
    "options of predict": on_some_rows(
        "Type ~ .",
        datasets.load("Glass"),
        probes=[
            *AS_PRINTED,
            predicting("newdata, dimen = 2", dimen=2),
            predicting("newdata, dimen = 99", dimen=99),
            predicting("newdata, prior = rep(1 / 6, 6)", prior=[1 / 6] * 6),
            predicting('newdata, dimen = 3, method = "deb"', dimen=3, method="deb"),
            predicting('newdata, dimen = 1, method = "pred"', dimen=1, method="pred"),
            predicting("newdata, prior = c(0.5, 0.5)", prior=[0.5, 0.5]),
        ],
    ),
    "CV": Case(lda, "Species ~ .", iris, CV=True),
    "CV by mle with a prior": Case(
        lda, "sp ~ FL + RW + sex", crabs, prior=[0.3, 0.7], method="mle", CV=True
    ),
    "CV with a group of one": Case(lda, "Species ~ .", iris[49:], CV=True),
    "Vehicle": on_some_rows("Class ~ .", datasets.load("Vehicle")),
    "Sonar": on_some_rows("Class ~ .", datasets.load("Sonar")),
    "Ionosphere": on_some_rows("Class ~ .", ionosphere.drop(columns="V2")),
    "BreastCancer, with ordered factors and gaps": on_some_rows(
        "Class ~ .", cancer.drop(columns="Id"), probes=fields("na.action xlevels contrasts")
    ),
    "a numeric response, interactions and functions": on_some_rows(
        "race ~ log(lwt) * smoke + factor(ui) + poly(age, 2)", births
    ),
    "no intercept": on_some_rows("sp ~ sex + FL - 1", crabs, probes=fields("contrasts")),
    "incomplete rows": Case(
        lda, "Species ~ .", incomplete, newdata=incomplete[:20], probes=[TRAINING_ROWS]
    ),
    "na.exclude does not pad": Case(
        lda, "Species ~ .", incomplete, na_action="na.exclude", CV=True
    ),
    "an empty group": on_some_rows("Species ~ .", iris, subset="Species != 'versicolor'"),
    "an empty group with a prior": on_some_rows("Species ~ .", iris[50:], prior=[0.2, 0.3, 0.5]),
    "collinear variables": on_some_rows("Species ~ . + I(Sepal.Length + Petal.Width)", iris),
    "more variables than rows": on_some_rows("Class ~ .", datasets.load("Sonar")[::8]),
    "an exact tie": Case(lda, "y ~ x", mirrored, newdata=pd.DataFrame({"x": np.zeros(20)})),
    "a constant variable": Case(lda, "Species ~ .", iris.assign(flat=1.0), fails=True),
    "a variable on a tiny scale": Case(lda, "Species ~ I(Sepal.Width / 1e4)", iris, fails=True),
    "a one-level factor": Case(lda, "Class ~ .", ionosphere, fails=True),
    "one group": Case(lda, "Species ~ .", iris[:50], fails=True),
    "identical means": Case(lda, "y ~ abs(x)", mirrored, fails=True),
    "a prior that does not sum to 1": Case(lda, measurements, species, [0.3, 0.3, 0.3], fails=True),
    "a missing value in x": Case(lda, incomplete.iloc[:, :4], species, fails=True),
    "na.fail": Case(lda, "Species ~ .", incomplete, na_action="na.fail", fails=True),
    "CV with t": Case(lda, "Species ~ .", iris, method="t", CV=True, fails=True),
    "too small a nu": Case(lda, "Species ~ .", iris, method="t", nu=2, fails=True),
}

# R's very signs, and its text with the means unrounded.
QDA_AS_PRINTED = [
    AS_PRINTED[0],
    Probe("signs", "c(fit$scaling)", lambda fit, _: fit.scaling.ravel("F"), NUMERICAL),
    Probe("shape", "dim(fit$scaling)", lambda fit, _: np.array(fit.scaling.shape)),
]
LEFT_OUT = predicting('method = "looCV"', newdata=None, method="looCV")
twins = pd.DataFrame({"x": [-4.0, -2, -1, 1, 2, 4], "y": list("aaabbb")})
far = measurements[::30] * np.array([[1], [4], [40], [1e200], [np.inf]])


def quadratic(formula, data, *probes, **keywords):
    newdata = data.iloc[:: len(data) // 12]
    return Case(qda, formula, data, newdata=newdata, probes=[*QDA_AS_PRINTED, *probes], **keywords)


QDA_CASES = {
    "iris": quadratic("Species ~ .", iris, TRAINING_ROWS, LEFT_OUT),
    "x and grouping": Case(qda, measurements, species, newdata=far, probes=QDA_AS_PRINTED),
    "a matrix without names": Case(
        qda,
        measurements.to_numpy(),
        species,
        [0.2, 0.7, 0.1],
        "mle",
        newdata=measurements.to_numpy()[::9],
        probes=[*QDA_AS_PRINTED, predicting("c(5, 3, 4, 1)", newdata=[5, 3, 4, 1])],
    ),
    "x with a subset": Case(
        qda, measurements, species, subset=np.arange(30, 140), newdata=measurements[::30]
    ),
    "a zero prior": quadratic("Species ~ .", iris, prior=[0.5, 0.0, 0.5]),
    "mle": quadratic("sp ~ FL + RW + sex", crabs, LEFT_OUT, method="mle"),
    "t": quadratic("Species ~ .", iris, LEFT_OUT, method="t"),
    "t with nu": quadratic("sp ~ FL + RW + CL + CW + BD", crabs, method="t", nu=3),
    "tol is ignored": quadratic("Species ~ .", iris, tol=0.5),
    "options of predict": quadratic(
        "race ~ log(lwt) + poly(age, 2) + factor(smoke)",
        births,
        predicting("newdata, prior = c(0.2, 0.3, 0.5)", prior=[0.2, 0.3, 0.5]),
        predicting('newdata, c(0.2, 0.3, 0.5), "deb"', prior=[0.2, 0.3, 0.5], method="deb"),
        predicting("newdata, prior = c(0.5, 0.5)", prior=[0.5, 0.5]),
        predicting('newdata, method = "looCV"', method="looCV"),
    ),
    "CV": Case(qda, "Species ~ .", iris, CV=True),
    "CV by mle with a prior": Case(
        qda, "sp ~ FL + RW + sex", crabs, prior=[0.3, 0.7], method="mle", CV=True
    ),
    "CV with the smallest group": Case(
        qda, "Species ~ Sepal.Length + Sepal.Width", iris[47:], CV=True
    ),
    "Vehicle": quadratic("Class ~ .", datasets.load("Vehicle")),
    "Sonar": quadratic("Class ~ .", datasets.load("Sonar")),
    "one variable, on a tiny scale": quadratic("Species ~ I(Sepal.Width / 1e9)", iris),
    "one group": quadratic("y ~ x", pd.DataFrame({"x": np.arange(24.0), "y": "a"})),
    "more groups than rows in one": quadratic("Species ~ Sepal.Length", iris[48:]),
    "incomplete rows": Case(
        qda, "Species ~ .", incomplete, newdata=incomplete[:20], probes=[TRAINING_ROWS, LEFT_OUT]
    ),
    "an exact tie": Case(qda, "y ~ x", twins, newdata=pd.DataFrame({"x": np.zeros(20)})),
    "in tune": Case(
        tune,
        qda,
        "Species ~ .",
        data=iris,
        ranges={"nu": [3, 30]},
        method="t",
        tunecontrol={"cross": 4},
        predict_func=lda_classes,
    ),
    "in errorest": Case(errorest, "sp ~ FL + RW", crabs, model=qda, predict=lda_classes),
    "a small group": Case(qda, "Species ~ .", iris[46:], fails=True),
    "an empty group": Case(qda, "Species ~ .", iris[50:], fails=True),
    "constant in one group": Case(qda, "Species ~ pmax(Petal.Length, 2)", iris, fails=True),
    "collinear": Case(qda, "Species ~ . + I(Sepal.Length + Petal.Width)", iris, fails=True),
    "a missing value in x": Case(qda, incomplete.iloc[:, :4], species, fails=True),
    "CV with t": Case(qda, "Species ~ .", iris, method="t", CV=True, fails=True),
    "too small a nu": Case(qda, "Species ~ .", iris, method="t", nu=2, fails=True),
}
CASES |= {f"qda: {name}": case for name, case in QDA_CASES.items()}
