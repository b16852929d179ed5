# What is timed in R: the calls of _workloads.py, and ranger.

data <- NULL

hold <- function(train, test) {
  predictors <- names(train) != "y"
  data <<- list(
    train = train, test = test, x = train[predictors], y = train$y, new = test[predictors],
    classifies = is.factor(train$y)
  )
  invisible(gc())
}

tree <- function(...) {
  fit <- rpart::rpart(y ~ ., data$train, ...)
  predict(fit, data$test, type = if (data$classifies) "class" else "vector")
}

forest <- function(trees) {
  predict(randomForest::randomForest(y ~ ., data$train, ntree = trees), data$test)
}

workloads <- list(
  nnet = function(iterations) {
    fit <- nnet::nnet(y ~ ., data$train,
      size = 5, decay = 0.1, maxit = iterations, linout = !data$classifies, trace = FALSE
    )
    predict(fit, data$test, type = if (data$classifies) "class" else "raw")
  },
  multinom = function(iterations) {
    fit <- nnet::multinom(y ~ ., data$train, decay = 0.1, maxit = iterations, trace = FALSE)
    predict(fit, data$test)
  },
  lvq = function(initial_rows) {
    codebook <- class::lvqinit(head(data$x, initial_rows), head(data$y, initial_rows))
    class::lvqtest(class::lvq1(data$x, data$y, codebook), data$new)
  },
  knn = function(.) class::knn(data$x, data$new, data$y, k = 5),
  svm = function(.) predict(e1071::svm(y ~ ., data$train), data$test),
  ksvm = function(.) kernlab::predict(kernlab::ksvm(y ~ ., data$train), data$test),
  bagging = function(trees) predict(ipred::bagging(y ~ ., data$train, nbagg = trees), data$test),
  randomForest = forest,
  `randomForest-regression` = forest,
  lda = function(.) predict(MASS::lda(y ~ ., data$train), data$test)$class,
  naiveBayes = function(.) predict(e1071::naiveBayes(y ~ ., data$train), data$test),
  glm = function(.) {
    fit <- glm(y ~ ., if (data$classifies) "binomial" else "gaussian", data$train)
    predict(fit, data$test, type = "response")
  },
  rpart = function(.) tree(),
  `rpart-unpruned` = function(.) tree(cp = 0, xval = 0),
  gbm = function(trees) {
    train <- data$train
    if (data$classifies) train$y <- as.integer(train$y) - 1L
    fit <- gbm::gbm(y ~ ., if (data$classifies) "bernoulli" else "gaussian", train, n.trees = trees)
    predict(fit, data$test, n.trees = trees, type = "response")
  },
  adaboost = function(rounds) {
    stumps <- rpart::rpart.control(maxdepth = 1, cp = -1, xval = 0)
    fit <- harness$adaboost(y ~ ., data$train, n.rounds = rounds, control = stumps)
    harness$predict_adaboost(fit, data$test, "class")
  },
  ranger = function(trees) {
    fit <- ranger::ranger(
      x = data$x, y = data$y, num.trees = trees, num.threads = 1, verbose = FALSE,
      mtry = floor(if (data$classifies) sqrt(ncol(data$x)) else ncol(data$x) / 3)
    )
    predict(fit, data$new, num.threads = 1)$predictions
  }
)

run <- function(name, effort) {
  set.seed(1)
  suppressWarnings(workloads[[name]](effort))
}

seconds_per_run <- function(name, effort, least_seconds) {
  cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
  start <- cpu()
  runs <- 0
  repeat {
    run(name, effort)
    runs <- runs + 1
    if (cpu() - start >= least_seconds) break
  }
  (cpu() - start) / runs
}
