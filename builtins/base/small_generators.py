"""The generators of uniform numbers, other than the default, that `RNGkind` can choose."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

State = tuple[int, ...]

_M1, _M2 = 4294967087, 4294944443
_WICHMANN_HILL = ((171, 30269), (172, 30307), (170, 30323))
_WORD, _WORD_UNIT = 2**32 - 1, 2.328306437080797e-10
_LONG_LAG, _SHORT_LAG, _KNUTH_MODULUS = 100, 37, 2**30


def _scrambled(seed: int, count: int, below: int = 2**32) -> State:
    words: list[int] = []
    steps = 0
    while len(words) < count:
        seed, steps = (69069 * seed + 1) % 2**32, steps + 1
        if steps > 50 and seed < below:
            words.append(seed)
    return tuple(words)


def _lecuyer(state: State) -> tuple[float, State]:
    """L'Ecuyer's (1999) combined multiple recursive generator MRG32k3a."""
    a, b, c, d, e, f = state
    first, second = (1403580 * b - 810728 * a) % _M1, (527612 * f - 1370589 * d) % _M2
    number = first - second + (0 if first > second else _M1)
    return number * 2.328306549295727688e-10, (b, c, first, e, f, second)


def _wichmann_hill(state: State) -> tuple[float, State]:
    """Wichmann and Hill's (1982) algorithm AS 183."""
    a, b, c = (word * k % m for word, (k, m) in zip(state, _WICHMANN_HILL, strict=True))
    return (a / 30269 + b / 30307 + c / 30323) % 1, (a, b, c)


def _wichmann_hill_start(seed: int) -> State:
    pairs = zip(_scrambled(seed, 3), _WICHMANN_HILL, strict=True)
    return tuple(word % modulus or 1 for word, (_, modulus) in pairs)


def _multicarry(state: State) -> tuple[float, State]:
    """Marsaglia's (1997) two multiply-with-carry generators of 16 bits."""
    a, b = state
    a, b = 36969 * (a & 0xFFFF) + (a >> 16), 18000 * (b & 0xFFFF) + (b >> 16)
    return (a << 16 & _WORD | b & 0xFFFF) * _WORD_UNIT, (a, b)


def _super_duper(state: State) -> tuple[float, State]:
    """Marsaglia's congruential and shift-register pair, as Reeds et al. (1984) give it."""
    a, b = state[0] ^ state[0] >> 15, 69069 * state[1] & _WORD
    a ^= a << 17 & _WORD
    return (a ^ b) * _WORD_UNIT, (a, b)


def _super_duper_start(seed: int) -> State:
    a, b = _scrambled(seed, 2)
    return a or 1, b | 1


def _lagged(words: State, count: int) -> State:
    """The state of Knuth's lagged Fibonacci sequence, some steps on."""
    sequence = list(words)
    for _ in range(count):
        sequence.append((sequence[-_LONG_LAG] - sequence[-_SHORT_LAG]) % _KNUTH_MODULUS)
    return tuple(sequence[count:])


def _knuth(state: State) -> tuple[float, State]:
    """Uses 100 of each 1009 terms; the state ends with how many of them are used up."""
    words, at = state[:-1], state[-1]
    if at >= _LONG_LAG:
        words, at = _lagged(words, 1009), 0
    return words[at] * 9.31322574615479e-10, (*words, at + 1)


def _knuth_start(seed: int) -> State:
    """The seeding of The Art of Computer Programming, section 3.6, as revised in 2002."""
    for _ in range(50):
        seed = (69069 * seed + 1) & _WORD
    seed %= _KNUTH_MODULUS - 3
    x = [((seed + 2 & -2) << at) % (_KNUTH_MODULUS - 2) for at in range(_LONG_LAG)]
    x[1] += 1
    for bit in range(seed.bit_length() + 69):
        x = [word for term in x for word in (term, 0)][:-1]

        while len(x) > _LONG_LAG:
            top = x.pop()
            for lag in (_LONG_LAG - _SHORT_LAG, _LONG_LAG):
                x[-lag] = (x[-lag] - top) % _KNUTH_MODULUS
        if seed >> bit & 1:
            x.insert(0, x.pop())
            x[_SHORT_LAG] = (x[_SHORT_LAG] - x[0]) % _KNUTH_MODULUS
    return *_lagged((*x[_SHORT_LAG:], *x[:_SHORT_LAG]), 10 * 199), _LONG_LAG


class Generator(NamedTuple):
    name: str
    code: int
    """The last digit of the first element of `.Random.seed`."""
    size: int
    start: Callable[[int], State]
    step: Callable[[State], tuple[float, State]]

    def run(self, state: State, count: int) -> tuple[list[float], State]:
        numbers = [0.0] * count
        for at in range(count):
            numbers[at], state = self.step(state)
        return numbers, state


GENERATORS = (
    Generator("Wichmann-Hill", 0, 3, _wichmann_hill_start, _wichmann_hill),
    Generator("Marsaglia-Multicarry", 1, 2, lambda seed: _scrambled(seed, 2), _multicarry),
    Generator("Super-Duper", 2, 2, _super_duper_start, _super_duper),
    Generator("Knuth-TAOCP-2002", 6, _LONG_LAG + 1, _knuth_start, _knuth),
    Generator("L'Ecuyer-CMRG", 7, 6, lambda seed: _scrambled(seed, 6, _M2), _lecuyer),
)
