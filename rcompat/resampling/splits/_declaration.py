"""Splits of the rows."""

from ...declarations import Family

FAMILY = Family("splits", __package__)
