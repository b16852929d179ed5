import numpy as np

from parity._compare._probes import Probe, printed
from parity._compare._tolerances import NUMERICAL
from rcompat import (
    confusionMatrix,
    createTimeSlices,
    datasets,
    expand_grid,
    getTrainPerf,
    mnLogLoss,
    resamples,
    rpart_control,
    seeded,
    train,
    trainControl,
    twoClassSummary,
    varImp,
)
from tests.parity.cases.resampling import UserFunction
from tests.parity.support import Case

iris, kyphosis, cars, air, glass = map(
    datasets.load, ("iris", "kyphosis", "mtcars", "airquality", "Glass")
)
flowers, air = iris.iloc[::2], air[air.Ozone.notna()]
x, y = flowers.iloc[:, :4], flowers.Species
lone = iris.iloc[[0, *range(50, 150, 2)]]
two, three, number = "Kyphosis ~ .", "Species ~ .", "Sepal.Length ~ ."

folds = trainControl("cv", 3)
by_roc = {
    "trControl": trainControl(
        "cv", 3, classProbs=True, summaryFunction=twoClassSummary, savePredictions="final"
    ),
    "metric": "ROC",
}
by_loss = trainControl("boot", 2, classProbs=True, summaryFunction=mnLogLoss, savePredictions=True)
worst_error = UserFunction(
    lambda data, lev, model: {"Worst": (data.weights * (data.obs - data.pred).abs()).max()},
    "function(data, lev, model) c(Worst = max(data$weights * abs(data$obs - data$pred)))",
)
last_row = UserFunction(lambda x, metric, maximize: len(x), "function(x, metric, maximize) nrow(x)")
first_half = UserFunction(
    lambda x, y: {"x": x.iloc[::2], "y": y.iloc[::2]},
    "function(x, y) list(x = x[c(TRUE, FALSE), ], y = y[c(TRUE, FALSE)])",
)


def importance(r="", **arguments):
    table = f"as.matrix(varImp(fit{r})$importance)"
    return [
        Probe(table, table, lambda fit, _: varImp(fit, **arguments).importance, NUMERICAL),
        printed(f"varImp{r}", f"print(varImp(fit{r}))", lambda fit, _: varImp(fit, **arguments)),
    ]


def compared(fit):
    with seeded(5):
        other = train(x, y, "lda", trControl=fit.control)
    return resamples({"first": fit, "lda": other})


_COMPARED = """rows <- fit$trainingData
other <- withr::with_seed(5, train(rows[1:4], rows[[5]], "lda", trControl = fit$control))
both <- resamples(list(first = fit, lda = other))
both$call <- quote(resamples.default(x = models))
"""
AROUND = [
    Probe("values", f"{_COMPARED}both$values", lambda fit, _: compared(fit).values, NUMERICAL),
    printed("resamples", f"{_COMPARED}print(both)", lambda fit, _: compared(fit)),
    printed(
        "summary",
        f"{_COMPARED}resamples <- both; print(summary(resamples))",
        lambda fit, _: compared(fit).summary(),
    ),
    Probe("getTrainPerf", "getTrainPerf(fit)", lambda fit, _: getTrainPerf(fit), NUMERICAL),
    Probe("training rows", "predict(fit)", lambda fit, _: fit.predict()),
    printed(
        "spreads",
        "print(fit, showSD = TRUE, selectCol = TRUE, digits = 3)",
        lambda fit, _: fit.print(showSD=True, selectCol=True, digits=3),
    ),
    *(
        printed(
            f"confusionMatrix, {norm}",
            f'print(confusionMatrix(fit, "{norm}"))',
            lambda fit, _, norm=norm: confusionMatrix(fit, norm),
        )
        for norm in ("none", "average")
    ),
]
OUT_OF_BAG = [Probe("out of bag", "predict(fit)", lambda fit, _: fit.predict())]

