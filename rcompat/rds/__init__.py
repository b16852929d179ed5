"""Files of R's ``saveRDS``: bytes -> R's objects, as inert data -> values and fitted models."""
