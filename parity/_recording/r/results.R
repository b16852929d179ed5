# A step's record: what the function was given, and R's answers to the probes of its result.

FULL_VISITS <- 3L
NEW_ROWS <- 60L
LONGEST <- c(full = 1e5, brief = 40)

write_step <- function(step, result) {
  about <- step$about
  site <- step$site
  if (!is.null(about$unchecked)) {
    is_picture <- identical(about$name, "plot")
    return(note_unchecked(site, about$original, about$unchecked, !is_picture))
  }
  failed <- identical(result, NO_VALUE)
  if (inherits(result, "summaryDefault")) { # R has no summary of this model, and lists its fields
    return()
  }
  site$visits <- site$visits + 1L
  if (site$visits == 1L) {
    note_session()
    now$result_classes <- union(now$result_classes, class(result)[1L])
  }
  usual <- if (site$visits > FULL_VISITS && !failed) site$evaluated
  given <- arguments_of(step$given, if (about$is_verb) about$first, usual)
  if (site$visits == 1L) site$evaluated <- given$is_known
  if (!identical(site$evaluated, given$is_known)) site$evaluated <- NULL
  refit <- if (!is.null(step$refit)) arguments_of(step$refit)
  seen <- frame_of(step, given)
  record <- c(
    list(
      kind = "step", name = about$name, site = site_number(site), inside = about$inside,
      arguments = encode_arguments(given, seen), frame = encode_frame(seen),
      refit = if (!is.null(refit)) encode_arguments(refit, seen),
      class = oldClass(result)
    ),
    stream_of(step)
  )
  if (failed) {
    record$error <- if (is.null(step$problem)) "it was interrupted" else conditionMessage(step$problem)
  } else {
    if (!is.null(step$arguments_draw)) { # the probes start where the function's own draws ended
      present <- current_state()
      on.exit(use_state(present))
      use_state(now$state)
    }
    record <- c(record, answers_of(about, site, result, given, seen))
  }
  number <- record$number <- now$steps + 1L
  write_record(record)
  now$steps <- number
  if (is_model(result) && (about$name == "prune" || is.null(origin_of(result)))) {
    remember_model(result, number, site)
    if (site$visits == 1L && is.list(result)) site$parts <- names(Filter(is_model, unclass(result)))
    for (part in site$parts) if (is_model(result[[part]])) remember_model(result[[part]], number, site, part)
  }
}

stream_of <- function(step) {
  before <- step$before
  after <- current_state()
  if (step$is_watched) {
    before <- if (is.null(step$own_before)) after else step$own_before
    if (!is.null(step$own_after)) after <- step$own_after
  }
  seeding <- now$seeding
  now$seeding <- NULL
  follows <- is.null(step$reseeds) && clock() - step$began < 1
  list(
    before = note_state(before, FALSE, seeding), after = note_state(after, follows),
    seeding = if (!is.null(seeding)) {
      list(seed = seeding$seed, site = site_number(seeding$site), is_direct = identical(seeding$state, before))
    },
    arguments_draw = step$arguments_draw, is_mingled = step$is_mingled
  )
}

# What model.frame() was given and worked out, if the step has a formula. Its names are R's own.
frame_of <- function(step, given) {
  scope <- step$frame_scope
  if (is.null(scope)) {
    return(NULL)
  }
  has_formula <- any(names(given$values) == "formula") || !is.null(step$refit) ||
    any(vapply(given$values[given$is_known], inherits, NA, "formula"))
  is_built <- !is.null(step$model_frame)
  needed <- c("formula", if (isTRUE(step$frame_has_data)) "data")
  is_there <- function(name) was_evaluated(step$frame_promises[name])
  if (!has_formula || !(is_built || all(vapply(needed, is_there, NA)))) {
    return(NULL)
  }
  data <- if (step$frame_has_data) value_of(step$frame_promises["data"])
  seen <- list(formula = value_of(step$frame_promises["formula"]), data = data, terms = scope$formula)
  if (is.character(seen$formula)) seen$formula <- str2lang(paste(seen$formula, collapse = " "))
  if (is.environment(data) || !length(data)) seen["data"] <- list(NULL)
  if (is_built) {
    seen$names <- all.vars(scope$formula)
    if (!all(seen$names %in% names(seen$data))) {
      seen$names <- unique(variables_in(scope$formula))
      home <- if (is.environment(data)) data else environment(scope$formula)
      outside <- setdiff(seen$names, colnames(seen$data, do.NULL = TRUE))
      outside <- setdiff(outside, c(names(seen$data), "T", "F", "pi"))
      found <- mget(outside, home, ifnotfound = list(NULL), inherits = TRUE)
      seen$workspace <- Filter(function(x) !is.null(x) && !is.function(x), found)
    }
    seen$extras <- c(list(subset = scope$subset, na.action = scope$na.action), scope$extras)
    seen$frame <- step$model_frame
  }
  seen
}

