"""The arithmetic of loess (Cleveland and Grosse, 1991; Cleveland, Grosse and Shyu, 1992).

Local polynomials are fitted at the vertices of a k-d tree and blended in between. Both steps are
linear in the response, which gives the standard errors.
"""

from __future__ import annotations

import itertools
import math
from collections import deque
from typing import NamedTuple

import numpy as np

from minir.values import EPSILON, Array, RError, warn

# The interpolation formula's constants, by statistic, degree and number of predictors.
_DELTA_CONSTANTS = np.array(
    [
        (0.2971620, 0.3802660, 0.5886043, 0.4263766, 0.3346498, 0.6271053),
        (0.5241198, 0.3484836, 0.6687687, 0.6338795, 0.4076457, 0.7207693),
        (0.1611761, 0.3091323, 0.4401023, 0.2939609, 0.3580278, 0.5555741),
        (0.3972390, 0.4171278, 0.6293196, 0.4675173, 0.4699070, 0.6674802),
        (0.2848308, 0.2254512, 0.2914126, 0.5393624, 0.2517230, 0.3898970),
        (0.7603231, 0.2969113, 0.4740130, 0.9664956, 0.3629838, 0.5348889),
        (0.2075670, 0.2822574, 0.2369957, 0.3911566, 0.2981154, 0.3623232),
        (0.5508869, 0.3501989, 0.4371032, 0.7002667, 0.4291632, 0.4930370),
    ]
).reshape(2, 2, 4, 3)
# The formula's correction as a cubic spline, measured from the statistics that R reports.
_KNOTS = np.array([-0.005, 0.1204, 0.2017, 0.2815, 0.3705, 0.4536, 0.5591, 0.7132, 0.8751, 1.005])
_HEIGHTS = (
    np.array([-90572, 95807, 26152, -31926, -53718, -64170, -58387, -20636, 40172, -10856]) / 1e6
)
_SLOPES = np.array(
    [4.4844, -0.7978, -0.7286, -0.4457, -0.3495, 0.032813, 0.1611, 0.335, -0.041032, -0.7736]
)

Corner = tuple[float, ...]


class Neighbourhoods(NamedTuple):
    """The predictors, scaled and with the conditionally parametric ones last, and what to fit."""

    x: Array
    span: float
    degree: int
    smooth: int
    """How many predictors count towards distances."""
    squared: list[bool]

    def terms(self) -> list[tuple[int, int]]:
        pairs = itertools.combinations_with_replacement(range(self.x.shape[1]), 2)
        return [(i, j) for i, j in pairs if self.degree == 2 and (i != j or self.squared[i])]

    def parameters(self) -> int:
        return 1 + self.x.shape[1] + len(self.terms())

    def operator(self, places: Array, weights: Array, depth: int, warns: bool = False) -> Array:
        """What turns the response into the value, and up to `depth - 1` slopes, at each place."""
        (n, d), terms = self.x.shape, self.terms()
        count = min(n, math.floor(n * self.span + 1e-5))
        if count <= 0:
            raise RError("span is too small")
        if warns and self.parameters() > count - 1:
            warn("span too small.   fewer data values than degrees of freedom.")
        result, singular = np.zeros((len(places), depth, n)), 0
        for place, rows in zip(places, result, strict=True):
            offsets = self.x - place
            squares = np.square(offsets[:, : self.smooth]).sum(axis=1)
            reach = np.partition(squares, count - 1).item(count - 1) * max(1, self.span)
            near = np.flatnonzero(squares < reach)
            roots = np.sqrt(weights[near] * (1 - np.sqrt(squares[near] / reach) ** 3) ** 3)
            if not roots.any():
                rows[:] = 0 if reach else np.nan
                if warns:
                    _complain(("at ", *place), ("radius ", reach))
                    fault = "all data on boundary of" if reach else "zero-width"
                    warn(f"{fault} neighborhood. make span bigger")
                continue
            linear = offsets[near].T
            products = (linear[i] * linear[j] for i, j in terms)
            design = (
                np.array([np.ones(len(near)), *linear[: d * bool(self.degree)], *products]) * roots
            )
            norms = np.linalg.norm(design, axis=1, keepdims=True)
            norms[norms == 0] = 1
            u, sizes, vt = np.linalg.svd((design / norms).T, full_matrices=False)
            kept = sizes > sizes[0] * 100 * EPSILON
            singular += (is_singular := warns and kept.sum() < len(design))
            if is_singular and singular == 2:
                _complain(("There are other near singularities as well.", reach))
            if is_singular and singular == 1:
                least = sizes[-1] if len(sizes) == len(design) else 0
                _complain(("pseudoinverse used at", *place), ("neighborhood radius", reach**0.5))
                _complain(("reciprocal condition number ", least / sizes[0]))
            solved = (vt.T * np.where(kept, 1 / sizes, 0) / norms)[:depth]
            rows[: len(solved), near] = solved @ u.T * roots
        return result.reshape(-1, n)


def _complain(*notes: tuple[str | float, ...]) -> None:
    for text, *numbers in notes:
        warn(f"{text} {' '.join(f'{number:.5g}' for number in numbers)}")


def _hermite(z: Array, low: Array | float, high: Array | float) -> Array:
    """The weights of the values (first) and slopes at the two ends of an interval."""
    u = (z - low) / (width := high - low)
    values = [(1 - u) ** 2 * (1 + 2 * u), u**2 * (3 - 2 * u)]
    return np.array([values, [u * (1 - u) ** 2 * width, u**2 * (u - 1) * width]])


