"""The forward pass and the objective. Every sum has R's order, since a fit magnifies any change."""

from ....base._types import Floats
from ....jit import libm
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, any_lane, load, maximum, minimum, select, splat, store
from ....jit._simd_exp import exp
from ._layout import BLOCK, CENSORED, ENTROPY, LINEAR, SOFTMAX, Criterion, Network
from ._products import Lines, Panels, add_products

#: Beyond this net input, a logistic unit gives exactly 0 or 1.
SATURATION = 15.0
_ENTROPY_FLOOR = 1e-80
_LOSS_IF_IMPOSSIBLE = 1000.0
# A product of probabilities above this has lost no digit to underflow.
_SMALLEST_SAFE_PRODUCT = 1e-290
_BLOCKS_BETWEEN_INTERRUPT_CHECKS = 64


@inlined
def block_size(network: Network, block: int) -> tuple[int, int]:
    """The number of cases in a block, and of the vectors that hold them."""
    if block % _BLOCKS_BETWEEN_INTERRUPT_CHECKS == 0:
        check_interrupt()
    cases = min(BLOCK, network.cases - block * BLOCK)
    return cases, (cases + LANES - 1) // LANES


@inlined
def block_count(network: Network) -> int:
    return (network.cases + BLOCK - 1) // BLOCK


@inlined
def output_weights(network: Network, weights: Floats) -> Lines:
    shape = network.shape
    fan_in = 1 + shape.hidden + shape.skip * shape.inputs
    return Lines(weights, shape.hidden * (1 + shape.inputs), fan_in)


@kernel
def propagate(network: Network, weights: Floats) -> None:
    """Fill in the network's outputs."""
    for block in range(block_count(network)):
        propagate_block(network, weights, block, block_size(network, block)[1])


@inner
def propagate_block(network: Network, weights: Floats, block: int, vectors: int) -> None:
    shape = network.shape
    panel_size = shape.inputs * LANES
    inputs = Panels(network.inputs, block * BLOCK * shape.inputs, panel_size, LANES)
    hidden = Lines(network.hidden, block * network.hidden_step + BLOCK, BLOCK)
    incoming = Lines(weights, 0, 1 + shape.inputs)
    _start_from_biases(hidden, incoming, vectors, shape.hidden)
    add_products(hidden, inputs, _from(incoming, 1), vectors, shape.hidden, shape.inputs)
    _squash(hidden, vectors, shape.hidden)

    outputs = Lines(network.outputs, block * shape.outputs * BLOCK, BLOCK)
    outgoing = output_weights(network, weights)
    _start_from_biases(outputs, outgoing, vectors, shape.outputs)
    sources = Panels(network.hidden, hidden.start, LANES, BLOCK)
    add_products(outputs, sources, _from(outgoing, 1), vectors, shape.outputs, shape.hidden)
    if shape.skip:
        skipping = _from(outgoing, 1 + shape.hidden)
        add_products(outputs, inputs, skipping, vectors, shape.outputs, shape.inputs)
    if shape.criterion >= SOFTMAX:
        _softmax(outputs, vectors, shape.outputs)
    elif shape.criterion != LINEAR:
        _squash(outputs, vectors, shape.outputs)


@inlined
def _from(lines: Lines, first: int) -> Lines:
    return Lines(lines.values, lines.start + first, lines.step)


@inner
def _start_from_biases(totals: Lines, weights: Lines, vectors: int, units: int) -> None:
    for unit in range(units):
        bias = splat(0.0 + weights.values[weights.start + unit * weights.step])
        for vector in range(vectors):
            store(totals.values, totals.start + unit * BLOCK + vector * LANES, bias)


@inner
def _squash(totals: Lines, vectors: int, units: int) -> None:
    for unit in range(units):
        for vector in range(vectors):
            at = totals.start + unit * BLOCK + vector * LANES
            net = load(totals.values, at)
            logistic = net
            if any_lane(~(abs(net) > SATURATION)):  # on unscaled inputs, few are
                logistic = 1.0 / (1.0 + exp(-minimum(SATURATION, maximum(-SATURATION, net))))
            saturated = select(net < -SATURATION, 0.0, select(net > SATURATION, 1.0, logistic))
            store(totals.values, at, saturated)


