"""Variates of the distributions, one at a time."""
