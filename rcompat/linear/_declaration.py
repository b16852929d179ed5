"""Functions that apply to a model of any family."""

from ..declarations import Family

FAMILY = Family("linear", __package__)
