# The worker's settings, and what it knows about itself.

options(width = 80L, digits = 7L, warn = 1L, device = function(...) grDevices::pdf(NULL))

missing_packages <- function(packages) {
  packages <- as.character(unlist(packages))
  loads <- function(package) suppressMessages(requireNamespace(package, quietly = TRUE))
  packages[!vapply(packages, loads, NA)]
}

versions <- function(packages) {
  version_of <- function(package) {
    if (nzchar(system.file(package = package))) utils::packageDescription(package)$Version
  }
  c(
    list(R = format(getRversion()), platform = R.version$platform, home = R.home()),
    sapply(unlist(packages), version_of, simplify = FALSE)
  )
}

# Text sorts as rcompat has been told to sort it, whatever this process's locale.
use_collation <- function(order) {
  if (capabilities("ICU")) {
    icuSetCollate(locale = if (order == "C") "ASCII" else "root")
  } else {
    Sys.setlocale("LC_COLLATE", if (order == "C") "C" else "")
  }
}

use_seed <- function(seed, sample_kind = "Rejection") {
  suppressWarnings(set.seed(seed, "Mersenne-Twister", "Inversion", sample_kind))
}

harness <- environment()

# Sees the packages' exports without attaching them, so that no call changes a later one.
scope_with <- function(packages) {
  exports <- new.env(parent = globalenv())
  delayedAssign("Surv", survival::Surv, assign.env = exports)
  delayedAssign("ns", splines::ns, assign.env = exports)
  delayedAssign("bs", splines::bs, assign.env = exports)
  for (package in packages) {
    names <- getNamespaceExports(package)
    list2env(mget(names, asNamespace(package), inherits = TRUE), exports)
  }
  exports$harness <- harness
  new.env(parent = exports)
}

evaluate <- function(text, packages = list(), variables = list()) {
  scope <- list2env(lapply(variables, build), scope_with(packages))
  describe(plain(run_text(text, scope)))
}
