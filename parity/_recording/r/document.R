# R Markdown and Quarto. Their R chunks and inline code run as one script, in the current folder;
# nothing is rendered, so neither knitr nor pandoc is needed.

is_document <- function(path) grepl("[.](rmd|qmd)$", path, ignore.case = TRUE)

# Rscript refuses a byte order mark, and misreads lines that end in CR alone; source() takes both.
is_run_by_recorder <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  is_document(path) || identical(bytes[1:3], as.raw(c(0xEF, 0xBB, 0xBF))) ||
    any(bytes == 13) && !any(bytes == 10)
}

# The document's lines with all but the code blanked out. Notes each line's chunk options.
code_of_document <- function(lines) {
  code <- character(length(lines))
  now$chunks <- vector("list", length(lines))
  at <- 1L
  while (at <= length(lines)) {
    fence <- regmatches(lines[at], regexec("^([\t >]*)(```+)\\s*(.*)$", lines[at]))[[1L]]
    if (!length(fence) || grepl("`", fence[4L], fixed = TRUE) && !startsWith(fence[4L], "{")) {
      inline <- regmatches(lines[at], gregexpr("(?<!`)`(r|\\{r\\}) [^`]+`", lines[at], perl = TRUE))
      code[at] <- if_parsable(paste(sub("^`\\S+ (.*)`$", "\\1", inline[[1L]]), collapse = "; "))
      at <- at + 1L
      next
    }
    ends <- grep(paste0("^[\t >]*", fence[3L], "`*\\s*$"), lines)
    end <- min(ends[ends > at], length(lines) + 1L)
    inside <- seq_len(end - at - 1L) + at
    if (grepl("^\\{[a-zA-Z]", fence[4L])) {
      text <- sub(paste0("^", fence[2L]), "", lines[inside])
      settings <- chunk_options(fence[4L], text)
      is_r <- grepl("^\\{[rR][ ,}]", fence[4L])
      if (!isFALSE(settings$eval)) {
        if (!is_r || any(c("child", "ref.label", "file", "code") %in% names(settings))) {
          now$foreign_chunks <- c(now$foreign_chunks, at)
        }
        if (is_r) code[inside] <- if (is.null(settings$eval)) text else if_parsable(text)
        now$chunks[inside] <- list(settings)
      }
    }
    at <- end + 1L
  }
  code
}

if_parsable <- function(text) {
  if (inherits(try(parse(text = text), silent = TRUE), "try-error")) "" else text
}

chunk_options <- function(opening, text) {
  listed <- sub("^\\{[a-zA-Z0-9_]+[ ,]*(.*)\\}\\s*$", "\\1", opening)
  listed <- sub("^[^=,]*(,|$)", "", listed) # the label
  read <- function(listed) {
    tryCatch(as.list(str2lang(paste0("list(", listed, ")")))[-1L], error = function(problem) list())
  }
  settings <- read(listed)
  for (line in sub("^#\\|\\s*", "", grep("^#\\|", text, value = TRUE))) {
    line <- sub(":\\s*false\\s*$", ": FALSE", sub(":\\s*true\\s*$", ": TRUE", line))
    in_yaml <- "^([a-z.-]+):\\s*(!expr\\s+[\"']?(.*?)[\"']?|(.*))\\s*$"
    line <- sub(in_yaml, "`\\1` = \\3\\4", line, perl = TRUE)
    found <- read(sub(",\\s*$", "", line))
    settings[names(found)] <- found
  }
  lapply(settings, function(x) if (identical(x, quote(F))) FALSE else x)
}

run_document <- function() {
  if (is.null(now$tasks)) stop("R cannot parse the code in '", now$script, "'", call. = FALSE)
  for (line in now$foreign_chunks) {
    site <- list2env(list(file = now$script, line = line, code = now$text[line]))
    guarded(note_unchecked(site, "a chunk", "it is not R, or takes its code from elsewhere"))
  }
  if (is_document(now$script) && any(grepl("^params:", now$text))) {
    declared <- knitr::knit_params(now$text)
    assign("params", lapply(declared, `[[`, "value"), globalenv())
  }
  lines <- if (is_document(now$script)) code_of_document(now$text) else now$text
  code <- parse(text = lines, keep.source = FALSE)
  for (task in seq_along(code)) {
    write_all()
    task_number <<- task
    settings <- now$chunks[now$tasks$first[task]][[1L]]
    if (isFALSE(chunk_setting(settings, "eval"))) next
    if (!is.null(settings) && isTRUE(chunk_setting(settings, "error"))) {
      try(run_and_print(code[[task]]))
    } else {
      run_and_print(code[[task]])
    }
  }
  task_number <<- length(code) + 1L
  invisible()
}

# A document sets its defaults through knitr. Only `eval` is taken from there, since knitr's own
# default goes on after an error and rmarkdown's does not.
chunk_setting <- function(settings, name) {
  if (!is.null(settings[[name]])) {
    eval(settings[[name]], globalenv())
  } else if (name == "eval" && !is.null(settings) && isNamespaceLoaded("knitr")) {
    knitr::opts_chunk$get("eval")
  }
}

run_and_print <- function(code) {
  result <- withVisible(eval(code, globalenv()))
  if (result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
}
