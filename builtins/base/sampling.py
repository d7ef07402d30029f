"""Random samples and permutations."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    CURRENT_CALL,
    INT_MAX,
    MISSING,
    Array,
    Atomic,
    Double,
    Integer,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_float,
    is_numeric,
    length_of,
    make_call,
)

from .conversion import dispatched_length
from .hot_loops import HotLoop, Input, Output
from .random_stream import LentUniforms, RandomStream, index_by_rejection, stream
from .scipy_parts import lapack

_BLOCK = 8192
_TOO_LARGE = "cannot take a sample larger than the population when 'replace = FALSE'"


def _shrinking_indices(random: RandomStream, count: int, size: int) -> list[int] | Array:
    """The results of `index(count)`, `index(count - 1)` and so on."""
    if random.rounding:
        return (random.uniforms(size) * np.arange(count, count - size, -1)).astype(np.int64)
    pieces: list[Array] = []
    end = count - size
    while count > 2048 and count - end > 256:
        bits = (count - 1).bit_length()
        wanted = count - max(end, 1 << bits - 1)
        tries = min(2 * wanted + 8, count // 8, 8192)
        numbers, width = random.candidates(tries, bits)
        # The bound depends on how many came before; guessing and correcting settles it quickly.
        accepted, guess = numbers < count, None
        while guess is None or (accepted != guess).any():
            guess = accepted
            accepted = numbers < count - guess.cumsum() + guess
        kept = accepted.nonzero()[0][:wanted]
        random.position += width * (kept.item(-1) + 1 if len(kept) == wanted else tries)
        count -= len(kept)
        pieces.append(numbers[kept])
    rest: list[int] = []
    while count > end:
        if count > 32768:
            rest.append(random.index(count))
            count -= 1
            continue
        mask = (1 << (count - 1).bit_length()) - 1
        used = 0
        for number in random.candidates(2 * (count - end) + 4, 15)[0].tolist():
            used += 1
            number &= mask
            if number < count:
                rest.append(number)
                count -= 1
                if count == end:
                    break
                if count == (mask >> 1) + 1:
                    mask >>= 1
        random.position += used
    return np.concatenate([*pieces, np.array(rest, np.int64)]) if pieces else rest


def _without_replacement(random: RandomStream, count: int, size: int) -> Array:
    """Each draw takes one of those left, and the last of them fills its place."""
    picks = _shrinking_indices(random, count, size)
    if size > 500 and count < 8 * size:
        # Seen from the far end, these are the row interchanges of a pivoted factorisation.
        rows = np.arange(count - 1.0, -1, -1).reshape(-1, 1)
        pivots = (count - 1 - np.asarray(picks)).astype(np.int32)
        return lapack().dlaswp(rows, pivots, overwrite_a=True)[:size, 0].astype(np.int64)
    picks = picks if isinstance(picks, list) else picks.tolist()
    left = list(range(count)) if count < 8 * size else _Unmoved()
    drawn = []
    for pick in picks:
        count -= 1
        drawn.append(left[pick])
        left[pick] = left[count]
    return np.fromiter(drawn, np.int64, size)


class _Unmoved(dict[int, int]):
    """A huge population of which only the moved members are stored."""

    def __missing__(self, key: int) -> int:
        return key


def _by_rejecting_repeats(random: RandomStream, count: int, size: int) -> Array:
    drawn: dict[int, None] = {}
    while len(drawn) < size:
        drawn.update(dict.fromkeys(random.indices(count, size - len(drawn)).tolist()))
    return np.fromiter(drawn, np.int64, size)


def _heap_order(weights: list[float]) -> list[int]:
    """Positions from heaviest to lightest. Heapsort's order among equal weights decides draws."""
    heap = [0, *range(len(weights))]
    last = len(weights)
    start = last // 2 + 1
    while last > 1:
        if start > 1:
            start -= 1
            moving = heap[start]
        else:
            moving, heap[last] = heap[last], heap[1]
            last -= 1
        parent, child = start, 2 * start
        while child <= last:
            if child < last and weights[heap[child]] > weights[heap[child + 1]]:
                child += 1
            if weights[moving] <= weights[heap[child]]:
                break
            heap[parent] = heap[child]
            parent, child = child, 2 * child
        heap[parent] = moving
    return heap[1:]


