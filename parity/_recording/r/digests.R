# Long vectors in R's answers, which a recording keeps as three sums each.

# Whole numbers of like size and no pattern, all different, whose sum is small.
WEIGHTS <- local({
  places <- 1000 + seq_len(4091L)
  odd <- 2 * ((places * places * places) %% 4091) - 4091
  odd + 4091 * sign(odd)
})
PAIRED_WEIGHTS <- rep(WEIGHTS, each = 2L)

# A list, taken apart level by level so that all its vectors of one length are summed at once.
# `unshortened` in _batches.py puts it together, with the sums in place of those vectors.
shortened <- function(values, longest) {
  is_atomic <- vapply(values, is.atomic, NA)
  others <- which(!is_atomic & lengths(values) > 0L)
  is_list <- vapply(values[others], is.list, NA)
  nested <- others[is_list]
  lists <- lapply(values[nested], unclass)
  rest <- others[!is_list]
  values[rest] <- lapply(values[rest], function(x) if (is.language(x)) plain(x))
  long <- which(is_atomic & lengths(values) > longest)
  vectors <- lapply(values[long], unclass)
  is_summed <- vapply(vectors, is.numeric, NA) | vapply(vectors, is.logical, NA)
  long <- long[is_summed]
  vectors <- vectors[is_summed]
  values[c(nested, long)] <- list(NULL)
  list(
    values = values,
    lists = if (length(nested)) {
      list(
        at = nested, counts = lengths(lists), names = lapply(lists, names),
        elements = shortened(flattened(lists), longest)
      )
    },
    vectors = if (length(long)) {
      list(
        at = long, counts = lengths(vectors), sums = digests_of(vectors),
        dims = lapply(vectors, dim), levels = lapply(vectors, attr, "levels")
      )
    }
  )
}

# For each vector three weighted sums: of its finite cells, of the two halves of their bits, and of
# the kinds of its other cells. _compare/_digests.py holds Python's vector to them.
digests_of <- function(vectors) {
  before <- options(matprod = "internal") # in long doubles, and without a vector of products
  on.exit(options(before))
  counts <- lengths(vectors)
  sums <- matrix(0, 3L, length(vectors))
  for (count in unique(counts)) {
    at <- which(counts == count)
    cells <- as.double(flattened(vectors[at])) + 0
    dim(cells) <- c(count, length(at))
    weights <- rep_len(WEIGHTS, count)
    totals <- if (!anyNA(cells)) weights %*% cells else NaN
    if (!all(is.finite(totals))) {
      kinds <- match(cells, c(-Inf, Inf), 3L) * !is.finite(cells)
      sums[3L, at] <- abs(weights) %*% kinds
      cells[kinds > 0L] <- 0
      totals <- weights %*% cells
    }
    halves <- .Internal(numToInts(cells))
    if (anyNA(halves)) halves[is.na(halves)] <- 0L
    dim(halves) <- c(2 * count, length(at))
    sums[1L, at] <- totals
    sums[2L, at] <- rep_len(PAIRED_WEIGHTS, 2 * count) %*% halves
  }
  sums
}
