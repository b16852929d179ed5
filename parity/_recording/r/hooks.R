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

# `hook` names one of the recorder's functions, which says whether it wants to hear of the end. It
# gets `about`, and the value of the code `telling`, which `forces` has `f` itself evaluate first.
# Without the recorder, as where a saved model is read, the copy does only what `f` does.
hooked <- function(f, hook, about = NULL, telling = NULL, forces = FALSE) {
  ending <- quote(on.exit(.AutoloadEnv$.parity$leave(), TRUE))
  rest <- .Internal(bodyCode(f))
  if ("on.exit" %in% all.names(body(f))) {
    rest <- after_each_on_exit(body(f), bquote(if (!is.null(.AutoloadEnv$.parity)) .(ending)))
  }
  listening <- if (hook == "on_step") {
    quote(.Internal(.addCondHands("error", .AutoloadEnv$.parity$ON_ERROR, emptyenv(), NULL, TRUE)))
  }
  first <- if (forces) telling
  opening <- substitute(
    if (!is.null(.AutoloadEnv$.parity)) {
      first
      if (.AutoloadEnv$.parity[[hook]](about, telling)) {
        ending
        listening
      }
    },
    mget(c("first", "hook", "about", "telling", "ending", "listening"))
  )
  copy <- running(f, call("{", with_primitives(opening), rest))
  now$copies[[address_of(copy)]] <- copy
  copy
}

# R would look each of them up at each call, through the package and its imports.
with_primitives <- function(code) {
  names <- c("{", "if", "!", "$", "[[", "is.null", "missing", "on.exit", "emptyenv", ".Internal")
  do.call(substitute, list(code, mget(names, baseenv())))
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
  for (name in c("hooked", "copies", "scopes", "files")) now[[name]] <- new.env()
  now$verbs <- Filter(function(step) step$is_verb, unlist(unname(DECLARED$steps), FALSE))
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

# R gives `path` to the hook of a package that it has just loaded. Nothing has imported from that
# one yet, so a function can stay on disk until it is first used, which most never are.
hook_package <- function(package, path = NULL) {
  home <- asNamespace(package)
  if (identical(now$hooked[[package]], home)) {
    return()
  }
  now$hooked[[package]] <- home
  exports <- getNamespaceExports(home)
  places <- places_of(home)
  hook <- function(name, role, about = NULL) {
    is_own <- exists(name, home, inherits = FALSE)
    if (is_own && role == "on_step" && !is.null(path)) {
      original <- promises_in(home, name)
      rebind(home, name, delayedAssign(name, with_hook(value_of(original), role, about), , home))
    } else if (is_own || name %in% exports) {
      f <- get(name, home)
      replace_in(c(places, environment(f)), name, f, with_hook(f, role, about))
    }
    force(about)
  }
  steps <- steps_in(package, exports)
  for (name in names(steps)) hook(name, "on_step", steps[[name]])
  for (role in names(WATCHED[[package]])) {
    for (name in WATCHED[[package]][[role]]) hook(name, role)
  }
}

# What is known of each function of a package that makes a step, by its name there.
steps_in <- function(package, exports) {
  steps <- DECLARED$steps[[package]]
  # kernlab and others make S4 generics of predict and its like.
  steps <- c(steps, now$verbs[setdiff(intersect(names(now$verbs), exports), names(steps))])
  known <- c(steps, now$verbs)
  classes <- c("default", "formula", "matrix", "data.frame", names(DECLARED$classes))
  generics <- rep(names(known), length(classes))
  methods <- paste(generics, rep(classes, each = length(known)), sep = ".")
  for (at in which(methods %in% setdiff(exports, names(steps)))) {
    steps[[methods[at]]] <- c(known[[generics[at]]], is_method = TRUE)
  }
  for (name in setdiff(DECLARED$lacking[[package]], names(steps))) {
    steps[[name]] <- list(original = paste0(package, "::", name), is_verb = FALSE)
  }
  steps
}

with_hook <- function(f, role, about) {
  if (typeof(f) != "closure" || !is.null(now$copies[[address_of(f)]])) {
    return(f)
  }
  first <- c(names(formals(f)), "...")[1L]
  if (role == "on_frame") {
    return(hooked(f, role, telling = quote(!missing(data))))
  }
  if (role == "on_step") about$first <- first
  if (first == "..." || !(role == "on_reader" || isTRUE(about$is_verb))) {
    return(hooked(f, role, about))
  }
  hooked(f, role, about, substitute(if (!missing(x)) x, list(x = as.name(first))), forces = TRUE)
}

# Where other code finds a package's functions. A package that comes later imports from here.
places_of <- function(home) {
  spaces <- lapply(setdiff(loadedNamespaces(), "base"), .getNamespace)
  attached <- lapply(seq_along(search()), as.environment)
  c(home, home[[".__S3MethodsTable__."]], lapply(spaces, parent.env), attached)
}

replace_in <- function(places, name, f, copy) {
  for (place in places) {
    if (!is.null(place[[name]]) && identical(place[[name]], f)) {
      rebind(place, name, assign(name, copy, place))
    }
  }
}

rebind <- function(place, name, binding) {
  is_locked <- bindingIsLocked(name, place)
  if (is_locked) unlockBinding(name, place)
  binding
  if (is_locked) lockBinding(name, place)
}

on_quit <- function(...) {
  now$status <- parent.frame()$status
  FALSE
}

# Work that is sent to other processes, unless it is part of a step or only prepares them.
on_dispatch <- function(...) {
  if (is.null(open_step) && is_listening()) {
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

is_busy <- FALSE
guarding_frame <- NULL

is_listening <- function() !is_busy && Sys.getpid() == own_process

# The recorder's own work must neither show nor stop the script. An error forces `give_up`,
# which costs less than tryCatch().
guarded <- function(work, site = NULL, give_up = return(note_failure(site))) {
  is_busy <<- TRUE
  guarding_frame <<- environment()
  on.exit(is_busy <<- FALSE)
  .Internal(.addCondHands(names(HANDLERS), HANDLERS, emptyenv(), NULL, TRUE))
  work
}

HANDLERS <- list(
  error = function(problem) {
    now$problem <- problem
    guarding_frame$give_up
  },
  warning = function(condition) tryInvokeRestart("muffleWarning"),
  message = function(condition) tryInvokeRestart("muffleMessage")
)

note_failure <- function(site) {
  reason <- paste("the recorder failed:", conditionMessage(now$problem))
  attempt(note_unchecked(site, "a call", reason))
  NULL
}

attempt <- function(work, otherwise = NULL) tryCatch(work, error = function(problem) otherwise)

note_unchecked <- function(site, what, reason, matters = TRUE) {
  now$unchecked <- now$unchecked + matters
  write_record(list(
    kind = "unchecked", site = site_number(site), what = what, reason = reason, matters = matters
  ))
}