def normalised_weights(weights: Array, needed: int = 1) -> Array:
    """Probabilities that sum to one, of which at least `needed` are positive."""
    if not np.isfinite(weights).all():
        raise RError("NA in probability vector")
    if (weights < 0).any():
        raise RError("negative probability")
    if np.count_nonzero(weights) < max(needed, 1):
        raise RError("too few positive probabilities")
    return weights / weights.cumsum()[-1]


class _Weights:
    """What weighted draws need, kept because a simulation uses the same weights many times."""

    def __init__(self, packed: bytes) -> None:
        chances = normalised_weights(np.frombuffer(packed))
        self.chances = chances
        self.positive = np.count_nonzero(chances)
        self.many = np.count_nonzero(len(chances) * chances > 0.1) > 200
        self._sorted: tuple[Array, Array] | None = None
        self._aliases: tuple[Array, Array] | None = None

    def descending(self) -> tuple[Array, Array]:
        """The positions from the likeliest down, and their running total but for the last."""
        if self._sorted is None:
            order = np.argsort(-self.chances)
            if not np.diff(self.chances[order]).all():
                order = np.array(_heap_order(self.chances.tolist()))
            self._sorted = order, self.chances[order].cumsum()[:-1]
        return self._sorted

    def aliases(self) -> tuple[Array, Array]:
        """Walker's alias table: each cell's cut-off, and who takes the rest of the cell."""
        if self._aliases is None:
            count = len(self.chances)
            scaled = self.chances * count
            small = np.flatnonzero(scaled < 1).tolist()
            cells = small + np.flatnonzero(scaled >= 1)[::-1].tolist()
            shares, alias, large = scaled.tolist(), list(range(count)), len(small)
            for cell in cells[:-1] if 0 < large < count else ():
                donor = alias[cell] = cells[large]
                shares[donor] += shares[cell] - 1
                large += shares[donor] < 1
                if large >= count:
                    break
            self._aliases = np.array(shares) + np.arange(count), np.array(alias)
        return self._aliases


_recent_weights = lru_cache(maxsize=8)(_Weights)


@HotLoop
def _pick_cells(uniforms: Input, used: Output, cells: Output, points: Output, count: int) -> None:
    """Cells of an alias table, each with a point inside it."""
    random = LentUniforms(uniforms, used)
    for at in range(len(cells)):
        cells[at] = cell = index_by_rejection(random, count)
        points[at] = cell + random.uniform()


@HotLoop
def _pick_once_each(uniforms: Input, chances: Output, drawn: Output) -> None:
    mass = 1.0
    for turn, uniform in enumerate(uniforms):
        target, total, picked = mass * uniform, 0.0, 0
        for at, chance in enumerate(chances):
            if chance:
                total, picked = total + chance, at
                if total >= target:
                    break
        drawn[turn] = picked
        mass -= chances[picked]
        chances[picked] = 0.0


