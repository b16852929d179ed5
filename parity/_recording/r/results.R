# The end of a step: what the function was given and what came of it, until that is written.
#
# In a loop most of that is the same in each round. So a step has an outline, with the function,
# the place and the names of the inputs. And as R's time goes on its calls and not on their data,
# the later rounds wait for a moment, to be written together. They wait without their models:
# whatever outlives a garbage collection scatters R's free memory, and that slows the script itself.

LONGEST_WAIT <- 1 # seconds
MOST_WAITING <- 500L
MOST_ROWS_WAITING <- 1e5

waiting <- list()
waiting_count <- waiting_rows <- steps_written <- 0L
written_at <- 0
unclaimed_seeding <- NULL # it passes over steps that leave no record

end_step <- function(closing) {
  step <- closing$step
  result <- closing$result
  if (!is.null(closing$seeding)) unclaimed_seeding <<- closing$seeding
  opening <- step$opening
  about <- opening$about
  site <- opening$site
  if (!is.null(about$unchecked)) {
    is_picture <- identical(about$name, "plot")
    return(note_unchecked(site, about$original, about$unchecked, !is_picture))
  }
  if (inherits(result, "summaryDefault")) { # R has no summary of this model, and lists its fields
    return()
  }
  failed <- is.symbol(result) && result == NO_VALUE
  visits <- site$visits <- site$visits + 1L
  is_trusted <- visits > FULL_VISITS && !failed
  first <- if (about$is_verb) about$first
  seen <- if (!is.null(step$frame_scope)) frame_of(step, closing$workspace)
  has_frame <- !is.null(seen)
  given <- arguments_of(opening$written, step$promises, site, is_trusted, first, has_frame)
  refit <- frame <- NULL
  if (!is.null(step$refit)) {
    if (is.null(site$refit)) site$refit <- new.env()
    refit <- step$refit
    refit <- arguments_of(refit$written, refit$promises, site$refit, is_trusted, NULL, has_frame)
  } else if (has_frame && !inherits(given[[1L]], "formula") && !has_formula(given)) {
    seen <- NULL
    given <- arguments_of(opening$written, step$promises, new.env(), FALSE, first)
  }
  if (!is.null(seen)) frame <- frame_inputs(seen, closing$options)
  key <- list(
    about, class(result), names(given), names(refit), names(frame), names(seen$workspace),
    names(seen$extras)
  )
  inputs <- c(given, refit, frame, seen$workspace, seen$extras)
  outline <- site$outline
  if (!identical(key, outline$key)) outline <- site$outline <- outline_of(site, key, result, inputs)
  time <- closing$time
  before <- step$before
  after <- closing$after
  if (step$is_watched) {
    before <- if (is.null(step$own_before)) after else step$own_before
    if (!is.null(step$own_after)) after <- step$own_after
  }
  if (changes_in_place && is_trusted) inputs <- to_hold(inputs)
  makes_model <- outline$makes_model && !failed
  for (slot in outline$bulky_slots) {
    # A model that the step only hands back stays its maker's.
    if (makes_model && is_same_object(result, inputs[[slot]])) makes_model <- about$name == "prune"
    inputs[slot] <- list(lightened(inputs[[slot]]))
  }
  brief <- if (!failed && !is_thorough && (is_trusted || !has_time())) site$briefs[[outline$kind]]
  answers <- if (!is.null(brief)) brief$answer(result, outline, given, seen)
  count <- waiting_count <<- waiting_count + 1L
  waiting[[count]] <<- list(
    outline = outline, inputs = inputs, before = before, after = after,
    follows = is.null(step$reseeds) && time - step$began < 1, seeding = unclaimed_seeding,
    remarks = if (failed || !is.null(step$arguments_draw)) remarks_on(step, failed),
    answers = answers, keys = if (is.null(answers)) 0L else brief$keys,
    whole = if (!failed && is.null(answers)) {
      list(result = result, visits = visits, given = given, seen = seen)
    }
  )
  unclaimed_seeding <<- NULL
  if (makes_model) remember_models(result, outline, steps_written + count)
  rows <- waiting_rows <<- waiting_rows + sum(frame$rows)
  may_wait <- is_trusted && !is_thorough && count < MOST_WAITING &&
    rows < MOST_ROWS_WAITING && time < written_at + LONGEST_WAIT
  if (!may_wait) write_waiting()
}

remarks_on <- function(step, failed) {
  problem <- step$problem
  list(
    error = if (failed) if (is.null(problem)) "interrupted" else conditionMessage(problem),
    arguments_draw = step$arguments_draw, is_mingled = step$is_mingled
  )
}

OUTLINE_PARTS <- c("arguments", "refit", "frame", "workspace", "extras")

# `key` has what is known of the function, the result's class, and the names in each of those parts.
outline_of <- function(site, key, result, inputs) {
  if (is.null(site$outlines)) site$outlines <- utils::hashtab()
  outline <- utils::gethash(site$outlines, key)
  if (is.null(outline)) {
    outline <- new_outline(site, key, result)
    is_bulky <- function(x) is_model(x) || inherits(x, c("formula", "family"))
    outline$bulky_slots <- which(vapply(inputs, is_bulky, NA, USE.NAMES = FALSE))
    utils::sethash(site$outlines, key, outline)
  }
  outline
}

new_outline <- function(site, key, result) {
  about <- key[[1L]]
  if (site$visits == 1L) note_session()
  now$result_classes <- union(now$result_classes, class(result)[1L])
  subject <- if (about$goes_by_class && is_model(result)) DECLARED$classes[[class(result)[1L]]]
  if (is.null(subject)) subject <- about$name
  number <- now$outlines <- now$outlines + 1L
  add_record(list(
    kind = "outline", number = number, name = about$name, site = site_number(site),
    inside = about$inside, class = oldClass(result), subject = subject,
    parts = structure(key[-(1:2)], names = OUTLINE_PARTS)
  ))
  environment_of(list(
    key = key, about = about, site = site, number = number, subject = subject,
    makes_model = is_model(result), kind = paste(subject, class(result)[1L])
  ))
}
