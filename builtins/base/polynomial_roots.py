"""The roots of a polynomial by the three-stage method of Jenkins and Traub (1970, 1972).

Coefficients run from the highest power down. The roots come roughly by increasing modulus.
"""

from __future__ import annotations

import math
import sys
from itertools import accumulate

import numpy as np

from minir.runtime import builtin
from minir.values import Complex, Double, Integer, Logical, RError, Value, box, coerce

Polynomial = list[complex]

_EPSILON = sys.float_info.epsilon
_PRODUCT_ERROR = 2 * math.sqrt(2) * _EPSILON
_TURN = complex(-0.06975647374412530, 0.99756405025982424767)
"""94 degrees, from one trial shift to the next."""


def _horner(p: Polynomial, s: complex) -> Polynomial:
    """The quotient by `z - s`, followed by the value at `s`."""
    return list(accumulate(p, lambda total, coefficient: total * s + coefficient))


def _lower_bound(p: Polynomial) -> float:
    """Cauchy's bound on the moduli of the roots, to two digits."""
    sizes: Polynomial = [*map(abs, p[:-1]), -abs(p[-1])]
    x = math.exp((math.log(abs(p[-1])) - math.log(abs(p[0]))) / (len(p) - 1))
    if p[-2]:
        x = min(x, abs(p[-1]) / abs(p[-2]))
    while _horner(sizes, x * 0.1)[-1].real > 0:
        x *= 0.1
    step = x
    while abs(step / x) > 0.005:
        *quotient, value = _horner(sizes, x)
        step = value.real / _horner(quotient, x)[-1].real
        x -= step
    return x


def _unshifted(p: Polynomial) -> Polynomial:
    """Stage one: five steps from the derivative, which bring out the small roots."""
    n = len(p) - 1
    h = [(n - at) * coefficient / n for at, coefficient in enumerate(p[:-1])]
    for _ in range(5):
        if abs(h[-1]) > 10 * _EPSILON * abs(p[-2]):
            t = -p[-1] / h[-1]
            h = [p[0], *(t * a + b for a, b in zip(h[:-1], p[1:], strict=False))]
        else:
            h = [0j, *h[:-1]]
    return h


class _Search:
    """The sequence of H polynomials at a shift `s`; `s + t` estimates a root."""

    def __init__(self, p: Polynomial, h: Polynomial, s: complex) -> None:
        self.p, self.h = p, h
        self.move(s)
        self.estimate()

    def move(self, s: complex) -> None:
        self.s, self.divided = s, _horner(self.p, s)

    def estimate(self) -> None:
        *self.quotient, value = _horner(self.h, self.s)
        self.vanishes = abs(value) <= 10 * _EPSILON * abs(self.h[-1])
        self.t = 0j if self.vanishes else -self.divided[-1] / value

    def advance(self) -> None:
        if self.vanishes:
            self.h = [0j, *self.quotient]
        else:
            pairs = zip(self.quotient, self.divided[1:], strict=False)
            self.h = [self.divided[0], *(self.t * a + b for a, b in pairs)]

    def is_root(self) -> bool:
        """Whether the value at `s` is within the rounding error of working it out."""
        error = abs(self.divided[0]) * _PRODUCT_ERROR / (_EPSILON + _PRODUCT_ERROR)
        for part in self.divided:
            error = error * abs(self.s) + abs(part)
        value = abs(self.divided[-1])
        return value <= 20 * (error * (_EPSILON + _PRODUCT_ERROR) - value * _PRODUCT_ERROR)

    def fixed_shift(self, steps: int) -> bool:
        """Stage two, which tries stage three once the estimate has settled twice running."""
        testing, settled = True, False
        for step in range(1, steps + 1):
            former = self.t
            self.advance()
            self.estimate()
            root = self.s + self.t
            if self.vanishes or not testing or step == steps:
                continue
            if abs(self.t - former) >= 0.5 * abs(root):
                settled = False
            elif not settled:
                settled = True
            else:
                h, s = self.h, self.s
                if self.variable_shift(root):
                    return True
                testing, self.h = False, h
                self.move(s)
                self.estimate()
        return self.variable_shift(self.s + self.t)

    def variable_shift(self, s: complex) -> bool:
        """Stage three; on success `s` is a root."""
        nudged, former, relative_step = False, 0.0, math.inf
        for step in range(10):
            self.move(s)
            if self.is_root():
                return True
            value = abs(self.divided[-1])
            if step and not nudged and value >= former and relative_step < 0.05:
                # Stalled, probably at a cluster of roots: move off so that one dominates.
                nudge = math.sqrt(max(_EPSILON, relative_step))
                self.move(self.s * complex(1 + nudge, nudge))
                for _ in range(5):
                    self.estimate()
                    self.advance()
                nudged, former = True, sys.float_info.max
            elif step and value * 0.1 > former:
                return False
            else:
                former = value
            self.estimate()
            self.advance()
            self.estimate()
            s = self.s
            if not self.vanishes:
                relative_step = abs(self.t) / abs(s)
                s += self.t
        return False


def _next_root(p: Polynomial, direction: complex) -> tuple[_Search, complex]:
    bound = _lower_bound(p)
    for _ in range(2):
        h = _unshifted(p)
        for attempt in range(1, 10):
            direction *= _TURN
            search = _Search(p, h, bound * direction)
            if search.fixed_shift(10 * attempt):
                return search, direction
    raise RError("root finding failed")


@builtin("polyroot")
def polyroot(z: Value) -> Complex:
    """The roots of a polynomial, whose coefficients are given from the constant upwards."""
    if type(box(z)) not in (Complex, Double, Integer, Logical):
        raise RError("invalid input type")
    coefficients = np.trim_zeros(coerce(z, Complex).data, "b")
    if not np.isfinite(coefficients).all():
        raise RError("invalid polynomial coefficient")
    p: Polynomial = np.trim_zeros(coefficients, "f")[::-1].tolist()
    roots = [0j] * (len(coefficients) - len(p))
    direction = complex(math.sqrt(0.5), -math.sqrt(0.5))
    try:
        while len(p) > 2:
            search, direction = _next_root(p, direction)
            roots.append(search.s)
            p = search.divided[:-1]
    except ArithmeticError:
        raise RError("root finding failed") from None
    return Complex([*roots, -p[1] / p[0]] if len(p) == 2 else roots)
