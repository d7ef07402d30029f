"""The standard normal's lower tail, by Cody's (1969, 1993) rational approximations."""

from __future__ import annotations

import math

import numpy as np

from ..base.normal_quantile import polynomial
from ..base.scipy_parts import special
from .special_functions import MANY, Numbers, libm_exp, patch, pick

# Numerator and denominator of each approximation, highest power first.
# fmt: off
_CENTRE = (
    (0.065682337918207449113, 2.2352520354606839287, 161.02823106855587881,
     1067.6894854603709582, 18154.981253343561249),
    (1.0, 47.20258190468824187, 976.09855173777669322, 10260.932208618978205,
     45507.789335026729956),
)
_NEAR = (
    (1.0765576773720192317e-8, 0.39894151208813466764, 8.8831497943883759412,
     93.506656132177855979, 597.27027639480026226, 2494.5375852903726711, 6848.1904505362823326,
     11602.651437647350124, 9842.7148383839780218),
    (1.0, 22.266688044328115691, 235.38790178262499861, 1519.377599407554805,
     6485.558298266760755, 18615.571640885098091, 34900.952721145977266, 38912.003286093271411,
     19685.429676859990727),
)
_FAR = (
    (0.02307344176494017303, 0.21589853405795699, 0.1274011611602473639, 0.022235277870649807,
     0.001421619193227893466, 2.9112874951168792e-5),
    (1.0, 1.28426009614491121, 0.468238212480865118, 0.0659881378689285515,
     0.00378239633202758244, 7.29751555083966205e-5),
)
# fmt: on
_QUARTILE, _FAR_FROM, _UNDERFLOW = 0.67448975, math.sqrt(32), 38.4674
_FEW = 50


def _ratio(parts: tuple[tuple[float, ...], ...], x: Numbers, factor: Numbers) -> Numbers:
    return factor * polynomial(parts[0], x) / polynomial(parts[1], x)


def _central(z: Numbers) -> Numbers:
    return 0.5 + _ratio(_CENTRE, z * z, z)


def _far_share(size: Numbers) -> Numbers:
    r = 1 / (size * size)
    return (0.398942280401432677939946059934 - _ratio(_FAR, r, r)) / size


def _beyond(size: Numbers, coarse: Numbers, share: Numbers, exp: Numbers) -> Numbers:
    """`coarse` is the size cut to sixteenths, so that its square is exact."""
    return exp(-0.5 * coarse * coarse) * exp(-0.5 * (size - coarse) * (size + coarse)) * share


def normal_tail(z: float) -> float:
    size = abs(z)
    if not size > _QUARTILE:
        return _central(z)
    if size >= _UNDERFLOW:
        return float(z > 0)
    share = _ratio(_NEAR, size, 1.0) if size <= _FAR_FROM else _far_share(size)
    tail = _beyond(size, int(size * 16) / 16, share, math.exp)
    return 1 - tail if z > 0 else tail


def _outer(z: Numbers) -> Numbers:
    size = abs(z)
    share = patch(_ratio(_NEAR, size, 1.0), size > _FAR_FROM, _far_share, size)
    tail = _beyond(size, np.trunc(size * 16) / 16, share, libm_exp)
    tail = pick(size < _UNDERFLOW, tail, 0.0)
    return pick(z > 0, 1 - tail, tail)


def normal_tails(z: Numbers) -> Numbers:
    """For any numbers. Many go to scipy, which is quicker and differs only in the last bits."""
    if isinstance(z, float):
        return np.float64(normal_tail(float(z)))
    if type(z) is np.ndarray and z.size > MANY:
        return special.ndtr(z)
    if type(z) is np.ndarray and z.size <= _FEW and z.ndim == 1:
        return np.fromiter(map(normal_tail, z.tolist()), float, z.size)
    return patch(_central(z), abs(z) > _QUARTILE, _outer, z)
