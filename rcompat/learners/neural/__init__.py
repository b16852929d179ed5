"""Single-hidden-layer networks and multinomial models, after Ripley and Venables' nnet."""

from ._information import information_matrix

__all__ = ["information_matrix"]
