# Holds the models that rcompat wrote against R's own fits, and prints a line for each difference.
# The folder has data.rds, cases.rds (R's code for each fit) and a file for each case.
folder <- commandArgs(trailingOnly = TRUE)[1]
options(warn = -1)
pdf(NULL)
for (package in c("MASS", "class", "e1071", "ipred", "nnet", "randomForest", "rpart", "splines"))
  suppressMessages(library(package, character.only = TRUE))
invisible(list2env(readRDS(file.path(folder, "data.rds")), globalenv()))

# Code and environments are compared by what they do. Whole numbers may be of either type.
comparable <- function(value) {
  if (is.function(value)) return("a function")
  if (inherits(value, "formula")) {
    parts <- attributes(value)
    parts$dataClasses <- parts$dataClasses[!startsWith(as.character(names(parts$dataClasses)), "(")]
    return(c(deparse(value), lapply(parts[setdiff(sort(names(parts)), ".Environment")], comparable)))
  }
  if (is.call(value)) return(lapply(as.list(value), comparable))
  if (is.list(value)) {
    kept <- if (is.null(names(value))) TRUE else
      !names(value) %in% c("call", "data", "initialize", "dispersion")
    return(c(list(class = oldClass(value)), lapply(unclass(value)[kept], comparable)))
  }
  if (is.factor(value)) list(levels(value), as.character(value))
  else if (is.numeric(unclass(value))) list(dim = if (NCOL(value) > 1) dim(value), as.double(value))
  else if (is.atomic(value)) as.vector(value) else value
}

text_of <- function(value) capture.output(print(value))
questions <- function(fit) {
  rows <- if (is.null(fit$terms) && is.null(fit$mtrees)) x[1:9, ] else new
  if (!is.object(fit)) return(alist(lvqtest(fit, x)))
  kind <- sub(".formula", "", class(fit)[1], fixed = TRUE)
  c(bquote(predict(fit, .(rows))), quote(text_of(fit)), switch(kind,
    glm = alist(text_of(summary(fit)), predict(fit, new, "response", se.fit = TRUE), fitted(fit),
                residuals(fit, "pearson"), anova(fit, test = "Chisq"), drop1(fit), hatvalues(fit),
                model.matrix(fit), plot(fit), suppressMessages(confint(fit, 2)),
                if (!startsWith(family(fit)$family, "quasi")) simulate(fit)),
    nnet = alist(text_of(summary(fit)), fitted(fit), if (!is.null(fit$lev)) predict(fit, new, "class")),
    multinom = alist(predict(fit, new, "probs"), logLik(fit), fitted(fit),
                     if (!is.null(fit$Hessian)) text_of(summary(fit))),
    svm = list(quote(text_of(summary(fit))), quote(fitted(fit)),
               bquote(predict(fit, .(rows), decision.values = TRUE, probability = fit$compprob))),
    rpart = alist(capture.output(summary(fit)), capture.output(printcp(fit)), predict(fit),
                  text_of(prune(fit, 0.05)), predict(fit, gaps), residuals(fit),
                  { plot(fit); text(fit, use.n = TRUE) }),
    randomForest = alist(importance(fit), getTree(fit, 2, TRUE), predict(fit), plot(fit),
                         varImpPlot(fit)),
    classbagg = alist(predict(fit, new, "prob"), predict(fit)),
    regbagg = alist(predict(fit))))
}

cases <- readRDS(file.path(folder, "cases.rds"))
for (name in names(cases)) {
  set.seed(1)
  own <- eval(str2lang(cases[[name]]))
  written <- readRDS(file.path(folder, paste0(name, ".rds")))
  report <- function(topic, verdict) if (!isTRUE(verdict)) cat(name, topic, head(verdict, 4), "\n")
  if (!identical(names(own), names(written)))
    report("fields", c(toString(names(own)), toString(names(written))))
  report("class", identical(class(own), class(written)))
  for (field in setdiff(names(own), c("call", "data", "mtrees")))
    report(field, all.equal(comparable(own[[field]]), comparable(written[[field]]), tolerance = 1e-9))
  if (is.object(own)) own$call <- written$call
  for (question in questions(own)) {
    answer <- function(fit) { set.seed(2); eval(question) }
    expected <- answer(own)
    verdict <- tryCatch(all.equal(expected, answer(written), tolerance = 1e-9), error = conditionMessage)
    report(substr(deparse(question)[1], 1, 40), verdict)
  }
}
cat("checked", length(cases), "\n")
