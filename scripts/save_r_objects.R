# Writes an object of every type that R serialises, in every form of file, for tests/rds.
#
#   Rscript scripts/save_r_objects.R tests/rds/saved/objects      with R 4.5, haven and bit64
options(keep.source = FALSE)
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
folder <- commandArgs(trailingOnly = TRUE)[1]
dir.create(folder, recursive = TRUE, showWarnings = FALSE)

setClass("Point", representation(x = "numeric"))
frame_of <- function(...) { lazy <- 1; delayedAssign("lazy", stop("never run")); environment() }
hashed <- new.env()
hashed$itself <- hashed
compiled <- compiler::cmpfun(function(x, n = 2) {
  for (i in 1:n) x <- x + (y ~ z)[[2]]
  function() switch(x, a = quote(f(x)), quote(f(x)))
})
types <- list(
  `NULL` = NULL, symbol = quote(x), pairlist = pairlist(a = 1, 2), closure = function(x) x,
  environment = hashed, language = quote(f(x, a = )), special = `if`, builtin = sum,
  logical = c(TRUE, NA), integer = c(2L, NA), double = c(0.1, NA, NaN, -Inf), complex = 1 + 2i,
  character = c("a b\n\"\\", "", "\u00e9", NA), list = list(1, NULL), expression = expression(a + 1),
  bytecode = compiler::compile(quote(1 + x)), externalptr = new("externalptr"),
  weakref = rlang::new_weakref(hashed), raw = as.raw(c(0, 255)), S4 = new("Point", x = 1)
)
stopifnot(identical(unname(sapply(types, typeof)), names(types)))
environments <- list(
  global = globalenv(), base = baseenv(), empty = emptyenv(), `base namespace` = .BaseNamespaceEnv,
  namespace = asNamespace("stats"), package = as.environment("package:stats"), local = frame_of(1)
)
wrapped <- function(x) .Internal(wrap_meta(x, 0L, 0L))
compact <- list(
  integers = 3:1, doubles = as.numeric(1:3), text_of_integers = as.character(1:2),
  text_of_doubles = as.character(c(1e5, 0.5)), wrapped_integers = wrapped(c(2L, 1L)),
  wrapped_doubles = wrapped(c(a = 0.5)), wrapped_logicals = wrapped(c(TRUE, FALSE)),
  wrapped_text = wrapped(c("b", "a")), wrapped_complex = wrapped(1i), wrapped_raw = wrapped(raw(2)),
  wrapped_list = wrapped(list(1))
)

columns <- data.frame(
  f = C(factor(c("a", "b", "c")), contr.sum), g = C(factor(c("a", "b", "a")), "contr.helmert"),
  gaps = addNA(factor(c("a", NA, "a"))), big = bit64::as.integer64(c("4990", NA, "9007199254740993")),
  day = as.Date("2020-02-28") + 0:2, span = as.difftime(c(1, 2, 3), units = "hours")
)
columns$scaled <- scale(1:3)
columns$m <- cbind(u = 1:3 / 2, v = 0)
columns$coded <- haven::labelled_spss(c(1, 999, -5), c(refused = 999), 999, c(-9, -1))
columns$labelled <- haven::labelled(c(1, 2, 1), c(no = 1, yes = 2))

d <- data.frame(x = c(1, 2, 4, 7, 8, 9), y = c(0, 1, 0, 0, 1, 1))
fit <- glm(sapply("y ~ x", as.formula)[[1]], binomial, d)  # its environment's parent is base's
odd <- glm(rev(besselJ(y, 0)) ~ x, data = d)
local_fit <- (function(k) glm(y ~ I(x^k), data = d))(2)
expected <- lapply(list(fit = fit, odd = odd, local_fit = local_fit), predict, data.frame(x = 3:4))
formula <- y ~ log(x)
mixed <- list(first = 1, compiled = compiled, tree = hclust(dist(1:3)), last = quote(x))
set.seed(1)
names <- c("types", "environments", "compact", "columns", "mixed", "formula", "expected")
to <- function(name) file.path(folder, name)

suppressWarnings({
  save(list = c(names, ".Random.seed"), file = to("binary.RData"), compress = "xz")
  save(list = names, file = to("version2.RData"), version = 2, compress = "bzip2")
  save(list = names, file = to("ascii.RData"), ascii = TRUE, compress = "xz")
  writeBin(memCompress(serialize(mget(names, globalenv()), NULL, NA), "bzip2"), to("hexadecimal.rds"))
  saveRDS(mget(names, globalenv()), to("zstd.rds"), compress = "zstd")
  writeBin(memCompress(serialize(mget(names, globalenv()), NULL, xdr = FALSE), "bzip2"), to("native.rds"))
})
saveRDS(mget(names(expected)), to("models.rds"), compress = "xz")
saveRDS(list(hashed, 1), to("persistent.rds"), refhook = function(x) "kept elsewhere")
