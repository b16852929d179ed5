# A step: one outermost call of a function that rcompat mirrors, from its start to its record.
# `now$open` is the step under way, if any; one in the argument of another has that as its `outer`.

# Calls that neither draw nor lead to a step.
INERT <- c(
  "(", "[", "[[", "$", "-", "+", "*", "/", "^", ":", "!", "&", "|", "==", "!=", "<", ">", "<=",
  ">=", "%in%", "::", "c", "list", "binomial", "gaussian", "poisson", "rpart.control"
)
NO_VALUE <- quote(.no.value.)
ON_ERROR <- list(function(problem) if (!now$busy && !is.null(now$open)) now$open$problem <- problem)

on_step <- function(about) {
  if (now$busy) {
    return(FALSE)
  }
  frame <- sys.parent()
  scope <- parent.frame()
  outer <- now$open
  if (!is.null(outer) && !(outer$is_watched && made_by_script(outer, frame))) {
    if (outer$awaits_refit && !about$is_verb) {
      outer$refit <- given_to(frame, scope, parent.frame(2L))
      outer$awaits_refit <- FALSE
    }
    return(FALSE)
  }
  if (!is.null(about$is_method) && !is.null(scope$.Generic)) {
    return(FALSE)
  }
  about <- in_context(about, frame, scope, parent.frame(2L))
  if (is.null(about)) {
    return(FALSE)
  }
  step <- now$open <- list2env(parent = emptyenv(), list(
    about = about, frame = frame, scope = scope, outer = outer, call = sys.call(frame),
    is_watched = FALSE, awaits_refit = identical(about$name, "update"), awaits_frame = FALSE
  ))
  if (Sys.getpid() != now$process) {
    return(note_worker(about))
  }
  site <- step$site <- site_of(frame)
  if (is.null(about$unchecked)) {
    step$given <- given_to(frame, scope, parent.frame(2L))
    step$awaits_frame <- about$takes_formula
    step$before <- current_state()
    step$began <- clock()
  }
  if (is.null(site$is_inert)) site$is_inert <- is_inert(step$call, parent.frame(2L))
  if (!site$is_inert) {
    current_state()
    step$is_watched <- TRUE
    step$owns_watch <- watch_stream()
  }
  TRUE
}

# `about`, with the reason if the call is only to be listed; NULL if it is no part of the analysis.
in_context <- function(about, frame, scope, caller) {
  package <- topenv(caller)
  is_internal <- isNamespace(package) &&
    head_of(sys.call(frame)) %in% c(about$r_name, sub(".*::", "", about$original))
  is_mirrored <- is_internal && getNamespaceName(package) %in% DECLARED$packages
  if (about$is_verb) {
    if (is_mirrored || (is_internal && about$name != "predict")) {
      return(NULL)
    }
    is_given <- !eval(call("missing", as.name(about$first)), scope)
    return(for_object(about, if (is_given) scope[[about$first]]))
  }
  if (is_internal) about$inside <- outermost_in(package, frame)
  if (is_mirrored) about$original <- about$inside
  if (is_mirrored || is.null(about$name)) about$unchecked <- "rcompat does not have this function"
  about
}

for_object <- function(about, object) {
  if (is_model(object)) {
    if (about$name == "plot") about$unchecked <- "a picture is not compared"
    return(about)
  }
  is_other_model <- is.object(object) && (is.list(object) || isS4(object)) &&
    !is.data.frame(object) && !class(object)[1L] %in% now$result_classes
  if (is_other_model && !about$name %in% c("plot", "summary")) {
    about$unchecked <- paste0("rcompat has no models of class '", class(object)[1L], "'")
    about
  }
}

outermost_in <- function(package, frame) {
  is_inside <- function(at) identical(environment(sys.function(at)), package)
  first <- c(Filter(is_inside, seq_len(frame - 1L)), frame)[1L]
  paste0(getNamespaceName(package), "::", head_of(sys.call(first)))
}

note_worker <- function(about) {
  now$open$about$unchecked <- "forked"
  if (!about$original %in% now$noted && !identical(about$name, "plot")) {
    now$noted <- c(now$noted, about$original)
    line <- paste0(now$tasks$first[now$task], " ", about$original, "\n")
    cat(line, file = file.path(now$folder, "workers.txt"), append = TRUE)
  }
  TRUE
}

# In a function, a name may stand for an argument that has yet to be evaluated.
is_inert <- function(call, caller) {
  heads <- vapply(calls_within(call), head_of, "")
  all(heads %in% INERT) && identical(caller, .GlobalEnv)
}

# But for those in formulas and in functions' bodies, which the step's function runs.
calls_within <- function(call) {
  parts <- Filter(is.call, as.list(call)[-1L])
  parts <- Filter(function(part) !head_of(part) %in% c("~", "function"), parts)
  c(parts, do.call(c, lapply(parts, calls_within)))
}

