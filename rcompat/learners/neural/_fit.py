"""R's ``nnet``: its arguments and their checks."""

from dataclasses import dataclass, replace
from typing import Any, TypeGuard

import numpy as np

from ...base._arguments import (
    check_finite,
    check_size,
    flag,
    formula_method,
    number,
    numeric_vector,
    whole_number,
)
from ...base._call import r_function
from ...base._columns import Factor, Levels
from ...base._errors import ArgumentError, DataError, warn
from ...base._random import uniforms
from ...base._table import Matrix, numeric_matrix
from ...base._types import Floats
from ...formula import Block, NaAction, Value, build_frame, design_matrix
from ._hessian import network_hessian
from ._model import Nnet, rows_of
from ._train import Control, Examples, Lesson, train
from .kernels._layout import CENSORED, ENTROPY, LINEAR, SOFTMAX, Shape, criterion_of

_ZERO_AND_ONE = Levels(("0", "1"), values=(0, 1))


@dataclass(frozen=True)
class Training:
    """The arguments that `nnet` and ``multinom`` share, as the user gave them."""

    Wts: Any
    mask: Any
    rang: Any
    decay: Any
    maxit: Any
    trace: Any
    MaxNWts: Any
    abstol: Any
    reltol: Any


@r_function("nnet::nnet")
def nnet(
    x: Any = None,
    y: Any = None,
    weights: Any = None,
    size: int | None = None,
    Wts: Any = None,
    mask: Any = None,
    linout: bool = False,
    entropy: bool = False,
    softmax: bool = False,
    censored: bool = False,
    skip: bool = False,
    rang: float = 0.7,
    decay: Any = 0,
    maxit: int = 100,
    Hess: bool = False,
    trace: bool = True,
    MaxNWts: int = 1000,
    abstol: float = 1e-4,
    reltol: float = 1e-8,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    contrasts: Any = None,
) -> Nnet:
    """R's ``nnet::nnet``: fit a network with ``size`` logistic hidden units (Ripley 1996).

    The outputs are logistic and fitted by least squares, unless ``linout`` (linear), ``entropy``
    (Bernoulli likelihood), ``softmax`` (multinomial likelihood) or ``censored`` (softmax, where a
    target of 1 marks a class as possible) is set. With a formula, a factor of two levels sets
    ``entropy`` and one of more sets ``softmax``. Inputs are not scaled.

    Parameters
    ----------
    x, y
        Numeric matrices of inputs and targets, or a formula and its data.
    weights
        A weight for each case.
    size
        The number of hidden units; it may be 0 with ``skip``.
    Wts, rang
        The starting weights; by default uniform between ``-rang`` and ``rang``.
    mask
        A flag for each weight: whether it is fitted.
    linout, entropy, softmax, censored
        The kind of output, as above.
    skip
        Whether the inputs also connect straight to the outputs.
    decay
        The penalty on the squared weights: one, or one for each.
    maxit, abstol, reltol
        The fit stops after so many iterations, below this criterion, or when the criterion
        falls by less than this fraction.
    Hess
        Whether the model holds its ``Hessian``.
    trace
        Whether to print the progress.
    MaxNWts
        The most weights allowed.
    formula, data, subset, na_action
        The formula method, the rows to use (from 1, a mask or a condition) and what to do
        with incomplete ones.
    contrasts
        The coding of factors, by name.

    Returns
    -------
    Nnet
    """
    options = {"linout": linout, "entropy": entropy, "softmax": softmax, "censored": censored}
    options = {name: flag(value, name) for name, value in options.items()}
    labels: dict[str, Any] = {}
    if method := formula_method(x, y, formula, data):
        frame = build_frame(*method, subset=subset, weights=weights, na_action=na_action)
        design = design_matrix(frame, contrasts=contrasts, intercept_column=False)
        labels = {"_rows": frame.rows, "_design": design.spec}
        if _is_classes(response := frame.response):
            _note_classes(response, options, labels)
        if (key := ("nnet", design.spec)) not in frame.memo:
            targets = (
                _class_targets(response) if _is_classes(response) else numeric_targets(response)
            )
            examples = checked_examples(Matrix(design.values, design.names), targets, frame.weights)
            frame.memo[key] = targets, Lesson(examples)
        targets, lesson = frame.memo[key]
    else:
        for name, value in {
            "subset": subset,
            "na_action": na_action,
            "contrasts": contrasts,
        }.items():
            if value is not None:
                raise TypeError(f"'{name}' needs a formula")
        inputs, targets = numeric_matrix(x), _given_targets(y)
        labels = {"_rows": rows_of(inputs.index, len(inputs.values)), "_input_names": inputs.names}
        lesson = Lesson(checked_examples(inputs, targets, weights))

    shape = _architecture(lesson.examples, size, flag(skip, "skip"), options)
    wants_hessian = flag(Hess, "Hess")
    training = Training(Wts, mask, rang, decay, maxit, trace, MaxNWts, abstol, reltol)
    fit = Nnet(**fit_network(shape, lesson, training), **labels, _output_names=targets.names)
    if fit._levels is None:
        fit._levels = _implied_levels(shape, targets)
    if wants_hessian:
        fit._hessian = network_hessian(shape, fit.wts, lesson.examples, fit.decay)
    return fit


def indicators(classes: Factor) -> Floats:
    """A column of 0 and 1 for each level; a row of 0 for NA."""
    check_size("the class indicators", len(classes), len(classes.levels))
    return (classes.codes[:, None] == np.arange(len(classes.levels))).astype(np.float64)


