"""The generators of uniform numbers, other than the default, that `RNGkind` can choose."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

State = tuple[int, ...]

_M1, _M2 = 4294967087, 4294944443
_WICHMANN_HILL = ((171, 30269), (172, 30307), (170, 30323))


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


class Generator(NamedTuple):
    name: str
    code: int
    """What the first element of `.Random.seed` ends in."""
    size: int
    start: Callable[[int], State]
    step: Callable[[State], tuple[float, State]]

    def run(self, state: State, count: int) -> tuple[list[float], State]:
        numbers = [0.0] * count
        for at in range(count):
            numbers[at], state = self.step(state)
        return numbers, state


GENERATORS = (
    Generator("Wichmann-Hill", 400, 3, _wichmann_hill_start, _wichmann_hill),
    Generator("L'Ecuyer-CMRG", 407, 6, lambda seed: _scrambled(seed, 6, _M2), _lecuyer),
)
