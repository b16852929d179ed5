# Makes each case's object in R, and puts the case's questions to it and to rcompat's saved one.
# Usage: Rscript check_measures.R FOLDER
suppressMessages({
  library(caret)
  library(pROC)
})
setwd(commandArgs(TRUE)[1])
input <- readRDS("cases.rds")
list2env(input$variables, globalenv())
pdf(NULL)

answer <- function(question, fit) {
  set.seed(2)
  suppressMessages(suppressWarnings(eval(str2lang(question), list(fit = fit), globalenv())))
}
text <- function(fit) paste(capture.output(print(fit)), collapse = "\n")

results <- lapply(input$cases, function(case) {
  theirs <- answer(case$code, NULL)
  ours <- readRDS(case$file)
  faults <- lapply(case$questions, function(question) {
    verdict <- all.equal(answer(question, theirs), answer(question, ours), tolerance = 1e-10)
    if (!isTRUE(verdict)) paste(question, verdict)
  })
  list(
    fit = theirs, printed = text(theirs), faults = paste(unlist(faults), collapse = "\n"),
    lacking = paste(setdiff(names(theirs), names(ours)), collapse = " "),
    predicted = if (inherits(theirs, c("preProcess", "dummyVars"))) {
      answer("as.data.frame(predict(fit, d))", theirs)
    }
  )
})
saveRDS(preProcess(iris, "knnImpute", knnSummary = function(x, ...) max(x)), "own summary.rds")
saveRDS(results, "results.rds")
