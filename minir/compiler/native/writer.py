"""Writing one LLVM function: registers, blocks, and checks that leave native code."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .state import DOUBLE, INTEGER, LOGICAL, SHORT, TAGS

LIBM = (
    "exp",
    "log",
    "log2",
    "log10",
    "log1p",
    "expm1",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
)
"""The C library's functions of one number that R has under the same names."""


class Unsupported(Exception):
    """The code cannot run natively."""


class Scalar(NamedTuple):
    """A number in native code: operands for its value and tag, and the tags that it may have."""

    value: str
    tag: str
    kinds: int
    truth: str | None = None
    """The same as an `i1`, where it is known to be logical."""


class Lazy(NamedTuple):
    """A vector in native code: its length, and how to write the code for one element."""

    length: str
    at: Callable[[str], Scalar]
    is_block: bool = False
    """Whether R would give it a `dim`, which only a reduction can ignore."""


def literal(number: float) -> str:
    return "0x" + struct.pack(">d", number).hex()


def of_kind(value: str, kind: int = DOUBLE) -> Scalar:
    return Scalar(value, str(kind), kind)


def tagged(value: str, tag: str, kinds: int) -> Scalar:
    """A scalar whose tag is a constant where only one is possible."""
    return Scalar(value, tag, kinds) if kinds.bit_count() > 1 else of_kind(value, kinds)


def constant(number: bool | int | float) -> Scalar:
    truth = str(number).lower() if type(number) is bool else None
    return of_kind(literal(number), TAGS[type(number)])._replace(truth=truth)


ZERO, ONE = literal(0), literal(1)


