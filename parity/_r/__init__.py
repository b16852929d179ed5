"""R in a worker process, and the R code that the harness runs there."""
