# The benchmark's R engine: one task, with R's own packages. It knows nothing of Python's side.

held <- new.env()

hold_data <- function(node) {
  held$data <- build(node)
  held$digest <- data_digest(held$data)
  held$digest
}

held_digest <- function() held$digest

data_digest <- function(data) {
  path <- tempfile()
  on.exit(unlink(path))
  file <- file(path, "wb")
  for (name in names(data)) {
    column <- data[[name]]
    type <- if (is.logical(column)) c("logical", "FALSE", "TRUE")
    if (is.factor(column)) type <- c(class(column)[1L], levels(column))
    for (text in enc2utf8(c(name, type))) writeBin(c(charToRaw(text), as.raw(0L)), file)
    writeBin(as.double(column), file, endian = "little")
  }
  close(file)
  unname(tools::md5sum(path))
}

installed_pima <- function() {
  found <- new.env()
  if (nzchar(system.file(package = "mlbench"))) {
    suppressWarnings(utils::data("PimaIndiansDiabetes", package = "mlbench", envir = found))
  }
  if (!is.null(found$PimaIndiansDiabetes)) {
    lapply(found$PimaIndiansDiabetes, function(x) if (is.factor(x)) as.character(x) else x)
  }
}

standardise_inputs <- function(formula, train, test) {
  ordered <- names(Filter(is.ordered, train[-1L]))
  contrasts <- if (length(ordered)) sapply(ordered, function(.) "contr.treatment", simplify = FALSE)
  inputs <- function(rows) unname(model.matrix(formula, rows, contrasts.arg = contrasts))
  x <- inputs(train)
  varies <- apply(x, 2L, function(column) any(column != column[1L])) # the intercept does not
  x <- scale(x[, varies, drop = FALSE])
  new <- inputs(test)[, varies, drop = FALSE]
  list(x = x, new = scale(new, attr(x, "scaled:center"), attr(x, "scaled:scale")))
}

# Rows to fit and rows to predict. A grid's points share what is derived from them.
make_split <- function(formula, train, test) {
  force(formula)
  y <- train[[1L]]
  classifies <- is.factor(y)
  delayedAssign("scaled", standardise_inputs(formula, train, test))
  # nnet mislabels its predictions if a class is absent.
  delayedAssign("scaled_train", data.frame(scaled$x, y = if (classifies) droplevels(y) else y))
  delayedAssign("scaled_test", data.frame(scaled$new))
  environment()
}

# Calls a learner on the split's variables, with the point's arguments over the fixed ones.
fit_with <- function(split, call, point) {
  call <- substitute(call)
  for (name in names(point)) call[[name]] <- point[[name]]
  eval(call, split)
}

from_response <- function(split, response) {
  if (split$classifies) levels(split$y)[1L + (response > 0.5)] else response
}

as_gbm_data <- function(data) {
  if (is.factor(data[[1L]])) data[[1L]] <- as.integer(data[[1L]]) - 1
  data[] <- lapply(data, function(column) if (is.logical(column)) as.double(column) else column)
  data
}

fit_predict <- list(
  nnet = function(split, point) {
    if (!split$classifies) point <- c(list(linout = TRUE), point)
    fit <- fit_with(split, nnet::nnet(y ~ ., scaled_train, trace = FALSE, MaxNWts = 10000), point)
    predict(fit, split$scaled_test, type = if (split$classifies) "class" else "raw")
  },
  multinom = function(split, point) {
    fit <- fit_with(
      split, nnet::multinom(y ~ ., scaled_train, trace = FALSE, MaxNWts = 10000), point
    )
    predict(fit, split$scaled_test)
  },
  lvq = function(split, point) {
    codebook <- fit_with(split, class::lvqinit(scaled$x, y), point)
    class::lvqtest(class::lvq1(split$scaled$x, split$y, codebook), split$scaled$new)
  },
  knn = function(split, point) fit_with(split, class::knn(scaled$x, scaled$new, y), point),
  svm = function(split, point) {
    predict(fit_with(split, e1071::svm(formula, data = train), point), split$test)
  },
  ksvm = function(split, point) {
    kernlab::predict(fit_with(split, kernlab::ksvm(formula, data = train), point), split$test)
  },
  bagging = function(split, point) {
    predict(fit_with(split, ipred::bagging(formula, data = train), point), split$test)
  },
  randomForest = function(split, point) {
    predict(fit_with(split, randomForest::randomForest(formula, data = train), point), split$test)
  },
  lda = function(split, point) {
    predict(fit_with(split, MASS::lda(formula, data = train), point), split$test)$class
  },
  glm = function(split, point) {
    point <- c(list(family = if (split$classifies) "binomial" else "gaussian"), point)
    fit <- fit_with(split, glm(formula, data = train), point)
    from_response(split, predict(fit, split$test, type = "response"))
  },
  rpart = function(split, point) {
    fit <- fit_with(split, rpart::rpart(formula, data = train, xval = 0), point)
    predict(fit, split$test, type = if (split$classifies) "class" else "vector")
  },
  gbm = function(split, point) {
    point <- c(list(distribution = if (split$classifies) "bernoulli" else "gaussian"), point)
    fit <- fit_with(split, gbm::gbm(formula, data = as_gbm_data(train)), point)
    new <- as_gbm_data(split$test)
    from_response(split, predict(fit, new, n.trees = fit$n.trees, type = "response"))
  },
  adaboost = function(split, point) {
    predict_adaboost(fit_with(split, adaboost(formula, data = train), point), split$test, "class")
  }
)

tune_and_predict <- function(learner, formula, train, test, grid) {
  y <- train[[1L]]
  predicted <- function(split, point) {
    values <- fit_predict[[learner]](split, point)
    if (is.factor(y)) match(as.character(values), levels(y)) else as.double(values)
  }
  chosen <- 1L
  if (length(grid)) {
    validates <- seq_along(y) %in% sample(length(y), length(y) %/% 3L)
    inner <- make_split(formula, train[!validates, ], train[validates, ])
    truth <- as.double(y[validates])
    losses <- vapply(grid, function(point) {
      values <- predicted(inner, point)
      if (is.factor(y)) sum(is.na(values) | values != truth) else sum((values - truth)^2)
    }, 0)
    chosen <- which.min(replace(losses, is.na(losses), Inf))
  }
  point <- if (length(grid)) grid[[chosen]] else list()
  list(chosen = chosen, predicted = predicted(make_split(formula, train, test), point))
}

run_task <- function(learner, formula, test, seed, collation, grid) {
  use_collation(collation)
  formula <- as.formula(formula, env = globalenv())
  grid <- build(grid)
  cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
  use_seed(seed)
  start <- cpu()
  task <- observe(function() {
    tune_and_predict(learner, formula, held$data[-test, ], held$data[test, ], grid)
  })
  c(task$value, list(failure = task$error, seconds = cpu() - start))
}
