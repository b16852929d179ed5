# Writes the files that tests/rds reads: models saved by this R, with its own answers beside them.
#
#   Rscript scripts/save_r_models.R tests/rds/saved         once with R 4.2 and once with R 4.5
#   Rscript scripts/save_r_models.R FOLDER live             other options, for the live tests
#
# FOLDER/<R version>/ gets <case>.rds, data.rds (the new rows), values.rds, and answers.json.gz.
# The answers are text that does not pass through the reader under test, with doubles in hex.

suppressPackageStartupMessages({
  library(MASS); library(class); library(e1071); library(ipred)
  library(nnet); library(randomForest); library(rpart); library(survival)
})
options(keep.source = FALSE, warn = -1, width = 80)
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
arguments <- commandArgs(trailingOnly = TRUE)
live <- identical(arguments[2], "live")
folder <- file.path(arguments[1], sub("\\.[0-9]+$", "", getRversion()))
dir.create(folder, recursive = TRUE, showWarnings = FALSE)

draw_rows <- function(n) {
  rows <- data.frame(
    a = round(rnorm(n), 2), b = round(runif(n, 1, 5), 2), k = rpois(n, 4) + 1L,
    f = factor(sample(c("west", "east", "s\u00fcd"), n, TRUE), c("west", "east", "s\u00fcd")),
    o = ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high")),
    l = runif(n) < 0.5, t = rep_len(c("p", "q", "r"), n)
  )
  signal <- rows$a + 0.5 * as.integer(rows$o) - (rows$f == "east") + rnorm(n, sd = 0.7)
  cbind(rows,
    y = round(exp(signal / 3) + 0.2, 2), count = rpois(n, exp(signal / 3)),
    two = factor(signal + rnorm(n) > 0.7, labels = c("no", "yes")),
    three = cut(signal, c(-Inf, 0, 1.2, Inf), c("small", "medium", "large"))
  )
}
set.seed(if (live) 2 else 1)
d <- draw_rows(if (live) 120 else 45)
new <- draw_rows(12)
gaps <- d
gaps$a[c(2, 9)] <- NA
gaps$f[5] <- NA
new_gaps <- new
new_gaps$a[1:3] <- NA
new_gaps$f[3:4] <- NA
x <- as.matrix(d[c("a", "b", "k")])

cases <- alist(
  nnet_classes = nnet(three ~ a + f + o + l, gaps, size = 2, decay = 0.1, trace = FALSE,
                      na.action = na.exclude, contrasts = list(f = "contr.sum")),
  nnet_xy = nnet(x, d$y, size = 2, linout = TRUE, skip = TRUE, decay = 0.01, trace = FALSE),
  multinom = multinom(three ~ scale(a) + f, d, Hess = TRUE, trace = FALSE),
  lvq = lvq1(x, d$three, lvqinit(x, d$three, size = 6, k = 3)),
  svm_classes = svm(three ~ a + b + f + o, data = gaps, probability = TRUE, cross = 3, cost = 2),
  svm_numbers = svm(x, d$y, kernel = "polynomial", degree = 2),
  bagging_classes = bagging(three ~ a + f + o, d, nbagg = 10, coob = TRUE,
                            control = rpart.control(maxdepth = 2, xval = 0)),
  bagging_numbers = bagging(y ~ a + b + f, d, nbagg = 2),
  forest_classes = randomForest(three ~ a + b + f + o + l, gaps, ntree = 7, importance = TRUE,
                                na.action = na.omit),
  forest_numbers = randomForest(d[c("a", "f", "o")], d$y, ntree = 4),
  forest_unsupervised = randomForest(x, ntree = 5),
  lda = lda(three ~ poly(a, 2) + log(b) + f + o, d, prior = c(1, 1, 2) / 4, subset = -(1:2)),
  glm_binomial = glm(two ~ poly(b, 2) + scale(a) * f + o + I(k^2), binomial("probit"), gaps,
                     na.action = na.exclude, contrasts = list(o = contr.helmert(3))),
  glm_power = glm(y ~ a + t + offset(b / 9), quasi(power(1 / 3), "mu"), d, model = FALSE),
  rpart_classes = rpart(three ~ a + b + f + o + l + t, gaps, minsplit = 6, cp = 0.001, xval = 3L),
  rpart_poisson = rpart(cbind(b, count) ~ a + f, d, minsplit = 10)
)

