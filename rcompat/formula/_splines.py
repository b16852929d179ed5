"""Regression splines: the ``bs`` and ``ns`` of formulas. Parameters have R's names.

The bases are those of Bates and Venables's package splines (Hastie 1992).
"""

import math
from collections.abc import Callable

import numpy as np

from ..base._arguments import check_size
from ..base._errors import FormulaError, ReadError, warn
from ..base._types import Floats
from ._b_splines import basis_at, derivatives_at
from ._blas import chosen_blas
from ._limits import MAX_COLUMNS, check_limit
from ._numeric_functions import evenly_spaced, quantile
from ._operators import power
from ._polynomials import triangulate
from ._traits import Constants, Keeping, SavedArgument, Traits
from ._values import Block, Value, numbers, scalar, switch

_CUBIC = 3
_MAX_DEGREE = 100


def _read_knots(argument: SavedArgument) -> Constants:
    names = {name: argument(name.replace("_", ".")) for name in _SHAPES}
    if names["Boundary_knots"] is None:  # R has not rewritten the call
        return {}
    found = {name: value for name, value in names.items() if value is not None}
    for name, value in found.items():
        if not isinstance(value, np.ndarray) or _SHAPES[name] not in (None, value.size):
            raise ReadError(f"a spline term has an invalid '{name}'")
    return {"knots": np.empty(0)} | {name: x.astype(np.float64) for name, x in found.items()}


def _write_knots(constants: Constants) -> Constants:
    types = {"degree": np.int32, "intercept": np.bool_}
    return {
        name.replace("_", "."): constants[name].astype(types.get(name, np.float64))
        for name in _SHAPES
        if name in constants
    }


#: The constants in R's order, with their lengths.
_SHAPES = {"degree": 1, "knots": None, "Boundary_knots": 2, "intercept": 1}
_keeps_knots = Traits(Keeping(_read_knots, _write_knots, replaces_options=True))


@_keeps_knots
def bs(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | None = None,
    intercept: Value | bool = False,
    Boundary_knots: Value | None = None,
    warn_outside: Value | bool = True,
) -> Block:
    values, whole = numbers(x), switch(intercept, "intercept")
    asked = _CUBIC if degree is None else scalar(degree, "degree")
    if not 1 <= asked <= _MAX_DEGREE:
        raise FormulaError(f"'degree' must lie between 1 and {_MAX_DEGREE}")
    order = int(asked) + 1
    ends = _boundary(values, Boundary_knots)
    inner = _inner_knots(values, ends, df, knots, order - 1 + whole, warn)
    sequence = _knot_sequence(inner, ends, order, len(values))
    if ((values < ends[0]) | (values > ends[1])).any() and switch(warn_outside, "warn.outside"):
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    # Each outer polynomial goes on, expanded about a point a quarter into its interval.
    pivots = 0.75 * ends + 0.25 * sequence[[order, -order - 1]]
    basis = _continued_basis(values, sequence, order, ends, pivots, order)
    constants = {"degree": np.array([order - 1.0])} | _constants(inner, ends, whole)
    return _block(basis[:, 1 - whole :], values, constants)


@_keeps_knots
def ns(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value | bool = False,
    Boundary_knots: Value | None = None,
) -> Block:
    values, whole = numbers(x), switch(intercept, "intercept")
    if Boundary_knots is None and len(known := values[~np.isnan(values)]) == 1:
        Boundary_knots = known * np.array([7.0, 9.0]) / 8
    ends, order = _boundary(values, Boundary_knots), _CUBIC + 1
    inner = _inner_knots(values, ends, df, knots, 1 + whole, _refuse)
    sequence = _knot_sequence(inner, ends, order, len(values))
    distinct, which = np.unique(np.nan_to_num(values, nan=ends[0]), return_inverse=True)
    basis = _continued_basis(distinct, sequence, order, ends, ends, 2)
    curvatures = np.array([derivatives_at(end, sequence, order, 3)[2] for end in ends])
    natural = _without_curvature(basis[:, 1 - whole :], curvatures[:, 1 - whole :])
    return _block(natural[which], values, _constants(inner, ends, whole))


def _refuse(message: str) -> None:
    raise FormulaError(message)