# As all.vars(), but for the x of d$x.
variables_in <- function(code) {
  if (is.name(code)) {
    return(setdiff(as.character(code), ""))
  }
  if (is.call(code) && !head_of(code) %in% c("function", "::")) {
    parts <- as.list(unclass(code))[-1L]
    unlist(lapply(if (head_of(code) %in% c("$", "@")) parts[1L] else parts, variables_in))
  }
}

encode_frame <- function(seen) {
  if (!is.null(seen)) {
    list(
      formula = encode(seen$formula), data = encode(seen$data), names = seen$names,
      expanded = if (length(seen$workspace)) encode(seen$terms),
      workspace = lapply(seen$workspace, encode), extras = lapply(seen$extras, encode),
      rows = if (!is.null(seen$frame)) .row_names_info(seen$frame, 2L),
      na_option = if (!identical(getOption("na.action"), "na.omit")) encode(getOption("na.action")),
      contrasts = contrasts_by_option(seen$frame)
    )
  }
}

# For each factor that options(contrasts = ) codes in another than the usual way.
contrasts_by_option <- function(frame) {
  chosen <- as.character(getOption("contrasts"))
  usual <- c("contr.treatment", "contr.poly")
  if (!identical(chosen, usual) && length(frame)) {
    if (attr(attr(frame, "terms"), "response")) frame <- frame[-1L]
    is_coded <- function(x) (is.factor(x) || is.character(x) || is.logical(x)) && is.null(attr(x, "contrasts"))
    kinds <- vapply(Filter(is_coded, frame), is.ordered, NA) + 1L
    structure(chosen[kinds], names = names(kinds))[chosen[kinds] != usual[kinds]]
  }
}

encode_arguments <- function(given, seen) {
  encoded <- given$values
  for (at in seq_along(encoded)) {
    value <- given$values[[at]]
    encoded[[at]] <- if (!is.null(seen) && names(encoded)[at] == "data") {
      list(unevaluated = "data")
    } else if (given$is_known[at]) {
      encode(value)
    } else {
      list(unevaluated = deparse(given$code[[at]], 200L, control = NULL, nlines = 1L))
    }
  }
  encoded
}

# The first calls at each site answer all the probes, as far as time allows. The later ones, in a
# loop, answer those that only read the result and have proved to do so silently.
answers_of <- function(about, site, result, given, seen) {
  subject <- if (about$goes_by_class && is_model(result)) DECLARED$classes[[class(result)[1L]]]
  if (is.null(subject)) subject <- about$name
  questions <- DECLARED$questions[[DECLARED$subjects[[subject]]$questions]]
  scope <- new.env(parent = scope_for(DECLARED$subjects[[subject]]$packages))
  scope$fit <- result
  brief <- site[[paste("brief", subject)]]
  if (!is.null(brief) && !now$thorough && (site$visits > FULL_VISITS || !has_time())) {
    if (brief$needs_arguments) add_arguments(scope, about, given, seen)
    values <- tryCatch(eval(brief$code, scope), error = function(problem) NULL)
    if (!is.null(values)) {
      return(list(subject = subject, keys = brief$keys, brief = shortened(values, LONGEST[["brief"]])))
    }
  }
  began <- clock()
  before <- options(digits = 7L, width = 80L, OutDec = ".", scipen = 0L, show.signif.stars = TRUE, useFancyQuotes = TRUE, max.print = 99999L, warn = 0L)
  on.exit(options(before))
  rows <- add_arguments(scope, about, given, seen)
  scope$fit <- with_values_in_call(result, scope$.arguments)
  answers <- list()
  for (key in names(questions)) {
    question <- questions[[key]]
    is_affordable <- question$is_quick || (site$visits <= FULL_VISITS || now$thorough) && has_time(began)
    if (is_affordable && (length(rows) || !question$predicts)) {
      answers[[key]] <- answer_each(list(question), scope)[[1L]]
    }
  }
  site[[paste("brief", subject)]] <- brief_questions(questions, answers)
  if (!now$thorough) {
    for (key in names(answers)) answers[[key]]$value <- shortened(list(answers[[key]]$value), LONGEST[["full"]])[[1L]]
  }
  now$probing <- now$probing + clock() - began
  list(subject = subject, answers = answers, new_rows = rows)
}