# Whether the call in this frame comes from evaluating one of the step's arguments. Its callers
# then lead past the step, out to the script; but so do those of a call that it evaluates there.
made_by_script <- function(step, frame) {
  parents <- sys.parents()
  at <- frame
  while (at > step$frame) {
    is_method <- !is.null(sys.frame(at)$.Generic) &&
      (parents[at - 1L] == parents[at] || identical(sys.call(at - 1L)[[1L]], quote(NextMethod)))
    up <- if (is_method) at - 1L else parents[at]
    if (up < step$frame || up >= at) break
    at <- up
  }
  if (at <= step$frame) {
    return(FALSE)
  }
  if (!head_of(sys.call(at - 1L)) %in% c("eval", "do.call")) {
    return(TRUE)
  }
  if (is.null(step$site$calls)) step$site$calls <- c(list(NULL), calls_within(step$call))
  any(vapply(step$site$calls, identical, NA, sys.call(at)))
}

# The arguments as they were written, and their promises, untouched.
given_to <- function(frame, scope, caller) {
  written <- as.list(match.call(sys.function(frame), sys.call(frame), FALSE, caller))[-1L]
  list(written = written, promises = promises_in(scope, as.character(names(written))))
}

promises_in <- function(scope, names) .Internal(getVarsFromFrame(names, scope, FALSE))

# R has no function that tells whether a promise has been evaluated, but its serialised form does:
# only one that has not still holds an environment. The same form turns `...` into a list.
FIRST_ITEM <- length(serialize(NULL, NULL, xdr = FALSE, version = 2L)) + 5L
CODES <- c(pairlist = 2L, promise = 5L, base = 241L, missing = 251L)

was_evaluated <- function(holder) {
  bytes <- serialize(unname(holder), NULL, xdr = FALSE, version = 2L, refhook = no_environment)
  codes <- as.integer(bytes[FIRST_ITEM + c(0L, 1L, 4L)])
  # A copy has the base environment in place of none.
  has_environment <- bitwAnd(codes[2L], 4L) && codes[3L] != CODES[["base"]]
  codes[1L] != CODES[["missing"]] && !(codes[1L] == CODES[["promise"]] && has_environment)
}

copies_of_dots <- function(holder) {
  bytes <- serialize(unname(holder), NULL, xdr = FALSE, version = 2L, refhook = no_environment)
  bytes[FIRST_ITEM] <- as.raw(CODES[["pairlist"]])
  as.list(unserialize(bytes, refhook = function(name) emptyenv())[[1L]])
}

value_of <- function(holder) {
  value <- holder[[1L]]
  value
}

# The values of the arguments that R evaluated, and the code of the others. None is evaluated here.
# `usual` says which ones R has evaluated in every round of a loop so far; asking again is slow.
arguments_of <- function(given, first = NULL, usual = NULL) {
  written <- given$written
  named <- names(written)[names(written) != "..."]
  values <- code <- c(written[named], as.list(written[["..."]]))
  if (is.null(names(values))) names(values) <- character(length(values))
  is_known <- !vapply(code, is.language, NA, USE.NAMES = FALSE)
  is_usual <- if (length(usual) == length(code)) usual else is_known
  dots <- NULL
  for (at in which(!is_known)) {
    if (at <= length(named)) {
      holder <- given$promises[named[at]]
      is_known[at] <- is_usual[at] || identical(named[at], first) || was_evaluated(holder)
      if (is_known[at]) values[at] <- list(value_of(holder))
    } else {
      if (is.null(dots) && !is_usual[at]) dots <- copies_of_dots(given$promises["..."])
      is_known[at] <- is_usual[at] || was_evaluated(dots[at - length(named)])
      if (is_known[at]) values[at] <- list(nth_dot(given$promises["..."], at - length(named)))
    }
  }
  list(values = values, code = code, is_known = is_known)
}

nth_dot <- function(holder, at) eval(call("...elt", at), holder, baseenv())

# The first model frame that a step builds shows the data, subset and weights as it saw them.
on_frame <- function(about) {
  step <- now$open
  is_wanted <- !is.null(step) && step$awaits_frame && !now$busy &&
    !(step$is_watched && made_by_script(step, sys.parent()))
  if (is_wanted) {
    step$awaits_frame <- FALSE
    step$frame_scope <- parent.frame()
    step$frame_promises <- promises_in(parent.frame(), c("formula", "data"))
    step$frame_has_data <- !eval(quote(missing(data)), parent.frame())
  }
  is_wanted
}

leave <- function() {
  scope <- parent.frame()
  step <- now$open
  result <- returnValue(NO_VALUE)
  if (identical(scope, now$seeding_frame)) {
    if (identical(result, NO_VALUE)) now$seeding_frame <- NULL else note_seeding(sys.parent())
  } else if (is.null(step)) {
    return()
  } else if (identical(scope, step$frame_scope)) {
    if (!identical(result, NO_VALUE)) step$model_frame <- result
  } else if (identical(scope, step$scope)) {
    now$open <- step$outer
    if (isTRUE(step$owns_watch)) unwatch_stream()
    if (!is.null(step$site)) guarded(write_step(step, result), step$site)
  }
}