def _constants(inner: Floats, ends: Floats, intercept: bool) -> Constants:
    return {"knots": inner, "Boundary_knots": ends, "intercept": np.array([float(intercept)])}


def _block(basis: Floats, x: Floats, constants: Constants) -> Block:
    basis = np.where(np.isnan(x)[:, None], np.nan, basis)
    return Block(basis, tuple(str(j + 1) for j in range(basis.shape[1])), constants=constants)


def _boundary(x: Floats, given: Value | None) -> Floats:
    if np.isinf(x).any():
        raise FormulaError("'x' has infinite values")
    if given is None and np.isnan(x).all():
        raise FormulaError("'x' has no values to place the knots by")
    ends = np.array([np.nanmin(x), np.nanmax(x)]) if given is None else np.sort(numbers(given))
    if len(ends) != 2 or not np.isfinite(ends).all():
        raise FormulaError("'Boundary.knots' must be two finite numbers")
    return ends


def _inner_knots(
    x: Floats,
    ends: Floats,
    df: Value | None,
    given: Value | None,
    fewest_columns: int,
    complain: Callable[[str], None],
) -> Floats:
    """Those given, or else as many evenly spread quantiles as ``df`` leaves room for."""
    if given is not None or df is None:
        knots = np.empty(0) if given is None else numbers(given)
        if not np.isfinite(knots).all():
            raise FormulaError("non-finite knots")
        return knots
    count = scalar(df, "df") - fewest_columns
    check_limit(count, MAX_COLUMNS, "columns")
    if count < 0:
        warn(f"'df' was too small; have used {fewest_columns}")
    if count <= 0:
        return np.empty(0)
    inside = x[(x >= ends[0]) & (x <= ends[1])]
    if len(inside) == 0:
        raise FormulaError("no value of 'x' lies between the boundary knots")
    knots = quantile(inside, evenly_spaced(0.0, 1.0, math.ceil(count) + 2)[1:-1])
    return _off_the_boundary(knots, ends, complain)


def _off_the_boundary(knots: Floats, ends: Floats, complain: Callable[[str], None]) -> Floats:
    """A quantile on a boundary knot moves an eighth of the way to the next quantile."""
    moved = False
    for side, end, nearest in zip(("left", "right"), ends, (np.min, np.max)):
        on_end = knots == end
        if on_end.all():
            complain(f"all interior knots match {side} boundary knot")
        elif on_end.any():
            knots = np.where(on_end, end + (nearest(knots[~on_end]) - end) / 8, knots)
            moved = True
    if moved:
        warn("shoving 'interior' knots matching boundary knots to inside")
    return knots


def _knot_sequence(inner: Floats, ends: Floats, order: int, n_rows: int) -> Floats:
    check_size("the spline basis", n_rows, len(inner) + order)
    return np.sort(np.concatenate([ends.repeat(order), inner]))


def _continued_basis(
    x: Floats, sequence: Floats, order: int, ends: Floats, pivots: Floats, n_terms: int
) -> Floats:
    """Beyond the ends, each function is the start of its Taylor series about that side's pivot."""
    basis = basis_at(np.clip(np.nan_to_num(x, nan=ends[0]), *ends), sequence, order)
    factorials = np.array([float(math.factorial(k)) for k in range(n_terms)])
    for pivot, beyond in zip(pivots, (x < ends[0], x > ends[1])):
        if beyond.any():
            series = derivatives_at(pivot, sequence, order, n_terms) / factorials[:, None]
            powers = power((x[beyond] - pivot)[:, None], np.arange(float(n_terms)))
            basis[beyond] = sum(map(np.outer, powers.T, series))
    return basis


def _without_curvature(basis: Floats, curvatures: Floats) -> Floats:
    """Rotate the basis so that two functions take all the curvature at the ends; drop those."""
    if not np.isfinite(curvatures).all():
        raise FormulaError("the boundary knots must differ from each other and from the others")
    blas, rotated = chosen_blas(), np.asfortranarray(basis.T).copy("F")
    reflectors, rank = triangulate(curvatures.T.copy(), blas)
    for step, reflector in reflectors.items():
        if step < rank:
            blas.reflect(rotated[step:], reflector)
    return rotated[2:].T
