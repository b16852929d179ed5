"""The objective's gradient by back-propagation (Rumelhart, Hinton and Williams 1986)."""

from ....base._types import Floats
from ....jit._compile import inner
from ....jit._simd import LANES, broadcast, load, load_square, select, splat, store, transpose
from ._forward import block_count, block_size, output_weights, propagate_block
from ._layout import BLOCK, CENSORED, ENTROPY, LINEAR, SOFTMAX, Backward, Criterion, Network
from ._products import Lines, Panels, add_products


@inner
def find_slopes(network: Network, criterion: Criterion, work: Backward, weights: Floats) -> None:
    """Fill in ``work.slopes``. The latest forward pass must be a whole one at ``weights``."""
    shape = network.shape
    for place in range(len(work.slopes)):
        work.slopes[place] = 0.0
    for index in range(len(weights)):
        work.slopes[work.places[index]] = 2.0 * criterion.decay[index] * weights[index]

    width = work.input_width + work.hidden_width
    input_units = shape.hidden + shape.skip * shape.outputs
    for block in range(block_count(network)):
        cases, vectors = block_size(network, block)
        if network.hidden_step == 0:
            propagate_block(network, weights, block, vectors)
        _find_output_errors(network, criterion.targets, work.errors, block, vectors)
        _spread_errors(network, criterion.case_weights, work.errors, weights, block, vectors)
        add_products(
            Lines(work.slopes, 0, width),
            Panels(work.inputs, block * BLOCK * LANES, network.cases * LANES, LANES),
            Lines(work.errors, 0, BLOCK),
            work.input_width // LANES,
            input_units,
            cases,
        )
        if shape.hidden == 0:
            continue
        panels = work.hidden_width // LANES
        _turn_hidden(network.hidden, block * network.hidden_step, work.hidden, panels, vectors)
        add_products(
            Lines(work.slopes, shape.hidden * width + work.input_width, width),
            Panels(work.hidden, 0, BLOCK * LANES, LANES),
            Lines(work.errors, shape.hidden * BLOCK, BLOCK),
            panels,
            shape.outputs,
            cases,
        )


@inner
def _find_output_errors(
    network: Network, targets: Floats, errors: Floats, block: int, vectors: int
) -> None:
    """The loss's slope in each output's net input."""
    kind, outputs = network.shape.criterion, network.shape.outputs
    for vector in range(vectors):
        start = block * outputs * BLOCK + vector * LANES
        total = splat(0.0)
        for output in range(outputs if kind >= SOFTMAX else 0):
            target = load(targets, start + output * BLOCK)
            fitted = load(network.outputs, start + output * BLOCK)
            total += target if kind == SOFTMAX else select(target == 1.0, fitted, 0.0)
        for output in range(outputs):
            target = load(targets, start + output * BLOCK)
            fitted = load(network.outputs, start + output * BLOCK)
            if kind == ENTROPY:
                error = fitted - target
            elif kind == SOFTMAX:
                error = total * fitted - target
            elif kind == CENSORED:
                error = select(target == 1.0, fitted - fitted / total, fitted)
            elif kind == LINEAR:
                error = 2.0 * (fitted - target)
            else:
                error = 2.0 * (fitted - target) * (fitted * (1.0 - fitted))
            store(errors, (network.shape.hidden + output) * BLOCK + vector * LANES, error)


@inner
def _spread_errors(
    network: Network,
    case_weights: Floats,
    errors: Floats,
    weights: Floats,
    block: int,
    vectors: int,
) -> None:
    """Pass the outputs' errors back to the hidden units, then apply the case weights to all."""
    hidden, outputs = network.shape.hidden, network.shape.outputs
    outgoing = output_weights(network, weights)
    for vector in range(vectors):
        case = vector * LANES
        case_weight = load(case_weights, block * BLOCK + case)
        for unit in range(hidden):
            total = splat(0.0)
            for output in range(outputs - 1, -1, -1):  # R adds from the last output to the first
                weight = broadcast(weights, outgoing.start + output * outgoing.step + 1 + unit)
                total += load(errors, (hidden + output) * BLOCK + case) * weight
            value = load(network.hidden, block * network.hidden_step + (1 + unit) * BLOCK + case)
            store(errors, unit * BLOCK + case, case_weight * (total * (value * (1.0 - value))))
        for unit in range(hidden, hidden + outputs):
            store(errors, unit * BLOCK + case, case_weight * load(errors, unit * BLOCK + case))


@inner
def _turn_hidden(by_unit: Floats, start: int, by_case: Floats, panels: int, vectors: int) -> None:
    """Turn a block's hidden values so that a vector holds eight units of one case."""
    for panel in range(panels):
        for vector in range(vectors):
            at = start + (panel * BLOCK + vector) * LANES
            cases = transpose(load_square(by_unit, at, BLOCK))
            for case in range(LANES):
                store(by_case, (panel * BLOCK + vector * LANES + case) * LANES, cases[case])
