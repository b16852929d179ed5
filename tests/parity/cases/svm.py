import numpy as np
import pandas as pd

from parity._compare._probes import Probe, fields
from parity._compare._tolerances import NUMERICAL
from rcompat import datasets, ksvm, polydot, rbfdot, sigest, svm, vanilladot
from tests.parity.support import Case

iris = datasets.load("iris")
cars = datasets.load("mtcars")
air = datasets.load("airquality").head(70)
boston = datasets.load("BostonHousing").iloc[::4]
glass = datasets.load("Glass").iloc[::3]
heart = datasets.load("Heart").iloc[::4]
votes = datasets.load("HouseVotes84").head(70)
crabs = datasets.load("crabs").iloc[::3]
servo = datasets.load("Servo").head(60)
cancer = datasets.load("BreastCancer").iloc[::8, [1, 2, 6, 7, 10]]
ionosphere = datasets.load("Ionosphere").iloc[::6, [0, 1, 2, 3, 4, 34]]
zoo = datasets.load("Zoo").iloc[::2]

flowers = iris.iloc[::-2]  # its classes appear in the reverse of their levels' order
measures, species = flowers.iloc[:, :4], flowers["Species"]
two_species = iris.iloc[50::2]  # with a level that has no rows
gappy = measures.mask(np.arange(300).reshape(75, 4) % 41 == 7)
odd_names = crabs.rename(columns={"sex": "the sex"})
text_labels = flowers.assign(Species=np.resize(["b", "Été", "A", "a"], 75))
nullable = air.convert_dtypes().set_axis(np.arange(70)[::-1] // 2)

PADDED = Probe(
    "na.exclude",
    "predict(fit, newdata, na.action = na.exclude)",
    lambda fit, new: fit.predict(new, na_action="na.exclude"),
    NUMERICAL,
)
NAMES = [
    *fields("SV xlevels"),
    Probe("centres", "fit$x.scale[[1]]", lambda fit, _: fit.x_scale.scaled_center),
]
NAMED_COEF = Probe("names", "coef(fit)", lambda fit, _: fit.coef(), NUMERICAL)


def on_flowers(function, **arguments):
    return Case(function, "Species ~ .", data=flowers, **arguments)


def on_cars(function, **arguments):
    return Case(function, "mpg ~ wt + hp + qsec", data=cars, **arguments)


CASES = {
    "classes in order of appearance": on_flowers(svm),
    "six classes": Case(svm, "Type ~ .", data=glass, cost=10),
    "logical predictors": Case(svm, "type ~ .", data=zoo),
    "mixed predictors with NA": Case(svm, f"{heart.columns[-1]} ~ .", data=heart),
    "factors only": Case(svm, "Class ~ .", data=votes, probes=[PADDED]),
    "ordered factors": Case(svm, "Class ~ .", data=cancer, gamma=0.125),
    "one-level factor": Case(svm, "Class ~ .", data=ionosphere, fails=True),
    "empty level": Case(svm, "Species ~ .", data=two_species),
    "text response": Case(svm, "factor(Species) ~ .", data=text_labels),
    "whole numbers as classes": Case(svm, "gear ~ wt + hp", data=cars, type="C"),
    "logical response": Case(svm, "I(am == 1) ~ wt + hp", data=cars, type="C"),
    "logical response needs a type": Case(svm, "I(am == 1) ~ wt", data=cars, fails=True),
    "interactions are scaled": Case(svm, "sp ~ sex * FL + RW", data=crabs),
    "names": Case(
        svm,
        "sp ~ sex * FL",
        data=crabs,
        probes=NAMES,
        needs_r="4.5",
        older_r={"SV|centres": "'sexM.FL' in R", "xlevels": "NULL in R"},
    ),
    "a factor in backticks is scaled": Case(svm, "sp ~ `the sex` + FL", data=odd_names),
    "a constant column stops all scaling": Case(svm, "mpg ~ wt + k", data=cars.assign(k=1.0)),
    "scale by term": Case(svm, "sp ~ sex + FL + RW", data=crabs, scale=[True, False, True]),
    "scale by column": Case(svm, measures, species, scale=[True, False, True, False]),
    "no scaling": on_flowers(svm, scale=False, fitted=False),
    "linear": Case(svm, "sp ~ FL + RW + CW", data=crabs, kernel="lin", probes=[NAMED_COEF]),
    "polynomial": on_flowers(svm, kernel="polynomial", degree=4, coef0=1, gamma=0.3),
    "sigmoid": on_flowers(svm, kernel="sigmoid", coef0=-0.5),
    "class weights": on_flowers(svm, class_weights={"virginica": 0.3, "versicolor": 7}),
    "inverse weights": Case(svm, "Type ~ .", data=glass, class_weights="inverse", cost=50),
    "misspelt weight": on_flowers(svm, class_weights={"rose": 2}, fails=True),
    "nu classes": Case(svm, "sex ~ FL + RW + CL", data=crabs, type="nu-c", nu=0.3, cross=3),
    "nu with probabilities": on_flowers(svm, type="nu-c", probability=True),
    "infeasible nu": Case(svm, "Type ~ .", data=glass, type="nu-c", fails=True),
    "one class": Case(svm, measures, nu=0.2, cross=4),
    "one class by formula": Case(svm, "~ wt + hp", data=cars, kernel="linear"),
    "probabilities of two classes": Case(svm, "sex ~ FL + RW", data=crabs, probability=True),
    "probabilities of six": Case(svm, "Type ~ .", data=glass, probability=True, cross=3, seed=4),
    "leave one out": Case(svm, "factor(am) ~ wt + hp", data=cars, cross=32),
    "too many folds": on_cars(svm, cross=33, fails=True),
    "regression": Case(svm, "medv ~ .", data=boston, newdata=boston.head(9)),
    "regression on factors": Case(svm, "Class ~ .", data=servo, cost=30),
    "regression with sigma and folds": on_cars(svm, probability=True, cross=5, epsilon=0.3),
    "nu regression": on_cars(svm, type="nu-r", nu=0.4, cost=3.3, probability=True, cross=2),
    "weights in regression": on_cars(svm, class_weights={"a": 1}),
    "no support vectors": on_cars(svm, epsilon=50, fails=True),
    "no support vectors, unfitted": on_cars(svm, epsilon=50, fitted=False),
    "only one class": Case(svm, "Species ~ .", data=iris.head(20), fails=True),
    "long path": Case(svm, "medv ~ rm + lstat + nox", data=boston, cost=500, tolerance=1e-5),
    "long path, tiny cache": Case(svm, "sex ~ FL + CL", data=crabs, cost=1e4, cachesize=0),
    "long nu path": Case(svm, "medv ~ rm + lstat", data=boston, type="nu-r", cost=200),
    "no shrinking": Case(svm, "medv ~ rm + lstat", data=boston, cost=100, shrinking=False),
    "NA in a column that is not used": Case(svm, "Temp ~ Wind", data=air, probes=[PADDED]),
    "na.exclude": Case(svm, "Ozone ~ Wind + Temp", data=air, na_action="na.exclude"),
    "na.fail": Case(svm, "Ozone ~ Wind", data=air, na_action="na.fail", fails=True),
    "nullable columns, repeated index": Case(svm, "Ozone ~ .", data=nullable),
    "subset": on_flowers(svm, subset="Sepal.Length > 5"),
    "matrix": Case(svm, measures.to_numpy(), species, subset=np.arange(5, 70)),
    "matrix with NA": Case(svm, gappy, species.mask(np.arange(75) == 30)),
    "vector": Case(svm, cars["wt"].to_numpy(), cars["mpg"].to_numpy()),
    "factor in x": Case(svm, flowers, species, fails=True),
    "infinite value": Case(svm, "mpg ~ I(1 / am)", data=cars, fails=True),
    "ksvm": on_flowers(ksvm, seed=3),
    "ksvm, six classes": Case(ksvm, "Type ~ .", data=glass, C=10, cross=3),
    "ksvm, factors with NA": Case(ksvm, "Class ~ .", data=votes, kpar={"sigma": 0.05}),
    "ksvm, linear": Case(ksvm, "sp ~ sex + FL + CW", data=crabs, kernel="vanilladot", C=100),
    "ksvm, polynomial": on_flowers(ksvm, kernel="poly", kpar={"degree": 2, "scale": 0.5}),
    "ksvm, kernel object": on_flowers(ksvm, kernel=rbfdot(0.2), fit=False, cross=1),
    "ksvm, class weights": on_flowers(
        ksvm, class_weights={"setosa": 1, "versicolor": 0.2, "virginica": 5}, cross=4
    ),
    "ksvm, misdirected weights": on_flowers(
        ksvm, class_weights={"versicolor": 0.2, "virginica": 5, "setosa": 1}
    ),
    "ksvm, whole numbers as classes": Case(ksvm, "gear ~ wt + hp", data=cars, type="C-svc"),
    "ksvm, empty level": Case(ksvm, "Species ~ .", data=two_species),
    "ksvm, matrix": Case(ksvm, measures, species, scaled=[True, False, True, True], tol=0.1),
    "ksvm, regression": Case(ksvm, "medv ~ rm + lstat + chas", data=boston, C=50, cross=3),
    "ksvm, unscaled regression": on_cars(ksvm, scaled=False, epsilon=1, shrinking=False),
    "ksvm, constant column": Case(ksvm, "mpg ~ wt + k", data=cars.assign(k=1.0)),
    "ksvm, no support vectors": on_cars(ksvm, epsilon=50, fails=True),
    "ksvm, probabilities": on_flowers(ksvm, prob_model=True, cross=3, seed=2),
    "ksvm, probabilities of six": Case(ksvm, "Type ~ .", data=glass, prob_model=True, C=4),
    "ksvm, linear probabilities": Case(
        ksvm, crabs.iloc[:, 3:], crabs["sex"], kernel=vanilladot(), C=0.5, prob_model=True
    ),
    "ksvm, polynomial probabilities": Case(
        ksvm, measures, species, kernel=polydot(2, 0.1), prob_model=True, shrinking=False
    ),
    "ksvm, weighted probabilities": Case(
        ksvm, "sex ~ FL + RW", data=crabs, class_weights={"M": 3, "F": 1}, prob_model=True
    ),
    "ksvm, probabilities of a lone row": Case(
        ksvm, "Species ~ .", data=iris.head(51), prob_model=True, fails=True
    ),
    "ksvm, Laplace width": on_cars(ksvm, prob_model=True, cross=2),
    "ksvm, weights as a Series": on_flowers(
        ksvm, class_weights=pd.Series({"virginica": 5, "versicolor": 0.2, "setosa": 1})
    ),
    "class weights from value_counts": Case(
        svm, "Type ~ .", data=glass, class_weights=9 / glass["Type"].value_counts()
    ),
    "sigest, as in caret": Case(sigest, measures.to_numpy(), scaled=True, na_action="na.omit"),
    "sigest": Case(sigest, "sp ~ .", data=crabs),
    "sigest, matrix": Case(sigest, gappy, frac=1.5, scaled=False, sample_kind="Rounding"),
    "rbfdot": Case(rbfdot, 1 / 3),
    "polydot": Case(polydot, 3, offset=0),
    "vanilladot": Case(vanilladot),
}
