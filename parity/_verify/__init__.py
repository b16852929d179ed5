"""Holding Python to a recording of an R script: its replay, or the user's own port."""
