# The steps that have ended, as one record; _batches.py takes it apart.

write_waiting <- function() {
  steps <- waiting[seq_len(waiting_count)]
  waiting <<- vector("list", MOST_WAITING)
  waiting_count <<- waiting_rows <<- 0L
  if (length(steps)) {
    if (!now$is_compiled) compile_if_due(steps_written + length(steps))
    if (!is.null(unlisted_model)) list_models()
    is_written <- FALSE
    on.exit(if (!is_written) {
      forget_steps()
      note_unchecked(NULL, paste(length(steps), "calls"), "the recorder failed to write them")
    })
    write_record(batch_of(steps))
    steps_written <<- steps_written + length(steps)
    is_written <- TRUE
    if (steps_written < 100L || clock() > now$described_at + LONGEST_WAIT) describe_folder(RUNNING)
    written_at <<- clock()
  }
}

# Later records must not build on one that was never written.
forget_steps <- function() {
  now$models <- new.env()
  last_model <<- last_origin <<- unlisted_model <<- NULL
  now$last_inputs <- list()
  last_state <<- NULL
}

each <- function(steps, field) lapply(steps, .subset2, field)

batch_of <- function(steps) {
  numbers <- steps_written + seq_along(steps)
  outlines <- each(steps, "outline")
  used <- as.integer(each(outlines, "number"))
  groups <- lapply(unique(used), function(number) which(used == number))
  changes <- lapply(groups, function(at) changed_inputs(steps[at], numbers[at]))
  fulls <- vector("list", length(steps))
  for (at in which(lengths(each(steps, "whole")) > 0L)) {
    fulls[[at]] <- full_answers(c(steps[[at]], steps[[at]]$whole))
  }
  list(
    kind = "steps", outlines = used, changes = changes, remarks = each(steps, "remarks"),
    keys = flattened(each(steps, "keys")),
    briefs = shortened(each(steps, "answers"), LONGEST_BRIEF),
    fulls = shortened(fulls, if (is_thorough) Inf else LONGEST), stream = stream_of(steps)
  )
}

# For steps of one outline: each input that is not as in that outline's last step throughout.
changed_inputs <- function(steps, numbers) {
  outline <- steps[[1L]]$outline
  inputs <- flattened(each(steps, "inputs"))
  width <- length(steps[[1L]]$inputs)
  last <- now$last_inputs[outline$number][[1L]]
  if (is.null(last)) {
    last <- list(held = rep(list(NO_VALUE), width), encoded = vector("list", width))
  }
  offsets <- width * (seq_along(steps) - 1L)
  changes <- vector("list", width)
  for (slot in seq_len(width)) {
    values <- inputs[slot + offsets]
    if (!identical(values, rep(last$held[slot], length(values)), FALSE, FALSE)) {
      change <- encode_in_turn(values, numbers, last$held[[slot]], last$encoded[[slot]])
      changes[[slot]] <- change$stored
      last$encoded[slot] <- list(change$encoded)
      # Outside a loop, the script's values are not held on to.
      if (outline$site$visits > 1L) last$held[slot] <- list(to_hold(change$held))
    }
  }
  now$last_inputs[[outline$number]] <- last
  list(outline = outline$number, inputs = changes)
}

# One input's values in successive steps. It is stored as the numbers of tables, or as what `encode`
# gives, with NULL for no change. A model is never held, as an equal one may be another step's.
encode_in_turn <- function(values, numbers, held, encoded) {
  stored <- if (length(values) > 1L) keep_resamples(values)
  if (!is.null(stored)) {
    last <- length(values)
    return(list(stored = stored, held = values[[last]], encoded = list(kept = stored[last])))
  }
  stored <- vector("list", length(values))
  for (at in seq_along(values)) {
    value <- values[[at]]
    if (!identical(value, held, FALSE, FALSE)) {
      fresh <- encode(value, numbers[at])
      if (!identical(fresh, encoded, FALSE, FALSE)) stored[[at]] <- encoded <- fresh
      held <- if (is.null(fresh$step)) value else NO_VALUE
    }
  }
  list(stored = stored, held = held, encoded = encoded)
}

stream_of <- function(steps) {
  before <- after <- seedings <- vector("list", length(steps))
  for (at in seq_along(steps)) {
    step <- steps[[at]]
    seeding <- step$seeding
    if (!identical(step$before, last_state)) before[[at]] <- note_state(step$before, FALSE, seeding)
    if (!identical(step$after, last_state)) after[[at]] <- note_state(step$after, step$follows)
    if (!is.null(seeding)) {
      seedings[[at]] <- list(
        seed = seeding$seed, site = site_number(seeding$site),
        is_direct = identical(seeding$state, step$before)
      )
    }
  }
  list(before = before, after = after, seeding = seedings)
}

# The elements of lists, or the cells of vectors, one after another and without attributes.
flattened <- function(parts) .Internal(unlist(parts, FALSE, FALSE))
