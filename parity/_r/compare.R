# R's side of parity.compare: one call, then each probe, noting what every step did.

observe <- function(action) {
  warnings <- character()
  error <- value <- NULL
  sunk <- rawConnection(raw(), "w")
  on.exit(close(sunk))
  sink(sunk)
  tryCatch(
    withCallingHandlers(value <- action(),
      warning = function(condition) {
        warnings <<- c(warnings, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      },
      message = function(condition) tryInvokeRestart("muffleMessage")
    ),
    error = function(condition) error <<- enc2utf8(conditionMessage(condition)),
    finally = sink()
  )
  list(
    value = value, error = error, warnings = enc2utf8(unique(warnings)),
    output = enc2utf8(rawToChar(rawConnectionValue(sunk))),
    stream = globalenv()$.Random.seed[2:4]
  )
}

observe_probe <- function(probe, scope) {
  observe(function() {
    local <- new.env(parent = scope)
    if (probe$hides_call && is.list(scope$fit) && !is.null(scope$fit$call)) {
      local$fit <- scope$fit
      local$fit$call <- quote(CALL)
    }
    describe(eval(parse(text = probe$text, encoding = "UTF-8"), local))
  })
}

run_comparison <- function(original, arguments, newdata, inputs, probes, packages, seed,
                           sample_kind, collation) {
  use_collation(collation)
  on.exit(grDevices::graphics.off())
  scope <- scope_with(packages)
  # e1071's tune looks for learners by name, on the search path.
  attach(parent.env(scope), name = "compared packages", warn.conflicts = FALSE)
  on.exit(detach("compared packages"), add = TRUE)
  terms <- lapply(arguments, function(argument) {
    value <- build(argument$value, scope)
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
  before <- lapply(inputs, observe_probe, scope)
  fitted <- observe(function() {
    scope$fit <- eval(as.call(c(str2lang(original), terms)), scope)
    NULL
  })
  c(before, list(fitted), if (is.null(fitted$error)) lapply(probes, observe_probe, scope))
}
