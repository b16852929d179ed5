"""Generalised linear models (Nelder and Wedderburn 1972), as R's ``stats::glm`` fits them."""

from ._last_step import last_step

__all__ = ["last_step"]
