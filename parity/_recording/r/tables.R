# Tables that are stored as parts of earlier ones; _tables.py puts them together again.

LARGEST_POOL <- 2.5e7 # cells
LARGEST_RESAMPLE <- 1000L # rows

# The number of a data frame that shares most of its columns with the last one of as many rows.
keep_as_columns <- function(table) {
  like <- if (is.data.frame(table)) utils::gethash(now$tables, .row_names_info(table, 2L))
  if (is.null(like) || isS4(table)) {
    return(NULL)
  }
  from <- match(attr(table, "names"), attr(like$value, "names"))
  for (at in which(!is.na(from))) {
    is_same <- identical(.subset2(table, at), .subset2(like$value, from[at]), FALSE, FALSE)
    if (!is_same) from[at] <- NA
  }
  if (2L * sum(is.na(from)) <= length(from) && length(from) == length(unclass(table))) {
    rest <- unclass(table)
    rest[!is.na(from)] <- list(NULL)
    add_values(list(
      kind = "columns", like = like$number, from = from, rest = rest, class = oldClass(table)
    ))
  }
}

# All that resamples of a table have in common. NULL for what is no table.
form_of <- function(table) {
  form <- attributes(table)
  if (is.list(table)) {
    form$row.names <- NULL
    columns <- `attributes<-`(table, NULL)
    list(form, lapply(columns, attributes), lapply(columns, class), NULL, typeof(labels_of(table)))
  } else {
    sides <- form$dimnames
    form$dim <- form$dimnames <- NULL
    if (!is.null(sides)) sides[1L] <- list(NULL)
    list(form, NULL, c(typeof(table), ncol(table)), sides, typeof(labels_of(table)))
  }
}

is_table <- function(x) (inherits(x, "data.frame") || is.matrix(x) && is.atomic(x)) && !isS4(x)

row_count <- function(table) if (is.list(table)) .row_names_info(table, 2L) else nrow(table)

# NULL where R only counts the rows.
labels_of <- function(table) {
  if (!is.list(table)) {
    return(dimnames(table)[[1L]])
  }
  labels <- .row_names_info(table, 0L)
  if (is.character(labels) || !anyNA(labels)) labels
}

# A large table may come again, which only `keep` notices.
keep_resamples <- function(values) {
  is_small <- function(x) is_table(x) && row_count(x) <= LARGEST_RESAMPLE
  if (is_small(values[[1L]]) && all(vapply(values, is_table, NA))) keep_as_rows(values)
}

# A loop that resamples a table gives many tables of the same rows. After three of one form, each
# row goes once into a pool, and a table is its rows' places there. Gives the numbers of tables of
# one form, or NULL if no pool serves.
keep_as_rows <- function(tables) {
  if (!is_table(tables[[1L]])) {
    return(NULL)
  }
  forms <- lapply(tables, form_of)
  if (!identical(forms, rep(forms[1L], length(forms)))) {
    return(NULL)
  }
  pool <- utils::gethash(now$pools, forms[[1L]])
  if (is.null(pool)) {
    pool <- environment_of(list(form = forms[[1L]], wholes = 0L, is_open = FALSE))
    utils::sethash(now$pools, pool$form, pool)
  }
  if (pool$is_open) {
    return(keep_in_pool(tables, pool))
  }
  if (length(tables) == 1L) pool$wholes <- pool$wholes + 1L
  if (pool$wholes == 3L && is.null(pool$misses)) open_pool(pool, pool$form[[5L]] != "NULL")
  NULL
}

# Rows are found by their labels as long as those tell them apart, and then by their cells.
open_pool <- function(pool, goes_by_label) {
  list2env(envir = pool, list(
    is_open = TRUE, goes_by_label = goes_by_label, number = NULL, keys = NULL, cells = NULL,
    labels = NULL, misses = 0L
  ))
}

