# The folder's records, and the values in them. Records go to a journal, which a killed script
# leaves behind; a full journal is packed, which also gives it a checksum.

PART_BYTES <- 4e6
LARGEST_PACKED <- 1.6e7 # packing more would take too long
REMEMBERED_BYTES <- 2e8
SAMPLED <- 300L

changes_in_place <- FALSE

no_environment <- function(reference) ""

# A record that only a later one needs, and that is written with it.
add_record <- function(record) {
  force(record) # that may add others
  now$pending[[length(now$pending) + 1L]] <- record
}

write_record <- function(record) {
  add_record(record)
  is_last <- record$kind == "end"
  reopen_journal()
  record <- list(kind = "several", records = now$pending)
  record$index <- now$records + 1L
  bytes <- serialize(record, NULL, xdr = FALSE, refhook = no_environment)
  suspendInterrupts({
    writeBin(as.double(length(bytes)), now$journal, endian = "little")
    writeBin(bytes, now$journal)
    flush(now$journal)
    now$pending <- list()
    now$records <- record$index
    now$written <- now$written + length(bytes) + 8
    if (now$written > PART_BYTES && !is_last) {
      seal_part()
      next_part()
    }
  })
}

part_path <- function(ending) file.path(now$folder, sprintf("part-%04d.%s", now$part, ending))

next_part <- function() {
  now$part <- now$part + 1L
  now$written <- 0
  now$journal <- file(part_path("journal"), "wb")
}

# The script may have called closeAllConnections(), and opened another under the same number.
reopen_journal <- function() {
  journal <- now$journal
  is_open <- as.integer(journal) %in% getAllConnections() &&
    identical(attr(getConnection(journal), "conn_id"), attr(journal, "conn_id"))
  if (!is_open) now$journal <- file(part_path("journal"), "ab")
}

seal_part <- function() {
  close(now$journal)
  packed <- gzfile(part_path("draft"), "wb", compression = 1L * (now$written < LARGEST_PACKED))
  writeBin(readBin(part_path("journal"), "raw", now$written), packed)
  close(packed)
  if (file.rename(part_path("draft"), part_path("gz"))) unlink(part_path("journal"))
}

# The number under which a value is stored, once.
keep <- function(value) {
  if (now$kept_bytes > REMEMBERED_BYTES) forget_values()
  key <- sample_of(value)
  known <- utils::gethash(now$kept, key)
  if (!is.null(known) && identical(known$value, value, FALSE, FALSE)) {
    return(known$number)
  }
  number <- keep_as_columns(value)
  if (is.null(number)) number <- keep_as_rows(list(value))
  if (is.null(number)) number <- add_values(list(kind = "value", value = value))
  now$kept_bytes <- now$kept_bytes + 8 * if (is.list(value)) sum(lengths(value)) else length(value)
  known <- list(number = number, value = to_hold(value))
  utils::sethash(now$kept, key, known)
  if (is.data.frame(known$value)) utils::sethash(now$tables, .row_names_info(value, 2L), known)
  number
}

# Gives the numbers of the values that the record holds.
add_values <- function(record, count = 1L) {
  numbers <- now$values + seq_len(count)
  now$values <- now$values + count
  add_record(c(record, number = numbers[1L]))
  numbers
}

forget_values <- function() {
  for (name in c("kept", "tables")) now[[name]] <- utils::hashtab()
  now$kept_bytes <- 0
}

# Enough of a value to find it by, as hashing all of a large one takes longer than writing it.
sample_of <- function(x) {
  if (is.list(x)) {
    return(lapply(if (length(x) > SAMPLED) spread_of(x) else unclass(x), sample_of))
  }
  if (!is.atomic(x)) class(x) else if (length(x) > SAMPLED) spread_of(x) else x
}

spread_of <- function(x) .subset(x, seq.int(1, length(x), length.out = SAMPLED))

# The value, to stay as it is. R copies one that is changed while it is held; data.table does not.
to_hold <- function(value) {
  if (is.object(value) && inherits(value, "data.table")) changes_in_place <<- TRUE
  if (!changes_in_place) {
    value
  } else if (is.atomic(value) && length(value) > 1L || is.data.frame(value)) {
    unserialize(serialize(value, NULL, xdr = FALSE))
  } else if (is.list(value) && !is.object(value)) {
    `attributes<-`(lapply(value, to_hold), attributes(value))
  } else {
    value
  }
}
