# Writes the data sets that rcompat bundles from R's packages.
# Run from the repository's root: Rscript scripts/export_datasets.R

bundled <- list(
  datasets = c("airquality", "esoph", "iris", "mtcars", "warpbreaks"),
  MASS = c("birthwt", "Cars93", "crabs", "Insurance", "menarche"),
  mlbench = c(
    "BostonHousing", "BreastCancer", "Glass", "HouseVotes84", "Ionosphere",
    "Servo", "Sonar", "Soybean", "Vehicle", "Zoo"
  ),
  rpart = c("cu.summary", "kyphosis", "stagec")
)

json_array <- function(x) {
  items <- switch(typeof(x),
    character = encodeString(x, quote = '"'),
    logical = tolower(x),
    integer = sprintf("%d", x),
    double = sprintf("%.17g", x) # 17 digits keep every bit
  )
  items[is.na(x)] <- "null"
  paste0("[", paste(items, collapse = ","), "]")
}

json_column <- function(name, x) {
  values <- if (is.factor(x)) {
    sprintf('"levels":%s,"values":%s', json_array(levels(x)), json_array(as.integer(x)))
  } else {
    sprintf('"values":%s', json_array(x))
  }
  sprintf('"%s":{"class":"%s",%s}', name, class(x)[1], values)
}

json_frame <- function(frame) {
  automatic <- identical(rownames(frame), as.character(seq_len(nrow(frame))))
  sprintf(
    '{"row_names":%s,"columns":{%s}}',
    if (automatic) "null" else json_array(type.convert(rownames(frame), as.is = TRUE)),
    paste(mapply(json_column, names(frame), frame), collapse = ",\n")
  )
}

for (package in names(bundled)) {
  for (name in bundled[[package]]) {
    loaded <- new.env()
    data(list = name, package = package, envir = loaded)
    file <- gzfile(file.path("rcompat/datasets/data", paste0(name, ".json.gz")), "w", compression = 9)
    writeLines(json_frame(loaded[[name]]), file)
    close(file)
  }
}