def _median_cut(ordered: Array) -> int:
    """The place of the last point of the lower half; ties stay together where they can."""
    middle, offset = (len(ordered) - 1) // 2, 0
    while 0 <= middle + offset < len(ordered) - 1:
        if ordered[middle + offset] != ordered[middle + offset + 1]:
            return middle + offset
        offset = -offset + (offset <= 0)
    return middle


class Cells:
    """A k-d tree that halves the data until each cell holds few points."""

    def __init__(self, local: Neighbourhoods, cell: float) -> None:
        x = local.x
        low, high = x.min(axis=0), x.max(axis=0)
        margin = 0.005 * np.maximum(high - low, np.maximum(abs(low), abs(high)) * 1e-10 + 1e-30)
        self.box = np.array([low - margin, high + margin])
        self.boxes, self.cuts = [self.box], list[tuple[int, float, int]]()
        self.vertices: dict[Corner, int] = {}
        most, waiting = math.floor(len(x) * (local.span * cell)), deque([x])
        capacity, halves = max(200, len(x)), 2 ** (x.shape[1] - 1)
        self._corners(self.box)
        for box in self.boxes:
            points, cut = waiting.popleft(), (-1, 0.0, 0)
            has_room = len(self.boxes) + 2 <= capacity and len(self.vertices) + halves <= capacity
            if len(points) > most and has_room:
                axis = int(np.ptp(points[:, : local.smooth], axis=0).argmax())
                points = points[points[:, axis].argsort(kind="stable")]
                at = _median_cut(points[:, axis])
                if (level := points[at, axis].item()) not in box[:, axis]:
                    cut, lower, upper = (axis, level, len(self.boxes)), box.copy(), box.copy()
                    lower[1, axis] = upper[0, axis] = level
                    self.boxes += [lower, upper]
                    waiting += [points[: at + 1], points[at + 1 :]]
                    self._corners(lower)
            self.cuts.append(cut)

    def _corners(self, box: Array) -> list[int]:
        corners = (corner[::-1] for corner in itertools.product(*box.T[::-1].tolist()))
        return [self.vertices.setdefault(corner, len(self.vertices)) for corner in corners]

    def blending(self, places: Array) -> Array:
        """What turns the values and slopes at the vertices into the surface at each place."""
        d = places.shape[1]
        result = np.zeros((len(places), len(self.vertices), d + 1))
        members = {0: np.arange(len(places))}
        for number, (axis, level, child) in enumerate(self.cuts):
            rows = members.pop(number)
            if axis >= 0:
                below = places[rows, axis] <= level
                members[child], members[child + 1] = rows[below], rows[~below]
            elif len(rows):
                self._blend(result, rows, places[rows], self.boxes[number])
        return result.reshape(len(places), len(self.vertices) * (d + 1))

    def _blend(self, result: Array, rows: Array, z: Array, box: Array) -> None:
        d = z.shape[1]
        bases = [_hermite(z[:, axis], *box[:, axis]) for axis in range(d)]
        for number, vertex in enumerate(self._corners(box)):
            for part in range(d + 1):
                factors = [bases[k][int(part == k + 1), number >> k & 1] for k in range(d)]
                result[rows, vertex, part] = np.prod(factors, axis=0) * (-1 if d == 2 else 1)
        if d != 2:
            return
        # In the plane, each edge follows the vertices of the cells on both sides of it.
        vertices = np.array(list(self.vertices))
        for along, across, side in ((0, 1, 0), (0, 1, 1), (1, 0, 0), (1, 0, 1)):
            line = np.flatnonzero(vertices[:, across] == box[side, across])
            line = line[vertices[line, along].argsort()]
            stops = vertices[line, along]
            after = np.searchsorted(stops, z[:, along]).clip(1, len(line) - 1)
            edge, (value, slope) = (
                _hermite(z[:, along], *stops[[after - 1, after]]),
                bases[across][:, side],
            )
            for end, ends in enumerate((line[after - 1], line[after])):
                result[rows, ends, 0] += value * edge[0, end]
                result[rows, ends, 1 + along] += value * edge[1, end]
                result[rows, ends, 1 + across] += slope * edge[0, end]


def _between_degrees(local: Neighbourhoods, values: Array) -> Array:
    """Interpolate, by the number of local parameters, between degrees one and two."""
    d = local.x.shape[1]
    share = (local.parameters() - 1 - d) / (d * (d + 1) / 2)
    return (1 - share) * values[..., 0] + share * values[..., 1]


def approximate_trace(local: Neighbourhoods) -> float:
    d = local.x.shape[1]
    excess = max(0, ((0.13 * d - 0.08125) * d + 1.05 - local.span) / local.span)
    return float(_between_degrees(local, np.array([1 + d, (d + 2) * (d + 1) / 2]) * (1 + excess)))


def approximate_deltas(local: Neighbourhoods, trace: float) -> list[float]:
    """The traces of `(I - L)(I - L)'` and of its square, from that of the operator `L`."""
    (n, d), k = local.x.shape, local.parameters()
    floor = np.sqrt(k / n)
    z = np.clip((np.sqrt(k / np.float64(trace)) - floor) / (1 - floor), 0, 1)
    at = min(int(np.searchsorted(_KNOTS, z)), len(_KNOTS) - 1)
    ends = slice(at - 1, at + 1)
    correction = np.exp((_hermite(z, *_KNOTS[ends]) * [_HEIGHTS[ends], _SLOPES[ends]]).sum())
    a, b, c = np.moveaxis(_DELTA_CONSTANTS[:, :, d - 1], -1, 0)
    return _between_degrees(
        local, n - trace * np.exp(a * z**b * (1 - z) ** c * correction)
    ).tolist()