glm_cases <- function(family, response, links) {
  fits <- lapply(links, function(link) {
    start <- c(make.link(link)$linkfun(if (identical(response, quote(two))) 0.5 else 1.5), 0, 0)
    bquote(glm(.(response) ~ a + l, .(call(family, link = link)), d, start = .(start)))
  })
  setNames(fits, paste("glm", family, make.names(links), sep = "_"))
}
wide <- data.frame(matrix(rnorm(30 * 700), 30))
named <- data.frame(`my y` = d$y, `a b` = d$a, `f-1` = d$f, check.names = FALSE,
                    row.names = paste0("row", seq_len(nrow(d))))
new[c("a b", "f-1")] <- new[c("a", "f")]
unused <- transform(d, three = factor(three, c("none", levels(three))))
live_cases <- c(
  glm_cases("binomial", quote(two), c("logit", "cloglog", "cauchit")),
  glm_cases("quasibinomial", quote(two), "logit"),
  glm_cases("gaussian", quote(y), c("identity", "log", "inverse")),
  glm_cases("Gamma", quote(y), c("inverse", "identity", "log")),
  glm_cases("inverse.gaussian", quote(y), c("1/mu^2", "log")),
  glm_cases("poisson", quote(count), c("log", "sqrt")),
  glm_cases("quasipoisson", quote(count), "log"),
  alist(
    glm_counts = glm(cbind(count, k) ~ f * o, binomial, d, weights = k, model = FALSE, y = FALSE),
    glm_offset = glm(count ~ 0 + f + poly(a, b, degree = 2), poisson, d, offset = log(k), x = TRUE),
    glm_aliased = glm(y ~ a + I(2 * a) + cut(b, c(0, 2.5, 6)) + t, data = d, weights = k - 2 + (k < 2),
                      subset = d$b > 1.2 & !(k %in% c(9, 10)) | d[["a"]] < -1e-3),
    glm_names = stats::glm(`my y` ~ ., data = named, control = list(maxit = 50L)),
    glm_empty = glm(y ~ 0, data = d),
    glm_logical = glm(l ~ scale(a, scale = FALSE) + poly(b, 2, raw = TRUE) + factor(k > 4) + f:a,
                      binomial, d),
    nnet_two = nnet(two ~ poly(a, 2) + t, d, size = 1, Hess = TRUE, trace = FALSE),
    nnet_unused = nnet(three ~ a + b, unused, size = 0, skip = TRUE, trace = FALSE),
    nnet_outputs = nnet(cbind(y, b) ~ a + f, d, size = 2, linout = TRUE, trace = FALSE),
    nnet_softmax = nnet(x, class.ind(d$three), size = 2, softmax = TRUE, trace = FALSE),
    multinom_two = multinom(two ~ a + o + offset(b), gaps, trace = FALSE),
    multinom_counts = multinom(cbind(count, k, b) ~ a + f, d, Hess = TRUE, trace = FALSE),
    lvq_optimised = olvq1(d[colnames(x)], d$two, lvqinit(d[-1, colnames(x)], d$two[-1], 8)),
    svm_nu = svm(two ~ l + poly(a, 2) + t + f, d, type = "nu-classification", kernel = "sigmoid"),
    svm_excluded = svm(three ~ o + a + f + factor(k > 4), gaps, na.action = na.exclude),
    svm_one = svm(x, nu = 0.2),
    svm_regression = svm(y ~ a + log(b), gaps, cross = 2, probability = TRUE,
                         na.action = na.exclude),
    svm_unscaled = svm(x, d$three, kernel = "linear", scale = FALSE, fitted = FALSE),
    svm_names = svm(`my y` ~ ., named, type = "nu-regression"),
    svm_unused = svm(three ~ a * b + f, unused),
    bagging_gaps = bagging(two ~ a + f + o + l + k, gaps, nbagg = 11, na.action = na.rpart),
    bagging_slim = bagging(y ~ a + t, d, nbagg = 4, ns = 60, keepX = FALSE),
    bagging_xy = ipredbagg(d$y, d[c("a", "f")], nbagg = 12, coob = TRUE),
    bagging_pruned = prune(bagging(three ~ a + o + f, d, nbagg = 3), cp = 0.05),
    forest_formula = randomForest(y ~ . - count - t - two - three, gaps, ntree = 9, maxnodes = 6,
                                  importance = TRUE, na.action = na.exclude),
    forest_test = randomForest(x, d$three, x[1:30, ] + 0.3, d$three[1:30], ntree = 9, maxnodes = 7,
                               keep.forest = TRUE, proximity = TRUE, localImp = TRUE),
    forest_corrected = randomForest(x, d$y, x[1:9, ], d$y[1:9], ntree = 9, corr.bias = TRUE,
                                    keep.forest = TRUE, keep.inbag = TRUE),
    forest_cutoff = randomForest(two ~ a + f + t, d, ntree = 9, cutoff = c(0.3, 0.7),
                                 norm.votes = FALSE),
    forest_combined = combine(randomForest(x, d$two, ntree = 3), randomForest(x, d$two, ntree = 4)),
    forest_grown = grow(randomForest(y ~ a + f, d, ntree = 3), 4),
    lda_xy = lda(x, d$two, method = "mle"),
    lda_unused = lda(three ~ a + l + t - 1 - l - t + scale(b), unused),
    rpart_anova = rpart(y ~ poly(b, 2) + a + o + f, gaps, x = TRUE, model = TRUE, usesurrogate = 1),
    rpart_pruned = prune(rpart(three ~ a + o + f, d, cp = 0, minsplit = 4), cp = 0.03),
    rpart_loss = rpart(two ~ a + f, d, weights = k, y = FALSE, xval = 0,
                       parms = list(loss = matrix(c(0, 2, 1, 0), 2), split = "information")),
    rpart_survival = rpart(Surv(y, l) ~ a + o + f, d),
    rpart_root = rpart(three ~ a, unused, cp = 1),
    rpart_names = rpart(`my y` ~ ., named),
    rpart_wide = rpart(X1 ~ ., wide, xval = 0)
  )
)

