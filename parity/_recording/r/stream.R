# The random stream around a step.

WHOLE_BLOCKS <- 100L
SEARCHED_BLOCKS <- 16L

last_state <- last_seeding <- NULL

# An unseeded R would seed itself from the clock at its first draw. Here it does so earlier.
current_state <- function() {
  if (is.null(.GlobalEnv$.Random.seed)) {
    was_busy <- is_busy
    is_busy <<- TRUE
    set.seed(NULL)
    is_busy <<- was_busy
  }
  .GlobalEnv$.Random.seed
}

on_seed <- function(...) {
  if (!is_listening()) {
    return(FALSE)
  }
  if (!is.null(open_step)) open_step$reseeds <<- TRUE
  is_scripts <- is.null(open_step) ||
    open_step$is_watched && made_by_script(open_step, sys.parent())
  if (is_scripts) now$seeding_frame <- parent.frame()
  is_scripts
}

note_seeding <- function(frame) {
  seed <- now$seeding_frame$seed
  now$seeding_frame <- NULL
  last_seeding <<- if (is.numeric(seed) && isTRUE(abs(seed[1L]) < 2^31)) {
    list(seed = as.integer(seed[1L]), state = .GlobalEnv$.Random.seed, site = site_of(frame))
  }
}

# A state takes 2.5 kB that no packing shrinks. So in a long script, one that lies ahead of the last
# one, or of a seed, is stored as its first four numbers; the reader runs the generator up to it.
note_state <- function(state, follows = FALSE, seeding = NULL) {
  last <- last_state
  last_state <<- state
  if (length(state) != 626L || length(last) != 626L || state[1L] %% 100L != 3L) {
    return(list(whole = state))
  }
  if (state[3L] %in% last[3L] && identical(state, `[<-`(last, 1:2, state[1:2]))) {
    return(list(words = state[1:4]))
  }
  now$blocks <- now$blocks + 1L
  if (now$blocks > WHOLE_BLOCKS) {
    if (follows || leads_to(if (is.null(seeding)) last else seeding$state, state)) {
      return(list(words = state[1:4], seed = seeding$seed))
    }
  }
  list(whole = state)
}

leads_to <- function(start, state) {
  if (length(start) != 626L || start[1L] != state[1L]) {
    return(FALSE)
  }
  wanted <- state[3:4]
  is_reached <- identical(start[3:4], wanted)
  is_reached || from_state(start, {
    for (block in seq_len(SEARCHED_BLOCKS)) {
      stats::runif(624L)
      if (is_reached <- identical(.GlobalEnv$.Random.seed[3:4], wanted)) break
    }
    is_reached
  })
}

# Does the work from this state, and then goes back to the present one.
from_state <- function(state, work) {
  present <- .GlobalEnv$.Random.seed
  on.exit(use_state(present))
  use_state(state)
  work
}

# R evaluates an argument when the function first needs it, and some of them again later. To tell
# an argument's draws from the function's own, .Random.seed is an active binding during the call.
watch_stream <- function() {
  if (!.Internal(bindingIsActive(quote(.Random.seed), .GlobalEnv))) {
    now$live <- now$shared <- .GlobalEnv$.Random.seed # R overwrites one that is not shared
    .Internal(remove(".Random.seed", .GlobalEnv, FALSE))
    .Internal(makeActiveBinding(quote(.Random.seed), on_stream, .GlobalEnv))
    TRUE
  }
}

unwatch_stream <- function() {
  state <- .GlobalEnv$.Random.seed
  if (!is.null(state)) {
    .Internal(remove(".Random.seed", .GlobalEnv, FALSE))
    .Internal(assign(".Random.seed", state, .GlobalEnv, FALSE))
  }
}

on_stream <- function(state) {
  if (missing(state)) {
    return(now$live)
  }
  step <- if (!is_busy && !identical(state, now$live)) open_step
  is_own <- !is.null(step) && step$is_watched && !made_by_script(step, sys.nframe() - 1L)
  while (!is.null(step)) {
    if (is_own) {
      if (is.null(step$own_before)) step$own_before <- now$live
      step$is_mingled <- step$is_interrupted
      step$own_after <- state
    } else if (step$is_watched) {
      step$arguments_draw <- TRUE
      if (!is.null(step$own_before)) step$is_interrupted <- TRUE
    }
    step <- step$outer
    is_own <- FALSE
  }
  now$live <- now$shared <- state
}
