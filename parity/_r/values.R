# R's values from their descriptions (see _nodes.py), and descriptions of R's results.

build <- function(node, scope = globalenv()) {
  items <- function() {
    values <- lapply(node$items, function(item) {
      if (item$kind == "code") eval(build(item), scope) else build(item, scope)
    })
    if (length(values)) names(values) <- node$names
    values
  }
  value <- switch(node$kind,
    null = return(NULL),
    code = return(str2lang(node$text)),
    call = return(do.call(eval(str2lang(node$text), scope), items(), quote = TRUE)),
    list = return(items()),
    frame = return(build_frame(items(), node$rows, node$row_names)),
    sparse = return(methods::as(Matrix::Matrix(build(node$matrix), sparse = TRUE), "generalMatrix")),
    character = node$values,
    double = replace(node$values, is.na(node$values), NA_real_),
    integer = as.integer(node$values),
    logical = as.logical(node$values),
    text = node$levels[node$values],
    factor = structure(as.integer(node$values),
      levels = node$levels, class = c(if (node$ordered) "ordered", "factor")
    )
  )
  dim(value) <- node$dim
  names(value) <- node$names
  value
}

build_frame <- function(columns, rows, row_names) {
  structure(columns,
    class = "data.frame", row.names = if (is.null(row_names)) .set_row_names(rows) else row_names
  )
}

describe <- function(x) {
  text <- function(labels) if (!is.null(labels)) enc2utf8(as.character(labels))
  if (is.null(x)) {
    return(NULL)
  }
  if (is.language(x)) x <- paste(trimws(deparse(x, width.cutoff = 500L)), collapse = " ")
  if (is.list(x)) {
    return(list(items = unname(lapply(x, describe)), names = text(names(x))))
  }
  if (!is.atomic(x)) stop("cannot compare a value of class ", class(x)[1L])
  is_matrix <- length(dim(x)) > 1L
  list(
    values = if (is.character(x)) text(x) else as.double(unclass(x)),
    levels = if (is.factor(x)) text(levels(x)),
    dim = if (is_matrix) dim(x),
    names = text(if (is_matrix) rownames(x) else names(x)),
    columns = if (is_matrix) text(colnames(x))
  )
}
