"""R's stream of random numbers: the Mersenne Twister, read through a buffer of uniforms."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from minir.runtime import builtin
from minir.values import (
    INT_MAX,
    UNBOUND,
    Array,
    Binding,
    Environment,
    Integer,
    RError,
    Value,
    box,
    current,
    type_of,
    unsupported,
    warn,
)

from .exponential_table import EXPONENTIAL_REACH, exponential_table
from .hot_loops import HotLoop, Input, Output
from .normal_methods import NORMAL_METHODS, NormalMethod
from .normal_quantile import normal_quantile, normal_quantiles
from .small_generators import GENERATORS, Generator, State

SEED_NAME = ".Random.seed"
_WORDS = 624
_LARGEST_REFILL = 16384
_LARGEST_SUPPLY, _STEPS_A_UNIFORM = 1 << 26, 3
_TWISTER_CODE, _INVERSION_CODE = 3, 4
_UNIT = 2.3283064365386963e-10
_SMALLEST = 0.5 * 2.328306437080797e-10
_HIGH_BITS = 134217728.0


@cache
def _scrambling() -> tuple[Array, Array]:
    """Each word of a fresh state is a step of `seed -> 69069 * seed + 1`, so is affine in it."""
    slopes = np.cumprod(np.full(51 + _WORDS, 69069, np.uint32), dtype=np.uint32)
    offsets = np.cumsum(slopes, dtype=np.uint32) - slopes + np.uint32(1)
    return slopes[51:], offsets[51:]


def _normals_from(uniforms: Array) -> Array:
    """Each normal takes two uniforms, since one has too few bits for the tails."""
    return normal_quantiles((np.floor(uniforms[0::2] * _HIGH_BITS) + uniforms[1::2]) / _HIGH_BITS)


def _in_pieces(draw: Callable[[int], Array], count: int) -> Array:
    """Many numbers, made a few at a time so that the work stays in the processor's cache."""
    numbers = np.empty(count)
    for start in range(0, count, _LARGEST_REFILL):
        piece = numbers[start : start + _LARGEST_REFILL]
        piece[:] = draw(len(piece))
    return numbers


class LentUniforms:
    """The stream as a hot loop reads it: `uniforms` in turn from `used[0]`, which moves on."""

    def __init__(self, uniforms: Input, used: Output) -> None:
        self.uniforms = uniforms
        self.used = used

    def uniform(self) -> float:
        at = self.used[0]
        self.used[0] = at + 1
        return self.uniforms[at]


def normal_by_inversion(random: UniformSource) -> float:
    high = int(random.uniform() * _HIGH_BITS)
    return normal_quantile((high + random.uniform()) / _HIGH_BITS)


def index_by_rejection(random: UniformSource, count: int) -> int:
    """A whole number below `count`, from as many bits as that needs, 16 to a uniform."""
    bits = int.bit_length(count - 1)
    mask = (1 << bits) - 1
    while True:
        number = int(random.uniform() * 65536)
        for _ in range(bits >> 4):
            number = number << 16 | int(random.uniform() * 65536)
        if number & mask < count:
            return number & mask


