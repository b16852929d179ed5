"""Single draws from R's stream, for use inside kernels.

The generator is MT19937 (Matsumoto and Nishimura 1998) or MRG32k3a (L'Ecuyer 1999). Normals come
from inversion with Wichura's (1988) algorithm AS 241.

MRG32k3a keeps its six words at the start of the twister's block, and leaves the position at the
block's end. So the twister meets the question of which generator is in use once a block.
"""

import math
from typing import Any

import numpy as np

from ..jit import libm
from ..jit._bits import leading_zeros
from ..jit._compile import inlined, inner
from ._types import State, as_int

KIND, POSITION, FIRST_WORD = 0, 1, 2
WORDS = 624
#: R's code for a kind is the sum of the generator's, with its normals, and the sampler's.
TWISTER, LECUYER = 403, 407
REJECTION, ROUNDING = 10000, 0
LECUYER_WORDS = 6
#: Of L'Ecuyer's two recurrences: the modulus, and the factors of three terms, oldest first.
MODULI = (4294967087, 4294944443)
FACTORS = ((-810728, 1403580, 0), (-1370589, 0, 527612))

_TWIST_OFFSET = 397
_SMALLEST_UNIFORM = 1.1641532185403984e-10  # stands in for a word of 0
_LARGEST_EXACT_FACTOR = 2**21


@inlined
def _twist(state: State, word: int, following: int, partner: int) -> None:
    joined = (state[FIRST_WORD + word] & 0x80000000) | (state[FIRST_WORD + following] & 0x7FFFFFFF)
    state[FIRST_WORD + word] = (
        state[FIRST_WORD + partner] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
    )


@inner
def _regenerate(state: State) -> None:
    # Three stretches without wrap-around, so that the compiler can vectorise them.
    for word in range(WORDS - _TWIST_OFFSET):
        _twist(state, word, word + 1, word + _TWIST_OFFSET)
    for word in range(WORDS - _TWIST_OFFSET, WORDS - 1):
        _twist(state, word, word + 1, word + _TWIST_OFFSET - WORDS)
    _twist(state, WORDS - 1, 0, _TWIST_OFFSET - 1)


@inlined
def uses_lecuyer(state: State) -> bool:
    return state[KIND] % REJECTION == LECUYER


@inlined
def uses_rounding(state: State) -> bool:
    return state[KIND] < REJECTION


@inlined
def _next_term(state: State, first: int, factors: tuple[int, ...], modulus: int) -> int:
    oldest, middle, latest = state[first], state[first + 1], state[first + 2]
    term = (factors[0] * oldest + factors[1] * middle + factors[2] * latest) % modulus
    state[first], state[first + 1], state[first + 2] = middle, latest, term
    return term


@inner
def _lecuyer_uniform(state: State) -> float:
    first = _next_term(state, FIRST_WORD, FACTORS[0], MODULI[0])
    second = _next_term(state, FIRST_WORD + 3, FACTORS[1], MODULI[1])
    return (first - second + MODULI[0] * (first <= second)) * 2.328306549295727688e-10


@inlined
def _take_word(state: State, position: Any) -> Any:
    state[POSITION] = position + 1
    word = np.int64(state[FIRST_WORD + position])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inlined
def unif_rand(state: State) -> float:
    """The next uniform, strictly between 0 and 1."""
    position = np.int64(state[POSITION])
    if position >= WORDS:
        if uses_lecuyer(state):
            uniform = _lecuyer_uniform(state)
            state[POSITION] = WORDS  # it is so already, but this spares the twister's loops a load
            return uniform
        _regenerate(state)
        position = np.int64(0)
    return max(float(_take_word(state, position)) * 2.0**-32, _SMALLEST_UNIFORM)


@inlined
def scaled_draw(state: State, count: int) -> int:
    """``int(unif_rand(state) * count)``, sooner: a word times a small count is exact either way."""
    position = np.int64(state[POSITION])
    if (position >= WORDS) | (count > _LARGEST_EXACT_FACTOR):
        return int(unif_rand(state) * count)
    return (_take_word(state, position) * count) >> 32


@inner
def _skip_past_the_block(state: State, position: int) -> int:
    if uses_lecuyer(state):
        for _ in range(position - WORDS):
            _lecuyer_uniform(state)
        return WORDS
    while position > WORDS:
        _regenerate(state)
        position -= WORDS
    return position


@inlined
def skip_draws(state: State, count: int) -> None:
    """Move past uniforms whose values do not matter."""
    position = as_int(state[POSITION]) + count
    if position > WORDS:  # not >=: R regenerates only when the next draw needs it
        position = _skip_past_the_block(state, position)
    state[POSITION] = position


@inlined
def index_bits(n: int) -> int:
    """How many bits an index below n needs."""
    return 64 - leading_zeros(np.int64(n - 1))


@inlined
def random_bits(state: State, bits: int) -> int:
    """One attempt at an index. Each uniform gives 16 bits, and there is always one to spare."""
    digits = 0
    for _ in range(bits // 16 + 1):
        digits = (digits << 16) + int(unif_rand(state) * 65536.0)
    return digits & ((1 << bits) - 1)


@inner
def unif_index(state: State, n: int) -> int:
    """An index in 0..n-1 as `sample` draws it, under the stream's sample kind."""
    if uses_rounding(state):
        return int(n * unif_rand(state))
    bits = index_bits(n)
    while True:
        index = random_bits(state, bits)
        if index < n:
            return index


# AS 241's rational approximations, highest power first: numerator, then denominator.
# fmt: off
_CENTRAL = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_NEAR_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on


@inner
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """By Horner's rule, from the highest power."""
    value = 0.0
    for coefficient in coefficients:
        value = value * x + coefficient
    return value


@inner
def normal_quantile(p: float) -> float:
    """R's ``qnorm`` for 0 < p < 1."""
    centred = p - 0.5
    if abs(centred) <= 0.425:
        r = 0.180625 - centred * centred
        return centred * polynomial(_CENTRAL[0], r) / polynomial(_CENTRAL[1], r)
    r = math.sqrt(-libm.log(p if centred < 0 else 0.5 - p + 0.5))
    if r <= 5.0:
        size = polynomial(_NEAR_TAIL[0], r - 1.6) / polynomial(_NEAR_TAIL[1], r - 1.6)
    else:
        size = polynomial(_FAR_TAIL[0], r - 5.0) / polynomial(_FAR_TAIL[1], r - 5.0)
    return -size if centred < 0 else size


@inner
def norm_rand(state: State) -> float:
    """The next standard normal. Two uniforms make one probability of 59 bits."""
    leading = float(int(2.0**27 * unif_rand(state)))
    return normal_quantile((leading + unif_rand(state)) / 2.0**27)
