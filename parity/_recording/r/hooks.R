# Getting between the script and the functions that it calls, without a trace in what it prints.

# A copy of `f` that runs `code`. It prints and deparses as `f` does, which trace()'s copy would
# not: do.call(glm, ...) puts the function itself into the model's call. Compiled code holds its
# source beside its instructions, and here the one instruction is to evaluate `code`, a call of `{`.
running <- function(f, code) {
  instructions <- c(.Internal(bcVersion()), compiler:::CALLSPECIAL.OP, 1L, compiler:::RETURN.OP)
  compiled <- .Internal(mkCode(as.integer(instructions), list(body(f), code)))
  copy <- .Internal(bcClose(formals(f), compiled, environment(f)))
  attributes(copy) <- attributes(f)
  if (isS4(f)) asS4(copy) else copy
}

# `hook` names one of the recorder's functions, which says whether it wants to hear of the end.
# Without the recorder, as where a saved model is read, the copy does only what `f` does.
hooked <- function(f, hook, about, forcing = NULL) {
  ending <- quote(on.exit(if (!is.null(.AutoloadEnv$.parity)) .AutoloadEnv$.parity$leave(), TRUE))
  rest <- .Internal(bodyCode(f))
  if ("on.exit" %in% all.names(body(f))) rest <- after_each_on_exit(body(f), ending)
  first <- if (!is.null(forcing)) substitute(if (!missing(x)) x, list(x = as.name(forcing)))
  running(f, substitute({
    if (!is.null(.AutoloadEnv$.parity)) {
      first
      if (.AutoloadEnv$.parity[[hook]](about)) {
        ending
        .Internal(.addCondHands("error", .AutoloadEnv$.parity$ON_ERROR, emptyenv(), NULL, TRUE))
      }
    }
    rest
  }, list(first = first, hook = hook, about = about, ending = ending, rest = rest)))
}

# A function's own on.exit() would replace the recorder's.
after_each_on_exit <- function(code, ending) {
  if (identical(code[[1L]], quote(on.exit))) {
    return(call("{", code, ending))
  }
  for (at in seq_along(code)) {
    if (is.call(code[[at]])) code[[at]] <- after_each_on_exit(code[[at]], ending)
  }
  code
}

watch_packages <- function() {
  for (name in c("pools", "models", "hooked", "scopes", "files")) now[[name]] <- new.env()
  packages <- unique(c(names(DECLARED$steps), names(DECLARED$lacking), names(WATCHED)))
  for (package in packages) {
    if (isNamespaceLoaded(package)) hook_package(package)
    setHook(packageEvent(package, "onLoad"), hook_package)
  }
}

WATCHED <- list(
  base = list(
    on_connection = c("file", "gzfile", "bzfile", "xzfile", "unz"),
    on_seed = "set.seed", on_quit = c("quit", "q")
  ),
  stats = list(on_frame = "model.frame.default"),
  parallel = list(on_dispatch = "sendCall"),
  arrow = list(on_reader = c("read_parquet", "read_feather", "read_csv_arrow")),
  data.table = list(on_reader = "fread"),
  foreign = list(on_reader = c("read.dta", "read.spss", "read.xport", "read.dbf")),
  haven = list(on_reader = c("read_sas", "read_xpt", "read_sav", "read_por", "read_dta")),
  openxlsx = list(on_reader = c("read.xlsx", "loadWorkbook")),
  readr = list(on_reader = c("read_csv", "read_csv2", "read_tsv", "read_delim", "read_table")),
  readxl = list(on_reader = c("read_excel", "read_xlsx", "read_xls")),
  vroom = list(on_reader = "vroom")
)

