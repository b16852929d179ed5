# An argument's value as it goes into a record, and the models that earlier steps made.

SHORT <- 12L

address_of <- function(x) as.character(list(.Internal(address(x))))

is_model <- function(x) is.object(x) && !is.null(DECLARED$classes[[class(x)[1L]]])

# A result, and the models in it, such as tune's best. One that the step only hands back is known.
remember_models <- function(result, outline, number) {
  if (is.null(outline$parts)) {
    outline$parts <- as.character(if (is.list(result)) names(Filter(is_model, unclass(result))))
  }
  if (remember_model(result, outline, number, may_be_known = outline$about$name != "prune")) {
    for (part in outline$parts) {
      if (is_model(result[[part]])) remember_model(result[[part]], outline, number, part)
    }
  }
}

# A model is known by its address, so that the recorder keeps none alive but the last. Its short
# fields tell it from a later object at that address, and from itself after a change in place.
remember_model <- function(model, outline, number, part = NULL, may_be_known = FALSE) {
  address <- address_of(model)
  known <- known_as(model, address)
  if (may_be_known && !is.null(known)) {
    return(FALSE)
  }
  fields <- if (isS4(model)) attributes(model) else model
  role <- if (is.null(part)) "short" else paste("short", part)
  at <- outline[[role]]
  if (is.null(at)) {
    is_short <- function(x) is.atomic(x) && length(x) <= 100L
    at <- outline[[role]] <- which(vapply(unclass(fields), is_short, NA, USE.NAMES = FALSE))
  }
  now$models[[address]] <- list(
    origin = list(step = number, part = part, class = class(model)[1L]),
    at = at, short = .subset(fields, at), earlier = known
  )
  now$last_model <- model
  TRUE
}

known_as <- function(model, address = address_of(model)) {
  known <- now$models[[address]]
  fields <- if (isS4(model)) attributes(model) else model
  if (!is.null(known) && identical(.subset(fields, known$at), known$short)) known
}

# The last step before the one of this number that gave the model.
origin_of <- function(model, number) {
  known <- known_as(model)
  while (!is.null(known) && known$origin$step >= number) known <- known$earlier
  known$origin
}

# An argument's value, as a list whose first name says what it is. `number` is its step's.
encode <- function(x, number) {
  if (is.null(x) || (is.atomic(x) && length(x) <= SHORT)) {
    list(value = x)
  } else if (is.language(x)) {
    attributes(x) <- NULL
    list(code = x)
  } else if (inherits(x, "data.frame")) {
    list(kept = keep(x))
  } else if (inherits(x, "parity_unevaluated")) {
    list(unevaluated = deparse(x[[1L]], 200L, control = NULL, nlines = 1L))
  } else if (is.function(x)) {
    encode_function(x)
  } else if (is_model(x) && !is.null(origin <- origin_of(x, number))) {
    origin
  } else if (inherits(x, "family")) {
    theta <- environment(x$variance)$.Theta
    list(family = x$family, link = x$link, variance = x$varfun, theta = theta)
  } else if (is.environment(x)) {
    list(opaque = "an environment")
  } else if (is.list(x) && !is_model(x)) {
    list(items = lapply(unclass(x), encode, number), class = oldClass(x))
  } else {
    list(kept = keep(x))
  }
}

encode_function <- function(f) {
  if (isS4(f) && !is.null(attr(f, "kpar"))) {
    return(list(kernel = class(f)[1L], kpar = attr(f, "kpar")))
  }
  for (known in now$named) if (identical(f, known$f)) return(list(named = known$name))
  home <- if (is.primitive(f)) "base" else environmentName(environment(f))
  for (name in DECLARED$names[[home]]) {
    if (identical(f, get0(name, asNamespace(home)))) {
      now$named <- c(now$named, list(list(f = f, name = name)))
      return(list(named = name))
    }
  }
  list(opaque = "a function written in R", text = paste(deparse(f), collapse = "\n"))
}
