# Steps that have returned. Between two fits the recorder's code has left the processor's cache, and
# runs several times slower. So in a quick loop a step notes only what the script could change
# afterwards, and a few dozen are then ended together.

MOST_CLOSED <- 32L
LONGEST_REST <- 0.25 # seconds; the script's results stay in memory for so long

closed <- list()
closed_count <- ended_count <- 0L
ended_at <- 0

# This runs unguarded, and so does nothing that could fail.
close_step <- function(step, result) {
  after <- .GlobalEnv$.Random.seed
  if (is.null(after)) after <- current_state()
  time <- .Internal(Sys.time())
  site <- step$opening$site
  scope <- step$frame_scope
  chosen <- workspace <- NULL
  if (!is.null(scope)) {
    chosen <- list(na.action = getOption("na.action"), contrasts = getOption("contrasts"))
    if (!is.null(step$model_frame)) {
      variables <- .Internal(all.names(scope$formula, FALSE, -1L, TRUE)) # all.vars()
      data <- if (length(step$frame_promises) > 1L) step$frame_promises[[2L]]
      is_outside <- anyNA(match(variables, attr(data, "names")))
      if (is_outside) workspace <- guarded(workspace_of(scope$formula, data), site)
    }
  }
  closed[[closed_count + 1L]] <<- list(
    step = step, result = result, after = after, time = time, seeding = last_seeding,
    options = chosen, workspace = workspace
  )
  closed_count <<- closed_count + 1L
  last_seeding <<- NULL
  may_rest <- site$visits > FULL_VISITS && closed_count < MOST_CLOSED &&
    time < ended_at + LONGEST_REST && !changes_in_place && !is_thorough
  if (!may_rest) end_closed()
}

# A failure costs only its own step.
end_closed <- function() {
  while (ended_count < closed_count) guarded(end_in_turn(), closed[[ended_count]]$step$opening$site)
  closed <<- list()
  closed_count <<- ended_count <<- 0L
  ended_at <<- .Internal(Sys.time())
}

end_in_turn <- function() {
  while (ended_count < closed_count) {
    ended_count <<- ended_count + 1L
    end_step(closed[[ended_count]])
  }
}

write_all <- function() {
  if (closed_count) end_closed()
  if (waiting_count) guarded(write_waiting())
}
