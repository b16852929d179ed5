"""The former home of `_conversion`."""

from ._conversion import code, r_call, r_frame, r_list, r_matrix, to_r

__all__ = ["code", "r_call", "r_frame", "r_list", "r_matrix", "to_r"]
