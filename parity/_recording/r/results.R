# A step's record: what the function was given, the stream around it, and what came of it.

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
    record$error <- if (is.null(step$problem)) "interrupted" else conditionMessage(step$problem)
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
    for (part in site$parts) {
      if (is_model(result[[part]])) remember_model(result[[part]], number, site, part)
    }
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
      is_direct <- identical(seeding$state, before)
      list(seed = seeding$seed, site = site_number(seeding$site), is_direct = is_direct)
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
  formula <- value_of(step$frame_promises["formula"])
  seen <- list(formula = formula, data = data, terms = scope$formula)
  if (is.character(seen$formula)) seen$formula <- str2lang(paste(seen$formula, collapse = " "))
  if (is.environment(data) || !length(data)) seen["data"] <- list(NULL)
  if (is_built) {
    seen$names <- all.vars(scope$formula)
    if (!all(seen$names %in% names(seen$data))) {
      seen$names <- unique(variables_in(scope$formula))
      home <- if (is.environment(data)) data else environment(scope$formula)
      outside <- setdiff(seen$names, c(names(seen$data), colnames(seen$data), "T", "F", "pi"))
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
    is_coded <- function(x) {
      (is.factor(x) || is.character(x) || is.logical(x)) && is.null(attr(x, "contrasts"))
    }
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
