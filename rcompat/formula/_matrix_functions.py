"""The functions of formulas that make several columns. Parameters have R's names."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..base._arguments import check_size
from ..base._errors import FormulaError, ReadError, warn
from ..base._sums import column_sums, r_mean
from ..base._types import Floats
from ..base._vectors import scale_constants
from ._blas import chosen_blas
from ._limits import MAX_COLUMNS, check_limit
from ._numeric_functions import as_numeric
from ._operators import power
from ._polynomials import orthogonal_powers
from ._syntax import Apply, Name, Number
from ._traits import Constants, Keeping, SavedArgument, Traits, first_argument
from ._values import Block, Value, kind_of, numbers, repeated_to, scalar, switch

#: R's ``alpha`` and ``norm2``: what the three-term recurrence needs for one variable.
_Recurrence: TypeAlias = tuple[Floats, Floats]
_MAX_DEGREE = 100


def argument_labels(call: Apply, *_unused: object) -> list[str]:
    """Each argument's keyword or plain name, or else an empty string."""
    return [
        keyword or (argument.name if isinstance(argument, Name) else "")
        for keyword, argument in zip(call.keywords, call.arguments)
    ]


@Traits(suffixes=argument_labels, row_arguments=math.inf, sees_labels=True)
def cbind(values: Sequence[Value | None], labels: Sequence[str]) -> Block:
    given = [(value, name) for value, name in zip(values, labels) if value is not None]
    if not given or any(kind_of(value) == "character" or not len(value) for value, _ in given):
        raise FormulaError("cbind() needs numeric columns")
    n = max(len(value) for value, _ in given)
    parts = []
    names: list[str] = []
    for value, name in given:
        if n % len(value) or (isinstance(value, Block) and len(value) != n):
            raise FormulaError("the columns differ in length")
        if isinstance(value, Block):
            parts.append(value.values)
            names.extend(value.names or ("",) * value.values.shape[1])
        else:
            parts.append(repeated_to(as_numeric(value), n))
            names.append(name)
    return Block(np.column_stack(parts), tuple(names) if any(names) else None)


@Traits(suffixes=first_argument)
def as_matrix(x: Value) -> Block:
    return x if isinstance(x, Block) else Block(numbers(x)[:, None])


def _read_scaling(argument: SavedArgument) -> Constants:
    given = {name: argument(name) for name in ("center", "scale")}
    return {
        name: value
        for name, value in given.items()
        if isinstance(value, np.ndarray) and value.dtype == np.float64
    }


@Traits(Keeping(_read_scaling, dict, lost_by_prefix=True), first_argument)
def scale(x: Value, center: Value | bool = True, scale: Value | bool = True) -> Block:
    block = as_matrix(x)
    centres, spreads = scale_constants(
        block.values, _switch_or_numbers(center, "center"), _switch_or_numbers(scale, "scale")
    )
    constants = {"center": centres, "scale": spreads}
    return Block((block.values - centres) / spreads, block.names, constants=constants)


def _switch_or_numbers(value: Value | bool, name: str) -> bool | Floats:
    if isinstance(value, bool) or kind_of(value) == "logical":
        return switch(value, name)
    return numbers(value)


def _read_recurrences(argument: SavedArgument) -> Constants:
    coefs = argument("coefs")
    if not isinstance(coefs, dict | list):
        return {}
    if isinstance(coefs, dict):
        coefs = [coefs] if "alpha" in coefs else list(coefs.values())
    parts = [part if isinstance(part, dict) else {} for part in coefs]
    found = [(part.get("alpha"), part.get("norm2")) for part in parts]
    shapes = {tuple(getattr(vector, "shape", None) for vector in pair) for pair in found}
    if not any(shapes == {((n,), (n + 2,))} for n in range(1, _MAX_DEGREE + 1)):
        raise ReadError("a poly() term has no valid 'alpha' and 'norm2' of a single degree")
    return {"coefs": tuple(found)}


def _write_recurrences(constants: Constants) -> Constants:
    parts = [{"alpha": alpha, "norm2": norm2} for alpha, norm2 in constants["coefs"]]
    return {"coefs": parts[0] if len(parts) == 1 else parts}


def _poly_suffixes(call: Apply, width: int, constants: Mapping[str, Any]) -> Sequence[str]:
    given = sum(not k and not isinstance(x, Number) for k, x in zip(call.keywords, call.arguments))
    count = len(constants["coefs"]) if "coefs" in constants else given
    for degree in range(1, min(width, _MAX_DEGREE) + 1):
        if 1 < count <= _MAX_DEGREE and math.comb(degree + count, count) - 1 == width:
            return polynomial_suffixes(count, degree)
    return ()


