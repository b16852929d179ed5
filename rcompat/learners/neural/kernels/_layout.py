"""A network and its data, arranged as the compiled passes read them.

Cases go through the network in blocks of `BLOCK`. Within a block, each unit's values lie side by
side, so that a vector holds one unit's values for eight cases. Weights keep R's order: for each
hidden unit its bias and inputs, then for each output its bias, hidden units and skipped inputs.
"""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....base._arguments import check_size
from ....base._types import Floats, Ints
from ....jit._compile import kernel
from ....jit._simd import LANES, aligned_zeros, padded

BLOCK = 10 * LANES
LOGISTIC, LINEAR, ENTROPY, SOFTMAX, CENSORED = range(5)

# Hidden values beyond this count and the inputs' own are computed twice rather than kept.
_KEPT_HIDDEN_VALUES = 1 << 21


def criterion_of(linout: bool, entropy: bool, softmax: bool, censored: bool) -> int:
    """R's four switches as one criterion; each overrules those before it."""
    if censored or softmax:
        return CENSORED if censored else SOFTMAX
    return ENTROPY if entropy else LINEAR if linout else LOGISTIC


class Shape(NamedTuple):
    """A network's architecture. ``criterion`` is the kind of output with its loss."""

    inputs: int
    hidden: int
    outputs: int
    skip: bool
    criterion: int

    @property
    def hidden_weights(self) -> int:
        return self.hidden * (1 + self.inputs)

    @property
    def output_fan_in(self) -> int:
        return 1 + self.hidden + self.skip * self.inputs

    @property
    def weight_count(self) -> int:
        return self.hidden_weights + self.outputs * self.output_fan_in


class Network(NamedTuple):
    """What a forward pass reads and writes."""

    shape: Shape
    cases: int
    inputs: Floats  # [case // LANES, input, case % LANES]
    hidden: Floats  # [block, bias and hidden units, case]
    hidden_step: int  # from one block to the next; 0 if only the latest block is kept
    outputs: Floats  # [block, output, case]


class Criterion(NamedTuple):
    """What the objective needs beside the network."""

    targets: Floats  # [block, output, case], NaN after the last case
    case_weights: Floats
    decay: Floats


class Backward(NamedTuple):
    """What a backward pass needs beside the network and the criterion."""

    inputs: Floats  # [source // LANES, case, source % LANES]; source 0 is the bias
    hidden: Floats  # the same for the bias and hidden units, of one block
    errors: Floats  # [hidden and output units, case] of one block
    slopes: Floats  # [hidden and output units, bias and inputs, then bias and hidden units]
    input_width: int  # the padded lengths of those two parts
    hidden_width: int
    places: Ints  # of each weight in slopes


class Arranged(NamedTuple):
    """The training cases as the passes read them, whatever the network. Nothing writes to them."""

    cases: int
    by_case: Floats  # `Network.inputs`
    by_source: Floats  # `Backward.inputs`
    targets: Floats
    case_weights: Floats


def _zeroed_parts(*sizes: int) -> list[Floats]:
    """Aligned arrays from one allocation. Each size must be of whole vectors."""
    ends = list(accumulate(sizes))
    whole = aligned_zeros(ends[-1])
    return [whole[end - size : end] for size, end in zip(sizes, ends)]


def arrange_inputs(x: Floats) -> Floats:
    inputs = aligned_zeros(padded(len(x)) * x.shape[1])
    _interleave_cases(x, inputs)
    return inputs


def arrange_cases(x: Floats, y: Floats, case_weights: Floats) -> Arranged:
    cases, outputs = y.shape
    by_source = aligned_zeros(padded(1 + x.shape[1]) * cases)
    _interleave_sources(x, by_source)
    targets = np.full((padded(cases, BLOCK), outputs), np.nan)
    targets[:cases] = y
    weights = np.zeros(len(targets))
    weights[:cases] = case_weights
    by_block = targets.reshape(-1, BLOCK, outputs).swapaxes(1, 2).ravel()
    return Arranged(cases, arrange_inputs(x), by_source, by_block, weights)


def arrange_network(shape: Shape, cases: int, inputs: Floats, training: bool) -> Network:
    blocks, step = padded(cases, BLOCK) // BLOCK, padded(1 + shape.hidden) * BLOCK
    check_size("the outputs", cases, shape.outputs)
    keep = training and cases * shape.hidden <= max(cases * shape.inputs, _KEPT_HIDDEN_VALUES)
    hidden, outputs = _zeroed_parts((blocks if keep else 1) * step, blocks * shape.outputs * BLOCK)
    hidden.reshape(-1, step)[:, :BLOCK] = 1.0
    return Network(shape, cases, inputs, hidden, step if keep else 0, outputs)


def arrange_backward(shape: Shape, inputs: Floats) -> Backward:
    input_width, hidden_width = padded(1 + shape.inputs), padded(1 + shape.hidden)
    units = shape.hidden + shape.outputs
    hidden, errors, slopes = _zeroed_parts(
        hidden_width * BLOCK, units * BLOCK, units * (input_width + hidden_width)
    )
    places = _places_of_weights(shape, input_width, hidden_width)
    return Backward(inputs, hidden, errors, slopes, input_width, hidden_width, places)


@lru_cache(maxsize=32)
def _places_of_weights(shape: Shape, input_width: int, hidden_width: int) -> Ints:
    width = input_width + hidden_width
    grid = np.arange((shape.hidden + shape.outputs) * width).reshape(-1, width)
    sources = [0 if shape.skip else input_width]
    sources += range(input_width + 1, input_width + 1 + shape.hidden)
    sources += range(1, 1 + shape.skip * shape.inputs)
    return np.concatenate(
        [grid[: shape.hidden, : 1 + shape.inputs], grid[shape.hidden :, sources]], axis=None
    )


def read_outputs(network: Network) -> Floats:
    """The outputs of the latest forward pass, a row for each case."""
    count = network.shape.outputs
    by_case = network.outputs.reshape(-1, count, BLOCK).swapaxes(1, 2).reshape(-1, count)
    return np.ascontiguousarray(by_case[: network.cases])


@kernel
def _interleave_cases(x: Floats, arranged: Floats) -> None:
    cases, inputs = x.shape
    for case in range(cases):
        start = case // LANES * inputs * LANES + case % LANES
        for column in range(inputs):
            arranged[np.uint64(start + column * LANES)] = x[case, column]


@kernel
def _interleave_sources(x: Floats, arranged: Floats) -> None:
    cases, inputs = x.shape
    for case in range(cases):
        arranged[case * LANES] = 1.0
        for column in range(inputs):
            panel, lane = (column + 1) // LANES, (column + 1) % LANES
            arranged[np.uint64((panel * cases + case) * LANES + lane)] = x[case, column]
