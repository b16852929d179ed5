"""Kernels of the linear layer."""