class RandomStream(Binding):
    """The generator of one session; get it from `stream()`.

    `buffer[position:]` are the next uniforms, and whoever uses some moves `position` past them.
    The stream is itself the binding of `.Random.seed`, whose value is worked out only when read.
    """

    def __init__(self) -> None:
        self.rounding = False
        """Whether `sample.kind` is "Rounding"."""
        self.generator: Generator | None = None
        """`None` for the Mersenne Twister."""
        self.normal_method: NormalMethod | None = None
        """`None` for inversion."""
        self._twister = np.random.MT19937(0)
        self._trailing = np.random.MT19937(0)
        self.seed(None)

    def seed(self, number: int | None) -> None:
        """Restart from a seed, or unpredictably."""
        number = int.from_bytes(os.urandom(4)) if number is None else number % 2**32
        self._spare_normals: list[float] = []
        if self.generator:
            return self._restart_small(self.generator.start(number))
        slopes, offsets = _scrambling()
        self._restart(slopes * np.uint32(number) + offsets, _WORDS)

    def _restart_small(self, state: State) -> None:
        self._leading_state = self._trailing_state = state
        self._behind, self._refill_size = 0, 8
        self._use(np.empty(0))

    def _restart(self, words: Array, at: int) -> None:
        state: Any = {"bit_generator": "MT19937", "state": {"key": words.tolist(), "pos": at}}
        self._twister.state = self._start = state
        """Where the trailing twister is to start, once `.Random.seed` is read."""
        self._behind = 0
        """How far the trailing twister is from the start of the buffer."""
        self._refill_size = 64
        self._use(np.empty(0))

    def _use(self, buffer: Array) -> None:
        self.buffer = buffer
        self.position = 0
        self._view: Any = buffer.data
        self._normal_tables: list[Array | None] = [None, None]
        self._normal_views: list[Any] = [(), ()]
        self._addresses: list[int] = []
        self._exponential_table: tuple[Any, Any] = ((), ())

    def refill(self, needed: int = 1) -> None:
        """Make the buffer start at the position and hold at least this many uniforms."""
        rest = self.buffer[self.position :]
        self._refill_size = min(2 * self._refill_size, _LARGEST_REFILL)
        count = max(needed - len(rest), self._refill_size)
        buffer = np.empty(len(rest) + count)
        buffer[: len(rest)] = rest
        if self.generator:
            buffer[len(rest) :], self._leading_state = self.generator.run(
                self._leading_state, count
            )
        else:
            fresh = self._twister.random_raw(count)
            np.multiply(fresh.view(np.int64), _UNIT, out=buffer[len(rest) :])
        self._behind += self.position
        self._use(np.maximum(buffer, _SMALLEST, out=buffer))

    def use_normal_method(self, method: NormalMethod | None) -> None:
        self.normal_method, self._spare_normals = method, []
        self.refill()

    def read(self, env: Environment, name: str) -> Value:
        code = self.generator.code if self.generator else _TWISTER_CODE
        code += 100 * (self.normal_method.code if self.normal_method else _INVERSION_CODE)
        code += 0 if self.rounding else 10000
        if self.generator:
            _, state = self.generator.run(self._trailing_state, self._behind + self.position)
            self._trailing_state, self._behind = state, -self.position

            return Integer(np.array([code, *state], np.uint32).view(np.int32))
        if self._start:
            self._trailing.state, self._start = self._start, None
        self._trailing.random_raw(self._behind + self.position, output=False)
        self._behind = -self.position
        state = self._trailing.state["state"]
        head = [code, state["pos"]]
        return Integer(np.concatenate([head, np.asarray(state["key"]).view(np.int32)]))

    def adopt(self, env: Environment) -> None:
        """Follow a `.Random.seed` that the user has assigned or removed."""
        saved = box(env.get(SEED_NAME, UNBOUND))
        if type(saved) is Integer and len(saved):
            code = saved.data.item(0)
            normal_code, uniform_code = divmod(code % 10000, 100)
            generator = next((known for known in GENERATORS if known.code == uniform_code), None)
            method = next((known for known in NORMAL_METHODS if known.code == normal_code), None)
            if not (generator or uniform_code == _TWISTER_CODE) or not (
                method or normal_code == _INVERSION_CODE
            ):
                raise unsupported("a '.Random.seed' of this generator")
            if len(saved) < (generator.size + 1 if generator else _WORDS + 2):
                raise RError("'.Random.seed' has wrong length")
            self.rounding, self.generator, self.normal_method = code < 10000, generator, method
            words, at = saved.data.astype(np.uint32), saved.data.item(1)
            if generator:
                self._restart_small(tuple(words[1 : generator.size + 1].tolist()))
            else:
                self._restart(words[2 : _WORDS + 2], at if 0 < at < _WORDS else _WORDS)
        else:
            if saved is not UNBOUND:
                kind = type_of(saved)
                warn(f"'.Random.seed' is not an integer vector but of type '{kind}', so ignored")
            self.seed(None)
        env.vars[SEED_NAME] = self

    def uniform(self) -> float:
        at = self.position
        try:
            number = self._view[at]
        except IndexError:
            self.refill()
            at, number = 0, self._view[0]
        self.position = at + 1
        return number

    def peek(self, count: int) -> Array:
        """The next uniforms, without using them up. Do not write into them."""
        if self.position + count > len(self.buffer):
            self.refill(count)
        return self.buffer[self.position : self.position + count]

    def uniforms(self, count: int) -> Array:
        """Do not write into a result that is a view."""
        if count > 2 * _LARGEST_REFILL:
            return _in_pieces(self.uniforms, count)
        numbers = self.peek(count)
        self.position += count
        return numbers

    def feed(self, loop: HotLoop, supply: int, *args: Any) -> None:
        """Run `loop(uniforms, used, *args)`, which probably takes at most `supply` uniforms.

        If it runs out, it is started again with more.
        """
        while True:
            used = np.zeros(1, np.int64)
            try:
                loop(_STEPS_A_UNIFORM * supply, self.peek(supply), used, *args)
            except IndexError:
                if supply > _LARGEST_SUPPLY:
                    raise
                supply = 2 * supply + 8
            else:
                self.position += used.item(0)
                return

    def _normal_table(self, parity: int) -> Array:
        """Normals for the whole buffer at once cost less than a few made one by one."""
        pairs = (len(self.buffer) - parity) // 2
        table = _normals_from(self.buffer[parity : parity + 2 * pairs])
        self._normal_tables[parity], self._normal_views[parity] = table, table.data
        return table

    def normals_by_position(self) -> Array:
        """For native code: the normal that would start at each position of the buffer."""
        table = np.empty(len(self.buffer))
        for parity in (0, 1):
            table[parity:-1:2] = self._normal_table(parity) if len(table) > 1 else 0
        return table

    def normal(self) -> float:
        at = self.position
        try:
            number = self._normal_views[at & 1][at >> 1]
        except IndexError:
            if self.normal_method:
                self._spare_normals = self._spare_normals or self.normal_method.draw(self.uniform)
                return self._spare_normals.pop()
            if at + 2 > len(self._view) or len(self._view) > 2 * _LARGEST_REFILL:
                return normal_by_inversion(self)
            number = self._normal_table(at & 1).item(at >> 1)
        self.position = at + 2
        return number

    def normals(self, count: int) -> Array:
        if self.normal_method:
            return np.fromiter(iter(self.normal, None), float, count)
        if count > _LARGEST_REFILL // 8 or len(self._view) > 2 * _LARGEST_REFILL:
            return _in_pieces(lambda size: _normals_from(self.uniforms(2 * size)), count)
        if self.position + 2 * count > len(self._view):
            self.refill(2 * count)
        at = self.position
        table = self._normal_tables[at & 1]
        if table is None:
            table = self._normal_table(at & 1)
        self.position = at + 2 * count
        return table[at >> 1 : (at >> 1) + count].copy()

    def _tabulate_exponentials(self) -> tuple[Any, Any]:
        if self.position + EXPONENTIAL_REACH >= len(self.buffer):
            self.refill(2 * EXPONENTIAL_REACH)
        values, ends = exponential_table(self.buffer)
        self._exponential_table = values.data, ends.data
        self._addresses = []
        return self._exponential_table

    def table_addresses(self) -> list[int]:
        """For native code: the address and length of the uniforms, the exponentials and their
        ends. A table that is not yet made has no length."""
        if not self._addresses:
            for view in (self._view, *self._exponential_table):
                self._addresses += view.obj.ctypes.data if len(view) else 0, len(view)
        return self._addresses

    def exponentials_by_position(self) -> tuple[Any, Any]:
        table = self._exponential_table
        return table if self.position < len(table[1]) else self._tabulate_exponentials()

    def exponential(self) -> float:
        values, ends = self.exponentials_by_position()
        at = self.position
        self.position = ends[at]
        return values[at]

    def exponentials(self, count: int) -> Array:
        numbers: list[float] = []
        values, ends = self._exponential_table
        while True:
            at = self.position
            try:
                for _ in range(count - len(numbers)):
                    numbers.append(values[at])
                    at = ends[at]
            except IndexError:
                self.position = at
                values, ends = self._tabulate_exponentials()
            else:
                self.position = at
                return np.fromiter(numbers, float, count)

    def index(self, count: int) -> int:
        """A whole number from 0 to `count - 1`."""
        if self.rounding:
            return self.indices(count, 1).item(0)
        return index_by_rejection(self, count)

    def candidates(self, tries: int, bits: int) -> tuple[Array, int]:
        """The numbers that `index` would try next, and how many uniforms each takes."""
        width = (bits >> 4) + 1
        chunks = (self.peek(tries * width) * 65536.0).astype(np.int64)
        numbers = chunks if width == 1 else chunks[::width]
        for offset in range(1, width):
            numbers = numbers << 16 | chunks[offset::width]
        return numbers & ((1 << bits) - 1), width

    def indices(self, count: int, size: int) -> Array:
        """`size` results of `index(count)`."""
        if self.rounding and count > INT_MAX:
            high, low = self.uniforms(2 * size).reshape(size, 2).T
            return ((np.floor(high * 2**25) + low) / 2**25 * count).astype(np.int64)
        if self.rounding:
            return (self.uniforms(size) * count).astype(np.int64)
        bits = (count - 1).bit_length()
        pieces = []
        while size:
            tries = min(int(size * 1.1 * (1 << bits) / count) + 16, _LARGEST_REFILL)
            numbers, width = self.candidates(tries, bits)
            accepted = (numbers < count).nonzero()[0][:size]
            size -= len(accepted)
            self.position += width * (tries if size else accepted.item(-1) + 1)
            pieces.append(numbers[accepted])
        return pieces[0] if len(pieces) == 1 else np.concatenate([np.empty(0, np.int64), *pieces])


UniformSource: TypeAlias = RandomStream | LentUniforms


@builtin(".randomStream")
def stream() -> RandomStream:
    """The session's random stream, ready to draw from."""
    interpreter = current()
    random = interpreter.global_env.vars.get(SEED_NAME)
    if type(random) is not RandomStream:
        random = interpreter.state(RandomStream)
        random.adopt(interpreter.global_env)
    return random
