# The files that the script reads, each with its digest at the time.

on_connection <- function(...) {
  if (is_listening()) {
    given <- parent.frame()
    note_file(given$description, is.character(given$open) && any(grepl("[wa]", given$open)))
  }
  FALSE
}

on_reader <- function(...) {
  first <- names(formals(sys.function(sys.parent())))[1L]
  if (is_listening()) {
    for (name in c(first, "file")) {
      is_given <- exists(name, parent.frame(), inherits = FALSE) &&
        !eval(call("missing", as.name(name)), parent.frame())
      if (is_given) note_file(parent.frame()[[name]], FALSE)
    }
  }
  FALSE
}

note_file <- function(paths, is_written) {
  if (!is.character(paths)) {
    return()
  }
  for (path in paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 1000L]) {
    whole <- normalizePath(path, "/", mustWork = FALSE)
    if (!file.exists(whole)) {
      whole <- file.path(normalizePath(dirname(path), "/", mustWork = FALSE), basename(path))
    }
    if (is.null(now$files[[whole]])) {
      now$files[[whole]] <- TRUE
      if (!is_written && is_users_file(whole)) {
        guarded({
          write_record(list(kind = "file", file = digest_of(path)))
          if (grepl("[.][Rr]$", path)) add_code(path, lines_of(path))
        })
      }
    }
  }
}

# A pipe has no size, and must not be read twice.
is_users_file <- function(whole) {
  homes <- c(normalizePath(c(R.home(), R.home("share"), .libPaths()), "/"), "/proc", "/dev", "/etc")
  !any(startsWith(whole, paste0(homes, "/"))) && !dir.exists(whole) && isTRUE(file.size(whole) > 0)
}

digest_of <- function(path) {
  sha256 <- sha256_of(path.expand(path))
  md5 <- if (is.null(sha256)) unname(tools::md5sum(path))
  list(path = enc2utf8(path), size = file.size(path), sha256 = sha256, md5 = md5)
}

# R has this only from 4.5 on. Before, one of the system's programs serves.
sha256_of <- function(path) {
  if (getRversion() >= "4.5") {
    return(unname(tools::sha256sum(path)))
  }
  quoted <- shQuote(normalizePath(path))
  ways <- list(
    sha256sum = quoted, shasum = c("-a", "256", quoted), certutil = c("-hashfile", quoted, "SHA256")
  )
  for (program in names(ways)[nzchar(Sys.which(names(ways)))]) {
    said <- suppressWarnings(system2(program, ways[[program]], stdout = TRUE, stderr = FALSE))
    found <- grep("^\\\\?[0-9a-f]{64}", said, value = TRUE, useBytes = TRUE)
    if (length(found)) {
      return(sub("^\\\\?([0-9a-f]{64}).*", "\\1", found[1L], useBytes = TRUE))
    }
  }
  NULL
}
