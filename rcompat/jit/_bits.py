"""The processor's bit-counting instructions, for kernels."""

from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

__all__ = ["leading_zeros", "trailing_zeros"]
