"""Tuning and fitting by resampling, seed for seed as ``train`` in Max Kuhn's package caret.

Kuhn (2008), "Building predictive models in R using the caret package", J. Stat. Software 28(5).
"""