json <- function(value) {
  quoted <- function(text) ifelse(is.na(text), "null", paste0('"', gsub("\n", "\\\\n", gsub(
    "\t", "\\\\t", gsub('(["\\\\])', "\\\\\\1", enc2utf8(text)))), '"'))
  if (is.list(value)) {
    pairs <- paste0(quoted(names(value)), ":", vapply(value, json, ""), collapse = ",\n")
    return(paste0("{", pairs, "}"))
  }
  is_number <- is.numeric(value) || is.logical(value)
  cells <- if (is_number) sprintf("%a", as.double(value)) else as.character(value)
  cells[is.na(value)] <- NA
  sprintf('{"%s":[%s]}', if (is_number) "numbers" else "text", paste(quoted(cells), collapse = ","))
}

# Each question is asked after set.seed(1). The test holds the Python for each name.
questions <- function(fit) {
  kind <- sub("\\.formula", "", class(fit)[1])
  rows <- if (is.null(fit$terms) && !grepl("bagg", kind)) as.matrix(new[colnames(x)]) else new
  if (kind == "randomForest" && "f" %in% names(fit$forest$ncat)) rows <- new
  if (kind == "rpart" && "X2" %in% all.vars(fit$terms)) rows <- wide
  asked <- c(alist(print = fit), switch(kind,
    list = alist(predict = lvqtest(fit, rows)),
    nnet = c(alist(summary = summary(fit), predict = predict(fit, rows), fitted = fitted(fit),
                   coef = coef(fit)),
             if (!is.null(fit$lev) && all(fit$lev != "none")) alist(class = predict(fit, rows, "class"))),
    multinom = c(alist(coef = coef(fit), fitted = fitted(fit)),
                 # R's predictions leave out an offset; rcompat's do not.
                 if (is.null(attr(fit$terms, "offset"))) alist(
                   predict = predict(fit, rows), probs = predict(fit, rows, "probs")),
                 if (!is.null(fit$Hessian)) alist(summary = summary(fit))),
    svm = c(alist(summary = summary(fit), predict = predict(fit, rows),
                  decisions = attr(predict(fit, rows, decision.values = TRUE), "decision.values")),
            if (!is.null(fit$fitted)) alist(fitted = fitted(fit)),
            if (fit$type > 2) alist(residuals = residuals(fit)),
            if (fit$compprob && fit$type < 2) alist(
              probabilities = attr(predict(fit, rows, probability = TRUE), "probabilities"))),
    classbagg = , regbagg = c(
      alist(summary = summary(fit), predict = predict(fit, rows),
            weighted = predict(fit, rows, aggregation = "weighted")),
      if (kind == "classbagg") alist(prob = predict(fit, rows, type = "prob")),
      if (length(fit$mtrees) >= 10) alist(out_of_bag = predict(fit))),
    randomForest = c(alist(importance = importance(fit)), if (!is.null(fit$forest)) c(
      alist(predict = predict(fit, rows), out_of_bag = predict(fit), tree = getTree(fit, 2)),
      if (fit$type == "classification") alist(prob = predict(fit, rows, "prob")))),
    lda = alist(lda_class = predict(fit, rows)$class, posterior = predict(fit, rows)$posterior),
    glm = c(alist(predict = predict(fit, rows), response = predict(fit, rows, "response"),
                  fitted = fitted(fit), residuals = residuals(fit), AIC = AIC(fit)),
            if (fit$rank) alist(errors = predict(fit, rows, se.fit = TRUE)$se.fit,
                                wald = coef(summary(fit))[, 1:2], effects = fit$effects),
            # R 4.2 also prints the residuals' quantiles, which rcompat, like R 4.5, does not.
            if (getRversion() >= "4.3") alist(summary = summary(fit))),
    rpart = c(alist(summary = summary(fit), printcp = printcp(fit), predict = predict(fit, rows),
                    out_of_bag = predict(fit), pruned = prune(fit, cp = 0.1)),
              if (!is.null(fit$splits)) alist(splits = fit$splits),
              if (!is.null(fit$csplit)) alist(csplit = fit$csplit),
              if (!is.null(fit$y)) alist(residuals = residuals(fit)),
              if (identical(rows, new) && !"a b" %in% all.vars(fit$terms)) alist(
                gaps = predict(fit, new_gaps)))
  ))
  scope <- environment()
  answers <- Map(function(name, question) {
    set.seed(1)
    if (!name %in% c("print", "summary", "printcp", "pruned")) return(eval(question, scope))
    sub("\n+$", "", paste(capture.output(eval(question, scope)), collapse = "\n"))
  }, names(asked), asked)
  c(answers, rows = if (is.matrix(rows)) "matrix" else if (identical(rows, new)) "new" else "wide")
}

