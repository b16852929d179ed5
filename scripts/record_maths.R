# Writes tests/jit/maths.csv: checksums of R's elementary functions on drawn arguments.
# Run it from the project's root, with the reference R. tests/jit/test_libm.py draws the same.

size <- 50000
ranges <- list(
  exp = c(-1, 1, -750, 712), expm1 = c(-1e-9, 1e-9, -2, 2, -45, 712),
  log = c(0.9, 1.1, 0, 1e6, 0, 1e-308), log2 = c(0.9, 1.1, 0, 1e6, 0, 1e-308),
  log10 = c(0.1, 3, 0, 1e6, 0, 1e-308), log1p = c(-1e-8, 1e-8, -1, 3, 0.999999, 1.000001, 0, 1e17),
  sin = c(-3, 3, -100, 100, -1e8, 1e8), cos = c(-3, 3, -100, 100, -1e8, 1e8),
  sinh = c(-2, 2, -30, 30, 700, 712), cosh = c(-2, 2, -30, 30, 700, 712), tanh = c(-2, 2, -30, 30),
  pow = c(0.9, 1.1, 0, 100, 0, 1e12)
)

checksum <- function(values) {
  path <- tempfile()
  writeBin(values, path, endian = "little")
  unname(tools::md5sum(path))
}

rows <- list()
for (name in names(ranges)) {
  for (range in asplit(matrix(ranges[[name]], 2), 2)) {
    set.seed(1)
    x <- range[1] + (range[2] - range[1]) * (runif(size) + runif(size) / 2^32)
    values <- if (name == "pow") x^runif(size, -30, 30) else get(name)(x)
    rows[[length(rows) + 1]] <- data.frame(
      name, low = sprintf("%a", range[1]), high = sprintf("%a", range[2]), size, md5 = checksum(values)
    )
  }
}
write.csv(do.call(rbind, rows), "tests/jit/maths.csv", row.names = FALSE, quote = FALSE)
