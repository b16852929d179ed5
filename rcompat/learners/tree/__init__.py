"""Recursive partitioning (Breiman, Friedman, Olshen and Stone 1984), as in R's rpart."""
