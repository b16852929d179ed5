# Compiling the recorder takes longer than most scripts spend in it. Only a long loop has that done,
# to the functions that run in each round.

BUSY_FUNCTIONS <- c(
  "on_step", "on_frame", "on_stream", "leave", "guarded", "made_by_script", "head_of",
  "watch_stream", "unwatch_stream", "close_step", "end_closed", "end_in_turn", "end_step",
  "frame_of", "workspace_of", "frame_inputs", "arguments_of",
  "has_formula", "lightened", "encode_family", "answering", "is_model", "is_same_object",
  "remember_models", "remember_model", "list_models", "origin_of", "batch_of", "encode_in_turn",
  "encode", "is_table", "form_of", "labels_of", "stream_of", "note_state", "leads_to", "from_state",
  "use_state"
)
USES_TO_COMPILE <- 50L # a site's brief questions
COMPILING <- list(optimize = 3L, suppressAll = TRUE)

# R would compile each function at its second call.
spare_compiling <- function() {
  without_compiling(for (name in names(recorder)) {
    original <- recorder[[name]]
    if (is.function(original)) recorder[[name]] <- running(original, call("{", body(original)))
  })
}

without_compiling <- function(work) {
  level <- compiler::enableJIT(0L)
  on.exit(compiler::enableJIT(level))
  work
}

# `now$compiled` begins the name of a file that keeps the result, if `parity record` offers one.
compile_if_due <- function(steps) {
  is_kept <- nzchar(now$compiled)
  file <- paste0(now$compiled, getRversion(), ".rds")
  if (steps < if (!is_kept) 4000L else if (file.exists(file)) 0L else 400L) {
    return()
  }
  now$is_compiled <- TRUE
  compiled <- if (is_kept && file.exists(file)) attempt(readRDS(file, function(name) recorder))
  if (is.null(compiled)) {
    compiled <- lapply(mget(BUSY_FUNCTIONS, recorder), function(f) {
      body(f) <- body(f)
      compiler::cmpfun(f, COMPILING)
    })
    if (is_kept) attempt(saveRDS(compiled, file, refhook = no_environment))
  }
  list2env(compiled, recorder)
}
