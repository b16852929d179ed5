"""Compiled loops of the ROC curves."""
