from functools import partial

import numpy as np

from parity._compare._probes import Probe, fields
from parity._r._conversion import code, to_r
from rcompat import (
    bagging,
    control_errorest,
    datasets,
    errorest,
    glm,
    knn,
    lda,
    nnet,
    predict,
    randomForest,
    rpart,
    rpart_control,
    svm,
    tune,
    tune_control,
    tune_knn,
    tune_nnet,
    tune_randomForest,
    tune_rpart,
    tune_svm,
)
from tests.parity.support import Case


class UserFunction:
    """A user's own function, written in both languages."""

    def __init__(self, python, r):
        self.python, self.r = python, r

    def __call__(self, *args, **kwargs):
        return self.python(*args, **kwargs)


to_r.register(UserFunction, lambda function: code(function.r))

classes = partial(predict, type="class")
lda_classes = UserFunction(
    lambda fit, new: predict(fit, new).class_,
    "function(fit, newdata) predict(fit, newdata)$class",
)
neighbours = UserFunction(
    lambda formula, data: lambda new: knn(data.iloc[:, 1:], new.iloc[:, 1:], data.iloc[:, 0], 4),
    "function(formula, data) function(newdata) class::knn(data[-1], newdata[-1], data[[1]], 4)",
)
absolute_error = UserFunction(
    lambda truth, guess: np.abs(truth - guess).mean(), "function(a, b) mean(abs(a - b))"
)
median, largest = UserFunction(np.median, "median"), UserFunction(np.max, "max")

iris, glass, air, cars = map(datasets.load, ("iris", "Glass", "airquality", "mtcars"))
kyphosis, cancer = datasets.load("kyphosis"), datasets.load("BreastCancer").drop(columns="Id")
x, y = iris.iloc[:, :4], iris.Species
best_forest = Probe(
    "votes", "c(fit$best.model$votes)", lambda fit, _: np.ravel(fit.best_model.votes, "F")
)
few = tune_control(cross=3)
costs = {"cost": [0.1, 1.0, 10.0]}


def tuned_svm(**settings):
    return Case(tune, svm, "Species ~ .", data=iris, ranges=costs, tunecontrol=settings)


def estimated(formula, data, model, estimator="cv", predict=None, fails=False, **settings):
    para = control_errorest(predictions=True, **settings)
    arguments = {"model": model, "predict": predict, "estimator": estimator, "est_para": para}
    return Case(errorest, formula, data, fails=fails, **arguments)