keep_in_pool <- function(tables, pool) {
  has_labels <- pool$form[[5L]] != "NULL"
  labels <- if (has_labels) lapply(tables, labels_of)
  counts <- if (has_labels) lengths(labels) else vapply(tables, row_count, 0L)
  cells <- cells_of(tables, sum(counts))
  if (is.null(cells) || length(pool$keys) > 50 * sum(counts)) {
    return(NULL)
  }
  labels <- flattened(labels)
  keys <- if (pool$goes_by_label) labels else row_keys(cells, labels)
  at <- match(keys, pool$keys)
  added <- NULL
  grown <- pool
  if (anyNA(at)) {
    absent <- which(is.na(at))
    fresh <- absent[!duplicated(keys[absent])]
    added <- list(cells = rows_of(cells, fresh), labels = labels[fresh])
    grown <- list(
      keys = c(pool$keys, keys[fresh]), cells = stacked(pool$cells, added$cells),
      labels = c(pool$labels, added$labels)
    )
    at[absent] <- length(pool$keys) + match(keys[absent], keys[fresh])
  }
  is_same <- identical(rows_of(grown$cells, at), cells, FALSE, FALSE) &&
    (pool$goes_by_label || identical(grown$labels[at], labels))
  if (!is_same) {
    if (pool$goes_by_label) open_pool(pool, FALSE) else note_misses(pool, length(tables))
    return(NULL)
  }
  if (!is.null(added)) {
    list2env(grown, pool)
    if (length(fresh) > 0.9 * length(at)) note_misses(pool, length(tables)) else pool$misses <- 0L
    if (as.double(length(pool$keys)) * ncol(tables[[1L]]) > LARGEST_POOL) close_pool(pool)
  }
  if (is.null(pool$number)) pool$number <- add_values(list(kind = "value", value = pool$form))
  add_values(count = length(tables), list(
    kind = "pooled", pool = pool$number, at = at, counts = counts, added = added,
    counted = if (!has_labels && is.list(cells)) lapply(tables, .row_names_info, 0L)
  ))
}

# So many tables running that share hardly a row with the pool are no resamples.
note_misses <- function(pool, count) {
  pool$misses <- pool$misses + count
  if (pool$misses > 20L) close_pool(pool)
}

close_pool <- function(pool) {
  pool$is_open <- FALSE
  pool$keys <- pool$cells <- pool$labels <- NULL
}

# The tables one below another, as a bare matrix or a list of bare columns. NULL if they are empty,
# or have columns that are no plain vectors.
cells_of <- function(tables, count) {
  if (!count || !length(tables[[1L]])) {
    return(NULL)
  }
  if (!is.list(tables[[1L]])) {
    cells <- do.call(rbind, lapply(tables, unclass))
    return(`attributes<-`(cells, list(dim = dim(cells))))
  }
  parts <- flattened(tables)
  width <- length(parts) / length(tables)
  offsets <- width * (seq_along(tables) - 1L)
  columns <- lapply(seq_len(width), function(at) flattened(parts[at + offsets]))
  if (all(vapply(parts[seq_len(width)], is.atomic, NA)) && all(lengths(columns) == count)) columns
}

rows_of <- function(cells, at) {
  if (!is.list(cells)) {
    return(cells[at, , drop = FALSE])
  }
  for (column in seq_along(cells)) cells[[column]] <- cells[[column]][at]
  cells
}

# NULL if the types differ, which R would convert and the reader would not.
stacked <- function(above, below) {
  if (is.null(above)) {
    below
  } else if (!is.list(below)) {
    if (typeof(above) == typeof(below)) rbind(above, below)
  } else if (identical(lapply(above, typeof), lapply(below, typeof))) {
    .mapply(c, list(above, below), NULL)
  }
}

# Equal for equal rows, and seldom for others; the caller checks.
row_keys <- function(cells, labels) {
  if (!is.list(cells)) {
    weights <- rep(sqrt(seq_len(ncol(cells)) + pi), each = nrow(cells))
    cells <- list(.rowSums(as_numbers(cells) * weights, nrow(cells), ncol(cells)))
  }
  keys <- if (is.null(labels)) 0 else as_numbers(labels)
  for (at in seq_along(cells)) keys <- keys + as_numbers(cells[[at]]) * sqrt(at + pi)
  keys
}

as_numbers <- function(cells) {
  if (is.character(cells)) {
    words <- cells
    cells <- match(words, now$words)
    if (anyNA(cells)) {
      now$words <- union(if (length(now$words) < 1e5) now$words, words)
      cells <- match(words, now$words)
    }
  }
  if (anyNA(cells)) cells[is.na(cells)] <- -7777L
  as.double(cells)
}
