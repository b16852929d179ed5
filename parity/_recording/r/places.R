# The line on which a call stands. Rscript keeps no source references, and turning them on would
# change how functions print; so a call is looked for in the script's own text.

last_line <- NULL

add_script <- function(path) {
  lines <- now$text <- lines_of(path)
  if (is_document(path)) lines <- code_of_document(lines)
  parsed <- add_code(path, lines)
  if (!is.null(parsed)) {
    references <- attr(parsed, "srcref")
    ends <- function(at) vapply(references, function(reference) reference[[at]], 0L)
    now$tasks <- list(first = ends(1L), last = ends(3L))
  }
}

# R runs a script whose comments are not valid text, but does not parse such lines on request.
lines_of <- function(path) {
  source <- file(path, encoding = "native.enc")
  on.exit(close(source))
  lines <- readLines(source, warn = FALSE, encoding = "UTF-8")
  is_invalid <- !validUTF8(lines)
  lines[is_invalid] <- iconv(lines[is_invalid], "latin1", "UTF-8")
  sub(paste0("^", intToUtf8(0xFEFF)), "", lines)
}

add_code <- function(path, lines) {
  before <- options(keep.parse.data = TRUE)
  on.exit(options(before))
  parsed <- tryCatch(parse(text = lines, keep.source = TRUE), error = function(problem) NULL)
  if (any(grepl("data.table", lines, fixed = TRUE))) changes_in_place <<- TRUE
  if (!is.null(parsed)) now$code <- c(now$code, list2env(list(file = path, parsed = parsed)))
  parsed
}

# A site is a call as it is written at one place. That of a call which is written nowhere, such as
# lapply's FUN(X[[i]]), is the nearest call around it that is.
site_of <- function(frame) {
  if (is_put_together(frame)) frame <- frame - 1L
  caller <- sys.parents()[frame]
  key <- list(sys.call(frame), task_number, if (caller && caller < frame) sys.call(caller)[[1L]])
  sites <- utils::gethash(now$places, key)
  if (is.null(sites)) {
    places <- without_compiling(attempt(places_around(frame), place_of_task(frame)))
    sites <- lapply(places, function(place) list2env(c(place, visits = 0L), parent = emptyenv()))
    utils::sethash(now$places, key, sites)
  }
  site <- sites[[1L]]
  if (length(sites) > 1L) {
    # The same call is written twice in one block: take the first one after the last step.
    later <- Filter(function(site) site$line > max(last_line, 0L), sites)
    if (length(later)) site <- later[[1L]]
  }
  last_line <<- site$line
  site
}

is_put_together <- function(frame) {
  frame > 1L && identical(sys.call(frame - 1L)[[1L]], quote(do.call))
}

site_number <- function(site) {
  if (!is.null(site) && is.null(site$number)) {
    site$number <- now$sites <- now$sites + 1L
    add_record(list(
      kind = "site", number = site$number, file = enc2utf8(site$file), line = site$line,
      code = enc2utf8(site$code), assigned = site$assigned
    ))
  }
  site$number
}

places_around <- function(frame) {
  parents <- sys.parents()
  for (at in rev(seq_len(frame))) {
    call <- sys.call(at)
    caller <- if (parents[at] && parents[at] < at) sys.function(parents[at])
    is_users <- is.null(caller) || is.primitive(caller) || !isNamespace(topenv(environment(caller)))
    found <- if (is_users) Filter(function(it) is_written_as(call, it), calls_named(head_of(call)))
    if (length(found)) {
      around <- if (is.function(caller)) body(caller)
      found <- narrowed(found, function(it) identical(it$body, around))
      found <- narrowed(found, function(it) {
        it$file == now$script && isTRUE(it$line >= now$tasks$first[task_number]) &&
          isTRUE(it$line <= now$tasks$last[task_number])
      })
      return(lapply(found, `[`, c("file", "line", "code", "assigned")))
    }
  }
  place_of_task(frame)
}

place_of_task <- function(frame) {
  code <- deparse(sys.call(frame), nlines = 1L)
  list(list(file = now$script, line = c(now$tasks$first, NA)[task_number], code = code))
}

narrowed <- function(items, test) if (length(some <- Filter(test, items))) some else items

head_of <- function(call) {
  head <- call[[1L]]
  if (is.call(head) && as.character(head[[1L]])[1L] %in% c("::", ":::")) head <- head[[3L]]
  if (is.name(head)) as.character(head) else ""
}

# After a pipe, a call has one argument more than is written.
is_written_as <- function(call, written) {
  arguments <- as.list(call)[-1L]
  shown <- Filter(function(x) !identical(x, quote(.)), as.list(written$call)[-1L])
  occurs <- function(x) any(vapply(arguments, identical, NA, x))
  identical(call, written$call) || (written$is_piped && all(vapply(shown, occurs, NA)))
}

calls_named <- function(name) {
  if (nzchar(name)) do.call(c, lapply(now$code, function(code) {
    if (is.null(code$calls[[name]])) code$calls[[name]] <- written_calls(code, name)
    code$calls[[name]]
  }))
}

written_calls <- function(code, name) {
  if (is.null(code$nodes)) code$nodes <- utils::getParseData(code$parsed, includeText = NA)
  nodes <- code$nodes
  parent <- function(id) nodes$parent[match(id, nodes$id)]
  text <- function(id) utils::getParseText(nodes, id)
  read <- function(text) tryCatch(str2lang(text), error = function(problem) NULL)
  has <- function(id, tokens) any(nodes$token[nodes$parent == id] %in% tokens)
  first_part <- function(id) nodes$id[nodes$parent == id][1L]
  ids <- parent(nodes$parent[nodes$token == "SYMBOL_FUNCTION_CALL" & nodes$text == name])
  lapply(ids, function(id) {
    is_piped <- has(parent(id), c("PIPE", "SPECIAL")) && first_part(parent(id)) != id
    holder <- parent(if (is_piped) parent(id) else id)
    around <- id
    while (around > 0L && !has(around, c("FUNCTION", "'\\\\'"))) around <- parent(around)
    written <- text(id)
    without_placeholder <- gsub("(?<=[=(, ])_(?=\\s*[,)])", ".", written, perl = TRUE)
    list(
      file = code$file, line = nodes$line1[match(id, nodes$id)], code = written,
      call = read(if (is_piped) without_placeholder else written), is_piped = is_piped,
      body = if (around > 0L) read(text(around))[[3L]],
      assigned = if (has(holder, c("LEFT_ASSIGN", "EQ_ASSIGN"))) text(first_part(holder))
    )
  })
}
