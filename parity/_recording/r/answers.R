# R's answers to the probes of a result. The first calls at each site answer them all, as far as
# time allows. The later ones, in a loop, are brief: they answer only probes that read the result.

FULL_VISITS <- 3L
NEW_ROWS <- 60L
LONGEST <- 1e5
LONGEST_BRIEF <- 40L
PRINTING <- list(
  digits = 7L, width = 80L, OutDec = ".", scipen = 0L, show.signif.stars = TRUE,
  useFancyQuotes = TRUE, max.print = 99999L, warn = 0L
)

# A function that gives the values of `code` for a result, or NULL if the code does not suit that.
answering <- function(code, scope) {
  needs_arguments <- any(c(".arguments", "data", "x", "X", "y", "formula") %in% free_names(code))
  uses <- 0L
  function(result, outline, given, seen, give_up = return(NULL)) {
    .Internal(.addCondHands("error", list(function(problem) give_up), emptyenv(), NULL, TRUE))
    inner <- .Internal(new.env(FALSE, scope, 0L))
    if (needs_arguments) add_arguments(inner, outline, given, seen)
    inner$fit <- result
    uses <<- uses + 1L
    if (uses < USES_TO_COMPILE) {
      return(without_compiling(eval(code, inner)))
    }
    if (uses == USES_TO_COMPILE) code <<- compiler::compile(code, inner, COMPILING)
    .Internal(eval(code, inner, NULL))
  }
}

# The probes start where the function's own draws ended.
full_answers <- function(step) from_state(step$after, without_compiling(answer_all(step)))

answer_all <- function(step) {
  outline <- step$outline
  site <- outline$site
  began <- clock()
  before <- options(PRINTING)
  on.exit(options(before))
  scope <- new.env(parent = scope_for(outline$subject))
  add_arguments(scope, outline, step$given, step$seen)
  rows <- tryCatch(add_new_rows(scope, step$seen), error = function(problem) NULL)
  scope$fit <- with_values_in_call(step$result, scope$.arguments)
  questions <- DECLARED$questions[[DECLARED$subjects[[outline$subject]]$questions]]
  answers <- list()
  for (key in names(questions)) {
    question <- questions[[key]]
    is_due <- is_thorough || question$is_quick || (step$visits <= FULL_VISITS && has_time(began))
    if (is_due && (length(rows) || !question$predicts)) {
      answers[key] <- answer_each(list(question), scope)
    }
  }
  site$briefs[outline$kind] <- list(brief_questions(questions, answers, parent.env(scope)))
  answers <- Filter(Negate(is.null), answers)
  now$probing <- now$probing + clock() - began
  list(answers = answers, new_rows = rows)
}

has_time <- function(since = clock()) {
  now$probing + clock() - since < 0.25 + 0.015 * (clock() - now$began)
}

# One call that answers all the quick probes which have just proved to be silent and not to draw.
# It fails where a guard has another value than now, as that result needs other questions.
brief_questions <- function(questions, answers, scope) {
  state <- .GlobalEnv$.Random.seed[2:4]
  is_silent <- function(it) {
    !is.null(it) && is.null(it$error) && !nzchar(it$output) && identical(it$stream, state)
  }
  quick <- Filter(function(it) it$is_quick, questions[names(answers)])
  chosen <- Filter(function(it) it, vapply(answers[names(quick)], is_silent, NA))
  if (!length(chosen)) {
    return(NULL)
  }
  guards <- vapply(quick, `[[`, "", "guard")
  holds <- !vapply(answers[names(quick)], is.null, NA)
  checks <- unique(sprintf("if (%sisTRUE(%s)) stop()", ifelse(holds, "!", ""), guards))
  checks <- lapply(checks[checks != "if (!isTRUE(TRUE)) stop()"], str2lang)
  code <- as.call(c(quote(list), unname(lapply(quick[names(chosen)], brief_code))))
  code <- as.call(c(quote(`{`), checks, code))
  list(answer = answering(code, scope), keys = keep(names(chosen)))
}