def _weighted(random: RandomStream, prob: Array, size: int, replace: bool) -> Array:
    weights = _recent_weights(prob.tobytes())
    if not replace and size > len(prob):
        raise RError(_TOO_LARGE)
    if replace and weights.many:
        cutoffs, alias = weights.aliases()
        if random.rounding:
            points = random.uniforms(size) * len(prob)
            cells = points.astype(np.int64)
        else:
            cells, points = np.empty(size, np.int64), np.empty(size)
            bits = (len(prob) - 1).bit_length()
            for start in range(0, size, _BLOCK):
                part = cells[start : start + _BLOCK], points[start : start + _BLOCK]
                supply = len(part[0]) * (2 * (bits // 16) + 3) + 8
                random.feed(_pick_cells, supply, *part, len(prob))
        return np.where(points < cutoffs[cells], cells, alias[cells])
    order, totals = weights.descending()
    if replace or size < 2:
        return order[totals.searchsorted(random.uniforms(size))]
    if size > weights.positive:
        raise RError("too few positive probabilities")
    chances, drawn = weights.chances[order], np.empty(size, np.int64)
    _pick_once_each(size * len(prob) // 4, random.uniforms(size), chances, drawn)
    return order[drawn]


def sample_positions(
    count: int,
    size: int,
    replace: bool = False,
    prob: Array | None = None,
    hashed: bool | None = None,
) -> Array:
    """The zero-based positions that `sample.int` draws."""
    random = stream()
    if size and not count:
        raise RError("invalid first argument")
    if prob is not None:
        if len(prob) != count:
            raise RError("incorrect number of probabilities")
        return _weighted(random, prob, size, replace)
    if not replace and size > count:
        raise RError(_TOO_LARGE)
    if replace or size < 2:
        return random.indices(count, size)
    if count > 1e7 and size <= count / 2 if hashed is None else hashed:
        return _by_rejecting_repeats(random, count, size)
    return _without_replacement(random, count, size)


def _size(size: Value) -> int:
    if type(size) is not float and type(size) is not int:
        size = as_float(size) if length_of(size) == 1 else -1
    if not 0 <= size < 2**52:
        raise RError("invalid 'size' argument")
    return int(size)


def _numbers(
    count: int, size: int, replace: bool, prob: Double | None, hashed: bool | None
) -> Value:
    if size == 1 and prob is None and count:
        number = stream().index(count) + 1
        return number if count <= INT_MAX else float(number)
    positions = sample_positions(count, size, replace, None if prob is None else prob.data, hashed)
    return (Integer if count <= INT_MAX else Double)(positions + 1)


@builtin("sample")
def sample(
    x: Value, size: Value = MISSING, replace: bool = False, prob: Double | None = None
) -> Value:
    """Draw elements at random, or shuffle them.

    x: the elements; a single number n stands for 1:n.
    size: how many to draw; all of them if left out.
    replace: whether an element can be drawn again.
    prob: a weight for each element.

    Example:
        sample(1:6, 10, replace = TRUE)
    """
    try:
        return _sampled(x, size, replace, prob)
    except RError as error:
        if error.call is CURRENT_CALL:
            is_count = length_of(x) == 1 and is_numeric(x)
            population = Symbol("x") if is_count else make_call("length", Symbol("x"))
            error.call = make_call(
                "sample.int", population, *map(Symbol, ("size", "replace", "prob"))
            )
        raise


def _sampled(x: Value, size: Value, replace: bool, prob: Double | None) -> Value:
    plain = isinstance(x, Atomic) and not x.attrs
    count = len(x.data) if plain else length_of(x)
    if count == 1 and is_numeric(x) and 1 <= (top := as_float(x)) < np.inf:
        return _numbers(int(top), _size(top if size is MISSING else size), replace, prob, None)
    if not plain:
        count = dispatched_length(x)
    size = count if size is MISSING else _size(size)
    if not plain:
        return call("[", x, _numbers(count, size, replace, prob, None))
    if size == 1 and prob is None and count:
        return x.item(stream().index(count))
    positions = sample_positions(count, size, replace, None if prob is None else prob.data)
    return type(x)(x.data[positions])


@builtin("sample.int")
def sample_int(
    n: Value,
    size: Value = MISSING,
    replace: bool = False,
    prob: Double | None = None,
    useHash: bool | Missing = MISSING,
) -> Value:
    """Draw whole numbers from 1 to n at random."""
    if length_of(n) != 1:
        raise RError("length(n) == 1L is not TRUE")
    count = n if type(n) is int else as_doubles(n).item(0)
    if not 0 <= count <= 4.5e15:
        raise RError("invalid first argument")
    hashed = None if useHash is MISSING else useHash
    return _numbers(int(count), _size(count if size is MISSING else size), replace, prob, hashed)
