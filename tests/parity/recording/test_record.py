"""`parity.record`: the script runs as ever, and the recording holds what it did."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import parity
import rcompat
from parity._recording._model import Earlier
from parity._recording._outcome import verdict_of
from parity._recording._read import read_recording
from parity._recording._record import rscript
from parity._recording._recorder import recorder_text
from parity._recording._replay import replay
from tests.parity.recording.support import verdicts

pytestmark = pytest.mark.live

AWKWARD = """
suppressMessages({library(randomForest); library(rpart); library(nnet); library(e1071)})
d <- read.csv("in put.csv", stringsAsFactors = TRUE); write.csv(d, "out.csv")
noisy <- function(x) { cat("evaluated\\n"); x }
set.seed(1)
rf <- randomForest(Species ~ ., noisy(d[sample(150, 99), ]), ntree = 5, ntrees = 3, zz = stop("no"))
table(predict(rf, d))
g <- glm(am ~ wt, binomial, data = noisy(mtcars[sample(32, 30), ]), subset = mpg < 33)
do.call(glm, list(mpg ~ wt, data = head(mtcars, 5)))
tree <- d |>
  rpart(Species ~ ., data = _, cp = 0.001)
predict(prune(tree, cp = 0.1), d[1:3, ], type = "class")
machine <- function(cost) {
  e1071::svm(Species ~ ., d, cost = cost, probability = TRUE)
}
for (cost in 1:2) print(predict(machine(cost), d[1:2, ], probability = TRUE))
k <- 2; z <- rnorm(32)
h <- glm(mpg ~ poly(wt, k) + z, data = mtcars)
anova(h, update(h, . ~ . + hp), test = "F")
coef(summary(glm(mtcars$mpg ~ mtcars$wt)))
b <- ipred::bagging(Species ~ ., data = noisy(d[sample(150), ]), nbagg = 2)
n <- nnet(Species ~ ., d, size = sample(2:3, 1), maxit = 5)
tuned <- tune.svm(Species ~ ., data = d, cost = 1:2, tunecontrol = tune.control(cross = 2))
predict(tuned$best.model, d[1:2, ])
kernlab::predict(kernlab::ksvm(Species ~ ., data = d, kernel = kernlab::rbfdot(0.1)), d[1:2, ])
invisible(lapply(list(tree), predict, d[1:2, ]))
options(contrasts = c("contr.sum", "contr.poly"), digits = 3)
glm(breaks ~ tension, poisson, warpbreaks)
summary(d); plot(tree); runif(1); ls(all.names = TRUE); commandArgs(TRUE); sys.nframe()
"""
AWKWARD_STEPS = (
    "5 randomForest, 6 predict, 7 glm, 8 glm, 10 rpart, 11 prune, 11 predict, 13 svm, 15 predict, "
    "13 svm, 15 predict, 17 glm, 18 update, 18 anova, 19 glm, 19 summary, 20 bagging, 21 nnet, "
    "22 tune_svm, 23 predict, 24 ksvm, 24 predict, 25 predict, 27 glm"
)


def test_an_awkward_script_runs_unchanged_and_replays(recorded, plain_output, capfd):
    rcompat.datasets.load("iris").to_csv("in put.csv", index=False)
    recording = recorded(AWKWARD)
    assert capfd.readouterr().out == plain_output("analysis.R")
    assert ", ".join(f"{s.place.line} {s.function}" for s in recording.steps) == AWKWARD_STEPS
    assert verdicts(recording) == [("SAME", None)] * len(recording.steps)
    assert verdict_of(recording, replay(recording)) == "SAME"

    forest, predicted, logistic = recording.steps[:3]
    assert (forest.assigned, forest.seeding.seed, forest.arguments_draw) == ("rf", 1, True)
    assert forest.ignored == {"ntrees": "3", "zz": 'stop("no")'}
    assert predicted.arguments["object"] == Earlier(1)
    assert logistic.rows == np.sum(logistic.arguments["data"]["mpg"] < 33)
    assert recording.steps[19].arguments["object"] == Earlier(19, "best.model")
    assert [(x.what, x.matters) for x in recording.unchecked] == [("base::plot", False)]
    assert [(file.path, file.sha256) for file in (recording.script, *recording.files)] == [
        (name, hashlib.sha256(Path(name).read_bytes()).hexdigest())
        for name in ("analysis.R", "in put.csv")
    ]
    assert {"R", "randomForest", "kernlab"} <= set(recording.versions)


def test_what_cannot_be_checked_is_listed_and_the_verdict_is_not_same(recorded):
    recording = recorded("""
        fit <- glm(mpg ~ wt, data = mtcars)
        for (i in 1:2) smooth <- loess(mpg ~ wt, mtcars)
        invisible(predict(smooth))
        try(x <- parallel::mclapply(1:2, function(i) coef(fit), mc.cores = 2))
        double <- function(x) 2 * x
        own <- glm(mpg ~ double(wt), data = mtcars)
        invisible(predict(own))
        try(glm(nothing ~ wt, data = mtcars), silent = TRUE)
        e <- ipred::errorest(Species ~ ., iris, model = function(...) nnet::multinom(...))
        RNGkind("Wichmann-Hill")
        tree <- rpart::rpart(mpg ~ wt, mtcars)
    """)
    listed = [(item.place.line, item.what, item.count) for item in recording.unchecked]
    in_workers = [(4, "stats::coef", 1)] * (os.name == "posix")
    assert listed == [(2, "stats::loess", 2), (3, "stats::predict", 1), *in_workers]
    outcomes = replay(recording)
    assert [outcome.verdict for outcome in outcomes] == ["SAME", *["UNVERIFIED"] * 5]
    words = ("double", "analysis.R:6", "'nothing' not found", "written in R", "generator")
    assert all(word in outcome.reason for word, outcome in zip(words, outcomes[1:]))
    assert verdict_of(recording, outcomes[:1]) == "UNVERIFIED"


def test_the_calls_after_an_error_that_the_script_catches_are_recorded(recorded):
    recording = recorded("""
        fit <- glm(mpg ~ wt + I(2 * wt), data = mtcars)
        try(predict(fit, type = "none"))
        try(update(fit, singular.ok = FALSE))
        try(MASS::lda(Species ~ ., transform(iris, constant = 1)))
        try(randomForest::randomForest(Species ~ ., iris[1:100, ]))
        try(kernlab::ksvm(Species ~ nothing, iris))
        tryCatch(MASS::lda(iris[c(1:4, 1)], iris$Species), warning = function(w) NULL)
        nobs(fit)
    """)
    assert [step.place.line for step in recording.steps] == [*range(1, 9)]
    assert [verdict for verdict, _ in verdicts(recording)] == ["SAME", *["UNVERIFIED"] * 6, "SAME"]
    assert "constant within groups" in recording.steps[3].error and not recording.unchecked


def test_the_script_sees_only_its_own_memory_settings(recorded, monkeypatch, capfd):
    monkeypatch.setenv("R_VSIZE", "70M")
    monkeypatch.delenv("R_NSIZE", raising=False)
    recorded('cat(Sys.getenv(c("R_VSIZE", "R_NSIZE", "PARITY_MEMORY"), "unset"))')
    assert capfd.readouterr().out == "70M unset unset"


def test_a_script_is_taken_as_editors_save_it(recorded):
    recording = recorded(
        "\ufeff# Größe\r\nfit <- glm(mpg ~ wt,\r\n  data = mtcars)\r\nnobs(fit)\r\n"
    )
    assert [step.place.line for step in recording.steps] == [2, 4] and not recording.incomplete
    Path("wide.R").write_text("1", "utf-16")
    with pytest.raises(parity.InputError, match="UTF-16"):
        parity.record("wide.R", "out")


@pytest.mark.parametrize(
    "ending, problem",
    [
        ("stop('no more')", "stopped at line 2. Error: no more"),
        pytest.param(
            "tools::pskill(Sys.getpid(), tools::SIGINT); Sys.sleep(5)",
            "interrupted at line 2",
            marks=pytest.mark.skipif(os.name != "posix", reason="Windows has no such signal"),
        ),
        ("quit(status = 3)", "quit with status 3"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL); Sys.sleep(5)", "killed"),
        ("closeAllConnections(); rm(list = ls(all.names = TRUE)); coef(glm(cars)); q()", None),
    ],
)
def test_a_script_that_ends_early_leaves_its_calls(recorded, ending, problem):
    recording = recorded(f"fit <- glm(mpg ~ wt, data = mtcars)\n{ending}\ncoef(fit)\n")
    outcomes = replay(recording)
    assert outcomes[0].verdict == "SAME"
    if problem is None:
        assert recording.incomplete is None and len(outcomes) == 3
    else:
        assert problem in recording.incomplete
        assert verdict_of(recording, outcomes) == "UNVERIFIED"


def test_a_document_has_its_params(recorded):
    recording = recorded(
        """
        ---
        params:
          rows:
            label: How many
            value: 25
        ---
        `r nobs(lm(mpg ~ wt, head(mtcars, params$rows)))`
        """,
        "report.qmd",
    )
    if "knitr" in (recording.incomplete or ""):
        pytest.skip("R lacks knitr")
    assert recording.steps[0].rows == 25


def test_a_document_runs_its_chunks_and_inline_code(recorded, capfd):
    name = "report.Rmd"
    recording = recorded(
        """
        ---
        title: "Trees, à la `rpart`"
        ---
        ```{r setup, include=FALSE}
        wanted <- FALSE
        fit <- glm(mpg ~ wt, data = mtcars)
        ```
        Its AIC is `r round(AIC(fit))`.
        ```{r, eval=FALSE}
        not R at all
        ```
        ```{r}
        #| eval: false
        glm(cars)
        ```
        ```{r later, eval = wanted}
        glm(cars)
        ```
        ```{r, error=TRUE}
        stop("shown")
        nobs(fit)
        ```
        ```r
        glm(cars)
        ```
        ```{python}
        print(1)
        ```
        """,
        name,
    )
    assert capfd.readouterr().out == "[1] 166\n[1] 32\n"
    assert [str(step.place) for step in recording.steps] == [f"{name}:{n}" for n in (6, 8, 21)]
    assert [item.place.line for item in recording.unchecked] == [26]
    assert recording.incomplete is None


def test_the_recorder_is_one_file_for_an_r_without_python(tmp_path):
    (tmp_path / "recorder.R").write_text(recorder_text(), "ascii")
    (tmp_path / "more.R").write_text("grown <- function(n)\n  rpart::rpart(mpg ~ ., mtcars[1:n, ])")
    (tmp_path / "my script.R").write_text('source("more.R")\nx <- grown(commandArgs(TRUE))\n')
    code = 'source("recorder.R"); parity_record("my script.R", "out", "25"); cat(ls())'
    (tmp_path / "start.R").write_text(code)
    run = subprocess.run([rscript(), "start.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "parity_record" and "holds the script and its data" in run.stderr
    recording = read_recording(tmp_path / "out")
    assert [(str(step.place), step.rows) for step in recording.steps] == [("more.R:2", 25)]
    assert (recording.script_arguments, recording.files[0].path) == (("25",), "more.R")
    assert verdicts(recording) == [("SAME", None)]


def test_the_command_gives_the_script_its_arguments_and_its_output(tmp_path):
    (tmp_path / "a.R").write_text("cat(commandArgs(TRUE)); fit <- glm(cars); stop('late')")
    command = [sys.executable, "-m", "parity", "record", "a.R", "--out", "out", "--", "--n", "a b"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "--n a b") and "INCOMPLETE" in run.stderr


def test_bad_input_is_refused_before_r_runs(tmp_path):
    (script := tmp_path / "a.R").write_text("1")
    (port := tmp_path / "a.py").write_text("1")
    for arguments, words in [
        ((tmp_path / "none.R", tmp_path / "out"), "no file"),
        ((port, tmp_path / "out"), "not an .R"),
        ((script, tmp_path), "holds other files"),
        ((script, port), "cannot be"),
    ]:
        with pytest.raises(parity.InputError, match=words):
            parity.record(*arguments)
