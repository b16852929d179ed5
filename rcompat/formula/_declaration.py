"""Model frames, model matrices and contrasts, which only prepare a fit."""

from ..declarations import Family

FAMILY = Family("formula", __package__, steps=())
