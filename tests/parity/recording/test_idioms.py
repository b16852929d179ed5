"""What R's own idioms leave on an argument or a result is no difference in the fit."""

from dataclasses import replace

import pytest

from parity._recording._replay import replay

pytestmark = pytest.mark.live


def others(recording):
    outcomes = replay(recording)
    return [(it.step.code, it.verdict, it.reason) for it in outcomes if it.verdict != "SAME"]


def test_a_number_may_have_the_name_that_indexing_left_on_it(recorded):
    recording = recorded("""
        best <- c(mtry = 3, cost = 2, cp = 0.02)
        sigma <- kernlab::sigest(mpg ~ ., mtcars)[2]
        randomForest::randomForest(mpg ~ ., mtcars, mtry = best["mtry"], ntree = 5)
        e1071::svm(Species ~ ., iris, cost = best["cost"], class.weights = c(virginica = 3))
        rpart::rpart(mpg ~ ., mtcars, control = rpart::rpart.control(cp = best["cp"]))
        kernlab::ksvm(Species ~ ., iris, kpar = list(sigma = sigma))
        kernlab::ksvm(Species ~ ., iris, kernel = kernlab::rbfdot(sigma))
        class::knn(iris[-5], iris[-5], iris$Species, k = data.frame(k = 3))
    """)
    assert len(recording.steps) == 7 and others(recording) == []
    assert recording.steps[1].arguments["mtry"] == 3


def test_kernlab_has_a_regressions_values_in_a_matrix(recorded):
    recording = recorded("""
        library(kernlab)
        fit <- ksvm(mpg ~ ., mtcars)
        predict(fit, mtcars); predict(fit, mtcars[1, ]); fitted(fit)
    """)
    assert len(recording.steps) == 4 and others(recording) == []


def test_naive_bayes_prints_the_text_of_its_argument(recorded):
    script = """
        X <- iris[-5]; Y <- iris$Species
        e1071::naiveBayes(iris[, -5], iris[, 5])
        e1071::naiveBayes(X, Y)
        e1071::naiveBayes(Species ~ ., iris)
    """
    outcomes = replay(recorded(script, thorough=True))
    assert [it.verdict for it in outcomes] == ["SAME"] * 3
    assert all("print" in [check.field for check in it.checks] for it in outcomes)


def test_what_is_not_built_is_unverified_and_no_difference(recorded):
    recording = recorded("""
        e1071::naiveBayes(Survived ~ ., data = Titanic)
        glm(Freq ~ Hair + Eye, poisson, HairEyeColor)
        data(reuters, package = "kernlab"); kernlab::ksvm(reuters, rlabels, kernel = "stringdot")
        components <- prcomp(mtcars[-1]); lm(mtcars$mpg ~ components$x)
    """)
    found = others(recording)
    assert [verdict for _, verdict, _ in found] == ["UNVERIFIED"] * 4
    words = ("contingency table", "contingency table", "kernels for text", "earlier result")
    assert all(word in reason for word, (*_, reason) in zip(words, found))


def test_the_deviance_of_rows_that_a_glm_goes_through_is_rounding_error(recorded):
    script = """
        fit <- glm(Days ~ Eth * Age * Lrn * Sex, poisson, MASS::quine)
        residuals(fit); summary(fit); rstandard(fit); rstudent(fit); residuals(fit, "pearson")
        saturated <- glm(Freq ~ Hair * Eye * Sex, poisson, as.data.frame(HairEyeColor))
        summary(saturated); deviance(saturated); residuals(saturated, "response")
    """
    recording = recorded(script, thorough=True)
    assert len(recording.steps) == 10 and others(recording) == []
    limits = {check.field: check.tolerance for check in replay(recording)[2].checks}
    assert (limits["deviance.resid"], limits["coefficients"]) == (1e-7, 1e-10)

    fit, residuals = recording.steps[:2]
    weighted = replace(fit, arguments={**fit.arguments, "weights": [1.00001] * 146})
    assert replay(replace(recording, steps=(weighted, residuals)))[1].verdict == "DIFFERENT"


LATER_CALLS = {
    "terms": """
        for (fit in list(lm(bwt ~ age + race, d), glm(low ~ age + race, binomial, d))) {
          predict(fit, d[1:3, ], type = "terms"); predict(fit, type = "terms", se.fit = TRUE)
        }""",
    "multinom": """
        for (fit in list(nnet::multinom(race ~ age, d), nnet::multinom(low ~ age, d))) {
          summary(fit); confint(fit)
        }""",
    "forest": """
        fit <- randomForest::randomForest(low ~ age + lwt, d, ntree = 5)
        predict(fit, d); d$lwt[2] <- NA; predict(fit, d)""",
    "bagging": """
        summary(ipred::bagging(low ~ age + lwt, d[c(1:20, 170:189), ], nbagg = 2))
        predict(ipred::bagging(bwt ~ age + lwt, d, nbagg = 2), d, type = "response")""",
    "caret": """
        if (!requireNamespace("caret", quietly = TRUE)) q()
        two_folds <- caret::trainControl("cv", 2)
        for (method in c("glm", "lm")) {
          fit <- caret::train(bwt ~ age, d, method = method, trControl = two_folds)
          summary(fit); fitted(fit); residuals(fit); summary(fit$finalModel)
        }
        caret::confusionMatrix(table(d$low, rev(d$low)))
        caret::varImp(MASS::glm.nb(Days ~ Eth + Sex, MASS::quine))""",
}


@pytest.mark.parametrize("name", LATER_CALLS)
def test_a_later_calls_result_is_compared_in_the_form_that_r_gives_it(recorded, name):
    start = "d <- transform(MASS::birthwt, race = factor(race), low = factor(low))"
    recording = recorded(start + LATER_CALLS[name], thorough=True)
    if name == "caret" and not recording.steps:
        pytest.skip("R lacks caret")
    assert len(recording.steps) >= 3 and not recording.incomplete and others(recording) == []


def test_anova_of_a_glm_has_the_default_test_of_the_r_that_ran_it(recorded):
    recording = recorded("""
        small <- glm(breaks ~ wool, poisson, warpbreaks); large <- update(small, ~ . + tension)
        anova(large); anova(small, large); anova(large, test = "Chisq")
        anova(lm(breaks ~ wool, warpbreaks))
    """)
    assert len(recording.steps) == 7 and others(recording) == []
