# R's side of parity.compare: one call, then each probe. The answers go back serialised.

run_comparison <- function(original, arguments, newdata, inputs, probes, packages, seed,
                           sample_kind, state, collation, independent = FALSE) {
  use_collation(collation)
  on.exit(grDevices::graphics.off())
  scope <- scope_with(packages)
  # e1071's tune looks for learners by name, on the search path.
  attach(parent.env(scope), name = "compared packages", warn.conflicts = FALSE)
  on.exit(detach("compared packages"), add = TRUE)
  scope$.arguments <- list()
  scope$newdata <- build(newdata, scope)
  call <- restated_call(original, arguments, scope)
  if (inherits(scope$.first_model, "multinom")) {
    # Within `step`, nnet refits in a frame that sees only the workspace and the search path.
    attach(scope, name = "compared variables", warn.conflicts = FALSE)
    on.exit(detach("compared variables"), add = TRUE)
  }

  use_seed(seed, sample_kind)
  if (!is.null(state)) use_state(state)
  before <- lapply(inputs, answer_probe, scope)
  fitted <- observe(function() {
    scope$fit <- eval(call, scope)
    NULL
  })
  after <- if (is.null(fitted$error)) {
    if (independent) answer_each(probes, scope) else lapply(probes, answer_probe, scope)
  }
  serialize(c(before, list(fitted), after), NULL, version = 2L)
}

# The bulky arguments become variables of `scope`. Those of a model that is itself an argument go
# there too, since `step` and `update` look for them in their caller. The first model's keep their
# plain names, by which the probes know them; a later one's have its `owner` in front.
restated_call <- function(original, arguments, scope, owner = "", taken = character()) {
  symbols <- vapply(arguments, `[[`, "", "symbol")
  terms <- lapply(arguments, function(argument) {
    symbol <- argument$symbol
    if (nzchar(owner) && (symbol %in% taken || !is.null(scope$.first_model))) {
      symbol <- paste(owner, symbol, sep = ".")
    }
    if (is.null(argument$refit)) {
      value <- build(argument$value, scope)
    } else {
      fit <- restated_call(argument$refit$original, argument$refit$arguments, scope, symbol, symbols)
      fitted <- observe(function() eval(fit, scope))
      if (!is.null(fitted$error)) stop("R cannot fit the model '", symbol, "': ", fitted$error)
      value <- scope$.first_model <- fitted$value
    }
    scope$.arguments[[symbol]] <- value
    if (symbol == "formula") scope$formula <- eval(value, scope)
    if (is.language(value) || (is.atomic(value) && length(value) <= 1L && !is.object(value))) {
      return(value)
    }
    assign(symbol, value, scope)
    as.name(symbol)
  })
  names(terms) <- vapply(arguments, `[[`, "", "name")
  as.call(c(str2lang(original), terms))
}