# Pieces of probes, and code that gives the same without R's search for methods, which takes longer
# than all else that they do.
QUICKER <- list(
  c("as.list(tree$frame[1:8])", ".subset(tree$frame, 1:8)"),
  c("tree$frame$yval2", '.subset2(tree$frame, "yval2")'),
  c("as.numeric(rownames(tree$frame))", 'as.numeric(attr(tree$frame, "row.names"))'),
  c("any_of <- function", "tree <- unclass(tree); any_of <- function"),
  c("as.vector(fit$na.action)", 'as.vector(.subset2(fit, "na.action"))'),
  c("fit$ordered", '.subset2(fit, "ordered")'),
  c('attr(fit$terms, "intercept")', 'attr(.subset2(fit, "terms"), "intercept")'),
  c("rownames(tree$splits)", "dimnames(tree$splits)[[1L]]"),
  c("tail(unname(", "(function(x, n) x[seq_along(x) > length(x) - n])(unname("),
  c("intersect(attached,", "(function(x, y) x[match(x, y, 0L) > 0L])(attached,")
)

brief_code <- function(question) {
  field <- '^fit\\[\\[("[^"]+")\\]\\](?=$|\\[\\[)'
  text <- sub(field, ".subset2(fit, \\1)", question$text, perl = TRUE)
  for (piece in QUICKER) text <- gsub(piece[1L], piece[2L], text, fixed = TRUE)
  code <- parse(text = text, keep.source = FALSE)
  if (length(code) == 1L && !"<-" %in% all.names(code)) {
    return(code[[1L]])
  }
  bquote((function(fit) .(as.call(c(quote(`{`), as.list(code)))))(fit))
}

# The names that code may read from outside.
free_names <- function(code) {
  if (!is.call(code)) {
    return(if (is.name(code)) as.character(code))
  }
  parts <- as.list(code)
  if (identical(parts[[1L]], quote(`function`))) {
    return(setdiff(free_names(parts[[3L]]), names(parts[[2L]])))
  }
  if (head_of(code) %in% c("$", "@")) parts <- parts[1:2]
  unlist(lapply(parts, free_names))
}

# The packages' exports, out of reach of the script's own variables.
scope_for <- function(subject) {
  if (is.null(now$scopes[[subject]])) {
    exports <- now$scopes[[subject]] <- new.env(parent = baseenv())
    packages <- c("utils", "methods", "stats", DECLARED$subjects[[subject]]$packages)
    for (package in Filter(isNamespaceLoaded, packages)) {
      names <- getNamespaceExports(package)
      importIntoEnv(exports, names, asNamespace(package), names)
    }
  }
  now$scopes[[subject]]
}

# The probes know the arguments by rcompat's names.
add_arguments <- function(scope, outline, given, seen) {
  values <- Filter(function(x) !inherits(x, "parity_unevaluated"), given)
  names(values) <- chartr(".", "_", names(values))
  if (!is.null(seen)) {
    values <- Filter(function(x) !inherits(x, "formula"), values[nzchar(names(values))])
    found <- c(list(formula = stats::as.formula(seen$formula), data = seen$data), seen$extras)
    values[chartr(".", "_", names(found))] <- found
  }
  free <- setdiff(outline$about$parameters, names(values))
  unnamed <- which(!nzchar(names(values)))
  names(values)[unnamed] <- c(free, paste0("other", unnamed))[seq_along(unnamed)]
  scope$.arguments <- values
  list2env(Filter(function(x) length(x) > 1L || is.list(x), values), scope)
}

# Their `newdata` is a spread of the complete rows that were fitted. Gives their places in the data.
add_new_rows <- function(scope, seen) {
  table <- if (!is.null(seen)) seen$data else if (is.null(scope[["x"]])) scope$X else scope$x
  if (!(is.data.frame(table) || is.matrix(table)) || length(seen$workspace)) {
    return(NULL)
  }
  if (is.data.frame(table)) table <- as.data.frame(table)
  used <- if (is.null(seen)) TRUE else intersect(colnames(table), seen$names)
  rows <- which(stats::complete.cases(table[, used, drop = FALSE]))
  if (!is.null(seen$extras$subset)) rows <- rows[rownames(table)[rows] %in% rownames(seen$frame)]
  if (length(rows) > NEW_ROWS) rows <- rows[round(seq(1, length(rows), length.out = NEW_ROWS))]
  scope$newdata <- table[rows, , drop = FALSE]
  rows
}

# A method that needs the data again evaluates the model's call. It must not run the script's code.
with_values_in_call <- function(fit, values) {
  call <- if (is.list(fit) && is_model(fit)) fit[["call"]]
  if (is.call(call)) {
    bulky <- c("formula", "data", "subset", "weights", "offset", "na.action", "x", "grouping")
    for (name in intersect(names(call), bulky)) {
      holder <- list2env(list(value = values[[chartr(".", "_", name)]]), parent = emptyenv())
      call[name] <- list(if (!is.null(holder$value)) call("$", holder, quote(value)))
    }
    fit$call <- call
  }
  fit
}
