"""Training and running a network: arrays in, arrays out."""

import math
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
    Shape,
    arrange_backward,
    arrange_criterion,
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
        rows = np.require(x[part], np.float64, ["C", "W"])
        network = arrange_network(shape, rows, training=False)
        propagate(network, weights)
        return read_outputs(network)

    parts = in_parts(outputs, len(x), len(x) * len(weights))  # about a nanosecond a weight
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def train(
    shape: Shape, examples: Examples, start: Floats, mask: Bools, decay: Floats, control: Control
) -> Trained:
    """Minimise the criterion over the weights where ``mask`` holds, from ``start``."""
    free = np.flatnonzero(mask)
    size = padded(len(free))
    search = Search(
        start.copy(), start.copy(), free, allocate_tiles(size), *aligned_zeros((6, size))
    )
    x = np.require(examples.x, np.float64, ["C", "W"])
    network = arrange_network(shape, x, training=True)
    criterion = arrange_criterion(examples.y, examples.weights, decay)
    problem = network, criterion, arrange_backward(shape, x), search
    rules = _rules(shape, examples, decay, control)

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


def _rules(shape: Shape, examples: Examples, decay: Floats, control: Control) -> Rules:
    y = examples.y
    indicators = shape.criterion in (ENTROPY, SOFTMAX) and bool(((y == 0) | (y == 1)).all())
    has_rough = indicators and (examples.weights == 1).all() and (decay >= 0).all()
    return Rules(
        control.maxit,
        control.abstol,
        control.reltol,
        pause_to_report=control.trace,
        rough_error=rough_error(y.size) if has_rough else 0.0,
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
