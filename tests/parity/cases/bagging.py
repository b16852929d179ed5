from parity._compare._probes import Probe
from parity._compare._tolerances import BITS
from rcompat import bagging, datasets, ipredbagg, rpart_control
from tests.parity.cases.tree import with_gaps
from tests.parity.support import Case

load = datasets.load
kyphosis, iris, mtcars, air = (
    load("kyphosis"),
    load("iris")[::2],
    load("mtcars"),
    load("airquality"),
)
cars, glass, boston = load("cu.summary"), load("Glass")[::3], load("BostonHousing")[::5]
cancer = load("BreastCancer")[:120]

PRUNED = Probe(
    "pruned",
    'predict(prune(fit, 0.1), newdata, type = "prob")',
    lambda fit, newdata: fit.prune(0.1).predict(newdata, "prob"),
    BITS,
)
WEIGHTED_OUT_OF_BAG = Probe(
    "out of bag weighted",
    'predict(fit, aggregation = "weighted")',
    lambda fit, _: fit.predict(aggregation="weighted"),
    BITS,
)

CASES = {
    "two classes": Case(bagging, "Kyphosis ~ .", kyphosis, coob=True, probes=[PRUNED]),
    "three classes": Case(bagging, "Species ~ .", iris, nbagg=10, probes=[WEIGHTED_OUT_OF_BAG]),
    "six classes with ties": Case(bagging, "Type ~ .", glass, nbagg=3),
    "ordered factors": Case(bagging, "Class ~ .", cancer.drop(columns="Id"), nbagg=4),
    "factors": Case(bagging, "Type ~ .", cars, nbagg=4, sample_kind="Rounding"),
    "incomplete rows kept": Case(bagging, "Type ~ .", cars, nbagg=3, na_action="na.rpart"),
    "gaps only in new data": Case(
        bagging, "Species ~ .", iris, nbagg=4, newdata=with_gaps(iris, 3)
    ),
    "regression": Case(
        bagging, "medv ~ .", boston, nbagg=10, coob=True, probes=[WEIGHTED_OUT_OF_BAG]
    ),
    "regression drops incomplete rows": Case(bagging, "Ozone ~ .", air, "Month > 5", nbagg=3),
    "a removed variable stays": Case(bagging, "mpg ~ . - wt", mtcars, nbagg=3),
    "expressions": Case(bagging, "log(mpg) ~ log(wt) + hp - 1", mtcars, nbagg=3),
    "subsamples": Case(bagging, "Species ~ .", iris, nbagg=10, ns=30, coob=True),
    "large samples": Case(bagging, "mpg ~ .", mtcars, nbagg=2, ns=100),
    "one tree": Case(bagging, "Species ~ .", iris, nbagg=1),
    "control with folds": Case(bagging, "Species ~ .", iris, nbagg=3, control=rpart_control(cp=0)),
    "without the data": Case(bagging, "Species ~ .", iris, nbagg=3, keepX=False),
    "x and y": Case(ipredbagg, iris["Species"], iris.iloc[:, :4], nbagg=4),
    "a matrix": Case(ipredbagg, mtcars["mpg"].to_numpy(), mtcars[["wt", "hp"]].to_numpy(), 10),
    "x and y with gaps": Case(ipredbagg, air["Ozone"], with_gaps(air.iloc[:, 1:], 4), nbagg=3),
    "too few trees for coob": Case(bagging, "mpg ~ .", mtcars, nbagg=9, coob=True, fails=True),
    "logical response": Case(bagging, "am == 1 ~ .", mtcars, fails=True),
    "a sample of the first class only": Case(bagging, "Species ~ .", iris[:26], fails=True),
}
