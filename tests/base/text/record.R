# Writes random printing problems, with R's answers, for test_text.py.
# Usage: Rscript tests/base/text/record.R tests/base/text/recorded.json.gz [problems of each kind]

arguments <- commandArgs(trailingOnly = TRUE)
rounds <- if (length(arguments) > 1) as.integer(arguments[2]) else 40L
set.seed(1)

# Doubles travel in hexadecimal, so that no bit is lost.
json <- function(x) {
  joined <- function(items, open = "[", close = "]") paste0(open, paste(items, collapse = ","), close)
  if (is.null(x)) return("null")
  if (is.data.frame(x)) return(json(list(vectors = unname(as.list(x)), rows = rownames(x), columns = names(x))))
  if (is.factor(x)) return(json(list(factor = as.character(x), levels = levels(x), ordered = is.ordered(x))))
  if (is.list(x) && is.null(names(x))) return(joined(vapply(x, json, "")))
  if (is.list(x)) return(joined(sprintf('"%s":%s', names(x), vapply(x, json, "")), "{", "}"))
  items <- encodeString(if (is.double(x)) sprintf("%a", x) else as.character(x), quote = '"')
  items[is.na(x) & !is.double(x)] <- "null"
  sprintf('{"type":"%s","shape":%s,"items":%s}', typeof(x), joined(dim(x)), joined(items))
}

pick <- function(...) list(...)[[sample(...length(), 1)]]
printed <- function(call) paste0(capture.output(call), "\n", collapse = "")
with_gaps <- function(x, gaps) {
  chosen <- runif(length(x)) < pick(0, 0, 0.2)
  replace(x, chosen, sample(rep(gaps, 2), sum(chosen), TRUE))
}
finite <- function(n) {
  x <- rnorm(n) * 10^(pick(0, 0, 2, -3, sample(-12:16, 1), pick(-99, 99, 200)) + runif(n) * pick(0, 2, 6))
  pick(x, abs(x), signif(x, sample(5, 1)), round(x), round(runif(n), 3) + 5e-4,
       10^sample(-5:6, n, TRUE) * (1 - 10^-sample(9, n, TRUE) / 2))
}
doubles <- function(n) with_gaps(finite(n), c(NA, NaN, Inf, -Inf, 0))
counts <- function(n) pick(sample(10^sample(6, 1), n, TRUE), c(1L, with_gaps(sample(999, n, TRUE), NA)[-1]))
labels <- function(n) {
  pieces <- c(letters, "Setosa", "x y", "é", "日本", "e\u0301", "\\", '"', "\t")
  replicate(n, paste(sample(pieces, sample(6, 1), TRUE), collapse = ""))
}
anything <- function(n) pick(doubles(n), doubles(n), counts(n), runif(n) < 0.5, c(labels(1), with_gaps(labels(n), NA)[-1]))
p_values <- function(n) with_gaps(runif(n)^pick(1, 5, 30, 200), c(NA, 0, 0.05, 1))

