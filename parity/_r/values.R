# R's values from the R objects of _conversion.py, and descriptions of R's results for the tests.

build <- function(node, scope = globalenv()) {
  evaluated <- function(nodes) {
    lapply(nodes, function(item) {
      if (item$kind == "code") eval(build(item), scope) else build(item, scope)
    })
  }
  value <- switch(node$kind,
    "NULL" = return(NULL),
    code = return(str2lang(node$value)),
    language = {
      parts <- evaluated(node$value)
      names(parts) <- replace(node$tags, is.na(node$tags), "")
      return(do.call(parts[[1L]], parts[-1L], quote = TRUE))
    },
    list = evaluated(node$value),
    double = replace(node$value, is.na(node$value), NA_real_),
    logical = as.logical(node$value),
    node$value
  )
  attributes(value) <- evaluated(node$attributes)
  value
}

describe <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  if (is.list(x)) {
    return(list(items = unname(lapply(x, describe)), names = names(x)))
  }
  list(
    values = if (is.character(x)) as.vector(x) else as.double(unclass(x)),
    levels = levels(x),
    dim = dim(x),
    names = if (is.array(x)) rownames(x) else names(x),
    columns = colnames(x)
  )
}
