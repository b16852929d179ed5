# Writes the installed packages' help-page examples and MASS's chapters as scripts, into the
# current folder. Each goes on after an error, since some lines need packages that may be absent.

TOPICS <- list(
  nnet = ".", class = ".", ipred = ".", randomForest = ".", rpart = ".",
  e1071 = "svm|tune", MASS = "lda",
  stats = "^(glm|glm.summaries|glm.control|anova.glm|predict.glm|summary.glm|family)[.]Rd"
)
START <- c("options(error = expression(NULL))", "set.seed(1)")

example_of <- function(page, name) {
  file <- tempfile()
  tools::Rd2ex(page, file, commentDonttest = FALSE)
  if (file.exists(file)) c(paste("#", name), "set.seed(1)", readLines(file))
}

for (package in names(TOPICS)) {
  pages <- tools::Rd_db(package)
  pages <- pages[grepl(TOPICS[[package]], basename(names(pages)))]
  code <- unlist(Map(example_of, pages, basename(names(pages))))
  writeLines(c(START, sprintf("library(%s)", package), code), paste0(package, ".R"))
}
for (chapter in c("ch07", "ch09", "ch12")) {
  file <- dir(system.file("scripts", package = "MASS"), chapter, full.names = TRUE)
  if (length(file)) writeLines(c(START, readLines(file[1L])), paste0(chapter, ".R"))
}
