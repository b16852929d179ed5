"""R's ``multinom``: a network without hidden units, whose first class has no coefficients."""

from typing import Any

import numpy as np

from ...base._arguments import check_finite, flag, whole_number
from ...base._call import r_function
from ...base._columns import Levels
from ...base._errors import ArgumentError, DataError
from ...base._table import Matrix
from ...base._types import Bools, Floats
from ...base.text import print_vector
from ...formula import Block, Frame, NaAction, build_frame, design_matrix
from ._fit import (
    Training,
    checked_examples,
    fit_network,
    indicators,
    numeric_targets,
    without_empty_classes,
)
from ._merging import merge_rows
from ._multinom_model import Multinom, with_offset
from ._train import Examples, Lesson
from .kernels._layout import CENSORED, ENTROPY, SOFTMAX, Shape


@r_function("nnet::multinom")
def multinom(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    contrasts: Any = None,
    Hess: bool = False,
    summ: int = 0,
    censored: bool = False,
    model: bool = False,
    *,
    Wts: Any = None,
    decay: Any = 0,
    maxit: int = 100,
    trace: bool = True,
    MaxNWts: int = 1000,
    abstol: float = 1e-4,
    reltol: float = 1e-8,
) -> Multinom:
    """R's ``nnet::multinom``: multinomial logistic regression.

    Parameters
    ----------
    formula : str
        The response is a factor, or ``cbind`` of each class's counts.
    data : DataFrame or dict
        The formula's variables.
    weights : vector or str, optional
        Case weights, or an R expression for them.
    subset : vector or str, optional
        The rows to use: booleans, positions from 1, or an R expression.
    na_action : str or function, optional
        What to do with incomplete rows; by default they are dropped.
    contrasts : dict, optional
        For a factor, a contrast's name, function or matrix.
    Hess : bool
        Whether to keep the Fisher information as ``Hessian``.
    summ : int
        1 or 2 merges equal rows, and 3 those with equal inputs.
    censored : bool
        Whether a 1 in a matrix response marks a class as possible, and is no count.
    model : bool
        Whether to keep the model frame.
    Wts, decay, maxit, trace, MaxNWts, abstol, reltol
        As for `nnet`.

    Returns
    -------
    Multinom
        The fitted model.
    """
    frame = build_frame(
        formula, data, subset=subset, weights=weights, na_action=na_action, matrix_offset=True
    )
    design = design_matrix(frame, contrasts=contrasts)
    targets, levels = _response(frame)
    examples = checked_examples(Matrix(design.values, design.names), targets, frame.weights)
    censored, wants_hessian = flag(censored, "censored"), flag(Hess, "Hess")
    kept_frame = frame.to_pandas() if flag(model, "model") else None
    if summ := whole_number(summ, "summ", maximum=3):
        if frame.offset is not None:
            raise ArgumentError("'summ' cannot be combined with an offset")
        examples = merge_rows(examples, summ)
        print(print_vector(examples.x.shape), end="")

    columns, outputs = examples.x.shape[1], examples.y.shape[1]
    if outputs > 1:
        examples = _as_proportions(examples, censored)
    inputs = with_offset(examples.x, frame.offset, outputs)
    if frame.offset is not None:
        check_finite(frame.offset, "offset")
    criterion = ENTROPY if outputs == 1 else CENSORED if censored else SOFTMAX
    shape = Shape(inputs.shape[1], 0, outputs, True, criterion)
    start, mask = _start_and_mask(shape, columns)
    if Wts is not None and frame.offset is not None:
        raise ArgumentError("'Wts' cannot be combined with an offset")
    training = Training(
        start if Wts is None else Wts, mask, 0, decay, maxit, trace, MaxNWts, abstol, reltol
    )
    fit = Multinom(
        **fit_network(shape, Lesson(examples._replace(x=inputs)), training),
        _rows=frame.rows,
        _output_names=targets.names,
        _levels=levels,
        _design=design.spec,
        weights=examples.weights,
        model=kept_frame,
        _counted=isinstance(frame.response, Block),
        _merged=summ > 0,
        _inputs=examples.x,
    )
    if wants_hessian:
        fit._hessian = fit._information()
    return fit


def _response(frame: Frame) -> tuple[Matrix, Levels]:
    if isinstance(frame.response, Block):
        counts = numeric_targets(frame.response)
        numbers = tuple(range(1, counts.values.shape[1] + 1))
        if counts.names is None or len(set(counts.names)) < len(numbers):
            return counts, Levels(tuple(map(str, numbers)), values=numbers)
        return counts, Levels(counts.names)
    classes = without_empty_classes(frame.response_factor())
    if len(classes.levels) < 2:
        raise DataError("need two or more classes to fit a multinom model")
    if len(classes.levels) == 2:
        return Matrix(classes.codes.astype(np.float64)[:, None]), classes.levels
    return Matrix(indicators(classes), classes.levels.labels), classes.levels


def _as_proportions(examples: Examples, censored: bool) -> Examples:
    totals = examples.y.cumsum(axis=1)[:, -1]
    if (totals == 0).any():
        raise DataError(f"case {np.argmax(totals == 0) + 1} has no observations")
    if censored:
        return examples
    proportions = Matrix(examples.y / totals[:, None])
    return checked_examples(Matrix(examples.x), proportions, examples.weights * totals)


def _start_and_mask(shape: Shape, columns: int) -> tuple[Floats, Bools]:
    """Biases stay at 0, as the model matrix has the intercept; each offset keeps a weight of 1."""
    start = np.zeros((shape.outputs, shape.output_fan_in))
    start[:, 1 + columns :] = np.eye(shape.outputs, shape.inputs - columns)
    mask = np.zeros(start.shape, dtype=np.bool_)
    mask[int(shape.outputs > 1) :, 1 : 1 + columns] = True
    return start.ravel(), mask.ravel()
