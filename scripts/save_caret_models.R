# Trains a model by each of caret's methods that rcompat has, and saves it with its answers.
# Usage: Rscript scripts/save_caret_models.R FOLDER [NAME ...]

suppressPackageStartupMessages(library(caret))
arguments <- commandArgs(trailingOnly = TRUE)

set.seed(1)
n <- 90
d <- data.frame(
  a = rnorm(n, 50, 10), b = rlnorm(n), `odd name` = runif(n), flat = 1,
  f = factor(sample(c("u", "v", "w"), n, TRUE), c("w", "u", "v")), check.names = FALSE
)
signal <- (d$a - 50) / 10 + (d$f == "u") + rnorm(n, sd = 0.7)
d$two <- factor(ifelse(signal > 0.3, "yes", "no"), c("yes", "no"))
d$three <- cut(signal, c(-Inf, -0.3, 0.9, Inf), c("low", "mid", "high"))
d$y <- signal
rows <- d[1:70, ]
new <- d[71:n, ]
x <- rows[c("a", "b", "odd name", "flat")]
gaps <- transform(rows, b = replace(b, c(3, 9), NA))

control <- trainControl("cv", 3, classProbs = TRUE, savePredictions = "final")
plain <- trainControl("boot", 2)
standard <- c("zv", "center", "scale")
by_formula <- function(formula, method, ..., trControl = control, data = rows) {
  length <- if (trControl$method == "none") 1 else 2
  train(formula, data, method = method, trControl = trControl, tuneLength = length, ...)
}
two <- two ~ a + log(b) + f
three <- three ~ a + b + f
number <- y ~ poly(a, 2) + f

fits <- alist(
  rf = by_formula(three ~ a + f + `odd name`, "rf", ntree = 8, preProcess = standard),
  rf_table = train(rows[c("a", "f")], rows$two, "rf", ntree = 8, trControl = trainControl("oob")),
  nnet = by_formula(two, "nnet", trace = FALSE, maxit = 20, preProcess = "range"),
  avNNet = by_formula(three, "avNNet", trace = FALSE, maxit = 9, repeats = 2, preProcess = standard),
  multinom = by_formula(three, "multinom", trace = FALSE),
  svmRadial = by_formula(two, "svmRadial", preProcess = c("BoxCox", "pca")),
  svmLinear = train(x, rows$y, "svmLinear", preProcess = standard, trControl = plain),
  svmPoly = by_formula(three, "svmPoly", trControl = plain),
  svmLinear2 = by_formula(three, "svmLinear2"),
  lda = train(x, rows$three, "lda", preProcess = c("nzv", "YeoJohnson"), trControl = control),
  qda = by_formula(two ~ a + b, "qda", trControl = trainControl("LOOCV")),
  glm = by_formula(two, "glm", data = gaps, preProcess = "medianImpute", na.action = na.pass),
  glmStepAIC = by_formula(two, "glmStepAIC", trace = 0),
  lm = by_formula(number, "lm", trControl = trainControl("none", predictionBounds = c(0, NA))),
  rpart = by_formula(three, "rpart", trControl = trainControl("cv", 3, sampling = "up")),
  rpart2 = by_formula(number, "rpart2", trControl = plain),
  treebag = by_formula(two, "treebag", nbagg = 3),
  knn = by_formula(three ~ a + f + `odd name`, "knn", preProcess = standard),
  knn_slim = train(x, rows$y, "knn", preProcess = standard,
    trControl = trainControl("cv", 2, returnData = FALSE, returnResamp = "none")
  ),
  lvq = by_formula(three, "lvq", trControl = plain, preProcess = standard),
  gbm = by_formula(two, "gbm", verbose = FALSE, bag.fraction = 0.9),
  gbm_classes = by_formula(three, "gbm", verbose = FALSE, bag.fraction = 0.9),
  other_method = train(x[1:3], rows$y, "lmStepAIC", trace = 0, trControl = trainControl("none")),
  recipe = train(recipes::recipe(y ~ a, rows), rows, "lm", trControl = trainControl("none"))
)

for (name in if (length(arguments) > 1) arguments[-1] else names(fits)) {
  set.seed(2)
  fit <- suppressWarnings(eval(fits[[name]]))
  has_probabilities <- fit$modelType == "Classification" && name != "lvq" && name != "svmPoly"
  asked <- if (is.null(fit$terms) && name != "recipe") new[names(fit$ptype)] else new
  set.seed(3)
  answers <- list(
    new = new,
    raw = unname(predict(fit, asked)),
    prob = if (has_probabilities) predict(fit, asked, type = "prob"),
    text = capture.output(print(fit)),
    results = fit$results
  )
  saveRDS(fit, file.path(arguments[1], paste0(name, ".rds")))
  saveRDS(answers, file.path(arguments[1], paste0(name, "-answers.rds")))
}
