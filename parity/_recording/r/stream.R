# The random stream around a step.

WHOLE_BLOCKS <- 100L
SEARCHED_BLOCKS <- 16L

# An unseeded R would seed itself from the clock at its first draw. Here it does so earlier.
current_state <- function() {
  if (is.null(.GlobalEnv$.Random.seed)) {
    was_busy <- now$busy
    now$busy <- TRUE
    set.seed(NULL)
    now$busy <- was_busy
  }
  .GlobalEnv$.Random.seed
}

on_seed <- function(about) {
  if (!is_listening()) {
    return(FALSE)
  }
  if (!is.null(now$open)) now$open$reseeds <- TRUE
  is_scripts <- is.null(now$open) || now$open$is_watched && made_by_script(now$open, sys.parent())
  if (is_scripts) now$seeding_frame <- parent.frame()
  is_scripts
}

note_seeding <- function(frame) {
  seed <- now$seeding_frame$seed
  now$seeding_frame <- NULL
  now$seeding <- if (is.numeric(seed) && isTRUE(abs(seed[1L]) < 2^31)) {
    list(seed = as.integer(seed[1L]), state = .GlobalEnv$.Random.seed, site = site_of(frame))
  }
}

# A state takes 2.5 kB that no packing shrinks. So in a long script, one that lies ahead of the last
# one, or of a seed, is stored as its first four numbers; the reader runs the generator up to it.
note_state <- function(state, follows = FALSE, seeding = NULL) {
  last <- now$state
  now$state <- state
  if (length(state) != 626L || length(last) != 626L || state[1L] %% 100L != 3L) {
    return(list(whole = state))
  }
  if (identical(state, last) || identical(state[3:626], last[3:626])) {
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
  present <- .GlobalEnv$.Random.seed
  on.exit(use_state(present))
  assign(".Random.seed", start, .GlobalEnv)
  for (block in seq_len(SEARCHED_BLOCKS)) {
    if (identical(.GlobalEnv$.Random.seed[3:4], state[3:4])) {
      return(TRUE)
    }
    stats::runif(624L)
  }
  FALSE
}

# R evaluates an argument when the function first needs it, and some of them again later. To tell
# an argument's draws from the function's own, .Random.seed is an active binding during the call.
watch_stream <- function() {
  if (!bindingIsActive(".Random.seed", .GlobalEnv)) {
    now$live <- now$shared <- .GlobalEnv$.Random.seed # R overwrites one that is not shared
    rm(".Random.seed", envir = .GlobalEnv)
    makeActiveBinding(".Random.seed", on_stream, .GlobalEnv)
    TRUE
  }
}

unwatch_stream <- function() {
  if (exists(".Random.seed", .GlobalEnv, inherits = FALSE)) {
    state <- .GlobalEnv$.Random.seed
    rm(".Random.seed", envir = .GlobalEnv)
    assign(".Random.seed", state, .GlobalEnv)
  }
}

on_stream <- function(state) {
  if (missing(state)) {
    return(now$live)
  }
  step <- if (!now$busy && !identical(state, now$live)) now$open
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