CASES = {
    "rf": Case(
        train, three, flowers, ntree=20, trControl=folds, importance=True, probes=importance()
    ),
    "rf, oob": Case(train, x, y, ntree=20, trControl=trainControl("oob"), probes=OUT_OF_BAG),
    "rf, verbose": Case(
        train, number, flowers, ntree=9, trControl=trainControl("cv", 2, verboseIter=True)
    ),
    "rpart": Case(train, two, kyphosis, method="rpart", **by_roc),
    "rpart, ties in varImp": Case(
        train, "mpg ~ .", cars, method="rpart", trControl=folds, probes=importance()
    ),
    "rpart, gaps": Case(
        train, "Ozone ~ .", air, method="rpart", trControl=folds, na_action="na.pass"
    ),
    "rpart, a root alone": Case(
        train,
        "mpg ~ .",
        cars,
        "rpart",
        tuneGrid={"cp": [0, 1]},
        trControl=trainControl("boot632", 2),
    ),
    "rpart2": Case(
        train, number, flowers, method="rpart2", trControl=folds, control=rpart_control(minsplit=5)
    ),
    "treebag": Case(train, three, flowers, method="treebag", nbagg=3, trControl=by_loss),
    "gbm": Case(train, two, kyphosis, method="gbm", tuneLength=2, verbose=False, **by_roc),
    "gbm, classes": Case(
        train, three, iris, method="gbm", tuneLength=2, verbose=False, trControl=folds
    ),
    "nnet": Case(train, two, kyphosis, method="nnet", tuneLength=2, maxit=10, **by_roc),
    "nnet, a fit that fails": Case(
        train,
        three,
        flowers,
        method="nnet",
        tuneGrid=expand_grid(size=[1, 200], decay=0.1),
        trace=False,
        trControl=folds,
    ),
    "avNNet": Case(train, x, y, "avNNet", tuneLength=1, maxit=5, repeats=2, trControl=by_loss),
    "multinom": Case(train, x, y, "multinom", "range", trace=False, trControl=folds),
    "svmRadial": Case(train, two, kyphosis, method="svmRadial", probes=importance(), **by_roc),
    "svmLinear": Case(
        train, "mpg ~ .", cars, method="svmLinear", trControl=folds, probes=importance()
    ),
    "svmPoly, random": Case(
        train, x, y, "svmPoly", trControl=trainControl("cv", 2, search="random")
    ),
    "svmLinear2": Case(train, x, y, "svmLinear2", tuneLength=2, trControl=by_loss),
    "lda, LOOCV": Case(train, x, y, "lda", trControl=trainControl("LOOCV"), probes=importance()),
    "qda, down": Case(
        train, two, kyphosis, method="qda", trControl=trainControl("LGOCV", 3, sampling="down")
    ),
    "glm, imputed": Case(
        train,
        "Ozone ~ . + factor(Month) - Month",
        air,
        method="glm",
        preProcess=["medianImpute", "center"],
        na_action="na.pass",
        trControl=trainControl("boot632", 3),
    ),
    # Equal rows would leave it to R's BLAS whether their probabilities tie, and so decide the ROC.
    "glmStepAIC": Case(
        train,
        two,
        kyphosis.assign(Start=kyphosis.Start + np.arange(81) / 100),
        method="glmStepAIC",
        direction="forward",
        **by_roc,
    ),
    "lm, own measure": Case(
        train,
        "mpg ~ wt + hp",
        cars,
        method="lm",
        weights=np.arange(1.0, 33),
        metric="Worst",
        maximize=False,
        tuneGrid={"intercept": [True, False]},
        trControl=trainControl("cv", 3, summaryFunction=worst_error, selectionFunction=last_row),
    ),
    "lm, time slices": Case(
        train,
        "mpg ~ wt + hp + qsec",
        cars,
        method="lm",
        trControl=trainControl("timeslice", initialWindow=20, horizon=4, skip=2),
        probes=importance(", useModel = FALSE, nonpara = FALSE", useModel=False, nonpara=False)[:1],
    ),
    "knn": Case(train, x, y, "knn", trControl=trainControl("repeatedcv", 4, 3), probes=AROUND),
    "knn, a class of one row": Case(train, three, lone, method="knn", trControl=folds),
    "knn, own sampling": Case(
        train, x, y, "knn", "scale", trControl=trainControl("cv", 2, sampling=first_half)
    ),
    "knn, a quorum": Case(train, x, y, "knn", l=5, trControl=folds),
    "knn, imputed": Case(
        train, "Ozone ~ .", air, "knn", "knnImpute", na_action="na.pass", trControl=folds
    ),
    "knn, six classes": Case(
        train, "Type ~ .", glass, method="knn", trControl=folds, probes=importance()
    ),
    "lvq": Case(train, x, y, "lvq", tuneLength=2, trControl=folds),
    "none": Case(train, x, y, "knn", trControl=trainControl("none", indexFinal=range(5, 70))),
    "an unknown column in the grid": Case(train, x, y, "knn", tuneGrid={"K": 3}, fails=True),
    "time slices": Case(createTimeSlices, np.arange(12.0), 5, 2, fixedWindow=False, skip=1),
}
