"""Compiled loops of the preprocessing."""
