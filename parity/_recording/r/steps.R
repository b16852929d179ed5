# A step: one outermost call of a function that rcompat mirrors, from its start to its record.
# `open_step` is the step under way, if any; one in the argument of another has that as its `outer`.
#
# What runs at each step spares itself calls of closures, which are most of its cost. In a hook,
# .Internal(sys.call(0L)) and its like answer as sys.call() would in the hooked function.

# Calls that neither draw nor lead to a step.
INERT <- c(
  "(", "[", "[[", "$", "-", "+", "*", "/", "^", ":", "!", "&", "|", "==", "!=", "<", ">", "<=",
  ">=", "%in%", "::", "c", "list", "binomial", "gaussian", "poisson", "rpart.control"
)
KNOWN_OPENINGS <- 20L # for each function
NO_VALUE <- quote(.no.value.)
ON_ERROR <- list(function(error) if (!is_busy && !is.null(open_step)) open_step$problem <<- error)

open_step <- NULL
openings <- new.env()

# `object` is the first argument of a verb, such as predict. The step is this function's own
# environment, so the variables here are its fields.
on_step <- function(about, object) {
  outer <- open_step
  if (is_busy || !(is.null(outer) || outer$is_watched || outer$awaits_refit)) {
    return(FALSE)
  }
  frame <- .Internal(sys.nframe())
  scope <- .Internal(sys.frame(frame))
  if (!is.null(outer) && !(outer$is_watched && made_by_script(outer, frame))) {
    if (outer$awaits_refit && !about$is_verb) {
      written <- written_in(frame, parent.frame(2L))
      outer$refit <- list(written = written, promises = promises_in(scope, names(written)))
      outer$awaits_refit <- FALSE
    }
    return(FALSE)
  }
  if (!is.null(about$is_method) && !is.null(scope$.Generic)) {
    return(FALSE)
  }
  caller <- .Internal(sys.parent(1L))
  key <- list(
    .Internal(sys.call(0L)), about, oldClass(object), task_number, last_line,
    if (caller) .Internal(sys.call(caller))[[1L]]
  )
  opening <- NULL
  for (known in openings[[about$original]]) {
    if (identical(key, known$key)) {
      opening <- known
      break
    }
  }
  if (is.null(opening)) opening <- opening_of(key, frame, parent.frame(2L), object)
  if (is.null(opening)) {
    return(FALSE)
  }
  is_watched <- opening$is_watched
  awaits_refit <- opening$awaits_refit
  awaits_frame <- opening$awaits_frame
  promises <- .Internal(getVarsFromFrame(opening$names, scope, FALSE))
  before <- .GlobalEnv$.Random.seed
  if (is.null(before)) before <- current_state()
  began <- .Internal(Sys.time())
  open_step <<- environment()
  if (.Internal(Sys.getpid()) != own_process) {
    return(note_worker(opening$about))
  }
  last_line <<- opening$site$line
  if (is_watched) owns_watch <- watch_stream()
  TRUE
}

# What is known of a step at its start; NULL if the call is no part of the analysis. In a loop it is
# the same whenever `key` is, unless the call hands on dots or is put together by do.call().
opening_of <- function(key, frame, caller, object) {
  call <- key[[1L]]
  about <- in_context(key[[2L]], frame, caller, object)
  if (is.null(about)) {
    return(NULL)
  }
  site <- site_of(frame)
  is_checked <- is.null(about$unchecked)
  written <- if (is_checked) written_in(frame, caller)
  if (is.null(site$is_inert)) {
    evaluated <- if (about$is_verb) written[[about$first]] # by the hook, before the step began
    site$is_inert <- is_inert(call, caller, evaluated)
  }
  opening <- list(
    key = key, about = about, site = site, call = call, written = written,
    names = as.character(names(written)), is_watched = !site$is_inert,
    awaits_frame = is_checked && about$takes_formula,
    awaits_refit = is_checked && about$name == "update"
  )
  if (site$visits && !is_put_together(frame) && !any(vapply(call, identical, NA, quote(...)))) {
    known <- c(list(opening), openings[[key[[2L]]$original]])
    openings[[key[[2L]]$original]] <<- known[seq_len(min(length(known), KNOWN_OPENINGS))]
  }
  opening
}

environment_of <- function(fields) {
  .Internal(list2env(fields, .Internal(new.env(FALSE, emptyenv(), 0L))))
}

# `about`, with the reason if the call is only to be listed; NULL if it is no part of the analysis.
in_context <- function(about, frame, caller, object) {
  package <- topenv(caller)
  is_internal <- isNamespace(package) &&
    head_of(sys.call(frame)) %in% c(about$r_name, sub(".*::", "", about$original))
  is_mirrored <- is_internal && getNamespaceName(package) %in% DECLARED$packages
  if (about$is_verb) {
    if (is_mirrored || (is_internal && about$name != "predict")) {
      return(NULL)
    }
    return(for_object(about, object))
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
  if (closed_count && is.object(object)) end_closed() # for the classes of their results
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
  open_step$is_forked <<- TRUE
  open_step$is_watched <<- FALSE
  if (!about$original %in% now$noted && !identical(about$name, "plot")) {
    now$noted <- c(now$noted, about$original)
    line <- paste0(now$tasks$first[task_number], " ", about$original, "\n")
    cat(line, file = file.path(now$folder, "workers.txt"), append = TRUE)
  }
  TRUE
}

# In a function, a name may stand for an argument that has yet to be evaluated.
is_inert <- function(call, caller, evaluated) {
  is_evaluated <- vapply(call, identical, NA, evaluated)
  if (sum(is_evaluated) == 1L) call <- call[!is_evaluated]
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
  head <- head_of(sys.call(at - 1L))
  if (head != "eval" && head != "do.call") {
    return(TRUE)
  }
  site <- step$opening$site
  if (is.null(site$calls)) site$calls <- c(list(NULL), calls_within(step$opening$call))
  call <- sys.call(at)
  for (written in site$calls) if (identical(written, call)) return(TRUE)
  FALSE
}

# The first model frame that a step builds shows the data, subset and weights as it saw them.
on_frame <- function(about, has_data) {
  step <- open_step
  is_wanted <- !is.null(step) && step$awaits_frame && !is_busy &&
    !(step$is_watched && made_by_script(step, sys.parent()))
  if (is_wanted) {
    step$awaits_frame <- FALSE
    scope <- step$frame_scope <- parent.frame()
    wanted <- if (has_data) c("formula", "data") else "formula"
    step$frame_promises <- .Internal(getVarsFromFrame(wanted, scope, FALSE))
  }
  is_wanted
}

leave <- function() {
  scope <- sys.frame(-1L) # after an error in a method, parent.frame() would skip the generic
  step <- open_step
  result <- .Internal(returnValue(NO_VALUE))
  if (identical(scope, step$scope)) {
    open_step <<- step$outer
    if (!is.null(step$owns_watch)) unwatch_stream()
    if (is.null(step$is_forked)) close_step(step, result)
  } else if (identical(scope, step$frame_scope)) {
    if (is.list(result)) step$model_frame <- result
  } else if (identical(scope, now$seeding_frame)) {
    if (identical(result, NO_VALUE)) now$seeding_frame <- NULL else note_seeding(sys.parent())
  }
}