compressions <- if (live) list("gzip", "bzip2", FALSE) else list("xz")
answers <- list()
for (name in names(if (live) live_cases else cases)) {
  set.seed(1)
  fit <- eval(c(cases, live_cases)[[name]])
  compress <- compressions[[length(answers) %% length(compressions) + 1]]
  saveRDS(fit, file.path(folder, paste0(name, ".rds")), compress = compress,
          version = if (live && length(answers) %% 4 == 0) 2 else 3)
  answers[[name]] <- questions(fit)
}
connection <- gzfile(file.path(folder, "answers.json.gz"), "w")
writeLines(json(answers), connection, useBytes = TRUE)
close(connection)

save_as <- function(name, value, ...) saveRDS(value, file.path(folder, paste0(name, ".rds")), ...)
save_as("data", c(list(new = new, gaps = new_gaps), if (live) list(wide = wide)), compress = "bzip2")
save_as("values", compress = FALSE, list(
  nothing = NULL, scalar = 2.5, sequence = 3:6, long = as.numeric(5:1), sorted = sort(c(3, 1, 2)),
  deferred = as.character(c(1e5, 0.25, NA)), named = c(a = 1L, b = NA), truths = c(TRUE, NA),
  text = c("\u00e9", iconv("\u00fc", "UTF-8", "latin1"), NA), bytes = as.raw(1:2), complex = 1i,
  factor = factor(c("b", NA, "a"), c("b", "a"), ordered = TRUE), matrix = matrix(1:6, 2),
  labelled = matrix(1:4 / 2, 2, dimnames = list(c("r", "s"), c("u", "v"))),
  array = array(1:8, c(2, 2, 2)), table = table(c("u", "v", "u")), plain = list(1, "a"),
  partly.named = list(class = 1, 2), empty = data.frame(),
  frame = data.frame(i = c(1L, NA), l = c(NA, TRUE), t = c("u", NA), m = I(diag(2)),
                     day = as.Date(c("2020-02-29", NA)), span = as.difftime(1:2, units = "mins"),
                     time = as.POSIXct("2020-06-01 12:00", "Europe/Vienna"), row.names = c("r", "s"))
))
set.seed(7)
invisible(runif(3))
save_as("stream", list(state = .Random.seed, following = runif(2)))
save_as("embedded_data", do.call("rpart", list(y ~ a, d[1:9, c("y", "a")], cost = c(a = 2))))
save_as("refused_class", hclust(dist(1:4)))
save_as("refused_function", lda(two ~ besselJ(b, 1), d))
save_as("refused_contrasts", lda(two ~ f, within(d, contrasts(f) <- contr.sum(3))))
save_as("refused_code", as.function(alist(stop("this must never run")), globalenv()))
