# The reference for rcompat.adaboost: AdaBoost as a plain loop around R's rpart.

adaboost <- function(formula, data, subset, na.action = rpart::na.rpart, n.rounds = 50,
                     resample = FALSE, control = rpart::rpart.control(xval = 0)) {
  framing <- match.call()
  framing <- framing[c(1L, match(c("formula", "data", "subset"), names(framing), 0L))]
  framing[[1L]] <- quote(stats::model.frame)
  framing$na.action <- na.action
  frame <- eval.parent(framing)
  y <- as.factor(stats::model.response(frame))
  if (anyNA(y) || length(unique(y)) < 2L) stop("two classes are needed")

  n <- nrow(frame)
  weights <- rep(1 / n, n)
  trees <- list()
  votes <- errors <- numeric()
  for (round in seq_len(n.rounds)) {
    rows <- frame
    rows[[1L]] <- y
    if (resample) {
      rows <- rows[sample(n, n, replace = TRUE, prob = weights), , drop = FALSE]
      if (length(unique(rows[[1L]])) < 2L) break
    } else {
      rows[["(weights)"]] <- weights
    }
    tree <- rpart::rpart(model = rows, method = "class", control = control)
    wrong <- predict(tree, frame, type = "vector") != as.integer(y)
    error <- sum(weights[wrong])
    if (error >= 0.5) break
    vote <- log((1 - error) / error)
    trees <- c(trees, list(tree))
    errors <- c(errors, error)
    votes <- c(votes, vote)
    if (is.infinite(vote)) break
    weights[wrong] <- weights[wrong] * exp(vote)
    weights <- weights / sum(weights)
  }
  if (!length(trees)) stop("the first tree is no better than chance")
  list(trees = trees, votes = votes, errors = errors, weights = weights, levels = levels(y))
}

predict_adaboost <- function(fit, newdata, type) {
  last <- length(fit$votes)
  decisive <- is.infinite(fit$votes[last])
  totals <- matrix(0, nrow(newdata), length(fit$levels), dimnames = list(NULL, fit$levels))
  for (round in if (decisive) last else seq_len(last)) {
    cells <- cbind(seq_len(nrow(newdata)), predict(fit$trees[[round]], newdata, type = "vector"))
    totals[cells] <- totals[cells] + if (decisive) 1 else fit$votes[round]
  }
  if (type == "prob") {
    return(totals / rowSums(totals))
  }
  factor(fit$levels[apply(totals, 1L, which.max)], fit$levels)
}
