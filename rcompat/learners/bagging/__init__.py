"""Bootstrap aggregation of trees (Breiman 1996), as in R's ipred."""
