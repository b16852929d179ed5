# What a step was given. No argument is evaluated here that R has not evaluated itself.

written_in <- function(frame, caller) {
  as.list(match.call(sys.function(frame), sys.call(frame), FALSE, caller))[-1L]
}

# The arguments' promises, untouched.
promises_in <- function(scope, names) .Internal(getVarsFromFrame(as.character(names), scope, FALSE))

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

unevaluated <- function(code) `oldClass<-`(list(code), "parity_unevaluated")
IN_FRAME <- unevaluated(quote(data))

# The values of the arguments that R evaluated, with `unevaluated` in place of the others. Asking
# which is which is slow; so once a loop's first rounds have agreed, `memory` answers for the rest.
arguments_of <- function(written, promises, memory, is_trusted, first = NULL, has_frame = FALSE) {
  reading <- memory$reading
  is_read <- is_trusted && !is.null(reading) && has_frame == reading$has_frame
  if (!(is_read && identical(written, reading$written))) {
    reading <- reading_of(written, promises, first, has_frame, if (is_trusted) reading$is_known)
    is_usual <- is.null(memory$has_read) || identical(reading$is_known, memory$reading$is_known)
    memory$has_read <- TRUE
    memory$reading <- if (is_usual) reading
  }
  values <- .Internal(eval(reading$code, promises, baseenv()))
  names(values) <- reading$names
  values
}

# Its `code` gives the arguments' values when it is evaluated among their promises. If the step has
# a model frame, the data is taken from there.
reading_of <- function(written, promises, first, has_frame, usual) {
  named <- names(written)[names(written) != "..."]
  code <- c(written[named], as.list(written[["..."]]))
  labels <- if (is.null(names(code))) character(length(code)) else names(code)
  is_known <- !vapply(code, is.language, NA, USE.NAMES = FALSE)
  is_usual <- if (identical(names(usual), labels)) usual else is_known
  dots <- NULL
  for (at in which(!is_known & !(has_frame & labels == "data"))) {
    dot <- at - length(named)
    if (dot > 0L && is.null(dots) && !is_usual[at]) dots <- copies_of_dots(promises["..."])
    is_known[at] <- is_usual[at] || identical(labels[at], first) ||
      was_evaluated(if (dot > 0L) dots[dot] else promises[labels[at]])
    code[[at]] <- if (!is_known[at]) {
      unevaluated(code[[at]])
    } else {
      as.name(if (dot > 0L) paste0("..", dot) else labels[at])
    }
  }
  if (has_frame) code[labels == "data"] <- list(IN_FRAME)
  names(is_known) <- labels
  list(
    written = written, has_frame = has_frame, names = labels, is_known = is_known,
    code = as.call(c(list, code))
  )
}

# What model.frame() was given and worked out, if the step has a formula. Its names are R's own.
frame_of <- function(step, workspace) {
  scope <- step$frame_scope
  promises <- step$frame_promises
  is_built <- !is.null(step$model_frame)
  for (at in if (!is_built) seq_along(promises)) {
    if (!was_evaluated(promises[at])) {
      return(NULL)
    }
  }
  formula <- promises[[1L]] # a variable that holds a promise gives its value
  data <- if (length(promises) > 1L) promises[[2L]]
  if (is.character(formula)) formula <- str2lang(paste(formula, collapse = " "))
  if (is.environment(data) || !length(attr(data, "names")) && !length(data)) data <- NULL
  if (!is_built) {
    return(list(formula = formula, data = data))
  }
  terms <- scope$formula
  variables <- workspace$names
  if (is.null(workspace)) variables <- .Internal(all.names(terms, FALSE, -1L, TRUE)) # all.vars()
  list(
    formula = formula, data = data, terms = terms, names = variables, workspace = workspace$values,
    extras = c(list(subset = scope$subset, na.action = scope$na.action), scope$extras),
    frame = step$model_frame
  )
}

# The names of a formula's variables, and the values of those that are not in the data.
workspace_of <- function(terms, data) {
  variables <- unique(variables_in(terms))
  home <- if (is.environment(data)) data else environment(terms)
  columns <- if (!is.environment(data)) c(names(data), colnames(data))
  outside <- variables[is.na(match(variables, c(columns, "T", "F", "pi")))]
  values <- mget(outside, home, ifnotfound = list(NULL), inherits = TRUE)
  is_data <- !vapply(values, is.null, NA) & !vapply(values, is.function, NA)
  list(names = variables, values = values[is_data])
}

has_formula <- function(values) {
  for (value in values) if (inherits(value, "formula")) return(TRUE)
  any(names(values) == "formula")
}

# As all.vars(), but for the x of d$x.
variables_in <- function(code) {
  if (!"$" %in% (heads <- all.names(code)) && !any(c("@", "::", "function") %in% heads)) {
    return(all.vars(code))
  }
  if (is.call(code) && !head_of(code) %in% c("function", "::")) {
    parts <- as.list(unclass(code))[-1L]
    unlist(lapply(if (head_of(code) %in% c("$", "@")) parts[1L] else parts, variables_in))
  }
}

# The part of a step's inputs that describes its model frame.
frame_inputs <- function(seen, options) {
  frame <- seen$frame
  chosen <- options$contrasts
  list(
    formula = seen$formula, data = seen$data, expanded = if (length(seen$workspace)) seen$terms,
    names = seen$names, rows = if (!is.null(frame)) .Internal(shortRowNames(frame, 2L)),
    na_option = options$na.action,
    contrasts = if (!identical(chosen, USUAL_CONTRASTS)) contrasts_by_option(frame, chosen)
  )
}

USUAL_CONTRASTS <- c(unordered = "contr.treatment", ordered = "contr.poly")

# For each factor that options(contrasts = ) codes in another than the usual way.
contrasts_by_option <- function(frame, chosen) {
  chosen <- as.character(chosen)
  if (length(frame)) {
    if (attr(attr(frame, "terms"), "response")) frame <- frame[-1L]
    is_coded <- function(x) {
      (is.factor(x) || is.character(x) || is.logical(x)) && is.null(attr(x, "contrasts"))
    }
    kinds <- vapply(Filter(is_coded, frame), is.ordered, NA) + 1L
    structure(chosen[kinds], names = names(kinds))[chosen[kinds] != USUAL_CONTRASTS[kinds]]
  }
}