def without_empty_classes(classes: Factor) -> Factor:
    if len(classes) == 0:
        raise DataError("the data has no complete rows")
    missing, *counts = np.bincount(classes.codes + 1, minlength=len(classes.levels) + 1).tolist()
    if missing:
        raise DataError("the response has missing values")
    if all(counts):
        return classes
    empty = [f"‘{name}’" for name, count in zip(classes.levels.labels, counts) if not count]
    one = len(empty) == 1
    warn(f"group{'' if one else 's'} {' '.join(empty)} {'is' if one else 'are'} empty")
    return classes.drop_unused()


def numeric_targets(response: Value | None) -> Matrix:
    if isinstance(response, Block):
        return Matrix(response.values, response.names)
    return numeric_matrix(response, "y")


def checked_examples(inputs: Matrix, targets: Matrix, weights: Any) -> Examples:
    x, y = inputs.values, targets.values
    if len(x) != len(y):
        raise DataError(f"'x' has {len(x)} rows, but 'y' has {len(y)}")
    if len(x) == 0:
        raise DataError("the data has no complete rows")
    if x.shape[1] == 0 or y.shape[1] == 0:
        raise DataError("a network needs at least one input and one output")
    check_finite(x, "x", inputs.names)
    check_finite(y, "y", targets.names)
    if weights is None:
        return Examples(x, y, np.ones(len(x)))
    return Examples(x, y, numeric_vector(weights, "weights", length=len(x), minimum=0))


def fit_network(shape: Shape, lesson: Lesson, training: Training) -> dict[str, Any]:
    """Check the remaining arguments, draw the start, train, and give the fields of an `Nnet`."""
    count = shape.weight_count
    if count > number(training.MaxNWts, "MaxNWts", finite=False):
        raise ArgumentError(f"too many ({count}) weights; raise 'MaxNWts'")
    check_size("the weights", count, item_bytes=256)  # with all that is kept for each
    control = Control(
        whole_number(training.maxit, "maxit", truncate=True),
        number(training.abstol, "abstol"),
        number(training.reltol, "reltol", minimum=0),
        flag(training.trace, "trace"),
    )
    if isinstance(training.decay, float):
        decay: Any = number(training.decay, "decay")
    elif np.size(training.decay) == 1:
        decay = number(np.ravel(training.decay)[0], "decay")
    else:
        decay = numeric_vector(training.decay, "decay", length=count)
    mask = np.ones(count, dtype=np.bool_)
    if training.mask is not None:
        mask = numeric_vector(training.mask, "mask", length=count) != 0
    if training.Wts is not None:
        start = numeric_vector(training.Wts, "Wts", length=count)
    else:
        rang = number(training.rang, "rang", maximum=1e300)
        start = -rang + 2 * rang * uniforms(count) if rang > 0 else np.zeros(count)

    trained = train(shape, lesson, start, mask, np.full(count, decay), control)
    return {
        "n": np.array(shape[:3]),
        "wts": trained.weights,
        "value": trained.value,
        "convergence": trained.convergence,
        "decay": decay,
        "entropy": shape.criterion == ENTROPY,
        "softmax": shape.criterion in (SOFTMAX, CENSORED),
        "censored": shape.criterion == CENSORED,
        "_linout": shape.criterion == LINEAR,
        "_skip": shape.skip,
        "_fitted": trained.fitted,
        "_residuals": lesson.examples.y - trained.fitted,
    }


def _given_targets(y: Any) -> Matrix:
    if y is None:
        raise TypeError("'y' is required")
    try:
        return numeric_matrix(y, "y")
    except DataError as refusal:
        raise DataError(f"{refusal}; for classes, use class_ind(y) or a formula") from None


def _is_classes(response: Value | None) -> TypeGuard[Factor]:
    return isinstance(response, Factor) and response.levels.kind != "logical"


def _note_classes(response: Factor, options: dict[str, bool], labels: dict[str, Any]) -> None:
    """Note in ``options`` and ``labels`` what follows from a factor."""
    used = without_empty_classes(response)
    declared = response.levels
    implied = "entropy" if len(declared) == 2 else "softmax"
    if options[implied]:
        raise ArgumentError(f"'{implied}' cannot be given: it follows from the response's levels")
    options[implied] = True
    labels["_levels"] = declared if declared.kind == "factor" else replace(declared, kind="factor")
    if used is not response:
        # R numbers the outputs by the classes that occur, but reads their labels from all levels.
        labels["_level_codes"] = np.argsort(response.counts() == 0, kind="stable")


def _class_targets(response: Factor) -> Matrix:
    used = response.drop_unused()
    if len(response.levels) == 2:
        return Matrix(used.codes.astype(np.float64)[:, None])
    return Matrix(indicators(used), used.levels.labels)


def _architecture(examples: Examples, size: Any, skip: bool, options: dict[str, bool]) -> Shape:
    if size is None:
        raise ArgumentError("'size', the number of hidden units, is required")
    hidden, outputs = whole_number(size, "size"), examples.y.shape[1]
    if hidden == 0 and not skip:
        raise ArgumentError("no weights to fit: 'size' can be 0 only with 'skip'")
    if options["linout"] and options["entropy"]:
        raise ArgumentError("entropy fit only for logistic units: 'linout' does not apply")
    criterion = criterion_of(**options)
    if criterion in (SOFTMAX, CENSORED) and outputs < 2:
        raise DataError("'softmax' requires at least two response categories")
    return Shape(examples.x.shape[1], hidden, outputs, skip, criterion)


def _implied_levels(shape: Shape, targets: Matrix) -> Levels | None:
    if shape.criterion == ENTROPY:
        return _ZERO_AND_ONE
    names = targets.names
    if shape.criterion in (SOFTMAX, CENSORED) and names and len(set(names)) == len(names):
        return Levels(names)
    return None
