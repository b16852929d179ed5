"""Training and running a network: arrays in, arrays out."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base._errors import FitError
from ...base._threads import in_parts
from ...base._types import Bools, Floats
from ...jit._simd import aligned_zeros, padded
from .kernels._curvature import allocate_tiles
from .kernels._forward import propagate, rough_error
from .kernels._layout import (
    CENSORED,
    ENTROPY,
    SOFTMAX,
    Arranged,
    Criterion,
    Shape,
    arrange_backward,
    arrange_cases,
    arrange_inputs,
    arrange_network,
    read_outputs,
)
from .kernels._minimise import (
    DIVERGED,
    OUT_OF_ITERATIONS,
    REPORT_EVERY,
    RUNNING,
    Progress,
    Rules,
    Search,
    minimise,
)


class Examples(NamedTuple):
    """Inputs and targets, a row for each case, and the cases' weights."""

    x: Floats
    y: Floats
    weights: Floats


class Lesson:
    """Examples, with what training derives from them. Fits to the same rows share one."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples

    @cached_property
    def arranged(self) -> Arranged:
        x, y, weights = self.examples
        return arrange_cases(_writable(x), y, weights)

    @cached_property
    def has_indicators(self) -> bool:
        y = self.examples.y
        return bool(((y == 0) | (y == 1)).all())

    @cached_property
    def is_unweighted(self) -> bool:
        return bool((self.examples.weights == 1).all())


class Control(NamedTuple):
    maxit: int
    abstol: float
    reltol: float
    trace: bool


class Trained(NamedTuple):
    weights: Floats
    value: float
    convergence: int
    fitted: Floats


def network_outputs(shape: Shape, weights: Floats, x: Floats) -> Floats:
    """The outputs for each row of ``x``."""

    def outputs(part: slice) -> Floats:
        rows = _writable(x[part])
        network = arrange_network(shape, len(rows), arrange_inputs(rows), training=False)
        propagate(network, weights)
        return read_outputs(network)

    parts = in_parts(outputs, len(x), len(x) * len(weights))  # about a nanosecond a weight
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _writable(x: Floats) -> Floats:
    """One type of array for the kernels, so that each is compiled once."""
    x = np.ascontiguousarray(x, np.float64)
    return x if x.flags.writeable else x.copy()


def train(
    shape: Shape, lesson: Lesson, start: Floats, mask: Bools, decay: Floats, control: Control
) -> Trained:
    """Minimise the criterion over the weights where ``mask`` holds, from ``start``."""
    free = mask.nonzero()[0]
    size = padded(len(free))
    search = Search(
        start.copy(), start.copy(), free, allocate_tiles(size), *aligned_zeros((6, size))
    )
    cases, by_case, by_source, targets, case_weights = lesson.arranged
    network = arrange_network(shape, cases, by_case, training=True)
    criterion = Criterion(targets, case_weights, decay)
    problem = network, criterion, arrange_backward(shape, by_source), search
    rules = _rules(shape, lesson, decay, control)

    if control.trace:
        variable = f" ({len(free)} variable)" if len(free) < len(start) else ""
        print(f"# weights:  {len(start)}{variable}", flush=True)
    progress = Progress(RUNNING, 0, 0, math.nan, math.nan)
    while progress.status == RUNNING:
        starting = progress.iteration == 0
        progress = Progress(*minimise(*problem, rules, progress))
        if progress.iteration == 0 and control.maxit > 0:
            raise FitError("the fitting criterion is not finite at the initial weights")
        if progress.status == DIVERGED:
            raise FitError("the search direction is infinite; rescale the inputs and the response")
        if control.trace and progress.iteration > 0:
            _report(progress, starting)
    propagate(network, search.weights)
    convergence = int(progress.status == OUT_OF_ITERATIONS)
    return Trained(search.weights, progress.recorded, convergence, read_outputs(network))


def _rules(shape: Shape, lesson: Lesson, decay: Floats, control: Control) -> Rules:
    indicators = shape.criterion in (ENTROPY, SOFTMAX) and lesson.has_indicators
    has_rough = indicators and lesson.is_unweighted and decay[decay.argmin()] >= 0
    return Rules(
        control.maxit,
        control.abstol,
        control.reltol,
        pause_to_report=control.trace,
        rough_error=rough_error(lesson.examples.y.size) if has_rough else 0.0,
        losses_only_grow=indicators or shape.criterion not in (ENTROPY, CENSORED),
    )


def _report(progress: Progress, starting: bool) -> None:
    if starting:
        print(f"initial  value {progress.recorded:f} ", flush=True)
    elif progress.iteration % REPORT_EVERY == 0:
        print(f"iter{progress.iteration:4d} value {progress.latest:f}", flush=True)
    if progress.status != RUNNING:
        print(f"final  value {progress.recorded:f} ")
        stopped = progress.status == OUT_OF_ITERATIONS
        print(f"stopped after {progress.iteration} iterations" if stopped else "converged")
