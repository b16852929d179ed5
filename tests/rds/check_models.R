# Fits each case, saves the fit and its answers for rcompat, and holds the model that rcompat wrote
# against it. Arguments: a folder, and the only packages to load. In the folder, cases.rds has each
# case's code, variables and ways to predict; NAME.rds, if it is there, is rcompat's model.
words <- commandArgs(trailingOnly = TRUE)
in_folder <- function(...) file.path(words[1], paste0(...))
options(warn = -1)
pdf(NULL)
for (package in words[-1]) suppressMessages(library(package, character.only = TRUE))

# Code and environments are compared by what they do. Whole numbers may be of either type.
comparable <- function(value) {
  if (is.function(value)) return(list("a function", class(value), attr(value, "kpar")))
  if (inherits(value, "formula")) {
    parts <- attributes(value)
    parts$dataClasses <- parts$dataClasses[!startsWith(as.character(names(parts$dataClasses)), "(")]
    kept <- setdiff(sort(names(parts)), c(".Environment", "xlevels"))
    return(c(deparse(value), lapply(parts[kept], comparable)))
  }
  if (is.call(value)) return(lapply(as.list(value), comparable))
  if (is.data.frame(value) && all(vapply(value, function(x) is.numeric(x) && is.null(dim(x)), NA)))
    value <- as.matrix(value)
  if (is.list(value)) {
    if (is.array(value)) value <- unname(c(value))
    kept <- if (is.null(names(value))) TRUE else
      !names(value) %in% c("call", "data", "initialize", "dispersion")
    return(c(list(class = oldClass(value)), lapply(unclass(value)[kept], comparable)))
  }
  if (is.character(value) && !is.null(names(value))) return(unname(value))
  if (is.factor(value)) list(levels(value), as.character(value))
  else if (is.numeric(unclass(value)))
    list(dim = if (NCOL(value) > 1) dim(value), inherits(value, c("Date", "POSIXct", "difftime")),
         as.double(value))
  else if (is.atomic(value)) as.vector(value) else value
}

fields_of <- function(fit) if (isS4(fit)) attributes(fit) else unclass(fit)
text_of <- function(value) capture.output(print(value))
drawn <- function(picture) { if (inherits(picture, "trellis")) print(picture); "drawn" }

# A question counts wherever R's own fit answers it.
questions <- function(fit) {
  if (!is.object(fit)) return(list())
  kind <- sub(".formula", "", class(fit)[1], fixed = TRUE)
  c(alist(text_of(fit), drawn(plot(fit)), fitted(fit), residuals(fit), predict(fit)),
    if (!is.null(getS3method("summary", kind, optional = TRUE))) alist(text_of(summary(fit))),
    switch(kind,
      glm = alist(predict(fit, new, "response", se.fit = TRUE), residuals(fit, "pearson"),
                  anova(fit, test = "Chisq"), drop1(fit), hatvalues(fit), model.matrix(fit),
                  confint(fit, 2), simulate(fit)),
      multinom = alist(logLik(fit)),
      rpart = alist(capture.output(summary(fit)), capture.output(printcp(fit)), xpred.rpart(fit),
                    text_of(prune(fit, 0.05)), { plot(fit); text(fit, use.n = TRUE) }),
      randomForest = alist(importance(fit), getTree(fit, 2, TRUE), varImpPlot(fit)),
      gbm = alist(gbm.perf(fit), pretty.gbm.tree(fit, 2), plot(fit, return.grid = TRUE),
                  # R can crash when it extends a model of another loss.
                  if (fit$distribution$name %in% c("gaussian", "bernoulli")) gbm.more(fit, 3)$fit),
      ksvm = alist(kernelf(fit)(1:2, 3:4), kernelMatrix(kernelf(fit), diag(2))),
      tune = alist(predict(fit$best.model, new))))
}

quietly <- function(code) { capture.output(value <- suppressMessages(code)); value }
answer <- function(question, fit) {
  set.seed(2)
  tryCatch(quietly(eval(question)), error = identity)
}
failed <- function(value) inherits(value, "error")
prediction <- function(way, fit) {
  if (!is.object(fit)) quote(lvqtest(fit, new)) else as.call(c(alist(predict, fit, new), way))
}
plain <- function(value) {
  if (is.list(value)) value <- if (is.null(value$posterior)) value[[1]] else value$posterior
  if (!is.null(attr(value, "probabilities"))) value <- attr(value, "probabilities")
  as.vector(value)
}

differences <- function(own, written, asked) {
  found <- character()
  report <- function(topic, verdict)
    if (!isTRUE(verdict)) found <<- c(found, paste(topic, toString(head(verdict, 4))))
  ours <- fields_of(written)
  theirs <- fields_of(own)
  if (inherits(own, c("svm", "tune")) && packageVersion("e1071") < "1.7-14") {
    ours$xlevels <- NULL
    if (inherits(own, "tune")) ours$best.model$xlevels <- NULL
  }
  if (!identical(names(theirs), names(ours)))
    report("fields", c(toString(names(theirs)), "against", toString(names(ours))))
  report("class", identical(class(own), class(written)))
  if (isS4(own)) report("validity", isTRUE(validObject(written, test = TRUE)))
  codes <- c("call", "kcall", "m", "mtrees", if (inherits(own, "glm")) "data")
  for (field in setdiff(names(theirs), codes))
    report(field, all.equal(comparable(theirs[[field]]), comparable(ours[[field]]), tolerance = 1e-9))
  if ("call" %in% names(theirs)) own$call <- written$call
  for (question in asked) {
    if (failed(expected <- answer(question, own))) next
    given <- answer(question, written)
    report(substr(deparse(question)[1], 1, 40),
           if (failed(given)) conditionMessage(given) else all.equal(expected, given, tolerance = 1e-9))
  }
  found
}

check <- function(name, case) {
  list2env(case$variables, globalenv())
  set.seed(1)
  own <- tryCatch(quietly(eval(str2lang(case$code), globalenv())), error = identity)
  if (failed(own)) return(list(refusal = conditionMessage(own)))
  saveRDS(own, in_folder(name, ".own.rds"))
  predictions <- lapply(case$ways, prediction, own)
  answers <- lapply(predictions, answer, own)
  printed <- answer(quote(text_of(fit)), own)
  result <- list(printed = if (!failed(printed)) paste(printed, collapse = "\n"),
                 predicted = lapply(answers, function(x) if (!failed(x)) plain(x)))
  if (file.exists(in_folder(name, ".rds"))) {
    found <- differences(own, readRDS(in_folder(name, ".rds")), c(predictions, questions(own)))
    result$differences <- paste(found, collapse = "\n")
  }
  result
}

cases <- readRDS(in_folder("cases.rds"))
saveRDS(Map(check, names(cases), cases), in_folder("results.rds"))