@inner
def _softmax(totals: Lines, vectors: int, units: int) -> None:
    values = totals.values
    for vector in range(vectors):
        start = totals.start + vector * LANES
        largest, total = load(values, start), splat(0.0)
        for unit in range(1, units):
            largest = maximum(load(values, start + unit * BLOCK), largest)
        for unit in range(units):
            odds = exp(load(values, start + unit * BLOCK) - largest)
            store(values, start + unit * BLOCK, odds)
            total += odds
        for unit in range(units):
            store(values, start + unit * BLOCK, load(values, start + unit * BLOCK) / total)


@inner
def objective(
    network: Network, criterion: Criterion, weights: Floats, cutoff: float, rough: bool
) -> float:
    """The loss plus the decay penalty. Once that passes ``cutoff``, later cases are left out.

    ``rough`` takes one logarithm for a block's product of probabilities. That needs targets of
    0 or 1 and case weights of 1, and changes the rounding: see `rough_error`.
    """
    penalty = 0.0
    for index in range(len(weights)):
        penalty += criterion.decay[index] * weights[index] * weights[index]
    loss = 0.0
    for block in range(block_count(network)):
        cases, vectors = block_size(network, block)
        propagate_block(network, weights, block, vectors)
        likelihood = _likelihood(network, criterion.targets, block, vectors) if rough else 0.0
        if likelihood > _SMALLEST_SAFE_PRODUCT:
            loss -= libm.log(likelihood)
        else:
            loss = _add_losses(loss, network, criterion, block, cases)
        if loss + penalty > cutoff:
            break
    return loss + penalty


def rough_error(terms: int) -> float:
    """Times ``1 + F``, a bound on the rounding in comparing two rough objectives up to F.

    With u = 2^-53, a sum of n terms of one sign errs by at most n u F, their logarithms by 2 u F
    more, and the logarithm of a product of n factors by n u. This allows several times as much.
    """
    return 2.0**-49 * (terms + 4)


@inner
def _likelihood(network: Network, targets: Floats, block: int, vectors: int) -> float:
    outputs = network.shape.outputs
    product = splat(1.0)
    for output in range(outputs):
        for vector in range(vectors):
            at = (block * outputs + output) * BLOCK + vector * LANES
            target, fitted = load(targets, at), load(network.outputs, at)
            if network.shape.criterion == ENTROPY:
                product *= select(target == 1.0, fitted, select(target == 0.0, 1.0 - fitted, 1.0))
            else:
                product *= select(target == 1.0, fitted, 1.0)
    likelihood = 1.0
    for lane in range(LANES):
        likelihood *= product[lane]
    return likelihood


@inner
def _add_losses(
    loss: float, network: Network, criterion: Criterion, block: int, cases: int
) -> float:
    kind, outputs = network.shape.criterion, network.shape.outputs
    for case in range(cases):
        weight = criterion.case_weights[block * BLOCK + case]
        possible = 0.0
        for output in range(outputs):
            at = (block * outputs + output) * BLOCK + case
            target, fitted = criterion.targets[at], network.outputs[at]
            if kind == ENTROPY:
                loss += weight * _divergence(target, fitted)
            elif kind == SOFTMAX:
                if target > 0.0:
                    loss += _surprise(fitted, weight * target, weight)
            elif kind == CENSORED:
                if target == 1.0:
                    possible += fitted
            else:
                loss += weight * ((fitted - target) * (fitted - target))
        if kind == CENSORED:
            loss += _surprise(possible, weight, weight)
    return loss


@inlined
def _surprise(probability: float, count: float, weight: float) -> float:
    return -(count * libm.log(probability)) if probability > 0.0 else weight * _LOSS_IF_IMPOSSIBLE


@inlined
def _divergence(target: float, fitted: float) -> float:
    divergence = 0.0
    if target > 0.0:
        divergence -= target * libm.log((fitted + _ENTROPY_FLOOR) / target)
    if target < 1.0:
        divergence -= (1.0 - target) * libm.log((1.0 - fitted + _ENTROPY_FLOOR) / (1.0 - target))
    return divergence