hook_package <- function(package, ...) {
  home <- asNamespace(package)
  if (identical(now$hooked[[package]], home)) {
    return()
  }
  now$hooked[[package]] <- home
  exports <- getNamespaceExports(home)
  places <- places_of(home)
  hook <- function(name, hook, about = NULL, forces = FALSE) {
    f <- if (exists(name, home, inherits = FALSE) || name %in% exports) get(name, home)
    if (typeof(f) == "closure" && !is_hooked(f)) {
      first <- names(formals(f))[1L]
      if (is.list(about)) about$first <- first
      copy <- hooked(f, hook, about, if (forces && first != "...") first)
      now$copies <- c(now$copies, copy)
      now$addresses <- c(now$addresses, address_of(copy))
      replace_in(c(places, environment(f)), name, f, copy)
    }
  }
  steps <- DECLARED$steps[[package]]
  # kernlab and others make S4 generics of predict and its like.
  verbs <- Filter(function(step) step$is_verb, unlist(unname(DECLARED$steps), FALSE))
  steps <- c(steps, verbs[setdiff(intersect(names(verbs), exports), names(steps))])
  for (name in names(steps)) hook(name, "on_step", steps[[name]], steps[[name]]$is_verb)
  known <- c(steps, verbs)
  classes <- c("default", "formula", "matrix", "data.frame", names(DECLARED$classes))
  generics <- rep(names(known), length(classes))
  methods <- paste(generics, rep(classes, each = length(known)), sep = ".")
  for (at in which(methods %in% exports)) {
    step <- c(known[[generics[at]]], is_method = TRUE)
    hook(methods[at], "on_step", step, step$is_verb)
  }
  for (name in DECLARED$lacking[[package]]) {
    hook(name, "on_step", list(original = paste0(package, "::", name), is_verb = FALSE))
  }
  for (role in names(WATCHED[[package]])) {
    for (name in WATCHED[[package]][[role]]) hook(name, role, forces = role == "on_reader")
  }
}

is_hooked <- function(f) address_of(f) %in% now$addresses

# Where other code finds a package's functions. A package that comes later imports from here.
places_of <- function(home) {
  spaces <- lapply(setdiff(loadedNamespaces(), "base"), .getNamespace)
  attached <- lapply(seq_along(search()), as.environment)
  c(home, home[[".__S3MethodsTable__."]], lapply(spaces, parent.env), attached)
}

replace_in <- function(places, name, f, copy) {
  for (place in places) {
    if (!is.null(place[[name]]) && identical(place[[name]], f)) {
      is_locked <- bindingIsLocked(name, place)
      if (is_locked) unlockBinding(name, place)
      assign(name, copy, place)
      if (is_locked) lockBinding(name, place)
    }
  }
}

on_quit <- function(about) {
  now$status <- parent.frame()$status
  FALSE
}

# Work that is sent to other processes, unless it is part of a step or only prepares them.
on_dispatch <- function(about) {
  if (is.null(now$open) && is_listening()) {
    preparing <- "^(parallel::)?(cluster(EvalQ|Export|SetRNGStream)|makeCluster|registerDo)"
    heads <- vapply(sys.calls(), function(call) deparse(call[[1L]], nlines = 1L), "")
    if (!any(grepl(preparing, heads))) {
      site <- site_of(sys.parent())
      reason <- "the calls in parallel workers cannot be recorded"
      if (!site$visits) guarded(note_unchecked(site, "work on a cluster", reason))
      site$visits <- 1L
    }
  }
  FALSE
}

is_listening <- function() !now$busy && Sys.getpid() == now$process

# The recorder's own work must neither show nor stop the script.
guarded <- function(work, site = NULL) {
  now$busy <- TRUE
  on.exit(now$busy <- FALSE)
  reopen_journal()
  tryCatch(
    withCallingHandlers(work, warning = muffle, message = muffle),
    error = function(problem) {
      reason <- paste("the recorder failed:", conditionMessage(problem))
      try(note_unchecked(site, "a call", reason), silent = TRUE)
    }
  )
}

muffle <- function(condition) {
  tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
}

note_unchecked <- function(site, what, reason, matters = TRUE) {
  now$unchecked <- now$unchecked + matters
  write_record(list(
    kind = "unchecked", site = site_number(site), what = what, reason = reason, matters = matters
  ))
}
