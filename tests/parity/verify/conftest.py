"""A small trial, its R analysis recorded once, and a true port of it."""

import contextlib
import shutil

import numpy as np
import pandas as pd
import pytest

import parity
import rcompat

ANALYSIS = """\
suppressMessages({library(randomForest); library(e1071); library(rpart)})
trial <- read.csv("trial.csv", stringsAsFactors = TRUE)
trial$stage <- factor(trial$stage)
trial$arm <- factor(trial$arm, levels = c("placebo", "low", "high"))
overall <- glm(died ~ age + therapy + stage + arm, family = binomial, data = trial)
limits <- confint.default(overall)
trial$marker <- as.numeric(scale(trial$marker))
set.seed(1)
rows <- sample(nrow(trial), 200)
train <- trial[rows, ]
test <- trial[-rows, ]
forest <- randomForest(died ~ ., data = train, ntree = 15)
risk <- predict(forest, test, type = "prob")
pdf(NULL); varImpPlot(forest); small <- rpart.control(cp = 0.002)
tree <- rpart(died ~ age + marker, data = trial, subset = age > 40, control = small)
for (cost in c(1, 2, 4)) {
  machine <- svm(died ~ age + marker, data = train, cost = cost)
  labels <- predict(machine, test)
}
"""

PORT = """\
import numpy as np, pandas as pd, rcompat as rc
trial = rc.read_csv("trial.csv", stringsAsFactors=True)
trial["stage"] = rc.factor(trial["stage"])
trial["arm"] = rc.factor(trial["arm"], levels=["placebo", "low", "high"])
overall = rc.glm("died ~ age + therapy + stage + arm", family="binomial", data=trial)
limits = rc.confint_default(overall)
trial["marker"] = rc.scale(trial["marker"])
rc.set_seed(1)
rows = rc.sample(len(trial), 200)
train = trial.iloc[rows - 1]
test = trial.drop(index=train.index)
forest = rc.randomForest("died ~ .", data=train, ntree=15)
risk = forest.predict(test, type="prob")
tree = rc.rpart("died ~ age + marker", data=trial, subset="age > 40", cp=0.002)
for cost in (1, 2, 4):
    machine = rc.svm("died ~ age + marker", data=train, cost=cost)
    labels = rc.predict(machine, test)
"""


def made_up_trial(rows=300):
    draws = np.random.default_rng(1)
    age = draws.integers(30, 90, rows)
    return pd.DataFrame(
        {
            "age": age,
            "marker": draws.lognormal(size=rows).round(2),
            "therapy": draws.choice(["None", "Chemo", "Radio"], rows, p=[0.6, 0.2, 0.2]),
            "stage": draws.integers(1, 4, rows),
            "arm": draws.choice(["placebo", "low", "high"], rows),
            "died": np.where(draws.random(rows) < age / 120, "yes", "no"),
        }
    )


@pytest.fixture(scope="package")
def recorded_trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    made_up_trial().to_csv(folder / "trial.csv", index=False)
    (folder / "analysis.R").write_text(ANALYSIS, "utf-8")
    with contextlib.chdir(folder):
        assert parity.record("analysis.R", "recording").incomplete is None
    return folder


@pytest.fixture
def trial(recorded_trial, tmp_path, monkeypatch):
    """The current folder is a copy that holds the data, the R script and its recording."""
    shutil.copytree(recorded_trial, tmp_path / "trial")
    monkeypatch.chdir(tmp_path / "trial")
    return tmp_path / "trial"


def edited(*changes, port=PORT):
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in port
        port = port.replace(old, new)
    return port


def verified(port, folder="recording"):
    """In this process, from a stream that the R script never had."""
    with rcompat.seeded(987), contextlib.suppress(rcompat.RCompatError, TypeError):
        with parity.verifying(folder, check=False) as result:
            exec(compile(port, "analysis.py", "exec"), {})
    return result
