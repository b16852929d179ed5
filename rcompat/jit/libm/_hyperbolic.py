"""Hyperbolic functions, from ``expm1`` where ``exp`` would cancel."""

import math

from .._compile import inlined, inner
from ._exp import exp
from ._near_zero import HALF_LN_2, expm1

_ONE_SIDED = 22.0  # beyond it, exp(-x) no longer counts
_NEAR_OVERFLOW = float.fromhex("0x1.62e42p9")


@inner
def tanh(x: float) -> float:
    size = abs(x)
    if size >= _ONE_SIDED:
        return math.copysign(1.0, x)
    if size >= 1:
        return math.copysign(1.0 - 2.0 / (expm1(2.0 * size) + 2.0), x)
    if size >= 2.0**-55:
        drop = expm1(-2.0 * size)
        return math.copysign(drop / (drop + 2.0), x)
    return x


@inner
def sinh(x: float) -> float:
    size = abs(x)
    if size >= _ONE_SIDED:
        return math.copysign(_half_exp(size), x)
    if not size >= 2.0**-28:
        return x
    rise = expm1(size)
    twice = 2.0 * rise - rise * rise / (rise + 1.0) if size < 1 else rise + rise / (rise + 1.0)
    return math.copysign(0.5 * twice, x)


@inner
def cosh(x: float) -> float:
    size = abs(x)
    if size >= _ONE_SIDED:
        return _half_exp(size)
    if size < HALF_LN_2:
        rise = expm1(size)
        return 1.0 + rise * rise / (2.0 * (1.0 + rise))
    whole = exp(size)
    return 0.5 * whole + 0.5 / whole


@inlined
def _half_exp(x: float) -> float:
    if x < _NEAR_OVERFLOW:
        return 0.5 * exp(x)
    root = exp(0.5 * x)
    return 0.5 * root * root