@Traits(Keeping(_read_recurrences, _write_recurrences), _poly_suffixes)
def poly(
    x: Value,
    *others: Value,
    degree: Value | None = None,
    coefs: Sequence[_Recurrence] | None = None,
    raw: Value | bool = False,
) -> Block:
    """``coefs`` comes from a stored model, with one recurrence for each variable."""
    if len(others) == 1 and len(others[0]) == 1:
        degree, others = others[0], ()
    highest = 1.0 if degree is None else scalar(degree, "degree")
    if not 1 <= highest <= _MAX_DEGREE:
        raise FormulaError(f"'degree' must lie between 1 and {_MAX_DEGREE}")
    variables = [*x.values.T] if isinstance(x, Block) else [numbers(x)]
    variables.extend(map(numbers, others))
    if len(set(map(len, variables))) > 1:
        raise FormulaError("the variables differ in length")
    width = math.comb(int(highest) + len(variables), len(variables)) - 1
    check_limit(width * len(variables), MAX_COLUMNS, "columns")
    check_size("the polynomial", len(x), width)
    bases: Sequence[Floats]
    if switch(raw, "raw"):
        powers = np.arange(1.0, int(highest) + 1)
        return _products([power(values[:, None], powers) for values in variables], None)
    if coefs is None:
        bases, coefs = zip(*(_fit_polynomials(values, int(highest)) for values in variables))
    elif isinstance(coefs, list | tuple):
        bases = [_polynomials_at(values, *stored) for values, stored in zip(variables, coefs)]
    else:
        raise FormulaError("'coefs' cannot be given in a formula")
    return _products(bases, coefs)


def _fit_polynomials(x: Floats, degree: int) -> tuple[Floats, _Recurrence]:
    if not np.isfinite(x).all():
        raise FormulaError("missing and infinite values are not allowed")
    too_few_points = FormulaError("'degree' must be less than number of unique points")
    if degree >= len(np.unique(x)):
        raise too_few_points
    centre = r_mean(x)
    centred = x - centre
    orthogonal, rank = orthogonal_powers(centred, degree, chosen_blas())
    if rank < degree:
        raise too_few_points
    squares = orthogonal * orthogonal
    norms = column_sums(squares)
    alpha = column_sums(centred[:, None] * squares) / norms + centre
    return (orthogonal / np.sqrt(norms))[:, 1:], (alpha[:degree], np.append(1.0, norms))


def _polynomials_at(x: Floats, alpha: Floats, norm2: Floats) -> Floats:
    """The three-term recurrence (Kennedy and Gentle, 1980)."""
    columns = [np.ones(len(x)), x - alpha[0]]
    for i in range(1, len(alpha)):
        columns.append((x - alpha[i]) * columns[i] - (norm2[i + 1] / norm2[i]) * columns[i - 1])
    return np.column_stack(columns[1:]) / np.sqrt(norm2[2:])


def _products(bases: Sequence[Floats], coefs: Sequence[_Recurrence] | None) -> Block:
    """All products of the variables' polynomials, up to the degree in total."""
    combinations = list(_degrees(len(bases), bases[0].shape[1]))[1:]
    values = np.ones((len(bases[0]), len(combinations)))
    for column, degrees in zip(values.T, combinations):
        for basis, degree in zip(bases, degrees):
            if degree:
                column *= basis[:, degree - 1]
    names = polynomial_suffixes(len(bases), bases[0].shape[1])
    return Block(values, names, constants=None if coefs is None else {"coefs": tuple(coefs)})


def polynomial_suffixes(count: int, degree: int) -> tuple[str, ...]:
    """The names of the columns that ``poly`` makes of ``count`` variables."""
    return tuple(".".join(map(str, degrees)) for degrees in _degrees(count, degree))[1:]


def _degrees(count: int, total: int) -> Iterator[tuple[int, ...]]:
    """The ways to give ``count`` variables at most ``total`` degrees; the first varies fastest."""
    if count == 0:
        yield ()
        return
    for last in range(total + 1):
        for rest in _degrees(count - 1, total - last):
            yield (*rest, last)


@Traits(row_arguments=math.inf)
def surv(time: Value, time2: Value | None = None, event: Value | None = None) -> Block:
    """survival's ``Surv`` for right-censored times, or for intervals at risk."""
    given = [value for value in (time, time2, event) if value is not None]
    if len(set(map(len, given))) > 1:
        raise FormulaError("times and status differ in length")
    if any(kind_of(value) == "logical" for value in given[:-1] or given):
        raise FormulaError("the time variable is not numeric")
    columns = list(map(numbers, given))
    if len(columns) == 1:
        columns.append(np.ones(len(time)))
    elif np.fmax.reduce(columns[-1], initial=0.0) == 2:
        columns[-1] = columns[-1] - 1  # coded 1 for censored and 2 for an event
    values = np.column_stack(columns)
    status = values[:, -1]
    if (invalid := (status != 0) & (status != 1) & ~np.isnan(status)).any():
        warn("Invalid status value, converted to NA")
        status[invalid] = np.nan
    if len(columns) == 2:
        return Block(values, ("time", "status"), is_survival=True)
    if (empty := values[:, 0] >= values[:, 1]).any():
        warn("Stop time must be > start time, NA created")
        values[empty, 0] = np.nan
    return Block(values, ("start", "stop", "status"), is_survival=True)
