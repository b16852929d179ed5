"""Gradient boosting as in R's gbm package, by Greg Ridgeway and others (Friedman 2001, 2002)."""