has_time <- function(since = clock()) {
  now$thorough || now$probing + clock() - since < 0.25 + 0.015 * (clock() - now$began)
}

brief_questions <- function(questions, answers) {
  state <- .GlobalEnv$.Random.seed[2:4]
  is_silent <- function(answer) is.null(answer$error) && !nzchar(answer$output) && identical(answer$stream, state)
  chosen <- Filter(function(question) question$is_quick, questions[names(Filter(is_silent, answers))])
  # Of the fields with a value for each row, those that depend most on the fit are enough.
  cells <- lapply(answers[names(chosen)], function(answer) answer$value)
  is_long <- vapply(cells, function(x) is.atomic(x) && length(x) > LONGEST[["brief"]], NA)
  is_whole <- vapply(cells, function(x) !is.double(x) || all(x == round(x), na.rm = TRUE), NA)
  long <- which(is_long)[order(is_whole[is_long])]
  chosen <- chosen[setdiff(seq_along(chosen), long[-seq_len(if (all(is_whole | is_long)) 3L else 1L)])]
  if (!length(chosen)) {
    return(NULL)
  }
  as_code <- function(question) {
    code <- str2lang(paste0("{", question$text, "\n}"))
    if ("<-" %in% all.names(code)) code <- as.call(list(call("function", NULL, code)))
    if (question$guard == "TRUE") code else call("if", str2lang(question$guard), code, quote(stop()))
  }
  code <- as.call(c(quote(list), unname(lapply(chosen, as_code))))
  list(
    code = code, keys = keep(c(character(), names(chosen))),
    needs_arguments = any(c(".arguments", "data", "x", "X", "y", "formula") %in% all.vars(code))
  )
}

# The packages' exports, out of reach of the script's own variables.
scope_for <- function(packages) {
  key <- paste(c("base", packages), collapse = " ")
  if (is.null(now$scopes[[key]])) {
    exports <- now$scopes[[key]] <- new.env(parent = baseenv())
    for (package in Filter(isNamespaceLoaded, c("utils", "methods", "stats", packages))) {
      names <- getNamespaceExports(package)
      importIntoEnv(exports, names, asNamespace(package), names)
    }
  }
  now$scopes[[key]]
}

# Gives the probes the arguments by rcompat's names, and returns the rows that are their `newdata`.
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
  table <- if (!is.null(seen)) seen$data else c(values[intersect(c("x", "X"), names(values))], list(NULL))[[1L]]
  if (!(is.data.frame(table) || is.matrix(table)) || length(seen$workspace)) {
    return(NULL)
  }
  rows <- which(stats::complete.cases(if (is.null(seen)) table else table[, intersect(colnames(table), seen$names), drop = FALSE]))
  if (!is.null(seen$extras$subset)) rows <- rows[rownames(table)[rows] %in% rownames(seen$frame)]
  if (length(rows) > NEW_ROWS) rows <- rows[round(seq(1, length(rows), length.out = NEW_ROWS))]
  scope$newdata <- table[rows, , drop = FALSE]
  rows
}

# A method that needs the data again evaluates the model's call. It must not run the script's code.
with_values_in_call <- function(fit, values) {
  call <- if (is.list(fit) && is_model(fit)) fit[["call"]]
  if (is.call(call)) {
    for (name in intersect(names(call), c("data", "subset", "weights", "offset", "na.action", "x", "grouping"))) {
      value <- values[[chartr(".", "_", name)]]
      call[name] <- list(if (!is.null(value)) call("$", list2env(list(value = value)), quote(value)))
    }
    fit$call <- call
  }
  fit
}

# A long vector becomes three numbers: a weighted sum, the count of its NAs, and a checksum of its bits.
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
    weights <- rep_len(WEIGHTS, 2 * count)
    halves <- readBin(writeBin(cells, raw(), endian = "little"), "integer", 2 * count, endian = "little")
    sums <- c(sum(cells * weights[seq_len(count)]), sum(as.double(absent)), sum(halves %% 65521L * weights, na.rm = TRUE))
    attributes(sums) <- list(shape = if (length(dim(x)) > 1L) dim(x) else count, levels = attr(x, "levels"))
    sums
  })
}

WEIGHTS <- as.double(1:251)