class Writer:
    """`%s` is the shared state. A failed check jumps to the block that `bail` names."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.entry: list[str] = []
        """Lines that run first, such as allocations."""
        self.stack_words = 0
        self.bail = "bail"
        self.block = "start"
        self._count = 0
        self._scratch: dict[int, str] = {}
        self._doubts: list[str] = []

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def emit(self, text: str) -> None:
        self.lines.append(text)

    def op(self, text: str) -> str:
        self._count += 1
        self.lines.append(f"%r{self._count} = {text}")
        return f"%r{self._count}"

    def allocate(self, words: int) -> str:
        self.stack_words += words
        self._count += 1
        self.entry.append(f"%a{self._count} = alloca i64, i64 {words}, align 16")
        return f"%a{self._count}"

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Take back what was written if the code turns out to be unsupported."""
        before = len(self.lines), self.block, list(self._doubts)
        try:
            yield
        except Unsupported:
            del self.lines[before[0] :]
            self.block, self._doubts = before[1:]
            raise

    @contextmanager
    def on_entry(self) -> Iterator[None]:
        """Write lines that run at the function's start."""
        lines, self.lines = self.lines, self.entry
        yield
        self.lines = lines

    def repeat(self, count: str, write: Callable[[str], object]) -> None:
        """A loop over the positions of a short vector."""
        self.doubt(self.compare("ugt", count, literal(SHORT)))
        counter, head, body, end = self.allocate(1), self.label(), self.label(), self.label()
        self.store("double", ZERO, 0, counter)
        self.jump(head)
        self.start(head)
        index = self.load("double", 0, counter)
        self.branch(self.compare("olt", index, count), body, end)
        self.start(body)
        write(index)
        self.store("double", self.arithmetic("fadd", index, ONE), 0, counter)
        self.jump(head)
        self.start(end)

    def start(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def jump(self, label: str) -> None:
        self.settle()
        self.emit(f"br label %{label}")

    def branch(self, test: str, yes: str, no: str) -> None:
        self.settle()
        self.emit(f"br i1 {test}, label %{yes}, label %{no}")

    def leave(self, instruction: str) -> None:
        """End the block; whatever is written next is unreachable."""
        self.settle()
        self.emit(instruction)
        self.start(self.label())

    def doubt(self, test: str) -> None:
        """Bail out if the test holds, at the latest before anything depends on it."""
        self._doubts.append(test)

    def settle(self) -> None:
        if self._doubts:
            doubts, self._doubts = self._doubts, []
            onward = self.label()
            self.emit(f"br i1 {self.any_of(*doubts)}, label %{self.bail}, label %{onward}")
            self.start(onward)

    @contextmanager
    def when(self, test: str) -> Iterator[None]:
        then, onward = self.label(), self.label()
        self.branch(test, then, onward)
        self.start(then)
        yield
        self.jump(onward)
        self.start(onward)

    def any_of(self, first: str, *rest: str) -> str:
        for test in rest:
            first = self.op(f"or i1 {first}, {test}")
        return first

    def both(self, first: str, second: str) -> str:
        return self.op(f"and i1 {first}, {second}")

    def compare(self, relation: str, x: str, y: str) -> str:
        return self.op(f"fcmp {relation} double {x}, {y}")

    def select(self, test: str, yes: str, no: str, kind: str = "double") -> str:
        return self.op(f"select i1 {test}, {kind} {yes}, {kind} {no}")

    def arithmetic(self, instruction: str, x: str, y: str) -> str:
        return self.op(f"{instruction} double {x}, {y}")

    def intrinsic(self, name: str, x: str) -> str:
        return self.op(f"call double @llvm.{name}.f64(double {x})")

    def address(self, word: int | str, base: str = "%s", kind: str = "i64") -> str:
        return self.op(f"getelementptr {kind}, ptr {base}, i64 {word}")

    def load(self, kind: str, word: int | str, base: str = "%s") -> str:
        return self.op(f"load {kind}, ptr {self.address(word, base)}")

    def store(self, kind: str, value: str, word: int, base: str = "%s") -> None:
        self.emit(f"store {kind} {value}, ptr {self.address(word, base)}")

    def load_at(self, memory: str, index: str) -> str:
        """The double at a position that is itself a double."""
        return self.op(f"load double, ptr {self.address(self.whole(index), memory)}")

    def store_at(self, memory: str, index: str, value: str) -> None:
        self.emit(f"store double {value}, ptr {self.address(self.whole(index), memory)}")

    def whole(self, value: str) -> str:
        return self.op(f"fptosi double {value} to i64")

    def scratch(self, number: int) -> str:
        """Room for a short vector, shared by the function's statements."""
        if number not in self._scratch:
            self._scratch[number] = self.allocate(SHORT)
        return self._scratch[number]

    def logical(self, test: str) -> Scalar:
        return Scalar(self.op(f"uitofp i1 {test} to double"), str(LOGICAL), LOGICAL, test)

    def truth(self, x: Scalar) -> str:
        if x.truth is None:
            self.refuse_nan(x)
        return x.truth or self.compare("une", x.value, ZERO)

    def refuse_nan(self, x: Scalar) -> None:
        if x.kinds & DOUBLE:
            self.doubt(self.compare("uno", x.value, x.value))

    def is_kind(self, x: Scalar, kind: int) -> str:
        if x.kinds == kind or not x.kinds & kind:
            return str(x.kinds == kind).lower()
        return self.op(f"icmp eq i64 {x.tag}, {kind}")

    def like(self, value: str, *operands: Scalar) -> Scalar:
        """A result that is a double if any operand is one, and otherwise an integer."""
        if not all(x.kinds for x in operands):
            return of_kind(value, 0)
        if any(x.kinds == DOUBLE for x in operands):
            return of_kind(value)
        tests = [self.is_kind(x, DOUBLE) for x in operands if x.kinds & DOUBLE]
        if not tests:
            return of_kind(value, INTEGER)
        tag = self.select(self.any_of(*tests), str(DOUBLE), str(INTEGER), "i64")
        return Scalar(value, tag, INTEGER | DOUBLE)

    def merged(self, arrivals: list[tuple[Scalar, str]]) -> Scalar:
        """The value that comes from whichever block jumped here."""
        kinds = 0
        for x, _ in arrivals:
            kinds |= x.kinds
        value = self.op("phi double " + ", ".join(f"[{x.value}, %{at}]" for x, at in arrivals))
        if kinds.bit_count() < 2:
            return of_kind(value, kinds)
        return Scalar(
            value, self.op("phi i64 " + ", ".join(f"[{x.tag}, %{at}]" for x, at in arrivals)), kinds
        )

    def text(self, header: str) -> str:
        return "\n".join(
            (f"define {header} nounwind {{", "start:", *self.entry, *self.lines, "}\n")
        )
