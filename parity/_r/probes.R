# Putting probes to a result, and noting what each did. Base R only: this file needs no other, and
# its answers are plain lists and vectors, which `answers_in` of _answers.py reads once saved.

observe <- function(action) {
  warnings <- character()
  error <- value <- NULL
  sunk <- rawConnection(raw(), "w")
  on.exit(close(sunk))
  sink(sunk)
  tryCatch(
    withCallingHandlers(value <- action(),
      warning = function(condition) {
        warnings <<- c(warnings, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      },
      message = function(condition) tryInvokeRestart("muffleMessage")
    ),
    error = function(condition) error <<- enc2utf8(conditionMessage(condition)),
    finally = sink()
  )
  list(
    value = value, error = error, warnings = enc2utf8(unique(warnings)),
    output = enc2utf8(rawToChar(rawConnectionValue(sunk))),
    stream = globalenv()$.Random.seed[2:4]
  )
}

# All of a value that is compared: cells, shape, names and levels. Code becomes its text.
plain <- function(x) {
  text <- function(labels) if (!is.null(labels)) enc2utf8(as.character(labels))
  if (is.null(x)) {
    return(NULL)
  }
  if (is.language(x)) x <- paste(trimws(deparse(x, width.cutoff = 500L)), collapse = " ")
  if (is.list(x)) {
    return(structure(unname(lapply(x, plain)), names = text(names(x))))
  }
  if (!is.atomic(x)) stop("cannot compare a value of class ", class(x)[1L])
  cells <- if (is.character(x)) text(x) else as.double(unclass(x))
  if (length(dim(x)) > 1L) {
    dim(cells) <- dim(x)
    dimnames(cells) <- list(text(rownames(x)), text(colnames(x)))
  } else {
    names(cells) <- text(names(x))
  }
  structure(cells, levels = if (is.factor(x)) text(levels(x)))
}

run_text <- function(text, scope) eval(parse(text = text, encoding = "UTF-8"), scope)

# `scope` holds what the docstring of `Probe` lists.
answer_probe <- function(probe, scope) {
  observe(function() {
    local <- new.env(parent = scope)
    if (probe$hides_call && is.list(scope$fit) && !is.null(scope$fit$call)) {
      local$fit <- scope$fit
      if (inherits(scope$fit, "naiveBayes")) local$fit <- with_response_as_y(scope$fit)
      local$fit$call <- quote(CALL)
    }
    plain(run_text(probe$text, local))
  })
}

# naiveBayes heads its tables with the text of its argument `y`, which is part of the call too.
with_response_as_y <- function(fit) {
  is_by_formula <- identical(fit$call$y, quote(Y)) && identical(fit$call$laplace, quote(laplace))
  if (!is_by_formula) {
    names(dimnames(fit$apriori)) <- "y"
    for (at in seq_along(fit$tables)) names(dimnames(fit$tables[[at]]))[1L] <- "y"
  }
  fit
}

use_state <- function(state) {
  if (!is.null(state)) {
    assign(".Random.seed", state, globalenv())
    .Internal(RNGkind(NULL, NULL, NULL)) # loads it, which some packages omit before they draw
  } else if (exists(".Random.seed", globalenv(), inherits = FALSE)) {
    rm(".Random.seed", envir = globalenv())
  }
}

# For a function's whole list of questions, of which Python will select some. So that it does not
# matter which, each starts from the present state, and that is put back at the end. A question
# whose guard is not TRUE has the answer NULL.
answer_each <- function(questions, scope) {
  state <- globalenv()$.Random.seed
  on.exit(use_state(state))
  lapply(questions, function(question) {
    use_state(state)
    is_safe <- question$guard == "TRUE" ||
      isTRUE(observe(function() run_text(question$guard, scope))$value)
    if (is_safe) answer_probe(question, scope)
  })
}
