# How this R rounds. It draws nothing, and every input is exact in any arithmetic.
arithmetic_probe <- function() {
  checksum <- function(x) {
    bytes <- as.integer(writeBin(as.double(x), raw(), endian = "little"))
    sum(bytes * rep_len(c(2:251, 1), length(bytes)))
  }
  x <- (1:20000) / 1024
  shares <- (1:999) / 1024
  kept <- vapply(52:64, function(digit) sum(c(1, 2^-digit, -1)) != 0, NA)
  list(
    sum_digits = 52 + sum(kept),
    fused = as.double(any(stats::qunif(shares, 1 / 3, 7) != 1 / 3 + shares * (7 - 1 / 3))),
    maths = checksum(c(exp(-x), log(x), x^0.75, tanh(x / 8), log1p(x))),
    blas = checksum(stats::contr.poly(22))
  )
}
