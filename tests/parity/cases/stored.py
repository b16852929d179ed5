"""One small fit of each model class. tests/stored holds their pickles, so these never change."""

import rcompat as rc
from tests.parity.cases import bootstrap
from tests.parity.support import Case

iris = rc.datasets.load("iris").iloc[::3]
cars = rc.datasets.load("mtcars")
breaks = rc.datasets.load("warpbreaks")
x, species = iris.iloc[:, :4], iris["Species"]
cv = {"sampling": "cross", "cross": 3}

CASES = {
    "AdaBoost": Case(rc.adaboost, "wool ~ .", breaks, n_rounds=3),
    "Bagging": Case(rc.bagging, "Species ~ .", iris, nbagg=3),
    "Boot": Case(rc.boot, bootstrap.mpg, bootstrap.mean, 20),
    "BootCI": Case(rc.boot_ci, bootstrap.replicates, 0.9),
    "BootstrapEstimates": Case(
        rc.errorest,
        "Species ~ .",
        iris,
        model=rc.svm,
        estimator=["boot", "632plus"],
        est_para=rc.control_errorest(nboot=3),
    ),
    "Codebook": Case(rc.lvqinit, x, species, 6),
    "DummyVars": Case(rc.dummyVars, "~ .", breaks),
    "ErrorEstimate": Case(rc.errorest, "mpg ~ wt", cars, model=rc.rpart),
    "GBMModel": Case(rc.gbm, "breaks ~ .", "gaussian", breaks, n_trees=5, n_minobsinnode=3),
    "Glm": Case(rc.glm, "breaks ~ wool * tension", rc.poisson(link="sqrt"), breaks),
    "GlmCrossValidation": Case(rc.cv_glm, cars, rc.glm("mpg ~ wt", data=cars), K=4),
    "Knn3": Case(rc.knn3, x, species),
    "Knnreg": Case(rc.knnreg, cars[["wt", "hp"]], cars["mpg"]),
    "KsvmModel": Case(rc.ksvm, "Species ~ .", iris),
    "LDAModel": Case(rc.lda, "Species ~ poly(Sepal.Length, 2) + scale(Petal.Width)", iris),
    "Lm": Case(rc.lm, "mpg ~ wt + hp", cars),
    "Multinom": Case(rc.multinom, "tension ~ .", breaks, trace=False),
    "NaiveBayes": Case(rc.naiveBayes, "wool ~ .", breaks, laplace=1),
    "NegBin": Case(rc.glm_nb, "breaks ~ wool + tension", breaks),
    "Nnet": Case(rc.nnet, "Species ~ .", iris, size=2, maxit=20, trace=False),
    "Prcomp": Case(rc.prcomp, x, scale_=True),
    "PreProcess": Case(rc.preProcess, x),
    "QDAModel": Case(rc.qda, "Species ~ Sepal.Length + log(Petal.Width)", iris),
    "RandomForest": Case(rc.randomForest, "Species ~ .", iris, ntree=5, importance=True),
    "Roc": Case(rc.roc, cars["am"], cars["wt"]),
    "Rpart": Case(rc.rpart, "breaks ~ .", breaks),
    "SOMModel": Case(rc.batchSOM, x, rc.somgrid(2, 2), [1.5, 1, 0]),
    "SvmModel": Case(rc.svm, "Species ~ .", iris, probability=True),
    "Train": Case(
        rc.train,
        x,
        species,
        "avNNet",
        tuneLength=1,
        maxit=5,
        repeats=2,
        trace=False,
        trControl=rc.trainControl("cv", 2),
    ),
    "Tuning": Case(
        rc.tune,
        rc.svm,
        "mpg ~ wt",
        data=cars,
        ranges={"cost": [1, 4]},
        tunecontrol=rc.tune_control(**cv),
    ),
}
