# An argument's value as it goes into a record, and the models that earlier steps made.

SHORT <- 12L

last_model <- last_origin <- unlisted_model <- NULL

address_of <- function(x) as.character(list(.Internal(address(x))))

is_same_object <- function(x, y) identical(.Internal(address(x)), .Internal(address(y)))

is_model <- function(x) is.object(x) && !is.null(DECLARED$classes[[class(x)[1L]]])

# A result, and the models in it, such as tune's best.
remember_models <- function(result, outline, number) {
  if (is.null(outline$parts)) {
    outline$parts <- as.character(if (is.list(result)) names(Filter(is_model, unclass(result))))
  }
  for (part in outline$parts) {
    if (is_model(result[[part]])) remember_model(result[[part]], outline, number, part)
  }
  remember_model(result, outline, number)
}

# A model is known by its address, so that the recorder keeps none alive but the last. Its short
# fields tell it from a later object at that address, and from itself after a change in place.
remember_model <- function(model, outline, number, part = NULL) {
  fields <- if (isS4(model)) attributes(model) else model
  role <- if (is.null(part)) "short" else paste("short", part)
  at <- outline[[role]]
  if (is.null(at)) {
    is_short <- function(x) is.atomic(x) && length(x) <= 100L
    at <- outline[[role]] <- which(vapply(unclass(fields), is_short, NA, USE.NAMES = FALSE))
  }
  origin <- list(step = number, part = part, class = class(model)[1L])
  oldClass(origin) <- "parity_encoded"
  unlisted_model <<- list(
    address = .Internal(address(model)), origin = origin, at = at, short = .subset(fields, at),
    previous = unlisted_model
  )
  last_model <<- model
  last_origin <<- origin
}

# Spelling out an address takes long, so that is done for several models together.
list_models <- function() {
  models <- list()
  model <- unlisted_model
  while (!is.null(model)) {
    models[[length(models) + 1L]] <- model[c("address", "origin", "at", "short")]
    model <- model$previous
  }
  unlisted_model <<- NULL
  names(models) <- as.character(each(models, "address"))
  list2env(rev(models), now$models)
}

# The step that gave the model; NULL if none did.
origin_of <- function(model) {
  if (is_same_object(model, last_model)) {
    return(last_origin)
  }
  if (!is.null(unlisted_model)) list_models()
  known <- if (is_model(model)) now$models[[address_of(model)]]
  fields <- if (isS4(model)) attributes(model) else model
  if (!is.null(known) && identical(.subset(fields, known$at), known$short)) known$origin
}

# A formula, family or model without what it keeps alive, for `encode` to take later.
lightened <- function(x) {
  if (is.call(x)) {
    `attributes<-`(x, NULL)
  } else if (inherits(x, "family")) {
    `oldClass<-`(encode_family(x), "parity_encoded")
  } else if (is.null(origin <- origin_of(x))) {
    x
  } else {
    origin
  }
}

# An argument's value, as a list whose first name says what it is. `number` is its step's.
encode <- function(x, number) {
  if (is.null(x) || (is.atomic(x) && length(x) <= SHORT)) {
    list(value = x)
  } else if (inherits(x, "parity_encoded")) {
    unclass(x)
  } else if (is.language(x)) {
    attributes(x) <- NULL
    list(code = x)
  } else if (inherits(x, "data.frame")) {
    list(kept = keep(x))
  } else if (inherits(x, "parity_unevaluated")) {
    list(unevaluated = deparse(x[[1L]], 200L, control = NULL, nlines = 1L))
  } else if (is.function(x)) {
    encode_function(x)
  } else if (is_model(x) && isTRUE((origin <- origin_of(x))$step < number)) {
    unclass(origin)
  } else if (inherits(x, "family")) {
    encode_family(x)
  } else if (is.environment(x)) {
    list(opaque = "an environment")
  } else if (is.list(x) && !is_model(x)) {
    list(items = lapply(unclass(x), encode, number), class = oldClass(x))
  } else {
    list(kept = keep(x))
  }
}

encode_family <- function(family) {
  x <- unclass(family)
  theta <- environment(x$variance)$.Theta
  list(family = x$family, link = x$link, variance = x$varfun, theta = theta)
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
