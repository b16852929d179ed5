"""Kernels of the naive Bayes classifier."""