CASES = {
    "tune on a grid": Case(
        tune,
        svm,
        "Type ~ .",
        data=glass,
        ranges={"gamma": 2.0 ** np.arange(-3, 0), "cost": [1.0, 16.0]},
        probes=fields("method best.model$index"),
    ),
    "tune without ranges": Case(tune, "svm", "Species ~ .", data=iris, probes=fields("method")),
    "tune with x and y": Case(tune, svm, x, y, ranges={"kernel": ["radial", "linear"]}, cost=3),
    "tune with a matrix": Case(tune, svm, x.to_numpy(), y, ranges=costs, tunecontrol=few),
    "tune with one vector": Case(tune, svm, cars.wt.to_numpy(), cars.mpg, ranges=costs),
    "tune, fixed split": tuned_svm(sampling="fix", fix=0.4),
    "tune, bootstrap": tuned_svm(sampling="boot", nboot=4, boot_size=0.55),
    "tune, fold borders on whole numbers": Case(tune, svm, x[1:], y[1:], tunecontrol={"cross": 37}),
    "tune, keeping nothing": tuned_svm(cross=4, best_model=False, performances=False),
    "tune, other aggregates": tuned_svm(sampling_aggregate=median, sampling_dispersion=largest),
    "tune, leave-one-out": Case(tune, glm, "mpg ~ wt", data=cars, tunecontrol={"cross": 32}),
    "tune, more folds than rows": Case(tune, svm, x, y, tunecontrol={"cross": 151}, fails=True),
    "tune, one fold": Case(tune, svm, x, y, tunecontrol={"cross": 1}, fails=True),
    "tune, random search": Case(
        tune,
        svm,
        x,
        y,
        ranges={"gamma": [0.01, 0.1, 1.0], **costs},
        tunecontrol=tune_control(random=4, cross=3),
    ),
    "tune with a validation set": Case(
        tune,
        svm,
        x[::2],
        y[::2],
        validation_x=x[1::2],
        validation_y=y[1::2],
        ranges=costs,
        tunecontrol={"sampling": "fix"},
    ),
    "tune with a validation frame": Case(
        tune,
        svm,
        "Species ~ .",
        data=iris[::2],
        validation_x=iris[1::2],
        tunecontrol={"sampling": "bootstrap", "nboot": 3},
    ),
    "tune on incomplete rows": Case(tune, svm, "Ozone ~ .", data=air, ranges=costs),
    "tune with an error function": Case(
        tune, svm, "mpg ~ .", data=cars, ranges=costs, tunecontrol={"error_fun": absolute_error}
    ),
    "tune without a response": Case(
        tune, svm, "~ .", data=x, ranges={"nu": [0.1, 0.5]}, type="one-classification"
    ),
    "tune of a forest, repeated": Case(
        tune,
        randomForest,
        "Species ~ .",
        data=iris,
        ranges={"mtry": [1, 3]},
        tunecontrol=tune_control(cross=3, nrepeat=2, repeat_aggregate=largest),
        ntree=11,
        probes=[best_forest],
    ),
    "tune of lda": Case(tune, lda, "Type ~ RI + Na + Al", data=glass, predict_func=lda_classes),
    "tune of rpart": Case(
        tune, rpart, "Type ~ .", data=glass, ranges={"cp": [0.1, 0.01]}, predict_func=classes
    ),
    "tune of rpart, by probabilities": Case(tune, rpart, "Type ~ .", data=glass, fails=True),
    "tune.svm": Case(tune_svm, "Species ~ .", data=iris, gamma=[0.1, 1.0], cost=[1.0, 4.0]),
    "tune.nnet": Case(tune_nnet, "Kyphosis ~ .", data=kyphosis, size=[1, 2], maxit=15),
    "tune.nnet, regression": Case(
        tune_nnet, x.iloc[:, 1:], x.iloc[:, 0], size=2, linout=True, tunecontrol=few
    ),
    "tune.randomForest": Case(
        tune_randomForest, x, y, nodesize=[1, 9], ntree=9, tunecontrol=few, probes=[best_forest]
    ),
    "tune.rpart": Case(tune_rpart, "Kyphosis ~ .", kyphosis, minbucket=[2, 12], cp=[0.0, 0.05]),
    "tune.rpart, regression": Case(tune_rpart, "mpg ~ .", cars, minsplit=[5, 10, 15]),
    "tune.knn": Case(tune_knn, x.round(), y, k=[1, 4, 9], l=[0, 3], probes=fields("method")),
    "errorest": Case(errorest, "Species ~ .", iris, model=svm),
    "errorest with a subset": Case(errorest, "Type ~ Na + Mg", glass, "RI > 1.517", model=svm),
    "errorest on incomplete rows": Case(errorest, "Class ~ .", cancer, model=randomForest, ntree=6),
    "errorest keeping incomplete rows": Case(
        errorest, "Ozone ~ .", air, na_action="na.pass", model=rpart
    ),
    "errorest of nnet": Case(
        errorest, "mpg ~ wt", cars, model=nnet, size=1, linout=True, trace=False, maxit=20
    ),
    "errorest with a control": Case(
        errorest, "Type ~ .", glass, model=rpart, predict=classes, control=rpart_control(cp=0.05)
    ),
    "errorest of bagging": Case(errorest, "Species ~ .", iris, model=bagging, nbagg=4),
    "cv of a model that is a function": estimated("Species ~ .", iris.round(), neighbours),
    "cv in data order": estimated("Kyphosis ~ .", kyphosis, svm, k=7, random=False),
    "cv, stratified, with a rare class": estimated("Type ~ .", glass, svm, strat=True),
    "cv, keeping models": estimated("Species ~ .", iris, lda, "cv", lda_classes, getmodels=True),
    "cv on given folds": estimated("Species ~ .", iris, svm, list_tindx=[[5, 60, 3], [120, 71]]),
    "cv of numbers": estimated("Ozone ~ Temp + Wind", air, glm, k=7),
    "cv of numbers on given folds": estimated("mpg ~ .", cars, svm, list_tindx=[[9, 2], [30]]),
    "cv of numbers, more folds than rows": estimated("mpg ~ wt", cars, rpart, k=35),
    "cv of classes, more folds than rows": estimated("Species ~ .", iris, svm, k=160, fails=True),
    "cv by probabilities": estimated("Species ~ .", iris, rpart, fails=True),
    "bootstrap": estimated("Type ~ .", glass, rpart, "boot", classes, nboot=8),
    "bootstrap of numbers": estimated("mpg ~ wt + hp", cars, glm, "boot"),
    "bootstrap on given samples": estimated(
        "Species ~ .", iris, svm, "boot", list_tindx=[np.arange(1, 151, by) for by in (2, 3, 7)]
    ),
    "bootstrap with two samples": estimated("Species ~ .", iris, svm, "boot", nboot=2, fails=True),
    "632plus": estimated("Species ~ .", iris.round(), neighbours, "632plus", nboot=12),
    "632plus of numbers": estimated("mpg ~ wt", cars, glm, "632plus", fails=True),
    "both bootstraps": estimated("Kyphosis ~ .", kyphosis, svm, ["632plus", "boot"], nboot=5),
}