# Each returns R's answer, and then the arguments of the Python function of the same name.
problems <- list(
  r_round = function(x = doubles(n), digits = sample(-3:16, 1)) {
    list(round(x, digits), values = x, digits = digits)
  },
  signif = function(x = doubles(n)) list(base::signif(x, digits), values = x, digits = digits),
  zapsmall = function(x = doubles(n)) list(base::zapsmall(x, digits), values = x, digits = digits),
  format_numbers = function(x = doubles(n), nsmall = pick(0L, 0L, 2L), width = pick(0L, 9L),
                            digits = sample(17, 1)) {
    list(format(x, digits = digits, nsmall = nsmall, width = width),
         values = x, digits = digits, nsmall = nsmall, width = width)
  },
  cat = function(x = doubles(n)) list(capture.output(base::cat(x)), items = x),
  format_c = function(x = finite(n), format = pick("f", "e", "g"), width = pick(0L, 12L, -12L),
                      flag = pick("", "", "+")) {
    list(formatC(x, digits = digits, width = width, format = format, flag = flag),
         values = x, digits = digits, width = width, format = format, flag = flag)
  },
  format_pval = function(x = p_values(n)) list(format.pval(x, digits), values = x, digits = digits),
  format_strings = function(x = gsub("[\t\\\\]", "", labels(n)), justify = pick("left", "right", "centre")) {
    list(format(x, justify = justify), texts = x, justify = justify)
  },
  strwrap = function(width = sample(10:80, 1), indent = sample(0:4, 1), exdent = sample(0:4, 1)) {
    gaps <- sample(c(rep(" ", 9), "  ", ". ", ".  ", "\n", "\n\n"), 3 * n, TRUE)
    text <- paste0(gsub("\t", "t", labels(3 * n)), gaps, collapse = "")
    text <- paste0(text, "end")
    list(base::strwrap(text, width, indent, exdent), text = text, width = width, indent = indent, exdent = exdent)
  },
  print_vector = function(x = anything(2 * n), names = pick(NULL, labels(2 * n))) {
    list(printed(print(setNames(x, names), digits = digits, quote = quote, right = right,
                       print.gap = gap, na.print = na_print)),
         values = x, names = names, digits = digits, quote = quote, right = right,
         print_gap = gap, na_print = na_print)
  },
  print_factor = function(x = factor(with_gaps(labels(2 * n), NA), ordered = quote)) {
    list(printed(print(x)), values = x)
  },
  print_matrix = function(x = matrix(anything(n * k), n), rows = pick(NULL, labels(n)), columns = pick(NULL, labels(k))) {
    titles <- if (length(rows) && length(columns)) pick(NULL, c("", ""), c("observed", "predicted"))
    named <- structure(x, dimnames = setNames(list(rows, columns), titles))
    list(printed(print(named, digits = digits, quote = quote, right = right, print.gap = gap, na.print = na_print)),
         values = x, rows = rows, columns = columns, titles = titles, digits = digits,
         quote = quote, right = right, print_gap = gap, na_print = na_print)
  },
  print_table = function(shape = pick(n, c(n, k))) {
    x <- array(pick(counts(prod(shape)), doubles(prod(shape))), shape)
    margins <- lapply(shape, labels)
    titles <- pick(NULL, c("", ""), c("observed", "predicted"))[seq_along(shape)]
    list(printed(print(structure(x, dimnames = setNames(margins, titles), class = "table"), digits = digits)),
         values = x, rows = margins[[1]], columns = margins[2][[1]], titles = titles, digits = digits)
  },
  print_data_frame = function(x = as.data.frame(replicate(k, anything(n), FALSE), col.names = letters[1:k])) {
    list(printed(print(x, digits = digits, right = right, row.names = quote)),
         frame = x, digits = digits, right = right, row_names = quote)
  },
  print_coefmat = function(digits = sample(3:7, 1)) {
    x <- data.frame(Estimate = doubles(n), `Std. Error` = abs(doubles(n)), `z value` = doubles(n),
                    `Pr(>|z|)` = p_values(n), row.names = letters[1:n], check.names = FALSE)[seq_len(pick(3, 4, 4))]
    list(printed(printCoefmat(x, digits = digits, signif.stars = quote)), table = x, digits = digits, signif_stars = quote)
  },
  print_anova = function(digits = sample(3:7, 1), heading = c("Analysis of Deviance Table\n", "Model")) {
    x <- data.frame(Df = counts(n), Deviance = doubles(n), `Resid. Df` = counts(n), F = doubles(n),
                    Cp = doubles(n), `Pr(>F)` = p_values(n), check.names = FALSE)
    x <- x[pick(1:3, 1:5, c(1:4, 6), c(1:3, 6))]
    list(printed(print(structure(x, heading = heading, class = c("anova", "data.frame")), digits = digits)),
         table = x, heading = heading, digits = digits)
  }
)

recorded <- list()
for (name in names(problems)) for (i in seq_len(rounds)) {
  n <- sample(10, 1)
  k <- sample(9, 1)
  digits <- sample(9, 1)
  gap <- pick(1L, 1L, 2L)
  quote <- pick(TRUE, FALSE)
  right <- pick(TRUE, FALSE)
  na_print <- pick(NULL, NULL, "", "-")
  problem <- suppressWarnings(problems[[name]]())
  recorded[[name]][[i]] <- list(answer = problem[[1]], arguments = problem[-1])
}
output <- gzfile(arguments[1], "w")
writeLines(json(c(list(version = R.version.string), recorded)), output)
close(output)
