from rcompat import adaboost, datasets, rpart_control
from tests.parity.support import Case

load = datasets.load
kyphosis, iris = load("kyphosis"), load("iris")
STUMPS = rpart_control(maxdepth=1, cp=-1, minsplit=2, xval=0)

CASES = {
    "reweighted": Case(adaboost, "Kyphosis ~ .", kyphosis, n_rounds=12),
    "resampled": Case(adaboost, "Kyphosis ~ .", kyphosis, n_rounds=8, resample=True),
    "resampled by alias": Case(adaboost, "Class ~ .", load("Sonar"), n_rounds=3, resample=True),
    "stumps": Case(adaboost, "sex ~ . - index", load("crabs")[::2], n_rounds=20, control=STUMPS),
    "factors and gaps": Case(adaboost, "Class ~ .", load("HouseVotes84")[:120], n_rounds=6),
    "many classes": Case(adaboost, "Type ~ .", load("Glass"), "RI > 1.517", n_rounds=5),
    "numbers as classes, with folds": Case(
        adaboost, "low ~ age + lwt + smoke", load("birthwt"), n_rounds=3, control=rpart_control()
    ),
    "a perfect tree ends it": Case(adaboost, "Species ~ .", iris[:100]),
    "a later perfect tree": Case(
        adaboost, "Species ~ .", iris[50:], control=rpart_control(4, xval=0)
    ),
    "a weak tree ends it": Case(
        adaboost, "Kyphosis ~ Age", kyphosis, resample=True, control=STUMPS
    ),
    "a weak first tree": Case(adaboost, "Type ~ Fe", load("Glass"), control=STUMPS, fails=True),
    "one class": Case(adaboost, "Species ~ .", iris[:50], fails=True),
}
