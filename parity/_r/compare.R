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
  terms <- lapply(arguments, function(argument) {
    value <- scope$.arguments[[argument$symbol]] <- build(argument$value, scope)
    if (argument$symbol == "formula") scope$formula <- eval(value, scope)
    if (is.language(value) || (is.atomic(value) && length(value) <= 1L && !is.object(value))) {
      return(value)
    }
    assign(argument$symbol, value, scope)
    as.name(argument$symbol)
  })
  names(terms) <- vapply(arguments, `[[`, "", "name")
  scope$newdata <- build(newdata, scope)

  use_seed(seed, sample_kind)
  if (!is.null(state)) use_state(state)
  before <- lapply(inputs, answer_probe, scope)
  fitted <- observe(function() {
    scope$fit <- eval(as.call(c(str2lang(original), terms)), scope)
    NULL
  })
  after <- if (is.null(fitted$error)) {
    if (independent) answer_each(probes, scope) else lapply(probes, answer_probe, scope)
  }
  serialize(c(before, list(fitted), after), NULL, version = 2L)
}
