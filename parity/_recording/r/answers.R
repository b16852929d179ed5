# R's answers to the probes of a result. The first calls at each site answer them all, as far as
# time allows. The later ones, in a loop, are brief: they answer only probes that read the result.

FULL_VISITS <- 3L
NEW_ROWS <- 60L
LONGEST <- c(full = 1e5, brief = 40)
PRINTING <- list(
  digits = 7L, width = 80L, OutDec = ".", scipen = 0L, show.signif.stars = TRUE,
  useFancyQuotes = TRUE, max.print = 99999L, warn = 0L
)

answers_of <- function(about, site, result, given, seen) {
  subject <- if (about$goes_by_class && is_model(result)) DECLARED$classes[[class(result)[1L]]]
  if (is.null(subject)) subject <- about$name
  scope <- new.env(parent = scope_for(subject))
  scope$fit <- result
  brief <- site$briefs[[subject]]
  if (!is.null(brief) && !now$thorough && (site$visits > FULL_VISITS || !has_time())) {
    if (brief$needs_arguments) add_arguments(scope, about, given, seen)
    values <- tryCatch(eval(brief$code, scope), error = function(problem) NULL)
    if (!is.null(values)) {
      values <- shortened(values, LONGEST[["brief"]])
      return(list(subject = subject, keys = brief$keys, brief = values))
    }
  }
  began <- clock()
  before <- options(PRINTING)
  on.exit(options(before))
  add_arguments(scope, about, given, seen)
  rows <- tryCatch(add_new_rows(scope, seen), error = function(problem) NULL)
  scope$fit <- with_values_in_call(result, scope$.arguments)
  questions <- DECLARED$questions[[DECLARED$subjects[[subject]]$questions]]
  answers <- list()
  for (key in names(questions)) {
    question <- questions[[key]]
    is_due <- now$thorough || question$is_quick || (site$visits <= FULL_VISITS && has_time(began))
    if (is_due && (length(rows) || !question$predicts)) {
      answers[[key]] <- answer_each(list(question), scope)[[1L]]
    }
  }
  site$briefs[subject] <- list(brief_questions(questions, answers))
  for (key in if (!now$thorough) names(answers)) {
    answers[[key]]["value"] <- shortened(answers[[key]]["value"], LONGEST[["full"]])
  }
  now$probing <- now$probing + clock() - began
  list(subject = subject, answers = answers, new_rows = rows)
}

has_time <- function(since = clock()) {
  now$probing + clock() - since < 0.25 + 0.015 * (clock() - now$began)
}

# One call that answers the quick probes which have just proved to be silent and not to draw.
brief_questions <- function(questions, answers) {
  state <- .GlobalEnv$.Random.seed[2:4]
  is_silent <- function(it) is.null(it$error) && !nzchar(it$output) && identical(it$stream, state)
  chosen <- Filter(function(it) it$is_quick, questions[names(Filter(is_silent, answers))])
  # Of the fields with a value for each row, those that depend most on the fit are enough.
  cells <- lapply(answers[names(chosen)], function(answer) answer$value)
  is_long <- vapply(cells, function(x) is.atomic(x) && length(x) > LONGEST[["brief"]], NA)
  is_whole <- vapply(cells, function(x) !is.double(x) || all(x == round(x), na.rm = TRUE), NA)
  long <- which(is_long)[order(is_whole[is_long])]
  surplus <- long[-seq_len(if (all(is_whole | is_long)) 3L else 1L)]
  chosen <- chosen[setdiff(seq_along(chosen), surplus)]
  if (!length(chosen)) {
    return(NULL)
  }
  as_code <- function(question) {
    code <- str2lang(paste0("{", question$text, "\n}"))
    if ("<-" %in% all.names(code)) code <- as.call(list(call("function", NULL, code)))
    call("if", str2lang(question$guard), code, quote(stop()))
  }
  code <- as.call(c(quote(list), unname(lapply(chosen, as_code))))
  list(
    code = code, keys = keep(names(chosen)),
    needs_arguments = any(c(".arguments", "data", "x", "X", "y", "formula") %in% all.vars(code))
  )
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
add_arguments <- function(scope, about, given, seen) {
  values <- given$values[given$is_known]
  names(values) <- chartr(".", "_", names(values))
  if (!is.null(seen)) {
    values <- Filter(function(x) !inherits(x, "formula"), values[nzchar(names(values))])
    found <- c(list(formula = stats::as.formula(seen$formula), data = seen$data), seen$extras)
    values[chartr(".", "_", names(found))] <- found
  }
  free <- setdiff(about$parameters, names(values))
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

WEIGHTS <- as.double(1:251)

# A long vector becomes three numbers: a weighted sum, the sum of its NAs' places, and a checksum
# of its bits. `checksum_difference` in _compare/_values.py holds Python's vector to them.
shortened <- function(values, longest) {
  rapply(values, how = "replace", function(x) {
    if (!is.atomic(x)) {
      return(if (is.language(x)) plain(x))
    }
    count <- length(x)
    if (count <= longest || is.character(x)) {
      return(x)
    }
    cells <- as.double(unclass(x)) + 0
    absent <- if (anyNA(cells)) which(is.na(cells))
    cells[absent] <- 0
    bytes <- writeBin(cells, raw(), endian = "little")
    halves <- readBin(bytes, "integer", 2 * count, endian = "little")
    sums <- c(
      sum(cells * rep_len(WEIGHTS, count)), sum(as.double(absent)),
      sum(halves %% 65521L * rep_len(WEIGHTS, 2 * count), na.rm = TRUE)
    )
    shape <- if (length(dim(x)) > 1L) dim(x) else count
    attributes(sums) <- list(shape = shape, levels = attr(x, "levels"))
    sums
  })
}
