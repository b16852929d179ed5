"""A loop's later rounds are ended and written in batches, and yet recorded as they were."""

from dataclasses import replace

import numpy as np
import pytest

from parity._recording._model import Earlier
from tests.parity.recording.support import verdicts

pytestmark = pytest.mark.live


def test_a_long_loop_stays_small_and_is_still_checked(recorded):
    recording = recorded("""
        line <- lm(dist ~ speed, cars)
        for (i in 1:399) nobs(line) # from here on the recorder is compiled
        for (i in 1:60) {
          if (i %% 2) set.seed(i)
          noise <- runif(700)
          rows <- sample(150, 120, replace = TRUE)
          fit <- nnet::nnet(Species ~ ., iris[rows, ], size = 1, maxit = 2, trace = FALSE)
          noise <- runif(700)
          predict(fit, iris[-rows, ])
        }
    """)
    assert sum(path.stat().st_size for path in recording.folder.iterdir()) < 400_000
    assert [step.is_brief for step in recording.steps[400::2]][3:] == [True] * 57
    assert verdicts(recording) == [("SAME", None)] * 520

    last = recording.steps[-1].arguments["newdata"]
    last.iloc[7, 0] += 1e-9
    steps = [replace(step, number=n) for n, step in enumerate(recording.steps[-2:], start=1)]
    steps[1] = replace(steps[1], arguments={"object": Earlier(1), "newdata": last})
    spoiled = verdicts(replace(recording, steps=tuple(steps)))
    assert spoiled[0] == ("SAME", None) and "checksum" in spoiled[1][1]


def test_a_prediction_is_tied_to_its_own_model_though_r_reuses_addresses(recorded):
    recording = recorded("""
        line <- lm(dist ~ speed, cars)
        one <- function(i) {
          fit <- e1071::naiveBayes(Species ~ ., iris[-c(i, 50 + i, 100 + i), ])
          predict(line)
          lm(dist ~ 1, cars) # so that `fit` is not the last model
          predict(fit, iris[71, ], type = "raw")
        }
        for (i in 1:40) {
          one(i)
          .AutoloadEnv$.parity$write_all() # as after a slow round, so that no model is held
          gc()
        }
    """)
    used = [step.arguments["object"].step for step in recording.steps if step.function == "predict"]
    assert used == [step for fitted in range(2, 162, 4) for step in (1, fitted)]
    assert verdicts(recording) == [("SAME", None)] * 161


def test_the_later_rounds_of_a_loop_answer_as_the_first(recorded):
    recording = recorded("""
        one <- function(rows, family) {
          tree <- rpart::rpart(Species ~ ., iris[rows, ], xval = 2)
          predict(prune(tree, 0.1), iris[-rows, ])
          glm(Sepal.Length ~ Petal.Width, family(), iris[rows, ])
        }
        library(rpart)
        for (i in 1:55) one(sample(150, 100), if (i %% 2) gaussian else Gamma)
    """)
    assert all(step.is_brief for step in recording.steps[-4:])
    assert verdicts(recording) == [("SAME", None)] * 220


def test_a_loop_is_recorded_as_it_was_though_its_data_changes_in_place(recorded):
    recording = recorded("""
        if (!requireNamespace("data.table", quietly = TRUE)) q()
        table <- data.table::as.data.table(mtcars)
        for (i in 1:8) {
          data.table::set(table, i, "mpg", 0)
          fits <- list(lm(mpg ~ wt, table), lm(table$mpg ~ table$wt))
        }
    """)
    if not recording.steps:
        pytest.skip("R lacks data.table")
    zeros = [np.sum(step.arguments["data"]["mpg"] == 0) for step in recording.steps[::2]]
    assert zeros == [*range(1, 9)] and verdicts(recording) == [("SAME", None)] * 16


def test_each_round_has_its_own_variables_and_options(recorded):
    recording = recorded("""
        gappy <- warpbreaks; gappy$breaks[3] <- NA
        z <- numeric(54)
        for (i in 1:80) {
          z[1] <- i
          options(
            contrasts = c(if (i %% 3) "contr.treatment" else "contr.sum", "contr.poly"),
            na.action = if (i %% 2) "na.omit" else "na.exclude"
          )
          fit <- lm(breaks ~ tension + z, gappy)
          predict(fit)
          fit$coefficients[1] <- 0
        }
    """)
    assert [step.arguments["data"]["z"][0] for step in recording.steps[::2]] == [*range(1, 81)]
    assert verdicts(recording) == [("SAME", None)] * 160


def test_each_round_has_its_own_seed_though_an_unchecked_call_follows_that(recorded):
    recording = recorded("""
        one <- function() nnet::nnet(dist ~ speed, cars, size = 1, maxit = 1, trace = FALSE)
        for (i in 1:50) {
          set.seed(i)
          if (i %% 10 == 0) loess(dist ~ speed, cars)
          one()
        }
    """)
    assert [step.seeding.seed for step in recording.steps] == [*range(1, 51)]
    assert verdicts(recording) == [("SAME", None)] * 50


@pytest.mark.parametrize("ending", ["stop('no more')", "quit(status = 3)"])
def test_a_script_that_ends_within_a_loop_leaves_all_its_rounds(recorded, ending):
    recording = recorded(
        f"for (i in 1:99) {{ lm(dist ~ speed, cars[-i, ]); if (i == 20) {ending} }}"
    )
    assert recording.incomplete and verdicts(recording) == [("SAME", None)] * 20


def test_a_round_that_the_recorder_fails_on_is_listed_and_costs_no_other(recorded):
    recording = recorded("""
        recorder <- .AutoloadEnv$.parity
        sound <- recorder$frame_inputs
        recorder$frame_inputs <- function(seen, ...) {
          if (nrow(seen$data) == 22) stop("broken") else sound(seen, ...)
        }
        recorder$now$is_compiled <- TRUE
        for (n in 11:40) lm(dist ~ speed, cars[1:n, ])
    """)
    assert [step.rows for step in recording.steps] == [n for n in range(11, 41) if n != 22]
    assert [(it.place.line, it.reason) for it in recording.unchecked] == [
        (7, "the recorder failed: broken")
    ]
