# The folder's records, and the values in them. A record goes at once to a journal, so that a
# killed script loses nothing; a full journal is packed, which also gives it a checksum.

PART_BYTES <- 4e6
LARGEST_PACKED <- 1.6e7 # packing more would take too long
REMEMBERED_BYTES <- 2e8
SHORT <- 12L

no_environment <- function(reference) ""

write_record <- function(record) {
  force(record) # that may write others
  record$index <- now$records <- now$records + 1L
  bytes <- serialize(record, NULL, xdr = FALSE, refhook = no_environment)
  writeBin(c(writeBin(as.double(length(bytes)), raw(), endian = "little"), bytes), now$journal)
  if (is.null(record$number) || record$kind == "step") flush(now$journal)
  now$written <- now$written + length(bytes) + 8
  if (now$written > PART_BYTES && record$kind != "end") {
    seal_part()
    next_part()
  }
  length(bytes)
}

part_path <- function(ending) file.path(now$folder, sprintf("part-%04d.%s", now$part, ending))

next_part <- function() {
  now$part <- now$part + 1L
  now$written <- 0
  now$journal <- file(part_path("journal"), "wb")
}

# The script may have called closeAllConnections(), and opened another under the same number.
reopen_journal <- function() {
  is_open <- as.integer(now$journal) %in% getAllConnections() &&
    identical(attr(getConnection(now$journal), "conn_id"), attr(now$journal, "conn_id"))
  if (!is_open) now$journal <- file(part_path("journal"), "ab")
}

seal_part <- function() {
  close(now$journal)
  packed <- gzfile(part_path("draft"), "wb", compression = 3L * (now$written < LARGEST_PACKED))
  writeBin(readBin(part_path("journal"), "raw", now$written), packed)
  close(packed)
  if (file.rename(part_path("draft"), part_path("gz"))) unlink(part_path("journal"))
}

# The number under which a value is stored, once.
keep <- function(value) {
  if (is.null(now$kept) || now$kept_bytes > REMEMBERED_BYTES) {
    now$kept <- utils::hashtab()
    now$kept_bytes <- 0
  }
  number <- utils::gethash(now$kept, value)
  if (is.null(number)) {
    record <- as_pooled_rows(value)
    if (is.null(record)) record <- list(kind = "value", value = value)
    number <- record$number <- now$values <- now$values + 1L
    size <- write_record(record)
    now$kept_bytes <- now$kept_bytes + max(size, 8 * prod(dim(value)))
    # The columns of a data.table change in place.
    if (inherits(value, "data.table")) value <- unserialize(serialize(value, NULL, xdr = FALSE))
    utils::sethash(now$kept, value, number)
  }
  number
}

# A loop that resamples a table gives many tables of the same rows. From the fourth on, each row
# goes once into a pool, and a table is its rows' places there. NULL where that does not apply.
as_pooled_rows <- function(table) {
  columns <- bare_columns(table)
  if (is.null(columns)) {
    return(NULL)
  }
  name <- paste(c(class(table)[1L], length(columns), colnames(table)), collapse = " ")
  pool <- now$pools[[name]]
  if (is.null(pool)) pool <- now$pools[[name]] <- list2env(list(seen = 0L))
  pool$seen <- pool$seen + 1L
  if (pool$seen < 4L || length(pool$keys) > 50 * nrow(table)) {
    return(NULL)
  }
  keys <- row_keys(columns)
  fresh <- which(is.na(match(keys, pool$keys)))
  added <- if (length(fresh)) lapply(columns, `[`, fresh)
  all_keys <- c(pool$keys, keys[fresh])
  all_rows <- pool$columns
  if (length(fresh)) all_rows <- if (is.null(all_rows)) added else Map(c, all_rows, added)
  at <- match(keys, all_keys)
  if (!identical(lapply(all_rows, `[`, at), columns, num.eq = FALSE)) {
    return(NULL)
  }
  pool$keys <- all_keys
  pool$columns <- all_rows
  form <- attributes(table)
  rows <- if (is.list(table)) .row_names_info(table, 0L)
  form$row.names <- NULL
  list(
    kind = "rows", pool = name, added = added, at = at, row_names = rows,
    form = keep(list(table = form, columns = if (is.list(table)) lapply(table, attributes)))
  )
}

bare_columns <- function(table) {
  size <- dim(table)
  if (length(size) != 2L || isS4(table) || min(size) < 1L || size[2L] > 300L || size[1L] > 1e5) {
    return(NULL)
  }
  if (is.atomic(table)) {
    cells <- as.vector(table)
    rows <- seq_len(size[1L])
    return(lapply(seq_len(size[2L]) - 1L, function(column) cells[column * size[1L] + rows]))
  }
  columns <- lapply(unname(unclass(table)), `attributes<-`, NULL)
  if (all(lengths(columns) == size[1L]) && all(vapply(columns, is.atomic, NA))) columns
}

# Equal for equal rows, and seldom for others; the caller checks.
row_keys <- function(columns) {
  keys <- 0
  for (at in seq_along(columns)) {
    cells <- columns[[at]]
    if (is.character(cells)) {
      now$words <- union(if (length(now$words) < 1e5) now$words, cells)
      cells <- match(cells, now$words)
    }
    if (anyNA(cells)) cells[is.na(cells)] <- -7777L
    keys <- keys + as.double(cells) * sqrt(at + pi)
  }
  keys
}

address_of <- function(x) as.character(list(.Internal(address(x))))

is_model <- function(x) is.object(x) && !is.null(DECLARED$classes[[class(x)[1L]]])

# A model is known by its address, so that the recorder keeps none alive but the last. Its short
# fields tell it from a later object at that address, and from itself after a change in place.
remember_model <- function(model, step, site, part = NULL) {
  parts <- if (isS4(model)) attributes(model) else unclass(model)
  role <- paste("short", part)
  if (is.null(site[[role]])) {
    site[[role]] <- which(vapply(parts, function(x) is.atomic(x) && length(x) <= 100L, NA))
  }
  now$models[[address_of(model)]] <- list(
    origin = list(step = step, part = part, class = class(model)[1L]),
    at = site[[role]], short = parts[site[[role]]]
  )
  now$last_model <- model
}

origin_of <- function(model) {
  known <- now$models[[address_of(model)]]
  parts <- if (isS4(model)) attributes(model) else model
  if (!is.null(known) && identical(.subset(parts, known$at), known$short)) known$origin
}

# An argument's value, as a list whose first name says what it is.
encode <- function(x) {
  if (is.null(x) || (is.atomic(x) && length(x) <= SHORT)) {
    list(value = x)
  } else if (is.language(x)) {
    attributes(x) <- NULL
    list(code = x)
  } else if (is.function(x)) {
    encode_function(x)
  } else if (is_model(x) && !is.null(origin <- origin_of(x))) {
    origin
  } else if (inherits(x, "family")) {
    theta <- environment(x$variance)$.Theta
    list(family = x$family, link = x$link, variance = x$varfun, theta = theta)
  } else if (is.environment(x)) {
    list(opaque = "an environment")
  } else if (is.list(x) && !is.data.frame(x) && !is_model(x)) {
    list(items = lapply(unclass(x), encode), class = oldClass(x))
  } else {
    list(kept = keep(x))
  }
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
