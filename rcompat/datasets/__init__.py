"""Data sets from R's packages, with R's column types, level order and bits."""

from ._load import credit, load, names

__all__ = ["credit", "load", "names"]
