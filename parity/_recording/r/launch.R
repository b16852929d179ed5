# Starting and ending a recording. The script runs in an Rscript of its own, which reads the
# recorder first through R_TESTS, R's hook for that; so the script is parsed and run as ever.

recorder <- environment()
# What is learnt while the script runs. What each step needs is in variables, which R finds sooner.
now <- new.env(size = 500L)
is_thorough <- FALSE
own_process <- NULL
task_number <- 1L # of the script's top-level expression

RUNNING <- "incomplete: the script was killed, or is still running"

parity_record <- function(script, out, args = character(), thorough = FALSE) {
  if (!file.exists(script) || dir.exists(script)) stop("there is no file '", script, "'")
  check_folder(out)
  files <- tempfile(c("recorder", "start", "document"))
  on.exit(unlink(files))
  saveRDS(recorder, files[1L], compress = FALSE)
  writeLines(sprintf("readRDS(%s)$start()", deparse(files[1L])), files[2L])
  writeLines(".AutoloadEnv$.parity$run_document()", files[3L])
  variables <- c(
    R_TESTS = files[2L], PARITY_SCRIPT = script, PARITY_OUT = out, PARITY_THOROUGH = thorough
  )
  memory <- unlist(MEMORY)[is.na(Sys.getenv(names(MEMORY), NA))]
  variables <- c(variables, memory, PARITY_MEMORY = paste(names(memory), collapse = " "))
  do.call(Sys.setenv, as.list(variables))
  on.exit(Sys.unsetenv(names(variables)), add = TRUE)
  run <- if (is_run_by_recorder(script)) files[3L] else script
  status <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(run, args)))
  message(paste(readLines(file.path(out, "recording.txt"), encoding = "UTF-8"), collapse = "\n"))
  invisible(status)
}

check_folder <- function(out) {
  is_used <- length(dir(out)) || (file.exists(out) && !dir.exists(out))
  if (is_used && !file.exists(file.path(out, "recording.txt"))) {
    stop("'", out, "' exists and holds no recording; choose a new folder", call. = FALSE)
  }
}

start <- function() {
  if (getRversion() < "4.2") stop("the recorder needs R 4.2 or later")
  given <- Sys.getenv(paste0("PARITY_", c("SCRIPT", "OUT", "THOROUGH", "COMPILED", "MEMORY")))
  Sys.unsetenv(c("R_TESTS", names(given), strsplit(given[[5L]], " ")[[1L]]))
  spare_compiling()
  dir.create(given[[2L]], showWarnings = FALSE, recursive = TRUE)
  is_thorough <<- given[[3L]] == "TRUE"
  own_process <<- Sys.getpid()
  list2env(envir = now, list(
    script = given[[1L]], folder = normalizePath(given[[2L]]), compiled = given[[4L]],
    is_compiled = FALSE, began = clock(), probing = 0, unchecked = 0L, sites = 0L, values = 0L,
    outlines = 0L, records = 0L, part = 0L, blocks = 0L, places = utils::hashtab(),
    pools = utils::hashtab(), pending = list()
  ))
  forget_values()
  forget_steps()
  unlink(dir(now$folder, "^(part-[0-9]+[.].*|workers[.]txt|report[.]html)$", full.names = TRUE))
  describe_folder(RUNNING)
  next_part()
  text <- readBin(now$script, "raw", file.size(now$script))
  now$is_misencoded <- !validUTF8(rawToChar(text[text != 0]))
  add_script(now$script)
  write_record(list(
    kind = "start", script = list(path = enc2utf8(now$script)), text = text,
    arguments = commandArgs(TRUE), started = format(Sys.time(), "%Y-%m-%d %H:%M:%S UTC", "UTC"),
    versions = c(R = format(getRversion()), platform = R.version$platform, recorder = VERSION),
    state = note_state(current_state()), thorough = is_thorough
  ))
  if (!is_run_by_recorder(now$script)) addTaskCallback(note_task)
  .AutoloadEnv$.parity <- recorder
  watch_packages()
  reg.finalizer(recorder, function(...) finish(), onexit = TRUE)
  invisible()
}

# R calls this after each top-level expression, but for one that fails under options(error = ).
note_task <- function(code, ...) {
  done <- task_number
  write_all()
  if (!is.null(getOption("error")) && !is.null(now$tasks)) {
    if (is.null(now$script_code)) now$script_code <- parse(text = now$text, keep.source = FALSE)
    same <- which(vapply(now$script_code, identical, NA, code))
    done <- c(same[same >= done], done)[1L]
    if (done > task_number) now$failed_at <- c(now$failed_at, now$tasks$first[task_number])
  }
  task_number <<- done + 1L
  TRUE
}

finish <- function() {
  if (Sys.getpid() != own_process) {
    return()
  }
  write_all()
  is_busy <<- TRUE
  line <- now$tasks$first[task_number]
  problem <- if (!is.null(now$status)) {
    if (now$status != 0) paste("the script quit with status", now$status)
  } else if (is.null(now$tasks)) {
    "R cannot parse the script"
  } else if (!is.na(line)) {
    stopping_at(line)
  } else if (length(now$failed_at)) {
    paste("the script went on after errors, at line", toString(now$failed_at))
  }
  if (!is.null(open <- open_step$opening)) {
    note_unchecked(open$site, open$about$original, "the script stopped within this call")
  }
  note_session()
  write_record(list(kind = "end", problem = problem))
  seal_part()
  describe_folder(if (is.null(problem)) "complete" else paste("incomplete:", problem))
}

stopping_at <- function(line) {
  said <- gsub("\\s+", " ", trimws(geterrmessage()))
  if (!nzchar(said)) {
    paste("the script was interrupted at line", line)
  } else if (now$is_misencoded && grepl("multibyte", said)) {
    paste0("the script is not in this R's encoding; save it as UTF-8. ", said)
  } else {
    paste0("the script stopped at line ", line, ". ", said)
  }
}

# What can be known only once R has started up, and the packages that have come since.
note_session <- function() {
  fresh <- setdiff(loadedNamespaces(), now$loaded)
  if (length(fresh)) {
    is_first <- is.null(now$loaded)
    now$loaded <- c(now$loaded, fresh)
    write_record(list(
      kind = "session", arithmetic = if (is_first) without_compiling(arithmetic_probe()),
      collation = if (identical(sort(c("B", "a")), c("B", "a"))) "C" else "ICU",
      versions = vapply(fresh, function(name) unname(getNamespaceVersion(name)), "")
    ))
  }
}

describe_folder <- function(status) {
  lines <- c(
    paste("Format:", FORMAT), paste("Script:", now$script), paste("Status:", status),
    paste("Calls recorded:", steps_written), paste("Calls that cannot be checked:", now$unchecked),
    "Note: this folder holds the script and its data. Protect it as you do the data."
  )
  paths <- file.path(now$folder, c("recording.draft", "recording.txt"))
  writeLines(enc2utf8(lines), paths[1L], useBytes = TRUE)
  file.rename(paths[1L], paths[2L]) # so that a kill leaves a whole one
  now$described_at <- clock()
}

clock <- function() .Internal(Sys.time())
