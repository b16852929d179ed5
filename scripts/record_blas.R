# Rscript scripts/record_blas.R KIND writes tests/formula/blas/KIND.csv, in an R with that BLAS.
# conda-forge's R gives "openblas" under OPENBLAS_CORETYPE=Haswell, and "openblas-avx512" under
# SkylakeX; Debian's R without OpenBLAS gives "reference".
last_entries <- function(values) paste(sprintf("%a", utils::tail(c(values), 6L)), collapse = " ")
set.seed(1)
sizes <- c(5:70, 127:130, 1000L)
rows <- rbind(
  data.frame(kind = "levels", size = 2:40, bits = sapply(2:40, \(n) last_entries(contr.poly(n)))),
  data.frame(kind = "rows", size = sizes, bits = sapply(sizes, \(n) last_entries(poly(runif(n), 3))))
)
write.csv(rows, sprintf("tests/formula/blas/%s.csv", commandArgs(TRUE)), row.names = FALSE)
